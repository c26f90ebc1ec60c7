#include "analysis/debug/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/debug/question.hpp"
#include "analysis/debug/recipe_walker.hpp"

namespace graft {
namespace {

using Cause = Explanation::Cause;
using debug::CallSite;
using debug::Question;
using debug::RecipeWalker;
using Status = CheckedClause::Status;

constexpr std::size_t most_calls_examined = 24;
constexpr std::size_t most_attempts_shown = 3;
constexpr std::size_t most_names_listed = 8;
constexpr std::size_t most_offers_narrated = 40;

/// Each once, in order.
std::string some_names(const std::vector<std::string>& all) {
    std::vector<std::string> names;
    for (const std::string& name : all) {
        if (std::ranges::count(names, name) > 0) {
            continue;
        }
        if (names.size() == most_names_listed) {
            return fmt::format("{} and others", fmt::join(names, ", "));
        }
        names.push_back(name);
    }
    return fmt::to_string(fmt::join(names, ", "));
}

std::string call_text(const ControlCall& call) {
    std::vector<std::string> arguments;
    for (const std::optional<debug::Image>& argument : call.arguments) {
        arguments.push_back(argument ? debug::to_string(*argument) : "_");
    }
    const bool has_input = std::ranges::any_of(call.arguments, [](const auto& argument) { return !!argument; });
    return has_input ? fmt::format("{}({})", call.rule, fmt::join(arguments, ",")) : call.rule;
}

bool calls(const Statement& statement, const std::string& prefix) {
    return (statement.kind == Statement::Kind::call && statement.callee.starts_with(prefix)) ||
           std::ranges::any_of(statement.children, [&](const Statement& child) { return calls(child, prefix); });
}

class Explainer {
public:
    Explainer(Session& session, const std::string& subject, const std::vector<std::string>& assignments)
        : session_(session),
          grammar_(session.machine().grammar()),
          probe_(grammar_, session.simulator().graph(), session.limits()),
          question_(grammar_, probe_, subject, assignments),
          outlook_(session.outlook(most_offers_narrated)),
          walker_(session.simulator(), session.is_stepping_inside(), !outlook_.is_in_recipe),
          result_{subject} {}

    Explanation run() && {
        if (question_.procedure() == nullptr && question_.targets().front().rule.role != Role::step) {
            explain_property();
        } else if (!find_offers()) {
            explain_step();
        }
        if (walker_.gave_up() && result_.cause != Cause::none) {
            result_.verdict += " No step shows it, but not all the states inside recipes were looked at.";
        }
        // Those that come furthest are the likeliest to be meant.
        std::ranges::stable_sort(result_.attempts, {}, [](const Explanation::Attempt& attempt) {
            return std::pair(attempt.match.clauses.size() - attempt.match.count(Status::holds),
                             -static_cast<std::ptrdiff_t>(attempt.match.count(Status::holds)));
        });
        result_.attempts.resize(std::min(result_.attempts.size(), most_attempts_shown));
        return std::move(result_);
    }

private:
    void conclude(Cause cause, const std::string& predicate) {
        result_.cause = cause;
        result_.verdict = question_.subject() + " " + predicate;
    }

    /// In the state itself, whatever the control program says. True if one matches.
    bool attempt_targets() {
        for (const auto& [rule, fixed] : question_.targets()) {
            result_.attempts.push_back({rule.name, rule.place, {}, debug::match_partly(grammar_, rule, probe_, fixed)});
        }
        return keep_whole_attempts();
    }

    bool keep_whole_attempts() {
        const auto is_partial = [](const Explanation::Attempt& attempt) { return !attempt.match.is_whole(); };
        if (std::ranges::all_of(result_.attempts, is_partial)) {
            return false;
        }
        std::erase_if(result_.attempts, is_partial);
        return true;
    }

    /// Empty if the call's arguments are not those that are asked about.
    [[nodiscard]] std::optional<Question::Target> target_of(const ControlCall& call) const {
        const Procedure* procedure = question_.procedure();
        std::optional<Question::Target> target;
        if (procedure == nullptr || std::ranges::count(call.procedures, procedure->name) > 0) {
            target = question_.target_of(call.rule);
        }
        return target ? with_arguments(std::move(*target), call) : std::nullopt;
    }

