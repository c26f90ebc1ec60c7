// The engine explores breadth first, on all cores, and the checkers look at the explored part whenever it has grown by
// a constant factor. So a counterexample is short, and is found without exploring what lies far beyond it. In a large
// system, one that lies deep is sought by a depth-first probe on the side, which gets a fixed share of the states.

#include "analysis/temporal/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "analysis/structure/argument.hpp"
#include "analysis/temporal/checker.hpp"
#include "analysis/temporal/evidence.hpp"
#include "engine/cursor.hpp"

namespace graft::temporal {
namespace {

/// Cycles are sought from scratch each time, so all thorough looks together cost at most 7/3 of the last.
constexpr std::uint64_t growth_between_thorough_looks = 4;
constexpr std::uint64_t least_large_search = 50'000;
constexpr std::uint64_t states_per_probed_state = 4;
/// A search that might never end, and that nothing obliges to go on, stops at so many states.
constexpr std::uint64_t most_optional_states = 100'000;

constexpr std::string_view unbounded_warning = "there are infinitely many states, as graft explore shows";

/// The part that one order of exploring has seen, with a checker for each property.
struct Checkers {
    Checkers(const Plan& plan, StateNumber initial_states, Watchdog& watchdog)
        : system(plan, initial_states, watchdog) {
        for (const Property& property : plan.properties) {
            const auto* formula = std::get_if<Formula>(&property.body);
            if (property.logic == Logic::ctl) {
                each.push_back(ctl_checker(system, initial_states, *formula, plan, watchdog));
                continue;
            }
            each.push_back(std::make_unique<LtlChecker>(system, initial_states,
                                                        formula != nullptr
                                                            ? automaton_of_negation(*formula, plan, watchdog)
                                                            : automaton_of(std::get<NeverClaim>(property.body), plan),
                                                        watchdog));
        }
    }

    KripkeStructure system;
    std::vector<std::unique_ptr<Checker>> each;
};

bool is_decisive(const Grammar& grammar, const Plan& plan, std::string_view error) {
    return !plan.is_grooves && error != unsupported_error && (plan.decides_errors || cuts_runs_short(grammar, error));
}

/// Whether the grammar has an error rule that would decide the verdict, wherever it matched.
bool needs_complete_search(const Grammar& grammar, const Plan& plan) {
    return plan.decides_errors || (!plan.is_grooves && std::ranges::any_of(grammar.rules, [](const Rule& rule) {
               return rule.role != Role::step && rule.role != Role::condition && rule.policy == Policy::stop &&
                      !rule.only_when_stuck;
           }));
}

/// Observes a search, and decides the properties on what it has explored.
class PropertyObserver {
public:
    PropertyObserver(const Machine& machine, const Plan& plan, const Limits& limits, const Schedule& schedule)
        : machine_(machine),
          plan_(plan),
          schedule_(schedule),
          watchdog_(limits),
          answers_(plan.properties.size()),
          must_find_errors_(needs_complete_search(machine.grammar(), plan)) {
        for (const Property& property : plan.properties) {
            result_.outcomes.push_back({property.name, property.text, property.logic});
        }
    }

    Check run(ExploreOptions options) {
        options.on_restart = [this, others = std::move(options.on_restart)] {
            start();
            others ? others() : void();
        };
        options.observe({.kinds = true, .names = plan_.needs.names},
                        [this](const StateView& state) { return see(state); });
        options.on_end = [this](const PathKeys& keys) { conclude(keys); };
        if (!plan_.decides_errors) {
            options.hunting.strategies.clear();
        }
        Exploration& exploration = result_.run.exploration;
        watch_for_pumps(options);
        const std::optional<StopReason> limit = engine::until_stopped([&] {
            cursor_.emplace(machine_, plan_.needs.names, watchdog_.limits());
            start();
            exploration = explore(machine_, options);
        });
        exploration.stop = limit.value_or(own_stop_.value_or(exploration.stop));
        withdraw_unless_confirmed();
        return std::move(result_);
    }

private:
    /// An answer, and the structure in which its path lies.
    struct Decision {
        Answer answer;
        const Checkers* checkers = nullptr;
    };

