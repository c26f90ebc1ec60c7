#pragma once

#include <set>

#include "engine/accesses.hpp"
#include "engine/graph/work_graph.hpp"

namespace graft::engine {

/// The facts that an expander tests for being blockers; see accesses.hpp. They are about the kinds of parts over which
/// agents have conflicted, since a test of all others would cost time and decide nothing.
class FactTable {
public:
    /// Stands for "whatever facts hold". No single fact has its highest bit.
    static constexpr FactSet always = ~FactSet{0};

    /// What is said of any node of one type: that its edges or its flag with one label are absent, or present, or are
    /// one edge to this value.
    struct Statement {
        TypeId type = 0;
        StatePart::Kind kind = StatePart::Kind::out;
        LabelId label = 0;
        bool is_present = false;
        Word value = nothing;

        bool operator==(const Statement&) const = default;
    };

    explicit FactTable(const WorkGraph& graph) : graph_(graph) {}

    /// Adds statements about these parts of the graph. Returns whether one is of a new kind of part.
    bool learn(const std::vector<StatePart>& parts);
    [[nodiscard]] bool empty() const { return statements_.empty(); }
    [[nodiscard]] bool is_about(StatePart part) const;

    /// The graph is a state, with no edits.
    void start_state();
    /// Each attempt, by its position, numbers the facts that it meets in its own way.
    void turn_to(std::size_t attempt);
    /// Calls `visit(statement, bit)` on each fact about the part, unless an edit may have changed it since the state.
    template <typename Visit>
    void for_each_fact(StatePart part, const Visit& visit) {
        if (is_about(part) && is_as_in_state(part.node)) {
            for (std::uint32_t statement = 0; statement < statements_.size(); ++statement) {
                if (fits(statements_[statement], part)) {
                    visit(statements_[statement], bit_of({part, statement}));
                }
            }
        }
    }
    /// The graph is the state again. Lists its facts, and turns the blockers of its attempts into sets of those.
    void finish_state(Accesses& accesses);

private:
    void learn(StatePart part);
    void add(const Statement& statement);
    [[nodiscard]] bool fits(const Statement& statement, StatePart part) const {
        return statement.kind == part.kind && (part.kind == StatePart::Kind::flags || statement.label == part.label) &&
               statement.type == graph_.type(part.node);
    }
    [[nodiscard]] bool is_as_in_state(NodeId node) const;
    /// The one statement that says the most about these edges.
    [[nodiscard]] Statement content(NodeId node, StatePart::Kind kind, LabelId label) const;
    [[nodiscard]] bool holds(const PartFact& fact) const;
    FactSet bit_of(PartFact fact);
    /// Returns whether there is a new one.
    bool list_statements(const std::vector<Accesses::Attempt>& attempts);

    const WorkGraph& graph_;
    std::vector<Statement> statements_;
    /// The statements by which one agent can block another. A state has room for few facts, so those come last that
    /// have only blocked the node that they are about.
    std::set<std::pair<bool, std::uint32_t>> listed_;
    std::set<std::pair<StatePart::Kind, LabelId>> written_by_others_;  ///< Than the agent that is the part's node.

    WorkGraph::Mark state_mark_ = 0;
    NodeId state_nodes_ = 0;
    std::vector<std::vector<PartFact>> met_;  ///< In the state under way, by attempt and bit.
    std::size_t attempt_ = 0;
};

}  // namespace graft::engine