    static std::optional<Question::Target> with_arguments(Question::Target target, const ControlCall& call) {
        for (std::size_t index = 0; index < call.arguments.size(); ++index) {
            const std::optional<debug::Image>& argument = call.arguments[index];
            if (argument && target.fixed.try_emplace(target.rule.parameters[index].variable, *argument).first->second !=
                                *argument) {
                return {};
            }
        }
        return target;
    }

    Explanation::Attempt attempt(const CallSite& site, const Question::Target& target) {
        const std::optional<debug::Probe> inner =
            site.path.empty() ? std::nullopt
                              : std::optional(debug::Probe(grammar_, walker_.graph_at(site.path), session_.limits()));
        Explanation::Attempt made{call_text(site.call),
                                  target.rule.place,
                                  {},
                                  debug::match_partly(grammar_, target.rule, inner ? *inner : probe_, target.fixed)};
        for (const RuleStep& step : site.path) {
            made.after.push_back(step.application.label);
        }
        return made;
    }

    void explain_property() {
        const Rule& rule = question_.targets().front().rule;
        if (!attempt_targets()) {
            return conclude(Cause::no_match, "does not match.");
        }
        const bool waits = std::ranges::all_of(question_.targets(),
                                               [](const Question::Target& each) { return each.rule.only_when_stuck; });
        if (waits && std::ranges::count(outlook_.errors, rule.name, &ErrorHere::rule) == 0) {
            return conclude(Cause::not_stuck,
                            "is tried only in a state with no step and no other error, and this is not one.");
        }
        conclude(Cause::none, "matches.");
    }

    /// Whether what is asked about can occur later than at the start of a step.
    [[nodiscard]] bool is_called_by_procedure() const {
        const auto is_called = [&](const std::string& name) {
            return std::ranges::any_of(grammar_.procedures,
                                       [&](const Procedure& each) { return calls(each.body, name); });
        };
        return question_.procedure() != nullptr
                   ? is_called(question_.subject())
                   : std::ranges::any_of(question_.targets(),
                                         [&](const Question::Target& target) { return is_called(target.rule.name); });
    }

    bool applies_subject(const Offer& offer) {
        if (question_.procedure() == nullptr) {
            return std::ranges::any_of(offer.step.applications,
                                       [&](const Application& application) { return question_.covers(application); });
        }
        const bool may_enter = question_.procedure()->kind == Procedure::Kind::function || is_called_by_procedure();
        return offer.step.action == question_.subject() ||
               (may_enter && !offer.is_single_rule && offer.number <= most_offers_narrated &&
                walker_.enters(offer.step, question_.subject()));
    }

    bool find_offers() {
        std::ranges::copy_if(outlook_.offers, std::back_inserter(result_.offers),
                             [&](const Offer& offer) { return offer.can_finish && applies_subject(offer); });
        if (!result_.offers.empty()) {
            conclude(Cause::none, "is enabled.");
        }
        return !result_.offers.empty();
    }

    [[nodiscard]] bool is_stopped_by_error() const {
        return !outlook_.errors.empty() && std::ranges::none_of(outlook_.offers, &Offer::can_finish);
    }

    /// The calls of the subject, best explanation first: those with steps, then those without, then overruled ones.
    std::vector<CallSite> relevant_calls() {
        const auto is_wanted = [&](const ControlCall& call) { return target_of(call).has_value(); };
        std::vector<CallSite> all = is_called_by_procedure() ? walker_.search(is_wanted) : walker_.sites_at({});
        std::ranges::stable_sort(all, {}, [](const CallSite& site) {
            return std::tuple(!site.overruled_by.empty(), site.steps.empty(),
                              std::ranges::none_of(site.steps, &RuleStep::can_finish));
        });
        std::vector<CallSite> sites;
        std::set<std::pair<std::string, bool>> seen;
        for (CallSite& site : all) {
            if (sites.size() < most_calls_examined && is_wanted(site.call) &&
                seen.emplace(call_text(site.call), site.overruled_by.empty()).second) {
                sites.push_back(std::move(site));
            }
        }
        return sites;
    }

    void explain_step() {
        const std::vector<CallSite> sites = relevant_calls();
        if (sites.empty()) {
            return explain_uncalled();
        }
        for (const CallSite& site : sites) {
            Explanation::Attempt made = attempt(site, *target_of(site.call));
            if (made.match.is_whole()) {
                result_.attempts = {std::move(made)};
                return site.overruled_by.empty() ? explain_matching(site) : explain_overruled(site);
            }
            result_.attempts.push_back(std::move(made));
        }
        conclude(Cause::no_match, question_.procedure() != nullptr
                                      ? "cannot start: no rule that it begins with matches."
                                      : "does not match.");
    }

