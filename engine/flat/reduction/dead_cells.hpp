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

    /// Resets the cells that may have died by a change of this one.
    void reset_after(CellId changed, WorkGraph& graph) const {
        const OfCell& cell = of_cell[changed];
        if (!cell.dead_at.empty()) {
            std::ranges::for_each(dead_under(changed, graph), [&](CellId dead) { reset(dead, graph); });
        } else if (cell.counter == always ||
                   (cell.counter != never && std::ranges::binary_search(dead_under(cell.counter, graph), changed))) {
            reset(changed, graph);
        }
    }
    void reset_all(WorkGraph& graph) const;

    std::vector<OfCell> of_cell;
    std::vector<CellId> roots;  ///< The counters, and the cells that are always dead.

private:
    [[nodiscard]] std::span<const CellId> dead_under(CellId counter, const WorkGraph& graph) const {
        const OfCell& cell = of_cell[counter];
        const Word index = graph.cell(counter) - cell.lowest;
        return index < cell.dead_at.size() ? cell.dead_at[index] : std::span<const CellId>();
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
