#include "engine/space/accesses/fact_table.hpp"

#include <cassert>

namespace graft::engine {
namespace {

constexpr std::size_t most_statements = 48;
/// A counter would otherwise take up all statements.
constexpr std::ptrdiff_t most_statements_per_label = 5;

}  // namespace

bool FactTable::learn(const std::vector<StatePart>& parts) {
    bool has_new_kind = false;
    for (const StatePart part : parts) {
        const bool was_known = is_about(part);
        learn(part);
        has_new_kind |= !was_known && is_about(part);
    }
    return has_new_kind;
}

void FactTable::learn(StatePart part) {
    using enum StatePart::Kind;
    const auto learn_label = [&](LabelId label) {
        const Statement statement = content(part.node, part.kind, label);
        add({statement.type, part.kind, label, false});
        add({statement.type, part.kind, label, true});
        add(statement);
    };
    if (part.kind == flags) {
        const Layout& layout = graph_.layout();
        for_each_bit(layout.changing_bits[graph_.type(part.node)],
                     [&](std::size_t bit) { learn_label(layout.bit_labels[bit]); });
    } else if (part.kind == out || part.kind == in) {
        learn_label(part.label);
    }
}

void FactTable::add(const Statement& statement) {
    const auto has_label = [&](const Statement& other) { return other.label == statement.label; };
    if (statements_.size() < most_statements && std::ranges::count(statements_, statement) == 0 &&
        std::ranges::count_if(statements_, has_label) < most_statements_per_label) {
        statements_.push_back(statement);
    }
}

FactTable::Statement FactTable::content(NodeId node, StatePart::Kind kind, LabelId label) const {
    Statement statement{graph_.type(node), kind, label};
    graph_.any_edge(node, kind == StatePart::Kind::in, label, [&](Word edge) {
        // Any other word means something else in the next state.
        const Word end = end_of(edge);
        const bool is_lasting = !is_node(end) && tag_of(end) != Tag::special && !graph_.values().is_local(end);
        const bool is_second = std::exchange(statement.is_present, true);
        statement.value = is_lasting && !is_second ? end : nothing;
        return is_second;
    });
    return statement;
}

bool FactTable::holds(const PartFact& fact) const {
    const Statement& said = statements_[fact.statement];
    const Statement found = content(fact.part.node, said.kind, said.label);
    return said.is_present == found.is_present && (said.value == nothing || said.value == found.value);
}

bool FactTable::is_about(StatePart part) const {
    return part.node != StatePart::no_node &&
           std::ranges::any_of(statements_, [&](const Statement& statement) { return fits(statement, part); });
}

void FactTable::start_state() {
    state_mark_ = graph_.mark();
    state_nodes_ = graph_.node_bound();
    std::ranges::for_each(met_, &std::vector<PartFact>::clear);
}

void FactTable::turn_to(std::size_t attempt) {
    attempt_ = attempt;
    met_.resize(std::max(met_.size(), attempt + 1));
}

// Deleting a node also deletes edges that only another graph has.
bool FactTable::is_as_in_state(NodeId node) const {
    using Kind = WorkGraph::Edit::Kind;
    const auto may_change_node = [&](const WorkGraph::Edit& edit) {
        const bool is_of_edge = edit.kind >= Kind::edge_added && edit.kind <= Kind::edge_present;
        return edit.kind == Kind::node_removed || edit.node == node || (is_of_edge && end_of(edit.detail) == node);
    };
    return node < state_nodes_ && std::ranges::none_of(graph_.edits_since(state_mark_), may_change_node);
}

FactSet FactTable::bit_of(PartFact fact) {
    std::vector<PartFact>& met = met_[attempt_];
    const auto position = static_cast<std::size_t>(std::ranges::find(met, fact) - met.begin());
    if (position == Accesses::most_facts - 1) {
        return 0;
    }
    if (position == met.size()) {
        met.push_back(fact);
    }
    return FactSet{1} << position;
}

bool FactTable::list_statements(const std::vector<Accesses::Attempt>& attempts) {
    const std::size_t known = listed_.size();
    for (std::size_t index = 0; index < attempts.size(); ++index) {
        const NodeId agent = attempts[index].agent.node;
        for (const StatePart part : attempts[index].writes) {
            if (part.node != agent && is_about(part)) {
                written_by_others_.emplace(part.kind, part.label);
            }
        }
        for_each_bit(attempts[index].blockers, [&](std::size_t bit) {
            const auto [part, statement] = met_[index][bit];
            const bool is_own = part.node == agent;
            if ((!is_own || written_by_others_.contains({part.kind, part.label})) &&
                !listed_.contains({false, statement}) && listed_.emplace(is_own, statement).second && !is_own) {
                listed_.erase({true, statement});
            }
        });
    }
    return listed_.size() != known;
}

void FactTable::finish_state(Accesses& accesses) {
    assert(graph_.mark() == state_mark_);
    for (Accesses::Attempt& attempt : accesses.attempts) {
        attempt.blockers = attempt.blockers == always ? 0 : attempt.blockers;
    }
    accesses.has_new_statement = list_statements(accesses.attempts);
    std::vector<PartFact>& facts = accesses.facts;
    for (const auto& [blocks_only_its_node, number] : listed_) {
        const auto [type, kind, label, is_present, value] = statements_[number];
        for (const NodeId node : graph_.nodes_of(type)) {
            facts.push_back(
                {{node, static_cast<std::uint16_t>(kind == StatePart::Kind::flags ? 0 : label), kind}, number});
        }
    }
    facts.resize(std::min(facts.size(), Accesses::most_facts));
    std::ranges::sort(facts);
    for (const PartFact& fact : facts) {
        accesses.true_facts |= holds(fact) ? accesses.bit_of(fact) : 0;
    }
    for (std::size_t index = 0; index < accesses.attempts.size(); ++index) {
        FactSet& blockers = accesses.attempts[index].blockers;
        for_each_bit(std::exchange(blockers, 0),
                     [&](std::size_t bit) { blockers |= accesses.bit_of(met_[index][bit]); });
    }
}

}  // namespace graft::engine
