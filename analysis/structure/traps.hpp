#pragma once

#include "analysis/structure/counter_system.hpp"

namespace graft::structure {

/// Finds cubes that a system starts outside of and never enters. For a net and bounds `place <= 0`, the places are a
/// marked trap: whatever takes a token from them puts one back.
class TrapFinder {
public:
    TrapFinder(const CounterSystem& system, Tick tick)
        : system_(system), tick_(std::move(tick)), users_(commands_by_counter(system)) {}

    /// A few of these bounds that make such a cube, if any do.
    [[nodiscard]] std::optional<Cube> find_among(const Cube& bounds) const;

private:
    const CounterSystem& system_;
    Tick tick_;
    std::vector<std::vector<const Command*>> users_;
};

}  // namespace graft::structure
