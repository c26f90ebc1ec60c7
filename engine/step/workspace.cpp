#include "engine/step/workspace.hpp"

namespace graft::engine {

Workspace::Workspace(const Program& compiled, const Watchdog& limits)
    : program(compiled),
      watchdog(limits),
      registers(program.code),
      graph(program.layout, program.constants, registers.cells()),
      evaluator(program.code, registers, graph.values(), program.grammar.settings, watchdog),
      events(program.code),
      matcher(program.code, graph, evaluator, events, watchdog),
      rewriter(program.code, program.vocabulary, graph),
      codec(*program.format, *program.automaton, graph),
      canoniser(program.group, graph, codec, program.optimisations, watchdog),
      can_remove(!program.removals.rules.empty() ||
                 (!program.type_constraints.empty() &&
                  (program.grammar.settings.type_policy == Policy::remove || !program.grammar.settings.strict))) {
    matcher.shares_paths = program.optimisations.shared_paths;
    if (program.parts) {
        tree.emplace(*program.parts, graph, program.optimisations.large_graph, program.format->constant_bits);
    }
}

PartId Workspace::canonical_form(PartId root, const ControlState& control) {
    if (const PartId known = program.parts->owner(root); known != no_part) {
        return known;
    }
    const std::string_view form = canoniser.key(control);
    watchdog.tick_for(form.size());
    return program.parts->claim(root, tree->canonical_form(form));
}

/// The first root of each isomorphism class stands for it. Canonical forms are needed only where two different roots
/// have one invariant.
std::string_view Workspace::tree_key(const ControlState& control) {
    PartTable& parts = *program.parts;
    const PartId root = tree->root(control);
    const PartId first = parts.claim(tree->invariant_part(control), root);
    if (first == root) {
        return tree->key_of(root);
    }
    if (parts.owner(first) == no_part) {
        if (!spare_) {
            spare_ = std::make_unique<Workspace>(program, watchdog);
        }
        ControlState other(*program.automaton);
        spare_->tree->load(first, other, false);
        spare_->canonical_form(first, other);
    }
    parts.claim(parts.owner(first), first);
    const PartId representative = parts.claim(canonical_form(root, control), root);
    suspects_symmetry |= representative != root;
    return tree->key_of(representative);
}

bool Workspace::matches(std::string_view watched_rule) {
    const auto plan = program.watched.find(watched_rule);
    if (plan == program.watched.end()) {
        throw std::invalid_argument("the machine does not watch the rule " + std::string(watched_rule));
    }
    const EventStack::Mark mark = events.mark();
    matcher.find(plan->second, {.first_only = true});
    const bool found = events.size() != mark.events;
    events.release(mark);
    return found;
}

bool Workspace::breaks_constraint(std::uint32_t transience) {
    const Settings& settings = program.grammar.settings;
    if (transience != 0) {
        return !settings.strict && settings.type_policy != Policy::report && find_type_violation();
    }
    bool broken = settings.type_policy == Policy::remove && find_type_violation();
    try_rules(program.removals, false, [&](ActionId rule, const Event* event) {
        broken |= is_violation(program.grammar.rules[rule], event != nullptr);
    });
    return broken;
}

}  // namespace graft::engine
