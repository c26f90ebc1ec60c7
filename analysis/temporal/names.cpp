#include "analysis/temporal/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/lts/glob.hpp"
#include "base/source.hpp"
#include "rules/model/default_control.hpp"

namespace graft::temporal {
namespace {

/// A label's template, with a star for each part that varies.
std::string shape_of(const Template& label) {
    std::string shape;
    for (const Expression& part : label) {
        shape += part.kind == Expression::Kind::constant ? to_text(part.constant) : "*";
    }
    return shape;
}

bool is_literal(const std::string& text, Sort sort) {
    if (sort == Sort::string) {
        return text.starts_with('"') || text.starts_with('\'');
    }
    if (sort == Sort::boolean) {
        return text == "true" || text == "false";
    }
    return parse_number(text, sort).has_value();
}

}  // namespace

NameResolver::NameResolver(const Grammar& grammar, const Vocabulary& vocabulary, Needs& needs)
    : grammar_(grammar), vocabulary_(vocabulary), needs_(needs) {
    for (const Rule& rule : grammar.rules) {
        rules_.emplace(rule.name, &rule);
    }
    for (const Procedure& procedure : grammar.procedures) {
        procedures_.emplace(procedure.name, &procedure);
    }
    note_calls(grammar.main ? grammar.main->body : default_group(grammar));
}

void NameResolver::note_calls(const Statement& statement) {
    std::vector<std::pair<const Statement*, bool>> pending{{&statement, false}};
    while (!pending.empty()) {
        const auto [next, is_inner] = pending.back();
        pending.pop_back();
        for (const Statement& child : next->children) {
            pending.emplace_back(&child, is_inner);
        }
        if (next->kind == Statement::Kind::call && (is_inner ? inner_ : actions_).insert(next->callee).second &&
            procedures_.contains(next->callee)) {
            const Procedure& procedure = *procedures_.at(next->callee);
            pending.emplace_back(&procedure.body, is_inner || procedure.kind == Procedure::Kind::recipe);
        }
    }
}

/// A rule's own name may hold brackets.
Call NameResolver::call_of(const std::string& text) const {
    Call call(text);
    if (rules_.contains(text) || procedures_.contains(text)) {
        call.head = text;
        call.arguments.reset();
    }
    return call;
}

std::optional<Pattern> NameResolver::condition(const Atom& name) {
    const Call call = call_of(name.text);
    const auto rule = rules_.find(call.head);
    if (rule == rules_.end() || rule->second->role == Role::step) {
        return {};
    }
    check_arguments(name, call, rule->second->variables, rule->second->parameters);
    needs_.watched_rules.insert(call.head);
    return Pattern{name.text, call, Pattern::Reads::matches};
}

std::optional<Pattern> NameResolver::steps(const Atom& name, bool may_be_unused) {
    const Call call = call_of(name.text);
    const auto rule = rules_.find(call.head);
    const auto recipe = procedures_.find(call.head);
    const bool is_rule = rule != rules_.end() && rule->second->role == Role::step;
    const bool is_recipe = recipe != procedures_.end() && recipe->second->kind == Procedure::Kind::recipe;
    const bool is_languages = std::ranges::count(vocabulary_.action_names, call.head) != 0;
    if (is_languages || (!is_rule && !is_recipe)) {
        return labelled(name);
    }
    if (!actions_.contains(call.head) && !may_be_unused) {
        if (std::optional<Pattern> pattern = labelled(name)) {
            return pattern;
        }
        throw InputError(name.place,
                         fmt::format("'{}' is never a step of its own: {}", call.head,
                                     inner_.contains(call.head) ? "only recipes call it, so name one of them"
                                                                : "the control program does not call it"));
    }
    is_rule ? check_arguments(name, call, rule->second->variables, rule->second->parameters)
            : check_arguments(name, call, recipe->second->variables, recipe->second->parameters);
    return Pattern{name.text, call, Pattern::Reads::action};
}

void NameResolver::check_arguments(const Atom& name, const Call& call, const std::vector<Variable>& variables,
                                   const std::vector<Parameter>& parameters) {
    if (!call.arguments) {
        return;
    }
    const bool takes_all = *call.arguments == std::vector<std::string>{"*"};
    if (!takes_all && call.arguments->size() != parameters.size()) {
        throw InputError(name.place, fmt::format("'{}' has {} parameter{}, not {}", call.head, parameters.size(),
                                                 parameters.size() == 1 ? "" : "s", call.arguments->size()));
    }
    needs_.names |= !parameters.empty();
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        check_argument(name, (*call.arguments)[takes_all ? 0 : index], variables[parameters[index].variable]);
    }
}

