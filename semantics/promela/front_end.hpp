#pragma once

#include "semantics/front_end/front_end.hpp"

namespace graft::promela {

struct Program;

FrontEnd front_end();

/// The rules of a program that has been read from the request's input. Throws `InputError`.
LoadedModel model_of(const Program& program, const ModelRequest& request);

using DotQuoter = std::string (*)(std::string_view text);

/// DOT text that shows each proctype and never claim as a state machine. Throws `InputError`.
std::string draw_state_machines(const ModelRequest& request, DotQuoter dot_text);

}  // namespace graft::promela
