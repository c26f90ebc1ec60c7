#include "exploring.hpp"

#include <algorithm>
#include <span>

#include "isomorphism.hpp"
#include "rewriting.hpp"
#include "rules/model/default_control.hpp"

namespace graft::oracle {
namespace {

using Kind = Statement::Kind;
using Program = std::vector<const Statement*>;

constexpr std::size_t most_inner_states = 150;

bool is_large(const HostGraph& graph) {
    return graph.nodes.size() > std::max<std::size_t>(9, graph.edges.size() / 6);
}

/// Tells states apart by drawing their variables and place into the graph.
class StateClasses {
public:
    /// The state's number, and whether it is new.
    std::pair<std::size_t, bool> insert(const State& state) {
        HostGraph graph = state.graph;
        const NodeIndex control =
            graph.add_node("#" + std::to_string(places_.try_emplace(state.pending, places_.size()).first->second));
        for (std::size_t variable = 0; variable < state.variables.size(); ++variable) {
            if (const auto* node = std::get_if<NodeIndex>(&state.variables[variable])) {
                graph.add_edge(control, std::to_string(variable), *node);
            } else if (const auto* value = std::get_if<Value>(&state.variables[variable])) {
                graph.add_attribute(control, std::to_string(variable), *value);
            }
        }
        const std::size_t known = classes_.size();
        const std::size_t number = classes_.number(graph);
        return {number, number == known};
    }

private:
    std::map<Program, std::size_t> places_;
    GraphClasses classes_;
};

/// How a statement can start: the first steps, each with what is left of the statement, or by ending at once.
struct Starts {
    std::vector<Move> moves;
    bool ends = false;

    [[nodiscard]] bool possible() const { return ends || !moves.empty(); }

    void add(Starts other, std::span<const Statement* const> then = {}) {
        for (Move& move : other.moves) {
            move.target.pending.insert(move.target.pending.end(), then.begin(), then.end());
            moves.push_back(std::move(move));
        }
        ends = ends || other.ends;
    }
};

class Interpreter {
public:
    Interpreter(const Grammar& grammar, const State& state, std::optional<Program> rest_of_recipe = {})
        : grammar_(grammar), state_(state), rest_of_recipe_(std::move(rest_of_recipe)) {}

    [[nodiscard]] Starts sequence(const Program& program) const {
        Starts result{.ends = true};
        for (std::size_t i = 0; i < program.size() && std::exchange(result.ends, false); ++i) {
            const std::span then = std::span(program).subspan(i + 1);
            result.add(followed_by(then).starts(*program[i]), then);
        }
        return result;
    }

    [[nodiscard]] Starts apply(const Rule& rule, const std::vector<Argument>& arguments) const {
        Valuation given(rule.variables.size());
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (arguments[i].kind == Argument::Kind::in) {
                const auto value = value_of(arguments[i].value, state_.variables, grammar_.settings.algebra);
                if (!value) {
                    return {};
                }
                given[rule.parameters[i].variable] = *value;
            }
        }
        Starts result;
        for (const Proof& proof : events(grammar_, rule, state_.graph, given)) {
            const Rewriting rewriting = rewrite(grammar_, rule, state_.graph, proof);
            Valuation variables = state_.variables;
            for (std::size_t i = 0; i < arguments.size(); ++i) {
                if (arguments[i].kind == Argument::Kind::out) {
                    variables[arguments[i].value.variable] = rewriting.valuation[rule.parameters[i].variable];
                }
            }
            for (Item& item : variables) {
                item = rewriting.image_of(item);
            }
            result.moves.push_back({rule.name, {rewriting.graph, variables}});
        }
        return result;
    }

private:
    [[nodiscard]] Interpreter followed_by(std::span<const Statement* const> then) const {
        Interpreter inner = *this;
        if (inner.rest_of_recipe_) {
            inner.rest_of_recipe_->insert(inner.rest_of_recipe_->begin(), then.begin(), then.end());
        }
        return inner;
    }

    [[nodiscard]] Starts starts(const Statement& statement) const {
        Program parts;
        for (const Statement& child : statement.children) {
            parts.push_back(&child);
        }
        const auto can_start = [&] { return starts(*parts[0]).possible(); };
        Starts result;
        switch (statement.kind) {
            case Kind::sequence:
                return sequence(parts);
            case Kind::call:
                return call(statement);
            case Kind::group:
                return group(statement.children);
            case Kind::choice:
                for (const Statement* part : parts) {
                    result.add(starts(*part));
                }
                return result;
            case Kind::try_else:
                return starts(*parts[can_start() ? 0 : 1]);
            case Kind::if_else:
                return followed_by({&parts[1], 1}).starts(*parts[0]).possible() ? sequence({parts[0], parts[1]})
                                                                                : starts(*parts[2]);
            case Kind::until_do:
                return can_start() ? starts(*parts[0]) : sequence({parts[1], &statement});
            case Kind::while_do:
            case Kind::alap:
            case Kind::star:
                parts.push_back(&statement);
                result = sequence(parts);
                result.ends = statement.kind == Kind::star || result.moves.empty();
                return result;
            case Kind::halt:
                return result;
            default:
                throw std::logic_error("the oracle does not support this statement");
        }
    }

