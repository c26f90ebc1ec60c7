#include "engine/flat/reduction/flat_reduction.hpp"

#include <cassert>
#include <numeric>
#include <set>

#include "engine/flat/reduction/fairness.hpp"
#include "engine/flat/reduction/stubborn_sets.hpp"
#include "engine/flat/step_memo.hpp"
#include "engine/flat/work_account.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t longest_prologue = 1000;

/// Stubborn sets are sought only while they pay. This is in the units of `Dependence::work`.
constexpr std::size_t reward_per_pruned_event = 200;

/// After so many states in a row where the reduction has changed nothing, it is tried on only a sample of the states.
constexpr std::uint64_t idle_states_before_sampling = 4096;
constexpr std::uint64_t states_per_sample = 32;

class KeyCollector final : public SuccessorSink {
public:
    bool accept(const Successor& successor) override {
        if (!successor.is_condition) {
            keys.emplace_back(successor.key);
        }
        return true;
    }

    std::vector<std::string> keys;
};

bool is_at_loop(const ControlState& control, const Program& program) {
    return control.summary().position == program.automaton->start && control.summary().calls == 0;
}

/// Makes a step into reduced steps, on one workspace.
class StepFinisher final : PrivateSteps::Listener {
public:
    StepFinisher(const FlatAnalysis& analysis, PrivacyTables& tables, Workspace& workspace)
        : dead_cells_(analysis.dead_cells),
          fuses_steps_(analysis.fuses_steps),
          workspace_(workspace),
          graph_(workspace.graph),
          private_steps_(tables, workspace) {}

    /// The graph is the step's target, and its log holds the step's edits. If it was loaded from a key instead,
    /// `source` is the vector of the state before the step.
    bool finish(Successor step, const FlatTransition* transition, const StateVector* source, SuccessorSink& sink) {
        step_ = step;
        sink_ = &sink;
        changed_.shrink(0);
        std::span<const FieldId> written = transition != nullptr ? transition->writes : std::span<const FieldId>();
        if (source != nullptr && transition != nullptr) {
            written = find_changes(*transition, *source);
        }
        unlogged_changes_ = changed_.size();
        goes_on_ = true;
        const WorkGraph::Mark mark = graph_.mark();
        if (fuses_steps_ && transition != nullptr && !transition->may_cause_error && graph_.is_regular() &&
            is_at_loop(*step.control, workspace_.program)) {
            private_steps_.run(written, *this, trail != nullptr);
        } else {
            reach(0, true);
        }
        graph_.undo(mark);
        return goes_on_;
    }

    /// See `PrivateSteps::reads`.
    void note_reads_in(IndexSet* reads) { private_steps_.reads = reads; }

    /// If set, it holds the keys of the states on the way to each step that the sink sees.
    std::vector<std::string>* trail = nullptr;
    /// It is set when a step gets private steps, or a dead cell is reset.
    bool has_changed_step = false;

private:
    void reach(std::size_t steps, bool is_end) override {
        if (trail != nullptr) [[unlikely]] {
            const WorkGraph::Mark mark = graph_.mark();
            dead_cells_.reset_all(graph_);
            trail->resize(steps);
            trail->emplace_back(workspace_.key(*step_.control));
            graph_.undo(mark);
        }
        if (!is_end || !goes_on_) {
            return;
        }
        const WorkGraph::Mark before_reset = graph_.mark();
        if (graph_.is_regular() && !dead_cells_.roots.empty()) {
            reset_dead_cells();
        }
        has_changed_step |= steps != 0 || graph_.mark() != before_reset;
        step_.key = workspace_.key(*step_.control);
        goes_on_ = sink_->accept(step_);
    }

    /// A recipe can write much more than it does in one run. Returns the fields that may have changed.
    std::span<const FieldId> find_changes(const FlatTransition& recipe, const StateVector& source) {
        const std::span<const std::uint64_t> codes = workspace_.codec.vector().codes();
        written_.clear();
        for (const FieldId field : recipe.writes) {
            if (field >= codes.size()) {
                written_.push_back(field);
            } else if (codes[field] != source.codes()[field] || (recipe.point && recipe.point->field == field)) {
                written_.push_back(field);
                note_change(field, source.loaded_value(field));
            }
        }
        return written_;
    }

    void note_change(CellId cell, Word old) {
        const DeadCells::OfCell& known = dead_cells_.of_cell[cell];
        // A counter is empty only halfway through an assignment.
        if (known.counter != DeadCells::never || (!known.dead_at.empty() && old != nothing)) {
            changed_.push({cell, old});
        }
    }

