#include "engine/space/dynamic/reduction.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <set>

#include "base/components.hpp"
#include "engine/space/dynamic/persistent_sets.hpp"
#include "engine/space/dynamic/subspace.hpp"
#include "engine/watchdog.hpp"

namespace graft::engine {
namespace {

/// A state takes many times the memory that it does in a search, and the search beside this one needs some too.
std::uint64_t most_bytes(const Limits& limits) {
    return std::min(std::uint64_t{4} << 30U, limits.max_memory.value_or(UINT64_MAX) / 3);
}

}  // namespace

/// A depth-first search that checks each strongly connected component when it is complete, and goes through it again
/// if a set has to change. Tarjan's algorithm is written out here, as the graph changes under it.
class DynamicReduction::Search {
public:
    Search(std::function<std::unique_ptr<Expander>(const Watchdog&)> accesses, const Preserved& preserved,
           const Limits& limits)
        : make_expander_(std::move(accesses)),
          watchdog_(limits),
          keeps_runs_(preserved.runs != Preserved::Runs::none),
          // A fair run stays fair if finitely many steps change places. With more than weak fairness to processes,
          // nothing else is known to keep it so.
          expands_cycles_(preserved.fairness.actions_of && !preserved.fairness.is_only_that),
          may_starve_sets_(preserved.fairness.actions_of && !preserved.fairness.covers_owners),
          // Fairness must see each moment at which an agent is blocked.
          uses_blockers_(!preserved.fairness.actions_of) {}

