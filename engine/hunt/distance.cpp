#include "engine/hunt/distance.hpp"

#include <numeric>

#include "engine/hunt/relaxed_rules.hpp"
#include "engine/persist/plain_state.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t most_relaxed_rules = 64;
constexpr std::int64_t distance_per_stage = std::int64_t{1} << 48U;
/// A relaxed pattern may have far more matches than the error rule. One that takes this long is given up.
constexpr double most_seconds_per_state = 0.2;

}  // namespace

Distances::Distances(const HuntContext& context) : context_(context) {
    if (context.distance.empty()) {
        derive_targets();
    } else {
        targets_.push_back({.stages = {context.distance}});
    }
    stepper_.emplace(space().machine().program(), context.watchdog, nullptr);
}

bool Distances::is_of_interest(ActionId id) const {
    const Program& program = context_.space.machine().program();
    const Rule& rule = program.grammar.rules[id];
    if (rule.role == Role::step) {
        return context_.is_unfired[id];
    }
    // For an error that is tried when stuck, the number of steps is the better guide.
    return (rule.role == Role::error || rule.role == Role::forbidden) && !rule.only_when_stuck &&
           (rule.policy == Policy::stop || rule.policy == Policy::report) &&
           context_.is_wanted[program.error_named(rule.name)];
}

void Distances::derive_targets() {
    const Program& program = context_.space.machine().program();
    const std::vector<Rule>& rules = program.grammar.rules;
    std::vector<ActionId> candidates(rules.size());
    std::iota(candidates.begin(), candidates.end(), 0);
    std::stable_partition(candidates.begin(), candidates.end(),
                          [&](ActionId id) { return rules[id].role != Role::step; });
    std::vector<Rule> added;
    std::vector<std::string> names;
    for (const ActionId id : candidates) {
        if (!is_of_interest(id) || added.size() >= most_relaxed_rules) {
            continue;
        }
        Target target{id};
        for (Rule& stage : relaxed_rules(rules[id], program)) {
            stage.name = "relaxed rule " + std::to_string(added.size());
            names.push_back(target.stages.emplace_back(stage.name));
            added.push_back(std::move(stage));
        }
        if (!target.stages.empty()) {
            targets_.push_back(std::move(target));
        }
    }
    if (targets_.empty()) {
        return;
    }
    // The rules come last and name no new label, so rules, labels and errors keep their numbers.
    Grammar grammar = program.grammar;
    grammar.is_checked = false;
    std::ranges::move(added, std::back_inserter(grammar.rules));
    try {
        own_space_.emplace(Machine(std::move(grammar), program.optimisations, names));
    } catch (const InputError&) {  // They may pass a limit on the size of rules, which the user's own keep to.
        targets_.clear();
    }
}

std::vector<std::string> Distances::hunted_path(std::vector<std::string> keys) const {
    if (!own_space_) {
        return keys;
    }
    StateTranslator from(own_space_->machine().program());
    StateTranslator to(context_.space.machine().program());
    for (std::string& key : keys) {
        PlainState state = from.changes_to(key, true);
        for (Fact& fact : state) {
            if (!fact.is_type() && is_in_table(fact.target)) {
                fact.target = to.values().intern(from.values().value(fact.target));
            }
        }
        std::sort(state.begin(), state.end());
        key = to.key(state);
    }
    return keys;
}

bool Distances::aim_at_next_rule() {
    std::erase_if(targets_, [&](const Target& target) {
        return target.stages.empty() || (target.rule && !is_of_interest(*target.rule));
    });
    target_ = targets_.empty() ? 0 : (target_ + 1) % targets_.size();
    return !targets_.empty();
}

bool Distances::note_step(ActionId action) {
    if (targets_.empty() || targets_[target_].rule != action) {
        return false;
    }
    targets_[target_].stages.clear();
    aim_at_next_rule();
    return true;
}

std::int64_t Distances::of(std::string_view key) {
    if (targets_.empty()) {
        return 0;
    }
    Workspace& workspace = stepper_->workspace();
    std::vector<std::string>& stages = targets_[target_].stages;
    if (own_space_) {
        workspace.watchdog = Watchdog({.max_memory = context_.limits.max_memory, .timeout = most_seconds_per_state});
    }
    stepper_->load(key);
    for (std::size_t missed = 0; missed < stages.size(); ++missed) {
        workspace.events.release({});
        const Address plan = workspace.program.watched.at(stages[stages.size() - 1 - missed]);
        const std::optional<StopReason> limit =
            until_stopped([&] { workspace.matcher.find(plan, {.with_variables = true}); });
        if (limit) {
            stages.resize(own_space_ ? stages.size() - 1 - missed : stages.size());
            throw Stopped(*limit);
        }
        std::int64_t least = INT64_MAX;
        for (std::size_t index = 0; index < workspace.events.size(); ++index) {
            const Event& event = workspace.events[index];
            const Rule& rule = workspace.program.grammar.rules[workspace.events.rule_code(event).rule];
            const Word penalty = workspace.events.variables(event)[rule.parameters.front().variable];
            least = tag_of(penalty) == Tag::small_integer ? std::min(least, integer_of(penalty)) : least;
        }
        if (least != INT64_MAX) {
            return static_cast<std::int64_t>(missed) * distance_per_stage + least;
        }
    }
    return INT64_MAX;
}

}  // namespace graft::engine
