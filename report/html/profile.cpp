// A state space of any size, as states per depth and transitions per rule.

#include <algorithm>

#include "report/html/parts.hpp"
#include "rules/model/default_control.hpp"

namespace graft::html {
namespace {

constexpr std::size_t most_depth_bars = 300;
constexpr std::size_t most_actions_listed = 300;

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
    // Merging steps replaces a rule by copies under other names.
    std::set<std::string> called_places;
    const auto is_called = [&](const Rule& rule) {
        return calls.outer.contains(rule.name) || calls.inner.contains(rule.name);
    };
    const auto place_of = [](const Rule& rule) { return to_string(diagnostic_at(rule.place, "")); };
    for (const Rule& rule : grammar.rules) {
        if (is_called(rule) && rule.place.line > 0) {
            called_places.insert(place_of(rule));
        }
    }
    std::vector<std::string> unfired;
    std::size_t uncounted = 0;
    for (const Rule& rule : grammar.rules) {
        if (rule.role != Role::step || (!is_called(rule) && called_places.contains(place_of(rule)))) {
            continue;
        }
        if (calls.inner.contains(rule.name)) {
            ++uncounted;
        } else if (!found.actions.contains(rule.name)) {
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

}  // namespace graft::html
