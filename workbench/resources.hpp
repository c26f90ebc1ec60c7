#pragma once

#include <cstdint>
#include <filesystem>

/// What the machine, the control groups and the resource limits allow this process.
namespace graft {

struct ControlGroupLimits {
    std::uint64_t memory = UINT64_MAX;  ///< What is left.
    std::uint64_t cores = UINT64_MAX;   ///< The quota of CPU time, rounded up.
};

/// The least of the process's groups and those above them. `root` holds `proc` and `sys`.
ControlGroupLimits control_group_limits(const std::filesystem::path& root = "/");

/// How much more the process can hold.
std::uint64_t usable_memory();
/// How many threads it can keep busy, if so many processes like it share the machine.
unsigned usable_threads(unsigned processes = 1);

/// The most address space that it may have.
std::uint64_t address_space_limit();

}  // namespace graft
