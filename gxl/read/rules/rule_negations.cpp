#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "gxl/read/rules/rule_stages.hpp"

namespace graft::groove {

namespace {

/// Its elements are the nodes, edges and constraints that must be absent, on a level.
class NegationFinder {
public:
    NegationFinder(RuleGraph& graph, const Properties& properties) : graph_(graph), properties_(properties) {}

    void find() {
        for (VariableId index = 0; index < graph_.nodes.size(); ++index) {
            const RuleNode& node = graph_.nodes[index];
            if (node.kind != RuleNode::Kind::product && is_absent(node.use)) {
                element(node.level, Part::node, index);
            }
        }
        for (std::size_t index = 0; index < graph_.edges.size(); ++index) {
            const RuleEdge& edge = graph_.edges[index];
            if (is_absent(edge)) {
                const std::size_t self = element(edge.level, Part::edge, index);
                link(self, edge.level, edge.source);
                link(self, edge.level, edge.target);
            }
        }
        for (std::size_t index = 0; index < graph_.constraints.size(); ++index) {
            add_constraint(index);
        }
        for (const GxlEdge* connection : graph_.connections) {
            const LevelId level = graph_.nodes[connection->source].level;
            link(element(level, Part::node, connection->source), level, connection->target);
        }
        collect();
    }

private:
    enum class Part : std::uint8_t { node, edge, constraint };

    [[nodiscard]] bool is_absent(Use use) const {
        return use == Use::embargo || use == Use::adder || (use == Use::creator && properties_.rhs_is_nac);
    }

    [[nodiscard]] bool is_absent(const RuleEdge& edge) const {
        return is_absent(edge.use) ||
               (edge.use == Use::creator && properties_.check_creator_edges &&
                is_matched(graph_.nodes[edge.source].use) && is_matched(graph_.nodes[edge.target].use));
    }

    std::size_t element(LevelId level, Part part, std::size_t index) {
        return elements_.emplace(std::tuple(level, part, index), elements_.size()).first->second;
    }

    void link(std::size_t from, LevelId level, VariableId node) {
        if (!is_matched(graph_.nodes[node].use)) {
            links_.emplace_back(from, element(level, Part::node, node));
        }
    }

    void add_constraint(std::size_t index) {
        const Constraint& constraint = graph_.constraints[index];
        if (!constraint.is_embargo) {
            return;
        }
        const std::size_t self = element(constraint.level, Part::constraint, index);
        if (constraint.defines) {
            link(self, constraint.level, *constraint.defines);
        }
        for_each_mention(constraint.expression,
                         [&](const Expression& mention) { link(self, constraint.level, mention.variable); });
    }

    void collect() {
        boost::disjoint_sets_with_storage<> sets(elements_.size());
        for (const auto& [one, other] : links_) {
            sets.union_set(one, other);
        }
        std::map<std::size_t, std::size_t> negation_of;
        for (const auto& [key, number] : elements_) {
            const auto [level, part, index] = key;
            const auto [entry, is_new] = negation_of.emplace(sets.find_set(number), graph_.negations.size());
            if (is_new) {
                graph_.negations.push_back({level});
            }
            Negation& negation = graph_.negations[entry->second];
            if (part == Part::node) {
                negation.nodes.push_back(static_cast<VariableId>(index));
            } else {
                (part == Part::edge ? negation.edges : negation.constraints).push_back(index);
            }
        }
    }

    RuleGraph& graph_;
    const Properties& properties_;
    std::map<std::tuple<LevelId, Part, std::size_t>, std::size_t> elements_;
    std::vector<std::pair<std::size_t, std::size_t>> links_;
};

}  // namespace

void find_negations(RuleGraph& graph, const Properties& properties) {
    NegationFinder(graph, properties).find();
}

}  // namespace graft::groove
