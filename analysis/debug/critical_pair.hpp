#pragma once

#include <array>

#include "engine/machine.hpp"
#include "engine/trace.hpp"

namespace graft {

/// Two steps that are possible in one graph, and do not commute there. Without any one node or edge, they would.
struct CriticalPair {
    struct Side {
        Application match;  ///< Of a recipe, its first rule's.
        std::string action;
        bool disables_other = false;
        HostGraph after;       ///< The graph after this step,
        HostGraph after_both;  ///< and after the other one too, unless that is disabled.
    };

    HostGraph graph;
    std::array<Side, 2> sides;
    bool is_from_search = false;  ///< The graph is cut out of a reachable state, not glued from the patterns.
};

/// Whether two rules or recipes commute, whatever the control program says.
struct Interference {
    std::array<std::string, 2> actions;
    std::optional<CriticalPair> pair;
    bool are_disjoint = false;   ///< Neither changes a label or type that the other uses, so they always commute.
    std::uint64_t overlaps = 0;  ///< How many glued graphs were tried,
    std::uint64_t states = 0;    ///< and how many reachable ones.
};

/// Throws `InputError` unless each name is that of a rule, or of a recipe that needs no argument. Throws `Stopped` at a
/// limit.
Interference find_interference(const Machine& machine, const std::string& left, const std::string& right,
                               const Limits& limits = {});

}  // namespace graft