    void reset_dead_cells() {
        changed_.shrink(unlogged_changes_);
        for (const WorkGraph::Edit& edit : graph_.edits_since(0)) {
            if (edit.kind == WorkGraph::Edit::Kind::cell_changed) {
                note_change(edit.node, edit.detail);
            }
        }
        for (const auto& [cell, old] : changed_) {
            dead_cells_.reset_after(cell, old, graph_, private_steps_.reads);
        }
    }

    const DeadCells& dead_cells_;
    bool fuses_steps_;
    Workspace& workspace_;
    WorkGraph& graph_;
    PrivateSteps private_steps_;

    // Of the step under way.
    Successor step_;
    SuccessorSink* sink_ = nullptr;
    Stack<std::pair<CellId, Word>> changed_;  ///< The cells whose change can kill one, with their old values.
    std::size_t unlogged_changes_ = 0;        ///< So many of those come before the graph's log.
    FieldSet written_;
    bool goes_on_ = true;
};

class FlatSpace final : public StateSpace {
public:
    FlatSpace(const MachineSpace& whole, FlatAnalysis known, const Preserved::Fairness& fairness)
        : StateSpace(whole.machine()),
          full(whole.machine()),
          analysis(std::move(known)),
          groups(analysis.transitions),
          fair_actions(fairness.actions_of ? std::make_unique<FairActionsByCounter>(fairness) : nullptr) {
        if (full.command_groups() != nullptr && !fair_actions) {
            command_groups = std::make_unique<SharedCommandGroups>(machine().program(), &analysis.transitions);
        }
    }

    [[nodiscard]] std::unique_ptr<Expander> expander(const Request& request, const Watchdog& watchdog) const override;
    [[nodiscard]] std::vector<std::string> machine_path(std::vector<std::string> keys) const override;
    [[nodiscard]] bool needs_cycle_proviso() const override { return true; }

    /// Its recipe memo is not shared with other searches, so each graph inside a recipe is first met by a reducer.
    MachineSpace full;
    FlatAnalysis analysis;
    TransitionGroups groups;
    std::unique_ptr<FairActionsByCounter> fair_actions;   ///< Null without fairness.
    std::unique_ptr<SharedCommandGroups> command_groups;  ///< Null if steps are not to be remembered.
};

/// Reduces the steps of the state that a stepper has loaded.
class FlatReducer final : public SuccessorSink, public EventChooser {
public:
    FlatReducer(const FlatSpace& space, Stepper& stepper)
        : transitions_(space.analysis.transitions),
          stepper_(stepper),
          program_(stepper.workspace().program),
          dependence_(transitions_, program_),
          tables_(transitions_, space.groups, dependence_),
          stubborn_sets_(transitions_, dependence_, stepper.workspace()),
          finisher_(space.analysis, tables_, stepper.workspace()),
          account_(space.analysis.credit_for_stubborn_sets),
          is_enabled_(transitions_.all.size()) {
        if (!program_.automaton->sites.empty()) {
            recipe_ends_ = std::make_unique<RecipeEnds>(space.analysis, tables_, stepper.workspace());
        }
    }

    /// True if it has left steps out.
    bool expand(SuccessorSink& sink, Stepper::Mode mode, bool may_prune) {
        sink_ = &sink;
        has_pruned_ = has_step_ = has_irregular_step_ = is_second_pass_ = false;
        mode.with_keys = false;
        mode.chooser = may_prune && is_at_loop(stepper_.control(), program_) ? this : nullptr;
        has_chosen_ = false;
        stepper_.expand(*this, mode);
        // Recipes can fail, and a step that overflows a cell is an error that could hide others.
        if (has_pruned_ && (!has_step_ || has_irregular_step_)) {
            has_pruned_ = false;
            is_second_pass_ = true;
            mode.chooser = nullptr;
            stepper_.expand(*this, mode);
        }
        return has_pruned_;
    }

    /// Expands the state in full for a memo, which learns the steps with their private steps and resets.
    void teach(SuccessorSink& memo, const Stepper::Mode& mode, IndexSet& reads) {
        for_each_finisher([&](StepFinisher& finisher) { finisher.note_reads_in(&reads); });
        expand(memo, mode, false);
        for_each_finisher([&](StepFinisher& finisher) { finisher.note_reads_in(nullptr); });
    }

    /// Leaves out some of the steps that the memo has found. True if it has.
    bool prune(StepMemo& memo) {
        const bool has_pruned = choose_among(memo.size(), [&](std::size_t index) { return memo.rule_code(index); });
        if (has_pruned) {
            memo.keep(chosen_);
        }
        return has_pruned;
    }

