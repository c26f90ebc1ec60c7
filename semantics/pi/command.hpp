#pragma once

#include "semantics/front_end/front_end.hpp"

namespace graft::pi {

/// `graft equiv X.pi`
LanguageCommand test_command();

}  // namespace graft::pi
