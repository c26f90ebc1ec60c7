#include "gxl/read/control/control_resolver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "gxl/read/labels/problems.hpp"
#include "gxl/read/labels/signatures.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

/// Each `any` or `other` is spelt out as a list of calls.
constexpr std::size_t most_group_calls = 1'000'000;

/// A rule, recipe or function, as a caller sees it.
struct Callable {
    std::vector<ControlParameter> parameters;
    bool is_action = false;  ///< `any` may stand for it.
    bool is_constraint = false;
};

/// What all control programs of a grammar share.
struct ControlNamespace {
    std::map<std::string, Callable> callables;
    const CalledNames& called;
    const MissingRules& missing;
    bool store_out_parameters = false;
    Diagnostics& problems;
    std::size_t group_calls = 0;
};

Callable callable_of(const Rule& rule) {
    Callable callable{{}, rule.role == Role::step, rule.role == Role::forbidden || rule.role == Role::invariant};
    for (const Parameter& parameter : rule.parameters) {
        const Variable& variable = rule.variables[parameter.variable];
        const ControlType type = variable.kind == Variable::Kind::node ? ControlType() : variable.sort;
        callable.parameters.push_back({{}, type, parameter.direction});
    }
    return callable;
}

/// Resolves the body of one procedure, or a main program.
class ProcedureResolver {
public:
    ProcedureResolver(ControlNamespace& names, const ControlProgram& program) : names_(names), program_(program) {}

    Procedure resolve(const ControlProcedure& source) {
        procedure_.name = source.name.name;
        procedure_.place = source.name.place;
        procedure_.kind = source.kind;
        procedure_.priority = source.priority;
        for (const ControlParameter& parameter : source.parameters) {
            procedure_.parameters.push_back({declare(parameter.name, parameter.type), parameter.direction});
        }
        procedure_.body = statement(source.body);
        return std::move(procedure_);
    }

private:
    void report(const Place& place, std::string_view message) const {
        names_.problems.error(place, program_.name.empty()
                                         ? fmt::format("without a control program, {}", message)
                                         : fmt::format("control program '{}': {}", program_.name, message));
    }

    /// As in GROOVE, declarations with one name and type are one variable.
    VariableId variable_for(const ControlName& name, ControlType type) {
        const auto [entry, is_new] = variables_.emplace(std::pair(name.name, type), procedure_.variables.size());
        if (is_new) {
            Variable variable{name.name, type ? Variable::Kind::value : Variable::Kind::node};
            variable.sort = type.value_or(variable.sort);
            variable.place = name.place;
            while (!variable_names_.insert(variable.name).second) {
                variable.name += '_';
            }
            procedure_.variables.push_back(std::move(variable));
        }
        return entry->second;
    }

    VariableId declare(const ControlName& name, ControlType type) {
        const VariableId variable = variable_for(name, type);
        if (!scopes_.back().emplace(name.name, variable).second) {
            report(name.place, fmt::format("the variable '{}' is already declared", name.name));
        }
        return variable;
    }

    [[nodiscard]] std::optional<VariableId> find_variable(std::string_view name) const {
        const auto scope =
            std::find_if(scopes_.rbegin(), scopes_.rend(), [&](const auto& names) { return names.contains(name); });
        return scope == scopes_.rend() ? std::nullopt : std::optional(scope->find(name)->second);
    }

    [[nodiscard]] VariableId variable(std::string_view name) const {
        const std::optional<VariableId> found = find_variable(name);
        if (!found) {
            throw Malformed(fmt::format("the variable '{}' is not declared", name));
        }
        return *found;
    }

    [[nodiscard]] Argument argument(const std::string& text) const {
        if (text == "_") {
            return {};
        }
        if (text.starts_with("out ")) {
            return {Argument::Kind::out, Expression::of_variable(variable(trimmed(text.substr(4))))};
        }
        if (const std::optional<VariableId> found = find_variable(trimmed(text))) {
            return {Argument::Kind::in, Expression::of_variable(*found)};
        }
        const auto variable_in = [this](const Term& name) {
            return variable(name.owner.empty() ? name.name : name.owner + "." + name.name);
        };
        const TermScope scope{
            [&](const Term& name) {
                const Variable& found = procedure_.variables[variable_in(name)];
                if (found.kind == Variable::Kind::node) {
                    throw Malformed(fmt::format("the node '{}' cannot be part of an expression", name.name));
                }
                return found.sort;
            },
            [&](const Term& name, Sort /*sort*/) { return Expression::of_variable(variable_in(name)); },
            apply_signature};
        return {Argument::Kind::in, translate_term(parse_term(text), std::nullopt, scope).expression};
    }

