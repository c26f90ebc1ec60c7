#include <sstream>

#include "../target.hpp"
#include "workbench/checkpoint/file.hpp"

namespace graft::fuzz {

const Target checkpoint_target("checkpoint", [](std::string_view bytes) {
    std::istringstream in{std::string(bytes)};
    for (CheckpointReader reader(in, "saved"); reader.read();) {
    }
});

}  // namespace graft::fuzz
