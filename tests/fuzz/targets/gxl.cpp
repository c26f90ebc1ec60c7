#include "../target.hpp"
#include "gxl/read/read.hpp"
#include "gxl/write/write.hpp"

namespace graft::fuzz {

const Target gxl_target("gxl", [](std::string_view bytes) { write_gst(read_host_graph(as_file("input.gxl", bytes))); });

}  // namespace graft::fuzz
