#pragma once

#include "semantics/front_end/module_library.hpp"

namespace graft::nets {

EmbeddedFiles embedded;

/// Place/transition nets in PNML.
FrontEnd front_end();

}  // namespace graft::nets
