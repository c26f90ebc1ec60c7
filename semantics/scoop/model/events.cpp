#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <string>
#include <utility>

#include "semantics/scoop/model/adaptations.hpp"

namespace graft::scoop {
namespace {

Expression words(std::string text) {
    return Expression::of_constant(std::move(text));
}

VariableId add_variable(Rule& rule, Variable variable) {
    rule.variables.push_back(std::move(variable));
    return static_cast<VariableId>(rule.variables.size() - 1);
}

/// Nodes have no identity that two runs share, so a handler shows its `name` and any other node its type.
Expression as_text(const Expression& part, Rule& rule) {
    if (part.kind != Expression::Kind::variable || rule.variables[part.variable].kind == Variable::Kind::value) {
        return Expression::of_operation(Operator::to_string, {part});
    }
    if (rule.variables[part.variable].type != "Handler") {
        return words(rule.variables[part.variable].type);
    }
    const VariableId name = add_variable(rule, {.kind = Variable::Kind::value, .sort = Sort::string});
    rule.top.variables.push_back(name);
    rule.top.edges.push_back(
        {part.variable, LabelPattern::named(LabelKind::edge, "name"), Expression::of_variable(name), false});
    return Expression::of_variable(name);
}

void leave_event(Rule& rule, const Template& parts) {
    Expression text = words("");
    for (const Expression& part : parts) {
        text = Expression::of_operation(Operator::concatenate, {std::move(text), as_text(part, rule)});
    }
    const VariableId event = add_variable(rule, {.type = "Event"});
    rule.top.created_nodes.push_back({event, {}});
    rule.top.created_edges.push_back({event, LabelPattern::named(LabelKind::edge, "text"), std::move(text), false});
}

Template framed(Template before, const Template& text, const char* after) {
    before.insert(before.end(), text.begin(), text.end());
    before.push_back(words(after));
    return before;
}

/// A line end that closes what is printed is dropped, and the others are spelt as in Eiffel.
std::string on_one_line(std::string label) {
    if (label.size() >= 2 && label[label.size() - 2] == '\n') {
        label.erase(label.size() - 2, 1);
    }
    return boost::replace_all_copy(label, "\n", "%N");
}

}  // namespace

void leave_events(Grammar& grammar, const Observed& observation) {
    for (Rule& rule : grammar.rules) {
        if (observation.output && !rule.output.empty()) {
            leave_event(rule, framed({words("print(")}, rule.output, ")"));
        }
        if (rule.role != Role::step || !rule.owner || rule.label.empty()) {
            continue;
        }
        if (observation.labels) {
            leave_event(rule, framed({Expression::of_variable(*rule.owner), words(" ")}, rule.label, ""));
        } else if (observation.rules) {
            leave_event(rule, {words(rule.name)});
        }
    }
}

Observed observed_by(const std::vector<std::string>& words) {
    Observed observed{.calls = words.empty()};
    const std::map<std::string, bool*> kinds{{"calls", &observed.calls},
                                             {"output", &observed.output},
                                             {"labels", &observed.labels},
                                             {"rules", &observed.rules}};
    for (const std::string& word : words) {
        if (const auto kind = kinds.find(word); kind != kinds.end()) {
            *kind->second = true;
        } else {
            observed.features.push_back(word);
        }
    }
    return observed;
}

Observation observation_of(const Observed& observed) {
    std::string meaning;
    const auto mention = [&](bool is_observed, const std::string& phrase) {
        meaning += is_observed ? (meaning.empty() ? "" : " and ") + phrase : "";
    };
    mention(observed.calls, "separate calls");
    for (const std::string& feature : observed.features) {
        mention(true, "calls of " + feature);
    }
    mention(observed.output, "printed output");
    mention(observed.labels || observed.rules, observed.labels ? "step labels" : "rule names");
    const auto observe = [](const Transition& step, std::vector<std::string>& events) {
        if (step.action == "announce") {
            events.push_back(on_one_line(std::string(step.label)));
        }
    };
    return {observe, meaning, std::vector<std::string>{"announce"}};
}

}  // namespace graft::scoop
