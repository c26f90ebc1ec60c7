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

#include "engine/machine.hpp"
#include "engine/search/state_store.hpp"
#include "engine/watchdog.hpp"

namespace graft::game {

/// Numbered in the order of discovery, which is the same on any number of threads.
using Position = std::uint32_t;
constexpr Position first_position = 0;

struct Move {
    Position target = 0;
    bool is_detour = false;
};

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
    Arena(Machine machine, const Resources& resources);
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] Work work() const { return work_; }
    [[nodiscard]] std::string_view key(Position position) const { return store_.key(entries_[position].state); }
    [[nodiscard]] bool is_expanded(Position position) const { return entries_[position].is_expanded; }

    /// Throws `InputError` if an error rule matches.
    void expand(Position position);
    /// Whether it pays to call `prepare` before expanding this position.
    [[nodiscard]] bool wants_preparation(Position position) const;
    /// Does most of the work of expanding these positions now, on all threads. It changes no result.
    void prepare(std::vector<Position> positions);

    // Of an expanded position.
    [[nodiscard]] bool is_defenders(Position position) const { return entries_[position].is_defenders; }
    /// Each target once. Valid until the next expansion.
    [[nodiscard]] std::span<const Move> moves(Position position) const {
        return {moves_.data() + entries_[position].first_move, entries_[position].moves};
    }

private:
    struct Entry {
        engine::StateRef state = engine::no_state;
        std::size_t first_move = 0;
        std::uint32_t moves = 0;
        bool is_expanded = false;
        bool is_defenders = false;
    };
    struct Crew;

    Position position_of(std::string_view key);

    Machine machine_;
    engine::Watchdog watchdog_;
    engine::StateStore store_{true};
    std::vector<Entry> entries_;
    std::vector<Move> moves_;
    Work work_ = 0;
    std::unique_ptr<Crew> crew_;
};

}  // namespace graft::game
