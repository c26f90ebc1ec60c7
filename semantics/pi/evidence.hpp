#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace graft {
struct Limits;
namespace game {
class Solver;
}
}  // namespace graft

namespace graft::pi {

/// Two processes in PiET's syntax.
struct Pair {
    std::string left;
    std::string right;
};

/// How the attacker wins.
struct Strategy {
    struct Replacement {
        std::string name;
        std::string by;
    };
    struct Round {
        Pair pair;
        std::string mover;   ///< `left` or `right`; empty if the attacker only chooses a name.
        std::string action;  ///< `tau`, `a<b>`, `a<^x>`, `a(x)`, `a?b`, `x := b`, `x is new`
        /// For each answer of the defender, the round that it leads to, up to renaming of names; nothing where the
        /// strategy is cut. If there is no answer, the attacker has won.
        std::vector<std::optional<std::size_t>> next;
    };

    std::vector<Replacement> substitution;  ///< Applied before the first round.
    std::vector<Round> rounds;
    bool is_cut = false;  ///< It is too large to write out, or a limit was reached meanwhile.
};

/// The pairs that the defender's strategy keeps to, each up to renaming of its free names.
struct Relation {
    std::vector<Pair> pairs;
    bool is_cut = false;  ///< A limit was reached.
};

/// Of a game that the attacker has won.
Strategy winning_strategy(const game::Solver& solver, const Limits& limits);

/// Of a game that the defender has won.
Relation kept_relation(game::Solver& solver, const Limits& limits);

}  // namespace graft::pi
