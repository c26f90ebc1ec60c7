#pragma once

#include "graft/semantics/front_end/front_end.hpp"

namespace graft::promela {

FrontEnd front_end();

using DotQuoter = std::string (*)(std::string_view text);

/// DOT text that shows each proctype and never claim as a state machine. Throws `InputError`.
std::string draw_state_machines(const ModelRequest& request, DotQuoter dot_text);

}  // namespace graft::promela
