#pragma once

#include <variant>

#include "engine/match/plan_writer.hpp"
#include "engine/match/rule_facts.hpp"

namespace graft::engine {

/// What is left to match of one level, and what to take next: tests as soon as they can be decided, then the edge
/// with the fewest candidates, judging by the start graph; nested levels last.
class Agenda {
public:
    struct NodeScan {
        VariableId node;
    };
    struct LabelScan {
        const LabelPattern* pattern;
    };
    using Item = std::variant<const Edge*, const PathEdge*, const Expression*, const Level*, NodeScan, LabelScan>;

    Agenda(const PlanContext& context, const Rule& rule, const Level& level, const std::vector<const Level*>& children,
           const PlanWriter& writer);

    /// Empty when all is done. Throws `InputError` if what is left can never be decided.
    std::optional<Item> next();

private:
    struct Entry {
        Item item;
        VariableSet needs;
    };

    void add_test(const Expression& test);
    /// Empty if the item has to wait.
    [[nodiscard]] std::optional<double> cost(const Entry& entry) const;
    [[nodiscard]] std::optional<double> cost(const Edge& edge) const;
    [[nodiscard]] bool is_matched_real(VariableId variable) const;
    [[nodiscard]] double fan(const Edge& edge, bool backwards) const;
    [[nodiscard]] double population(const TypeSet& types) const;
    [[nodiscard]] std::optional<Item> best_scan() const;

    const PlanContext& context_;
    const Rule& rule_;
    const Level& level_;
    const PlanWriter& writer_;
    /// The level starts from a bound node. Its edges are then taken as written, so that similar rules share a plan.
    bool is_rooted_;
    std::vector<Entry> entries_;
};

}  // namespace graft::engine
