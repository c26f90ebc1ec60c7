#pragma once

#include <set>

#include "engine/control/process.hpp"

namespace graft::engine {

using PositionId = std::uint32_t;

/// A call at a position, and the position after it.
struct Switch {
    PositionId source = 0;
    CallId call = 0;
    std::uint32_t transience = 0;
    PositionId target = 0;

    auto operator<=>(const Switch&) const = default;
};

struct Position {
    std::uint32_t procedure = 0;
    Status status = Status::dead;
    std::uint32_t transience = 0;
    /// Each leads through procedures to a rule.
    std::vector<std::vector<Switch>> calls;
    PositionId on_success = 0;
    PositionId on_failure = 0;
    /// Those that are needed later, and those that the step into this position has just bound.
    std::set<VariableId> variables;
};

/// The positions of some procedures, with the equivalent ones merged.
struct Positions {
    std::vector<Position> all;
    std::vector<PositionId> starts;  ///< Per procedure.
};

/// The grammar's own procedures must come first, in order; then come the main programs.
Positions find_positions(const Grammar& grammar, std::span<const Procedure* const> procedures, ProcessAlgebra& algebra);

}  // namespace graft::engine
