#include "engine/space/accesses/observations.hpp"

namespace graft::engine {

bool Observations::observe() {
    attempts_.clear();
    const std::vector<Rule>& rules = plans_.program.grammar.rules;
    bool goes_on = true;
    matches_.assign(plans_.observers.size(), {});
    for (std::uint32_t index = 0; index < plans_.observers.size(); ++index) {
        const AgentPlan& plan = plans_.observers[index].plan;
        std::vector<Word> matched;
        for (const NodeId agent : search_.agents(plan)) {
            std::vector<StatePart>& reads = attempts_.emplace_back(Accesses::Attempt{{index + 1, agent}}).reads;
            AgentSearch::Matches found = search_.matches(plan, agent, 0, reads);
            if (found.empty()) {
                try_backwards(plans_.observers[index], agent, reads);
            }
            for (const std::vector<Word>& match : found) {
                matched.push_back(match.back());
            }
            if (!found.empty()) {
                matches_[index].emplace(agent, std::move(found));
            }
        }
        const auto ends_run = [&](ActionId id) {
            const Rule& rule = rules[id];
            return rule.role != Role::step && !rule.only_when_stuck && rule.policy == Policy::stop &&
                   is_violation(rule, std::ranges::count(matched, id) != 0);
        };
        goes_on &= std::ranges::none_of(plan.of_node.numbers, ends_run) &&
                   std::ranges::none_of(plan.without_agent.numbers, ends_run);
    }
    return goes_on;
}

// That a node lies on no cycle shows from either side. The side that reads less of other agents conflicts less.
void Observations::try_backwards(const AgentPlans::Observer& observer, NodeId agent, std::vector<StatePart>& reads) {
    const auto is_of_another = [&](StatePart part) {
        return part.node != agent && part.node != StatePart::no_node &&
               observer.plan.agent_types[graph_.type(part.node)];
    };
    const auto contested = [&](const std::vector<StatePart>& parts) {
        return std::ranges::count_if(parts,
                                     [&](StatePart part) { return is_of_another(part) && facts_.is_about(part); });
    };
    std::vector<StatePart> others;
    if (observer.backwards && std::ranges::any_of(reads, is_of_another) &&
        search_.matches(*observer.backwards, agent, 0, others).empty() &&
        (contested(others) < contested(reads) || std::ranges::none_of(others, is_of_another))) {
        reads = std::move(others);
    }
}

bool Observations::see_change(const std::vector<StatePart>& writes, std::vector<StatePart>& reads) {
    for (std::uint32_t index = 0; index < plans_.observers.size(); ++index) {
        const AgentPlans::Observer& observer = plans_.observers[index];
        if (observer.is_watched &&
            search_.changes_matches(observer.plan, 0, {index + 1, attempts_, matches_[index]}, writes, reads)) {
            return true;
        }
    }
    return false;
}

void Observations::move_attempts_to(std::vector<Accesses::Attempt>& attempts) {
    std::ranges::move(attempts_, std::back_inserter(attempts));
}

}  // namespace graft::engine
