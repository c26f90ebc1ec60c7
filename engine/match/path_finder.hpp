#pragma once

#include <memory>
#include <set>

#include "engine/graph/work_graph.hpp"
#include "engine/match/code.hpp"
#include "engine/match/read_log.hpp"

namespace graft::engine {

/// Searches the product of a graph and a path automaton, breadth first and only as far as its ends are asked for.
/// So the test that some path exists costs the way to the nearest end.
class PathFinder {
public:
    PathFinder(const Code& code, const WorkGraph& graph) : code_(code), graph_(graph) {}

    /// `log`, if any, learns what is read.
    void start(std::uint32_t automaton, Word from, const Word* registers, ReadLog* log);
    /// The next node or value at which an accepted path ends, or `nothing`. Each comes once.
    Word next_end();
    /// How much work that has taken.
    [[nodiscard]] std::size_t visits() const { return visits_.size(); }

private:
    /// A state of the automaton, with the moves that it has after any number of free ones.
    struct State {
        struct Move : PathAutomaton::Move {
            std::optional<LabelId> label;  ///< If it takes the edges of one label, and those are all in lists.
        };
        std::vector<Move> moves;
        bool accepts = false;
    };
    struct Visit {
        Word at;
        std::uint32_t state;
        auto operator<=>(const Visit&) const = default;
    };

    [[nodiscard]] std::vector<State> without_free_moves(const PathAutomaton& automaton) const;
    [[nodiscard]] bool is_first_visit(Word at, std::uint32_t state);
    void visit(Word at, std::uint32_t state);
    void follow(const State::Move& move, Word at);
    void follow_any(const State::Move& move, Word at);

    const Code& code_;
    const WorkGraph& graph_;
    std::vector<std::vector<State>> automata_;  ///< Each is empty until it is first used.

    std::span<const State> states_;
    const Word* registers_ = nullptr;
    ReadLog* log_ = nullptr;
    Stack<Visit> visits_;
    std::size_t next_visit_ = 0;
    Stack<Word> ends_;
    std::size_t next_end_ = 0;
    std::uint64_t search_ = 0;
    std::vector<std::uint64_t> last_search_;  ///< Per node and state: the search that last came there.
    std::set<Visit> seen_values_;
};

}  // namespace graft::engine
