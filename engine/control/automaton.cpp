#include "engine/control/automaton.hpp"

#include <algorithm>

#include "engine/control/control_state.hpp"
#include "engine/match/terms.hpp"
#include "rules/model/default_control.hpp"

namespace graft::engine {
namespace {

class StepCompiler {
public:
    StepCompiler(PlanContext& context, std::span<const Procedure* const> procedures, const ProcessAlgebra& algebra,
                 const Positions& positions, std::vector<CallSite>& sites)
        : context_(context), procedures_(procedures), algebra_(algebra), positions_(positions), sites_(sites) {}

    [[nodiscard]] std::uint32_t variable_count(PositionId position) const {
        return static_cast<std::uint32_t>(procedures_[positions_.all[position].procedure]->variables.size());
    }

    ControlStep compile(const std::vector<Switch>& switches, RuleCall& rule_call) {
        ControlStep step{.rule = algebra_.call(switches.back().call).callee, .target = switches.back().target};
        step.action = step.rule;
        Scope scope;
        for (VariableId variable = 0; variable < variable_count(switches.front().source); ++variable) {
            scope.emplace_back(Expression::of_variable(variable));
        }
        for (const Switch& hop : switches) {
            const Call& call = algebra_.call(hop.call);
            std::vector<std::optional<Expression>> inputs;
            std::vector<std::optional<TermId>> terms;
            for (const Argument& argument : call.arguments) {
                inputs.push_back(argument.kind == Argument::Kind::in ? substituted(argument.value, scope)
                                                                     : std::nullopt);
                terms.push_back(argument.kind == Argument::Kind::in ? std::optional(term(inputs.back()))
                                                                    : std::nullopt);
            }
            step.frames.push_back(frame_after(hop, scope));
            if (call.callee == step.rule) {
                rule_call = {step.rule, static_cast<Register>(variable_count(switches.front().source)), terms};
                step.rule_inputs = terms;
                break;
            }
            step.procedures.push_back(call.callee);
            const Procedure& callee = *procedures_[call.callee - context_.grammar.rules.size()];
            if (callee.kind == Procedure::Kind::recipe && !step.enters_recipe()) {
                step.action = call.callee;
                step.recipe_inputs = terms;
            }
            step.frames.back().site = site_of(hop, callee);
            scope.assign(callee.variables.size(), std::nullopt);
            for (std::size_t index = 0; index < inputs.size(); ++index) {
                scope[callee.parameters[index].variable] = inputs[index];
            }
        }
        return step;
    }

private:
    /// A procedure's variables, in terms of those at the step's start.
    using Scope = std::vector<std::optional<Expression>>;

    static std::optional<Expression> substituted(Expression expression, const Scope& scope) {
        if (expression.kind == Expression::Kind::variable) {
            return scope.at(expression.variable);
        }
        for (Expression& operand : expression.operands) {
            std::optional<Expression> value = substituted(operand, scope);
            if (!value) {
                return {};
            }
            operand = std::move(*value);
        }
        return expression;
    }

    TermId term(const std::optional<Expression>& expression) {
        if (!expression) {
            return context_.code.terms.add({.source = context_.code.constant(nothing)});
        }
        return compile_term(
            *expression, [](VariableId variable) { return static_cast<Register>(variable); }, context_.code,
            context_.constants, context_.grammar.settings.algebra);
    }

    ControlStep::Frame frame_after(const Switch& hop, const Scope& scope) {
        const Call& call = algebra_.call(hop.call);
        ControlStep::Frame frame{.variables = variable_count(hop.target)};
        for (const VariableId variable : positions_.all[hop.target].variables) {
            const auto output =
                std::ranges::find(call.arguments, Argument{Argument::Kind::out, Expression::of_variable(variable)});
            if (output == call.arguments.end()) {
                frame.assignments.push_back({variable, false, term(scope[variable])});
            } else if (call.callee < context_.grammar.rules.size()) {
                frame.assignments.push_back(
                    {variable, true, static_cast<std::uint32_t>(output - call.arguments.begin())});
            }
        }
        return frame;
    }

    SiteId site_of(const Switch& hop, const Procedure& callee) {
        const auto [place, is_new] = site_ids_.try_emplace(hop, sites_.size());
        if (!is_new) {
            return place->second;
        }
        const bool is_recipe = callee.kind == Procedure::Kind::recipe;
        const bool is_trusted = callee.is_trusted || !context_.grammar.settings.checks_confluence;
        CallSite site{hop.target, variable_count(hop.target), hop.transience + (is_recipe ? 1 : 0), is_recipe,
                      !callee.confluent ? Confluence::none : (is_trusted ? Confluence::trusted : Confluence::checked)};
        for (std::size_t index = 0; index < callee.parameters.size(); ++index) {
            const Argument& argument = algebra_.call(hop.call).arguments[index];
            const bool is_kept = argument.kind == Argument::Kind::out &&
                                 positions_.all[hop.target].variables.contains(argument.value.variable);
            if (callee.parameters[index].direction == Direction::out) {
                site.results.emplace_back(callee.parameters[index].variable,
                                          is_kept ? std::optional(argument.value.variable) : std::nullopt);
            }
        }
        if (sites_.size() >> site_width != 0) {
            throw InputError({}, "the control program calls procedures in more than a million ways");
        }
        sites_.push_back(std::move(site));
        return place->second;
    }

    PlanContext& context_;
    std::span<const Procedure* const> procedures_;
    const ProcessAlgebra& algebra_;
    const Positions& positions_;
    std::vector<CallSite>& sites_;
    std::map<Switch, SiteId> site_ids_;
};

}  // namespace

Automaton::Automaton(PlanContext& context, Linker& linker) {
    const Grammar& grammar = context.grammar;
    const Procedure main = grammar.main ? *grammar.main : default_main(grammar);
    const Procedure setup{.body = {.kind = Statement::Kind::call, .callee = grammar.initial_recipe.value_or("")}};
    std::vector<const Procedure*> procedures;
    for (const Procedure& procedure : grammar.procedures) {
        procedures.push_back(&procedure);
    }
    procedures.push_back(&main);
    if (grammar.initial_recipe) {
        procedures.push_back(&setup);
    }

    ProcessAlgebra algebra(grammar);
    const Positions positions = find_positions(grammar, procedures, algebra);
    start = positions.starts[grammar.procedures.size()];
    if (grammar.initial_recipe) {
        before_start = positions.starts.back();
    }

    StepCompiler compiler(context, procedures, algebra, positions, sites);
    for (PositionId id = 0; id < positions.all.size(); ++id) {
        const Position& position = positions.all[id];
        Location location{.status = position.status,
                          .transience = position.transience,
                          .variables = compiler.variable_count(id),
                          .live = {position.variables.begin(), position.variables.end()},
                          .ends_on_success = positions.all[position.on_success].status == Status::dead,
                          .on_success = position.on_success,
                          .on_failure = position.on_failure};
        std::vector<RuleCall> calls(position.calls.size());
        for (std::size_t index = 0; index < calls.size(); ++index) {
            location.steps.push_back(compiler.compile(position.calls[index], calls[index]));
        }
        location.plan = linker.link(calls);
        location.confluence = Confluence::trusted;
        for (const ControlStep& step : location.steps) {
            Confluence most = Confluence::none;
            for (const ControlStep::Frame& frame : step.frames) {
                most = frame.site ? std::max(most, sites[*frame.site].confluence) : most;
            }
            location.confluence = std::min(location.confluence, most);
        }
        context.code.registers = std::max(context.code.registers, static_cast<Register>(location.variables));
        locations.push_back(std::move(location));
    }
}

}  // namespace graft::engine
