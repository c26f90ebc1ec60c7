#pragma once

#include "graft/engine/match/plan_writer.hpp"
#include "graft/engine/match/residual.hpp"
#include "graft/engine/match/terms.hpp"

namespace graft::engine {

/// Works out at load time what can be known about terms.
class TermFolder {
public:
    TermFolder(PlanContext& context, bool uses_cells);

    /// A term of the generic plan, simplified and in the residual plan's registers.
    TermId folded(TermId id, const Residual& residual);

    [[nodiscard]] std::optional<Word> constant_of(TermId id) const;
    [[nodiscard]] bool is_true(Word word) const { return arithmetic_.is_true(word); }
    /// Whether it has a value in every regular graph.
    [[nodiscard]] bool is_defined(TermId id) const;
    /// The values that a constant or a cell can have, if they are a range.
    [[nodiscard]] std::optional<WordRange> values_in(Register source) const;
    /// The same, after the residual plan's tests.
    [[nodiscard]] std::optional<WordRange> values_in(Register source, const Residual& residual) const;

private:
    [[nodiscard]] std::optional<TermId> settled_extreme(const Term& term, const Residual& residual) const;
    TermId with_offsets_joined(const Term& term);

    Code& code_;
    const Layout& layout_;
    Arithmetic arithmetic_;
    bool uses_cells_;
};

}  // namespace graft::engine