    /// Forgets any search so far.
    void start() {
        wide_.emplace(plan_, cursor_->initial_states(), watchdog_);
        std::ranges::fill(answers_, std::nullopt);
        for (Outcome& outcome : result_.outcomes) {
            outcome.holds.reset();
            outcome.evidence.reset();
        }
        if (deep_) {
            deep_.reset();
            cursor_.emplace(machine_, plan_.needs.names, watchdog_.limits());
        }
        cuts_.clear();
        own_stop_.reset();
        seen_ = frontier_ = decided_ = result_.ended_by_error = 0;
        next_look_ = next_thorough_look_ = schedule_.first_look;
        has_decisive_error_ = has_violation_ = false;
        is_consistent_ = true;
    }

    /// An infinite system may still have a finite answer, so a pump does not end the search at once.
    void watch_for_pumps(ExploreOptions& options) {
        if (!options.gauge.find_pump) {
            return;
        }
        options.gauge.find_pump = [this, find = std::move(options.gauge.find_pump)](const Trace& trace) {
            if (!is_infinite_ && find(trace)) {
                is_infinite_ = true;
                result_.run.warnings.push_back(
                    fmt::format("{}; --max-states says how far to search for an answer", unbounded_warning));
            }
            return std::optional<Pump>();
        };
    }

    bool see(const StateView& state) {
        ++seen_;
        note_errors(state);
        if (is_undecided() || seen_ <= schedule_.first_look) {
            is_consistent_ = false;  // Unless no limit interrupts this.
            wide_->system.add(state);
            look_if_due();
            is_consistent_ = true;
        }
        const bool is_large = seen_ >= most_optional_states;
        if (is_undecided()) {
            const Limits& limits = watchdog_.limits();
            if (is_large && plan_.decides_errors && has_decisive_error_) {
                own_stop_ = StopReason::first_error;
            } else if (is_large && is_infinite_ && !limits.max_states && !limits.max_depth) {
                own_stop_ = StopReason::unbounded;
            }
            return !own_stop_;
        }
        // All that can still change the verdict is an error.
        return !has_finding() && !plan_.is_grooves && (must_find_errors_ || (!is_large && !is_infinite_));
    }

    [[nodiscard]] bool is_undecided() const {
        return decided_ < answers_.size() || !wide_->system.unconfirmed().empty();
    }
    [[nodiscard]] bool has_finding() const { return has_decisive_error_ || has_violation_; }

    void note_errors(const StateView& state) {
        bool is_cut = false;
        for (const std::string_view error : state.errors) {
            auto known = cuts_.find(error);
            if (known == cuts_.end()) {
                known = cuts_.emplace(error, cuts_runs_short(machine_.grammar(), error)).first;
                has_decisive_error_ |= is_decisive(machine_.grammar(), plan_, error);
            }
            is_cut |= known->second;
        }
        result_.ended_by_error += is_cut ? 1 : 0;
    }

    void look_if_due() {
        const KripkeStructure& system = wide_->system;
        const std::uint64_t expanded = system.expanded_states();
        if (expanded < schedule_.first_look && engine::Clock::now() > patience_) {
            next_look_ = std::min(next_look_, expanded);
        }
        if (expanded >= next_look_) {
            const bool is_thorough = is_time_for_thorough_look(expanded, system.size() - expanded);
            next_look_ = expanded + expanded / 8 + 1;
            look(is_thorough);
            if (is_thorough && system.size() >= schedule_.first_probe) {
                probe(system.size() / states_per_probed_state);
            }
        }
    }

