#include "rules/model/default_control.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "rules/model/traversal.hpp"

namespace graft {
namespace {

std::unordered_set<std::string_view> called_by_recipes(const Grammar& grammar) {
    std::unordered_map<std::string_view, const Statement*> functions;
    std::vector<const Statement*> pending;
    for (const Procedure& procedure : grammar.procedures) {
        if (procedure.kind == Procedure::Kind::recipe) {
            pending.push_back(&procedure.body);
        } else {
            functions.emplace(procedure.name, &procedure.body);
        }
    }
    std::unordered_set<std::string_view> called;
    while (!pending.empty()) {
        const Statement& body = *pending.back();
        pending.pop_back();
        for_each_statement(body, [&](const Statement& statement) {
            if (statement.kind == Statement::Kind::call && called.insert(statement.callee).second &&
                functions.contains(statement.callee)) {
                pending.push_back(functions.at(statement.callee));
            }
        });
    }
    return called;
}

}  // namespace

Statement default_group(const Grammar& grammar) {
    const std::unordered_set<std::string_view> called = called_by_recipes(grammar);
    Statement group{.kind = Statement::Kind::group};
    const auto offer = [&](const auto& action) {
        const bool needs_input = std::ranges::count(action.parameters, Direction::in, &Parameter::direction) > 0;
        if (!needs_input && !called.contains(action.name) && action.name != grammar.initial_recipe) {
            group.children.push_back({.kind = Statement::Kind::call, .callee = action.name, .place = action.place});
        }
    };
    for (const Rule& rule : grammar.rules) {
        if (rule.role == Role::step) {
            offer(rule);
        }
    }
    for (const Procedure& procedure : grammar.procedures) {
        if (procedure.kind == Procedure::Kind::recipe) {
            offer(procedure);
        }
    }
    return group;
}

Procedure default_main(const Grammar& grammar) {
    return {.name = "main", .body = {.kind = Statement::Kind::alap, .children = {default_group(grammar)}}};
}

}  // namespace graft
