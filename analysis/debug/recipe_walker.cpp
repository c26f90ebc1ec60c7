#include "analysis/debug/recipe_walker.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace graft::debug {
namespace {

/// For each state inside a recipe, the engine searches ahead to see whether the recipe can end.
constexpr std::size_t most_inner_states = 500;
/// Isomorphic states may differ in which node is which, so more than one is looked at.
constexpr std::size_t most_visits = 8;

void add_sites(const ControlRound& round, std::vector<CallSite>& sites) {
    const std::size_t first = sites.size();
    for (const ControlCall& call : round.calls) {
        sites.push_back({{}, call});
    }
    for (const RuleStep& step : round.steps) {
        sites[first + step.call].steps.push_back(step);
    }
}

void add_overruled_sites(const ControlRound& round, std::vector<CallSite>& sites) {
    std::vector<std::string> winners;
    for (const RuleStep& step : round.steps) {
        if (step.succeeds && std::ranges::count(winners, round.calls[step.call].action) == 0) {
            winners.push_back(round.calls[step.call].action);
        }
    }
    for (const ControlCall& call : round.overruled) {
        sites.push_back({{}, call, {}, winners});
    }
}

}  // namespace

void RecipeWalker::go(const RulePath& path) {
    std::size_t shared = 0;
    while (shared < std::min(path.size(), taken_.size()) && path[shared].choice == taken_[shared]) {
        ++shared;
    }
    for (; taken_.size() > shared; taken_.pop_back()) {
        simulator_.undo();
    }
    while (taken_.size() < path.size()) {
        taken_.push_back(simulator_.take_rule_step(path[taken_.size()].choice).choice);
    }
}

HostGraph RecipeWalker::graph_at(const RulePath& path) {
    go(path);
    return simulator_.graph();
}

std::vector<CallSite> RecipeWalker::sites_at(const RulePath& path) {
    go(path);
    std::vector<ControlRound> rounds = simulator_.rounds().rounds;
    std::erase_if(rounds, [&](const ControlRound& round) {
        return path.empty() ? !(round.is_in_recipe ? within_recipe_ : after_recipe_) : !round.is_in_recipe;
    });
    std::vector<CallSite> sites;
    for (const ControlRound& round : rounds) {
        add_sites(round, sites);
    }
    // A round that is not reached may also be what an earlier one falls back on, so the last has the reason.
    for (auto round = rounds.rbegin(); round != rounds.rend(); ++round) {
        add_overruled_sites(*round, sites);
    }
    return sites;
}

std::vector<CallSite> RecipeWalker::search(const std::function<bool(const ControlCall&)>& is_wanted) {
    std::vector<CallSite> found;
    std::size_t visited = 0;
    std::map<std::string, std::size_t> visits;
    for (std::vector<RulePath> layer{{}}; !layer.empty();) {
        std::vector<RulePath> next;
        for (const RulePath& path : layer) {
            go(path);
            if (!path.empty() && ++visits[simulator_.key()] > most_visits) {
                continue;
            }
            for (CallSite& site : sites_at(path)) {
                const bool is_inner = !path.empty() || within_recipe_ || site.call.action != site.call.rule;
                for (std::size_t index = 0; is_inner && index < site.steps.size() && !gave_up_; ++index) {
                    next.emplace_back(path).push_back(site.steps[index]);
                    gave_up_ = ++visited == most_inner_states;
                }
                if (is_wanted(site.call)) {
                    site.path = path;
                    found.push_back(std::move(site));
                }
            }
        }
        layer = std::move(next);
    }
    return found;
}

bool RecipeWalker::enters(const Step& step, const std::string& procedure) {
    RulePath path;
    go(path);
    const std::size_t first = simulator_.first_rule_step(step.choice);
    for (const Application& applied : step.applications) {
        const auto is_next = [&](const RuleStep& single) {
            const auto are_same = [](const Binding& left, const Binding& right) { return left.value == right.value; };
            return path.empty() ? single.choice == first
                                : single.can_finish && single.application.rule == applied.rule &&
                                      std::ranges::equal(single.application.bindings, applied.bindings, are_same);
        };
        const std::vector<CallSite> sites = sites_at(path);
        const auto site =
            std::ranges::find_if(sites, [&](const CallSite& each) { return std::ranges::any_of(each.steps, is_next); });
        if (site == sites.end() || path.size() == most_inner_states) {
            return false;
        }
        if (std::ranges::count(site->call.procedures, procedure) > 0) {
            return true;
        }
        path.push_back(*std::ranges::find_if(site->steps, is_next));
    }
    return false;
}

DeadEnd RecipeWalker::follow_to_dead_end(RulePath path) {
    std::set<std::string> passed;
    for (go(path); path.size() < most_inner_states && passed.insert(simulator_.key()).second; go(path)) {
        const ControlRounds tried = simulator_.rounds();
        DeadEnd end;
        std::optional<RuleStep> next;
        for (const ControlRound& round : tried.rounds) {
            if (round.is_in_transaction) {
                add_sites(round, end.sites);
                for (const RuleStep& step : round.steps) {
                    next = !next || (step.succeeds && !next->succeeds) ? step : next;
                }
            }
        }
        // It could end from here, so what stands in its way is the graph itself.
        if (next ? next->can_finish : tried.leaves_transactions) {
            return {DeadEnd::Kind::removed, {}};
        }
        if (!next) {
            std::ranges::for_each(end.sites, [&](CallSite& site) { site.path = path; });
            return end;
        }
        path.push_back(std::move(*next));
    }
    return {DeadEnd::Kind::endless, {}};
}

}  // namespace graft::debug
