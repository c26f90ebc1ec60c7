#pragma once

#include "semantics/front_end/module_library.hpp"

namespace graft::promela {

struct Program;

EmbeddedFiles embedded;
FrontEnd front_end();

/// The rules of a program that has been read from the request's input. Throws `InputError`.
LoadedModel model_of(const Program& program, const ModelRequest& request);

}  // namespace graft::promela
