#pragma once

#include <vector>

#include "rules/reader.hpp"
#include "rules/text/syntax.hpp"

namespace graft::text {

struct LoadedModule {
    ModuleInfo info;
    Module syntax;
};

/// Parses the roots and what they import; each module comes once, after its imports. Throws `InputError` if an
/// import is missing, since every use of its names would then be an error too.
std::vector<LoadedModule> load_modules(const std::vector<SourceFile>& roots, const ReadOptions& options,
                                       Diagnostics& diagnostics);

}  // namespace graft::text