    /// Whether it is done.
    bool run(std::uint64_t steps) {
        if (!expander_) {
            expander_ = make_expander_(watchdog_);
            start();
        }
        while (tried_steps_ < steps) {
            watchdog_.tick();
            if (must_start_again_) {
                start();
            } else if (!path_.empty()) {
                advance();
            } else if (const auto open = std::ranges::find(initial_, false, [&](Id id) { return states_[id].is_done; });
                       open != initial_.end()) {
                enter(*open);
            } else {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] std::uint64_t expanded() const { return expanded_; }

    /// The share of the steps so far that it has left out. It counts only as far as their targets are left out too.
    [[nodiscard]] double saved_share() const {
        const auto rest = [](std::uint64_t part, std::uint64_t whole) {
            return whole == 0 ? 0 : 1 - static_cast<double>(part) / static_cast<double>(whole);
        };
        return std::min(rest(kept_steps_, seen_steps_ + untried_steps_),
                        rest(expanded_, states_.size() + untried_steps_));
    }

    /// How many steps it can try in the time that the ordinary search takes for one. Both write a key for each step,
    /// but this one also has a fixed cost that is like a long key's.
    [[nodiscard]] double relative_speed() const {
        const auto key_bytes = static_cast<double>(states_.empty() ? 100 : states_.back().key.size());
        return key_bytes / (2.5 * key_bytes + 300);
    }

    Subspace result() && {
        Subspace result{std::move(numbers_)};
        for (State& state : states_) {
            result.states.push_back({!state.is_full, std::move(state.targets)});
        }
        return result;
    }

private:
    using Id = std::uint32_t;
    static constexpr std::uint32_t unvisited = ~0U;
    /// A guess, since those steps are not even tried.
    static constexpr std::uint64_t steps_saved_by_a_promise = 8;
    /// An estimate, without the future.
    static constexpr std::uint64_t bytes_per_state = 5000;
    /// Where a run can put off a set for ever, the steps on cycles write this and all sets read it.
    static constexpr StatePart endless_run{.label = 1, .kind = StatePart::Kind::control};

    struct State {
        std::string_view key;
        std::shared_ptr<const Accesses> accesses;  ///< Until it is done.
        std::vector<Accesses::Agent> agents;
        std::vector<PartFact> facts;
        std::vector<Id> targets;  ///< Per step. Once it is done, those of the set's steps.
        AttemptSet set;
        Future future;
        std::uint32_t index = unvisited;  ///< In `stack_`.
        std::uint32_t full_before = 0;    ///< How many full states come before it on the path.
        bool has_promised_step = false;   ///< That is its last, and later agents have not been tried.
        bool is_full = false;
        bool must_be_full = false;
        bool is_on_path = false;
        bool is_done = false;
    };
    struct Frame {
        Id state = 0;
        std::vector<Id> open;  ///< The targets that are left.
        std::uint32_t lowest = unvisited;
    };

    void start() {
        must_start_again_ = false;
        ignored_writes_.clear();
        chooser_.forget();
        numbers_.clear();
        states_.clear();
        path_.clear();
        stack_.clear();
        expanded_ = future_bytes_ = seen_steps_ = kept_steps_ = untried_steps_ = 0;
        scratch_.truncate(0);
        expander_->add_initial_states(scratch_);
        initial_ = number_targets();
    }

    std::vector<Id> number_targets() {
        std::vector<Id> targets;
        for (std::size_t step = 0; step < scratch_.steps.size(); ++step) {
            const auto [entry, is_new] = numbers_.try_emplace(std::string(scratch_.key(step)), states_.size());
            if (is_new) {
                states_.push_back({entry->first});
            }
            targets.push_back(entry->second);
        }
        return targets;
    }

    void expand(State& state, Extent extent) {
        expanded_ += state.accesses ? 0 : 1;
        if (expanded_ > watchdog_.limits().max_states.value_or(UINT64_MAX) ||
            expanded_ * bytes_per_state + future_bytes_ > most_bytes(watchdog_.limits())) {
            throw Stopped(StopReason::max_states);
        }
        scratch_.truncate(0);
        expander_->expand(state.key, may_starve_sets_ ? Extent::all : extent, scratch_);
        state.has_promised_step = scratch_.states.front().is_reduced;
        must_start_again_ |= state.has_promised_step && !std::exchange(relies_on_promises_, true);
        state.agents.clear();
        state.accesses = std::move(scratch_.accesses.front());
        state.facts = state.accesses->facts;
        state.targets = number_targets();
        must_start_again_ |= state.accesses->has_new_statement && is_at_outset();
        if (state.accesses->attempts.size() >= FutureAccess::no_observer) {
            throw Untraceable("a state has too many agents");
        }
        for (const Accesses::Attempt& attempt : state.accesses->attempts) {
            state.agents.push_back(attempt.agent);
            for (const StatePart part : attempt.reads) {
                if (is_seldom_read(part) && read_kinds_.emplace(part.kind, part.label).second) {
                    must_start_again_ |= ignored_writes_.contains({part.kind, part.label});
                }
            }
        }
        tried_steps_ += 1 + state.targets.size();
        watchdog_.tick(std::ssize(state.targets));
    }

    /// Once the expander knows more, the sets so far are needlessly large. Redoing them pays if they are few.
    [[nodiscard]] bool is_at_outset() const { return expanded_ <= 2 * longest_path_; }

    /// Each new edge writes several such parts. They stay out of the futures until the first of their kind is read.
    static bool is_seldom_read(StatePart part) { return part.kind >= StatePart::Kind::in; }

    /// Calls `visit(attempt, step)` on each step of the state's set.
    static void for_each_step(const State& state, const auto& visit) {
        for (std::size_t index = state.set.find_first(); index != AttemptSet::npos;
             index = state.set.find_next(index)) {
            const Accesses::Attempt& attempt = state.accesses->attempts[index];
            for (std::size_t step = attempt.first_step; step < attempt.first_step + attempt.steps; ++step) {
                visit(index, step);
            }
        }
    }

    static std::vector<Id> targets_of_set(const State& state) {
        std::vector<Id> targets;
        for_each_step(state, [&](std::size_t, std::size_t step) { targets.push_back(state.targets[step]); });
        return targets;
    }

    void make_full(State& state) {
        if (!state.accesses || state.has_promised_step) {
            expand(state, Extent::all);
        }
        state.set = ~AttemptSet(state.agents.size());
        state.is_full = true;
    }

    void choose_set(State& state) {
        if (!state.accesses) {
            expand(state, Extent::reduced);
        }
        if (state.has_promised_step) {
            state.set = AttemptSet(state.agents.size());
            state.set.set(static_cast<std::size_t>(std::ranges::find_if(state.accesses->attempts,
                                                                        [](const Accesses::Attempt& attempt) {
                                                                            return attempt.is_promised &&
                                                                                   !attempt.is_visible;
                                                                        }) -
                                                   state.accesses->attempts.begin()));
            untried_steps_ += steps_saved_by_a_promise;
        } else {
            state.set = relies_on_promises_ ? ~AttemptSet(state.agents.size()) : chooser_.choose(*state.accesses);
        }
        state.is_full = !state.has_promised_step && state.set.all();
    }

    void enter(Id id) {
        State& state = states_[id];
        state.must_be_full ? make_full(state) : choose_set(state);
        const State* const parent = path_.empty() ? nullptr : &states_[path_.back().state];
        state.full_before = parent == nullptr ? 0 : parent->full_before + (parent->is_full ? 1 : 0);
        state.is_on_path = true;
        state.index = static_cast<std::uint32_t>(stack_.size());
        stack_.push_back(id);
        path_.push_back({id, targets_of_set(state)});
        longest_path_ = std::max<std::uint64_t>(longest_path_, path_.size());
        seen_steps_ += state.targets.size();
        kept_steps_ += path_.back().open.size();
    }

    void advance() {
        Frame& frame = path_.back();
        if (frame.open.empty()) {
            leave();
            return;
        }
        State& state = states_[frame.state];
        const State& target = states_[frame.open.back()];
        if (!target.is_done && target.index == unvisited) {
            enter(frame.open.back());
            return;
        }
        frame.open.pop_back();
        frame.lowest = std::min(frame.lowest, target.index);
        // This breaks most cycles of reduced states at once, and so spares `keeps_proviso` a round.
        if (keeps_runs_ && target.is_on_path && !state.is_full && target.full_before == state.full_before) {
            make_full(state);
            frame.open = state.targets;
        }
    }

    void leave() {
        State& state = states_[path_.back().state];
        const std::uint32_t lowest = path_.back().lowest;
        const std::uint32_t first = state.index;
        state.is_on_path = false;
        path_.pop_back();
        if (lowest < first) {
            path_.back().lowest = std::min(path_.back().lowest, lowest);
            return;
        }
        const std::span<const Id> component = std::span(stack_).subspan(first);
        const bool has_cycle = lowest == first;
        const bool holds = (!has_cycle || keeps_proviso(component)) &&
                           (relies_on_promises_ || has_persistent_sets(component, has_cycle));
        for (const Id id : component) {
            State& member = states_[id];
            member.index = unvisited;
            member.is_done = holds;
            if (holds) {
                member.targets = targets_of_set(member);
                member.accesses.reset();
                future_bytes_ += member.future.capacity() * sizeof(FutureAccess);
            } else {
                member.future = {};
            }
        }
        stack_.resize(first);
    }

    /// Every state must lead to a full one. To keep runs, every cycle must have one.
    bool keeps_proviso(std::span<const Id> component) {
        const auto is_full = [&](Id id) { return states_[id].is_full; };
        if (expands_cycles_) {
            std::ranges::for_each(component, [&](Id id) { states_[id].must_be_full = true; });
            return std::ranges::all_of(component, is_full);
        }
        if (keeps_runs_) {
            return breaks_no_cycle(component);
        }
        const auto leads_out = [&](Id id) {
            return std::ranges::any_of(targets_of_set(states_[id]), [&](Id target) { return states_[target].is_done; });
        };
        const bool holds = std::ranges::any_of(component, is_full) || std::ranges::any_of(component, leads_out);
        states_[component.front()].must_be_full |= !holds;
        return holds;
    }

    /// Otherwise a state on each cycle of reduced states is full from now on.
    bool breaks_no_cycle(std::span<const Id> component) {
        const std::uint32_t first = states_[component.front()].index;
        std::vector<std::vector<Id>> targets(component.size());
        for (const Id id : component) {
            for (const Id target : states_[id].is_full ? std::vector<Id>() : targets_of_set(states_[id])) {
                if (!states_[target].is_done) {
                    targets[states_[id].index - first].push_back(states_[target].index - first);
                }
            }
        }
        bool is_acyclic = true;
        ComponentFinder(component.size())
            .split_all(
                [&](Id node, ComponentFinder::EdgePosition& at) {
                    return at.edge < targets[node].size() ? std::optional(targets[node][at.edge++]) : std::nullopt;
                },
                [&](std::span<const Id> nodes, bool has_cycle) {
                    states_[component[nodes.front()]].must_be_full |= has_cycle;
                    is_acyclic &= !has_cycle;
                });
        return is_acyclic;
    }

    bool has_persistent_sets(std::span<const Id> component, bool has_cycle) {
        for (bool has_grown = true; has_grown; has_grown &= has_cycle) {
            has_grown = false;
            for (auto id = component.rbegin(); id != component.rend(); ++id) {
                has_grown |= extend_future(states_[*id], has_cycle);
            }
            tried_steps_ += has_cycle ? component.size() / 4 : 0;
        }
        bool holds = true;
        for (const Id id : component) {
            holds &= states_[id].is_full || is_persistent(states_[id]);
        }
        return holds;
    }

    void add_own_accesses(const State& state, bool is_on_cycle) {
        for (std::size_t index = state.set.find_first(); index != AttemptSet::npos;
             index = state.set.find_next(index)) {
            const Accesses::Attempt& attempt = state.accesses->attempts[index];
            const bool is_observer = attempt.agent.observer != 0;
            const std::uint32_t observer = is_observer ? static_cast<std::uint32_t>(index) : FutureAccess::no_observer;
            const Needs needs{is_observer ? 0 : mover_bit(index), attempt.blockers};
            for (const StatePart part : attempt.reads) {
                const bool is_context = std::ranges::binary_search(attempt.context, part);
                gathered_.emplace_back(part, false, observer, is_context ? Needs{needs.movers} : needs);
            }
            // In the runs that are left out, the agent may wait for any of these.
            for_each_bit(attempt.blockers, [&](std::size_t bit) {
                gathered_.emplace_back(state.facts[bit].part, false, observer, needs);
            });
            for (const StatePart part : attempt.writes) {
                if (!is_seldom_read(part) || read_kinds_.contains({part.kind, part.label})) {
                    gathered_.emplace_back(part, true, observer, needs);
                } else {
                    ignored_writes_.emplace(part.kind, part.label);
                }
            }
            if (may_starve_sets_ && is_on_cycle && attempt.steps != 0) {
                gathered_.emplace_back(endless_run, true, observer, needs);
            }
        }
    }

    /// Whether it has grown.
    bool extend_future(State& state, bool is_on_cycle) {
        gathered_ = state.future;
        add_own_accesses(state, is_on_cycle);
        for_each_step(state, [&](std::size_t attempt, std::size_t step) {
            const State& target = states_[state.targets[step]];
            const StepBack back(*state.accesses, step, target.agents, target.facts);
            back.add_runs_with_step(target.future, attempt, gathered_);
            if (!state.is_full) {
                back.add_runs_without(target.future, state.set, gathered_);
            }
        });
        watchdog_.tick_for(gathered_.size());
        minimiser_.minimise(gathered_, least_);
        const bool has_grown = least_ != state.future;
        state.future = least_;
        return has_grown;
    }

    void note_conflicts(const State& state, const Future& races) {
        std::vector<StatePart> parts;
        for (const FutureAccess& race : races) {
            if (race.observer() == FutureAccess::no_observer) {
                parts.push_back(race.part());
            }
        }
        must_start_again_ |= uses_blockers_ && expander_->note_conflicts(state.key, parts) && is_at_outset();
    }

    /// If the set is not, the next choice for this state is another.
    bool is_persistent(State& state) {
        std::vector<StatePart> reads{endless_run};
        std::vector<StatePart> writes;
        std::uint64_t enabled = 0;
        for (std::size_t index = 0; index < state.set.size(); ++index) {
            const Accesses::Attempt& attempt = state.accesses->attempts[index];
            enabled |= attempt.steps != 0 ? mover_bit(index) : 0;
            if (state.set[index]) {
                reads.insert(reads.end(), attempt.reads.begin(), attempt.reads.end());
                writes.insert(writes.end(), attempt.writes.begin(), attempt.writes.end());
            }
        }
        std::ranges::sort(reads);
        std::ranges::sort(writes);
        gathered_.clear();
        for_each_step(state, [&](std::size_t, std::size_t step) {
            const State& target = states_[state.targets[step]];
            StepBack(*state.accesses, step, target.agents, target.facts)
                .add_runs_without(target.future, state.set, gathered_);
        });
        const FactSet lasting = lasting_facts(*state.accesses, gathered_);
        std::erase_if(gathered_, [&](const FutureAccess& access) {
            return (access.needs.blockers & lasting) != 0 ||
                   !std::ranges::binary_search(access.is_write() ? reads : writes, access.part());
        });
        if (gathered_.empty()) {
            return true;
        }
        note_conflicts(state, gathered_);
        const auto race = gathered_.begin();
        // The run that leads to the race begins with a step of one of its movers.
        const std::uint64_t movers = race->needs.movers;
        if (const std::uint64_t suspects = (movers & enabled) != 0 ? movers & enabled : movers) {
            chooser_.learn(*state.accesses, state.set, static_cast<std::size_t>(std::countr_zero(suspects)));
        } else if (race->observer() != FutureAccess::no_observer) {
            chooser_.learn(*state.accesses, state.set, race->observer());
        } else {
            state.must_be_full = true;
        }
        return false;
    }

    std::function<std::unique_ptr<Expander>(const Watchdog&)> make_expander_;
    Watchdog watchdog_;
    bool keeps_runs_;
    bool expands_cycles_;
    bool may_starve_sets_;
    bool uses_blockers_;
    std::unique_ptr<Expander> expander_;
    PersistentSetChooser chooser_;

    std::unordered_map<std::string, Id> numbers_;
    std::deque<State> states_;
    std::vector<Id> initial_;
    std::vector<Frame> path_;
    std::vector<Id> stack_;  ///< The states whose component is not complete.

    std::set<std::pair<StatePart::Kind, std::uint16_t>> read_kinds_;
    std::set<std::pair<StatePart::Kind, std::uint16_t>> ignored_writes_;
    /// A promised step need not leave the others' accesses as they are. So once there is one, nothing else counts.
    bool relies_on_promises_ = false;
    bool must_start_again_ = false;

    std::uint64_t expanded_ = 0;
    std::uint64_t future_bytes_ = 0;  ///< Of the states that are done.
    std::uint64_t longest_path_ = 0;
    std::uint64_t tried_steps_ = 0;
    std::uint64_t seen_steps_ = 0;
    std::uint64_t kept_steps_ = 0;
    std::uint64_t untried_steps_ = 0;

    Expansions scratch_;
    Future gathered_;
    Future least_;
    FutureMinimiser minimiser_;
};

DynamicReduction::DynamicReduction(std::function<std::unique_ptr<Expander>(const Watchdog&)> accesses,
                                   const Preserved& preserved, const Limits& limits)
    : search_(std::make_unique<Search>(std::move(accesses), preserved, limits)) {}

DynamicReduction::DynamicReduction(const StateSpace& full, const Preserved& preserved, const Limits& limits)
    : DynamicReduction(
          [&](const Watchdog& watchdog) {
              return full.expander({.detail = {.accesses = true}, .preserved = &preserved}, watchdog);
          },
          preserved, limits) {}

DynamicReduction::~DynamicReduction() = default;

bool DynamicReduction::run(std::uint64_t steps) {
    try {
        if (is_under_way() && until_stopped([&] { is_done_ = search_->run(steps); })) {
            search_.reset();
        }
    } catch (const Untraceable&) {
        search_.reset();
    }
    return is_done_;
}

// The savings of a reduction multiply along a path, so a small share is worth next to nothing. Counts stand in for
// time, so that a run can be repeated. They are a rough measure, so the clock also bounds a search that is unlikely to
// win.
bool DynamicReduction::keep_pace(std::uint64_t steps_of_search) {
    // These are parts of the search's time.
    constexpr double least_time = 0.03;
    constexpr double least_time_to_win = 0.2;
    constexpr double greatest_time = 3;
    constexpr double saved_share_for_equal_time = 0.5;
    constexpr std::uint64_t states_to_judge_by = 300;
    // The search may have started again.
    const std::uint64_t new_steps =
        steps_of_search - std::min(steps_of_search, std::exchange(paced_steps_, steps_of_search));
    if (is_under_way()) {
        const double time = least_time + std::pow(search_->saved_share() / saved_share_for_equal_time, 4);
        if (time < least_time_to_win && search_->expanded() >= states_to_judge_by &&
            seconds_ > time * (seconds_since(start_) - seconds_)) {
            return false;
        }
        due_steps_ += static_cast<double>(new_steps) * std::min(time, greatest_time) * search_->relative_speed();
    }
    const Clock::time_point start = Clock::now();
    run(static_cast<std::uint64_t>(due_steps_));
    seconds_ += seconds_since(start);
    return is_done_;
}

bool DynamicReduction::run_while_promising() {
    constexpr std::uint64_t steps_between_looks = 200;
    constexpr double least_saved_share = 0.25;
    for (auto steps = static_cast<std::uint64_t>(due_steps_) + steps_between_looks;
         !run(steps) && is_under_way() && search_->saved_share() >= least_saved_share;) {
        steps += steps_between_looks;
    }
    return is_done_;
}

std::unique_ptr<StateSpace> DynamicReduction::space(const StateSpace& full) && {
    Subspace chosen = std::move(*search_).result();
    search_.reset();
    return restricted_space(full, std::move(chosen));
}

}  // namespace graft::engine
