#include "analysis/temporal/narrowing.hpp"

#include <utility>

#include "analysis/temporal/names.hpp"
#include "engine/match/rule_facts.hpp"

namespace graft::temporal {
namespace {

/// Empty unless the call has an integer at that position, which every algebra holds as it is.
std::optional<Value> small_integer(const Call& call, std::size_t position) {
    const std::optional<Value> value = call.arguments && position < call.arguments->size()
                                           ? parse_number((*call.arguments)[position], Sort::integer)
                                           : std::nullopt;
    const auto* const number = value ? std::get_if<std::int64_t>(&*value) : nullptr;
    return number != nullptr && std::in_range<std::int32_t>(*number) ? value : std::nullopt;
}

/// That the variable has the value which one of the calls has at that position.
std::optional<Expression> test_of_argument(VariableId variable, const std::vector<Call>& calls, std::size_t position) {
    std::optional<Expression> test;
    for (const Call& call : calls) {
        const std::optional<Value> value = small_integer(call, position);
        if (!value) {
            return {};
        }
        Expression is_equal = Expression::of_operation(
            Operator::equal, {Expression::of_variable(variable), Expression::of_constant(*value)});
        test = test ? Expression::of_operation(Operator::logical_or, {*test, is_equal}) : is_equal;
    }
    return test;
}

}  // namespace

void narrow_conditions(Grammar& grammar, const std::vector<Atom>& atoms) {
    const Vocabulary vocabulary;
    Needs needs;
    const NameResolver names(grammar, vocabulary, needs);
    for (Rule& rule : grammar.rules) {
        // An undefined operation is an error whatever the arguments are.
        if (rule.role != Role::condition || names.is_called(rule.name) ||
            engine::can_fail_arithmetically(rule.top, rule, grammar.settings)) {
            continue;
        }
        std::vector<Call> calls;
        for (const Atom& atom : atoms) {
            if (Call call(atom.text); call.head == rule.name) {
                calls.push_back(std::move(call));
            }
        }
        for (std::size_t position = 0; position < rule.parameters.size(); ++position) {
            const VariableId id = rule.parameters[position].variable;
            const Variable& variable = rule.variables[id];
            const std::optional<Expression> test = test_of_argument(id, calls, position);
            if (test && variable.kind == Variable::Kind::value && variable.sort == Sort::integer) {
                rule.top.tests.push_back(*test);
            }
        }
    }
}

}  // namespace graft::temporal
