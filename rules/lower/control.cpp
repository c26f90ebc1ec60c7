#include <algorithm>
#include <set>
#include <unordered_map>

#include "rules/lower/lower.hpp"
#include "rules/model/default_control.hpp"
#include "rules/model/traversal.hpp"

namespace graft::lower {
namespace {

using text::StatementSyntax;

/// For each rule and procedure, what each parameter holds; empty while that is unknown.
using Signatures = std::unordered_map<std::string, std::vector<std::optional<Variable>>>;

void for_each_call(const StatementSyntax& statement, const std::function<void(const StatementSyntax&)>& visit) {
    if (statement.kind == Statement::Kind::call) {
        visit(statement);
    }
    for (const StatementSyntax& child : statement.children) {
        for_each_call(child, visit);
    }
}

/// What the callee's parameter at `index` holds, if that is known.
const Variable* parameter_at(const Signatures& signatures, const StatementSyntax& call, std::size_t index) {
    const auto callee = signatures.find(call.callee);
    if (callee == signatures.end() || index >= callee->second.size()) {
        return nullptr;
    }
    const std::optional<Variable>& parameter = callee->second[index];
    return parameter ? &*parameter : nullptr;
}

/// Gives the parameters without a type the sorts that the calls in the body show, and tells whether any got one.
bool infer_parameters(const Declaration& procedure, Signatures& signatures) {
    std::vector<std::optional<Variable>>& own = signatures.at(procedure.name);
    bool has_learnt = false;
    for_each_call(procedure.statement, [&](const StatementSyntax& call) {
        for (std::size_t index = 0; index < call.arguments.size(); ++index) {
            const Term& argument = call.arguments[index];
            const auto parameter = std::ranges::find(procedure.parameters, argument.text, &text::ParameterSyntax::name);
            const Variable* shown = parameter_at(signatures, call, index);
            if ((argument.kind != Term::Kind::name && argument.kind != Term::Kind::out) || shown == nullptr ||
                parameter == procedure.parameters.end() || own[parameter - procedure.parameters.begin()]) {
                continue;
            }
            own[parameter - procedure.parameters.begin()] = Variable{.kind = shown->kind, .sort = shown->sort};
            has_learnt = true;
        }
    });
    return has_learnt;
}

std::optional<Variable> declared_parameter(const text::TypeSyntax& type, Context& context) {
    if (type.kind == text::TypeSyntax::Kind::missing) {
        return std::nullopt;
    }
    if (type.kind == text::TypeSyntax::Kind::value) {
        return Variable{.kind = Variable::Kind::value, .sort = type.sort};
    }
    const bool is_known = context.reporter.attempt([&] { context.schema.check_type(type.name, type.place); });
    return Variable{.type = is_known ? type.name : ""};
}

Signatures signatures_of(const Grammar& grammar, const std::vector<const Declaration*>& procedures, Context& context) {
    Signatures signatures;
    const auto enter = [&](const auto& action) {
        auto& signature = signatures[action.name] = {};
        for (const Parameter& parameter : action.parameters) {
            signature.emplace_back(action.variables[parameter.variable]);
        }
    };
    for (const Rule& rule : grammar.rules) {
        if (rule.role != Role::error || !signatures.contains(rule.name)) {
            enter(rule);
        }
    }
    std::ranges::for_each(grammar.procedures, enter);
    std::vector<const Declaration*> untyped;
    for (const Declaration* procedure : procedures) {
        auto& signature = signatures[procedure->name] = {};
        for (const text::ParameterSyntax& parameter : procedure->parameters) {
            signature.push_back(declared_parameter(context.values.plain_type(parameter.type), context));
        }
        if (!std::ranges::all_of(signature, &std::optional<Variable>::has_value)) {
            untyped.push_back(procedure);
        }
    }
    // Callees may come before or after their callers, so the rounds go both ways in turn.
    while (std::ranges::count_if(untyped,
                                 [&](const Declaration* next) { return infer_parameters(*next, signatures); }) > 0) {
        std::ranges::reverse(untyped);
    }
    return signatures;
}

void check_callee(const std::string& name, const Place& place, const Signatures& signatures, Reporter& reporter) {
    if (!signatures.contains(name)) {
        reporter.unknown(place, "unknown rule or procedure " + in_quotes(name), name, [&] {
            std::vector<std::string> names{"loop", "repeat", "atomic", "while", "until", "halt", "skip"};
            for (const auto& [known, signature] : signatures) {
                names.push_back(known);
            }
            return names;
        });
    }
}

/// Stands for the callee of `any` until all procedures are known.
constexpr std::string_view default_group_mark = "any";

class ProcedureBuilder {
public:
    ProcedureBuilder(const Declaration& declaration, const Signatures& signatures, Context& context)
        : declaration_(declaration), signatures_(signatures), context_(context), procedure_(declaration.procedure) {}

