#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostics.hpp"

namespace graft::temporal {

enum class Logic : std::uint8_t { ltl, ctl };

/// A formula of LTL with past operators, or of CTL. In CTL, `all_paths` and `some_path` stand directly above the
/// future operators.
struct Formula {
    enum class Kind : std::uint8_t {
        truth,
        falsity,
        atom,
        // One operand.
        negation,
        next,
        eventually,
        always,
        previous,
        weak_previous,
        once,
        historically,
        all_paths,
        some_path,
        // Any number of operands.
        conjunction,
        disjunction,
        // Two operands.
        implication,
        equivalence,
        until,
        weak_until,
        release,
        since,
    };

    Kind kind = Kind::truth;
    std::vector<Formula> operands;
    std::string atom;  ///< Its text, which only the model's language can interpret.
    Place place;

    static Formula of_atom(std::string text, Place place = {}) {
        return {Kind::atom, {}, std::move(text), std::move(place)};
    }
    template <typename... Operands>
    static Formula of(Kind kind, Operands... operands) {
        Formula formula{kind, {}, {}, {}};
        (formula.operands.push_back(std::move(operands)), ...);
        return formula;
    }
};

/// An automaton that accepts the runs that must not happen. From its first state, it takes one move on each state of
/// the run, starting with the initial one. A run on which it cannot move is dropped.
struct NeverClaim {
    struct Move {
        Formula guard;  ///< Without temporal operators.
        std::uint32_t target = 0;
    };
    struct State {
        std::vector<Move> moves;
        bool is_accepting = false;  ///< To pass it infinitely often is a violation.
        bool is_violation = false;  ///< To reach it is one.
    };

    std::vector<State> states;
};

}  // namespace graft::temporal
