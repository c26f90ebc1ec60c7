#pragma once

#include "engine/graph/work_graph.hpp"

namespace graft::engine {

/// What a type graph demands that no check of the rules can promise: multiplicities, ranges and containment.
/// An undefined value breaks any type graph.
class TypeConstraints {
public:
    TypeConstraints(const Grammar& grammar, const Vocabulary& vocabulary, const Layout& layout,
                    const Footprint& footprint);

    /// Checks on the start graph what can be checked once and for all.
    void check_start(const WorkGraph& graph, const Footprint& footprint);

    [[nodiscard]] bool empty() const { return constraints_.empty() && !forbids_undefined_; }

    /// Whether every regular flat graph keeps to them.
    [[nodiscard]] bool hold_if_regular() const { return hold_if_regular_ && !forbids_undefined_; }

    struct Violation {
        NodeId node = 0;
        std::string_view problem;  ///< Completes a sentence that starts with the node.
    };
    /// If the graph `was_valid` before the edits in its log, only those need a look.
    [[nodiscard]] std::optional<Violation> find_violation(const WorkGraph& graph, bool was_valid) const;

private:
    struct Constraint {
        const EdgeType* declared = nullptr;
        LabelId label = 0;
        TypeSet sources;
        TypeSet targets;
        TagSet target_tags = 0;
        std::string wrong_outgoing;
        std::string wrong_incoming;
        std::string out_of_range;

        [[nodiscard]] bool leads_to(const WorkGraph& graph, Word end) const {
            return is_node(end) ? targets.test(graph.type(node_of(end))) : (tag_bit(tag_of(end)) & target_tags) != 0;
        }
    };

    /// Whether a constraint that holds at the start does so in every regular graph.
    static bool is_settled_by_cells(const Constraint& constraint, const Layout& layout, const Footprint& footprint);
    [[nodiscard]] std::optional<Violation> check_outgoing(const WorkGraph& graph, NodeId node) const;
    [[nodiscard]] std::optional<Violation> check_incoming(const WorkGraph& graph) const;

    bool forbids_undefined_;
    bool hold_if_regular_ = false;
    std::vector<Constraint> constraints_;
    std::vector<std::vector<std::uint32_t>> outgoing_;  ///< Per type.
    std::vector<std::uint32_t> incoming_;
    std::optional<Violation> static_violation_;
};

}  // namespace graft::engine
