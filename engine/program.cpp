#include "engine/program.hpp"

#include <algorithm>
#include <cassert>

#include "base/containers.hpp"
#include "engine/machine.hpp"
#include "rules/check.hpp"

namespace graft::engine {
namespace {

RuleSet link_rules(const Grammar& grammar, Linker& linker, const auto& is_wanted) {
    RuleSet set;
    std::vector<RuleCall> calls;
    for (ActionId rule = 0; rule < grammar.rules.size(); ++rule) {
        if (is_wanted(grammar.rules[rule])) {
            set.rules.push_back(rule);
            calls.push_back({.rule = rule});
        }
    }
    set.plan = linker.link(calls);
    return set;
}

bool can_be_violated(const Rule& rule) {
    return rule.role != Role::step && rule.role != Role::condition && rule.policy != Policy::ignore;
}

/// The compiler relies on what the checks establish.
Grammar checked(Grammar grammar) {
    if (std::vector<Diagnostic> flaws = grammar.is_checked ? std::vector<Diagnostic>{} : check_grammar(grammar);
        !flaws.empty()) {
        throw InputError(std::move(flaws));
    }
    return grammar;
}

/// Taking a stuck state away could leave the state before it stuck, and so on.
void refuse_removal_of_stuck_states(const Grammar& grammar) {
    if (grammar.settings.deadlock_policy == Policy::remove) {
        throw InputError({}, "the deadlock policy 'remove' is not supported");
    }
    for (const Rule& rule : grammar.rules) {
        if (rule.only_when_stuck && rule.policy == Policy::remove) {
            throw InputError(rule.place,
                             "the policy 'remove' is not supported for an error rule that is tried when stuck");
        }
    }
}

/// A shape does not say what types its free targets have, so the type graph must admit all that rules can give it.
bool are_types_decided_by_shapes(const Program& program) {
    const Vocabulary& vocabulary = program.vocabulary;
    TypeSet mobile(program.layout.type_count);
    std::ranges::for_each(program.format->mobile_types, [&](TypeId type) { mobile.set(type); });
    const auto is_decided = [&](const EdgeType& edge) {
        if (std::holds_alternative<Flag>(edge.target) ||
            !vocabulary.subtypes(vocabulary.type(edge.source)).intersects(mobile)) {
            return true;
        }
        const TypeSet targets =
            program.footprint.labels[vocabulary.label(LabelKind::edge, edge.label)].targets & mobile;
        const auto* admitted = std::get_if<std::string>(&edge.target);
        return admitted == nullptr ? targets.none()
                                   : targets.is_subset_of(vocabulary.subtypes(vocabulary.type(*admitted)));
    };
    return program.layout.changing_nodes.empty() && std::ranges::all_of(program.grammar.types.edges, is_decided);
}

}  // namespace

Program::Program(Grammar source, Optimisations enabled, const std::vector<std::string>& watched_rules,
                 const std::vector<std::string>& numbered)
    : grammar(checked(std::move(source))),
      optimisations(enabled),
      vocabulary(grammar),
      start(grammar.start, grammar.settings.algebra, vocabulary, constants),
      footprint(grammar, vocabulary, start),
      layout(grammar, vocabulary, start, footprint, optimisations),
      group(layout),
      type_constraints(grammar, vocabulary, layout, footprint),
      error_names{std::string(type_error), std::string(deadlock_error), std::string(divergence_error)} {
    refuse_removal_of_stuck_states(grammar);
    choose_numbered_types(numbered);
    compile(watched_rules);
    compile_texts();
    format.emplace(layout, footprint, *automaton, constants, optimisations);
    // The ends of a recipe come in the order of their keys, which must be the same in every run.
    if (optimisations.state_trees && !layout.is_flat && !format->group_vector &&
        std::ranges::count(grammar.procedures, Procedure::Kind::recipe, &Procedure::kind) == 0 &&
        (footprint.created_types.any() || start.types.size() >= optimisations.large_graph)) {
        parts = std::make_unique<PartTable>();
        format->has_tree_keys = true;
    }
    if (!type_constraints.empty()) {
        std::vector<Word> cells(layout.cells.all().size());
        WorkGraph graph(layout, constants, cells);
        graph.load_start();
        type_constraints.check_start(graph, footprint);
        shapes_decide_types = format->has_shapes && are_types_decided_by_shapes(*this);
        if (layout.is_sparse) {
            graph.load_base();
            has_well_typed_base = !type_constraints.find_violation(graph, false);
        }
    }
    for (const Rule& rule : grammar.rules) {
        if (can_be_violated(rule)) {
            error_names.push_back(rule.name);
        }
    }
    if (grammar.settings.reports_arithmetic()) {
        error_names.emplace_back(arithmetic_error);
    }
    checks_confluence = std::ranges::count(automaton->sites, Confluence::checked, &CallSite::confluence) != 0;
    if (checks_confluence) {
        error_names.emplace_back(confluence_error);
    }
    sort_distinct(error_names);
}

void Program::replace_start(HostGraph graph, StartGraph encoded, const TypeConstraints& unchecked) {
    assert(!parts && !shapes_decide_types);
    grammar.start = std::move(graph);
    start = std::move(encoded);
    layout.replace_start(start, footprint, grammar.settings.symmetry);
    format.emplace(layout, footprint, automaton.value(), constants, optimisations);
    type_constraints = unchecked;
    WorkGraph work(layout, constants, {});
    work.load_start();
    type_constraints.check_start(work, footprint);
}

void Program::choose_numbered_types(const std::vector<std::string>& names) {
    TypeSet types(layout.type_count);
    for (const std::string& name : names) {
        types |= vocabulary.subtypes(vocabulary.type(name)) & footprint.created_types;
    }
    if (!grammar.settings.symmetry) {
        layout.labels[Vocabulary::identity_label].dynamic_sources |= types;
        for_each_member(types, [&](TypeId type) { numbered_types.push_back(type); });
    }
}

void Program::compile(const std::vector<std::string>& watched_rules) {
    code.cells = static_cast<Register>(layout.cells.all().size());
    PlanContext context{grammar, vocabulary, footprint, layout, constants, code};
    Linker linker(context, optimisations);
    code.registers = 1;
    linker.link_functions();
    automaton.emplace(context, linker);

    const auto is_error = [](const Rule& rule) { return rule.role == Role::error && can_be_violated(rule); };
    properties = link_rules(grammar, linker,
                            [](const Rule& rule) { return rule.role != Role::step && rule.role != Role::error; });
    errors = link_rules(grammar, linker, [&](const Rule& rule) { return is_error(rule) && !rule.only_when_stuck; });
    stuck_errors =
        link_rules(grammar, linker, [&](const Rule& rule) { return is_error(rule) && rule.only_when_stuck; });
    outcomes = link_rules(grammar, linker, [](const Rule& rule) { return rule.gives_outcome; });
    removals = link_rules(grammar, linker,
                          [](const Rule& rule) { return can_be_violated(rule) && rule.policy == Policy::remove; });
    sweeps = link_rules(grammar, linker, [&](const Rule& rule) { return !layout.is_flat && is_sweep(rule); });
    for (const std::string& name : watched_rules) {
        const RuleSet named = link_rules(grammar, linker, [&](const Rule& rule) { return rule.name == name; });
        if (named.rules.empty()) {
            throw InputError({}, "no rule is named " + name);
        }
        watched[name] = named.plan;
    }
}

void Program::compile_texts() {
    const auto terms_of = [&](const Template& text) {
        std::vector<TermId> terms;
        for (const Expression& part : text) {
            // Under the point algebra all strings are one, but a template's own words must stay.
            const Algebra algebra = part.kind == Expression::Kind::constant ? Algebra::int64 : grammar.settings.algebra;
            terms.push_back(compile_term(
                part, [](VariableId variable) { return static_cast<Register>(variable); }, code, constants, algebra));
        }
        return terms;
    };
    for (const Rule& rule : grammar.rules) {
        texts.push_back({terms_of(rule.label), terms_of(rule.output)});
        code.registers = std::max(code.registers, static_cast<Register>(rule.variables.size()));
    }
    for (const Procedure& procedure : grammar.procedures) {
        Template label = procedure.label;
        for (Expression& part : label) {  // The registers will hold the arguments.
            for_each_subterm(part, [&](Expression& term) {
                const auto parameter = std::ranges::find(procedure.parameters, term.variable, &Parameter::variable);
                term.variable = static_cast<VariableId>(parameter - procedure.parameters.begin());
            });
        }
        texts.push_back({terms_of(label)});
        code.registers = std::max(code.registers, static_cast<Register>(procedure.parameters.size()));
    }
}

const std::string& Program::action_name(ActionId action) const {
    return action < grammar.rules.size() ? grammar.rules[action].name
                                         : grammar.procedures[action - grammar.rules.size()].name;
}

ErrorId Program::error_named(std::string_view name) const {
    return static_cast<ErrorId>(std::lower_bound(error_names.begin(), error_names.end(), name) - error_names.begin());
}

}  // namespace graft::engine

namespace graft {

Machine::Machine(Grammar grammar, Optimisations optimisations, const std::vector<std::string>& watched_rules,
                 const std::vector<std::string>& numbered_types)
    : program_(std::make_shared<engine::Program>(std::move(grammar), optimisations, watched_rules, numbered_types)) {}

const Optimisations& Machine::optimisations() const {
    return program_->optimisations;
}

const Grammar& Machine::grammar() const {
    return program_->grammar;
}

}  // namespace graft
