#pragma once

#include "graft/engine/graph/edge_list.hpp"
#include "graft/engine/match/plan_writer.hpp"
#include "graft/engine/match/terms.hpp"

namespace graft::engine {

/// A specialised plan in the making.
struct Residual {
    Plan plan;
    /// For each register of the generic plan, the register, cell or constant that stands for it.
    std::vector<Register> names;
    Register next_free = 0;
    /// The cells that the plan has tested, with the values that are left.
    std::map<Register, WordRange> known;

    [[nodiscard]] Register name(Register generic) const {
        return generic < 0 ? generic : names[static_cast<std::size_t>(generic)];
    }
    /// An empty plan that starts from what this one knows.
    [[nodiscard]] Residual scope() const { return {{}, names, next_free, known}; }
};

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
    /// Whether the operation goes on to the next one exactly once, whatever the graph.
    [[nodiscard]] bool cannot_fail(const Op& op) const;

private:
    void rename(Op& op, Residual& residual);
    bool write_computation(Op op, Residual& residual);
    bool write_test(TermId test, bool wanted, Residual& residual);
    void split_test(TermId test, bool wanted, Residual residual, std::vector<Residual>& results);
    bool write_range_test(Op op, Residual& residual);
    [[nodiscard]] std::optional<Op> word_test(const Term& comparison, bool wanted) const;
    [[nodiscard]] std::optional<TermId> settled_extreme(const Term& term, const Residual& residual) const;
    [[nodiscard]] std::optional<WordRange> values_in(Register source, const Residual& residual) const;
    [[nodiscard]] std::optional<Op> range_test(const Term& comparison) const;
    [[nodiscard]] std::optional<bool> outcome(const Op& op) const;
    [[nodiscard]] std::optional<Edges> static_edges_tested_by(const Op& op) const;
    TermId folded(TermId id, const Residual& residual);
    TermId with_offsets_joined(const Term& term);
    [[nodiscard]] std::optional<Word> constant_of(TermId id) const;
    /// The values that a constant or a cell can have, if they are a range.
    [[nodiscard]] std::optional<WordRange> values_in(Register source) const;
    [[nodiscard]] bool is_defined(TermId id) const;

    Code& code_;
    const Layout& layout_;
    Arithmetic arithmetic_;
    bool uses_cells_;
};

}  // namespace graft::engine
