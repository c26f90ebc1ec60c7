#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "rules/reader.hpp"

namespace graft::lsp {

/// Speaks the Language Server Protocol for `.graft` files until the client says `exit` or the input ends. Tells
/// whether the client asked for `shutdown` first. `options.resolver` gives the modules that `shipped` names.
bool serve(std::istream& in, std::ostream& out, const ReadOptions& options, const std::vector<std::string>& shipped);

}  // namespace graft::lsp
