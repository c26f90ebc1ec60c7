#include <algorithm>
#include <unordered_map>

#include "rules/check/checks.hpp"
#include "rules/model/default_control.hpp"
#include "rules/model/traversal.hpp"

namespace graft::checks {
namespace {

/// The most statements in a sequence and the sequences around it. The engine recurses once for each of them.
constexpr std::size_t most_in_sequences = 10'000;

struct Callee {
    const std::vector<Variable>* variables = nullptr;
    const std::vector<Parameter>* parameters = nullptr;
    const std::vector<bool>* needs_input = nullptr;  ///< Of a rule.
    bool is_callable = true;
};

using Callees = std::unordered_map<std::string_view, Callee>;

/// Checks the calls of one procedure, and follows which of its variables are certain to have a value.
class CallChecker {
public:
    CallChecker(const Procedure& procedure, const Callees& callees, Errors& errors)
        : procedure_(procedure), callees_(callees), errors_(errors) {}

    void run() {
        Assigned assigned(procedure_.variables.size());
        for (const Parameter& parameter : procedure_.parameters) {
            assigned[parameter.variable] = parameter.direction == Direction::in;
        }
        assigned = after(procedure_.body, std::move(assigned));
        for (const Parameter& parameter : procedure_.parameters) {
            if (!assigned[parameter.variable]) {
                complain(procedure_.place, "'" + procedure_.name + "' may end without setting its parameter '" +
                                               procedure_.variables[parameter.variable].name + "'");
            }
        }
    }

private:
    using Assigned = std::vector<bool>;

    void complain(const Place& place, std::string message) {
        errors_.push_back(diagnostic_at(place.file ? place : procedure_.place, std::move(message)));
    }

    static Assigned in_both(Assigned left, const Assigned& right) {
        std::transform(left.begin(), left.end(), right.begin(), left.begin(), std::logical_and{});
        return left;
    }

    Assigned after(const Statement& statement, Assigned before) {
        const std::vector<Statement>& children = statement.children;
        switch (statement.kind) {
            case Statement::Kind::call:
                check_call(statement, before);
                return before;
            case Statement::Kind::sequence:
            case Statement::Kind::atomic:
                return after_all(children, std::move(before));
            case Statement::Kind::if_else:
                return in_both(after(children[1], after(children[0], before)), after(children[2], before));
            case Statement::Kind::while_do:
                after(children[1], after(children[0], before));
                return before;
            case Statement::Kind::until_do:
                after(children[1], before);
                return after(children[0], before);
            case Statement::Kind::alap:
            case Statement::Kind::star:
                after(children[0], before);
                return before;
            default:  // One of the children; with none, what follows is never reached.
                Assigned common(before.size(), true);
                for (const Statement& child : children) {
                    common = in_both(std::move(common), after(child, before));
                }
                return common;
        }
    }

    Assigned after_all(const std::vector<Statement>& sequence, Assigned before) {
        if (in_sequences_ <= most_in_sequences && in_sequences_ + sequence.size() > most_in_sequences) {
            complain(sequence[most_in_sequences - in_sequences_].place, "'" + procedure_.name + "' has more than " +
                                                                            std::to_string(most_in_sequences) +
                                                                            " statements in sequence");
        }
        in_sequences_ += sequence.size();
        for (const Statement& statement : sequence) {
            before = after(statement, std::move(before));
        }
        in_sequences_ -= sequence.size();
        return before;
    }

    void check_call(const Statement& call, Assigned& assigned) {
        const std::string name = "'" + call.callee + "'";
        const auto found = callees_.find(call.callee);
        if (found == callees_.end()) {
            complain(call.place, "unknown rule or procedure " + name);
        } else if (!found->second.is_callable) {
            complain(call.place, name + " is tried in every state, and cannot be called");
        } else if (const std::size_t count = found->second.parameters->size();
                   !call.arguments.empty() && call.arguments.size() != count) {
            complain(call.place, name + " takes " + std::to_string(count) + (count == 1 ? " argument" : " arguments") +
                                     ", not " + std::to_string(call.arguments.size()));
        } else {
            for (std::size_t index = 0; index < count; ++index) {
                check_argument(call, found->second, index, assigned);
            }
        }
        for (const Argument& argument : call.arguments) {
            if (argument.kind == Argument::Kind::out) {
                assigned[argument.value.variable] = true;
            }
        }
    }

