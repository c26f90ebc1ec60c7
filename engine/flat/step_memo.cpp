#include "engine/flat/step_memo.hpp"

#include <cassert>
#include <numeric>

#include "engine/canon/small_sort.hpp"
#include "engine/flat/specialiser.hpp"

namespace graft::engine {
namespace {

/// Finding the commands takes as long as expanding about so many states for each of them.
constexpr std::uint64_t states_per_command = 16;
constexpr std::uint64_t most_branches = 1024;
/// Of each of the three tables. Larger trees would be slower to walk than the rules are to match.
constexpr std::size_t most_entries = 1U << 20U;

// Work is counted in visited nodes.
constexpr std::int64_t credit = 4'000'000;
constexpr std::int64_t income_while_off = 8;
constexpr std::int64_t work_per_state = 48;
constexpr std::uint32_t work_per_outer_step = 24;
constexpr std::uint32_t work_per_inner_step = 80;
constexpr std::int64_t work_per_new_node = 8;
constexpr std::int64_t work_per_wasted_expansion = 400;

constexpr std::size_t node_header = 2;

bool commands_tell_all(const Program& program) {
    const Location& first = program.automaton->locations[program.automaton->start];
    const bool has_harmless_constraints =
        program.type_constraints.empty() ||
        (program.type_constraints.hold_if_regular() && program.grammar.settings.type_policy != Policy::remove);
    return first.status == Status::trial && first.ends_on_success && first.variables == 0 && first.transience == 0 &&
           program.removals.rules.empty() && program.properties.rules.empty() && has_harmless_constraints;
}

/// Finds out which commands can follow the members that start a recipe.
void add_later_commands(CommandGroups& groups, const Program& program, const FlatTransitions* transitions) {
    // The tracer knows nothing of control variables, and a check of confluence counts the states inside a recipe.
    if (std::ranges::none_of(groups.members, &CommandGroups::Member::is_opaque) || program.checks_confluence ||
        std::ranges::any_of(program.automaton->locations, [](const Location& at) { return at.variables != 0; })) {
        return;
    }
    const std::optional<FlatTransitions> own =
        transitions == nullptr ? flat_transitions(program, groups.source) : std::nullopt;
    transitions = own ? &*own : transitions;
    if (transitions == nullptr) {
        return;
    }
    for (CommandGroups::Member& member : groups.members) {
        if (std::exchange(member.is_opaque, false)) {
            member.later_commands = (*transitions)[transitions->of_rule_code[member.rule_code]].later_commands;
        }
    }
    for (const auto& [cell, values] : transitions->inner_guards) {
        if (groups.inner_values.empty() || groups.inner_values.back().cell != cell) {
            groups.inner_values.push_back({cell});
        }
        groups.inner_values.back().values.push_back(values.lowest);
    }
}

/// For each step, the first that can make the same event. Those of one call differ if their records name other nodes.
std::vector<std::size_t> first_with_same_event(std::span<const CommandGroups::Member> steps, const Code& code) {
    std::vector<std::size_t> firsts(steps.size());
    std::iota(firsts.begin(), firsts.end(), 0);
    for (std::size_t begin = 0, end = 0; begin < steps.size(); begin = end) {
        std::vector<const RuleCode*> rules;
        for (; end < steps.size() && steps[end].call == steps[begin].call; ++end) {
            rules.push_back(&code.rules[steps[end].rule_code]);
        }
        if (rules.front()->may_repeat) {
            std::map<std::vector<Register>, std::size_t> known;
            for (std::size_t index = begin; std::vector<Register> & constants : constants_in_records(rules, code)) {
                firsts[index] = known.try_emplace(std::move(constants), index).first->second;
                ++index;
            }
        }
    }
    return firsts;
}

std::optional<CommandGroups> command_groups(const Program& program, const FlatTransitions* transitions) {
    if (!commands_tell_all(program)) {
        return {};
    }
    std::optional<GuardedCommands> commands = transitions != nullptr ? transitions->source : guarded_commands(program);
    if (!commands) {
        return {};
    }
    CommandGroups result{.source = std::move(*commands)};
    const GuardedCommands& source = result.source;
    const Automaton& automaton = *program.automaton;
    const Location& first = automaton.locations[automaton.start];

    for (const auto [call, id] : source.of_plan.at(first.plan)) {
        const ControlStep& step = first.steps[call];
        const std::uint32_t rule_code = source.commands[id].rule_code;
        result.members.push_back(
            {call, rule_code, id, 0, step.frames.size() != 1 || automaton.locations[step.target].transience != 0});
    }
    std::ranges::sort(result.members, {}, [](const auto& member) { return std::pair(member.call, member.rule_code); });
    result.steps = result.members.size();
    add_later_commands(result, program, transitions);
    if (!program.errors.rules.empty()) {
        for (const auto [call, id] : source.of_plan.at(program.errors.plan)) {
            result.members.push_back({.command = id});
        }
    }

    // Equal events of one call count once, so the commands that can make such events must share a group.
    const std::vector<std::size_t> firsts =
        first_with_same_event(std::span(result.members).first(result.steps), program.code);
    std::map<FieldId, std::uint32_t> numbers;
    for (std::uint32_t index = 0; index < result.members.size(); ++index) {
        CommandGroups::Member& member = result.members[index];
        const Command& command = source.commands[result.members[index < result.steps ? firsts[index] : index].command];
        const std::optional<Guard> point = source.point_of(command);
        const FieldId field = point ? point->field : (command.reads.empty() ? ~FieldId{0} : command.reads.front());
        member.group = numbers.try_emplace(field, numbers.size()).first->second;
        result.groups.resize(numbers.size());
        result.groups[member.group].push_back(member.command);
    }
    return result;
}

}  // namespace

const CommandGroups* SharedCommandGroups::get() {
    std::call_once(once_, [this] { groups_ = command_groups(program_, transitions_); });
    is_known_.store(true, std::memory_order_relaxed);
    return groups_ ? &*groups_ : nullptr;
}

StepMemo::StepMemo(SharedCommandGroups& shared, Stepper& stepper, Teacher teacher)
    : shared_(shared),
      stepper_(stepper),
      teacher_(std::move(teacher)),
      graph_(stepper.workspace().graph),
      vector_(stepper.workspace().codec.vector()),
      states_before_start_(1 + states_per_command * stepper.workspace().program.code.rules.size()),
      account_(credit),
      steps_(needs_stepper - leaf_bit + 1) {}

bool StepMemo::find() {
    if (!is_applicable()) {
        account_.settle(income_while_off, 0);
        return false;
    }
    work_ = 0;
    bool is_known = look_up();
    const bool is_hit = is_known && missed_.empty() && found_.size() != 0;
    if (is_known && !missed_.empty()) {
        is_known = std::max({nodes_.size(), steps_.size(), changes_.size()}) < most_entries && observe_expansion();
        if (is_known) {
            std::ranges::for_each(missed_, [&](std::uint32_t group) { learn(group); });
            is_known = look_up() && missed_.empty();
        }
        // The caller will have to expand the state once more.
        work_ += std::exchange(tracer_->work, 0) + (is_known ? 0 : work_per_wasted_expansion);
    }
    account_.settle(is_hit ? saved_ : 0, work_);
    hits_ += is_hit ? 1 : 0;
    small_sort(found_.begin(), found_.end(), std::less<>());
    return is_known && found_.size() != 0;
}

inline bool StepMemo::is_applicable() {
    if (states_before_start_ != 0 && (--states_before_start_ == 0 || shared_.is_known())) [[unlikely]] {
        states_before_start_ = 0;
        if (groups_ = shared_.get(); groups_ != nullptr) {
            nodes_.resize(groups_->groups.size(), unknown);
            tracer_.emplace(groups_->source, stepper_.workspace());
        }
    }
    const ControlState::Summary& control = stepper_.control().summary();
    return groups_ != nullptr && account_.is_open() && graph_.is_regular() && !graph_.has_listed_edges() &&
           control.position == stepper_.workspace().program.automaton->start && control.calls == 0 &&
           !has_inner_value();
}

inline bool StepMemo::has_inner_value() const {
    return std::ranges::any_of(groups_->inner_values, [&](const CommandGroups::InnerValues& inner) {
        return std::ranges::binary_search(inner.values, graph_.cell(inner.cell));
    });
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
    std::int64_t saved = work_per_state;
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
                saved += steps_[step].work;
            } while (!steps_[step++].is_last);
        } else if (link == unknown) {
            missed_.push_back(group);
        }
        may_learn = link != needs_stepper;
    }
    work_ += visited;
    // The matcher would have read the same fields.
    saved_ = saved + visited;
    return may_learn;
}

