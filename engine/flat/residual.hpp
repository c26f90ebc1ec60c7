#pragma once

#include "engine/flat/cells.hpp"
#include "engine/match/code.hpp"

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

    [[nodiscard]] Register name(Register generic) const {
        return generic < 0 ? generic : names[static_cast<std::size_t>(generic)];
    }
    /// An empty plan that starts from what this one knows.
    [[nodiscard]] Residual scope() const { return {{}, names, next_free, known, cases}; }
};

}  // namespace graft::engine
