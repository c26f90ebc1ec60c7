#pragma once

#include "semantics/front_end/front_end.hpp"

namespace graft::aut {

/// A `.aut` file as a grammar, so that it can be explored and converted like any other input.
FrontEnd front_end();

}  // namespace graft::aut
