#include <algorithm>

#include "rules/lower/rule_builder.hpp"
#include "rules/model/traversal.hpp"

namespace graft::lower {
namespace {

using text::TypeSyntax;

std::vector<std::string> visible_names(const Scope* scope) {
    std::vector<std::string> names;
    for (; scope != nullptr; scope = scope->parent) {
        for (const auto& [name, binding] : scope->names) {
            names.push_back(name);
        }
    }
    return names;
}

}  // namespace

NameBinding* Scope::find(const std::string& name) {
    for (Scope* scope = this; scope != nullptr; scope = scope->parent) {
        if (const auto found = scope->names.find(name); found != scope->names.end()) {
            return &found->second;
        }
    }
    return nullptr;
}

/// Whether the term is a condition on the shape of the graph, which has variables of its own.
bool RuleBuilder::is_structural(const Term& term) const {
    switch (term.kind) {
        case Term::Kind::chain:
        case Term::Kind::is:
        case Term::Kind::present:
        case Term::Kind::level:
            return true;
        case Term::Kind::call:
            return context_.definitions.find(Declaration::Kind::pattern, term.text) != nullptr;
        default:
            return term.is_logical() && std::ranges::any_of(term.parts, [&](const Term& part) {
                       return part.kind == Term::Kind::declaration || is_structural(part) ||
                              (part.kind == Term::Kind::name &&
                               context_.definitions.find(Declaration::Kind::pattern, part.text) != nullptr);
                   });
    }
}

void RuleBuilder::find_declarations_in_operand(const Term& term, Site site) {
    if (!is_structural(term)) {
        find_declarations(term, site);
    }
}

void RuleBuilder::find_declarations(const Term& term, Site site) {
    switch (term.kind) {
        case Term::Kind::level:
        case Term::Kind::conditional:
        case Term::Kind::count:
            return;
        case Term::Kind::create:
            return find_declarations(term.parts.front(), site.for_creation());
        case Term::Kind::erase:
            return find_declarations(term.parts.front(), site);
        case Term::Kind::assign:
            find_declarations_in_operand(term.parts[0], site);
            return find_declarations_in_operand(term.parts[1], site.for_creation());
        case Term::Kind::declaration:
        case Term::Kind::label:
            if (!term.text.empty() && (term.kind == Term::Kind::declaration || !site.creating)) {
                site.frame->declarations.push_back({&term, site});
            }
            break;
        case Term::Kind::chain:
        case Term::Kind::is:
        case Term::Kind::initialiser:
        case Term::Kind::path:
            break;
        default:
            if (term.is_logical() || term.is_operation(Operator::if_then_else)) {
                return;
            }
            site = site.matching();
    }
    for (const Term& part : term.parts) {
        find_declarations_in_operand(part, site);
    }
}

void RuleBuilder::declare_variables(Site site) {
    // Matched variables are declared first, so that a name that is both matched and created is reported at its
    // creation.
    for (const bool creating : {false, true}) {
        for (const Clause& declaration : site.frame->declarations) {
            if (declaration.site.creating == creating) {
                reporter_.attempt([&] { declare(declaration); });
            }
        }
    }
    if (site.frame->parent == nullptr) {
        declare_parameters(site);
    }
    meet_demands(*site.frame);
}

void RuleBuilder::declare(const Clause& declaration) {
    const Term& term = *declaration.term;
    const Site site = declaration.site;
    const bool is_label = term.kind == Term::Kind::label;
    if (site.scope->find(term.text) == nullptr) {
        NameBinding& binding = site.scope->names[term.text];
        const std::string name = site.scope->is_in_pattern ? "" : term.text.substr(is_label ? 1 : 0);
        binding.value = is_label
                            ? new_variable({.name = name, .kind = Variable::Kind::label, .place = term.place}, site)
                            : new_variable(name, *term.type, term.place, site);
    } else if (site.creating) {
        reporter_.fail(term.place, in_quotes(term.text) + " is already declared, so it cannot be created here; " +
                                       "leave out its type to use the node");
    } else if (!is_label) {
        site.frame->demands.push_back({term.text, term.type.get(), site, term.place});
    }
}

void RuleBuilder::declare_parameters(Site site) {
    for (const text::ParameterSyntax& parameter : declaration_.parameters) {
        if (site.scope->find(parameter.name) != nullptr) {
            site.frame->demands.push_back({parameter.name, &parameter.type, site, parameter.place});
            continue;
        }
        NameBinding& binding = site.scope->names[parameter.name];
        reporter_.attempt([&] { binding.value = new_variable(parameter.name, parameter.type, parameter.place, site); });
    }
    meet_demands(*site.frame);
    for (const text::ParameterSyntax& parameter : declaration_.parameters) {
        VariableId id = 0;
        if (!reporter_.attempt(
                [&] { id = as_variable(resolve(parameter.name, parameter.place, site), parameter.place, site); })) {
            const bool is_value = parameter.type.kind == TypeSyntax::Kind::value;
            const Variable stand_in{.kind = is_value ? Variable::Kind::value : Variable::Kind::node,
                                    .sort = parameter.type.sort};
            id = new_variable(stand_in, site).expression.variable;
        }
        const bool is_created = matching_levels_[id] == nullptr;
        if (is_created && parameter.direction == Direction::in) {
            reporter_.error(parameter.place, in_quotes(parameter.name) + " is created, so it cannot be passed in");
        }
        rule_.parameters.push_back(
            {id, parameter.direction.value_or(is_created ? Direction::out : Direction::in_or_out)});
    }
}

void RuleBuilder::meet_demands(Frame& frame) {
    std::vector<TypeDemand> demands = std::exchange(frame.demands, {});
    // A definition may read a field that only another variable's narrowed type has.
    std::stable_partition(demands.begin(), demands.end(), [](const TypeDemand& demand) {
        const std::optional<Clause>& definition = demand.site.scope->find(demand.name)->definition;
        return !definition || definition->term->kind != Term::Kind::field;
    });
    for (const TypeDemand& demand : demands) {
        reporter_.attempt([&] {
            constrain(resolve(demand.name, demand.place, demand.site), *demand.type, demand.place, demand.site);
        });
    }
}

Operand RuleBuilder::new_variable(Variable variable, Site site) {
    const auto id = static_cast<VariableId>(rule_.variables.size());
    rule_.variables.push_back(std::move(variable));
    matching_levels_.push_back(site.creating ? nullptr : site.frame);
    if (!site.creating) {
        site.frame->level.variables.push_back(id);
    }
    return Operand::of_variable(id, rule_.variables.back());
}

Operand RuleBuilder::new_variable(const std::string& name, const TypeSyntax& type, const Place& place, Site site) {
    if (const Declaration* enumeration = context_.values.enumeration_of(type)) {
        Operand member = new_variable(name, context_.values.plain_type(type), place, site);
        restrict_to_members(member, *enumeration, place, site);
        return member;
    }
    Variable variable{.name = name, .sort = type.sort, .exact_type = type.exact, .place = place};
    std::optional<VariableId> type_variable;
    if (type.kind == TypeSyntax::Kind::value) {
        variable.kind = Variable::Kind::value;
        site = site.matching();
    } else if (type.kind == TypeSyntax::Kind::label_variable) {
        if (!site.creating) {
            reporter_.fail(type.place,
                           "only a new node takes its type from a label variable; write 'x is " + type.name + "'");
        }
        type_variable = resolve(type.name, type.place, site).expression.variable;
    } else {
        context_.schema.check_type(type.name, type.place);
        variable.type = type.name;
    }
    Operand operand = new_variable(std::move(variable), site);
    if (site.creating) {
        require_effects(place, site);
        site.frame->level.created_nodes.push_back({operand.expression.variable, type_variable});
    }
    return operand;
}

Operand RuleBuilder::resolve(const std::string& name, const Place& place, Site site) {
    NameBinding* binding = site.scope->find(name);
    if (binding == nullptr) {
        return context_.values.named_constant({.text = name, .place = place},
                                              [&] { return visible_names(site.scope); });
    }
    if (binding->is_under_way) {
        reporter_.fail(place, in_quotes(name) + " is defined in terms of itself");
    }
    if (binding->definition) {
        binding->is_under_way = true;
        reporter_.attempt([&] { binding->value = evaluate_definition(name, *binding); });
        binding->is_under_way = false;
        binding->definition.reset();
    }
    if (!binding->value) {
        reporter_.abandon();
    }
    return *binding->value;
}

Operand RuleBuilder::evaluate_definition(const std::string& name, const NameBinding& binding) {
    const auto& [term, site] = binding.definition.value();
    Operand operand = value(*term, site);
    if (operand.expression.kind == Expression::Kind::constant && !binding.is_let) {
        return operand;
    }
    const VariableId id = as_variable(operand, term->place, site);
    Variable& variable = rule_.variables[id];
    if (binding.is_let && !site.scope->is_in_pattern && variable.name.empty()) {
        variable.name = name;
    }
    return Operand::of_variable(id, variable);
}

void RuleBuilder::constrain(const Operand& operand, const TypeSyntax& type, const Place& place, Site site) {
    if (type.kind == TypeSyntax::Kind::missing) {
        return;
    }
    if (const Declaration* enumeration = context_.values.enumeration_of(type)) {
        constrain(operand, context_.values.plain_type(type), place, site);
        return context_.values.check_member(enumeration, operand, place);
    }
    const bool wants_node = type.kind == TypeSyntax::Kind::node;
    if (wants_node ? !operand.is_node() : type.kind != TypeSyntax::Kind::value || !operand.has_sort(type.sort)) {
        const std::string wanted = wants_node ? "node" : std::string(name_of(type.sort));
        reporter_.fail(place, "expected " + wanted + ", found " + operand.description());
    }
    if (!wants_node) {
        return;
    }
    context_.schema.check_type(type.name, type.place);
    const TypeHierarchy& hierarchy = context_.schema.hierarchy();
    const VariableId id = operand.expression.variable;
    Variable& variable = rule_.variables[id];
    const KnownTypes known = types_of(id, *site.frame);
    const auto implies_it = [&](const std::string& own) { return hierarchy.is_subtype(own, type.name); };
    if (!type.exact && (type.name.empty() || std::ranges::any_of(known, implies_it))) {
        return;
    }
    if (matching_levels_[id] == nullptr || !hierarchy.overlap(variable.type, type.name)) {
        reporter_.fail(place,
                       "a node of type " + in_quotes(variable.type) + " is never of type " + in_quotes(type.name));
    }
    if (matching_levels_[id] == site.frame && !variable.exact_type && hierarchy.is_subtype(type.name, variable.type)) {
        variable.type = type.name;
        variable.exact_type = type.exact;
    } else if (type.exact) {
        reporter_.fail(place, "'exact' belongs where the variable is first declared");
    } else {
        link(id, LabelPattern::named(LabelKind::type, type.name), std::nullopt, Action::match, place, site);
    }
}

KnownTypes RuleBuilder::types_of(VariableId node, const Frame& frame) const {
    KnownTypes types;
    for (const Frame* around = &frame; around != nullptr; around = around->parent) {
        for (auto [next, end] = around->tested_types.equal_range(node); next != end; ++next) {
            types.push_back(next->second);
        }
    }
    if (!rule_.variables[node].type.empty()) {
        types.push_back(rule_.variables[node].type);
    }
    std::ranges::reverse(types);
    return types;
}

void RuleBuilder::require_matched(const Expression& expression, const Place& place) {
    for_each_variable(expression, [&](VariableId id) {
        if (matching_levels_[id] == nullptr) {
            reporter_.fail(place, "this node is created by the rule, so it is not there to be matched");
        }
    });
}

}  // namespace graft::lower
