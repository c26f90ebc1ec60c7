// The engine explores breadth first, on all cores, and the checkers look at the explored part whenever it has grown by
// a constant factor. So a counterexample is short, and is found without exploring what lies far beyond it. In a large
// system, one that lies deep is sought by a depth-first search on the side, which gets a fixed share of the states.

#include "analysis/temporal/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/temporal/checker.hpp"

namespace graft::temporal {
namespace {

/// Cycles are sought from scratch each time, so all thorough looks together cost at most 7/3 of the last.
constexpr std::uint64_t growth_between_thorough_looks = 4;
constexpr std::uint64_t least_large_search = 50'000;
constexpr std::uint64_t states_per_dived_state = 4;
constexpr std::uint64_t most_states_if_infinite = 100'000;

/// One order of exploring, with a checker for each property.
struct Inspection {
    Inspection(const Plan& plan, StateNumber initial_states, Watchdog& watchdog) : system(plan, watchdog) {
        for (const Property& property : plan.properties) {
            const auto* formula = std::get_if<Formula>(&property.body);
            if (property.logic == Logic::ctl) {
                checkers.push_back(ctl_checker(system, initial_states, *formula, plan, watchdog));
                continue;
            }
            checkers.push_back(std::make_unique<LtlChecker>(
                system, initial_states,
                formula != nullptr ? automaton_of_negation(*formula, plan, watchdog)
                                   : automaton_of(std::get<NeverClaim>(property.body), plan),
                watchdog));
        }
    }

    System system;
    std::vector<std::unique_ptr<Checker>> checkers;
};

class Inquest {
public:
    Inquest(const Machine& machine, const Plan& plan, const Limits& limits, const Schedule& schedule)
        : machine_(machine),
          plan_(plan),
          schedule_(schedule),
          watchdog_(limits),
          next_look_(schedule.first_look),
          next_thorough_look_(schedule.first_look),
          answers_(plan.properties.size()) {
        for (const Rule& rule : machine.grammar().rules) {
            if (rule.only_when_stuck) {
                errors_of_dead_states_.insert(rule.name);
            }
        }
    }

    Check run(ExploreOptions options) {
        const OutlineWishes wishes{plan_.needs.names, [this](const Outline& outline) { return see(outline); }};
        options.outlines = &wishes;
        Exploration& exploration = result_.run.exploration;
        watch_for_pumps(options);
        const std::optional<StopReason> stop = engine::until_stopped([&] {
            cursor_.emplace(machine_, plan_.needs.names, watchdog_.limits());
            wide_.emplace(plan_, cursor_->initial_states(), watchdog_);
            exploration = explore(machine_, options);
            if (!is_looking_) {
                look(true);
            }
        });
        exploration.stop = stop.value_or(has_given_up_ ? StopReason::unbounded : exploration.stop);
        withdraw_unless_confirmed();
        for (std::size_t index = 0; index < answers_.size(); ++index) {
            result_.outcomes.push_back(outcome(index));
        }
        result_.fairness = plan_.fairness;
        return std::move(result_);
    }

private:
    /// An infinite system may still have a finite answer, so a pump does not end the search at once.
    void watch_for_pumps(ExploreOptions& options) {
        if (!options.gauge.find_pump) {
            return;
        }
        options.gauge.find_pump = [this, find = std::move(options.gauge.find_pump)](const Trace& trace) {
            if (!is_infinite_ && find(trace)) {
                is_infinite_ = true;
                result_.run.warnings.emplace_back(
                    "the net is unbounded, as graft explore shows; --max-states says how far to search for an answer");
            }
            return std::optional<Pump>();
        };
    }