    /// Whether any step since the last call has differed from the machine's.
    bool take_has_changed_step() {
        bool has_changed = false;
        for_each_finisher(
            [&](StepFinisher& finisher) { has_changed |= std::exchange(finisher.has_changed_step, false); });
        return has_changed;
    }

    void keep_trail(std::vector<std::string>& trail) {
        for_each_finisher([&](StepFinisher& finisher) { finisher.trail = &trail; });
    }

private:
    /// The ends of a recipe come as keys, so they are finished on a graph of their own.
    struct RecipeEnds {
        RecipeEnds(const FlatAnalysis& analysis, PrivacyTables& tables, const Workspace& main)
            : workspace(main.program, main.watchdog),
              control(*main.program.automaton),
              finisher(analysis, tables, workspace) {}

        Workspace workspace;
        ControlState control;
        StepFinisher finisher;
    };

    void for_each_finisher(const std::function<void(StepFinisher&)>& visit) {
        visit(finisher_);
        if (recipe_ends_) {
            visit(recipe_ends_->finisher);
        }
    }

    std::span<const std::uint32_t> choose(Workspace& workspace, std::size_t first) override {
        // If the stubborn set has failed, the lower priorities must not be tried in place of the other steps.
        const std::size_t count = has_pruned_ ? 0 : workspace.events.size() - first;
        if (!std::exchange(has_chosen_, true) &&
            choose_among(count, [&](std::size_t index) { return workspace.events[first + index].rule_code; })) {
            has_pruned_ = true;
        } else {
            chosen_.resize(count);
            std::iota(chosen_.begin(), chosen_.end(), 0);
        }
        return chosen_;
    }

    /// True if some of the events are enough. Those are then in `chosen_`.
    template <typename RuleCodeOf>
    bool choose_among(std::size_t count, const RuleCodeOf& rule_code_of) {
        if (count < 2) {
            return false;
        }
        const std::int64_t work_before = dependence_.work;
        std::size_t pruned = 0;
        if (account_.allowance() > 0 && stepper_.workspace().graph.is_regular()) {
            of_event_.resize(count);
            for (std::size_t index = 0; index < count; ++index) {
                of_event_[index] = transitions_.of_rule_code[rule_code_of(index)];
            }
            pruned = keep_stubborn_set() ? count - chosen_.size() : 0;
        }
        account_.settle(static_cast<std::int64_t>(count + pruned * reward_per_pruned_event),
                        dependence_.work - work_before);
        return pruned != 0;
    }

    bool keep_stubborn_set() {
        enabled_.clear();
        bool are_possible = true;
        for (const TransitionId id : of_event_) {
            are_possible &= transitions_[id].is_possible;
            if (std::exchange(is_enabled_[id], 1) == 0) {
                enabled_.emplace_back(id);
            }
        }
        const StubbornSets::Members kept =
            are_possible && enabled_.size() > 1 ? stubborn_sets_.find(enabled_, account_.allowance()) : 0;
        for (std::size_t index = 0; index < enabled_.size(); ++index) {
            is_enabled_[enabled_[index]] = index < 64 && (kept >> index & 1U) != 0 ? 1 : 0;
        }
        if (kept == 0) {
            return false;
        }
        chosen_.clear();
        for (std::uint32_t index = 0; index < of_event_.size(); ++index) {
            if (is_enabled_[of_event_[index]] != 0) {
                chosen_.emplace_back(index);
            }
        }
        std::ranges::for_each(enabled_, [&](TransitionId id) { is_enabled_[id] = 0; });
        return true;
    }

    bool accept(const Successor& successor) override {
        if (successor.is_condition) {
            assert(successor.is_loop);
            return is_second_pass_ || sink_->accept(successor);
        }
        has_step_ = true;
        const TransitionId id = transitions_.of_rule_code[successor.first_event->rule_code];
        const FlatTransition* transition = id != FlatTransitions::none ? &transitions_[id] : nullptr;
        if (successor.key.empty()) {
            has_irregular_step_ |= !stepper_.workspace().graph.is_regular();
            return finisher_.finish(successor, transition, nullptr, *sink_);
        }
        Successor end = successor;
        end.control = &recipe_ends_->control;
        recipe_ends_->workspace.codec.read(successor.key, recipe_ends_->control);
        has_irregular_step_ |= !recipe_ends_->workspace.graph.is_regular();
        return recipe_ends_->finisher.finish(end, transition, &stepper_.workspace().codec.vector(), *sink_);
    }

