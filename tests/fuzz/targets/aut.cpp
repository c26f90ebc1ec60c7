#include "../target.hpp"
#include "semantics/aut/front_end.hpp"

namespace graft::fuzz {

const Target aut_target("aut", [](std::string_view bytes) { aut::front_end().load({as_file("input.aut", bytes)}); });

}  // namespace graft::fuzz
