#pragma once

#include <map>

#include "engine/space/accesses/agent_plans.hpp"
#include "engine/space/accesses/failure_reasons.hpp"

namespace graft::engine {

/// Finds the matches of one agent at a time, with the reads that they rest on.
class AgentSearch {
public:
    /// Those of one agent, sorted. Each is its top record and then its call.
    using Matches = std::vector<std::vector<Word>>;

    /// What the searches of one plan came to in the state.
    struct Before {
        std::uint32_t observer = 0;                   ///< As in `Accesses::Agent`.
        std::span<const Accesses::Attempt> attempts;  ///< Sorted. Each agent of the plan has one.
        const std::map<NodeId, Matches>& matches;     ///< For the agents that have any.
    };

    AgentSearch(Workspace& workspace, AccessLog& log, FactTable& facts);

    /// Sorted, so `no_node` is last.
    [[nodiscard]] std::vector<NodeId> agents(const TypeSet& types, bool with_no_node) const;
    [[nodiscard]] std::vector<NodeId> agents(const AgentPlan& plan) const {
        return agents(plan.agent_types, !plan.without_agent.numbers.empty());
    }

    /// Puts the agent in the register after the control variables. Null if the plan has no rule for it.
    const AgentPlan::Calls* prepare(const AgentPlan& plan, NodeId agent, std::size_t variables);
    /// Pushes the plan's events, and appends what that rests on.
    void find(Address plan, std::vector<StatePart>& reads);
    /// For the plan of the last `find`, as in `FailureReasons`.
    FactSet find_blockers(Address plan, std::vector<StatePart>& context);
    /// All of the above but the blockers, with no event left behind.
    Matches matches(const AgentPlan& plan, NodeId agent, std::size_t variables, std::vector<StatePart>& reads);

    /// Of the step whose end the graph is at, and whose `writes` are sorted. It appends what a `false` rests on.
    bool changes_matches(const AgentPlan& plan, std::size_t variables, const Before& before,
                         const std::vector<StatePart>& writes, std::vector<StatePart>& reads);

private:
    Workspace& workspace_;
    AccessLog& log_;
    FactTable& facts_;
    FailureReasons reasons_;
    std::vector<StatePart> all_reads_;  ///< Of the last `find`.
    std::vector<StatePart> later_reads_;
};

}  // namespace graft::engine
