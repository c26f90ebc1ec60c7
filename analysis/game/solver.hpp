// Solves a game between an attacker and a defender on the fly, so that it can end although the game is infinite.
//
// A player who cannot move loses. An endless play is the defender's, unless from some point on only the defender
// moves. The search is local, after Liu and Smolka: it assumes that the defender wins, follows every move of the
// attacker but one answer of the defender, and takes the next answer when that one is lost. Shallow positions come
// first, so a win for the attacker is found in finite time, and its strategy is short.
//
// A detour of the defender (`idle`) is tried after its other moves. A detour of the attacker (`shortcut`) is no move
// of the game but a promise by the grammar: if the defender wins there, it wins here. It is followed in place of the
// attacker's moves until it is lost. Shortcuts must not form a cycle.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/game/arena.hpp"

namespace graft::game {

enum class Player : std::uint8_t { attacker, defender };

/// At a limit, it throws `Stopped`, and cannot go on afterwards.
class Solver {
public:
    Solver(const Machine& machine, const Resources& resources);

    /// The winner, or nothing once `work()` has reached the budget. A later call goes on from there.
    std::optional<Player> solve(Work budget = UINT64_MAX);

    [[nodiscard]] const Arena& arena() const { return arena_; }
    [[nodiscard]] Work work() const { return arena_.work() + steps_ / steps_per_work; }

    // Once the attacker has won.

    /// Where the attacker moves from one of its winning positions. Following this ends every play.
    [[nodiscard]] Position winning_move(Position position) const { return nodes_[position].choice; }
    /// Each way in which the turn can come back to the attacker: the positions after this one, up to the attacker's.
    /// From a position of the attacker there is one, which is empty.
    [[nodiscard]] std::vector<std::vector<Position>> replies(Position position) const;

    // Once the defender has won.

    /// The positions of the attacker that the defender's strategy allows, nearest first.
    [[nodiscard]] std::vector<Position> allowed_positions();

private:
    static constexpr std::uint32_t none = UINT32_MAX;
    static constexpr std::uint64_t steps_per_work = 64;
    using Depth = std::uint32_t;

    struct Node {
        Depth depth = none;
        /// The one position that this one rests on: an answer, a shortcut, or the move by which it is lost.
        Position choice = none;
        std::uint32_t first_waiter = none;
        std::uint32_t last_sweep = 0;
        bool is_lost = false;     ///< For the defender.
        bool is_settled = false;  ///< It rests on its choice, or else on all the attacker's moves.
        bool is_queued = false;
    };
    struct Waiter {
        Position position;
        std::uint32_t next;
    };
    /// The search for the next answer, through the defender's positions.
    struct Walk {
        struct Stop {
            Position position;
            Depth detours;
        };

        std::vector<Position> seen;   ///< Sorted.
        std::vector<Stop> direct;     ///< A stack.
        std::vector<Stop> postponed;  ///< A queue.
        std::size_t next_postponed = 0;
    };
    struct Task {
        Position position;
        Position needs;  ///< To be expanded first.
    };

    void run_next_task();
    void attack(Position position);
    void defend(Position position);
    void extend(Walk& walk, Walk::Stop from);
    void rest_on(Position position, Position target, Depth depth);
    void enqueue(Task task, Depth depth);
    void lose(Position position);
    /// The positions that the first one rests on, directly or not.
    std::vector<Position> relevant_positions();
    /// Leaves exactly the tasks that still matter.
    void sweep();

    Arena arena_;
    engine::Watchdog watchdog_;
    std::vector<Node> nodes_;
    std::vector<Waiter> waiters_;
    std::unordered_map<Position, Walk> walks_;
    std::map<Depth, std::deque<Task>> tasks_;
    std::uint32_t sweeps_ = 0;
    std::size_t tasks_until_sweep_ = 0;
    std::uint64_t steps_ = 0;
};

}  // namespace graft::game
