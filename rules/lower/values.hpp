#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rules/lower/definitions.hpp"

namespace graft::lower {

/// An expression and what it stands for.
struct Operand {
    Expression expression;
    Variable::Kind kind = Variable::Kind::value;
    Sort sort = Sort::integer;

    static Operand of_constant(const Value& value) {
        return {Expression::of_constant(value), Variable::Kind::value, sort_of(value)};
    }
    static Operand of_variable(VariableId id, const Variable& variable) {
        return {Expression::of_variable(id), variable.kind, variable.sort};
    }

    [[nodiscard]] bool is_node() const { return kind == Variable::Kind::node; }
    [[nodiscard]] bool has_sort(Sort wanted) const { return kind == Variable::Kind::value && sort == wanted; }
    /// `node`, `label`, or the name of the sort.
    [[nodiscard]] std::string description() const;
};

/// Literals, operators and `param` constants: what expressions have in common wherever they stand.
class Values {
public:
    using Lookup = std::function<Operand(const Term& name)>;

    Values(const Definitions& definitions, const std::map<std::string, std::string>& overrides,
           const Settings& settings, Reporter& reporter)
        : definitions_(definitions),
          overrides_(overrides),
          algebra_(settings.algebra),
          reals_(settings.reals),
          reporter_(reporter) {}

    Operand literal(const Term& term);
    /// Applies the operator or built-in function of `term`.
    Operand apply(const Term& term, std::vector<Operand> operands);
    /// The `param` of that name. `variables` gives the other names that the author may have meant.
    Operand named_constant(const Term& name, const std::function<std::vector<std::string>()>& variables = {});
    /// An expression that does not look at a graph.
    Operand plain(const Term& term, const Lookup& lookup);
    /// `counters` are the variables of the repetitions around the term.
    Value constant(const Term& term, const std::map<std::string, Value>& counters = {});

    /// Null unless the type is an enumeration. The members of one are strings.
    [[nodiscard]] const Declaration* enumeration_of(const text::TypeSyntax& type) const;
    /// `string` in place of an enumeration.
    [[nodiscard]] text::TypeSyntax plain_type(const text::TypeSyntax& type) const;
    /// Refuses a constant that the operand may stand for, if it is not in the enumeration. That may be null.
    void check_member(const Declaration* enumeration, const Operand& operand, const Place& place);
    /// The same for the value of a field, which may be null.
    void check_member(const EdgeType* field, const Operand& operand, const Place& place);

    /// By the type that declares the field, and its label.
    std::map<std::pair<std::string, std::string>, const Declaration*> enumeration_fields;

private:
    Value param_value(const Declaration& param);
    Value folded(const Expression& expression, const Place& place);
    Operator function_named(const Term& call);

    const Definitions& definitions_;
    const std::map<std::string, std::string>& overrides_;
    Algebra algebra_;
    Reals reals_;
    Reporter& reporter_;
    std::map<std::string, std::optional<Value>> params_;  ///< Empty if it has an error, or while it is computed.
    std::vector<std::string> params_under_way_;
    int depth_ = 0;
};

/// Counts one level of a recursion through named things, which the parser's limit does not bound.
class RecursionGuard {
public:
    RecursionGuard(int& depth, const Place& place, Reporter& reporter);
    RecursionGuard(const RecursionGuard&) = delete;
    RecursionGuard& operator=(const RecursionGuard&) = delete;
    ~RecursionGuard() { --depth_; }

private:
    int& depth_;
};

}  // namespace graft::lower