    [[nodiscard]] Starts group(const std::vector<Statement>& calls) const {
        std::map<int, Starts> by_priority;
        for (const Statement& one : calls) {
            const auto rule = std::ranges::find(grammar_.rules, one.callee, &Rule::name);
            if (Starts first = call(one); first.possible()) {
                by_priority[rule != grammar_.rules.end() ? rule->priority : procedure(one).priority].add(
                    std::move(first));
            }
        }
        return by_priority.empty() ? Starts{} : by_priority.rbegin()->second;
    }

    [[nodiscard]] const Procedure& procedure(const Statement& call) const {
        return *std::ranges::find(grammar_.procedures, call.callee, &Procedure::name);
    }

    [[nodiscard]] Starts call(const Statement& statement) const {
        const auto rule = std::ranges::find(grammar_.rules, statement.callee, &Rule::name);
        if (rule != grammar_.rules.end()) {
            Starts first = apply(*rule, statement.arguments);
            std::erase_if(first.moves, [&](const Move& move) {
                return rest_of_recipe_ &&
                       ends_from({move.target.graph, move.target.variables, *rest_of_recipe_}).empty();
            });
            return first;
        }
        // A recipe at the very start of another is entered by the same step.
        if (procedure(statement).kind == Procedure::Kind::function || rest_of_recipe_) {
            return starts(procedure(statement).body);
        }
        Starts result;
        const Starts first = Interpreter(grammar_, state_, Program{}).starts(procedure(statement).body);
        for (const Move& move : first.moves) {
            for (State& end : ends_from(move.target)) {
                result.moves.push_back({statement.callee, std::move(end)});
            }
        }
        return result;
    }

    /// The different states in which a recipe can end.
    [[nodiscard]] std::vector<State> ends_from(const State& start) const {
        StateClasses seen;
        StateClasses seen_ends;
        std::vector<State> ends;
        std::vector<State> inner{start};
        for (std::size_t next = 0; next < inner.size(); ++next) {
            if (inner.size() > most_inner_states || is_large(inner[next].graph)) {
                throw TooLarge();
            }
            const Starts onward = Interpreter(grammar_, inner[next]).sequence(inner[next].pending);
            if (const State end{inner[next].graph, inner[next].variables};
                onward.ends && seen_ends.insert(end).second) {
                ends.push_back(end);
            }
            for (const Move& move : onward.moves) {
                if (seen.insert(move.target).second) {
                    inner.push_back(move.target);
                }
            }
        }
        return ends;
    }

    const Grammar& grammar_;
    const State& state_;
    /// Set for the step that enters a recipe. As in GROOVE, that step is possible only if the recipe can then finish.
    std::optional<Program> rest_of_recipe_;
};

/// Returns whether one of the errors ends the branch.
bool add_errors(const Grammar& grammar, const HostGraph& graph, bool when_stuck, std::set<std::string>& errors) {
    bool stops = false;
    for (const Rule& rule : grammar.rules) {
        if (rule.role == Role::error && rule.only_when_stuck == when_stuck && !events(grammar, rule, graph).empty()) {
            errors.insert(rule.name);
            stops = stops || rule.policy == Policy::stop;
        }
    }
    return stops;
}

}  // namespace

Outlook outlook(const Grammar& grammar, const State& state) {
    Outlook result;
    if (add_errors(grammar, state.graph, false, result.errors)) {
        return result;
    }
    const Interpreter interpreter(grammar, state);
    Starts steps = interpreter.sequence(state.pending);
    if (steps.moves.empty() && result.errors.empty() && add_errors(grammar, state.graph, true, result.errors)) {
        steps.ends = false;
    }
    for (const Rule& rule : grammar.rules) {
        if (rule.role == Role::condition) {
            steps.add(interpreter.apply(rule, {}), state.pending);
        }
    }
    result.moves = std::move(steps.moves);
    result.is_final = steps.ends;
    return result;
}

Space explore_naively(const Grammar& grammar, std::size_t enough) {
    const Procedure main = grammar.main ? *grammar.main : default_main(grammar);
    Space space;
    StateClasses seen;
    std::vector<State> frontier;
    const auto reach = [&](const State& state) {
        if (seen.insert(state).second) {
            space.graphs.push_back(state.graph);
            frontier.push_back(state);
        }
    };
    reach({grammar.start, Valuation(main.variables.size()), {&main.body}});
    for (std::size_t depth = 0; !frontier.empty(); ++depth) {
        const auto has_grown = [&](const HostGraph& graph) {
            return is_large(graph) && graph.nodes.size() > grammar.start.nodes.size();
        };
        if (space.graphs.size() > enough || std::ranges::any_of(space.graphs, has_grown)) {
            space.max_depth = depth;
            break;
        }
        for (const State& state : std::exchange(frontier, {})) {
            const Outlook next = outlook(grammar, state);
            space.transitions += next.moves.size();
            space.final_states += next.is_final ? 1 : 0;
            space.error_states += next.errors.empty() ? 0 : 1;
            for (const std::string& error : next.errors) {
                ++space.errors[error];
                space.error_depth.try_emplace(error, depth);
            }
            for (const Move& move : next.moves) {
                ++space.actions[move.action];
                reach(move.target);
            }
            if (space.transitions > 100 * enough) {
                throw TooLarge();
            }
        }
    }
    return space;
}

}  // namespace graft::oracle
