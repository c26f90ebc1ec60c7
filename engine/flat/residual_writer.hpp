#pragma once

#include "engine/flat/term_folder.hpp"
#include "engine/graph/edge_list.hpp"

namespace graft::engine {

/// Appends single operations to residual plans, leaving out whatever is known at load time. A function that returns
/// false has found that the plan cannot succeed.
class ResidualWriter {
public:
    /// `uses_cells` makes plans that are right for regular graphs only.
    ResidualWriter(PlanContext& context, bool uses_cells);

    /// For an operation of the generic plan that has no subplans. An `emit` is left for the caller to rename.
    bool write(Op op, Residual& residual);
    /// For an operation in the residual plan's own registers.
    bool keep(Op op, Residual& residual);
    /// Appends a copy of the residual for each way in which the test of a generic `holds` can hold. They exclude each
    /// other.
    void split_test(const Op& op, const Residual& residual, std::vector<Residual>& results);
    bool write_equality(Register left, Register right, Residual& residual);
    /// Gives the generic register a fresh one.
    Register bind(Residual& residual, Register generic);

    /// What holds the edge of this label on a node that is known, if a cell does.
    [[nodiscard]] std::optional<Register> cell_of(Register node, LabelId label, const Residual& residual) const;
    /// The values that the register can hold, if a test of one cell can tell whether it holds `example`.
    [[nodiscard]] std::optional<WordRange> values_decided_by_cell(Register source, Word example,
                                                                  const Residual& residual);
    /// Whether the operation goes on to the next one exactly once, whatever the graph.
    [[nodiscard]] bool cannot_fail(const Op& op) const;

private:
    void rename(Op& op, Residual& residual);
    bool write_computation(Op op, Residual& residual);
    bool write_test(TermId test, bool wanted, Residual& residual);
    void split_test(TermId test, bool wanted, Residual residual, std::vector<Residual>& results);
    bool write_range_test(Op op, Residual& residual);
    /// The place of the operation that computes the register, if nothing after it needs more than the value's tag.
    [[nodiscard]] std::optional<std::size_t> unused_computation(Register computed, Tag tag, const Plan& plan) const;
    /// The values of a cell for which the register holds `value`, if a test of that cell can replace one of the
    /// register.
    std::optional<TermFolder::Preimage> preimage(Register computed, Word value, const Residual& residual);
    std::optional<bool> test_operand_instead(Register computed, Word value, Residual& residual);
    [[nodiscard]] std::optional<Op> word_test(const Term& comparison, bool wanted) const;
    [[nodiscard]] std::optional<Op> range_test(const Term& comparison) const;
    [[nodiscard]] std::optional<bool> outcome(const Op& op) const;
    [[nodiscard]] std::optional<Edges> static_edges_tested_by(const Op& op) const;

    Code& code_;
    const Layout& layout_;
    TermFolder terms_;
    bool uses_cells_;
};

}  // namespace graft::engine