void NameResolver::check_argument(const Atom& name, const std::string& argument, const Variable& variable) {
    if (argument == "_") {
        return;
    }
    tell_apart(variable, argument == "*");
    if (argument == "*") {
        return;
    }
    if (variable.kind == Variable::Kind::value && !is_literal(argument, variable.sort)) {
        constexpr std::array examples{"true or false", "an integer", "a real such as 1.0", "a string in quotes"};
        throw InputError(name.place, fmt::format("in '{}', '{}' must be {}, _ or *", name.text, argument,
                                                 examples.at(static_cast<std::size_t>(variable.sort))));
    }
    const std::vector<HostNode>& nodes = grammar_.start.nodes;
    if (variable.kind == Variable::Kind::node &&
        (argument.empty() || std::ranges::count(nodes, argument, &HostNode::name) != 1)) {
        std::vector<std::string> names;
        std::ranges::transform(nodes, std::back_inserter(names), &HostNode::name);
        throw InputError(name.place, fmt::format("in '{}', '{}' is not the name of one node of the start graph{}",
                                                 name.text, argument, did_you_mean(argument, names)));
    }
}

std::optional<Pattern> NameResolver::labelled(const Atom& name) {
    const Pattern pattern{name.text, Call(name.text)};
    const bool has_star = name.text.find('*') != std::string::npos;
    const std::vector<std::string>& known = vocabulary_.action_names;
    const auto is_named = [&](const std::string& label) { return fits_pattern(name.text, label); };
    bool is_sure = name.text == "*" || std::ranges::any_of(known, is_named);
    bool is_possible = is_sure || std::ranges::count(known, pattern.call.head) != 0;
    is_sure |= is_possible && pattern.call.arguments == std::vector<std::string>{"*"};

    const bool has_starred_head = pattern.call.head.find('*') != std::string::npos;
    for (const Rule& rule : grammar_.rules) {
        const std::string shape = shape_of(rule.label);
        if (!rule.label.empty() && is_called(rule.name) &&
            (has_starred_head || fits_pattern(shape, name.text) || fits_pattern(Call(shape).head, pattern.call.head))) {
            is_possible |= known.empty();
            is_sure |= known.empty() && actions_.contains(rule.name) && shape.find('*') == std::string::npos &&
                       is_named(shape);
            for (const Expression& part : rule.label) {
                tell_apart(part, rule, has_star);
            }
        }
    }
    if (has_starred_head) {
        is_possible |= known.empty();
        tell_arguments_apart();
    }
    if (!is_possible) {
        return {};
    }
    needs_.names = true;
    if (!is_sure) {
        needs_.unconfirmed.emplace(name.text, name.place);
    }
    return pattern;
}

/// Those that default labels show.
void NameResolver::tell_arguments_apart() {
    const auto note_parameters = [&](const auto& called) {
        for (const Parameter& parameter : called.parameters) {
            tell_apart(called.variables[parameter.variable], true);
        }
    };
    for (const std::string& action : actions_) {
        if (!rules_.contains(action)) {
            note_parameters(*procedures_.at(action));
        } else if (rules_.at(action)->label.empty()) {
            note_parameters(*rules_.at(action));
        }
    }
}

bool NameResolver::tell_processes_apart() {
    bool has_processes = vocabulary_.name_step != nullptr;
    for (const Rule& rule : grammar_.rules) {
        if (rule.owner && rule.role == Role::step) {
            has_processes = true;
            tell_apart(rule.variables[*rule.owner], true);
        }
    }
    needs_.names = true;
    return has_processes;
}

void NameResolver::tell_apart(const Variable& variable, bool per_instance) {
    if (variable.kind == Variable::Kind::node) {
        needs_.identities = true;
        if (per_instance) {
            needs_.numbered_types.insert(variable.type);
        }
    }
}

void NameResolver::tell_apart(const Expression& expression, const Rule& rule, bool per_instance) {
    if (expression.kind == Expression::Kind::variable) {
        tell_apart(rule.variables[expression.variable], per_instance);
    }
    for (const Expression& operand : expression.operands) {
        tell_apart(operand, rule, per_instance);
    }
}

std::vector<std::string> NameResolver::step_names() const {
    return vocabulary_.action_names.empty() ? std::vector<std::string>(actions_.begin(), actions_.end())
                                            : vocabulary_.action_names;
}

}  // namespace graft::temporal
