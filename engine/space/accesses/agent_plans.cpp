#include "engine/space/accesses/agent_plans.hpp"

#include <set>

#include "engine/accesses.hpp"
#include "engine/match/rule_facts.hpp"

namespace graft::engine {
namespace {

std::vector<std::string> watched_names(const Program& program) {
    std::vector<std::string> names;
    for (const auto& [name, plan] : program.watched) {
        names.push_back(name);
    }
    return names;
}

std::vector<std::string> numbered_names(const Program& program) {
    std::vector<std::string> names;
    for (const TypeId type : program.numbered_types) {
        names.push_back(program.vocabulary.type_name(type));
    }
    return names;
}

/// Texts are worked out after the match, so what a function reads for them is not logged.
bool calls_function(const Template& text) {
    bool calls = false;
    for (const Expression& whole : text) {
        for_each_subterm(whole, [&](const Expression& part) {
            calls |= part.kind == Expression::Kind::operation && part.op == Operator::call;
        });
    }
    return calls;
}

bool is_cycle(const PathEdge& edge) {
    return edge.source == edge.target;
}

Grammar with_cycles_reversed(Grammar grammar) {
    for (Rule& rule : grammar.rules) {
        for (PathEdge& edge : rule.top.paths) {
            edge.path = is_cycle(edge) ? Path{.kind = Path::Kind::inverse, .operands = {edge.path}} : edge.path;
        }
    }
    return grammar;
}

/// Links rules so that they start from their agent. It passes the agent as one more parameter, to copies of the rules.
class AgentLinker {
public:
    /// The rules of `grammar` have the matches of the program's.
    AgentLinker(Program& program, Grammar grammar)
        : program_(program),
          grammar_(std::move(grammar)),
          context_{grammar_, program.vocabulary, program.footprint, program.layout, program.constants, program.code},
          linker_(context_, program.optimisations),
          changing_types_(program.footprint.created_types | program.footprint.removed_types) {
        for (const LabelFootprint& label : program.footprint.labels) {
            changing_types_ |= label.changed_on;
        }
        for (Rule& rule : grammar_.rules) {
            agents_.push_back(agent_of(rule));
            if (agents_.back()) {
                rule.parameters.push_back({*agents_.back(), Direction::in});
            }
        }
    }

    [[nodiscard]] TypeSet agent_types(ActionId rule) const {
        return agents_[rule] ? program_.vocabulary.types_of(grammar_.rules[rule].variables[*agents_[rule]])
                             : TypeSet(changing_types_.size());
    }

    /// Each call comes with the number that its events are to be known by.
    AgentPlan link(const std::vector<std::pair<RuleCall, std::uint32_t>>& calls) {
        AgentPlan plan{TypeSet(changing_types_.size())};
        std::vector<RuleCall> with_agent;
        std::vector<RuleCall> without_agent;
        for (auto [call, number] : calls) {
            const bool has_agent = agents_[call.rule].has_value();
            if (has_agent) {
                call.inputs.resize(grammar_.rules[call.rule].parameters.size());
                call.inputs.back() = program_.code.terms.add({.source = call.first_free++});
                program_.code.registers = std::max(program_.code.registers, call.first_free);
                plan.agent_types |= agent_types(call.rule);
            }
            (has_agent ? plan.of_node : plan.without_agent).numbers.push_back(number);
            (has_agent ? with_agent : without_agent).push_back(std::move(call));
        }
        plan.of_node.plan = linker_.link(with_agent);
        plan.without_agent.plan = linker_.link(without_agent);
        return plan;
    }

private:
    [[nodiscard]] std::optional<VariableId> agent_of(const Rule& rule) const {
        const auto is_matched_node = [&](VariableId variable) {
            return rule.variables[variable].kind == Variable::Kind::node &&
                   std::ranges::count(rule.top.variables, variable) != 0;
        };
        if (rule.owner && is_matched_node(*rule.owner)) {
            return rule.owner;
        }
        std::vector<VariableId> candidates;
        std::ranges::transform(rule.parameters, std::back_inserter(candidates), &Parameter::variable);
        candidates.insert(candidates.end(), rule.top.variables.begin(), rule.top.variables.end());
        const auto found = std::ranges::find_if(candidates, [&](VariableId variable) {
            return is_matched_node(variable) &&
                   program_.vocabulary.types_of(rule.variables[variable]).intersects(changing_types_);
        });
        return found == candidates.end() ? std::nullopt : std::optional(*found);
    }

