#include "rules/lower/rule_builder.hpp"

namespace graft::lower {

Operand RuleBuilder::value(const Term& term, Site site) {
    const RecursionGuard guard(depth_, term.place, reporter_);
    if (is_structural(term)) {
        return counted(term, site);
    }
    if (!term.indices.empty() || term.kind == Term::Kind::repetition) {
        reporter_.fail(term.place, "only a start graph has indexed names and 'for'");
    }
    if (called_function(term) != nullptr) {
        return called(term, site);
    }
    switch (term.kind) {
        case Term::Kind::literal:
            return context_.values.literal(term);
        case Term::Kind::name:
            return resolve(term.text, term.place, site);
        case Term::Kind::declaration:
            return declared(term, site);
        case Term::Kind::count:
            return counted(term, site);
        case Term::Kind::field: {
            const FieldUse field = field_use(term, site);
            return field.is_flag() ? counted(term, site) : read(field, site.matching());
        }
        case Term::Kind::operation:
        case Term::Kind::call:
            return operation(term, site.matching());
        case Term::Kind::nothing:
            reporter_.fail(term.place, "'none' follows ':=', '==' or '!=' after a field");
        default:
            reporter_.fail(term.place, "expected a value or a variable");
    }
}

VariableId RuleBuilder::node(const Term& term, Site site) {
    const Operand operand = value(term, site);
    if (!operand.is_node()) {
        reporter_.fail(term.place, "expected node, found " + operand.description());
    }
    return operand.expression.variable;
}

VariableId RuleBuilder::as_variable(const Operand& operand, const Place& place, Site site) {
    if (operand.expression.kind == Expression::Kind::variable) {
        return operand.expression.variable;
    }
    require_matched(operand.expression, place);
    const Operand holder =
        new_variable({.kind = Variable::Kind::value, .sort = operand.sort, .place = place}, site.matching());
    site.frame->level.tests.push_back(
        Expression::of_operation(Operator::equal, {holder.expression, operand.expression}));
    return holder.expression.variable;
}

Operand RuleBuilder::declared(const Term& declaration, Site site) {
    if (site.reading == Site::Reading::probe) {
        throw NeedsLevel();
    }
    if (!declaration.indices.empty()) {
        reporter_.fail(declaration.place, "only a start graph has indexed names");
    }
    Operand operand = declaration.text.empty() ? new_variable("", *declaration.type, declaration.place, site)
                                               : resolve(declaration.text, declaration.place, site);
    const Action action = site.creating ? Action::create : Action::match;
    for (const Term& field : declaration.parts) {
        reporter_.attempt([&] {
            const bool is_flag = field.parts.empty();
            const std::optional<Operand> target = is_flag ? std::nullopt : std::optional(value(field.parts[0], site));
            link(operand.expression.variable,
                 LabelPattern::named(is_flag ? LabelKind::flag : LabelKind::edge, field.text), target, action,
                 field.place, site);
        });
    }
    return operand;
}

Operand RuleBuilder::operation(const Term& term, Site site) {
    if ((term.is_logical() || term.is_operation(Operator::if_then_else)) && site.reading == Site::Reading::strict) {
        site.reading = Site::Reading::lazy;
    }
    std::vector<Operand> operands;
    bool is_sound = true;
    for (const Term& part : term.parts) {
        is_sound &= reporter_.attempt([&] {
            const bool asks_presence =
                term.is_logical() && part.kind == Term::Kind::field && !field_use(part, site).is_boolean();
            operands.push_back(asks_presence ? counted(part, site) : value(part, site));
            site.is_conditional |= term.is_logical() || term.is_operation(Operator::if_then_else);
        });
    }
    if (!is_sound) {
        reporter_.abandon();
    }
    return context_.values.apply(term, std::move(operands));
}

/// The number of matches of `count { ... }`; or, for a condition on the graph that stands for a value, whether it
/// has any.
Operand RuleBuilder::counted(const Term& term, Site site) {
    if (site.reading == Site::Reading::probe) {
        throw NeedsLevel();
    }
    Operand count = new_variable({.kind = Variable::Kind::value, .place = term.place}, site.matching());
    site.frame->inner.push_back({{&term, {site.frame, site.scope}}, count.expression.variable});
    if (term.kind == Term::Kind::count) {
        return count;
    }
    const Expression zero = Expression::of_constant(std::int64_t{0});
    return {Expression::of_operation(Operator::greater, {count.expression, zero}), Variable::Kind::value,
            Sort::boolean};
}

RuleBuilder::FieldUse RuleBuilder::field_use(const Term& field, Site site) {
    const VariableId source = node(field.parts.front(), site.matching());
    return {source, &context_.schema.field(types_of(source, *site.frame), field.text, field.place), &field};
}

std::pair<FieldRead*, Frame*> RuleBuilder::known_read(const FieldUse& field, Frame& frame) {
    for (Frame* around = &frame; around != nullptr; around = around->parent) {
        if (const auto found = around->reads.find({field.source, field.term->text}); found != around->reads.end()) {
            return {&found->second, around};
        }
    }
    return {nullptr, nullptr};
}

/// A new variable for whatever the field holds.
Operand RuleBuilder::any_value(const EdgeType* field, const Place& place, Site site) {
    Variable variable{.place = place};
    if (const Sort* sort = field != nullptr ? std::get_if<Sort>(&field->target) : nullptr) {
        variable.kind = Variable::Kind::value;
        variable.sort = *sort;
    }
    return new_variable(std::move(variable), site.matching());
}

void RuleBuilder::require_followable(const FieldUse& field) {
    const Term& term = *field.term;
    if (field.is_edge() && (!field.is_single() || rule_.injective)) {
        reporter_.fail(term.place, (field.is_single() ? "an injective rule must name each node"
                                                      : in_quotes(term.text) + " may have several targets") +
                                       "; write an arrow, as in 'x -" + term.text +
                                       "-> y: " + std::get<std::string>(field.type->target) + "'");
    }
}

Operand RuleBuilder::read(const FieldUse& field, Site site) {
    const Term& term = *field.term;
    if (FieldRead* known = known_read(field, *site.frame).first) {
        if (site.reading == Site::Reading::strict) {
            known->lazily.reset();
        }
        return known->value;
    }
    if (site.reading == Site::Reading::probe && !field.is_certain()) {
        throw NeedsLevel();
    }
    require_followable(field);
    Operand target = any_value(field.type, term.place, site);
    if (field.is_edge()) {
        rule_.variables.back().type = std::get<std::string>(field.type->target);
    }
    match_field(field, target, site);
    if (site.reading == Site::Reading::lazy && !field.is_certain()) {
        known_read(field, *site.frame).first->lazily = term.place;
    }
    return target;
}

void RuleBuilder::match_field(const FieldUse& field, const Operand& target, Site site) {
    const Term& term = *field.term;
    link(field.source, LabelPattern::named(LabelKind::edge, term.text), target, Action::match, term.place, site);
    site.frame->reads.insert({{field.source, term.text}, {target, site.frame->level.edges.size() - 1, {}}});
}

/// `x.a == c` is best matched as an edge to `c`. Not so for reals, which are equal when they are close.
bool RuleBuilder::test_by_edge(const FieldUse& field, const Operand& wanted, Site site) {
    const Sort* sort = std::get_if<Sort>(&field.type->target);
    const bool is_exact = sort != nullptr ? *sort != Sort::real && wanted.has_sort(*sort) &&
                                                wanted.expression.kind == Expression::Kind::constant
                                          : field.is_edge() && field.is_single() && wanted.is_node();
    if (!is_exact || known_read(field, *site.frame).first != nullptr) {
        return false;
    }
    match_field(field, wanted, site);
    return true;
}

void RuleBuilder::test_field(const Term& term, bool for_truth, Site site) {
    if (term.kind != Term::Kind::field) {
        reporter_.fail(term.place, "only a field can be compared with 'none'");
    }
    const FieldUse field = field_use(term, site);
    if (field.is_flag()) {
        link(field.source, LabelPattern::named(LabelKind::flag, term.text), {}, Action::match, term.place, site);
    } else if (for_truth && field.is_boolean()) {
        if (!test_by_edge(field, Operand::of_constant(true), site)) {
            site.frame->level.tests.push_back(read(field, site).expression);
        }
    } else if (field.is_edge() && !field.is_single()) {
        link(field.source, LabelPattern::named(LabelKind::edge, term.text), any_value(field.type, term.place, site),
             Action::match, term.place, site);
    } else {
        read(field, site);
    }
}

void RuleBuilder::test(const Term& term, Site site) {
    if (term.kind == Term::Kind::field || term.kind == Term::Kind::present) {
        return test_field(term.kind == Term::Kind::field ? term : term.parts.front(), term.kind == Term::Kind::field,
                          site);
    }
    if (term.is_operation(Operator::equal) && term.parts[0].kind == Term::Kind::field &&
        term.parts[0].parts[0].kind != Term::Kind::declaration &&
        (term.parts[1].kind == Term::Kind::literal || term.parts[1].kind == Term::Kind::name) &&
        test_by_edge(field_use(term.parts[0], site), value(term.parts[1], site), site)) {
        return;
    }
    const Operand condition = value(term, site);
    if (!condition.has_sort(Sort::boolean)) {
        reporter_.fail(term.place, "expected a condition, found " + condition.description());
    }
    require_matched(condition.expression, term.place);
    site.frame->level.tests.push_back(condition.expression);
}

}  // namespace graft::lower
