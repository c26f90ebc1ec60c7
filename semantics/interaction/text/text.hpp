#pragma once

#include <span>
#include <string>

#include "base/source.hpp"
#include "semantics/front_end/front_end.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

/// Reads a `.is` file, with values from outside for some of its parameters. Throws `InputError`.
System read_system(const SourceFile& source, std::span<const Assignment> values = {});

/// The system as a `.is` file without loops.
std::string print_system(const System& system);

}  // namespace graft::interaction
