#include "graft/engine/watchdog.hpp"

#include <unistd.h>

#include <fstream>

namespace graft::engine {
namespace {

constexpr std::chrono::milliseconds memory_check_interval{10};

std::uint64_t resident_bytes() {
    std::uint64_t mapped_pages = 0;
    std::uint64_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

Watchdog::Watchdog(const Limits& limits, Clock::time_point start)
    : limits_(limits), start_(start), next_memory_check_(start + memory_check_interval) {}

void Watchdog::check(std::uint64_t more_bytes) {
    countdown_ = ticks_per_check;
    if (limits_.interrupt != nullptr && limits_.interrupt->load(std::memory_order_relaxed)) {
        throw Stopped(StopReason::interrupted);
    }
    const Clock::time_point now = Clock::now();
    if (limits_.timeout && std::chrono::duration<double>(now - start_).count() > *limits_.timeout) {
        throw Stopped(StopReason::timeout);
    }
    if (limits_.max_memory && (more_bytes != 0 || now > next_memory_check_)) {
        next_memory_check_ = now + memory_check_interval;
        if (resident_bytes() + more_bytes > *limits_.max_memory) {
            throw Stopped(StopReason::max_memory);
        }
    }
}

}  // namespace graft::engine