    const FlatTransitions& transitions_;
    Stepper& stepper_;
    const Program& program_;
    Dependence dependence_;
    PrivacyTables tables_;
    StubbornSets stubborn_sets_;
    StepFinisher finisher_;
    std::unique_ptr<RecipeEnds> recipe_ends_;
    WorkAccount account_;
    std::vector<std::uint8_t> is_enabled_;  ///< All zero between calls.
    std::vector<TransitionId> of_event_;
    std::vector<TransitionId> enabled_;
    std::vector<std::uint32_t> chosen_;

    // Of the expansion under way.
    SuccessorSink* sink_ = nullptr;
    bool has_chosen_ = false;
    bool has_pruned_ = false;
    bool has_step_ = false;
    bool has_irregular_step_ = false;
    bool is_second_pass_ = false;
};

class FlatExpander final : public MachineExpander {
public:
    FlatExpander(const FlatSpace& space, const StateSpace::Request& request, const Watchdog& watchdog)
        : MachineExpander(space.full, request, watchdog), space_(space), reducer_(space, stepper()) {
        if (space.command_groups) {
            memo_.emplace(*space.command_groups, stepper(), std::bind_front(&FlatReducer::teach, &reducer_));
        }
    }

private:
    /// Sees the steps that are enabled, for fairness, and passes them on if it has a sink.
    class StepWatcher final : public engine::SuccessorSink {
    public:
        StepWatcher(FlatExpander& expander, engine::SuccessorSink* sink) : expander_(expander), sink_(sink) {}

        bool accept(const Successor& step) override {
            if (!step.is_condition) {
                KindRecord* const kind = expander_.kind_of(step);
                expander_.check_fair_actions(step, kind);
                sink_ == nullptr ? expander_.note_enabled(kind) : void();
            }
            return sink_ == nullptr || sink_->accept(step);
        }

    private:
        FlatExpander& expander_;
        engine::SuccessorSink* sink_;
    };

    bool offer_steps(engine::SuccessorSink& sink, const Stepper::Mode& mode, Extent extent) override {
        if (!space_.fair_actions) {
            return offer_reduced_steps(sink, mode, extent);
        }
        StepWatcher taken(*this, &sink);
        const bool is_reduced = offer_reduced_steps(taken, mode, extent);
        if (is_reduced) {
            StepWatcher all(*this, nullptr);
            stepper().expand(all, {.with_keys = false, .with_details = mode.with_details});
        }
        return is_reduced;
    }

    void check_fair_actions(const Successor& step, const KindRecord* kind) {
        const FlatTransitions& transitions = space_.analysis.transitions;
        const TransitionId id = transitions.of_rule_code[step.first_event->rule_code];
        last_kinds_.resize(transitions.all.size());
        if (id != FlatTransitions::none && transitions[id].point && std::exchange(last_kinds_[id], kind) != kind &&
            checked_kinds_.emplace(id, kind).second) {
            space_.fair_actions->note(transitions[id].point->field, kind->kind);
        }
    }

    bool offer_reduced_steps(engine::SuccessorSink& sink, const Stepper::Mode& mode, Extent extent) {
        bool& has_met_irregular_graph = stepper().workspace().matcher.has_met_irregular_graph;
        has_met_irregular_graph = false;
        bool has_pruned = false;
        if (memo_ && !mode.with_details && memo_->find()) {
            has_pruned = extent == Extent::reduced && reducer_.prune(*memo_);
            memo_->replay(sink);
        } else if (!space_.fair_actions && ++idle_states_ > idle_states_before_sampling &&
                   idle_states_ % states_per_sample != 0) {
            stepper().expand(sink, mode);
        } else {
            has_pruned = reducer_.expand(sink, mode, extent == Extent::reduced);
            idle_states_ = reducer_.take_has_changed_step() || has_pruned ? 0 : idle_states_;
        }
        if (has_met_irregular_graph) {
            throw ReductionFailed("a value has left the range that the reduction had counted on");
        }
        return has_pruned;
    }

    const FlatSpace& space_;
    FlatReducer reducer_;
    std::optional<StepMemo> memo_;
    std::vector<const KindRecord*> last_kinds_;  ///< By transition. It spares nearly every look-up in the next.
    std::set<std::pair<TransitionId, const KindRecord*>> checked_kinds_;
    std::uint64_t idle_states_ = 0;
};

/// Copies the trail of the step that leads to a key.
class TrailFinder final : public SuccessorSink {
public:
    bool accept(const Successor& successor) override {
        const bool is_wanted = !successor.is_condition && successor.key == wanted;
        if (is_wanted && (found.empty() || trail.size() < found.size())) {
            found = trail;
        }
        return true;
    }