void StepMemo::keep(std::span<const std::uint32_t> ascending_indices) {
    std::ranges::transform(ascending_indices, found_.begin(), [&](std::uint32_t index) { return found_[index]; });
    found_.shrink(ascending_indices.size());
}

void StepMemo::replay(SuccessorSink& sink) {
    stepper_.clear_report();
    Workspace& workspace = stepper_.workspace();
    workspace.watchdog.tick_for(found_.size());
    workspace.clock.lap(&PhaseTimes::match);
    for (const std::uint64_t* found = found_.begin(); found != found_.end(); ++found) {
        const Step& step = steps_[static_cast<std::uint32_t>(*found)];
        const std::span changes = std::span(changes_).subspan(step.first_change, step.changes);
        if (step.has_sibling ? (found = replay_siblings(found, sink)) == nullptr
                             : !sink.accept({.action = step.action, .key = vector_.write_changed(changes, key_)})) {
            break;
        }
    }
    workspace.clock.lap(&PhaseTimes::canonise);
}

/// The stepper sorts the ends of a recipe by their keys, and that order depends on all fields.
const std::uint64_t* StepMemo::replay_siblings(const std::uint64_t* first, SuccessorSink& sink) {
    std::size_t count = 0;
    const Step* step = nullptr;
    do {
        step = &steps_[static_cast<std::uint32_t>(first[count++])];
        sibling_keys_.resize(std::max(sibling_keys_.size(), count));
        sibling_keys_[count - 1] =
            vector_.write_changed(std::span(changes_).subspan(step->first_change, step->changes), key_);
    } while (step->has_sibling);
    const std::span keys = std::span(sibling_keys_).first(count);
    std::ranges::sort(keys);
    const auto is_accepted = [&](const std::string& key) { return sink.accept({.action = step->action, .key = key}); };
    return std::ranges::all_of(keys, is_accepted) ? first + count - 1 : nullptr;
}

