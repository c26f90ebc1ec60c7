#include "workbench/live/live_run.hpp"

#include <algorithm>
#include <chrono>

#include "report/json.hpp"
#include "report/model/debug.hpp"
#include "report/text.hpp"
#include "workbench/output/page.hpp"

namespace graft {
namespace {

constexpr std::size_t most_offers_listed = 2000;
/// Telling a step in its language's terms takes about as long as telling the run, and a click should answer at once.
constexpr double seconds_to_tell_offers = 0.03;
constexpr double seconds_to_search = 10;
constexpr double seconds_to_walk = 5;
constexpr std::uint64_t longest_random_walk = 5000;

Walk without_applications(const Walk& walk) {
    Walk outline{{walk.trace.initial}, walk.single_rules};
    for (const Step& step : walk.trace.steps) {
        outline.trace.steps.push_back({.choice = step.choice, .label = step.label});
    }
    return outline;
}

/// How many rule applications two steps begin with that have the same rule and the same nodes and values.
std::ptrdiff_t likeness(const Step& left, const Step& right) {
    const auto are_same = [](const Application& one, const Application& other) {
        return one.rule == other.rule &&
               std::ranges::equal(one.bindings, other.bindings, {}, &Binding::value, &Binding::value);
    };
    return std::ranges::mismatch(left.applications, right.applications, are_same).in1 - left.applications.begin();
}

Json offer_json(const Offer& offer) {
    const std::vector<Application>& applications = offer.step.applications;
    Json json = {
        {"number", offer.number},
        {"label", html::shortened(offer.step.label)},
        {"lines", list_of(std::span(offer.lines).first(std::min<std::size_t>(offer.lines.size(), 8)), html::line_json)},
        {"can_finish", offer.can_finish},
        {"is_recipe",
         !offer.is_single_rule && !applications.empty() && applications.front().rule != offer.step.action}};
    if (!applications.empty()) {
        json["match"] = html::match_json(applications.front());
    }
    return json;
}

}  // namespace

LiveRun::LiveRun(Model model, const Limits& limits)
    : model_(std::move(model)),
      search_limits_(limits),
      session_(
          model_.machine,
          {.max_memory = limits.max_memory, .max_recipe_steps = limits.max_recipe_steps, .interrupt = limits.interrupt},
          model_.narrate) {
    session_.keep_history();
    search_limits_.timeout = seconds_to_search;
    note_visit();
}

void LiveRun::note_visit() {
    const std::size_t length = session_.length();
    path_.resize(length);
    if (session_.is_stepping_inside() && session_.outlook().is_in_recipe) {
        path_.emplace_back();
        return;
    }
    const auto [entry, is_new] = numbers_.try_emplace(session_.simulator().key(), numbers_.size());
    const std::size_t state = entry->second;
    if (is_new && state < StateSample::most_states) {
        visited_.push_back({without_applications(session_.walk())});
    }
    const auto source = std::find_if(path_.rbegin(), path_.rend(), [](const auto& each) { return each.has_value(); });
    if (source != path_.rend() && std::max(source->value_or(0), state) < visited_.size()) {
        transitions_.emplace(source->value_or(0), session_.walk().trace.steps[path_.rend() - source - 1].label, state);
    }
    path_.emplace_back(state);
}

void LiveRun::replay(std::size_t length) {
    session_.follow({{whole_.trace.initial}});
    if (path_.empty()) {
        note_visit();
    }
    go_on(length);
}

void LiveRun::go_on(std::size_t length) {
    offers_.clear();
    length = std::min(length, whole_.trace.steps.size());
    while (session_.length() < length) {
        if (session_.length() + 1 == length) {
            graph_before_ = session_.simulator().graph();
        }
        session_.take({.step = {.choice = whole_.trace.steps[session_.length()].choice},
                       .is_single_rule = whole_.single_rules.contains(session_.length())});
        if (session_.length() >= path_.size()) {
            note_visit();
        }
    }
}

void LiveRun::adopt_step(HostGraph before) {
    offers_.clear();
    graph_before_ = std::move(before);
    whole_ = without_applications(session_.walk());
    note_visit();
}

void LiveRun::adopt_new_steps(std::size_t length) {
    if (session_.length() > length) {
        whole_ = without_applications(session_.walk());
        path_.resize(std::min(path_.size(), length + 1));
        session_.rewind(length);
        go_on(SIZE_MAX);
    }
}

void LiveRun::take(std::size_t number, bool enters) {
    if (number == 0 || number > offers_.size()) {
        throw InputError({}, "that step is not enabled");
    }
    HostGraph before = session_.simulator().graph();
    enters ? session_.enter(offers_[number - 1]) : session_.take(offers_[number - 1]);
    adopt_step(std::move(before));
}

void LiveRun::take_at_random(std::uint64_t count, std::mt19937_64& random) {
    const std::size_t length = session_.length();
    HostGraph before = session_.simulator().graph();
    session_.take_random(std::min(count, longest_random_walk), random);
    session_.length() == length + 1 ? adopt_step(std::move(before)) : adopt_new_steps(length);
}

void LiveRun::go_to_step(std::size_t length) {
    if (length < session_.length()) {
        session_.rewind(length == 0 ? 0 : length - 1);  // The last step is taken again, for the graph before it.
    }
    go_on(length);
}

void LiveRun::go_to_visited(std::size_t state) {
    if (state >= visited_.size()) {
        throw InputError({}, "that state has not been visited");
    }
    whole_ = visited_[state].walk;
    path_.clear();
    replay(SIZE_MAX);
}

void LiveRun::restart(std::size_t initial) {
    if (initial >= session_.simulator().initial_count()) {
        throw InputError({}, "there is no such initial state");
    }
    whole_ = {{initial}};
    path_.clear();
    replay(0);
}

std::string LiveRun::go_to_goal(Goal goal, std::mt19937_64& random) {
    if (session_.is_stepping_inside() && session_.outlook().is_in_recipe) {
        return "Finish the recipe first.";
    }
    const char* const wanted = goal == Goal::error ? "error" : "final state";
    const std::size_t length = session_.length();
    const GoalSearch search = go_to_nearest(session_, goal, search_limits_);
    if (!search.path.empty()) {
        adopt_new_steps(length);
        return fmt::format("The nearest {} was {} away.", wanted, phrases::counted(session_.length() - length, "step"));
    }
    const std::string states = phrases::counted(search.states, "state");
    if (search.stop == StopReason::complete) {
        return fmt::format("No {} is reachable from here, in {}.", wanted, states);
    }
    // A goal that is too deep for the search may still lie on most runs.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds_to_walk);
    const auto is_there = [&] {
        return goal == Goal::error ? !session_.simulator().errors().empty() : session_.simulator().is_final();
    };
    while (std::chrono::steady_clock::now() < deadline) {
        for (std::uint64_t taken = 0; taken < longest_random_walk && std::chrono::steady_clock::now() < deadline &&
                                      !is_there() && session_.take_random(1, random) == 1;) {
            ++taken;
        }
        if (is_there()) {
            adopt_new_steps(length);
            return fmt::format("A random run reached this {} after {}.", wanted,
                               phrases::counted(session_.length() - length, "step"));
        }
        session_.rewind(length);
    }
    return fmt::format("No verdict: no {} was among the {} that were searched, or on some random runs.", wanted,
                       states);
}

std::string LiveRun::imitate(const LiveRun& earlier) {
    const Walk& old = earlier.session_.walk();
    restart(old.trace.initial < session_.simulator().initial_count() ? old.trace.initial : 0);
    for (const Step& wanted : old.trace.steps) {
        const bool is_single = old.single_rules.contains(session_.length());
        std::vector<Offer> offers = session_.outlook().offers;
        std::erase_if(offers, [&](const Offer& offer) {
            return is_single ? offer.step.applications.empty() || offer.step.applications.front().label != wanted.label
                             : offer.is_single_rule || offer.step.label != wanted.label;
        });
        const auto best =
            std::ranges::max_element(offers, {}, [&](const Offer& offer) { return likeness(offer.step, wanted); });
        if (best == offers.end()) {
            adopt_new_steps(0);
            return fmt::format("Step {}, '{}', is no longer enabled.", session_.length() + 1, wanted.label);
        }
        is_single ? session_.enter(*best) : session_.take(*best);
    }
    adopt_new_steps(0);
    return "";
}

ShownModel LiveRun::shown(const Outlook& outlook) {
    ShownModel model = shown_model(model_);
    ShownRun& run = model.runs.emplace_back(
        ShownRun{.finding = {.trace = session_.walk().trace, .graph = session_.simulator().graph()},
                 .single_rules = session_.walk().single_rules});
    if (!outlook.errors.empty()) {
        run.subject = run.finding.rule = outlook.errors.front().rule;
        run.finding.match = session_.simulator().errors().front();
        run.narration = outlook.errors.front().narration;
    }
    return model;
}

Json LiveRun::visited_json(const Outlook& outlook) {
    const std::optional<std::size_t> here = path_[session_.length()];
    if (here && *here < visited_.size()) {
        visited_[*here].is_final = outlook.is_final;
        visited_[*here].errors.clear();
        std::ranges::transform(outlook.errors, std::back_inserter(visited_[*here].errors), &ErrorHere::rule);
    }
    const auto state_json = [&](const Visited& state) -> Json {
        return {{"number", &state - visited_.data()},
                {"is_initial", state.walk.trace.steps.empty()},
                {"is_final", state.is_final},
                {"errors", state.errors}};
    };
    return {{"count", numbers_.size()},
            {"current", or_null(here)},
            {"states", list_of(visited_, state_json)},
            {"transitions", transitions_}};
}

Json LiveRun::view(const std::vector<LanguagePage>& languages) {
    shown_length_ = session_.length();
    const auto start = std::chrono::steady_clock::now();
    std::vector<TraceLine> lines = session_.lines();
    const std::chrono::duration<double> telling = std::chrono::steady_clock::now() - start;
    Outlook outlook =
        session_.outlook(static_cast<std::size_t>(seconds_to_tell_offers / std::max(telling.count(), 1e-5)));
    ShownModel model = shown(outlook);
    model.runs.front().narration.lines = std::move(lines);
    Json json{{"ahead", whole_.trace.steps.size() - session_.length()},
              {"initial", whole_.trace.initial},
              {"initial_count", session_.simulator().initial_count()},
              {"is_final", outlook.is_final},
              {"is_in_recipe", outlook.is_in_recipe},
              {"errors", list_of(outlook.errors, std::mem_fn(&ErrorHere::rule))},
              {"conditions", outlook.conditions},
              {"assumptions", texts_of(model_.assumptions)},
              {"enabled_count", outlook.offers.size()},
              {"enabled", list_of(std::span(outlook.offers).first(std::min(outlook.offers.size(), most_offers_listed)),
                                  offer_json)},
              {"visited", visited_json(outlook)},
              {"model", html::live_model_json(model, graph_before_, languages)}};
    offers_ = std::move(outlook.offers);
    return json;
}

std::string LiveRun::explanation(const std::string& subject, const std::vector<std::string>& assignments) {
    return text_report(explain(session_, subject, assignments), {});
}

std::string LiveRun::saved(bool as_page, const std::string& command_line) {
    const Simulation simulation{model_.semantics, session_, session_.outlook()};
    const Report report = report_of(simulation, {model_.request.input.string()});
    if (!as_page) {
        return json_report(report);
    }
    Exhibits exhibits = PageBuilder().exhibits;
    exhibits.command_line = command_line;
    exhibits.models.push_back(shown(simulation.outlook.value()));
    exhibits.models.front().runs.front().narration.lines = session_.lines();
    return html_report(report, "simulate", exhibits, session_.limits());
}

}  // namespace graft
