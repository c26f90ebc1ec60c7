#include "../target.hpp"
#include "report/json.hpp"
#include "report/model/check.hpp"

namespace graft::fuzz {

const Target trace_target("trace", [](std::string_view bytes) {
    const std::filesystem::path file = as_file("input.json", bytes);
    if (!read_check(file)) {
        read_traces(file);
    }
});

}  // namespace graft::fuzz
