#pragma once

#include <string>

#include "semantics/promela/program.hpp"

namespace graft::promela {

/// DOT text with a cluster for each proctype and never claim. Throws `InputError` for a bad jump.
std::string drawing_of(const Program& program, const std::string& name);

}  // namespace graft::promela
