#pragma once

#include "semantics/front_end/front_end.hpp"

namespace graft::pi {

FrontEnd front_end();

}  // namespace graft::pi
