#pragma once

#include "semantics/front_end/front_end.hpp"

namespace graft::scoop {

FrontEnd front_end();

}  // namespace graft::scoop