    Procedure build() && {
        const std::size_t failures = context_.reporter.failures();
        procedure_.name = declaration_.kind == Declaration::Kind::procedure ? declaration_.name : "main";
        procedure_.documentation = declaration_.documentation;
        procedure_.place = declaration_.place;
        declare_parameters();
        for (const Term& part : declaration_.label) {
            context_.reporter.attempt([&] {
                procedure_.label.push_back(
                    context_.values.plain(part, [&](const Term& name) { return named(name); }).expression);
            });
        }
        for_each_call(declaration_.statement, [&](const StatementSyntax& call) { declare_results(call); });
        procedure_.body = statement(declaration_.statement);
        if (context_.reporter.failures() > failures || declaration_.has_syntax_error || !declaration_.has_body) {
            context_.faulty_places.push_back(procedure_.place);
            procedure_.body = {.kind = Statement::Kind::halt};
        }
        return std::move(procedure_);
    }

private:
    VariableId declare(const std::string& name, const Place& place, Variable like) {
        const auto id = static_cast<VariableId>(procedure_.variables.size());
        ids_.emplace(name, id);
        like.name = name;
        like.place = place;
        procedure_.variables.push_back(std::move(like));
        return id;
    }

    void declare_parameters() {
        for (std::size_t index = 0; index < declaration_.parameters.size(); ++index) {
            const text::ParameterSyntax& parameter = declaration_.parameters[index];
            if (ids_.contains(parameter.name)) {
                context_.reporter.error(parameter.place, in_quotes(parameter.name) + " is already a parameter");
            }
            const Variable like = signatures_.at(declaration_.name)[index].value_or(Variable{});
            procedure_.parameters.push_back(
                {declare(parameter.name, parameter.place, like), parameter.direction.value_or(Direction::in)});
        }
    }

    void declare_results(const StatementSyntax& call) {
        for (std::size_t index = 0; index < call.arguments.size(); ++index) {
            const Term& argument = call.arguments[index];
            if (argument.kind == Term::Kind::out && !ids_.contains(argument.text)) {
                const Variable* shown = parameter_at(signatures_, call, index);
                declare(argument.text, argument.place,
                        shown == nullptr ? Variable{} : Variable{.kind = shown->kind, .sort = shown->sort});
            }
        }
    }

    Operand named(const Term& name) {
        if (const auto id = ids_.find(name.text); id != ids_.end()) {
            return Operand::of_variable(id->second, procedure_.variables[id->second]);
        }
        return context_.values.named_constant(name, [&] {
            std::vector<std::string> names(procedure_.variables.size());
            std::ranges::transform(procedure_.variables, names.begin(), &Variable::name);
            return names;
        });
    }

    Argument argument(const Term& term) {
        if (term.kind == Term::Kind::anything) {
            return {};
        }
        if (term.kind == Term::Kind::out) {
            return {Argument::Kind::out, named(term).expression};
        }
        return {Argument::Kind::in,
                context_.values.plain(term, [&](const Term& name) { return named(name); }).expression};
    }

    Statement statement(const StatementSyntax& syntax) {
        Statement result{.kind = syntax.kind, .callee = syntax.callee, .steps = syntax.steps, .place = syntax.place};
        if (syntax.is_default_group) {
            result.callee = default_group_mark;
        }
        if (syntax.kind == Statement::Kind::call) {
            context_.reporter.attempt(
                [&] { check_callee(syntax.callee, syntax.place, signatures_, context_.reporter); });
        }
        for (const Term& term : syntax.arguments) {
            context_.reporter.attempt([&] { result.arguments.push_back(argument(term)); });
        }
        for (const StatementSyntax& child : syntax.children) {
            result.children.push_back(statement(child));
        }
        return result;
    }

