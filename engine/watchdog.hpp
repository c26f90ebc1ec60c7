#pragma once

#include <chrono>

#include "graft/engine/options.hpp"

namespace graft::engine {

using Clock = std::chrono::steady_clock;

/// From now on, every timeout in this process counts from `origin`, not from the start of its own search. So one
/// timeout can cover a command that loads, searches several times and then compares.
void count_timeouts_from(Clock::time_point origin);

/// What the process holds in memory. A signal handler may ask.
std::uint64_t resident_bytes();

/// One thread's eye on the limits of time and memory. Every loop that can run long calls `tick`.
class Watchdog {
public:
    explicit Watchdog(const Limits& limits, Clock::time_point start = Clock::now());

    /// Throws `Stopped` once a limit is reached.
    void tick(std::ptrdiff_t work = 1) {
        countdown_ -= work;
        if (countdown_ <= 0) [[unlikely]] {
            check();
        }
    }
    /// Also throws if `more_bytes` would not fit.
    void check(std::uint64_t more_bytes = 0);

    /// The limit that is reached, if any. A signal handler may ask.
    [[nodiscard]] std::optional<StopReason> reached(std::uint64_t more_bytes = 0);

    [[nodiscard]] const Limits& limits() const { return limits_; }

private:
    static constexpr std::ptrdiff_t ticks_per_check = 512;

    Limits limits_;
    Clock::time_point start_;
    Clock::time_point next_memory_check_;
    std::ptrdiff_t countdown_ = ticks_per_check;
};

}  // namespace graft::engine
