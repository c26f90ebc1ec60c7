#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace graft {

struct ProcessLimits {
    std::size_t output_bytes = 0;
    std::size_t memory_bytes = 0;
    std::size_t cpu_seconds = 0;
};

struct ProcessResult {
    bool was_started = false;
    bool succeeded = false;
    std::string output;
    std::string messages;
};

/// Runs a program, with no shell. Throws `std::system_error` if there is no room for it.
ProcessResult run_limited(std::vector<std::string> command, const std::string& input, const ProcessLimits& limits);

}  // namespace graft