    void check_argument(const Statement& call, const Callee& callee, std::size_t index, const Assigned& assigned) {
        const Argument argument = call.arguments.empty() ? Argument{} : call.arguments[index];
        const Parameter& parameter = (*callee.parameters)[index];
        const Variable& variable = (*callee.variables)[parameter.variable];
        const auto complain_of = [&](const std::string& fault) {
            const std::string name = variable.name.empty() ? std::to_string(index + 1) : "'" + variable.name + "'";
            complain(call.place, "the parameter " + name + " of '" + call.callee + "' " + fault);
        };
        if (argument.kind == Argument::Kind::in) {
            for_each_variable(argument.value, [&](VariableId id) {
                if (!assigned[id]) {
                    complain(call.place, "'" + procedure_.variables[id].name + "' may not have been set here");
                }
            });
            if (parameter.direction == Direction::out) {
                complain_of("is a result; write 'out' and a variable, or '_'");
            }
        } else if (parameter.direction == Direction::in) {
            complain_of("needs a value");
        } else if (callee.needs_input != nullptr && (*callee.needs_input)[index]) {
            complain_of("gets no value from the rule; pass one, or declare it 'in'");
        }
        if (argument.kind != Argument::Kind::ignored) {
            const std::string_view wanted = graft::sort_name(variable.kind, variable.sort);
            const std::string_view given =
                sort_name(argument.value, procedure_.variables,
                          [&](const std::string& message) { complain(call.place, message); });
            if (!given.empty() && given != wanted) {
                complain_of("is of sort " + std::string(wanted) + ", not " + std::string(given));
            }
        }
    }

    const Procedure& procedure_;
    const Callees& callees_;
    Errors& errors_;
    std::size_t in_sequences_ = 0;
};

Callees callees_of(const Grammar& grammar, std::span<const std::vector<bool>> needs_input, Errors& errors) {
    Callees callees;
    const auto enter = [&](const auto& action, const std::vector<bool>* needs, bool is_callable) {
        if (!callees.insert({action.name, {&action.variables, &action.parameters, needs, is_callable}}).second) {
            errors.push_back(diagnostic_at(action.place, "'" + action.name + "' is defined twice"));
        }
    };
    for (std::size_t index = 0; index < grammar.rules.size(); ++index) {
        if (const Rule& rule = grammar.rules[index]; rule.role != Role::error) {
            enter(rule, &needs_input[index], rule.role == Role::step || rule.role == Role::condition);
        }
    }
    for (const Procedure& procedure : grammar.procedures) {
        enter(procedure, nullptr, true);
    }
    for (const Rule& rule : grammar.rules) {
        callees.insert({rule.name, {.is_callable = false}});
    }
    return callees;
}

}  // namespace

void check_control(const Grammar& grammar, std::span<const std::vector<bool>> needs_input, Errors& errors) {
    const Callees callees = callees_of(grammar, needs_input, errors);
    for (const Procedure& procedure : grammar.procedures) {
        CallChecker(procedure, callees, errors).run();
    }
    const Procedure main = grammar.main ? *grammar.main : default_main(grammar);
    CallChecker(main, callees, errors).run();
    const auto is_initial = [&](const Procedure& procedure) {
        return procedure.name == grammar.initial_recipe && procedure.kind == Procedure::Kind::recipe &&
               procedure.parameters.empty();
    };
    if (grammar.initial_recipe && std::ranges::none_of(grammar.procedures, is_initial)) {
        errors.push_back(diagnostic_at({}, "'" + *grammar.initial_recipe + "' is not a recipe without parameters"));
    }
}

}  // namespace graft::checks
