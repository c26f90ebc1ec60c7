#pragma once

#include <cstddef>
#include <optional>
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
ProcessResult run_program(std::vector<std::string> command, const std::string& input,
                          const std::optional<ProcessLimits>& limits = {});

}  // namespace graft
