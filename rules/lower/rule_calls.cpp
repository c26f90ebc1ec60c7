// The cases of a `def`, and its calls.

#include "rules/lower/rule_builder.hpp"
#include "rules/model/traversal.hpp"

namespace graft::lower {
namespace {

std::string sort_text(const text::TypeSyntax& type) {
    return std::string(sort_name(
        type.kind == text::TypeSyntax::Kind::value ? Variable::Kind::value : Variable::Kind::node, type.sort));
}

}  // namespace

const Declaration* RuleBuilder::called_function(const Term& term) const {
    return term.kind == Term::Kind::call ? context_.definitions.signature(term.text) : nullptr;
}

/// A node that a call gives is no variable yet. As an argument or a result it need not become one, and is then only
/// computed when it is needed.
Operand RuleBuilder::call_or_value(const Term& term, Site site) {
    const Declaration* function = called_function(term);
    if (function == nullptr) {
        return value(term, site);
    }
    const RecursionGuard guard(depth_, term.place, reporter_);
    if (site.reading == Site::Reading::probe) {
        throw NeedsLevel();
    }
    if (term.parts.size() != function->parameters.size()) {
        reporter_.fail(term.place, in_quotes(term.text) + " takes " + std::to_string(function->parameters.size()) +
                                       " arguments, not " + std::to_string(term.parts.size()));
    }
    const text::TypeSyntax result = context_.values.plain_type(function->result_type);
    const bool gives_value = result.kind == text::TypeSyntax::Kind::value;
    Operand call{Expression::of_call(term.text, gives_value ? std::optional(result.sort) : std::nullopt),
                 gives_value ? Variable::Kind::value : Variable::Kind::node, result.sort};
    for (std::size_t index = 0; index < term.parts.size(); ++index) {
        Operand argument = call_or_value(term.parts[index], site.matching());
        if (const std::string wanted = sort_text(context_.values.plain_type(function->parameters[index].type));
            argument.description() != wanted) {
            reporter_.fail(term.parts[index].place, "expected " + wanted + ", found " + argument.description());
        }
        require_matched(argument.expression, term.parts[index].place);
        call.expression.operands.push_back(std::move(argument.expression));
    }
    return call;
}

Operand RuleBuilder::called(const Term& term, Site site) {
    Operand call = call_or_value(term, site);
    if (!call.is_node()) {
        return call;
    }
    if (site.reading == Site::Reading::lazy && site.is_conditional) {
        reporter_.fail(term.place, "a node from " + in_quotes(term.text) +
                                       " is needed by the whole level, so it cannot stand in a branch; name it with "
                                       "'let', or use 'if { } then { }'");
    }
    Operand holder =
        new_variable({.type = called_function(term)->result_type.name, .place = term.place}, site.matching());
    site.frame->level.tests.push_back(
        Expression::of_operation(Operator::equal, {holder.expression, std::move(call.expression)}));
    return holder;
}

void RuleBuilder::lower_result(Site site) {
    const Term& term = declaration_.result.value();
    const text::TypeSyntax wanted = context_.values.plain_type(declaration_.result_type);
    const Declaration& first = *context_.definitions.signature(declaration_.name);
    const auto same_sort = [&](const text::ParameterSyntax& left, const text::ParameterSyntax& right) {
        return sort_text(context_.values.plain_type(left.type)) == sort_text(context_.values.plain_type(right.type));
    };
    if (!std::ranges::equal(first.parameters, declaration_.parameters, same_sort) ||
        first.result_type.name != declaration_.result_type.name ||
        sort_text(context_.values.plain_type(first.result_type)) != sort_text(wanted)) {
        reporter_.fail(declaration_.place, "this case of " + in_quotes(declaration_.name) +
                                               " takes or gives other sorts than the one at " + *first.place.file +
                                               ":" + std::to_string(first.place.line));
    }
    const Operand result = call_or_value(term, site);
    if (result.is_node() && result.expression.kind == Expression::Kind::operation &&
        wanted.kind == text::TypeSyntax::Kind::node) {
        if (const std::string& given = called_function(term)->result_type.name;
            !context_.schema.hierarchy().is_subtype(given, wanted.name)) {
            reporter_.fail(term.place, "expected " + in_quotes(wanted.name) + ", found " + in_quotes(given));
        }
    } else {
        constrain(result, wanted, term.place, site);
        context_.values.check_member(context_.values.enumeration_of(declaration_.result_type), result, term.place);
    }
    rule_.result = result.expression;
}

/// `c: Colour` is a string that is one of the members. It is written so that the engine can choose among them.
void RuleBuilder::restrict_to_members(const Operand& variable, const Declaration& enumeration, const Place& place,
                                      Site site) {
    const auto number = [](std::size_t value) { return Expression::of_constant(static_cast<std::int64_t>(value)); };
    const Expression index = new_variable({.kind = Variable::Kind::value, .place = place}, site.matching()).expression;
    const std::function<Expression(std::size_t, std::size_t)> member_among = [&](std::size_t first, std::size_t end) {
        const std::size_t middle = (first + end) / 2;
        return middle == first
                   ? Expression::of_constant(enumeration.terms[first].text)
                   : Expression::of_operation(Operator::if_then_else,
                                              {Expression::of_operation(Operator::less, {index, number(middle)}),
                                               member_among(first, middle), member_among(middle, end)});
    };
    std::vector<Expression>& tests = site.frame->level.tests;
    tests.push_back(
        Expression::of_operation(Operator::within, {index, number(0), number(enumeration.terms.size() - 1)}));
    tests.push_back(
        Expression::of_operation(Operator::equal, {variable.expression, member_among(0, enumeration.terms.size())}));
}

}  // namespace graft::lower
