#pragma once

#include "semantics/front_end/front_end.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

FrontEnd front_end();

/// The model of the behaviour of `system` that the request selects.
LoadedModel model_of(const System& system, const ModelRequest& request);

}  // namespace graft::interaction
