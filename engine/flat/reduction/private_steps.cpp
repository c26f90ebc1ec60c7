#include "engine/flat/reduction/private_steps.hpp"

#include <bit>

namespace graft::engine {
namespace {

// Chains and their branches are not checked against stored states, so they must stay small.
constexpr std::size_t longest_chain = 256;
constexpr std::size_t most_chain_ends = 16;
/// A process with more points than a net's transition has is seldom at the one that waits for a write. To ask costs
/// more than it saves, and makes the writer's step depend on that process, which defeats the step memo.
constexpr std::size_t most_points_to_wake = 2;

}  // namespace

TransitionGroups::TransitionGroups(const FlatTransitions& transitions) : group_of(transitions.all.size(), none) {
    std::map<CellId, std::uint32_t> of_counter;
    for (TransitionId id = 0; id < transitions.all.size(); ++id) {
        const FlatTransition& transition = transitions[id];
        if (!transition.is_possible || !transition.has_top_priority) {
            continue;
        }
        auto process = static_cast<std::uint32_t>(processes.size());
        Word place = 0;
        if (const std::optional<Guard> point = transition.point) {
            const WordRange values = transitions.source.fields[point->field].enumerated.value();
            if (!values.contains(point->values.lowest)) {
                continue;
            }
            if (of_counter.try_emplace(point->field, process).second) {
                processes.push_back({point->field, values.lowest, std::vector(values.span + 1, none)});
            }
            process = of_counter[point->field];
            place = point->values.lowest - values.lowest;
        } else {
            processes.push_back({.groups = {none}});
        }
        std::uint32_t& group = processes[process].groups[place];
        if (group == none) {
            group = static_cast<std::uint32_t>(members.size());
            members.emplace_back();
            process_of.push_back(process);
        }
        members[group].push_back(id);
        group_of[id] = group;
    }
}

PrivacyTables::PrivacyTables(const FlatTransitions& all, const TransitionGroups& grouped, Dependence& dependence)
    : transitions(all),
      groups(grouped),
      dependence_(dependence),
      members_(grouped.members.size()),
      woken_(all.source.fields.size()) {}

bool PrivacyTables::is_caused_from_outside(TriggerId trigger, FieldId field, TransitionId member) const {
    const std::optional<Guard> point = transitions[member].point;
    const std::vector<Guard> at_point = point ? std::vector{*point} : std::vector<Guard>{};
    return std::ranges::any_of(transitions.writers[field], [&](TransitionId other) {
        return groups.group_of[other] != groups.group_of[member] &&
               !exclude_each_other(at_point, transitions[other].guards) &&
               std::ranges::binary_search(transitions[other].causes, trigger);
    });
}

const std::vector<PrivacyTables::Member>& PrivacyTables::find_members(std::uint32_t group) {
    const std::vector<TransitionId>& ids = groups.members[group];
    std::vector<Member> found;
    for (const TransitionId id : ids) {
        const FlatTransition& transition = transitions[id];
        found.push_back({&transition, !transition.is_recipe && !transition.is_visible &&
                                          transitions.command(transition.commands.front()).is_exact &&
                                          dependence_.has_no_conflict(id, ids)});
    }
    if (std::ranges::none_of(found, &Member::is_private)) {
        return members_[group].emplace();
    }
    for (std::size_t index = 0; index < ids.size(); ++index) {
        Member& member = found[index];
        for (const TriggerId trigger : member.transition->needs) {
            if (const Guard& guard = transitions.guards[trigger]; guard != member.transition->point) {
                (is_caused_from_outside(trigger, guard.field, ids[index]) ? member.shared_guards : member.own_guards)
                    .push_back(guard);
            }
        }
        member.has_own_tests = std::ranges::none_of(member.transition->tested, [&](FieldId field) {
            return is_caused_from_outside(static_cast<TriggerId>(transitions.guards.size() + field), field, ids[index]);
        });
    }
    std::ranges::stable_sort(found, std::greater<>(), &Member::is_private);
    return members_[group].emplace(std::move(found));
}

const std::vector<std::uint32_t>& PrivacyTables::find_woken(FieldId field) {
    std::vector<std::uint32_t> found;
    for (const TransitionId id : transitions.readers[field]) {
        const std::uint32_t group = groups.group_of[id];
        if (group == TransitionGroups::none || (!found.empty() && found.back() == groups.process_of[group])) {
            continue;
        }
        const auto waits = [&](const Member& member) {
            return member.is_private && std::ranges::count(member.shared_guards, field, &Guard::field) != 0;
        };
        const std::optional<Guard> point = transitions[id].point;
        const bool is_guarded = std::ranges::count(transitions[id].guards, field, &Guard::field) != 0;
        const bool may_wait = groups.processes[groups.process_of[group]].groups.size() <= most_points_to_wake;
        if (is_guarded && (point && point->field == field ? !members(group).empty()
                                                          : may_wait && std::ranges::any_of(members(group), waits))) {
            found.push_back(groups.process_of[group]);
        }
    }
    sort_distinct(found);
    return woken_[field].emplace(std::move(found));
}

PrivateSteps::PrivateSteps(PrivacyTables& tables, Workspace& workspace)
    : tables_(tables),
      source_(tables.transitions.source),
      graph_(workspace.graph),
      evaluator_(source_.code, workspace.registers, graph_.values(), workspace.program.grammar.settings,
                 workspace.watchdog) {}

inline void PrivateSteps::wake(FieldId field) {
    for (const std::uint32_t process : tables_.woken_by(field)) {
        woken_.push(process);
    }
}

void PrivateSteps::run(std::span<const FieldId> changed, Listener& listener, bool shows_all_states) {
    listener_ = &listener;
    shows_all_states_ = shows_all_states;
    ends_ = 1;
    woken_.shrink(0);
    choices_.clear();
    values_.clear();
    branched_.clear();
    std::ranges::for_each(changed, [&](FieldId field) { wake(field); });
    follow({});
}

void PrivateSteps::follow(Chain chain) {
    const std::size_t first = choices_.size();
    const std::size_t first_value = values_.size();
    while (chain.next_process < woken_.size()) {
        const std::uint32_t id = woken_[chain.next_process++];
        const TransitionGroups::Process& process = tables_.groups.processes[id];
        Word point = 0;
        if (process.counter) {
            note_read(*process.counter);
            point = graph_.cell(*process.counter) - process.lowest;
        }
        const std::uint32_t group = point < process.groups.size() ? process.groups[point] : TransitionGroups::none;
        choices_.resize(first);
        values_.resize(first_value);
        if (group == TransitionGroups::none || !find_choices(group) || choices_.size() == first) {
            continue;
        }
        const std::size_t count = choices_.size() - first;
        if (count > 1 && (ends_ + count - 1 > most_chain_ends || std::ranges::count(branched_, group) != 0)) {
            continue;
        }
        if (shows_all_states_) {
            listener_->reach(chain.steps, false);
        }
        if (count == 1) {
            if (!take(choices_[first], id, chain)) {
                break;
            }
            continue;
        }
        ends_ += count - 1;
        branched_.push_back(group);
        const std::size_t woken = woken_.size();
        for (std::size_t index = first; index < first + count; ++index) {
            const WorkGraph::Mark mark = graph_.mark();
            Chain branch = chain;
            take(choices_[index], id, branch) ? follow(branch) : listener_->reach(branch.steps, true);
            graph_.undo(mark);
            woken_.shrink(woken);
        }
        branched_.pop_back();
        return;
    }
    listener_->reach(chain.steps, true);
}

bool PrivateSteps::find_choices(std::uint32_t group) {
    const auto hold = [&](const std::vector<Guard>& guards) {
        return std::ranges::all_of(guards, [&](const Guard& guard) {
            note_read(guard.field);
            return source_.holds(guard, graph_);
        });
    };
    const std::size_t first = choices_.size();
    for (const PrivacyTables::Member& member : tables_.members(group)) {
        if (!member.is_private && choices_.size() == first) {
            return false;
        }
        if (!hold(member.own_guards)) {
            continue;
        }
        const std::vector<CommandId>& variants = member.transition->commands;
        if (!hold(member.shared_guards) || !source_.commands[variants.front()].is_exact) {
            return false;
        }
        const auto variant =
            variants.size() == 1
                ? variants.begin()
                : std::ranges::find_if(variants, [&](CommandId id) { return hold(source_.commands[id].guards); });
        const std::optional<bool> is_enabled =
            variant != variants.end() ? try_command(source_.commands[*variant]) : false;
        if (!is_enabled || !(*is_enabled ? member.is_private : member.has_own_tests)) {
            return false;
        }
    }
    return true;
}

std::optional<bool> PrivateSteps::try_command(const Command& command) {
    for (const Condition& condition : command.conditions) {
        note_reads(condition.reads);
        const Word value = evaluator_.value(condition.term);
        if (value == nothing || !condition.values.contains(value)) {
            return value == nothing ? std::nullopt : std::optional(false);
        }
    }
    note_reads(command.reads);
    note_reads(command.writes);
    choices_.push_back({&command, values_.size()});
    for (const Update& update : command.updates) {
        const bool is_constant = update.kind == Update::Kind::constant;
        values_.push_back(is_constant ? update.values.lowest : evaluator_.value(update.term));
        if (!is_constant && !graph_.layout().cells[update.field].values.contains(values_.back())) {
            return {};
        }
    }
    return true;
}

bool PrivateSteps::take(Choice choice, std::uint32_t process, Chain& chain) {
    const Word* value = values_.data() + choice.first_value;
    const std::size_t woken = woken_.size();
    for (const Update& update : choice.command->updates) {
        if (const Word old = source_.value(update.field, graph_); old != *value) {
            const Field& field = source_.fields[update.field];
            field.kind == Field::Kind::cell ? graph_.change_cell(update.field, *value)
                                            : graph_.change_bits(field.node, graph_.bits(field.node) ^ field.bit);
            chain.hash += scatter(edge_word(update.field, *value)) - scatter(edge_word(update.field, old));
            wake(update.field);
        }
        ++value;
    }
    if (woken_.size() == woken || woken_[woken_.size() - 1] != process) {
        woken_.push(process);
    }
    // Brent's way to find a cycle.
    if (chain.hash == chain.earlier_hash) {
        ++chain.steps;
        return false;
    }
    chain.earlier_hash = std::has_single_bit(++chain.steps) ? chain.hash : chain.earlier_hash;
    return chain.steps < longest_chain;
}

}  // namespace graft::engine
