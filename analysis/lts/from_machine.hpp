#pragma once

#include <optional>

#include "analysis/lts/lts.hpp"

namespace graft {

/// Appends what is seen of a step: nothing if it is silent, and several events if it does several things in a row.
using Observer = std::function<void(const Transition& step, std::vector<std::string>& events)>;

struct ExploredLts {
    Exploration exploration;
    std::optional<Lts> lts;            ///< Only of a complete search, where no unexpanded state can pass for dead.
    std::uint64_t ended_by_error = 0;  ///< The states that are dead and match an error rule.
};

/// The state space of a machine. Without an observer, each step shows its label. The relabelling comes after that.
ExploredLts explore_lts(const Machine& machine, ExploreOptions options = {}, const Relabelling& relabelling = {},
                        const Observer& observer = {});

}  // namespace graft
