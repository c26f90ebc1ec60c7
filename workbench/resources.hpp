#pragma once

#include <cstdint>

namespace graft::cli {

/// How much more this process can hold before the machine, its control groups or its resource limits object.
std::uint64_t usable_memory();

/// Where address space is limited, keeps each thread's heap from reserving 64 MiB of it.
void spare_address_space();

}  // namespace graft::cli
