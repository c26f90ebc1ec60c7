#include <algorithm>

#include "rules/lower/rule_builder.hpp"
#include "rules/model/traversal.hpp"

namespace graft::lower {
namespace {

std::vector<const Term*> addresses(const std::vector<Term>& terms, std::vector<const Term*> before = {}) {
    for (const Term& term : terms) {
        before.push_back(&term);
    }
    return before;
}

bool is_compound(const Term& term) {
    return term.is_operation(Operator::logical_not) || term.is_operation(Operator::logical_or);
}

/// Whether the clause spells out edges or types, which the reads of fields can then rely on.
bool is_shape(const Term& clause) {
    const Term& term = clause.kind == Term::Kind::erase ? clause.parts.front() : clause;
    return term.kind == Term::Kind::chain || term.kind == Term::Kind::is || term.kind == Term::Kind::declaration;
}

void add_alternatives(const Term& term, std::vector<const Term*>& alternatives) {
    if (!term.is_operation(Operator::logical_or)) {
        return alternatives.push_back(&term);
    }
    for (const Term& part : term.parts) {
        add_alternatives(part, alternatives);
    }
}

/// Whether a `forall` has no effect and demands nothing. One that uses a named pattern does not count, because another
/// module may define that pattern with effects.
bool only_selects(const Term& block, const Level& level) {
    const auto is_use = [](const Term& clause) {
        return clause.kind == Term::Kind::call || clause.kind == Term::Kind::name;
    };
    const auto is_negation = [](const Level& child) { return child.quantifier == Quantifier::none; };
    return level.quantifier == Quantifier::forall && std::ranges::none_of(block.parts, is_use) &&
           std::ranges::all_of(level.children, is_negation) && level.aggregates.empty() && !changes_graph(level);
}

}  // namespace

Rule lower_rule(const Declaration& declaration, Context& context) {
    const std::size_t failures = context.reporter.failures();
    Rule rule = RuleBuilder(declaration, context).build();
    if (context.reporter.failures() > failures || declaration.has_syntax_error || !declaration.has_body) {
        context.faulty_places.push_back(rule.place);
        rule.top = {.place = rule.place};
        rule.result.reset();
        for (Variable& variable : rule.variables) {
            variable.place = rule.place;
        }
    }
    return rule;
}

RuleBuilder::RuleBuilder(const Declaration& declaration, Context& context)
    : declaration_(declaration), context_(context), reporter_(context.reporter), rule_(declaration.rule) {
    rule_.name = declaration.name;
    rule_.documentation = declaration.documentation;
    rule_.place = declaration.place;
}

Rule RuleBuilder::build() && {
    reporter_.attempt(
        [&] { rule_.top = build_level(Quantifier::exists, addresses(declaration_.terms), {}, rule_.place); });
    return std::move(rule_);
}

/// Enforces the limits on expansion. A chain of patterns or paths that each use the next one twice grows exponentially.
void RuleBuilder::count_expansion(const Place& place) {
    constexpr std::size_t most_expansions = 100'000;
    constexpr std::size_t most_in_grammar = 5'000'000;
    if (++context_.expansions > most_in_grammar) {
        throw InputError(rule_.place, "the patterns and paths of the rules up to here expand to more than " +
                                          std::to_string(most_in_grammar) + " parts");
    }
    if (++work_ == most_expansions) {
        reporter_.fail(place, "the patterns and paths of " + in_quotes(rule_.name) + " expand to more than " +
                                  std::to_string(most_expansions) + " parts; does one use itself?");
    }
    if (work_ > most_expansions) {
        reporter_.abandon();
    }
}

Level RuleBuilder::build_level(Quantifier quantifier, const std::vector<const Term*>& clauses, Site outer,
                               const Place& place) {
    const RecursionGuard guard(depth_, place, reporter_);
    count_expansion(place);
    const auto frame = std::make_unique<Frame>();
    frame->level = {.quantifier = quantifier, .place = place};
    frame->parent = outer.frame;
    frame->is_negated = quantifier == Quantifier::none || (outer.frame != nullptr && outer.frame->is_negated);
    frame->scopes.push_back({outer.scope, outer.scope != nullptr && outer.scope->is_in_pattern, {}});
    const Site site{frame.get(), &frame->scopes.back()};

    for (const Term* clause : clauses) {
        reporter_.attempt([&] { expand(*clause, site); });
    }
    declare_variables(site);
    lower_clauses(*frame);
    if (outer.frame == nullptr) {
        lower_head(site);
    }
    for (const auto& [field, read] : frame->reads) {
        if (read.lazily) {
            reporter_.error(*read.lazily, in_quotes(field.second) +
                                              " may be absent, and reading it here would make the whole level need "
                                              "it; require it in a clause of its own, or use 'if { } then { }'");
        }
    }
    for (const InnerLevel& inner : frame->inner) {
        reporter_.attempt([&] { frame->level.children.push_back(build_inner(inner)); });
    }
    return std::move(frame->level);
}

Level RuleBuilder::build_block(const Term& block, Quantifier quantifier, Site outer) {
    Level level = build_level(quantifier, addresses(block.parts), outer, block.place);
    level.name = block.text;
    return level;
}

Level RuleBuilder::build_inner(const InnerLevel& inner) {
    const Term& term = *inner.clause.term;
    const Site site = inner.clause.site;
    if (inner.count) {
        const bool was_negated = std::exchange(site.frame->is_negated, true);
        Level level;
        reporter_.attempt([&] {
            level = term.kind == Term::Kind::count ? build_block(term, Quantifier::forall, site)
                                                   : build_level(Quantifier::forall, {&term}, site, term.place);
        });
        site.frame->is_negated = was_negated;
        Aggregate& count = level.aggregates.emplace_back();
        count.result = *inner.count;
        count.operand.constant = std::int64_t{1};
        return level;
    }
    if (term.kind == Term::Kind::level) {
        Level level = build_block(term, term.quantifier, site);
        if (only_selects(term, level)) {
            reporter_.warn(term.place,
                           "this 'forall' always holds and does nothing, as its clauses only select; put what must "
                           "hold of each match in 'exists { }'");
        }
        return level;
    }
    if (term.kind == Term::Kind::conditional) {
        return build_conditional(term, site);
    }
    if (term.is_operation(Operator::logical_not)) {
        return build_level(Quantifier::none, addresses(term.parts), site, term.place);
    }
    // `a or b` is `not { not a; not b }`: unlike `either`, that selects matches also under `forall`.
    Level neither{.quantifier = Quantifier::none, .place = term.place};
    std::vector<const Term*> alternatives;
    add_alternatives(term, alternatives);
    for (const Term* alternative : alternatives) {
        neither.children.push_back(build_level(Quantifier::none, {alternative}, site, alternative->place));
    }
    return neither;
}

Level RuleBuilder::build_conditional(const Term& conditional, Site outer) {
    const Term& condition = conditional.parts[0];
    const std::vector<const Term*> positive = addresses(conditional.parts[1].parts, addresses(condition.parts));
    Level either{.quantifier = Quantifier::any_of, .place = conditional.place};
    either.children.push_back(build_level(Quantifier::exists, positive, outer, condition.place));
    Level& negative = either.children.emplace_back(build_block(conditional.parts[2], Quantifier::exists, outer));
    negative.children.push_back(build_block(condition, Quantifier::none, outer));
    return either;
}

void RuleBuilder::expand(const Term& clause, Site site) {
    const RecursionGuard guard(depth_, clause.place, reporter_);
    if (clause.is_operation(Operator::logical_and)) {
        for (const Term& part : clause.parts) {
            expand(part, site);
        }
        return;
    }
    if (clause.kind == Term::Kind::call ||
        (clause.kind == Term::Kind::name && site.scope->find(clause.text) == nullptr)) {
        if (const Declaration* pattern = context_.definitions.find(Declaration::Kind::pattern, clause.text)) {
            return expand_pattern(clause, *pattern, site);
        }
    }
    if (clause.kind == Term::Kind::let) {
        if (site.scope->find(clause.text) != nullptr) {
            reporter_.fail(clause.place, in_quotes(clause.text) + " is already declared");
        }
        site.scope->names[clause.text] = {.definition = Clause{clause.parts.data(), site}, .is_let = true};
    }
    site.frame->clauses.push_back({&clause, site});
    find_declarations(clause, site);
}

void RuleBuilder::expand_pattern(const Term& use, const Declaration& pattern, Site site) {
    Scope& scope = site.frame->scopes.emplace_back(Scope{nullptr, true, {}});
    const Site inside{site.frame, &scope};
    for (const Term& argument : use.parts) {
        find_declarations_in_operand(argument, site);
    }
    if (use.parts.size() != pattern.parameters.size()) {
        reporter_.fail(use.place, in_quotes(use.text) + " takes " + std::to_string(pattern.parameters.size()) +
                                      " arguments, not " + std::to_string(use.parts.size()));
    }
    for (std::size_t index = 0; index < use.parts.size(); ++index) {
        const text::ParameterSyntax& parameter = pattern.parameters[index];
        const Term& argument = use.parts[index];
        if (argument.kind == Term::Kind::anything) {
            scope.names[parameter.name].value = new_variable("", parameter.type, argument.place, site);
        } else {
            scope.names[parameter.name].definition = Clause{&argument, site};
            site.frame->demands.push_back({parameter.name, &parameter.type, inside, argument.place});
        }
    }
    if (!pattern.has_body || pattern.has_syntax_error) {
        reporter_.attempt([&] { reporter_.abandon(); });
    }
    for (const Term& clause : pattern.terms) {
        count_expansion(use.place);
        expand(clause, inside);
    }
}

void RuleBuilder::lower_clauses(Frame& frame) {
    const auto pass = [&](const auto& belongs) {
        for (const Clause& clause : frame.clauses) {
            if (belongs(*clause.term)) {
                reporter_.attempt([&] { lower_clause(*clause.term, clause.site); });
            }
        }
    };
    const auto is_level = [](const Term& term) {
        return is_compound(term) || term.kind == Term::Kind::level || term.kind == Term::Kind::conditional;
    };
    pass(is_shape);
    pass([&](const Term& term) { return !is_shape(term) && !is_level(term); });
    pass(is_level);
}

void RuleBuilder::lower_clause(const Term& clause, Site site) {
    switch (clause.kind) {
        case Term::Kind::declaration:
            declared(clause, site);
            return;
        case Term::Kind::let:
            resolve(clause.text, clause.place, site);
            return;
        case Term::Kind::chain:
            return chain(clause, Action::match, site);
        case Term::Kind::is:
            return label_test(clause, Action::match, site);
        case Term::Kind::create:
            return create(clause.parts.front(), site);
        case Term::Kind::erase:
            return erase(clause.parts.front(), site);
        case Term::Kind::assign:
            return assign(clause, site);
        case Term::Kind::merge:
            require_effects(clause.place, site);
            return site.frame->level.mergers.push_back({node(clause.parts[0], site), node(clause.parts[1], site)});
        case Term::Kind::collect:
            return collect(clause, site);
        case Term::Kind::level:
        case Term::Kind::conditional:
            return site.frame->inner.push_back({{&clause, site}});
        default:
            return is_compound(clause) ? lower_compound(clause, site) : test(clause, site);
    }
}

/// A condition that only combines known values is a test. Any other takes levels.
void RuleBuilder::lower_compound(const Term& condition, Site site) {
    try {
        if (!is_structural(condition)) {
            return test(condition, site.with(Site::Reading::probe));
        }
    } catch (const NeedsLevel&) {  // NOLINT(bugprone-empty-catch): the level follows.
    }
    site.frame->inner.push_back({{&condition, site}});
}

void RuleBuilder::lower_head(Site site) {
    const auto matched = [&](const Term& term) {
        Operand operand = value(term, site.with(rule_.gives_outcome ? Site::Reading::strict : Site::Reading::lazy));
        require_matched(operand.expression, term.place);
        return operand;
    };
    // A text may be put together after the step, when a function would read the changed graph. An outcome's is
    // worked out by the match, so that an undefined operation in it is the error `arithmetic`.
    const auto settled = [&](const Operand& operand, const Place& place) {
        bool is_matched = rule_.gives_outcome && operand.expression.kind == Expression::Kind::operation;
        for_each_subterm(operand.expression, [&](const Expression& part) { is_matched |= part.is_call(); });
        return is_matched ? Expression::of_variable(as_variable(operand, place, site)) : operand.expression;
    };
    for (const Term& part : declaration_.label) {
        reporter_.attempt([&] {
            const Operand shown = matched(part);
            if ((rule_.gives_outcome || rule_.is_observable) && shown.kind != Variable::Kind::value) {
                reporter_.fail(
                    part.place,
                    "this text may show only values, as nodes have no lasting names; show an attribute of this one");
            }
            rule_.label.push_back(settled(shown, part.place));
        });
    }
    if (declaration_.result) {
        reporter_.attempt([&] { lower_result(site); });
    }
    for (const Term& part : declaration_.output) {
        reporter_.attempt(
            [&] { rule_.output.push_back(settled(value(part, site.with(Site::Reading::lazy)), part.place)); });
    }
    for (const Term& anchor : declaration_.anchors) {
        reporter_.attempt([&] { rule_.anchors.push_back(as_variable(matched(anchor), anchor.place, site)); });
    }
    if (declaration_.owner) {
        const Term& owner = *declaration_.owner;
        reporter_.attempt([&] { rule_.owner = as_variable(matched(owner), owner.place, site); });
    }
}

}  // namespace graft::lower
