#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "gxl/read/labels/term.hpp"
#include "rules/model/expression.hpp"

namespace graft::groove {

/// One of GROOVE's data operators, such as `int:add`.
struct Signature {
    Sort declared_by = Sort::integer;
    std::string_view name;
    Operator op = Operator::add;
    std::vector<Sort> operands;
    Sort result = Sort::integer;
    bool is_fold = false;  ///< `op` is folded over the matches of a quantifier, as by `sum`.
};

/// Null if that sort has no such operator.
const Signature* find_signature(Sort declared_by, std::string_view name);

/// Empty if GROOVE does not have it.
std::string_view signature_name(Operator op, bool is_fold);

/// What the names in a term stand for.
struct TermScope {
    /// Empty if any sort would do.
    std::function<std::optional<Sort>(const Term& name)> sort_of;
    std::function<Expression(const Term& name, Sort sort)> read;
    /// Builds a call, given its translated operands.
    std::function<Expression(const Signature& signature, std::vector<Expression> operands)> call;
};

struct SortedExpression {
    Expression expression;
    Sort sort = Sort::integer;
};

/// Resolves the overloading in a term, which must be of sort `required` if that is given. Throws `Malformed`.
SortedExpression translate_term(const Term& term, std::optional<Sort> required, const TermScope& scope);

/// The plain meaning of a call: a fold is over its operands.
Expression apply_signature(const Signature& signature, std::vector<Expression> operands);

/// Whether the operator may leave an operand unevaluated, which GROOVE never does.
inline bool is_lazy(Operator op) {
    return op == Operator::logical_and || op == Operator::logical_or || op == Operator::if_then_else;
}

/// Whether some values of its variables may leave the expression undefined.
bool is_partial(const Expression& expression);

}  // namespace graft::groove