    /// While the frontier of a large search shrinks, the last look is likely to come soon, so one more can wait a
    /// little.
    bool is_time_for_thorough_look(std::uint64_t expanded, std::uint64_t frontier) {
        const bool is_ending = frontier < std::exchange(frontier_, frontier) && expanded >= least_large_search;
        if (expanded < next_thorough_look_ * (is_ending ? growth_between_thorough_looks : 1)) {
            return expanded < schedule_.first_look;
        }
        next_thorough_look_ = expanded * growth_between_thorough_looks;
        return true;
    }

    void look(bool is_thorough) {
        for (std::size_t index = 0; index < answers_.size(); ++index) {
            ask(*wide_, index, is_thorough);
        }
    }

    void ask(Checkers& checkers, std::size_t index, bool is_thorough) {
        std::optional<Answer> answer = answers_[index] ? std::nullopt : checkers.each[index]->look(is_thorough);
        if (!answer) {
            return;
        }
        ++decided_;
        has_violation_ |= !answer->holds;
        if (answer->path) {
            tidy(*answer->path, checkers.system);
        }
        answers_[index] = {std::move(*answer), &checkers};
    }

    void probe(std::uint64_t states) {
        if (!deep_) {
            deep_.emplace(plan_, cursor_->initial_states(), watchdog_);
        }
        for (std::size_t index = 0; index < answers_.size(); ++index) {
            auto* const checker = dynamic_cast<LtlChecker*>(deep_->each[index].get());
            if (checker == nullptr || answers_[index]) {
                continue;
            }
            const std::uint64_t bound = cursor_->found_states() + 1 + states / (answers_.size() - decided_);
            checker->probe([&](StateNumber state) {
                if (cursor_->found_states() >= bound) {
                    return false;
                }
                deep_->system.add(cursor_->expand(deep_->system.number_in_search(state)));
                return true;
            });
            ask(*deep_, index, true);
        }
    }

    void conclude(const PathKeys& keys_in_search) {
        if (is_consistent_ && wide_->system.expanded_states() != 0) {
            const std::optional<StopReason> limit = engine::until_stopped([&] { look(true); });
            own_stop_ = limit ? limit : own_stop_;
        }
        const PathKeys keys_in_probe = [&](std::span<const StateNumber> path) {
            std::vector<std::string> keys;
            for (const StateNumber state : path) {
                keys.emplace_back(cursor_->key(state));
            }
            return keys;
        };
        // What was found is worth reporting also when time or memory has run out.
        const Limits limits{.max_recipe_steps = watchdog_.limits().max_recipe_steps};
        const Watchdog off_duty(limits);
        for (std::size_t index = 0; index < answers_.size(); ++index) {
            Outcome& outcome = result_.outcomes[index];
            outcome.product_states = wide_->each[index]->product_states();
            if (const std::optional<Decision>& decision = answers_[index]) {
                outcome.holds = decision->answer.holds;
                if (const std::optional<Lasso>& path = decision->answer.path) {
                    outcome.evidence =
                        evidence_of(*path, decision->checkers->system, machine_, plan_,
                                    decision->checkers == &*wide_ ? keys_in_search : keys_in_probe, limits);
                }
            }
        }
    }

    /// No verdict may rest on a misspelt label.
    void withdraw_unless_confirmed() {
        for (const auto& [label, place] : wide_ ? wide_->system.unconfirmed() : plan_.needs.unconfirmed) {
            if (result_.run.exploration.complete()) {
                throw InputError(
                    place,
                    fmt::format("'{}' is no rule or condition, and no step has that label{}", label,
                                label.find_first_of("=<>") == std::string::npos
                                    ? ""
                                    : "; for a test on values, declare a 'condition', as in a module for --with"));
            }
            result_.run.warnings.push_back(fmt::format("no step so far has the label '{}'; is it misspelt?", label));
            for (Outcome& outcome : result_.outcomes) {
                outcome.holds.reset();
                outcome.evidence.reset();
            }
        }
    }

