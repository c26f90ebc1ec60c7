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
                  (program.grammar.settings.type_policy == Policy::remove || !program.grammar.settings.strict))) {}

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
