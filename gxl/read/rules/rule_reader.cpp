#include "gxl/read/rules/rule_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "gxl/read/graphs/typing.hpp"
#include "gxl/read/labels/format_string.hpp"
#include "gxl/read/labels/text.hpp"
#include "gxl/read/rules/rule_stages.hpp"

namespace graft::groove {

namespace {

void define_as_default(RuleGraph& graph, VariableId index) {
    const RuleNode& node = graph.nodes[index];
    const std::array<Value, 4> defaults{false, std::int64_t{0}, 0.0, std::string()};
    graph.constraints.push_back({index, Expression::of_constant(defaults.at(static_cast<std::size_t>(node.sort))),
                                 node.level, node.use == Use::embargo});
}

/// In the point algebra a value needs no source, as there is only one.
void define_free_values(RuleGraph& graph) {
    std::vector<bool> has_source(graph.nodes.size());
    for (const RuleEdge& edge : graph.edges) {
        const RuleNode& target = graph.nodes[edge.target];
        if (edge.label.is_single() && edge.level == target.level &&
            (is_matched(edge.use) || target.use == Use::embargo)) {
            has_source[edge.target] = true;
        }
    }
    for (const Fold& fold : graph.folds) {
        has_source[fold.aggregate.result] = true;
    }
    for (const Constraint& constraint : graph.constraints) {
        if (constraint.defines && constraint.expression.kind == Expression::Kind::constant) {
            has_source[*constraint.defines] = true;
        }
    }
    for (VariableId index = 0; index < graph.nodes.size(); ++index) {
        if (graph.nodes[index].kind == RuleNode::Kind::value && !has_source[index]) {
            define_as_default(graph, index);
        }
    }
}

void answer_questions(RuleGraph& graph, const RuleContext& context) {
    const std::string& oracle = context.properties.value_oracle;
    for (const RuleParameter& parameter : graph.parameters) {
        if (parameter.aspect != Aspect::parameter_ask) {
            continue;
        }
        if (oracle == "default") {
            define_as_default(graph, parameter.node);
        } else {
            graph.source->report(context.problems, *parameter.origin,
                                 oracle.empty() || oracle == "none"
                                     ? "the grammar has no valueOracle to ask"
                                     : fmt::format("the value oracle '{}' is not supported", oracle));
        }
    }
}

/// An edge that is both matched and created is simply kept, even if it is also deleted.
void cancel_recreated_edges(RuleGraph& graph) {
    std::multimap<std::tuple<VariableId, VariableId, LevelId>, RuleEdge*> matched;
    for (RuleEdge& edge : graph.edges) {
        if (is_matched(edge.use)) {
            matched.emplace(std::tuple(edge.source, edge.target, edge.level), &edge);
        }
    }
    for (RuleEdge& edge : graph.edges) {
        auto [same, end] = matched.equal_range({edge.source, edge.target, edge.level});
        for (; is_created(edge.use) && same != end; ++same) {
            if (same->second->label == edge.label) {
                same->second->use = Use::reader;
                edge.is_redundant = true;
            }
        }
    }
}

/// GROOVE takes a `not:=` edge for granted in an injective rule, even between values, which may well be equal.
void drop_value_embargoes(RuleGraph& graph) {
    const auto is_matched_value = [&](VariableId index) {
        return graph.nodes[index].kind == RuleNode::Kind::value && graph.nodes[index].use == Use::reader;
    };
    const auto is_dropped = [&](const RuleEdge& edge) {
        return edge.use == Use::embargo && edge.label.is_equality() && is_matched_value(edge.source) &&
               is_matched_value(edge.target);
    };
    if (graph.is_injective && std::erase_if(graph.edges, is_dropped) > 0) {
        graph.warnings.emplace_back("as in GROOVE, an injective rule ignores 'not:=' between values; write '!='");
    }
}

void check_mergers(const RuleGraph& graph, Diagnostics& problems) {
    std::set<std::pair<LevelId, VariableId>> merged;
    for (const RuleEdge& edge : graph.edges) {
        if (edge.is_merger() && !merged.emplace(edge.level, edge.source).second) {
            graph.source->report(problems, *edge.origin, "the node is already merged into another");
        }
    }
}

/// Why the rule cannot be a condition or constraint; empty if it can.
std::string_view why_not_a_property(const RuleGraph& graph, int priority) {
    const auto changes = [](const auto& element) { return element.use == Use::eraser || is_created(element.use); };
    if (std::ranges::any_of(graph.nodes, changes) || std::ranges::any_of(graph.edges, changes) ||
        graph.has_unseen_effect) {
        return "it changes the graph";
    }
    if (std::ranges::count(graph.parameters, Aspect::parameter_in, &RuleParameter::aspect) > 0) {
        return "it has an input parameter";
    }
    return priority > 0 ? "it has a priority" : "";
}

Role role_of(const RuleGraph& graph, int priority, Diagnostics& problems) {
    const std::string_view obstacle = why_not_a_property(graph, priority);
    const std::string_view declared = trimmed(graph.source->property("actionRole"));
    if (declared.empty()) {
        return obstacle.empty() ? Role::condition : Role::step;
    }
    const std::map<std::string_view, Role> roles{{"transformer", Role::step},
                                                 {"condition", Role::condition},
                                                 {"forbidden", Role::forbidden},
                                                 {"invariant", Role::invariant}};
    const auto role = roles.find(declared);
    if (role == roles.end()) {
        graph.source->report(problems, fmt::format("unknown actionRole '{}'", declared));
        return Role::step;
    }
    if (role->second != Role::step && !obstacle.empty()) {
        graph.source->report(problems, fmt::format("its role cannot be '{}', because {}", declared, obstacle));
    }
    return role->second;
}

int priority_of(const GxlGraph& source, Diagnostics& problems) {
    const std::string_view text = trimmed(source.property("priority"));
    const int priority = text.empty() ? 0 : to_number<int>(text).value_or(-1);
    if (priority < 0) {
        source.report(problems, fmt::format("the priority '{}' is not a natural number", text));
    }
    return priority;
}

void set_policy(Rule& rule, const RuleContext& context) {
    const auto found = context.properties.action_policies.find(rule.name);
    if (found == context.properties.action_policies.end() || !found->second) {
        return;
    }
    if (rule.role != Role::forbidden && rule.role != Role::invariant) {
        context.problems.error(context.properties.action_policy_place,
                               fmt::format("property actionPolicy: rule '{}' is not a constraint", rule.name));
    }
    rule.policy = *found->second;
}

/// GROOVE runs a rule whose format string is faulty, so that is only worth a warning.
Template template_of(const GxlGraph& source, std::string_view key, const Rule& rule, const RuleContext& context) {
    if (trimmed(source.property(key)).empty()) {
        return {};
    }
    try {
        const FormatString format = parse_format_string(source.property(key), rule.parameters);
        if (format.has_layout) {
            context.warnings.push_back(
                fmt::format("{}: its {} shows values plainly, without width, precision or base", source.title, key));
        }
        return format.parts;
    } catch (const Malformed& error) {
        context.warnings.push_back(fmt::format("{}: its {} is ignored: {}", source.title, key, error.what()));
        return {};
    }
}

std::string documentation_of(const RuleGraph& graph) {
    std::string text(trimmed(graph.source->property("remark")));
    for (const std::string& remark : graph.remarks) {
        text += (text.empty() ? "" : "\n") + remark;
    }
    return text;
}

}  // namespace

bool rule_switch(const GxlGraph& source, std::string_view key, bool fallback, Diagnostics& problems) {
    const std::string_view value = trimmed(source.property(key));
    if (!value.empty() && value != "true" && value != "false") {
        source.report(problems, fmt::format("its property '{}' must be true or false, not '{}'", key, value));
    }
    return value.empty() ? fallback : value == "true";
}

std::optional<RuleGraph> analyse_rule(const GxlGraph& source, const RuleContext& context) {
    Diagnostics& problems = context.problems;
    const std::size_t known = problems.count();
    // The last two are from early versions of GROOVE, and have no effect in 7.5.3.
    const std::vector<std::string> rule_keys{"$version",        "actionRole",  "enabled",       "injective",
                                             "matchFilter",     "printFormat", "priority",      "remark",
                                             "transitionLabel", "confluent",   "ruleConditions"};
    for (const auto& [key, value] : source.properties) {
        if (std::ranges::count(rule_keys, key) == 0 && !trimmed(value).empty()) {
            source.report(context.problems,
                          fmt::format("'{}' is not a property of a rule{}", key, did_you_mean(key, rule_keys)));
        }
    }
    if (!trimmed(source.property("matchFilter")).empty()) {
        source.report(problems, "a matchFilter is Java or Groovy code, which is not supported");
    }
    std::optional<RuleGraph> graph = read_rule_graph(source, context.typing, problems);
    if (!graph) {
        return std::nullopt;
    }
    graph->is_injective = rule_switch(source, "injective", false, problems) || context.properties.injective;
    add_rule_data(*graph, context.typing, problems);
    check_mergers(*graph, problems);
    if (context.typing.is_typed()) {
        check_rule_types(*graph, context.typing, problems);
    }
    if (context.properties.settings.algebra == Algebra::point) {
        define_free_values(*graph);
    } else {
        answer_questions(*graph, context);
    }
    return problems.count() == known ? std::move(graph) : std::nullopt;
}

std::optional<Rule> translate_rule(const std::string& name, RuleGraph graph, const RuleContext& context) {
    const GxlGraph& source = *graph.source;
    const std::size_t known = context.problems.count();
    Rule rule;
    rule.name = name;
    rule.place = source.place();
    rule.documentation = documentation_of(graph);
    rule.priority = priority_of(source, context.problems);
    rule.role = role_of(graph, rule.priority, context.problems);
    rule.injective = graph.is_injective;
    rule.forbids_dangling = context.properties.check_dangling;
    set_policy(rule, context);

    drop_value_embargoes(graph);
    cancel_recreated_edges(graph);
    find_negations(graph, context.properties);
    inline_values(graph);
    context.problems.attempt([&] { build_rule(graph, rule); });
    if (context.problems.count() != known) {
        return std::nullopt;
    }
    for (const std::string& warning : graph.warnings) {
        context.warnings.push_back(fmt::format("{}: {}", source.title, warning));
    }
    rule.label = template_of(source, "transitionLabel", rule, context);
    rule.output = template_of(source, "printFormat", rule, context);
    return rule;
}

}  // namespace graft::groove
