#include "engine/watchdog.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace graft::engine {
namespace {

constexpr std::chrono::milliseconds memory_check_interval{10};

thread_local std::optional<std::uint64_t> memory_limit_on_duty;

}  // namespace

Limits limits_since(Limits limits, Clock::time_point start) {
    if (limits.timeout && limits.timeout_origin == nullptr) {
        *limits.timeout -= seconds_since(start);
    }
    return limits;
}

std::uint64_t resident_bytes() {
    std::array<char, 64> text{};  // The pages that are mapped, then those that are resident.
    const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    const char* const end = text.data() + std::max<ssize_t>(read(file, text.data(), text.size()), 0);
    close(file);
    std::uint64_t pages = 0;
    if (const char* const blank = std::find(text.cbegin(), end, ' '); blank != end) {
        std::from_chars(blank + 1, end, pages);
    }
    return pages * static_cast<std::uint64_t>(getpagesize());
}

bool admits_block(std::size_t bytes) {
    // Much of such a block stays untouched for long, so it may reach a little beyond the limit.
    if (!memory_limit_on_duty ||
        resident_bytes() + bytes - std::min<std::uint64_t>(bytes, *memory_limit_on_duty / 8) <= *memory_limit_on_duty) {
        return true;
    }
    memory_limit_on_duty.reset();
    return false;
}

Watchdog::Watchdog(const Limits& limits) : limits_(limits), next_memory_check_(start_ + memory_check_interval) {
    memory_limit_on_duty = limits.max_memory;
}

Watchdog::~Watchdog() {
    memory_limit_on_duty.reset();
}

std::optional<StopReason> Watchdog::reached(std::uint64_t more_bytes) {
    if (limits_.interrupt != nullptr && limits_.interrupt->load(std::memory_order_relaxed)) {
        return StopReason::interrupted;
    }
    const Clock::time_point now = Clock::now();
    const Clock::time_point origin = limits_.timeout_origin != nullptr ? limits_.timeout_origin->load() : start_;
    if (limits_.timeout && seconds_since(origin) > *limits_.timeout) {
        return StopReason::timeout;
    }
    if (limits_.max_memory && (more_bytes != 0 || now > next_memory_check_)) {
        if (resident_bytes() + more_bytes > *limits_.max_memory) {
            return StopReason::max_memory;
        }
        next_memory_check_ = now + memory_check_interval;
    }
    return {};
}

void Watchdog::check(std::uint64_t more_bytes) {
    countdown_ = ticks_per_check;
    std::optional<StopReason> reason = reached(more_bytes);
    // What an earlier search has freed must not count against this one.
    if (reason == StopReason::max_memory && malloc_trim(0) != 0) {
        reason = reached(more_bytes);
    }
    memory_limit_on_duty = reason ? std::nullopt : limits_.max_memory;
    if (reason) {
        throw Stopped(*reason);
    }
}

}  // namespace graft::engine
