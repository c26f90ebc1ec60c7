#pragma once

#include "semantics/front_end/front_end.hpp"

namespace graft::nets {

/// Place/transition nets in PNML.
FrontEnd front_end();

}  // namespace graft::nets