    Statement statement(const ControlStatement& source) {
        Statement result{.kind = source.kind, .place = source.place};
        for (const ControlName& target : source.declares ? source.targets : std::vector<ControlName>()) {
            declare(target, *source.declares);
        }
        if (source.kind == Statement::Kind::call) {
            try {
                return source.is_group ? group(source) : named_call(source);
            } catch (const Malformed& error) {
                report(source.place, error.what());
                return {};
            }
        }
        if (source.is_block) {
            scopes_.emplace_back();
        }
        for (const ControlStatement& child : source.children) {
            Statement resolved = statement(child);
            if (result.kind != Statement::Kind::sequence || !child.declares || child.kind == Statement::Kind::call) {
                result.children.push_back(std::move(resolved));
            }
        }
        if (source.is_block) {
            scopes_.pop_back();
        }
        return result;
    }

    Statement named_call(const ControlStatement& source) {
        const auto found = names_.callables.find(source.callee);
        if (found != names_.callables.end()) {
            if (found->second.is_constraint) {
                throw Malformed(fmt::format("'{}' is a constraint, so it cannot be called", source.callee));
            }
            return call(source, source.callee, found->second);
        }
        if (names_.missing.faulty.contains(source.callee)) {
            return {};
        }
        if (names_.missing.disabled.contains(source.callee)) {
            throw Malformed(fmt::format("the rule '{}' is disabled", source.callee));
        }
        std::vector<std::string> known;
        for (const auto& [name, callable] : names_.callables) {
            known.push_back(name);
        }
        throw Malformed(
            fmt::format("unknown rule or procedure '{}'{}", source.callee, did_you_mean(source.callee, known)));
    }

    /// `p.any` covers the package `p`, and `p.*.any` those below it too; a bare `any` covers what needs no qualifier.
    [[nodiscard]] bool covers(const std::string& qualifier, const std::string& action) const {
        if (qualifier.ends_with("*.")) {
            return action.starts_with(qualifier.substr(0, qualifier.size() - 2));
        }
        if (!qualifier.empty()) {
            return package_of(action) == qualifier;
        }
        return package_of(action) == program_.package ||
               std::ranges::count(program_.imports, action, &ControlName::name) > 0;
    }

    Statement group(const ControlStatement& source) {
        Statement result{.kind = Statement::Kind::group, .place = source.place};
        const std::string qualifier = package_of(source.callee);
        const bool only_others = source.callee.ends_with("other");
        for (const auto& [name, callable] : names_.callables) {
            if (callable.is_action && !names_.called.by_recipes.contains(name) && covers(qualifier, name) &&
                !(only_others && names_.called.anywhere.contains(name))) {
                try {
                    result.children.push_back(call(source, name, callable));
                } catch (const Malformed& error) {
                    report(source.place, error.what());
                }
            }
        }
        names_.group_calls += result.children.size();
        if (names_.group_calls > most_group_calls) {
            report(source.place, fmt::format("'any' and 'other' stand for more than {} calls", most_group_calls));
            names_.problems.throw_if_any();
        }
        return result;
    }

    Statement call(const ControlStatement& source, const std::string& name, const Callable& callable) {
        Statement result{.kind = Statement::Kind::call, .callee = name, .place = source.place};
        for (const ControlName& text : source.arguments.value_or(std::vector<ControlName>())) {
            result.arguments.push_back(argument(text.name));
        }
        const std::size_t expected = callable.parameters.size();
        if (!source.targets.empty()) {
            result.arguments = with_targets(source, callable, result.arguments);
        } else if (source.arguments && result.arguments.size() != expected) {
            throw Malformed(fmt::format("'{}' takes {} arguments, not {}", name, expected, result.arguments.size()));
        } else if (!source.arguments && source.is_group && names_.store_out_parameters) {
            for (const ControlParameter& parameter : callable.parameters) {
                const ControlName stored{fmt::format("{}_{}", name, result.arguments.size()), source.place};
                result.arguments.push_back(
                    {Argument::Kind::out, Expression::of_variable(variable_for(stored, parameter.type))});
            }
        }
        if (!source.arguments &&
            std::ranges::count(callable.parameters, Direction::in, &ControlParameter::direction) > 0) {
            throw Malformed(fmt::format("'{}' gets no value for its input parameter", name));
        }
        return result;
    }

