#include "analysis/debug/question.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/source.hpp"
#include "rules/model/traversal.hpp"
#include "rules/model/type_hierarchy.hpp"
#include "rules/text/words.hpp"

namespace graft::debug {
namespace {

[[noreturn]] void refuse_question(const std::string& message) {
    throw InputError({}, message);
}

/// Merging steps splits a rule in two, whose names are longer and whose place is the same.
bool is_part_of(const Rule& part, const Rule& whole) {
    return part.name == whole.name ||
           ((part.name.starts_with(whole.name + "_merged") || part.name.starts_with(whole.name + "_visible")) &&
            part.place.line == whole.place.line && part.place.column == whole.place.column);
}

/// Splits at the commas outside quotes, and drops the blanks there.
std::vector<std::string> argument_texts(std::string_view list) {
    std::vector<std::string> texts(list.empty() ? 0 : 1);
    bool is_quoted = false;
    for (const char letter : list) {
        is_quoted = is_quoted != (letter == '"');
        if (letter == ',' && !is_quoted) {
            texts.emplace_back();
        } else if (letter != ' ' || is_quoted) {
            texts.back() += letter;
        }
    }
    return texts;
}

bool is_matched(const Rule& rule, VariableId id) {
    return std::ranges::count(rule.top.variables, id) > 0 && rule.variables[id].kind != Variable::Kind::label;
}

}  // namespace

const Rule* rule_named(const Grammar& grammar, std::string_view name) {
    const auto found = std::ranges::find(grammar.rules, name, &Rule::name);
    return found == grammar.rules.end() ? nullptr : &*found;
}

Question::Question(const Grammar& grammar, const Probe& probe, const std::string& subject,
                   const std::vector<std::string>& assignments)
    : grammar_(grammar), probe_(probe), subject_(subject) {
    for (const std::string& text : assignments) {
        const std::size_t sign = text.find('=');
        if (sign == 0 || sign == std::string::npos) {
            refuse_question(fmt::format("expected VARIABLE=VALUE, found '{}'", text));
        }
        assignments_.emplace_back(text.substr(0, sign), text.substr(sign + 1));
    }
    add_by_name(subject);
    if (const auto found = std::ranges::find(grammar.procedures, subject, &Procedure::name);
        targets_.empty() && found != grammar.procedures.end()) {
        procedure_ = &*found;
        if (!assignments.empty()) {
            refuse_question(fmt::format("'{}' is no rule, so it has no variables to fix", subject));
        }
        return;
    }
    if (targets_.empty()) {
        add_by_label();
    }
    if (targets_.empty()) {
        add_by_arguments();
    }
    if (targets_.empty() && std::ranges::count(grammar.functions, subject, &Rule::name) != 0) {
        refuse_question(fmt::format("'{}' is a 'def'; ask about a rule that calls it", subject));
    }
    if (targets_.empty()) {
        std::vector<std::string> names;
        std::ranges::transform(grammar.rules, std::back_inserter(names), &Rule::name);
        std::ranges::transform(grammar.procedures, std::back_inserter(names), &Procedure::name);
        refuse_question(fmt::format("no rule, recipe or step is called '{}'{}", subject, did_you_mean(subject, names)));
    }
    std::vector<std::string> variables;
    for (const VariableId id : targets_.front().rule.top.variables) {
        if (const Rule& rule = targets_.front().rule; is_matched(rule, id) && !rule.variables[id].name.empty()) {
            variables.push_back(rule.variables[id].name);
        }
    }
    std::vector<Target> assigned;
    for (Target& target : targets_) {
        if (assign(target)) {
            assigned.push_back(std::move(target));
        }
    }
    if (assigned.empty()) {
        refuse_question(variables.empty() ? fmt::format("'{}' has no named variables to fix", subject)
                                          : fmt::format("the variables of '{}' that can be fixed are {}", subject,
                                                        fmt::join(variables, ", ")));
    }
    targets_ = std::move(assigned);
}

void Question::add_by_name(const std::string& name) {
    for (const Rule& rule : grammar_.rules) {
        if (rule.name == name) {
            targets_.push_back({rule, {}});
        }
    }
}

void Question::add_by_arguments() {
    const std::size_t bracket = subject_.find('(');
    if (bracket == std::string::npos || !subject_.ends_with(')')) {
        return;
    }
    const std::string name = subject_.substr(0, bracket);
    if (std::ranges::count(grammar_.procedures, name, &Procedure::name) > 0) {
        refuse_question(fmt::format("'{}' is no rule; ask about it without arguments", name));
    }
    add_by_name(name);
    const std::vector<std::string> texts = argument_texts(subject_.substr(bracket + 1, subject_.size() - bracket - 2));
    for (auto& [rule, fixed] : targets_) {
        if (texts.size() != rule.parameters.size()) {
            refuse_question(fmt::format("'{}' takes {} arguments, not {}", name, rule.parameters.size(), texts.size()));
        }
        for (std::size_t index = 0; index < texts.size(); ++index) {
            if (const VariableId id = rule.parameters[index].variable; texts[index] != "_" && is_matched(rule, id)) {
                fixed[id] = image_of(rule.variables[id], texts[index]);
            }
        }
    }
}

/// A rule such as `fire(t) "{t.name}"` stands for many steps, which people know by their labels.
void Question::add_by_label() {
    const HostGraph& graph = probe_.graph();
    const TypeHierarchy hierarchy(grammar_.types);
    for (const Rule& rule : grammar_.rules) {
        if (rule.role != Role::step || rule.label.size() != 1) {
            continue;
        }
        const Expression& label = rule.label.front();
        if (label == Expression::of_constant(subject_)) {
            targets_.push_back({rule, {}});
        }
        if (label.kind != Expression::Kind::variable) {
            continue;
        }
        const Variable& variable = rule.variables[label.variable];
        if (const std::optional<NodeIndex> node = probe_.node_named(subject_);
            node && variable.kind == Variable::Kind::node &&
            hierarchy.is_subtype(graph.node(*node).type, variable.type)) {
            targets_.push_back({rule, {{label.variable, NodeName{subject_}}}});
        }
        const auto read = std::ranges::find(rule.top.edges, std::optional(label), &Edge::target);
        if (variable.kind != Variable::Kind::value || read == rule.top.edges.end() || !read->label.is_plain()) {
            continue;
        }
        std::vector<NodeIndex> bearers;
        for (const HostEdge& edge : graph.edges) {
            const auto* value = std::get_if<Value>(&edge.target);
            if (value != nullptr && *value == Value(subject_) && edge.label == read->label.names.front() &&
                hierarchy.is_subtype(graph.node(edge.source).type, rule.variables[read->source].type)) {
                bearers.push_back(edge.source);
            }
        }
        if (bearers.size() == 1) {
            targets_.push_back({rule, {{read->source, NodeName{graph.node(bearers.front()).name}}}});
        } else if (!bearers.empty()) {
            std::vector<Expression>& tests = targets_.emplace_back(Target{rule, {}}).rule.top.tests;
            tests.insert(tests.begin(),
                         Expression::of_operation(Operator::equal, {label, Expression::of_constant(subject_)}));
        }
    }
    is_label_ = !targets_.empty();
}

bool Question::assign(Target& target) const {
    const Rule& rule = target.rule;
    for (const auto& assignment : assignments_) {
        const auto id = std::ranges::find_if(rule.top.variables, [&](VariableId candidate) {
            return rule.variables[candidate].name == assignment.first && is_matched(rule, candidate);
        });
        if (id == rule.top.variables.end()) {
            return false;
        }
        target.fixed[*id] = image_of(rule.variables[*id], assignment.second);
    }
    return true;
}

Image Question::image_of(const Variable& variable, const std::string& text) const {
    if (variable.kind == Variable::Kind::node) {
        if (!probe_.node_named(text)) {
            std::vector<std::string> names;
            std::ranges::transform(probe_.graph().nodes, std::back_inserter(names), &HostNode::name);
            refuse_question(fmt::format("this state has no node '{}'{}", text, did_you_mean(text, names)));
        }
        return NodeName{text};
    }
    if (variable.sort == Sort::string) {
        const bool is_quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
        return Value(is_quoted ? text.substr(1, text.size() - 2) : text);
    }
    const std::optional<bool> truth = text::truth_words.meaning(text);
    const auto parse = grammar_.settings.algebra == Algebra::big ? parse_number : parse_machine_number;
    const std::optional<Value> value =
        variable.sort != Sort::boolean ? parse(text, variable.sort) : std::optional<Value>(truth);
    if (!value) {
        refuse_question(fmt::format("expected {}, found '{}'", name_of(variable.sort), text));
    }
    return in_algebra(*value, grammar_.settings.algebra);
}

std::optional<Question::Target> Question::target_of(const std::string& rule) const {
    const Rule& called = *rule_named(grammar_, rule);
    if (procedure_ != nullptr) {
        return Target{called, {}};
    }
    const auto found =
        std::ranges::find_if(targets_, [&](const Target& target) { return is_part_of(called, target.rule); });
    return found == targets_.end() ? std::nullopt : std::optional(*found);
}

bool Question::covers(const Application& application) const {
    const auto could_be = [&](const Target& target) { return application.rule.starts_with(target.rule.name); };
    const std::optional<Target> target =
        std::ranges::any_of(targets_, could_be) ? target_of(application.rule) : std::nullopt;
    if (!target || is_label_) {
        return target && application.label == subject_;
    }
    return std::ranges::all_of(target->fixed, [&](const auto& entry) {
        const std::string& name = target->rule.variables[entry.first].name;
        const auto bound = std::ranges::find(application.bindings, name, &Binding::variable);
        return bound != application.bindings.end() ? bound->value == entry.second : application.label == subject_;
    });
}

}  // namespace graft::debug
