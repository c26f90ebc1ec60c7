#pragma once

#include "engine/space/accesses/agent_search.hpp"

namespace graft::engine {

/// What the error rules and the watched rules read and match in one state.
class Observations {
public:
    Observations(const AgentPlans& plans, AgentSearch& search, const WorkGraph& graph, const FactTable& facts)
        : plans_(plans), search_(search), graph_(graph), facts_(facts) {}

    /// The graph is the state. False if an error ends the run here.
    bool observe();
    /// Whether the step whose end the graph is at has changed a watched match, as in `AgentSearch::changes_matches`.
    bool see_change(const std::vector<StatePart>& writes, std::vector<StatePart>& reads);
    /// Appends the observers' attempts, which ends the state.
    void move_attempts_to(std::vector<Accesses::Attempt>& attempts);

private:
    void try_backwards(const AgentPlans::Observer& observer, NodeId agent, std::vector<StatePart>& reads);

    const AgentPlans& plans_;
    AgentSearch& search_;
    const WorkGraph& graph_;
    const FactTable& facts_;
    std::vector<Accesses::Attempt> attempts_;
    std::vector<std::map<NodeId, AgentSearch::Matches>> matches_;  ///< By observer, for the agents that have any.
};

}  // namespace graft::engine
