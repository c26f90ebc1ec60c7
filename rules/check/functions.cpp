#include "rules/check/checks.hpp"
#include "rules/model/traversal.hpp"

namespace graft::checks {
namespace {

/// The sorts of the parameters, and then that of the result.
using Signature = std::vector<std::string_view>;

Signature sorts_of(std::span<const Expression> expressions, const Rule& rule) {
    Signature sorts;
    for (const Expression& expression : expressions) {
        sorts.push_back(sort_name(expression, rule.variables, [](const std::string&) {}));
    }
    return sorts;
}

}  // namespace

void check_functions(const Grammar& grammar, Errors& errors) {
    std::map<std::string_view, Signature> signatures;
    for (const Rule& function : grammar.functions) {
        std::vector<Expression> parts;
        for (const Parameter& parameter : function.parameters) {
            parts.push_back(Expression::of_variable(parameter.variable));
        }
        parts.push_back(function.result.value_or(Expression{}));
        const Signature signature = sorts_of(parts, function);
        if (!function.result || signatures.try_emplace(function.name, signature).first->second != signature) {
            errors.push_back(diagnostic_at(
                function.place, "a case of '" + function.name + "' has no result, or other sorts than the first"));
        }
    }
    for (const auto* rules : {&grammar.rules, &grammar.functions}) {
        for (const Rule& rule : *rules) {
            for_each_function_call(rule, [&](const Expression& call) {
                Signature given = sorts_of(call.operands, rule);
                given.push_back(sorts_of({&call, 1}, rule).front());
                if (const auto known = signatures.find(call.function());
                    known == signatures.end() || known->second != given) {
                    errors.push_back(diagnostic_at(
                        rule.place, "in '" + rule.name + "', a call of '" + call.function() + "' fits no function"));
                }
            });
        }
    }
}

}  // namespace graft::checks
