#pragma once

#include <set>

#include "engine/flat/cells.hpp"
#include "engine/match/code.hpp"
#include "engine/match/plan_writer.hpp"
#include "engine/match/terms.hpp"

namespace graft::engine {

/// A specialised plan in the making.
struct Residual {
    Plan plan;
    /// For each register of the generic plan, the register, cell or constant that stands for it.
    std::vector<Register> names;
    Register next_free = 0;
    /// The cells that the plan has tested, with the values that are left.
    std::map<Register, WordRange> known;
    /// Into how many plans the keys of look-ups have split the one that this came from.
    std::size_t cases = 1;
    /// Of a subplan: the terms that the plans around it have computed into registers.
    std::vector<std::pair<Register, TermId>> outer_computations;

    [[nodiscard]] Register name(Register generic) const {
        return generic < 0 ? generic : names[static_cast<std::size_t>(generic)];
    }
    /// An empty plan that starts from what this one knows.
    [[nodiscard]] Residual scope() const;
};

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

    /// The values of one cell for which a term has a certain value.
    struct Preimage {
        Register cell = 0;
        std::optional<WordRange> values;  ///< Empty if there are none.
    };
    [[nodiscard]] bool reads(TermId id, Register source) const;
    /// For a term of the residual plan that reads one cell with few values, if the wanted ones are a range.
    [[nodiscard]] std::optional<Preimage> preimage(TermId id, Word value, const Residual& residual);

private:
    void add_sources(TermId id, std::set<Register>& sources) const;
    /// With `word` for all that is not a constant.
    Word value_at(TermId id, Word word);
    [[nodiscard]] std::optional<TermId> settled_extreme(const Term& term, const Residual& residual) const;
    /// An upper bound on the bits that the magnitude of an integer term needs.
    [[nodiscard]] unsigned magnitude_bits(TermId id) const;
    /// The constant that a sum or difference adds to its first operand.
    [[nodiscard]] std::optional<std::int64_t> offset_of(const Term& sum) const;
    /// The same, if that operand is a cell and the sum cannot wrap around.
    [[nodiscard]] std::optional<std::int64_t> offset_from_cell(TermId id) const;
    TermId with_offsets_joined(const Term& term);
    Term with_offset_moved(Term comparison);

    Code& code_;
    const Layout& layout_;
    const Settings& settings_;
    Arithmetic arithmetic_;
    bool uses_cells_;
};

}  // namespace graft::engine
