#include "rules/lower/rule_builder.hpp"
#include "rules/text/words.hpp"

namespace graft::lower {

void RuleBuilder::require_effects(const Place& place, Site site) {
    if (declaration_.result || rule_.gives_outcome) {
        reporter_.fail(place, std::string(declaration_.result ? "a 'def'" : "an outcome") + " cannot change the graph");
    }
    if (rule_.role != Role::step) {
        reporter_.fail(
            place, "a rule declared with " + in_quotes(text::role_words.word(rule_.role)) + " cannot change the graph");
    }
    if (site.frame->is_negated) {
        reporter_.fail(place, "a condition cannot change the graph");
    }
}

void RuleBuilder::create(const Term& term, Site site) {
    switch (term.kind) {
        case Term::Kind::declaration:
            if (!declared(term, site.for_creation()).is_node()) {
                reporter_.fail(term.place, "a value is not created; leave out the '+'");
            }
            return;
        case Term::Kind::chain:
            return chain(term, Action::create, site);
        case Term::Kind::is:
            return label_test(term, Action::create, site);
        case Term::Kind::field:
            if (const FieldUse field = field_use(term, site); field.is_flag()) {
                return link(field.source, LabelPattern::named(LabelKind::flag, term.text), {}, Action::create,
                            term.place, site);
            }
            reporter_.fail(term.place, in_quotes(term.text) + " is not a flag; give it a value with ':='");
        default:
            reporter_.fail(term.place, "'+' creates a node with its type, an edge or a flag");
    }
}

void RuleBuilder::erase(const Term& term, Site site) {
    require_effects(term.place, site);
    switch (term.kind) {
        case Term::Kind::name:
        case Term::Kind::declaration: {
            const VariableId erased = node(term, site);
            require_matched(Expression::of_variable(erased), term.place);
            return site.frame->level.erased_nodes.push_back(erased);
        }
        case Term::Kind::chain:
            return chain(term, Action::erase, site);
        case Term::Kind::is:
            return label_test(term, Action::erase, site);
        case Term::Kind::field: {
            const FieldUse field = field_use(term, site);
            return field.is_flag() ? link(field.source, LabelPattern::named(LabelKind::flag, term.text), {},
                                          Action::erase, term.place, site)
                                   : erase_read(field, site);
        }
        default:
            reporter_.fail(term.place, "'-' deletes a node, an edge or a field");
    }
}

void RuleBuilder::erase_read(const FieldUse& field, Site site) {
    const Operand old = read(field, site);
    const auto [known, reader] = known_read(field, *site.frame);
    if (reader == site.frame) {
        reader->level.edges[known->edge].erased = true;
    } else {
        link(field.source, LabelPattern::named(LabelKind::edge, field.term->text), old, Action::erase,
             field.term->place, site);
    }
}

void RuleBuilder::erase_if_present(const FieldUse& field, Site site) {
    const Term& term = *field.term;
    if (!field.is_flag() && field.is_single() && known_read(field, *site.frame).first != nullptr) {
        return erase_read(field, site);
    }
    if (rule_.injective) {
        require_followable(field);
    }
    Frame every{.level = {.quantifier = Quantifier::forall, .place = term.place}, .parent = site.frame};
    const Site inside{&every, site.scope};
    const std::optional<Operand> old =
        field.is_flag() ? std::nullopt : std::optional(any_value(field.type, term.place, inside));
    link(field.source, LabelPattern::named(field.is_flag() ? LabelKind::flag : LabelKind::edge, term.text), old,
         Action::erase, term.place, inside);
    site.frame->level.children.push_back(std::move(every.level));
}

void RuleBuilder::assign(const Term& term, Site site) {
    const Term& target = term.parts[0];
    const Term& source = term.parts[1];
    require_effects(term.place, site);
    if (target.kind != Term::Kind::field) {
        reporter_.fail(target.place, "':=' sets a field, as in 'x.size := 1'; 'let' names a value");
    }
    const FieldUse field = field_use(target, site);
    const bool is_new = matching_levels_[field.source] == nullptr;
    if (source.kind == Term::Kind::nothing) {
        return is_new ? void() : erase_if_present(field, site);
    }
    if (field.is_flag()) {
        return assign_flag(field, source, site);
    }
    link(field.source, LabelPattern::named(LabelKind::edge, target.text), value(source, site.for_creation()),
         Action::create, target.place, site);
    if (!is_new) {
        field.is_single() && !field.is_certain() ? erase_if_present(field, site) : erase_read(field, site);
    }
}

/// An edge that is both deleted and created stays, so the flag is cleared in any case and set if it should be.
void RuleBuilder::assign_flag(const FieldUse& field, const Term& truth, Site site) {
    const Term& term = *field.term;
    const Operand condition = value(truth, site);
    if (!condition.has_sort(Sort::boolean)) {
        const bool is_typed = context_.schema.hierarchy().is_typed();
        reporter_.fail(truth.place,
                       in_quotes(term.text) + " is a flag, so it is true or false" +
                           (is_typed ? "" : "; an attribute needs a type, or 'attribute " + term.text + ": int'"));
    }
    const LabelPattern flag = LabelPattern::named(LabelKind::flag, term.text);
    if (condition.expression == Expression::of_constant(true)) {
        return link(field.source, flag, {}, Action::create, term.place, site);
    }
    if (matching_levels_[field.source] != nullptr) {
        erase_if_present(field, site);
    }
    if (condition.expression.kind != Expression::Kind::constant) {
        site.frame->level.children.push_back({.quantifier = Quantifier::forall,
                                              .tests = {condition.expression},
                                              .created_edges = {{field.source, flag, {}, false}},
                                              .place = term.place});
    }
}

void RuleBuilder::collect(const Term& term, Site site) {
    Level& level = site.frame->level;
    if (level.quantifier != Quantifier::forall && level.quantifier != Quantifier::forall_nonempty) {
        reporter_.fail(term.place, "'collect' stands directly inside 'forall'");
    }
    const Operand result = value(term.parts[0], site);
    if (result.kind != Variable::Kind::value || result.expression.kind != Expression::Kind::variable ||
        matching_levels_[result.expression.variable] == site.frame) {
        reporter_.fail(term.parts[0].place, "the result is a value variable that is declared outside this 'forall'");
    }
    const Operand operand = value(term.parts[1], site);
    context_.values.apply({.kind = Term::Kind::operation, .op = term.op, .place = term.parts[1].place},
                          {result, operand});
    level.aggregates.push_back({result.expression.variable, term.op, operand.expression});
}

}  // namespace graft::lower
