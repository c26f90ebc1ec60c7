#pragma once

#include "semantics/front_end/module_library.hpp"

namespace graft::aut {

EmbeddedFiles embedded;

/// A `.aut` file as a grammar, so that it can be explored and converted like any other input.
FrontEnd front_end();

}  // namespace graft::aut
