#pragma once

#include "report/html/language.hpp"

namespace graft::scoop {

/// The view of handlers with their stacks and inboxes.
LanguagePage page();

}  // namespace graft::scoop
