// The positions of a game that is written as a grammar, and their moves, found on demand.
//
// A position is the defender's if the condition `defending` matches it, and otherwise the attacker's. The transitions
// of the actions `idle` and `shortcut` are detours; solver.hpp says what they mean.

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/space/state_graph.hpp"
#include "engine/cursor.hpp"

namespace graft::game {

/// Numbered in the order of discovery, which is the same on any number of threads.
using Position = StateNumber;
constexpr Position first_position = 0;

/// Finding a position costs one unit of work, and a large one costs more.
using Work = std::uint64_t;

struct Resources {
    unsigned threads = 0;  ///< 0: all cores.
    Limits limits;         ///< `max_states` bounds the positions, and `max_depth` the attacker's moves in a play.
    engine::Clock::time_point start = engine::Clock::now();  ///< Of the timeout.
    Work most_work_at_once = UINT64_MAX;                     ///< On one position; more counts as `max_states`.
};

/// At a limit, it throws `Stopped`.
class Arena {
public:
    /// Throws `InputError` unless the grammar has exactly one initial state.
    Arena(const Machine& machine, const Resources& resources);
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    [[nodiscard]] const Machine& machine() const { return space_->machine(); }
    [[nodiscard]] std::size_t size() const { return positions_.size(); }
    [[nodiscard]] Work work() const { return work_; }
    [[nodiscard]] std::string_view key(Position position) const { return positions_.key(position); }
    [[nodiscard]] bool is_expanded(Position position) const { return graph_.is_expanded(position); }

    /// Throws `InputError` if an error rule matches.
    void expand(Position position);
    /// Whether it pays to call `prepare` before expanding this position.
    [[nodiscard]] bool wants_preparation(Position position) const;
    /// Does most of the work of expanding these positions now, on all threads. It changes no result.
    void prepare(std::vector<Position> positions);

    // Of an expanded position.
    [[nodiscard]] bool is_defenders(Position position) const { return is_defenders_[position]; }
    /// Each target once. Valid until the next expansion.
    [[nodiscard]] std::span<const Position> targets(Position position) const { return graph_.targets(position); }
    [[nodiscard]] bool is_detour(Position position, std::size_t move) const {
        return graph_.labels(position)[move] != 0;
    }

private:
    struct Workers;

    [[nodiscard]] Work move_cost(const Expansions& found) const;
    [[nodiscard]] Expansions moves_of(Position position) const;

    std::unique_ptr<StateSpace> space_;
    engine::Watchdog watchdog_;
    StateNumbering positions_;
    StateGraph graph_{watchdog_, true};
    std::vector<bool> is_defenders_;
    Work most_work_at_once_;
    Work start_nodes_ = 0;
    Work work_ = 0;
    std::unique_ptr<Workers> workers_;
};

}  // namespace graft::game
