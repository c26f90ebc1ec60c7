#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rules/model/rule.hpp"

namespace graft {

struct Argument {
    enum class Kind : std::uint8_t { ignored, in, out };

    Kind kind = Kind::ignored;
    Expression value;  ///< Over the procedure's variables; for `out`, one variable.

    bool operator==(const Argument&) const = default;
};

struct Statement {
    enum class Kind : std::uint8_t {
        sequence,  ///< The children in order; with none, it does nothing.
        call,      ///< Of the rule or procedure `callee`.
        group,     ///< One of the children, all calls, from the highest priority at which one succeeds.
        choice,    ///< Any of the children.
        try_else,  ///< {body, otherwise}: `otherwise` runs if `body` cannot start.
        if_else,   ///< {condition, then, otherwise}
        while_do,  ///< {condition, body}
        until_do,  ///< {condition, body}
        alap,      ///< {body}, as long as possible.
        star,      ///< {body}, any number of times.
        atomic,    ///< {body}, to its end or not at all. Unlike a recipe's, its inner states count.
        halt,      ///< Never goes on and never ends.
    };

    /// Restricts a call to the rule applications that may, or may not, be merged into the step before.
    /// The engine and the writers take only grammars whose calls are all unrestricted.
    enum class Steps : std::uint8_t { all, merged, unmerged };

    Kind kind = Kind::sequence;
    std::vector<Statement> children;
    std::string callee;
    std::vector<Argument> arguments;  ///< One per parameter, or none to ignore them all.
    Steps steps = Steps::all;
    Place place;
};

/// A function stands for its body. A recipe is a transaction: it makes one transition from its start to each
/// of its ends, and its inner states are not part of the state space.
struct Procedure {
    enum class Kind : std::uint8_t { function, recipe };

    std::string name;
    Kind kind = Kind::function;
    std::vector<Variable> variables;
    std::vector<Parameter> parameters;  ///< `in` or `out`.
    Statement body;
    int priority = 0;
    /// The author's promise that, in this procedure and those it calls, the order of the steps does not affect the
    /// result. The engine relies on it only where there are too many orders to follow them all.
    bool confluent = false;
    /// The promise is not checked: after a recipe's first step, the engine follows one order.
    bool is_trusted = false;
    /// It makes merged calls, and `merge` names it. So its author promises that all it does commutes with every other
    /// step.
    bool is_promised_to_commute = false;
    Template label;  ///< Of a recipe, over its parameters. By default its first rule gives the label.

    std::string documentation;
    Place place;
};

}  // namespace graft