    std::string_view wanted;
    std::vector<std::string> trail;
    std::vector<std::string> found;
};

std::unique_ptr<Expander> FlatSpace::expander(const Request& request, const Watchdog& watchdog) const {
    return std::make_unique<FlatExpander>(*this, request, watchdog);
}

std::vector<std::string> FlatSpace::machine_path(std::vector<std::string> keys) const {
    Stepper stepper(machine().program(), Watchdog(Limits{}), nullptr);
    FlatReducer reducer(*this, stepper);
    TrailFinder finder;
    reducer.keep_trail(finder.trail);
    const auto steps_from = [&](const std::string& key) {
        KeyCollector next;
        stepper.load(key);
        stepper.expand(next, {});
        return std::move(next.keys);
    };
    const auto without_dead_cells = [&](const std::string& key) {
        stepper.load(key);
        analysis.dead_cells.reset_all(stepper.workspace().graph);
        std::string result(stepper.workspace().key(stepper.control()));
        stepper.workspace().graph.undo(0);
        return result;
    };
    // Initial states are real. From there, each state of the trails stands for a real one with other dead cells.
    std::vector<std::string> path(keys.begin(), keys.begin() + (keys.empty() ? 0 : 1));
    for (std::size_t index = 1; index < keys.size(); ++index) {
        finder.wanted = keys[index];
        finder.found.clear();
        stepper.load(keys[index - 1]);
        reducer.expand(finder, {}, false);
        if (finder.found.empty() && std::ranges::count(steps_from(keys[index - 1]), keys[index]) != 0) {
            finder.found = {without_dead_cells(keys[index])};  // The step was taken while the reduction was idle.
        }
        if (finder.found.empty()) {  // A run that has ended, or a condition's loop.
            assert(keys[index] == keys[index - 1]);
            path.push_back(path.back());
        }
        for (const std::string& wanted : finder.found) {
            const std::vector<std::string> real = steps_from(path.back());
            const auto next = std::ranges::find(real, wanted, without_dead_cells);
            if (next == real.end()) {
                throw std::logic_error("a step of the reduced search cannot be replayed");
            }
            path.push_back(*next);
        }
    }
    return path;
}

/// Loads the state that every run passes before its first choice, such as the one in which all processes have been
/// started. False if there are several initial states.
bool load_end_of_prologue(Stepper& stepper) {
    KeyCollector next;
    stepper.find_initial_states(next, {});
    std::string key;
    for (std::size_t steps = 0; next.keys.size() == 1 && steps < longest_prologue; ++steps) {
        key = std::move(next.keys.front());
        next.keys.clear();
        stepper.load(key);
        stepper.expand(next, {});
        if (!stepper.report().errors.empty() || stepper.report().diverges) {
            break;
        }
    }
    if (!key.empty()) {
        stepper.load(key);
    }
    return !key.empty();
}

}  // namespace

std::optional<FlatAnalysis> analyse_flat(const MachineSpace& full) {
    const Program& program = full.machine().program();
    std::optional<GuardedCommands> commands = guarded_commands(program);
    std::optional<FlatTransitions> transitions =
        commands ? flat_transitions(program, std::move(*commands)) : std::nullopt;
    if (!transitions) {
        return {};
    }
    // The search itself will meet whatever limit ends this.
    Stepper stepper(program, Watchdog({.timeout = 1, .max_recipe_steps = 100'000}), nullptr);
    stepper.load_start();
    const bool starts_regular = stepper.workspace().graph.is_regular();
    bool has_prologue = false;
    until_stopped([&] { has_prologue = load_end_of_prologue(stepper); });
    if (!starts_regular || stepper.workspace().matcher.has_met_irregular_graph) {
        return {};
    }
    transitions->index(has_prologue && stepper.workspace().graph.is_regular() ? &stepper.workspace().graph : nullptr);
    DeadCells dead_cells(transitions->source, program.layout.cells);
    return FlatAnalysis{std::move(*transitions), std::move(dead_cells)};
}

bool restrict_for_fairness(FlatAnalysis& analysis, const Program& program) {
    make_enablers_visible(analysis.transitions, program);
    // Fairness must see the step of each process, and what a step is called may show a dead cell.
    analysis.fuses_steps = false;
    analysis.dead_cells.roots.clear();
    return !std::ranges::all_of(analysis.transitions.all, &FlatTransition::is_visible);
}

std::unique_ptr<StateSpace> reduced_flat_space(const MachineSpace& full, FlatAnalysis analysis,
                                               const Preserved::Fairness& fairness) {
    return std::make_unique<FlatSpace>(full, std::move(analysis), fairness);
}

}  // namespace graft::engine
