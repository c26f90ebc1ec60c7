// The state space for the page: all of it if it is small, and in any case its profile.

#include <algorithm>

#include "graft/report/html/cards.hpp"
#include "graft/report/html/film.hpp"
#include "graft/rules/default_control.hpp"

namespace graft::html {
namespace {

constexpr std::uint64_t most_states_drawn = 150;
constexpr std::uint64_t most_transitions_drawn = 500;
constexpr std::size_t most_depth_bars = 300;
constexpr std::size_t most_actions_listed = 300;

/// Whether a second search would find the same states, and quickly.
bool is_worth_repeating(const Exploration& found) {
    const bool is_repeatable = found.complete() || found.stop == StopReason::max_depth ||
                               found.stop == StopReason::max_states || found.stop == StopReason::first_error;
    return is_repeatable && found.states <= most_states_drawn && found.transitions <= most_transitions_drawn &&
           found.seconds < 2;
}

/// Sorts the rules and recipes that the control program can reach by whether they make transitions of their own.
class CallSurvey {
public:
    explicit CallSurvey(const Grammar& grammar) {
        for (const Procedure& procedure : grammar.procedures) {
            procedures_[procedure.name] = &procedure;
        }
        const Procedure main = grammar.main ? *grammar.main : default_main(grammar);
        visit(main.body, outer);
        if (grammar.initial_recipe) {
            visit(procedures_.at(*grammar.initial_recipe)->body, inner);
        }
    }

    std::set<std::string> outer;
    std::set<std::string> inner;  ///< Called within a recipe.

private:
    void visit(const Statement& body, std::set<std::string>& called) {
        std::vector<std::pair<const Statement*, std::set<std::string>*>> pending{{&body, &called}};
        while (!pending.empty()) {
            const auto [statement, names] = pending.back();
            pending.pop_back();
            for (const Statement& child : statement->children) {
                pending.emplace_back(&child, names);
            }
            const auto procedure = procedures_.find(statement->callee);
            if (statement->kind == Statement::Kind::call && names->insert(statement->callee).second &&
                procedure != procedures_.end()) {
                const bool is_recipe = procedure->second->kind == Procedure::Kind::recipe;
                pending.emplace_back(&procedure->second->body, is_recipe ? &inner : names);
            }
        }
    }

    std::map<std::string, const Procedure*> procedures_;
};

Json listing(std::vector<std::string> names, std::set<std::string>& rules) {
    const std::size_t count = names.size();
    names.resize(std::min(count, most_actions_listed));
    rules.insert(names.begin(), names.end());
    return {{"count", count}, {"names", names}};
}

void add_actions(Json& json, const Grammar& grammar, const Exploration& found, std::set<std::string>& rules) {
    std::vector<std::pair<std::string, std::uint64_t>> fired(found.actions.begin(), found.actions.end());
    std::ranges::stable_sort(fired, std::greater(), [](const auto& action) { return action.second; });
    json["fired_count"] = fired.size();
    fired.resize(std::min(fired.size(), most_actions_listed));
    json["fired"] = Json::array();
    for (const auto& [name, transitions] : fired) {
        json["fired"].push_back(Json::array({name, transitions}));
        rules.insert(name);
    }

    const CallSurvey calls(grammar);
    std::vector<std::string> unfired;
    std::size_t uncounted = 0;
    for (const Rule& rule : grammar.rules) {
        if (rule.role == Role::step && calls.inner.contains(rule.name)) {
            ++uncounted;
        } else if (rule.role == Role::step && !found.actions.contains(rule.name)) {
            unfired.push_back(rule.name);
        }
    }
    for (const Procedure& recipe : grammar.procedures) {
        if (recipe.kind == Procedure::Kind::recipe && calls.outer.contains(recipe.name) &&
            !calls.inner.contains(recipe.name) && !found.actions.contains(recipe.name)) {
            unfired.push_back(recipe.name);
        }
    }
    json["unfired"] = listing(std::move(unfired), rules);
    json["uncounted"] = uncounted;
}

}  // namespace

Json profile_json(const ShownModel& model, std::set<std::string>& rules) {
    const Exploration& found = *model.exploration;
    const std::vector<std::uint64_t>& depths = found.states_per_depth;
    const std::size_t width = depths.size() / most_depth_bars + 1;
    std::vector<std::uint64_t> bars((depths.size() + width - 1) / width);
    for (std::size_t depth = 0; depth < depths.size(); ++depth) {
        bars[depth / width] += depths[depth];
    }
    Json json{{"complete", found.complete()}, {"depth", found.depth}, {"depths_per_bar", width}, {"bars", bars}};
    add_actions(json, model.machine.grammar(), found, rules);
    return json;
}

Json space_json(const ShownModel& model, const Limits& limits, std::size_t budget) {
    const Exploration& found = *model.exploration;
    if (!is_worth_repeating(found)) {
        return nullptr;
    }
    Json json{{"states", Json::array()}, {"transitions", Json::array()}};
    Film film(model.machine, budget);
    const CardDealer dealer(model.machine.grammar());
    HostGraph graph;
    const auto record = [&](const StateView& state, bool is_open) {
        if (!film.is_over_budget()) {
            graph = state.graph();
            film.add(graph, dealer.cards(graph));
        }
        json["states"].push_back({{"number", state.number},
                                  {"is_initial", state.depth == 0},
                                  {"is_final", state.is_final},
                                  {"is_open", is_open},
                                  {"errors", std::vector<std::string>(state.errors.begin(), state.errors.end())}});
        for (const Transition& step : state.transitions) {
            json["transitions"].push_back(Json::array({state.number, shortened(step.label), step.target}));
        }
        return true;
    };
    const Exploration again =
        explore(model.machine, {.threads = 1,
                                .limits = limits,
                                .stop_at_first_error = found.stop == StopReason::first_error,
                                .on_state = [&](const auto& state) { return record(state, false); },
                                .on_open_state = [&](const auto& state) { record(state, true); }});
    if (again.states != found.states) {
        return nullptr;
    }
    if (!film.is_over_budget()) {
        json["film"] = std::move(film).finish(graph);
    }
    return json;
}

Json space_json(const Lts& lts) {
    if (lts.states() > most_states_drawn || lts.moves.size() > most_transitions_drawn) {
        return nullptr;
    }
    Json json{{"states", Json::array()}, {"transitions", Json::array()}};
    for (StateNumber state = 0; state < lts.states(); ++state) {
        json["states"].push_back({{"number", state}, {"is_initial", std::ranges::binary_search(lts.initial, state)}});
        for (const Move& move : lts.from(state)) {
            json["transitions"].push_back(Json::array({state, shortened(lts.labels[move.label]), move.target}));
        }
    }
    return json;
}

}  // namespace graft::html
