#include "analysis/debug/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/scope_exit.hpp>
#include <cassert>
#include <stdexcept>
#include <utility>

#include "base/utf8.hpp"
#include "engine/watchdog.hpp"

namespace graft {
namespace {

constexpr std::uint64_t steps_between_memory_checks = 4096;

Step step_of(const RuleStep& single) {
    return {single.choice, single.application.rule, single.application.label, {single.application}};
}

/// The lines of one step, by its rules.
std::vector<TraceLine> plain_lines(const Step& step, std::size_t number) {
    std::vector<TraceLine> lines;
    add_lines(step, number, lines);
    return lines;
}

std::vector<RuleStep> steps_within_recipe(const ControlRounds& tried) {
    std::vector<RuleStep> steps;
    for (const ControlRound& round : tried.rounds) {
        if (round.is_in_recipe) {
            steps.insert(steps.end(), round.steps.begin(), round.steps.end());
        }
    }
    return steps;
}

void offer_unfinishable_recipes(const ControlRounds& tried, std::vector<Offer>& offers) {
    for (const ControlRound& round : tried.rounds) {
        for (const RuleStep& single : round.steps) {
            const ControlCall& call = round.calls[single.call];
            if (!round.is_in_recipe && !single.can_finish && call.action != call.rule) {
                offers.push_back({.step = step_of(single), .is_single_rule = true, .can_finish = false});
                offers.back().step.action = offers.back().step.label = call.action;
            }
        }
    }
}

}  // namespace

Verdict Outlook::verdict() const {
    if (std::ranges::any_of(errors, [](const ErrorHere& error) { return error.rule != unsupported_error; })) {
        return Verdict::finding;
    }
    return errors.empty() ? Verdict::clean : Verdict::unknown;
}

Session::Session(const Machine& machine, const Limits& limits, Narrator narrator)
    : machine_(machine), limits_(limits), narrator_(std::move(narrator)), simulator_(machine, limits) {}

void Session::keep_history() {
    assert(length() == 0);
    keeps_history_ = true;
    simulator_.keep_history();
}

bool Session::is_in_recipe(const ControlRounds& tried) const {
    return is_stepping_inside() && (cannot_finish() || !tried.leaves_recipes);
}

Outlook Session::outlook(std::size_t narrated) {
    const ControlRounds tried = simulator_.rounds();
    Outlook outlook{.is_in_recipe = is_in_recipe(tried)};
    if (is_stepping_inside()) {
        for (const RuleStep& single : steps_within_recipe(tried)) {
            outlook.offers.push_back({0, step_of(single), true, single.can_finish});
        }
    }
    if (!outlook.is_in_recipe) {
        std::set<std::string_view> conditions;
        for (const Rule& rule : machine_.grammar().rules) {
            if (rule.role != Role::step) {
                conditions.insert(rule.name);
            }
        }
        for (Step& step : simulator_.steps()) {
            if (conditions.contains(step.action)) {
                outlook.conditions.push_back(std::move(step.label));
            } else {
                outlook.offers.push_back({.step = std::move(step)});
            }
        }
        offer_unfinishable_recipes(tried, outlook.offers);
        for (Application& match : simulator_.errors()) {
            Narration narration = tell_with_trace({.rule = match.rule, .match = match, .graph = simulator_.graph()});
            narration.lines.clear();
            outlook.errors.push_back({std::move(match.rule), std::move(narration)});
        }
        outlook.is_final = simulator_.is_final();
    }
    for (std::size_t index = 0; index < outlook.offers.size(); ++index) {
        Offer& offer = outlook.offers[index];
        offer.number = index + 1;
        if (narrator_ != nullptr && index < narrated && !offer.is_single_rule) {
            offer.lines = preview(offer);
        }
        if (offer.lines.empty()) {
            offer.lines = plain_lines(offer.step, 0);
        }
        for (TraceLine& line : offer.lines) {
            line.step = offer.number;
        }
    }
    return outlook;
}

Narration Session::tell(const Finding& finding) const {
    return narrator_ != nullptr ? narrator_(machine_.grammar(), finding) : narrate(finding);
}

Narration Session::tell_with_trace(Finding finding) const {
    std::swap(finding.trace, walk_.trace);
    BOOST_SCOPE_EXIT_ALL(&) {
        std::swap(finding.trace, walk_.trace);
    };
    return tell(finding);
}

std::vector<TraceLine> Session::preview(const Offer& offer) {
    walk_.trace.steps.push_back(simulator_.take(offer.step.choice));
    BOOST_SCOPE_EXIT_ALL(&) {
        walk_.trace.steps.pop_back();
    };
    Finding after{.graph = simulator_.graph()};
    simulator_.undo();
    std::vector<TraceLine> lines = tell_with_trace(std::move(after)).lines;
    std::erase_if(lines, [&](const TraceLine& line) { return line.step < length(); });
    return lines;
}

std::vector<TraceLine> Session::lines(std::size_t skipped) const {
    const std::vector<TraceLine> told =
        narrator_ != nullptr ? tell_with_trace({.graph = simulator_.graph()}).lines : std::vector<TraceLine>();
    std::vector<TraceLine> lines;
    lines.reserve(length() - skipped);
    auto next = told.begin();
    // Lines of step 0 tell the choice of an initial state.
    for (std::size_t number = skipped == 0 ? 0 : skipped + 1; number <= length(); ++number) {
        const auto first = std::find_if(next, told.end(), [&](const TraceLine& line) { return line.step >= number; });
        next = std::find_if(first, told.end(), [&](const TraceLine& line) { return line.step > number; });
        if (number > 0 && (first == next || walk_.single_rules.contains(number - 1))) {
            add_lines(walk_.trace.steps[number - 1], number, lines);
        } else {
            lines.insert(lines.end(), first, next);
        }
    }
    return lines;
}

void Session::advance(std::size_t choice, bool is_single_rule) {
    if (!is_single_rule) {
        walk_.trace.steps.push_back(simulator_.take(choice));
        return;
    }
    const RuleStep single = simulator_.take_rule_step(choice);
    if (!single.can_finish) {
        dead_ends_.insert(length());
    }
    walk_.single_rules.insert(length());
    walk_.trace.steps.push_back(step_of(single));
    assert(is_stepping_inside());
}

void Session::take(const Offer& offer) {
    advance(offer.step.choice, offer.is_single_rule);
}

void Session::enter(const Offer& offer) {
    const bool is_recipe = !offer.is_single_rule && offer.step.applications.front().rule != offer.step.action;
    is_recipe ? advance(simulator_.first_rule_step(offer.step.choice), true) : take(offer);
}

bool Session::finish_recipe(std::mt19937_64& random) {
    while (is_stepping_inside()) {
        const ControlRounds tried = simulator_.rounds();
        if (!is_in_recipe(tried)) {
            break;
        }
        std::vector<RuleStep> steps = steps_within_recipe(tried);
        std::erase_if(steps, [](const RuleStep& single) { return !single.can_finish; });
        if (steps.empty()) {
            return false;
        }
        advance(steps[random() % steps.size()].choice, true);
    }
    return true;
}

std::uint64_t Session::take_random(std::uint64_t count, std::mt19937_64& random) {
    std::uint64_t taken = 0;
    if (!finish_recipe(random)) {
        return taken;
    }
    const std::uint64_t held_before = engine::resident_bytes();
    for (; taken < count; ++taken) {
        if (limits_.max_memory && taken % steps_between_memory_checks == steps_between_memory_checks - 1) {
            // To report the steps takes about twice the memory that they take.
            const std::uint64_t held = std::max(engine::resident_bytes(), held_before);
            engine::Watchdog(limits_).check(2 * (held - held_before));
        }
        const auto has_no_other_error = [&] {
            return std::ranges::all_of(simulator_.errors(),
                                       [&](const Application& match) { return passed_over_.contains(match.rule); });
        };
        if (limits_.max_states && length() + 1 >= *limits_.max_states && has_no_other_error()) {
            throw Stopped(StopReason::max_states);
        }
        std::optional<Step> step = simulator_.take_random(random(), passed_over_.empty() || !has_no_other_error());
        if (!step) {
            break;
        }
        walk_.trace.steps.push_back(std::move(*step));
    }
    return taken;
}

void Session::follow(const Walk& walk) {
    walk_ = {};
    dead_ends_.clear();
    try {
        simulator_.restart(walk.trace.initial);
    } catch (const std::out_of_range& absence) {
        throw InputError({}, absence.what());
    }
    walk_.trace.initial = walk.trace.initial;
    for (const Step& wanted : walk.trace.steps) {
        const std::size_t number = length() + 1;
        const bool is_single_rule = walk.single_rules.contains(length());
        try {
            if (is_single_rule || !cannot_finish()) {
                advance(wanted.choice, is_single_rule);
            }
        } catch (const std::out_of_range&) {  // NOLINT(bugprone-empty-catch): the step is then missing.
        }
        // A saved trace has its labels in UTF-8.
        if (length() != number || as_utf8(walk_.trace.steps.back().label) != as_utf8(wanted.label)) {
            throw InputError({}, fmt::format("step {}, '{}', is not enabled", number, wanted.label));
        }
    }
}

void Session::rewind(std::size_t length) {
    assert(keeps_history_);
    for (; walk_.trace.steps.size() > length; walk_.trace.steps.pop_back()) {
        simulator_.undo();
    }
    for (std::set<std::size_t>* positions : {&walk_.single_rules, &dead_ends_}) {
        positions->erase(positions->lower_bound(length), positions->end());
    }
}

}  // namespace graft
