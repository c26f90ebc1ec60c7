#pragma once

#include <chrono>
#include <new>

#include "engine/options.hpp"

namespace graft::engine {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The limits for a part of some work that began at `start`, so that the timeout covers all its parts.
Limits limits_since(Limits limits, Clock::time_point start);

/// What the process holds in memory. A signal handler may ask.
std::uint64_t resident_bytes();

/// For an allocator: whether a large block fits the limit of the watchdog that is on duty on this thread. A vector that
/// doubles would pass that limit between two checks. A watchdog goes on duty when it is made or checks, and off when it
/// ends or a limit is reached, so that what was found can still be reported.
bool admits_block(std::size_t bytes);

/// Runs `work`, and tells which limit ended it, if any did. A failed allocation counts as the limit on memory.
std::optional<StopReason> until_stopped(const auto& work) {
    try {
        work();
    } catch (const Stopped& stopped) {
        return stopped.reason;
    } catch (const std::bad_alloc&) {
        return StopReason::max_memory;
    }
    return {};
}

/// One thread's eye on the limits of time and memory. Every loop that can run long calls `tick`.
class Watchdog {
public:
    explicit Watchdog(const Limits& limits);
    Watchdog(const Watchdog&) = default;
    Watchdog& operator=(const Watchdog&) = default;
    ~Watchdog();

    /// Throws `Stopped` once a limit is reached.
    void tick(std::ptrdiff_t work = 1) {
        countdown_ -= work;
        if (countdown_ <= 0) [[unlikely]] {
            check();
        }
    }
    /// The same, for work that is as long as these items.
    void tick_for(std::size_t items) { tick(static_cast<std::ptrdiff_t>(1 + items / items_per_tick)); }
    /// Also throws if `more_bytes` would not fit.
    void check(std::uint64_t more_bytes = 0);

    /// The limit that is reached, if any. A signal handler may ask.
    [[nodiscard]] std::optional<StopReason> reached(std::uint64_t more_bytes = 0);

    [[nodiscard]] const Limits& limits() const { return limits_; }

private:
    static constexpr std::ptrdiff_t ticks_per_check = 512;
    static constexpr std::size_t items_per_tick = 32;

    Limits limits_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_memory_check_;
    std::ptrdiff_t countdown_ = ticks_per_check;
};

}  // namespace graft::engine
