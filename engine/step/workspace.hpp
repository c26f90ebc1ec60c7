#pragma once

#include "engine/canon/canoniser.hpp"
#include "engine/canon/state_tree.hpp"
#include "engine/explore.hpp"
#include "engine/match/matcher.hpp"
#include "engine/program.hpp"

namespace graft::engine {

/// Charges the time since the last lap to a phase, if anyone wants to know.
class PhaseClock {
public:
    void start(bool enabled) {
        enabled_ = enabled;
        last_ = enabled ? Clock::now() : last_;
    }
    void lap(double PhaseTimes::*phase) {
        if (enabled_) [[unlikely]] {
            const Clock::time_point now = Clock::now();
            times_.*phase += std::chrono::duration<double>(now - last_).count();
            last_ = now;
        }
    }
    void count_inner_application(ActionId rule) {
        if (enabled_) [[unlikely]] {
            times_.inner_applications.resize(std::max<std::size_t>(times_.inner_applications.size(), rule + 1));
            ++times_.inner_applications[rule];
        }
    }
    [[nodiscard]] bool is_enabled() const { return enabled_; }
    [[nodiscard]] const PhaseTimes& times() const { return times_; }

private:
    bool enabled_ = false;
    Clock::time_point last_;
    PhaseTimes times_;
};

/// One thread's graph and the tools that work on it.
struct Workspace {
    Workspace(const Program& compiled, const Watchdog& limits);
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    /// Pushes the events of the control state's position.
    void match(const ControlState& control, Matcher::Wishes wishes) {
        evaluator.load(control.variables());
        matcher.find(control.location().plan, wishes);
        clock.lap(&PhaseTimes::match);
    }
    /// Whether the first match of a trusted procedure may be any. A grammar that trusts all promises keeps the order
    /// in which it was always searched, as its result may depend on it.
    [[nodiscard]] bool may_reorder(const ControlState& control) const {
        return control.confluence() == Confluence::trusted && program.grammar.settings.checks_confluence;
    }
    /// Applies one of those events.
    void apply(const Event& event, const ControlState& source, ControlState& target) {
        const RuleCode& rule = events.rule_code(event);
        if (clock.is_enabled() && (source.is_in_recipe() || source.location().steps[event.call].enters_recipe())) {
            clock.count_inner_application(rule.rule);
        }
        rewriter.apply(rule, events.records(event));
        evaluator.failure.reset();
        target.advance(source, source.location().steps[event.call], rule, events.top_record(event).data(), rewriter,
                       evaluator);
        // An argument of a procedure has no value.
        if (evaluator.failure && program.grammar.settings.reports_arithmetic()) [[unlikely]] {
            matcher.failure = {rule.rule, *evaluator.failure};
        }
        if (on_application) [[unlikely]] {
            on_application(event, source, target);
        }
        clock.lap(&PhaseTimes::apply);
    }
    /// Whether the graph's key is not the canoniser's.
    bool has_tree_key() { return tree && tree->is_large(codec.most_fixed_nodes_to_write()); }
    std::string_view key(const ControlState& control) {
        const std::string_view bytes = has_tree_key() ? tree_key(control) : canoniser.key(control);
        watchdog.tick_for(bytes.size());
        clock.lap(&PhaseTimes::canonise);
        return bytes;
    }

    /// Of the present graph, which has this root. The root's owner in the table of parts remembers it.
    PartId canonical_form(PartId root, const ControlState& control);

    /// Calls `visit(rule, event)` on each event of the rules, and `visit(rule, nullptr)` on each rule that has none.
    template <typename Visit>
    void try_rules(const RuleSet& set, bool with_variables, const Visit& visit);
    [[nodiscard]] bool matches(std::string_view watched_rule);
    [[nodiscard]] std::optional<TypeConstraints::Violation> find_type_violation() {
        const bool is_approved = program.shapes_decide_types && codec.shapes().is_approved();
        const auto violation = program.type_constraints.find_violation(graph, was_well_typed || is_approved);
        if (program.shapes_decide_types && !violation && !is_approved) {
            codec.shapes().approve();
        }
        return violation;
    }
    /// Whether the graph, reached with this many atomic blocks open, is no part of the state space.
    [[nodiscard]] bool is_removed(std::uint32_t transience) { return can_remove && breaks_constraint(transience); }

    const Program& program;
    Watchdog watchdog;
    PhaseClock clock;
    RegisterFile registers;
    WorkGraph graph;
    Evaluator evaluator;
    EventStack events;
    Matcher matcher;
    Rewriter rewriter;
    Codec codec;
    Canoniser canoniser;
    std::optional<StateTree> tree;
    /// Of large graphs: isomorphic states have turned up under different numbers, so looking for symmetries may pay.
    bool suspects_symmetry = true;
    bool can_remove;
    /// If set, it is called at the end of each `apply`.
    std::function<void(const Event&, const ControlState& source, const ControlState& target)> on_application;
    /// The graph kept to its type graph before the edits in its log.
    bool was_well_typed = false;

private:
    bool breaks_constraint(std::uint32_t transience);
    std::string_view tree_key(const ControlState& control);

    std::unique_ptr<Workspace> spare_;  ///< For looking at another large state.
};

/// Whether the rule's having, or lacking, a match violates the grammar.
inline bool is_violation(const Rule& rule, bool has_match) {
    return rule.role != Role::condition && has_match != (rule.role == Role::invariant);
}

template <typename Visit>
void Workspace::try_rules(const RuleSet& set, bool with_variables, const Visit& visit) {
    if (set.rules.empty()) {
        return;
    }
    const EventStack::Mark mark = events.mark();
    matcher.find(set.plan, {.with_variables = with_variables});
    clock.lap(&PhaseTimes::match);
    std::size_t next = mark.events;
    for (std::uint32_t call = 0; call < set.rules.size(); ++call) {
        if (next == events.size() || events[next].call != call) {
            visit(set.rules[call], nullptr);
        }
        for (; next != events.size() && events[next].call == call; ++next) {
            visit(set.rules[call], &events[next]);
        }
    }
    events.release(mark);
}

}  // namespace graft::engine
