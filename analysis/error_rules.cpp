#include "analysis/error_rules.hpp"

#include <algorithm>
#include <utility>

#include "engine/explore.hpp"
#include "rules/model/default_control.hpp"
#include "rules/model/traversal.hpp"

namespace graft {
namespace {

bool reports(Policy policy) {
    return policy == Policy::report || policy == Policy::stop;
}

template <class Body, class Visit>
void for_each_call(Body& statement, const Visit& visit) {
    for_each_statement(statement, [&](auto& part) {
        if (part.kind == Statement::Kind::call) {
            visit(part);
        }
    });
}

/// These procedures, and all that they call.
std::set<std::string> with_callees(const Grammar& grammar, std::set<std::string> names) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const Procedure& procedure : grammar.procedures) {
            if (names.contains(procedure.name)) {
                for_each_call(procedure.body, [&](const Statement& call) { grew |= names.insert(call.callee).second; });
            }
        }
    }
    return names;
}

/// The rules and procedures that the control program or the initial recipe can come to.
std::set<std::string> ever_called(const Grammar& grammar) {
    std::set<std::string> names{grammar.initial_recipe.value_or("")};
    const Procedure main = grammar.main ? *grammar.main : default_main(grammar);
    for_each_call(main.body, [&](const Statement& call) { names.insert(call.callee); });
    return with_callees(grammar, std::move(names));
}

bool is_called_in_a_recipe(const Grammar& grammar, const std::string& rule) {
    const std::set<std::string> called = ever_called(grammar);
    std::set<std::string> recipes;
    for (const Procedure& procedure : grammar.procedures) {
        if (procedure.kind == Procedure::Kind::recipe && called.contains(procedure.name)) {
            recipes.insert(procedure.name);
        }
    }
    return with_callees(grammar, std::move(recipes)).contains(rule);
}

/// Returns whether there was a call.
bool rename_calls(Grammar& grammar, const std::string& from, const std::string& to) {
    bool found = false;
    const auto rename = [&](Statement& call) {
        if (call.callee == from) {
            call.callee = to;
            found = true;
        }
    };
    for (Procedure& procedure : grammar.procedures) {
        for_each_call(procedure.body, rename);
    }
    if (grammar.main) {
        for_each_call(grammar.main->body, rename);
    }
    return found;
}

/// Whether only applying the rule shows that it matches.
bool needs_application(const Rule& rule) {
    return (rule.forbids_dangling && !rule.top.erased_nodes.empty()) ||
           std::ranges::count(rule.parameters, Direction::in, &Parameter::direction) != 0;
}

/// The error rule that matches where `step` does.
Rule left_hand_side(Rule step) {
    remove_effects(step.top);
    step.parameters.clear();
    step.anchors.clear();
    step.label.clear();
    step.output.clear();
    step.owner.reset();
    step.priority = 0;
    return step;
}

/// Lets `step` leave a node behind, and returns the error rule that matches that node.
Rule leave_marker(Rule& step, TypeGraph& types) {
    const Variable marker{.type = step.name + "_was_applied"};
    if (!types.nodes.empty()) {
        types.nodes.push_back({.name = marker.type});
    }
    step.top.created_nodes.push_back({static_cast<VariableId>(step.variables.size()), {}});
    step.variables.push_back(marker);

    Rule error{.name = step.name, .variables = {marker}, .place = step.place};
    error.top.variables = {0};
    return error;
}

}  // namespace

std::set<std::string> error_rules(const Grammar& grammar) {
    std::set<std::string> names;
    for (const Rule& rule : grammar.rules) {
        if (rule.role != Role::step && rule.role != Role::condition && reports(rule.policy)) {
            names.insert(rule.name);
        }
    }
    if (reports(grammar.settings.deadlock_policy)) {
        names.insert("deadlock");
    }
    names.erase(std::string(unsupported_error));
    return names;
}

bool make_error_rule(Grammar& grammar, const std::string& name) {
    const auto found =
        std::find_if(grammar.rules.begin(), grammar.rules.end(), [&](const Rule& rule) { return rule.name == name; });
    if (found == grammar.rules.end()) {
        return false;
    }
    if (found->role == Role::error) {
        for (Rule& rule : grammar.rules) {
            rule.policy = rule.name == name && !reports(rule.policy) ? Policy::stop : rule.policy;
        }
        return true;
    }
    std::vector<Rule> errors;
    if (!needs_application(*found)) {
        errors.push_back(left_hand_side(*found));
    } else if (!ever_called(grammar).contains(name)) {
        throw InputError(found->place, "--error-rule: " + name +
                                           " has an input or a dangling check, so it counts where it is applied; "
                                           "but the control program never calls it");
    }
    // Error rules are not tried inside recipes.
    const bool applied = errors.empty() || is_called_in_a_recipe(grammar, name);
    if (applied) {
        errors.push_back(leave_marker(*found, grammar.types));
    }

    // Calls need a rule to name, even one that never gets its turn.
    found->name = name + "_step";
    found->role = Role::step;
    if (!rename_calls(grammar, name, found->name) && !applied) {
        grammar.rules.erase(found);
    }
    for (Rule& error : errors) {
        error.role = Role::error;
        error.policy = Policy::stop;
        grammar.rules.push_back(std::move(error));
    }
    return true;
}

}  // namespace graft