    bool see(const Outline& outline) {
        System& system = wide_->system;
        try {
            system.add(outline);
        } catch (const std::bad_alloc&) {
            is_looking_ = true;
            throw;
        }
        if (system.is_dead(outline.number) && std::ranges::any_of(outline.errors, [&](std::string_view error) {
                return !errors_of_dead_states_.contains(error);
            })) {
            ++result_.ended_by_error;
        }
        const std::uint64_t expanded = system.expanded_states();
        if (expanded < schedule_.first_look && engine::Clock::now() > patience_) {
            next_look_ = std::min(next_look_, expanded);
        }
        if (expanded >= next_look_) {
            const bool is_thorough = is_time_for_thorough_look(expanded, system.size() - expanded);
            next_look_ = expanded + expanded / 8 + 1;
            is_looking_ = true;
            look(is_thorough);
            if (is_thorough && system.size() >= schedule_.first_dive) {
                dive(system.size() / states_per_dived_state);
            }
            is_looking_ = false;
        }
        const bool is_open = decided_ < answers_.size() || !system.unconfirmed().empty();
        const Limits& limits = watchdog_.limits();
        has_given_up_ =
            is_open && is_infinite_ && expanded >= most_states_if_infinite && !limits.max_states && !limits.max_depth;
        return is_open && !has_given_up_;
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

    void ask(Inspection& inspection, std::size_t index, bool is_thorough) {
        std::optional<Answer>& answer = answers_[index];
        if (!answer && (answer = inspection.checkers[index]->look(is_thorough))) {
            ++decided_;
            if (answer->path) {
                tidy(*answer->path, inspection.system);
            }
        }
    }

    void dive(std::uint64_t states) {
        if (!deep_) {
            deep_.emplace(plan_, cursor_->initial_states(), watchdog_);
        }
        for (std::size_t index = 0; index < answers_.size(); ++index) {
            auto* const checker = dynamic_cast<LtlChecker*>(deep_->checkers[index].get());
            if (checker == nullptr || answers_[index]) {
                continue;
            }
            const std::uint64_t bound = cursor_->found_states() + 1 + states / (answers_.size() - decided_);
            checker->dive([&](StateNumber state) {
                if (cursor_->found_states() >= bound) {
                    return false;
                }
                deep_->system.add(cursor_->expand(state));
                return true;
            });
            ask(*deep_, index, true);
        }
    }

    /// No verdict may rest on a misspelt label.
    void withdraw_unless_confirmed() {
        for (const auto& [label, place] : wide_ ? wide_->system.unconfirmed() : plan_.needs.unconfirmed) {
            if (result_.run.exploration.complete()) {
                throw InputError(place, fmt::format("'{}' is no rule or condition, and no step has that label", label));
            }
            result_.run.warnings.push_back(fmt::format("no step so far has the label '{}'; is it misspelt?", label));
            std::ranges::fill(answers_, std::nullopt);
        }
    }

    Outcome outcome(std::size_t index) {
        const Property& property = plan_.properties[index];
        Outcome outcome{property.name, property.text, property.logic};
        outcome.product_states = wide_ ? wide_->checkers[index]->product_states() : 0;
        if (const std::optional<Answer>& answer = answers_[index]) {
            outcome.holds = answer->holds;
            outcome.evidence = answer->path ? std::optional(evidence(*answer->path)) : std::nullopt;
        }
        return outcome;
    }

    /// What was found is worth reporting also when time or memory has run out.
    [[nodiscard]] Evidence evidence(const Lasso& lasso) const {
        OutlineCursor cursor(machine_, plan_.needs.names, {.max_recipe_steps = watchdog_.limits().max_recipe_steps});
        std::vector<std::uint32_t> positions;
        std::vector<StateNumber> states;
        StateNumber state = lasso.start;
        for (const std::vector<Lasso::Hop>* part : {&lasso.prefix, &lasso.cycle}) {
            for (const Lasso::Hop& hop : *part) {
                states.push_back(hop.source);
                const Outline& outline = cursor.expand(state);
                std::uint32_t skipped = 0;
                const auto arc = std::ranges::find_if(outline.arcs, [&](Outline::Arc candidate) {
                    return outline.kinds[candidate.kind].role == StepKind::Role::step && skipped++ == hop.arc;
                });
                positions.push_back(static_cast<std::uint32_t>(arc - outline.arcs.begin()));
                state = arc->target;
            }
        }
        states.push_back(lasso.end);
        const Evidence::End finite = lasso.ends_dead ? Evidence::End::dead : Evidence::End::open;
        return {cursor.follow(lasso.start, positions), std::move(states), lasso.prefix.size(),
                lasso.cycle.empty() ? finite : Evidence::End::cycle};
    }

    const Machine& machine_;
    const Plan& plan_;
    Schedule schedule_;
    Watchdog watchdog_;
    std::set<std::string, std::less<>> errors_of_dead_states_;
    std::optional<Inspection> wide_;
    std::optional<OutlineCursor> cursor_;
    std::optional<Inspection> deep_;  ///< Over the cursor's states.
    std::uint64_t next_look_;
    std::uint64_t next_thorough_look_;
    std::uint64_t frontier_ = 0;  ///< At the last look.
    /// A small system is explored whole, for the shortest paths, unless its states are very slow to expand.
    engine::Clock::time_point patience_ = engine::Clock::now() + std::chrono::seconds(2);
    bool is_looking_ = false;  ///< It stays set if a limit leaves the system or a checker half way.
    bool is_infinite_ = false;
    bool has_given_up_ = false;
    std::vector<std::optional<Answer>> answers_;
    std::size_t decided_ = 0;
    Check result_;
};

}  // namespace

Verdict Check::verdict() const {
    if (std::ranges::count(outcomes, false, &Outcome::holds) != 0) {
        return Verdict::finding;
    }
    return std::ranges::count(outcomes, true, &Outcome::holds) == std::ssize(outcomes) ? Verdict::clean
                                                                                       : Verdict::unknown;
}

Check check(const Machine& machine, const Plan& plan, ExploreOptions options, const Schedule& schedule) {
    Inquest inquest(machine, plan, options.limits, schedule);
    return inquest.run(std::move(options));
}

}  // namespace graft::temporal
