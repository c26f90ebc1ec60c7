#include "engine/space/accesses/agent_search.hpp"

#include <cassert>

namespace graft::engine {

AgentSearch::AgentSearch(Workspace& workspace, AccessLog& log, FactTable& facts)
    : workspace_(workspace), log_(log), facts_(facts), reasons_(workspace, log, facts) {}

std::vector<NodeId> AgentSearch::agents(const TypeSet& types, bool with_no_node) const {
    std::vector<NodeId> nodes(with_no_node ? 1 : 0, StatePart::no_node);
    for_each_member(types, [&](TypeId type) { append(nodes, workspace_.graph.nodes_of(type)); });
    std::ranges::sort(nodes);
    return nodes;
}

const AgentPlan::Calls* AgentSearch::prepare(const AgentPlan& plan, NodeId agent, std::size_t variables) {
    workspace_.evaluator.registers()[variables] = agent;
    return agent == StatePart::no_node                      ? &plan.without_agent
           : plan.agent_types[workspace_.graph.type(agent)] ? &plan.of_node
                                                            : nullptr;
}

void AgentSearch::find(Address plan, std::vector<StatePart>& reads) {
    const std::size_t events = workspace_.events.size();
    log_.take_reads(reads);
    // The matcher looks for the cause of an undefined operation only while it knows of none.
    workspace_.matcher.failure.reset();
    workspace_.matcher.find(plan, {});
    all_reads_.clear();
    log_.take_reads(all_reads_);
    if (workspace_.events.size() != events || workspace_.matcher.failure || !reasons_.add(plan, reads)) {
        append(reads, all_reads_);
    }
}

FactSet AgentSearch::find_blockers(Address plan, std::vector<StatePart>& context) {
    const auto has_facts = [&](StatePart part) { return facts_.is_about(part); };
    return std::ranges::any_of(all_reads_, has_facts) ? reasons_.find_blockers(plan, context) : 0;
}

AgentSearch::Matches AgentSearch::matches(const AgentPlan& plan, NodeId agent, std::size_t variables,
                                          std::vector<StatePart>& reads) {
    const AgentPlan::Calls* const calls = prepare(plan, agent, variables);
    if (calls == nullptr) {
        return {};
    }
    EventStack& events = workspace_.events;
    const EventStack::Mark mark = events.mark();
    find(calls->plan, reads);
    calls->renumber(events.from(mark.events));
    Matches found;
    for (const Event& event : events.from(mark.events)) {
        const std::span<const Word> record = events.top_record(event);
        found.emplace_back(record.begin(), record.end()).push_back(event.call);
    }
    events.release(mark);
    std::ranges::sort(found);
    return found;
}

// Where the step writes what a search has read, another part may now be why the matches are as they were.
bool AgentSearch::changes_matches(const AgentPlan& plan, std::size_t variables, const Before& before,
                                  const std::vector<StatePart>& writes, std::vector<StatePart>& reads) {
    const auto is_written = [&](StatePart part) { return std::ranges::binary_search(writes, part); };
    std::size_t kept = 0;
    for (const NodeId agent : agents(plan)) {
        later_reads_.clear();
        const Matches after = matches(plan, agent, variables, later_reads_);
        const auto earlier = before.matches.find(agent);
        if (earlier == before.matches.end() ? !after.empty() : after != earlier->second) {
            return true;
        }
        kept += after.empty() ? 0 : 1;
        const bool is_new = agent != StatePart::no_node && !log_.is_of_state(agent);
        const auto search = std::ranges::lower_bound(before.attempts, Accesses::Agent{before.observer, agent}, {},
                                                     &Accesses::Attempt::agent);
        assert(is_new || search->agent.node == agent);
        if (is_new || std::ranges::any_of(search->reads, is_written)) {
            append(reads, later_reads_);
        }
    }
    return kept != before.matches.size();
}

}  // namespace graft::engine
