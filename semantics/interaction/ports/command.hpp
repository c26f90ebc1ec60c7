#pragma once

#include "semantics/front_end/front_end.hpp"

namespace graft::interaction {

/// `graft ports X.is`
LanguageCommand ports_command();
LanguageHelp ports_help();

}  // namespace graft::interaction
