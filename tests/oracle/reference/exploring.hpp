#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "matching.hpp"

namespace graft::oracle {

/// A graph and a place in the control program. Procedures may have neither parameters nor variables, `atomic` is
/// not supported, and the body of a loop must take a step.
struct State {
    HostGraph graph;
    Valuation variables;
    std::vector<const Statement*> pending;  ///< What is left to run, in order.
};

struct Move {
    std::string action;
    State target;
};

/// What can happen in a state.
struct Outlook {
    std::vector<Move> moves;
    std::set<std::string> errors;
    bool is_final = false;
};

/// The roles `forbidden` and `invariant`, the policy `remove` and type constraints are not supported.
Outlook outlook(const Grammar& grammar, const State& state);

struct Space {
    std::vector<HostGraph> graphs;  ///< One per state.
    std::uint64_t transitions = 0;
    std::uint64_t final_states = 0;
    std::uint64_t error_states = 0;
    std::map<std::string, std::uint64_t> actions;
    std::map<std::string, std::uint64_t> errors;     ///< States per error rule.
    std::map<std::string, std::size_t> error_depth;  ///< Of the nearest of these.
    /// Set if the search was cut: only the states fewer than this many steps from the start were expanded.
    std::optional<std::uint64_t> max_depth;
};

/// Searches breadth first, and stops at the first depth at which there are more than `enough` states or large graphs.
/// Places in a control program are told apart by their text, so only under the default program are the counts exact.
Space explore_naively(const Grammar& grammar, std::size_t enough);

}  // namespace graft::oracle