    /// `x := r(y)` passes its targets as the output parameters, and its arguments as the others.
    [[nodiscard]] std::vector<Argument> with_targets(const ControlStatement& source, const Callable& callable,
                                                     std::vector<Argument> inputs) const {
        const auto outputs = static_cast<std::size_t>(
            std::ranges::count(callable.parameters, Direction::out, &ControlParameter::direction));
        const std::size_t others = callable.parameters.size() - outputs;
        if (outputs != source.targets.size() || (source.arguments && inputs.size() != others)) {
            throw Malformed(
                fmt::format("'{}' takes {} arguments and gives {} results", source.callee, others, outputs));
        }
        inputs.resize(others);
        std::vector<Argument> arguments;
        auto input = inputs.begin();
        auto target = source.targets.begin();
        for (const ControlParameter& parameter : callable.parameters) {
            if (parameter.direction == Direction::out) {
                arguments.push_back({Argument::Kind::out, Expression::of_variable(variable((target++)->name))});
            } else {
                arguments.push_back(*input++);
            }
        }
        return arguments;
    }

    ControlNamespace& names_;
    const ControlProgram& program_;
    Procedure procedure_;
    std::vector<std::map<std::string, VariableId, std::less<>>> scopes_{1};
    std::map<std::pair<std::string, ControlType>, VariableId> variables_;
    std::set<std::string> variable_names_;
};

void declare_procedures(const ControlProgram& program, ControlNamespace& names) {
    for (const ControlProcedure& procedure : program.procedures) {
        const Callable callable{procedure.parameters, procedure.kind == Procedure::Kind::recipe};
        if (!names.callables.emplace(procedure.name.name, callable).second) {
            names.problems.error(
                procedure.name.place,
                fmt::format("control program '{}': the name '{}' is already taken", program.name, procedure.name.name));
        }
    }
}

void check_imports(const ControlProgram& program, const ControlNamespace& names) {
    for (const ControlName& import : program.imports) {
        if (!names.callables.contains(import.name) && !names.missing.faulty.contains(import.name)) {
            names.problems.error(import.place, fmt::format("control program '{}': there is no enabled '{}' to import",
                                                           program.name, import.name));
        }
    }
}

Procedure resolve_main(ControlNamespace& names, const ControlProgram& program) {
    return ProcedureResolver(names, program).resolve({.name = {"main", program.main.place}, .body = program.main});
}

/// `#*.any;`
ControlProgram implicit_program(const Place& place) {
    ControlProgram program;
    const ControlStatement any{.kind = Statement::Kind::call, .callee = "*.any", .is_group = true, .place = place};
    program.main = {.kind = Statement::Kind::alap, .children = {any}, .place = place};
    return program;
}

}  // namespace

void resolve_control(const std::vector<ControlProgram>& programs, const CalledNames& called,
                     const MissingRules& missing, const Properties& properties, Grammar& grammar,
                     Diagnostics& problems) {
    ControlNamespace names{{}, called, missing, properties.store_out_parameters, problems};
    for (const Rule& rule : grammar.rules) {
        names.callables.emplace(rule.name, callable_of(rule));
    }
    for (const ControlProgram& program : programs) {
        declare_procedures(program, names);
    }
    for (const ControlProgram& program : programs) {
        check_imports(program, names);
        for (const ControlProcedure& procedure : program.procedures) {
            grammar.procedures.push_back(ProcedureResolver(names, program).resolve(procedure));
        }
        if (program.main.children.empty()) {
            continue;
        }
        if (grammar.main) {
            problems.error(program.main.children.front().place,
                           fmt::format("control program '{}': only one active program may have statements outside "
                                       "its procedures",
                                       program.name));
        }
        grammar.main = resolve_main(names, program);
    }
    if (!grammar.main) {
        // It is resolved for its errors; but for stored parameters it is what a grammar does by default.
        Procedure implicit = resolve_main(names, implicit_program(properties.control_programs.place));
        if (!implicit.variables.empty()) {
            grammar.main = std::move(implicit);
        }
    }
}

}  // namespace graft::groove
