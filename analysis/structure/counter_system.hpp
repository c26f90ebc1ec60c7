#pragma once

// A system of guarded commands over integer counters, of which Petri nets are the best-known kind.

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace graft::structure {

using CounterId = std::uint32_t;
/// Counts work, and throws to end it.
using Tick = std::function<void(std::size_t work)>;

/// Beyond every value and offset that a system may hold, and small enough to add one of those to.
inline constexpr std::int64_t infinity = std::int64_t{1} << 62U;

struct Interval {
    std::int64_t low = -infinity;
    std::int64_t high = infinity;

    [[nodiscard]] bool is_empty() const { return low > high; }
    [[nodiscard]] bool contains(std::int64_t value) const { return low <= value && value <= high; }
    [[nodiscard]] Interval operator&(const Interval& other) const {
        return {std::max(low, other.low), std::min(high, other.high)};
    }
    /// An end that is infinite stays so.
    [[nodiscard]] Interval operator+(std::int64_t offset) const {
        return {low <= -infinity ? low : low + offset, high >= infinity ? high : high + offset};
    }
    bool operator==(const Interval&) const = default;
};

/// `counter >= value`, or with `is_upper` `counter <= value`.
struct Bound {
    CounterId counter = 0;
    bool is_upper = false;
    std::int64_t value = 0;

    [[nodiscard]] Interval values() const { return is_upper ? Interval{.high = value} : Interval{.low = value}; }
    [[nodiscard]] bool follows_from(const Interval& known) const { return (known & values()) == known; }
    [[nodiscard]] bool contradicts(const Interval& known) const { return (known & values()).is_empty(); }
    [[nodiscard]] Bound operator!() const { return {counter, !is_upper, is_upper ? value + 1 : value - 1}; }
    auto operator<=>(const Bound&) const = default;
};

/// The states in which all these bounds hold.
using Cube = std::vector<Bound>;

/// What a command has to do with one counter.
struct Access {
    CounterId counter = 0;
    Interval guard;
    std::optional<std::int64_t> offset = 0;  ///< What it adds. Empty if it assigns,
    Interval assigned;                       ///< namely one of these values.

    /// The values that it can leave, if the counter had one of these.
    [[nodiscard]] Interval after(const Interval& before) const {
        return offset ? (before & guard) + *offset : assigned;
    }
};

struct Command {
    std::vector<Access> accesses;  ///< One for each counter at most.
    /// Its guards suffice for it to be enabled. Otherwise they are only necessary.
    bool is_exact = true;
};

struct CounterSystem {
    std::vector<std::int64_t> initial;
    std::vector<Command> commands;
    /// For each counter, values that it is known never to leave. `restrict_to_reachable` fills it.
    std::vector<Interval> domains;
};

/// Sets the domains by interval analysis, and drops the commands that they never enable. In a net, these are the
/// transitions that depend on a siphon which is empty from the start.
void restrict_to_reachable(CounterSystem& system);

/// For each counter, the commands that access it.
std::vector<std::vector<const Command*>> commands_by_counter(const CounterSystem& system);

}  // namespace graft::structure
