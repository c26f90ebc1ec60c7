#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostics.hpp"
#include "rules/value.hpp"

namespace graft {

/// A position in the `variables` of the enclosing rule or procedure.
using VariableId = std::uint32_t;

struct Variable {
    enum class Kind : std::uint8_t { node, value, label };

    std::string name;  ///< Empty if the author gave none; bindings report named variables only.
    Kind kind = Kind::node;
    Sort sort = Sort::integer;  ///< Of a value.
    std::string type;           ///< Of a node; subtypes match too. Empty: every node.
    bool exact_type = false;    ///< Subtypes do not match. With an empty `type`: untyped nodes only.
    Place place;
};

/// A term over variables. Reading an attribute is not an expression but an edge of the pattern.
/// `equal` and `not_equal` also compare nodes and labels. `logical_and`, `logical_or` and `if_then_else`
/// evaluate only the operands that they need. A match in which an expression is undefined is no match.
struct Expression {
    enum class Kind : std::uint8_t { constant, variable, operation };

    Kind kind = Kind::constant;
    Value constant;
    VariableId variable = 0;
    Operator op = Operator::add;
    std::vector<Expression> operands;
    std::optional<Sort> result_sort;  ///< Of a call; empty if it gives a node.

    static Expression of_constant(Value value) { return {Kind::constant, std::move(value), 0, {}, {}}; }
    static Expression of_variable(VariableId variable) { return {Kind::variable, {}, variable, {}, {}}; }
    static Expression of_operation(Operator op, std::vector<Expression> operands) {
        return {Kind::operation, {}, 0, op, std::move(operands)};
    }
    /// The operands are the arguments. The call is undefined where no case of the function applies.
    static Expression of_call(std::string function, std::optional<Sort> result_sort) {
        return {Kind::operation, std::move(function), 0, Operator::call, {}, result_sort};
    }

    [[nodiscard]] bool is_call() const { return kind == Kind::operation && op == Operator::call; }
    [[nodiscard]] const std::string& function() const { return std::get<std::string>(constant); }

    bool operator==(const Expression&) const = default;
};

/// Text computed from a match: its parts, each shown as `to_text` shows it (a node by its name), joined.
using Template = std::vector<Expression>;

}  // namespace graft
