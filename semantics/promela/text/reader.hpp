#pragma once

#include "semantics/front_end/front_end.hpp"
#include "semantics/promela/program.hpp"
#include "semantics/promela/text/lexer.hpp"

namespace graft::promela {

/// Reads the request's input, with its macros and the atoms of its question. Throws `InputError`.
Program read_program(const ModelRequest& request, Sources& sources);

}  // namespace graft::promela
