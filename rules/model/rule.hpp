#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rules/model/expression.hpp"

namespace graft {

enum class LabelKind : std::uint8_t { edge, flag, type };

/// Matches the labels of one kind that are among `names`, or with `negated` those that are not.
/// Of kind `type`, it matches a node whose type is a named one or a subtype of it.
struct LabelPattern {
    LabelKind kind = LabelKind::edge;
    std::vector<std::string> names;
    bool negated = false;                ///< With no names, this is the wildcard.
    std::optional<VariableId> variable;  ///< Holds the label matched (for a type, the node's own type).

    static LabelPattern named(LabelKind kind, std::string name) { return {kind, {std::move(name)}, false, {}}; }

    /// Whether this is one label, spelt out.
    [[nodiscard]] bool is_plain() const { return names.size() == 1 && !negated && !variable; }

    bool operator==(const LabelPattern&) const = default;
};

/// An edge, attribute, flag or type test. A created edge's label is plain or has a variable.
struct Edge {
    VariableId source = 0;
    LabelPattern label;
    std::optional<Expression> target;  ///< A node variable or a value; empty for flags and types.
    bool erased = false;               ///< Of a matched edge: applying the rule deletes it.
};

/// A regular expression over labels. A flag or type stays on the node that it tests.
struct Path {
    enum class Kind : std::uint8_t { empty, label, sequence, choice, inverse, star, plus };

    Kind kind = Kind::empty;
    LabelPattern label;
    std::vector<Path> operands;

    bool operator==(const Path&) const = default;
};

/// Some path of that shape leads from `source` to `target`; either may be a value variable.
struct PathEdge {
    VariableId source = 0;
    Path path;
    VariableId target = 0;
};

struct CreatedNode {
    VariableId variable = 0;                  ///< The node gets this variable's type,
    std::optional<VariableId> type_variable;  ///< or the type that this label variable holds.
};

/// Makes two nodes one, which has the edges of both and the more specific of their types.
struct Merger {
    VariableId from = 0;
    VariableId into = 0;
};

/// Folds `operand` over the matches of a universal level into `result`, a variable of an enclosing level.
/// A count adds the constant 1. Over no matches, `minimum` and `maximum` are undefined.
struct Aggregate {
    VariableId result = 0;
    Operator op = Operator::add;  ///< add, multiply, minimum, maximum, logical_and or logical_or
    Expression operand;
};

enum class Quantifier : std::uint8_t {
    exists,           ///< One match is chosen; each choice is a different way to apply the rule.
    optional,         ///< Like `exists`, but holds with no effect if the level has no match.
    forall,           ///< Every match takes part.
    forall_nonempty,  ///< Like `forall`, and there is at least one.
    none,             ///< The level, with its children, has no match. It has no effects.
    any_of,           ///< One of `children` is chosen and holds. It has no pattern or effects of its own.
};

/// One level of a nested rule. It may use the variables of the levels around it.
///
/// A match binds `variables` so that `edges`, `paths` and `tests` hold, and so do the children with
/// quantifier `none`. The other children must then hold as well: under `exists` that selects among the
/// matches, and under `forall` it is demanded of every match.
///
/// A value variable gets its value from an edge or path that ends in it, from a test `equal` that has it alone
/// on one side, from a test `within`, from an aggregate, or as a parameter.
///
/// The effects of all levels happen at once, on the graph as it was matched. An edge that is both deleted and
/// created stays. Deleting a node deletes its edges, also those just created, and whatever is merged with it.
struct Level {
    Quantifier quantifier = Quantifier::exists;
    std::string name;

    std::vector<VariableId> variables;  ///< Those bound here, created nodes excepted.
    std::vector<Edge> edges;
    std::vector<PathEdge> paths;
    std::vector<Expression> tests;
    std::vector<Level> children;
    std::vector<Aggregate> aggregates;

    std::vector<VariableId> erased_nodes;
    std::vector<CreatedNode> created_nodes;
    std::vector<Edge> created_edges;
    std::vector<Merger> mergers;

    Place place;
};

enum class Direction : std::uint8_t { in, out, in_or_out };

struct Parameter {
    VariableId variable = 0;  ///< In a rule, a variable of the top level; a created node is `out`.
    Direction direction = Direction::in_or_out;
};

/// All roles but `step` change nothing, and are tried in every state whatever the control program says.
enum class Role : std::uint8_t {
    step,       ///< Makes a transition when the control program calls it.
    condition,  ///< Adds a loop to the states that it matches.
    forbidden,  ///< A condition whose match violates the grammar.
    invariant,  ///< A condition whose absence violates the grammar.
    error,      ///< Marks the state that it matches and adds no transition. Several may share a name.
};

/// What becomes of a state that violates a constraint.
enum class Policy : std::uint8_t {
    ignore,  ///< Nothing.
    report,  ///< It is an error state, and the search goes on from it.
    stop,    ///< It is an error state and has no successors.
    remove,  ///< It is not part of the state space.
};

/// Two matches make one transition when they agree on the parameters, on `anchors`, and on everything that
/// the effects mention.
struct Rule {
    std::string name;
    Role role = Role::step;
    std::vector<Variable> variables;
    std::vector<Parameter> parameters;
    Level top;  ///< Its quantifier is `exists`.

    int priority = 0;
    bool injective = false;  ///< A level's nodes differ from each other and from those of the levels around it.
    bool forbids_dangling =
        false;  ///< The top level must match all flags and edges, attributes aside, of what it deletes.
    std::vector<VariableId> anchors;  ///< More top-level variables that tell transitions apart.

    /// Over the top level's matched variables: a step's label (default: the name and the arguments), or an
    /// error's message.
    Template label;
    std::optional<VariableId> owner;  ///< The process that takes the step.
    Template output;                  ///< Printed when the rule is applied.

    Policy policy = Policy::stop;  ///< For the roles `forbidden`, `invariant` and `error`.
    /// An error rule that is tried only in states with no step and no other error.
    bool only_when_stuck = false;
    /// Such a rule, with the policy `ignore`, whose messages together are the state's outcome.
    bool gives_outcome = false;
    /// Its label is an event of the behaviour, also inside a recipe. If any rule is observable, no other label is.
    bool is_observable = false;
    /// Of a function's case: the value that a match gives.
    std::optional<Expression> result;

    std::string documentation;
    Place place;
};

}  // namespace graft
