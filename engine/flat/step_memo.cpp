#include "engine/flat/step_memo.hpp"

#include <cassert>

#include "engine/canon/small_sort.hpp"

namespace graft::engine {
namespace {

/// Finding the commands takes as long as expanding about so many states for each of them.
constexpr std::uint64_t states_per_command = 16;
constexpr std::uint64_t most_branches = 1024;
/// Of each of the three tables. Larger trees would be slower to walk than the rules are to match.
constexpr std::size_t most_entries = 1U << 20U;

// Work is counted in visited nodes.
constexpr std::int64_t credit = 1'000'000;
constexpr std::int64_t income_while_off = 4;
constexpr std::int64_t saved_per_step = 24;
constexpr std::int64_t work_per_candidate = 2;

constexpr std::size_t node_header = 2;

bool commands_tell_all(const Program& program) {
    const Location& first = program.automaton->locations[program.automaton->start];
    const bool has_harmless_constraints =
        program.type_constraints.empty() ||
        (program.type_constraints.hold_if_regular() && program.grammar.settings.type_policy != Policy::remove);
    return first.status == Status::trial && first.ends_on_success && first.variables == 0 && first.transience == 0 &&
           program.removals.rules.empty() && program.properties.rules.empty() && has_harmless_constraints;
}

std::optional<CommandGroups> command_groups(const Program& program) {
    std::optional<GuardedCommands> commands = commands_tell_all(program) ? guarded_commands(program) : std::nullopt;
    if (!commands) {
        return {};
    }
    CommandGroups result{.source = std::move(*commands)};
    const GuardedCommands& source = result.source;
    const Automaton& automaton = *program.automaton;
    const Location& first = automaton.locations[automaton.start];

    // Equal events of one call count once, so the commands that can make such events must share a group.
    std::set<std::uint32_t> repeating_calls;
    for (const auto [call, id] : source.of_plan.at(first.plan)) {
        const ControlStep& step = first.steps[call];
        const std::uint32_t rule_code = source.commands[id].rule_code;
        result.members.push_back(
            {call, rule_code, id, 0, step.frames.size() != 1 || automaton.locations[step.target].transience != 0});
        if (program.code.rules[rule_code].may_repeat) {
            repeating_calls.insert(call);
        }
    }
    std::ranges::sort(result.members, {}, [](const auto& member) { return std::pair(member.call, member.rule_code); });
    result.steps = result.members.size();
    if (!program.errors.rules.empty()) {
        for (const auto [call, id] : source.of_plan.at(program.errors.plan)) {
            result.members.push_back({.command = id});
        }
    }

    std::map<std::pair<bool, std::uint32_t>, std::uint32_t> numbers;
    for (std::uint32_t index = 0; index < result.members.size(); ++index) {
        CommandGroups::Member& member = result.members[index];
        const Command& command = source.commands[member.command];
        const std::optional<Guard> point = source.point_of(command);
        const FieldId field = point ? point->field : (command.reads.empty() ? ~FieldId{0} : command.reads.front());
        const bool may_repeat = index < result.steps && repeating_calls.contains(member.call);
        member.group =
            numbers.try_emplace({may_repeat, may_repeat ? member.call : field}, numbers.size()).first->second;
        result.groups.resize(numbers.size());
        result.groups[member.group].push_back(index);
    }
    return result;
}

}  // namespace

const CommandGroups* SharedCommandGroups::get() {
    std::call_once(once_, [this] { groups_ = command_groups(program_); });
    return groups_ ? &*groups_ : nullptr;
}

StepMemo::StepMemo(SharedCommandGroups& shared, Stepper& stepper)
    : shared_(shared),
      stepper_(stepper),
      graph_(stepper.workspace().graph),
      vector_(stepper.workspace().codec.vector()),
      states_before_start_(1 + states_per_command * stepper.workspace().program.code.rules.size()),
      account_(credit),
      steps_(needs_stepper - leaf_bit + 1) {}

void StepMemo::expand(SuccessorSink& sink) {
    if (!is_applicable()) {
        account_.settle(income_while_off, 0);
        return stepper_.expand(sink, {});
    }
    work_ = 0;
    const bool may_learn = look_up();
    if (may_learn && missed_.empty() && found_.size() != 0) {
        account_.settle(saved_per_step * (2 + static_cast<std::int64_t>(found_.size())), work_);
        return replay(sink);
    }
    sink_ = &sink;
    is_learnable_ = may_learn && std::max({nodes_.size(), steps_.size(), changes_.size()}) < most_entries;
    seen_steps_.clear();
    seen_changes_.clear();
    stepper_.expand(*this, {});
    const StateReport& report = stepper_.report();
    if (is_learnable_ && report.errors.empty() && !report.is_final) {
        std::ranges::for_each(missed_, [&](std::uint32_t group) { learn(group); });
    }
    account_.settle(0, work_);
}

inline bool StepMemo::is_applicable() {
    if (states_before_start_ != 0 && --states_before_start_ == 0) [[unlikely]] {
        groups_ = shared_.get();
        nodes_.resize(groups_ != nullptr ? groups_->groups.size() : 0, unknown);
    }
    const ControlState::Summary& control = stepper_.control().summary();
    return groups_ != nullptr && account_.is_open() && graph_.is_regular() && !graph_.has_listed_edges() &&
           control.position == stepper_.workspace().program.automaton->start && control.calls == 0;
}

inline std::uint64_t StepMemo::code_of(FieldId field) const {
    if (field < vector_.codes().size()) [[likely]] {
        return vector_.codes()[field];
    }
    // A set of edges has no bit. It is empty in every state that the trees see.
    const Field& flag = groups_->source.fields[field];
    return (graph_.bits(flag.node) & flag.bit) != 0 ? 1 : 0;
}

inline bool StepMemo::look_up() {
    found_.shrink(0);
    missed_.clear();
    const std::uint32_t* const nodes = nodes_.data();
    const auto groups = static_cast<std::uint32_t>(groups_->groups.size());
    std::int64_t visited = 0;
    bool may_learn = true;
    for (std::uint32_t group = 0; group < groups && may_learn; ++group) {
        Link link = nodes[group];
        for (; link != unknown && link < leaf_bit; ++visited) {
            const std::uint64_t code = code_of(nodes[link]);
            link = code < nodes[link + 1] ? nodes[link + node_header + code] : unknown;
        }
        if (link > needs_stepper) {
            std::uint32_t step = link - leaf_bit;
            do {
                found_.push(std::uint64_t{steps_[step].member} << 32U | step);
            } while (!steps_[step++].is_last);
        } else if (link == unknown) {
            missed_.push_back(group);
        }
        may_learn = link != needs_stepper;
    }
    work_ += visited;
    return may_learn;
}

inline void StepMemo::replay(SuccessorSink& sink) {
    ++hits_;
    stepper_.clear_report();
    Workspace& workspace = stepper_.workspace();
    workspace.watchdog.tick_for(found_.size());
    small_sort(found_.begin(), found_.end(), std::less<>());
    workspace.clock.lap(&PhaseTimes::match);
    for (const std::uint64_t found : found_) {
        const Step& step = steps_[static_cast<std::uint32_t>(found)];
        const std::span changes = std::span(changes_).subspan(step.first_change, step.changes);
        if (!sink.accept({.action = step.action, .key = vector_.write_changed(changes, key_)})) {
            break;
        }
    }
    workspace.clock.lap(&PhaseTimes::canonise);
}

bool StepMemo::accept(const Successor& successor) {
    if (is_learnable_) {
        const std::span steps = std::span(groups_->members).first(groups_->steps);
        const auto place = [](const auto& each) { return std::pair(each.call, each.rule_code); };
        const auto member = std::ranges::lower_bound(steps, place(*successor.first_event), {}, place);
        // A step that is no member has a lower priority.
        is_learnable_ = member != steps.end() && place(*member) == place(*successor.first_event) &&
                        StateVector::is_whole_key(successor.key);
        if (is_learnable_) {
            const auto first = static_cast<std::uint32_t>(seen_changes_.size());
            vector_.append_changes(successor.key, seen_changes_);
            seen_steps_.push_back({static_cast<std::uint32_t>(member - steps.begin()), successor.action, first,
                                   static_cast<std::uint32_t>(seen_changes_.size()) - first});
        }
    }
    const bool goes_on = sink_->accept(successor);
    is_learnable_ &= goes_on;
    return goes_on;
}

void StepMemo::learn(std::uint32_t group) {
    const GuardedCommands& source = groups_->source;
    candidates_ = groups_->groups[group];
    known_fields_.clear();
    for (std::size_t place = group;;) {
        assert(nodes_[place] < leaf_bit);
        work_ += work_per_candidate * (1 + std::ssize(candidates_));
        const std::optional<FieldId> field = nodes_[place] != unknown ? nodes_[nodes_[place]] : next_field();
        if (!field) {
            nodes_[place] = add_leaf(group);
            return;
        }
        if (code_of(*field) >= most_branches) {
            return;
        }
        place = branch(place, *field, code_of(*field));
        known_fields_.insert(std::ranges::lower_bound(known_fields_, *field), *field);
        std::erase_if(candidates_, [&](std::uint32_t member) {
            const std::vector<Guard>& guards = source.commands[groups_->members[member].command].guards;
            return std::any_of(std::ranges::lower_bound(guards, *field, {}, &Guard::field),
                               std::ranges::upper_bound(guards, *field, {}, &Guard::field),
                               [&](const Guard& guard) { return !source.holds(guard, graph_); });
        });
    }
}

/// The field that most candidates guard, as it is likely to rule out the most. After those, any that one of them uses.
std::optional<FieldId> StepMemo::next_field() {
    std::map<FieldId, std::size_t> guards;
    std::optional<FieldId> used;
    bool has_transaction = false;
    for (const std::uint32_t member : candidates_) {
        const Command& command = groups_->source.commands[groups_->members[member].command];
        has_transaction |= groups_->members[member].starts_transaction;
        work_ += work_per_candidate * (4 + std::ssize(command.guards));
        for (const Guard& guard : command.guards) {
            if (!has(known_fields_, guard.field)) {
                guards[guard.field] += guard.values.span == 0 ? 2 : 1;
            }
        }
        for (const FieldSet* fields : {&command.reads, &command.writes}) {
            for (auto field = fields->begin(); !used && field != fields->end(); ++field) {
                used = has(known_fields_, *field) ? std::nullopt : std::optional(*field);
            }
        }
    }
    if (guards.empty()) {
        return has_transaction ? std::nullopt : used;
    }
    return std::ranges::max_element(guards, {}, [](const auto& entry) { return entry.second; })->first;
}

std::size_t StepMemo::branch(std::size_t place, FieldId field, std::uint64_t code) {
    const Link old = nodes_[place];
    const std::uint32_t branches = old != unknown ? nodes_[old + 1] : 0;
    if (code >= branches) {
        const auto node = static_cast<Link>(nodes_.size());
        const auto enough = static_cast<std::uint32_t>(std::bit_ceil(code + 1));
        nodes_.insert(nodes_.end(), {field, enough});
        nodes_.resize(nodes_.size() + enough, unknown);
        std::copy_n(nodes_.begin() + old + node_header, branches, nodes_.begin() + node + node_header);
        nodes_[place] = node;
    }
    return nodes_[place] + node_header + code;
}

StepMemo::Link StepMemo::add_leaf(std::uint32_t group) {
    if (std::ranges::any_of(candidates_,
                            [&](std::uint32_t member) { return groups_->members[member].starts_transaction; })) {
        return needs_stepper;
    }
    const auto first = static_cast<Link>(steps_.size());
    for (const Step& seen : seen_steps_) {
        if (groups_->members[seen.member].group == group) {
            assert(std::ranges::binary_search(candidates_, seen.member));
            steps_.push_back({seen.member, seen.action, static_cast<std::uint32_t>(changes_.size()), seen.changes});
            std::copy_n(seen_changes_.begin() + seen.first_change, seen.changes, std::back_inserter(changes_));
        }
    }
    steps_.back().is_last = true;
    return steps_.size() == first ? no_steps : leaf_bit + first;
}

}  // namespace graft::engine
