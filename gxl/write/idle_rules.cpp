#include <set>

#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"

namespace graft::gps_writer {
namespace {

std::set<std::string> occurring_types(const Grammar& grammar) {
    std::set<std::string> types;
    for (const HostNode& node : grammar.start.nodes) {
        types.insert(node.type);
    }
    for (const Rule& rule : grammar.rules) {
        for_each_level(rule.top, [&](const Level& level) {
            for (const CreatedNode& node : level.created_nodes) {
                types.insert(rule.variables[node.variable].type);
            }
        });
    }
    return types;
}

}  // namespace

std::optional<Rule> idle_stand_in(const Rule& rule, const Grammar& grammar, const TypeHierarchy& types) {
    const std::set<std::string> occurring = occurring_types(grammar);
    const auto is_node = [&](VariableId id) { return rule.variables[id].kind == Variable::Kind::node; };
    const auto absent = std::ranges::find_if(rule.top.variables, [&](VariableId id) {
        const auto fits = [&](const std::string& type) { return types.is_subtype(type, rule.variables[id].type); };
        return is_node(id) && !rule.variables[id].type.empty() && std::ranges::none_of(occurring, fits);
    });
    if (absent == rule.top.variables.end()) {
        return {};
    }
    Rule stand_in{rule.name, rule.role, rule.variables, rule.parameters, {.variables = {*absent}}, rule.priority};
    for (const Parameter& parameter : rule.parameters) {
        if (!is_node(parameter.variable) && parameter.direction != Direction::in) {
            return {};
        }
        if (!holds(stand_in.top.variables, parameter.variable)) {
            stand_in.top.variables.push_back(parameter.variable);
        }
    }
    return stand_in;
}

}  // namespace graft::gps_writer