    const Declaration& declaration_;
    const Signatures& signatures_;
    Context& context_;
    Procedure procedure_;
    std::unordered_map<std::string, VariableId> ids_;
};

void fill_default_groups(Statement& body, const Statement& group, std::size_t& calls) {
    constexpr std::size_t most_calls = 1'000'000;
    for_each_statement(body, [&](Statement& statement) {
        if (statement.kind == Statement::Kind::group && statement.callee == default_group_mark) {
            if (calls += group.children.size(); calls > most_calls) {
                throw InputError(statement.place, "the uses of 'any' stand for more than " +
                                                      std::to_string(most_calls) + " calls in all");
            }
            statement = group;
        }
    });
}

void lower_initial(const Declaration& initial, const Signatures& signatures, Reporter& reporter, Grammar& grammar) {
    check_callee(initial.name, initial.place, signatures, reporter);
    const auto recipe = std::ranges::find(grammar.procedures, initial.name, &Procedure::name);
    if (recipe == grammar.procedures.end() || recipe->kind != Procedure::Kind::recipe || !recipe->parameters.empty()) {
        reporter.fail(initial.place, in_quotes(initial.name) + " is not a recipe without parameters");
    }
    grammar.initial_recipe = initial.name;
}

/// Adds all that the statement calls, directly or through procedures.
void add_callees(const Statement& body, const Grammar& grammar, std::set<std::string>& callees) {
    for_each_statement(body, [&](const Statement& call) {
        if (call.kind == Statement::Kind::call && callees.insert(call.callee).second) {
            if (const auto procedure = std::ranges::find(grammar.procedures, call.callee, &Procedure::name);
                procedure != grammar.procedures.end()) {
                add_callees(procedure->body, grammar, callees);
            }
        }
    });
}

/// The blocks run one after the other. Each is a function, so that it has variables of its own.
Grammar split_off_elaboration(std::vector<Procedure> blocks, Grammar& grammar) {
    Grammar elaboration{
        .name = grammar.name, .settings = grammar.settings, .types = grammar.types, .main = Procedure{.name = "main"}};
    elaboration.settings.type_policy = elaboration.settings.deadlock_policy = Policy::ignore;
    std::set<std::string> called;
    for (Procedure& block : blocks) {
        for_each_statement(block.body, [](const Statement& statement) {
            if (statement.kind == Statement::Kind::group && statement.callee == default_group_mark) {
                throw InputError(statement.place, "in 'elaborate', list the members of a group, as in 'any { a, b }'");
            }
        });
        add_callees(block.body, grammar, called);
        block.name = "elaborate " + std::to_string(elaboration.procedures.size() + 1);
        elaboration.main->body.children.push_back({.kind = Statement::Kind::call, .callee = block.name});
        elaboration.procedures.push_back(std::move(block));
    }
    std::set<std::string> kept;
    for (const Procedure& procedure : grammar.procedures) {
        if (!called.contains(procedure.name)) {
            add_callees(procedure.body, grammar, kept);
        }
    }
    if (grammar.main) {
        add_callees(grammar.main->body, grammar, kept);
    }
    const auto move_over = [&](auto& actions, auto& elaborating) {
        std::ranges::copy_if(actions, std::back_inserter(elaborating),
                             [&](const auto& action) { return called.contains(action.name); });
        std::erase_if(actions,
                      [&](const auto& action) { return called.contains(action.name) && !kept.contains(action.name); });
    };
    std::vector<Rule> errors;
    std::ranges::copy_if(grammar.rules, std::back_inserter(errors), [&](const Rule& rule) {
        return rule.role == Role::error && called.contains(rule.name) && !kept.contains(rule.name);
    });
    move_over(grammar.rules, elaboration.rules);
    move_over(grammar.procedures, elaboration.procedures);
    std::set<const Rule*> needed;
    for (const Rule& rule : elaboration.rules) {
        std::ranges::copy(called_cases(rule, grammar.functions), std::inserter(needed, needed.end()));
    }
    std::ranges::copy_if(grammar.functions, std::back_inserter(elaboration.functions),
                         [&](const Rule& function) { return needed.contains(&function); });
    std::ranges::move(errors, std::back_inserter(grammar.rules));  // An error rule may share its name with a step.
    return elaboration;
}

}  // namespace

std::optional<Grammar> lower_control(Context& context, Grammar& grammar, const std::optional<Declaration>& applied) {
    const std::vector<const Declaration*> procedures = context.definitions.all(Declaration::Kind::procedure);
    const Signatures signatures = signatures_of(grammar, procedures, context);
    for (const Declaration* procedure : procedures) {
        grammar.procedures.push_back(ProcedureBuilder(*procedure, signatures, context).build());
    }
    for (const Declaration* initial : context.definitions.all(Declaration::Kind::initial)) {
        context.reporter.attempt([&] { lower_initial(*initial, signatures, context.reporter, grammar); });
    }
    for (const Declaration* merge : context.definitions.all(Declaration::Kind::merge)) {
        for (const Term& name : merge->terms) {
            if (context.reporter.attempt([&] { check_callee(name.text, name.place, signatures, context.reporter); })) {
                grammar.mergeable.push_back(name.text);
            }
        }
    }
    const std::vector<const Declaration*> controls =
        applied ? std::vector{&*applied} : context.definitions.all(Declaration::Kind::control);
    for (const Declaration* control : controls) {
        grammar.main = ProcedureBuilder(*control, signatures, context).build();
    }
    std::vector<Procedure> blocks;
    for (const Declaration* block : context.definitions.all(Declaration::Kind::elaboration)) {
        blocks.push_back(ProcedureBuilder(*block, signatures, context).build());
    }
    std::optional<Grammar> elaboration =
        blocks.empty() ? std::nullopt : std::optional(split_off_elaboration(std::move(blocks), grammar));
    const Statement group = default_group(grammar);
    std::size_t default_calls = 0;
    for (Procedure& procedure : grammar.procedures) {
        fill_default_groups(procedure.body, group, default_calls);
    }
    if (!controls.empty()) {
        fill_default_groups(grammar.main.value().body, group, default_calls);
    }
    return elaboration;
}

}  // namespace graft::lower