bool StepMemo::observe_expansion() {
    is_learnable_ = true;
    lessons_.clear();
    seen_steps_.clear();
    seen_changes_.clear();
    seen_reads_.clear();
    reads_.clear();
    Workspace& workspace = stepper_.workspace();
    workspace.on_application = std::bind_front(&StepMemo::see_application, this);
    const std::optional<StopReason> limit = until_stopped([&] {
        // With routes, a recipe is followed to its end, even if the recipe memo knows where that is.
        const Stepper::Mode mode{.with_routes = true};
        teacher_ ? teacher_(*this, mode, reads_) : stepper_.expand(*this, mode);
    });
    workspace.on_application = nullptr;
    if (limit) {
        throw Stopped(*limit);
    }
    end_lesson();
    const StateReport& report = stepper_.report();
    return is_learnable_ && report.errors.empty() && !report.is_final && !report.diverges && !report.endless_action;
}

void StepMemo::see_application(const Event& event, const ControlState& source, const ControlState& target) {
    ++applications_;
    if (!source.is_in_recipe() && source.transience() == 0) {
        end_lesson();
        const std::span steps = std::span(groups_->members).first(groups_->steps);
        const auto place = [](const auto& each) { return std::pair(each.call, each.rule_code); };
        const auto member = std::ranges::lower_bound(steps, place(event), {}, place);
        // A step that is no member has a lower priority.
        is_learnable_ &= member != steps.end() && place(*member) == place(event);
        lessons_.push_back({static_cast<std::uint32_t>(member - steps.begin()), seen_steps_.size()});
        applications_ = 0;
    }
    is_learnable_ &= graph_.is_regular();
    if (!is_learnable_ || !target.is_in_recipe()) {
        return;
    }
    work_ += work_per_inner_step;
    if (const CommandGroups::Member& member = groups_->members[lessons_.back().member];
        std::ranges::binary_search(missed_, member.group)) {
        tracer_->trace(member.later_commands, reads_);
    }
}