    const Machine& machine_;
    const Plan& plan_;
    Schedule schedule_;
    Watchdog watchdog_;
    std::map<std::string, bool, std::less<>> cuts_;  ///< For each error so far, whether it cuts a run short.
    std::optional<Checkers> wide_;
    std::optional<StateCursor> cursor_;
    std::optional<Checkers> deep_;  ///< Over the cursor's states.
    std::uint64_t seen_ = 0;
    std::uint64_t next_look_ = 0;
    std::uint64_t next_thorough_look_ = 0;
    std::uint64_t frontier_ = 0;  ///< At the last look.
    /// A small system is explored whole, for the shortest paths, unless its states are very slow to expand.
    engine::Clock::time_point patience_ = engine::Clock::now() + std::chrono::seconds(2);
    std::vector<std::optional<Decision>> answers_;
    std::size_t decided_ = 0;
    bool must_find_errors_;
    bool has_decisive_error_ = false;
    bool has_violation_ = false;
    bool is_consistent_ = true;  ///< False if a limit has left the structure or a checker half way.
    bool is_infinite_ = false;
    std::optional<StopReason> own_stop_;
    Check result_;
};

Check check_errors(const Machine& machine, ExploreOptions options) {
    options.stop_at_first_error = true;
    structure::StructuralArgument argument(machine, options.limits);
    options.rules_out_errors = std::bind_front(&structure::StructuralArgument::take_turn, &argument);
    Check result{.run = {.exploration = explore(machine, options)}};
    result.proof = argument.proof();
    if (std::erase_if(result.run.exploration.errors,
                      [](const Finding& finding) { return finding.rule == unbounded_error; }) != 0) {
        result.run.warnings.emplace_back(unbounded_warning);
    }
    return result;
}

}  // namespace

Verdict Check::verdict() const {
    if (!decisive_errors.empty() || std::ranges::count(outcomes, false, &Outcome::holds) != 0) {
        return Verdict::finding;
    }
    return std::ranges::count(outcomes, true, &Outcome::holds) == std::ssize(outcomes) && !may_hide_errors
               ? Verdict::clean
               : Verdict::unknown;
}

Check check(const Machine& machine, const Plan& plan, ExploreOptions options, const Schedule& schedule) {
    options.reduce = preserved_for(plan);
    Check result = plan.properties.empty() || options.hunting.is_alone
                       ? check_errors(machine, options)
                       : PropertyObserver(machine, plan, options.limits, schedule).run(options);
    for (std::size_t index = result.outcomes.size(); index < plan.properties.size(); ++index) {
        const Property& property = plan.properties[index];
        result.outcomes.push_back({property.name, property.text, property.logic});
    }
    const Exploration& exploration = result.run.exploration;
    result.fairness = plan.fairness;
    result.decides_errors = plan.decides_errors;
    result.may_hide_errors = exploration.states == 0 || exploration.unsupported ||
                             (needs_complete_search(machine.grammar(), plan) && !exploration.complete());
    bool is_cut = exploration.unsupported.has_value();
    for (const Finding& finding : exploration.errors) {
        if (is_decisive(machine.grammar(), plan, finding.rule) &&
            std::ranges::count(result.decisive_errors, finding.rule) == 0) {
            result.decisive_errors.push_back(finding.rule);
            is_cut |= cuts_runs_short(machine.grammar(), finding.rule);
        }
    }
    // What lies beyond an error might violate a property, so only a path that avoids the error shows that one holds. At
    // an unsupported construct the run would go on, so to end there is no violation either.
    for (Outcome& outcome : result.outcomes) {
        const bool has_uncut_path = outcome.evidence && outcome.evidence->end != Evidence::End::dead;
        if (exploration.states == 0 ||
            (is_cut && !has_uncut_path && (outcome.holds == true || exploration.unsupported))) {
            outcome.holds.reset();
            outcome.evidence.reset();
        }
    }
    return result;
}

}  // namespace graft::temporal