    void explain_uncalled() {
        std::vector<std::string> called;
        for (const CallSite& site : walker_.sites_at({})) {
            if (site.overruled_by.empty()) {
                called.push_back(site.call.action == site.call.rule ? call_text(site.call) : site.call.action);
            }
        }
        const std::string instead =
            called.empty() ? "It calls nothing any more." : fmt::format("It calls {}.", some_names(called));

        const bool matches = attempt_targets();
        const auto fails = [](const Explanation::Attempt& made) { return made.match.count(Status::fails) > 0; };
        if (!result_.attempts.empty() && std::ranges::all_of(result_.attempts, fails)) {
            return conclude(Cause::no_match,
                            fmt::format("does not match. Nor does the control program call it here. {}", instead));
        }
        conclude(Cause::control, fmt::format("{} by the control program here. {}",
                                             matches ? "matches, but is not called" : "is not called", instead));
    }

    [[nodiscard]] int priority_of(const std::string& action) const {
        const Rule* rule = debug::rule_named(grammar_, action);
        return rule != nullptr ? rule->priority
                               : std::ranges::find(grammar_.procedures, action, &Procedure::name)->priority;
    }

    void explain_overruled(const CallSite& site) {
        const std::string& rival = site.overruled_by.front();
        if (priority_of(rival) > priority_of(site.call.action)) {
            return conclude(Cause::priority,
                            fmt::format("matches, but {} applies and has a higher priority: {} against {}.", rival,
                                        priority_of(rival), priority_of(site.call.action)));
        }
        conclude(Cause::control,
                 fmt::format("matches, but the control program calls it only if {} cannot start, and that can.",
                             some_names(site.overruled_by)));
    }

    void explain_matching(const CallSite& site) {
        std::vector<RuleStep> steps;
        std::ranges::copy_if(site.steps, std::back_inserter(steps),
                             [&](const RuleStep& step) { return question_.covers(step.application); });
        // Matches with the same effect make one step, which need not be the match that is asked about.
        steps = steps.empty() ? site.steps : steps;
        if (steps.empty()) {
            return conclude(Cause::control, "matches, but not with what the control program passes to it.");
        }
        if (std::ranges::none_of(steps, &RuleStep::can_finish)) {
            return explain_unfinished(site, steps.front());
        }
        if (!is_stopped_by_error()) {
            return conclude(Cause::none, "is enabled.");
        }
        conclude(Cause::error_state,
                 fmt::format("matches, but the error {} ends the run in this state.", outlook_.errors.front().rule));
    }

    void explain_unfinished(const CallSite& site, const RuleStep& first) {
        debug::RulePath path = site.path;
        path.push_back(first);
        const debug::DeadEnd end = walker_.follow_to_dead_end(std::move(path));
        const std::string starts = question_.procedure() != nullptr ? "can start" : "matches";
        if (end.kind == debug::DeadEnd::Kind::removed) {
            return conclude(Cause::removed, starts +
                                                ", but leads to a graph that is removed from the state space: "
                                                "it breaks the type graph, or a rule with the policy 'remove'.");
        }
        const std::string transaction = question_.procedure() != nullptr && site.call.action == question_.subject()
                                            ? "it"
                                        : site.call.action != site.call.rule ? "the recipe " + site.call.action
                                                                             : "the recipe or atomic block around it";
        const char* how = end.kind == debug::DeadEnd::Kind::endless ? " A run that was followed did not end."
                          : end.sites.empty()                       ? " Its control program halts."
                                                                    : "";
        conclude(Cause::unfinished, fmt::format("{}, but {} cannot finish.{}", starts, transaction, how));
        if (!end.sites.empty()) {
            result_.attempts.clear();
        }
        for (const CallSite& stuck : std::span(end.sites).first(std::min(end.sites.size(), most_calls_examined))) {
            if (const auto target = with_arguments({*debug::rule_named(grammar_, stuck.call.rule), {}}, stuck.call)) {
                result_.attempts.push_back(attempt(stuck, *target));
            }
        }
    }

    Session& session_;
    const Grammar& grammar_;
    debug::Probe probe_;
    Question question_;
    Outlook outlook_;
    RecipeWalker walker_;
    Explanation result_;
};

}  // namespace

Explanation explain(Session& session, const std::string& subject, const std::vector<std::string>& assignments) {
    return Explainer(session, subject, assignments).run();
}

}  // namespace graft
