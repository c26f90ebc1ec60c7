#pragma once

#include <set>

#include "engine/graph/work_graph.hpp"
#include "engine/match/code.hpp"

namespace graft::engine {

/// Searches the product of a graph and a path automaton.
class PathFinder {
public:
    PathFinder(const Code& code, const WorkGraph& graph) : code_(code), graph_(graph) {}

    /// Appends each node or value at which an accepted path from `start` ends, once.
    void find_ends(const PathAutomaton& automaton, Word start, const Word* registers, std::vector<Word>& ends);
    /// How much work that took.
    [[nodiscard]] std::size_t visits() const { return visits_.size(); }

private:
    struct Visit {
        Word at;
        std::uint32_t state;

        auto operator<=>(const Visit&) const = default;
    };

    void follow(const PathAutomaton::Move& move, Word at, const Word* registers);
    void visit(Word at, std::uint32_t state);

    const Code& code_;
    const WorkGraph& graph_;
    std::size_t states_ = 0;
    std::vector<Visit> visits_;
    std::vector<std::uint8_t> seen_nodes_;
    std::set<Visit> seen_values_;
};

}  // namespace graft::engine