void StepMemo::end_lesson() {
    seen_reads_.insert(seen_reads_.end(), reads_.members().begin(), reads_.members().end());
    reads_.clear();
    if (!lessons_.empty()) {
        lessons_.back().reads_end = seen_reads_.size();
    }
}

bool StepMemo::accept(const Successor& successor) {
    is_learnable_ = is_learnable_ && !lessons_.empty() && StateVector::is_whole_key(successor.key);
    if (is_learnable_) {
        Lesson& lesson = lessons_.back();
        if (lesson.steps++ != 0 && successor.results > 1) {
            seen_steps_.back().has_sibling = true;
        }
        const std::size_t work = work_per_outer_step + work_per_inner_step * std::exchange(applications_, 0) +
                                 (teacher_ ? work_per_outer_step / 2 + reads_.members().size() : 0);
        const auto first = static_cast<std::uint32_t>(seen_changes_.size());
        vector_.append_changes(successor.key, seen_changes_);
        seen_steps_.push_back({lesson.member, successor.action, first,
                               static_cast<std::uint32_t>(seen_changes_.size()) - first,
                               static_cast<std::uint16_t>(std::min<std::size_t>(work, UINT16_MAX))});
        work_ += work_per_outer_step;
    }
    return true;
}

void StepMemo::learn(std::uint32_t group) {
    reads_.clear();
    std::size_t place = group;
    for (; nodes_[place] != unknown; ++work_) {
        assert(nodes_[place] < leaf_bit);
        const FieldId field = nodes_[nodes_[place]];
        if (code_of(field) >= most_branches) {
            return;
        }
        reads_.add(field);
        place = branch(place, field, code_of(field));
    }
    const std::size_t known = reads_.members().size();
    tracer_->trace(groups_->groups[group], reads_);
    for (std::size_t next = 0; const Lesson& lesson : lessons_) {
        for (; next < lesson.reads_end && groups_->members[lesson.member].group == group; ++next) {
            reads_.add(seen_reads_[next]);
        }
        next = lesson.reads_end;
    }
    for (const FieldId field : reads_.members().subspan(known)) {
        work_ += work_per_new_node;
        if (code_of(field) >= most_branches) {
            return;
        }
        place = branch(place, field, code_of(field));
    }
    nodes_[place] = add_leaf(group);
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
    const auto is_own = [&](const Lesson& lesson) { return groups_->members[lesson.member].group == group; };
    // A reduction has to know of the recipes that start and then fail.
    if (std::ranges::any_of(lessons_, [&](const Lesson& lesson) {
            return is_own(lesson) && (groups_->members[lesson.member].is_opaque || lesson.steps == 0);
        })) {
        return needs_stepper;
    }
    const auto first = static_cast<Link>(steps_.size());
    for (const Lesson& lesson : lessons_) {
        for (const Step& seen : std::span(seen_steps_).subspan(lesson.first_step, is_own(lesson) ? lesson.steps : 0)) {
            steps_.emplace_back(seen).first_change = static_cast<std::uint32_t>(changes_.size());
            std::copy_n(seen_changes_.begin() + seen.first_change, seen.changes, std::back_inserter(changes_));
        }
    }
    steps_.back().is_last = true;
    return steps_.size() == first ? no_steps : leaf_bit + first;
}

}  // namespace graft::engine
