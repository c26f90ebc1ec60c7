#pragma once

// A cell is *dead* in a state if every run from there writes it before it reads it. Giving dead cells one fixed value
// merges states that nothing can tell apart. A cell is always dead if it only feeds cells that are. Otherwise it must
// be local to a program counter: all that read it need some value of that counter. Its liveness is then found on the
// counter's control-flow graph, as a compiler finds it.

#include "engine/flat/commands.hpp"

namespace graft::engine {

struct DeadCells {
    static constexpr CellId never = ~0U;
    static constexpr CellId always = ~1U;

    struct OfCell {
        CellId counter = never;  ///< The one that it is local to, or one of the two constants.
        /// For a counter: the lowest of its values, and for each value from there, the local cells that are dead.
        Word lowest = 0;
        std::vector<std::vector<CellId>> dead_at;
    };

    DeadCells(const GuardedCommands& all, const Cells& cells);

    /// Resets the cells that have died by the change of this one from its `old` value. `reads`, unless null, gets the
    /// fields on which that depends.
    void reset_after(CellId changed, Word old, WorkGraph& graph, IndexSet* reads) const;
    void reset_all(WorkGraph& graph) const;

    std::vector<OfCell> of_cell;
    std::vector<CellId> roots;  ///< The counters, and the cells that are always dead.

private:
    [[nodiscard]] std::span<const CellId> dead_under(CellId counter, Word value) const {
        const OfCell& cell = of_cell[counter];
        return value - cell.lowest < cell.dead_at.size() ? cell.dead_at[value - cell.lowest]
                                                         : std::span<const CellId>();
    }
    static void reset(CellId id, WorkGraph& graph) {
        const Cell& cell = graph.layout().cells[id];
        // A cell that must have a value lacks it only in a state that is an error.
        if (graph.cell(id) != cell.start && (cell.is_optional || graph.cell(id) != nothing)) {
            graph.change_cell(id, cell.start);
        }
    }
};

}  // namespace graft::engine