    Program& program_;
    Grammar grammar_;
    PlanContext context_;
    Linker linker_;
    TypeSet changing_types_;
    std::vector<std::optional<VariableId>> agents_;  ///< By rule.
};

void link_steps(AgentPlans& plans, AgentLinker& linker) {
    const Automaton& automaton = *plans.program.automaton;
    plans.steps.resize(automaton.locations.size());
    std::vector<bool> is_seen(automaton.locations.size());
    for (std::vector<PositionId> open{automaton.start}; !open.empty();) {
        const PositionId position = open.back();
        const Location& location = automaton.locations[position];
        open.pop_back();
        if (is_seen[position] || location.status != Status::trial) {
            continue;
        }
        is_seen[position] = true;
        open.insert(open.end(), {location.on_success, location.on_failure});
        std::vector<std::pair<RuleCall, std::uint32_t>> calls;
        for (const ControlStep& step : location.steps) {
            const std::optional<SiteId> site = step.frames.front().site;
            open.push_back(site ? automaton.sites[*site].resume : step.target);
            calls.emplace_back(RuleCall{step.rule, static_cast<Register>(location.variables), step.rule_inputs},
                               static_cast<std::uint32_t>(calls.size()));
        }
        if (location.live.empty() && location.transience == 0) {
            plans.steps[position] = linker.link(calls);
        }
    }
}

/// Rules that only follow edges from their agent read much the same, so they are one observer.
void link_observers(AgentPlans& plans, AgentLinker& linker, const Preserved& preserved) {
    const std::vector<Rule>& rules = plans.program.grammar.rules;
    const bool keeps_all_errors = preserved.errors != Preserved::Errors::stopping;
    std::map<std::tuple<bool, TypeSet, ActionId>, std::vector<std::pair<RuleCall, std::uint32_t>>> groups;
    for (ActionId id = 0; id < rules.size(); ++id) {
        const Rule& rule = rules[id];
        const bool is_tested = rule.role != Role::step && !rule.only_when_stuck;
        const bool is_constraint = is_tested && rule.role != Role::condition && rule.policy != Policy::ignore;
        // An invariant fails only if no agent has a match, which no single attempt shows.
        const bool needs_order = preserved.runs != Preserved::Runs::none || rule.role == Role::invariant;
        const bool is_watched = plans.program.watched.contains(rule.name) ||
                                (is_constraint && (rule.policy == Policy::stop || (keeps_all_errors && needs_order)));
        // Any rule that is tested can meet an undefined operation.
        const bool is_read =
            is_tested && (rule.role != Role::error || is_constraint) &&
            (keeps_all_errors || can_fail_arithmetically(rule.top, rule, plans.program.grammar.settings));
        if ((is_constraint || !preserved.observed_actions.empty()) &&
            (calls_function(rule.label) || calls_function(rule.output))) {
            throw Untraceable("a text calls a function");
        }
        plans.watches_only_conditions &= !(is_watched && is_constraint);
        if (is_watched || is_read) {
            const bool is_plain = rule.top.paths.empty() && rule.top.children.empty();
            groups[{is_watched, linker.agent_types(id), is_plain ? 0 : id + 1}].emplace_back(RuleCall{id}, id);
        }
    }
    std::optional<AgentLinker> reversed;
    for (const auto& [group, calls] : groups) {
        plans.observers.push_back({linker.link(calls), std::get<0>(group)});
        if (std::ranges::any_of(rules[calls.front().second].top.paths, is_cycle)) {
            if (!reversed) {
                reversed.emplace(plans.program, with_cycles_reversed(plans.program.grammar));
            }
            plans.observers.back().backwards = reversed->link(calls);
        }
    }
}

/// The procedures that are promised to commute, and that are called only where nothing of the transition can follow.
class Epilogues {
public:
    explicit Epilogues(const Grammar& grammar) {
        std::set<std::string> called;
        for (const Procedure& procedure : grammar.procedures) {
            for_each_statement(procedure.body, [&](const Statement& call) { called.insert(call.callee); });
            if (procedure.is_promised_to_commute) {
                names.insert(procedure.name);
            }
        }
        for (const Procedure& procedure : grammar.procedures) {
            drop_inner_calls(procedure.body,
                             procedure.kind == Procedure::Kind::recipe && !called.contains(procedure.name));
        }
    }

    std::set<std::string> names;

private:
    void drop_inner_calls(const Statement& statement, bool is_last) {
        if (!is_last) {
            names.erase(statement.callee);
        }
        const bool is_choice = statement.kind == Statement::Kind::choice || statement.kind == Statement::Kind::try_else;
        for (const Statement& child : statement.children) {
            const bool ends_sequence =
                statement.kind == Statement::Kind::sequence && &child == &statement.children.back();
            drop_inner_calls(child, is_last && (is_choice || ends_sequence));
        }
    }
};

const Program& if_traceable(const Program& program) {
    const Grammar& grammar = program.grammar;
    if (program.layout.is_flat) {
        throw Untraceable("the graph is flat");
    }
    if (!program.removals.rules.empty() ||
        (!program.type_constraints.empty() &&
         (grammar.settings.type_policy == Policy::remove || !grammar.settings.strict))) {
        throw Untraceable("states can be removed");
    }
    if (!program.type_constraints.empty() && std::ranges::any_of(grammar.types.edges, [&](const EdgeType& field) {
            return field.is_containment &&
                   !program.footprint.labels[program.vocabulary.label(LabelKind::edge, field.label)].changed_on.none();
        })) {
        throw Untraceable("containment is a matter of the whole graph");
    }
    return program;
}

}  // namespace

AgentPlans::AgentPlans(const Program& original, const Preserved& preserved)
    : program(if_traceable(original).grammar, original.optimisations, watched_names(original),
              numbered_names(original)),
      limits_incoming(program.vocabulary.label_count()) {
    AgentLinker linker(program, program.grammar);
    link_steps(*this, linker);
    link_observers(*this, linker, preserved);
    const Grammar& grammar = program.grammar;
    for (ActionId action = 0; action < program.action_count(); ++action) {
        is_observed.push_back(std::ranges::count(preserved.observed_actions, program.action_name(action)) != 0);
    }
    const Epilogues epilogues(grammar);
    const auto enters_epilogue = [&](const ControlStep& step) {
        return std::ranges::any_of(step.procedures, [&](ActionId procedure) {
            return epilogues.names.contains(program.action_name(procedure));
        });
    };
    for (const Location& location : program.automaton->locations) {
        starts_epilogue.push_back(!location.steps.empty() && std::ranges::all_of(location.steps, enters_epilogue));
    }
    for (const EdgeType& field : grammar.types.edges) {
        if (field.incoming != Multiplicity{}) {
            limits_incoming[program.vocabulary.label(LabelKind::edge, field.label)] = true;
        }
    }
}

}  // namespace graft::engine
