// The logics as they are defined, on tiny systems.

#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "analysis/temporal/formula.hpp"

namespace definitions {

using graft::temporal::Formula;

struct Edge {
    int source = 0;
    char action = 0;  ///< 0 for the repetition of a dead state.
    int target = 0;
};

struct FairAction {
    std::set<int> edges;
    bool is_strong = false;
};

/// State 0 is the initial one. Every state has an edge.
struct Kripke {
    std::vector<std::set<std::string>> atoms;
    std::vector<Edge> edges;
    std::vector<FairAction> fair_actions;

    /// Whether a path that takes just these edges infinitely often is fair.
    [[nodiscard]] bool is_fair(const std::vector<int>& cycle) const;
};

/// Edges by number. The cycle is not empty.
struct Path {
    std::vector<int> prefix;
    std::vector<int> cycle;
};

bool holds_in_state(const Kripke& system, const Formula& formula, int state);
bool holds_on_path(const Kripke& system, const Formula& formula, const Path& path);

/// Calls `visit` on the fair paths of at most this many different steps, until it returns true.
bool any_fair_path(const Kripke& system, std::size_t length, const std::function<bool(const Path&)>& visit);

}  // namespace definitions
