#include "../target.hpp"
#include "gxl/read/read.hpp"

namespace graft::fuzz {

const Target zip_target("zip", [](std::string_view bytes) { read_gps(as_file("input.zip", bytes)); });

}  // namespace graft::fuzz
