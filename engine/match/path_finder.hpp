#pragma once

#include <memory>
#include <set>

#include "engine/graph/work_graph.hpp"
#include "engine/match/code.hpp"
#include "engine/match/read_log.hpp"

namespace graft::engine {

/// Searches the product of a graph and a path automaton, breadth first and only as far as its ends are asked for.
/// So the test that some path exists costs the way to the nearest end.
///
/// A collector of garbage makes that test for every node. So the way to an end that has settled one search is kept, and
/// a later search that comes upon it has that end at once.
class PathFinder {
public:
    PathFinder(const Code& code, const WorkGraph& graph) : code_(code), graph_(graph) {}

    /// `log`, if any, learns what is read. Searches of one `batch`, other than 0, see the same graph and share ways.
    void start(std::uint32_t automaton, Word from, const Word* registers, ReadLog* log, std::uint64_t batch);
    /// The next node or value at which an accepted path ends, or `nothing`. Each comes once.
    Word next_end();
    /// Says that the last end was the one that was wanted.
    void keep_way();
    /// How much work that has taken.
    [[nodiscard]] std::size_t visits() const { return visits_.size(); }

private:
    /// A set of states of the automaton. It has no free moves.
    struct State {
        struct Move : PathAutomaton::Move {
            std::optional<LabelId> label;  ///< If it takes the edges of one label, and those are all in lists.
        };
        std::vector<Move> moves;
        bool accepts = false;
        bool has_only_labels = true;   ///< Each move has its `label`.
        std::uint64_t out_labels = 0;  ///< A bit for each, modulo 64.
        std::uint64_t in_labels = 0;
        bool has_variables = false;  ///< Of state 0: some move of the automaton depends on a register.
    };
    struct Visit {
        Word at;
        std::uint32_t state;
        std::uint32_t parent = 0;  ///< The number of the visit that led here, from 1.
        auto operator<=>(const Visit&) const = default;
    };
    /// Of one node in one state.
    struct Mark {
        std::uint64_t search = 0;     ///< The last that came there.
        std::uint64_t batch = 0;      ///< In which `end` is known to be reachable from there,
        std::uint32_t automaton = 0;  ///< by this automaton.
        NodeId end = 0;
    };

    [[nodiscard]] std::vector<State> determinised(const PathAutomaton& automaton) const;
    [[nodiscard]] bool is_first_visit(Word at, std::uint32_t state);
    void visit(Word at, std::uint32_t state);
    void follow_lists(const State& state, NodeId node);
    void follow_any(const State::Move& move, Word at);

    const Code& code_;
    const WorkGraph& graph_;
    std::vector<std::vector<State>> automata_;  ///< Each is empty until it is first used.

    std::uint32_t automaton_ = 0;
    std::uint64_t batch_ = 0;
    std::span<const State> states_;
    const Word* registers_ = nullptr;
    ReadLog* log_ = nullptr;
    Stack<Visit> visits_;
    std::size_t next_visit_ = 0;
    Stack<Visit> ends_;
    std::size_t next_end_ = 0;
    std::uint64_t search_ = 0;
    Buffer<Mark> marks_;
    std::set<Visit> seen_values_;
};

}  // namespace graft::engine
