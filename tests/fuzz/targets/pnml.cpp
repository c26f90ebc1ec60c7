#include "../target.hpp"
#include "semantics/nets/front_end.hpp"

namespace graft::fuzz {

const Target pnml_target("pnml",
                         [](std::string_view bytes) { nets::front_end().load({as_file("input.pnml", bytes)}); });

}  // namespace graft::fuzz
