#include "rules/lower/values.hpp"

#include <algorithm>

#include "base/parsing/nesting.hpp"
#include "rules/model/traversal.hpp"
#include "rules/text/precedence.hpp"
#include "rules/text/words.hpp"

namespace graft::lower {
namespace {

/// The most characters of a number or a computed string. A chain of constants that each use the next one twice grows
/// exponentially.
constexpr std::size_t longest_constant = 10'000;

std::optional<Value> parse_value(const std::string& text, Sort sort) {
    if (sort == Sort::string) {
        return text;
    }
    if (sort == Sort::boolean) {
        const std::optional<bool> truth = text::truth_words.meaning(text);
        return truth ? std::optional<Value>(*truth) : std::nullopt;
    }
    return parse_number(text, sort);
}

}  // namespace

std::string Operand::description() const {
    return std::string(sort_name(kind, sort));
}

RecursionGuard::RecursionGuard(int& depth, const Place& place, Reporter& reporter) : depth_(depth) {
    if (depth > 2 * nesting_limit) {
        reporter.fail(place, "this is nested too deeply, or defined in terms of itself");
    }
    ++depth;
}

Operand Values::literal(const Term& term) {
    if (term.sort != Sort::string && term.text.size() > longest_constant) {
        reporter_.fail(term.place, "this number has more than " + std::to_string(longest_constant) + " digits");
    }
    const bool is_double = term.sort == Sort::real && algebra_ != Algebra::big;
    const std::optional<Value> value =
        is_double ? parse_machine_number(term.text, term.sort) : parse_value(term.text, term.sort);
    if (!value || (is_double && !parse_number(to_text(*value), Sort::real))) {
        reporter_.fail(term.place, "this number is out of range");
    }
    if (algebra_ == Algebra::checked && term.sort == Sort::integer && std::holds_alternative<BigNumber>(*value)) {
        reporter_.fail(term.place, "this number needs more than 64 bits; 'setting algebra = big' allows it");
    }
    return Operand::of_constant(*value);
}

Operator Values::function_named(const Term& call) {
    std::vector<std::string> names;
    for (const Operator op : text::function_operators) {
        if (names.emplace_back(name_of(op)) == call.text) {
            return op;
        }
    }
    if (definitions_.signature(call.text) != nullptr) {
        reporter_.fail(call.place, in_quotes(call.text) + " may read the graph, so only a rule or a 'def' can call it");
    }
    reporter_.unknown(call.place, "unknown pattern or function " + in_quotes(call.text), call.text, [&] {
        std::ranges::copy(definitions_.names(Declaration::Kind::pattern), std::back_inserter(names));
        std::ranges::copy(definitions_.names(Declaration::Kind::function), std::back_inserter(names));
        return names;
    });
}

Operand Values::apply(const Term& term, std::vector<Operand> operands) {
    Operator op = term.kind == Term::Kind::call ? function_named(term) : term.op;
    std::vector<std::string_view> sorts(operands.size());
    std::ranges::transform(operands, sorts.begin(),
                           [](const Operand& operand) { return sort_name(operand.kind, operand.sort); });
    const std::optional<Sort> sort = sort_named(result_sort_name(op, sorts));
    if (!sort) {
        reporter_.fail(term.place, misapplication(op, sorts));
    }
    op = op == Operator::add && sort == Sort::string ? Operator::concatenate : op;
    Operand result{Expression::of_operation(op, {}), Variable::Kind::value, *sort};
    for (Operand& operand : operands) {
        result.expression.operands.push_back(std::move(operand.expression));
    }
    return result;
}

Operand Values::named_constant(const Term& name, const std::function<std::vector<std::string>()>& variables) {
    const Declaration* param = definitions_.find(Declaration::Kind::param, name.text);
    if (param == nullptr) {
        std::vector<std::string> members;
        for (const Declaration* enumeration : definitions_.all(Declaration::Kind::enumeration)) {
            std::ranges::transform(enumeration->terms, std::back_inserter(members), &Term::text);
        }
        if (std::ranges::count(members, name.text) != 0) {
            return Operand::of_constant(name.text);
        }
        const auto known_names = [&] {
            std::vector<std::string> names = variables ? variables() : std::vector<std::string>{};
            std::ranges::copy(definitions_.names(Declaration::Kind::param), std::back_inserter(names));
            std::ranges::copy(members, std::back_inserter(names));
            return names;
        };
        const bool may_be_variable = variables && !name.text.starts_with('$');
        reporter_.unknown(name.place, in_quotes(name.text) + " is not declared", name.text, known_names,
                          may_be_variable ? "; give it a type in one place, as in '" + name.text + ": T'" : "");
    }
    if (std::ranges::count(params_under_way_, name.text) > 0) {
        reporter_.fail(name.place, in_quotes(name.text) + " is defined in terms of itself");
    }
    const auto [entry, is_new] = params_.try_emplace(name.text);
    std::optional<Value>& value = entry->second;
    if (is_new) {
        params_under_way_.push_back(name.text);
        reporter_.attempt([&] { value = param_value(*param); });
        params_under_way_.pop_back();
    }
    if (!value) {
        reporter_.abandon();
    }
    return Operand::of_constant(*value);
}

Value Values::param_value(const Declaration& param) {
    Value declared = constant(param.terms.front());
    const auto given = overrides_.find(param.name);
    if (given == overrides_.end()) {
        return declared;
    }
    const Sort sort = sort_of(declared);
    if (!parse_value(given->second, sort)) {
        reporter_.fail(param.place, "cannot set " + in_quotes(param.name) + " to " + in_quotes(given->second) +
                                        ": its sort is " + std::string(name_of(sort)));
    }
    return literal({.sort = sort, .text = given->second, .place = param.place}).expression.constant;
}

Operand Values::plain(const Term& term, const Lookup& lookup) {
    const RecursionGuard guard(depth_, term.place, reporter_);
    if (term.kind == Term::Kind::literal) {
        return literal(term);
    }
    if (term.kind == Term::Kind::name && term.indices.empty()) {
        return lookup(term);
    }
    if (term.kind != Term::Kind::operation && term.kind != Term::Kind::call) {
        reporter_.fail(term.place, "expected a value; only a rule can look at the graph");
    }
    std::vector<Operand> operands;
    for (const Term& part : term.parts) {
        operands.push_back(plain(part, lookup));
    }
    return apply(term, std::move(operands));
}

Value Values::constant(const Term& term, const std::map<std::string, Value>& counters) {
    const auto lookup = [&](const Term& name) {
        const auto counter = counters.find(name.text);
        return counter != counters.end() ? Operand::of_constant(counter->second) : named_constant(name);
    };
    return folded(plain(term, lookup).expression, term.place);
}

const Declaration* Values::enumeration_of(const text::TypeSyntax& type) const {
    return type.kind == text::TypeSyntax::Kind::node ? definitions_.find(Declaration::Kind::enumeration, type.name)
                                                     : nullptr;
}

text::TypeSyntax Values::plain_type(const text::TypeSyntax& type) const {
    return enumeration_of(type) == nullptr
               ? type
               : text::TypeSyntax{.kind = text::TypeSyntax::Kind::value, .sort = Sort::string, .place = type.place};
}

void Values::check_member(const Declaration* enumeration, const Operand& operand, const Place& place) {
    const Expression& value = operand.expression;
    if (enumeration == nullptr || !operand.has_sort(Sort::string)) {
        return;
    }
    if (value.kind == Expression::Kind::constant &&
        std::ranges::count(enumeration->terms, to_text(value.constant), &Term::text) == 0) {
        reporter_.fail(place,
                       in_quotes(to_text(value.constant)) + " is not a member of " + in_quotes(enumeration->name));
    }
    for (std::size_t branch = 1; value.op == Operator::if_then_else && branch < value.operands.size(); ++branch) {
        check_member(enumeration, {value.operands[branch], Variable::Kind::value, Sort::string}, place);
    }
}

void Values::check_member(const EdgeType* field, const Operand& operand, const Place& place) {
    if (field != nullptr && !enumeration_fields.empty() && enumeration_fields.contains({field->source, field->label})) {
        check_member(enumeration_fields.at({field->source, field->label}), operand, place);
    }
}

Value Values::folded(const Expression& expression, const Place& place) {
    if (expression.kind == Expression::Kind::constant) {
        return expression.constant;
    }
    const Algebra algebra = algebra_ == Algebra::point ? Algebra::int64 : algebra_;
    std::vector<Value> operands;
    for (const Expression& operand : expression.operands) {
        operands.push_back(in_algebra(folded(operand, place), algebra));
        const Value& first = operands.front();
        if (expression.op == Operator::if_then_else) {
            return folded(expression.operands[std::get<bool>(first) ? 1 : 2], place);
        }
        if ((expression.op == Operator::logical_and && !std::get<bool>(first)) ||
            (expression.op == Operator::logical_or && std::get<bool>(first))) {
            return first;
        }
    }
    const std::optional<Value> result = evaluate(expression.op, operands, algebra, reals_);
    if (!result) {
        reporter_.fail(place, "the value of this expression is undefined");
    }
    if (to_text(*result).size() > longest_constant) {
        reporter_.fail(
            place, "the value of this expression has more than " + std::to_string(longest_constant) + " characters");
    }
    return *result;
}

}  // namespace graft::lower
