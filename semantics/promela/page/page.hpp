#pragma once

#include "report/html/language.hpp"

namespace graft::promela {

/// The view of processes with their lines and variables.
LanguagePage page();

}  // namespace graft::promela
