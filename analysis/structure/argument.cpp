#include "analysis/structure/argument.hpp"

#include <map>

#include "engine/flat/reduction/transitions.hpp"
#include "engine/program.hpp"
#include "engine/step/stepper.hpp"
#include "engine/watchdog.hpp"

namespace graft::structure {
namespace {

using engine::Word;
using engine::WordRange;

// A search that ends before either of these is as quick, and says more.
constexpr std::uint64_t states_searched_first = 256;
constexpr double seconds_searched_first = 0.2;
/// About the time to set the argument up. The search and the hunts get as much first, as they may find an error at
/// once.
constexpr double seconds_per_edge = 3e-6;
// The argument gets half of the time until it has had so much, and then a smaller share.
constexpr double generous_seconds = 3;
constexpr double later_share = 0.05;
constexpr std::size_t work_between_clock_readings = 100'000;

/// Reads the values of a field as numbers. An integer is itself, and any other value counts from the field's lowest.
class FieldValues {
public:
    explicit FieldValues(const engine::Field& field) : all_(field.values) {}

    /// False for a field with too many values, which then counts as 0 throughout.
    [[nodiscard]] bool is_counter() const { return is_integer() || all_.span <= UINT32_MAX; }

    [[nodiscard]] Interval interval(WordRange values) const {
        if (!is_counter()) {
            return {0, 0};
        }
        return {values.lowest == engine::any_integer.lowest ? -infinity : number(values.lowest),
                values.highest() == engine::any_integer.highest() ? infinity : number(values.highest())};
    }

private:
    [[nodiscard]] bool is_integer() const { return engine::any_integer.covers(all_); }
    [[nodiscard]] std::int64_t number(Word word) const {
        return is_integer() ? engine::integer_of(word) : static_cast<std::int64_t>(word - all_.lowest);
    }

    WordRange all_;
};

/// Whether trying the command can raise no error, and it does nothing but its updates.
bool is_harmless(const engine::Command& command) {
    return command.is_exact && std::ranges::all_of(command.updates, &engine::Update::is_safe) &&
           std::ranges::all_of(command.conditions, &engine::Condition::is_defined);
}

Command counter_command(const engine::Command& source, const std::vector<engine::Field>& fields) {
    Command command{.is_exact = source.conditions.empty()};
    std::map<CounterId, Access> accesses;
    const auto access_to = [&](engine::FieldId field) -> Access& {
        const Access untested{field, FieldValues(fields[field]).interval(fields[field].values)};
        return accesses.try_emplace(field, untested).first->second;
    };
    for (const auto& [field, values] : source.guards) {
        // A second guard on a field cuts a hole into the first.
        const bool is_interval = !accesses.contains(field) && FieldValues(fields[field]).is_counter();
        command.is_exact = command.is_exact && is_interval;
        if (is_interval) {
            access_to(field).guard = FieldValues(fields[field]).interval(values);
        }
    }
    for (const engine::Update& update : source.updates) {
        Access& access = access_to(update.field);
        access.assigned = FieldValues(fields[update.field]).interval(update.values);
        if (update.kind == engine::Update::Kind::offset && FieldValues(fields[update.field]).is_counter()) {
            access.offset = update.offset;
        } else if (access.guard.low == access.guard.high && access.assigned.low == access.assigned.high) {
            access.offset = access.assigned.low - access.guard.low;
        } else {
            access.offset.reset();
        }
    }
    for (const auto& [field, access] : accesses) {
        command.accesses.push_back(access);
    }
    return command;
}

bool has_only_deadlock_errors(const Grammar& grammar) {
    const auto is_plain = [](const Rule& rule) { return rule.role == Role::step || rule.only_when_stuck; };
    return std::ranges::all_of(grammar.rules, is_plain) && (grammar.settings.deadlock_policy != Policy::ignore ||
                                                            std::ranges::any_of(grammar.rules, &Rule::only_when_stuck));
}

std::optional<CounterSystem> counter_system_of(const Machine& machine) {
    const engine::Program& program = machine.program();
    std::optional<engine::GuardedCommands> commands =
        program.grammar.procedures.empty() ? engine::guarded_commands(program) : std::nullopt;
    const std::optional<engine::FlatTransitions> transitions =
        commands ? engine::flat_transitions(program, std::move(*commands)) : std::nullopt;
    if (!transitions) {
        return std::nullopt;
    }
    engine::Stepper stepper(program, engine::Watchdog(Limits{}), nullptr);
    stepper.load_start();
    const engine::WorkGraph& start = stepper.workspace().graph;
    if (!start.is_regular()) {
        return std::nullopt;
    }
    const engine::GuardedCommands& source = transitions->source;
    CounterSystem system;
    for (engine::FieldId id = 0; id < source.fields.size(); ++id) {
        const FieldValues values(source.fields[id]);
        system.initial.push_back(values.is_counter() ? values.interval({source.value(id, start)}).low : 0);
    }
    // Priorities only choose among the enabled commands, so they neither make a deadlock nor reach further states.
    for (const engine::FlatTransition& transition : transitions->all) {
        for (const engine::CommandId id : transition.commands) {
            if (!is_harmless(source.commands[id])) {
                return std::nullopt;
            }
            system.commands.push_back(counter_command(source.commands[id], source.fields));
        }
    }
    return system;
}

}  // namespace

StructuralArgument::StructuralArgument(const Machine& machine, const Limits& limits)
    : machine_(machine),
      watchdog_(limits),
      is_over_(!machine.program().layout.is_flat || !has_only_deadlock_errors(machine.grammar())) {}

bool StructuralArgument::take_turn(std::uint64_t expanded_states, bool is_last) {
    if (is_over_ || expanded_states == 0) {
        return false;
    }
    const engine::Clock::time_point now = engine::Clock::now();
    const double searched = (Seconds(now - start_) - spent_).count();
    const double allowed = std::min(searched, generous_seconds + later_share * searched);
    const Seconds turn = Seconds(is_last ? std::max(allowed, generous_seconds) : allowed) - spent_;
    const auto edges = static_cast<double>(machine_.grammar().start.edges.size());
    const bool is_early = searched < seconds_per_edge * edges ||
                          (expanded_states < states_searched_first && searched < seconds_searched_first);
    if (turn.count() <= 0 || (is_early && !is_last)) {
        return false;
    }
    const auto after = [&](Seconds time) { return now + std::chrono::duration_cast<engine::Clock::duration>(time); };
    give_up_at_ = after(turn + Seconds(generous_seconds));
    is_over_ = true;
    engine::until_stopped([&] { is_over_ = !work_until(after(turn)); });
    spent_ += engine::Clock::now() - now;
    if (is_over_ && prover_) {
        proof_ = prover_->proof();
        prover_.reset();
    }
    return proof_.has_value();
}

/// Whether there is more to do.
bool StructuralArgument::work_until(engine::Clock::time_point end) {
    if (!prover_) {
        std::optional<CounterSystem> system = counter_system_of(machine_);
        if (!system) {
            return false;
        }
        prover_.emplace(std::move(*system), [this](std::size_t work) {
            unclocked_work_ += work;
            if (unclocked_work_ > work_between_clock_readings) {
                unclocked_work_ = 0;
                watchdog_.check();
                if (engine::Clock::now() > give_up_at_) {
                    throw Stopped(StopReason::timeout);
                }
            }
        });
    }
    while (prover_->refine()) {
        if (engine::Clock::now() > end) {
            return true;
        }
    }
    return false;
}

}  // namespace graft::structure
