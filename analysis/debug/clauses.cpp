#include "analysis/debug/clauses.hpp"

#include <algorithm>

#include "rules/model/traversal.hpp"
#include "rules/print/layout.hpp"
#include "rules/text/lexer.hpp"
#include "rules/text/words.hpp"

namespace graft::debug {
namespace {

using Kind = Clause::Kind;

bool is_operation(const Expression& expression, Operator op) {
    return expression.kind == Expression::Kind::operation && expression.op == op;
}

bool is_variable(const std::optional<Expression>& expression) {
    return expression && expression->kind == Expression::Kind::variable;
}

bool asks_for_value(const Expression& test) {
    return is_operation(test, Operator::equal) && test.operands[0].kind == Expression::Kind::operation &&
           test.operands[0] == test.operands[1];
}

void add_tests(const Expression& test, std::vector<Clause>& clauses) {
    if (!is_operation(test, Operator::logical_and)) {
        return clauses.push_back({.kind = Kind::test, .part = {.tests = {test}}, .is_implied = asks_for_value(test)});
    }
    for (const Expression& operand : test.operands) {
        add_tests(operand, clauses);
    }
}

/// Such a level is there only for its effects.
bool always_holds(const Level& level) {
    const auto is_negation = [](const Level& child) { return child.quantifier == Quantifier::none; };
    return level.quantifier == Quantifier::optional ||
           (level.quantifier == Quantifier::forall && std::ranges::all_of(level.children, is_negation));
}

Variables variables_of(const Expression& expression) {
    Variables variables;
    for_each_variable(expression, [&](VariableId id) { variables.insert(id); });
    return variables;
}

}  // namespace

Level without_effects(Level level, bool may_store_undefined) {
    for_each_level(level, [&](Level& inner) {
        for (const Edge& edge : inner.created_edges) {
            if (!may_store_undefined && edge.target && edge.target->kind == Expression::Kind::operation) {
                inner.tests.push_back(Expression::of_operation(Operator::equal, {*edge.target, *edge.target}));
            }
        }
    });
    remove_effects(level);
    return level;
}

Variables free_variables(const Level& level) {
    Variables variables(level.variables.begin(), level.variables.end());
    for_each_variable(level, [&](VariableId id) { variables.insert(id); });
    for (const Level& child : level.children) {
        Variables inner = free_variables(child);
        for (const VariableId id : child.variables) {
            inner.erase(id);
        }
        variables.merge(inner);
    }
    return variables;
}

RuleReader::RuleReader(const Rule& rule, const TypeGraph& types)
    : rule_(rule), hierarchy_(types), names_(rule.variables.size()) {
    print::Names taken;
    for (std::size_t id = 0; id < names_.size(); ++id) {
        if (const Variable& variable = rule.variables[id]; !variable.name.empty()) {
            // Two uses of a pattern, or two levels, may each have a variable of this name.
            names_[id] = (variable.kind == Variable::Kind::label ? "$" : "") +
                         text::spell(taken.claim(variable.name) ? variable.name : taken.after(variable.name));
        }
    }
    name_variables(rule.top, taken);
}

bool RuleReader::reads_field(const Edge& edge, const Level& level) const {
    if (!is_variable(edge.target) || !edge.label.is_plain() || !names_[edge.target->variable].empty() ||
        edge.target->variable == edge.source || std::ranges::count(level.variables, edge.target->variable) == 0) {
        return false;
    }
    const Variable& target = rule_.variables[edge.target->variable];
    const EdgeType* field = hierarchy_.field(rule_.variables[edge.source].type, edge.label.names.front());
    if (target.kind == Variable::Kind::value) {
        return true;
    }
    const std::string* type = field != nullptr ? std::get_if<std::string>(&field->target) : nullptr;
    return type != nullptr && *type == target.type && !target.exact_type && field->outgoing.upper == 1U;
}

bool RuleReader::is_definition(const Expression& test, const Level& level) const {
    if (!is_operation(test, Operator::equal) || !is_variable(test.operands[0])) {
        return false;
    }
    const VariableId holder = test.operands[0].variable;
    return names_[holder].empty() && std::ranges::count(level.variables, holder) != 0 &&
           test.operands[1].kind == Expression::Kind::operation && !variables_of(test.operands[1]).contains(holder);
}

void RuleReader::name_variables(const Level& level, print::Names& taken) {
    const auto name_after_type = [&](VariableId id) {
        if (const Variable& variable = rule_.variables[id]; names_[id].empty()) {
            const std::string sort(sort_name(variable.kind, variable.sort));
            names_[id] = (variable.kind == Variable::Kind::label ? "$" : "") +
                         text::spell(taken.after(variable.type.empty() ? sort : variable.type));
        }
    };
    for (const Edge& edge : level.edges) {
        name_after_type(edge.source);
        if (reads_field(edge, level)) {
            names_[edge.target->variable] = names_[edge.source] + "." + text::spell(edge.label.names.front());
            fields_.insert(edge.target->variable);
        }
    }
    for (const Expression& test : level.tests) {
        if (is_definition(test, level)) {
            for_each_variable(test.operands[1], name_after_type);
            const auto plain = [&](VariableId id, bool /*is_certain*/) { return name(id); };
            names_[test.operands[0].variable] =
                print::expression_text(test.operands[1], plain, text::Precedence::unary);
            computed_.insert(test.operands[0].variable);
        }
    }
    std::ranges::for_each(level.variables, name_after_type);
    for (const Level& child : level.children) {
        name_variables(child, taken);
    }
}

std::vector<Clause> RuleReader::unordered_clauses(const Level& level) const {
    std::vector<Clause> clauses;
    for (const Edge& edge : level.edges) {
        clauses.push_back({Kind::edge, {.edges = {edge}}});
    }
    for (const PathEdge& path : level.paths) {
        clauses.push_back({Kind::path, {.paths = {path}}});
    }
    for (const VariableId id : level.variables) {
        if (rule_.variables[id].kind == Variable::Kind::node) {
            clauses.push_back({Kind::node, {.variables = {id}}});
        }
    }
    // A field's node is best reached through its field.
    std::stable_partition(clauses.begin(), clauses.end(), [&](const Clause& clause) {
        return clause.kind != Kind::node || !fields_.contains(clause.part.variables.front());
    });
    if (rule_.injective && &level == &rule_.top && std::ranges::count(clauses, Kind::node, &Clause::kind) > 1) {
        clauses.push_back({Kind::distinct});
    }
    for (const Expression& test : level.tests) {
        add_tests(test, clauses);
    }
    for (const Level& child : level.children) {
        Clause clause{child.quantifier == Quantifier::none ? Kind::negation : Kind::level, {.children = {child}}};
        const Variables free = free_variables(clause.part);
        for_each_level(child, [&](const Level& inner) {
            for (const Aggregate& aggregate : inner.aggregates) {
                if (free.contains(aggregate.result)) {
                    clause.binds.insert(aggregate.result);
                }
            }
        });
        const auto is_own = [&](VariableId id) { return clause.binds.contains(id); };
        clause.kind = std::ranges::any_of(level.variables, is_own) ? Kind::fold : clause.kind;
        clause.is_implied = clause.binds.empty() && always_holds(child);
        clauses.push_back(std::move(clause));
    }
    std::ranges::stable_sort(clauses, {}, &Clause::kind);
    return clauses;
}

/// Says what the clause needs and binds if it comes now. False if it cannot.
bool RuleReader::prepare(Clause& clause, const Variables& bound) const {
    const auto is_bound = [&](VariableId id) { return bound.contains(id); };
    const Variables mentioned = free_variables(clause.part);
    Variables can_bind = clause.binds;
    bool is_connected = true;
    if (clause.kind == Kind::edge) {
        const Edge& edge = clause.part.edges.front();
        can_bind = mentioned;
        if (edge.target && !is_variable(edge.target)) {
            std::erase_if(can_bind, [&](VariableId id) { return variables_of(*edge.target).contains(id); });
        }
        is_connected = is_bound(edge.source) || (is_variable(edge.target) && is_bound(edge.target->variable) &&
                                                 rule_.variables[edge.target->variable].kind == Variable::Kind::node);
    } else if (clause.kind == Kind::path) {
        can_bind = mentioned;
        is_connected = is_bound(clause.part.paths.front().source) || is_bound(clause.part.paths.front().target);
    } else if (clause.kind == Kind::node) {
        can_bind = mentioned;
    } else if (clause.kind == Kind::test && is_operation(clause.part.tests.front(), Operator::within)) {
        if (const Expression& chosen = clause.part.tests.front().operands.front(); is_variable(chosen)) {
            can_bind.insert(chosen.variable);
        }
    } else if (clause.kind == Kind::test && is_operation(clause.part.tests.front(), Operator::equal)) {
        const std::vector<Expression>& sides = clause.part.tests.front().operands;
        for (const std::size_t side : {0, 1}) {
            if (is_variable(sides[side]) && std::ranges::all_of(variables_of(sides[1 - side]), is_bound)) {
                can_bind.insert(sides[side].variable);
            }
        }
    }
    if (!is_connected ||
        !std::ranges::all_of(mentioned, [&](VariableId id) { return is_bound(id) || can_bind.contains(id); })) {
        return false;
    }
    clause.binds.clear();
    for (const VariableId id : mentioned) {
        (is_bound(id) ? clause.needs : clause.binds).insert(id);
    }
    if (clause.kind == Kind::test && !clause.binds.empty()) {
        clause.is_implied =
            computed_.contains(*clause.binds.begin()) && clause.binds.size() == 1 &&
            clause.part.tests.front().operands.front() == Expression::of_variable(*clause.binds.begin());
    } else if (clause.kind == Kind::edge) {
        const Edge& edge = clause.part.edges.front();
        clause.is_implied = is_variable(edge.target) && fields_.contains(edge.target->variable) &&
                            edge.label.is_plain() && clause.binds.contains(edge.target->variable) &&
                            name(edge.target->variable) == name(edge.source) + "." + text::spell(edge.label.names[0]);
    }
    return true;
}

std::vector<Clause> RuleReader::clauses(const Level& level, Variables bound,
                                        const std::vector<VariableId>& first) const {
    std::vector<Clause> pending = unordered_clauses(level);
    const auto declares_among = [](const auto& ids) {
        return [&ids](const Clause& clause) {
            return clause.kind == Kind::node && std::ranges::count(ids, clause.part.variables.front()) > 0;
        };
    };
    std::stable_partition(pending.begin(), pending.end(), declares_among(first));
    std::vector<Clause> ordered;
    while (true) {
        std::erase_if(pending, declares_among(bound));
        const auto next = std::ranges::find_if(pending, [&](Clause& clause) { return prepare(clause, bound); });
        if (next == pending.end()) {
            break;
        }
        bound.insert(next->binds.begin(), next->binds.end());
        ordered.push_back(std::move(*next));
        pending.erase(next);
    }
    for (Clause& clause : pending) {
        clause.needs = free_variables(clause.part);
        ordered.push_back(std::move(clause));
    }
    return ordered;
}

std::string RuleReader::text(const Clause& clause, const print::VariableText& variable) {
    if (clause.kind == Kind::test) {
        const Expression& test = clause.part.tests.front();
        return asks_for_value(test) ? print::expression_text(test.operands[0], variable) + " is defined"
                                    : print::expression_text(test, variable);
    }
    if (clause.kind == Kind::path) {
        const PathEdge& path = clause.part.paths.front();
        return variable(path.source, true) + " -" + print::path_text(path.path, variable) + "-> " +
               variable(path.target, true);
    }
    const Edge& edge = clause.part.edges.front();
    const std::string source = variable(edge.source, true);
    const std::string label = print::label_text(edge.label, variable);
    if (!edge.target) {
        const bool is_flag = edge.label.kind == LabelKind::flag;
        return source + (is_flag ? (edge.label.is_plain() ? "." : " is ?") : " is ") + label;
    }
    const std::string target = print::expression_text(*edge.target, variable, text::Precedence::bit_or);
    const bool is_constant = edge.target->kind == Expression::Kind::constant && edge.label.is_plain();
    return is_constant ? source + "." + label + " == " + target : source + " -" + label + "-> " + target;
}

std::string RuleReader::text(const Clause& clause) const {
    const auto declared = [&](VariableId id, bool /*is_certain*/) {
        const bool is_new_node = clause.binds.contains(id) && rule_.variables[id].kind == Variable::Kind::node;
        return is_new_node ? name(id) + ": " + print::type_text(rule_.variables[id]) : name(id);
    };
    switch (clause.kind) {
        case Kind::node:
            return declared(clause.part.variables.front(), true);
        case Kind::edge:
            return clause.is_implied ? presence_text(clause.part.edges.front().target->variable)
                                     : text(clause, declared);
        case Kind::test:
            return clause.is_implied && !clause.binds.empty() ? name(*clause.binds.begin()) + " is defined"
                                                              : text(clause, declared);
        case Kind::path:
            return text(clause, declared);
        case Kind::distinct:
            return "injective";
        case Kind::dangling:
            return "no_dangling";
        default:
            return level_text(clause.part.children.front());
    }
}

std::string RuleReader::presence_text(VariableId field) const {
    const Variable& variable = rule_.variables[field];
    return name(field) + (variable.kind == Variable::Kind::value && variable.sort == Sort::boolean ? " != none" : "");
}

std::string RuleReader::block_text(const Level& level) const {
    Variables outer = free_variables(level);
    for (const VariableId id : level.variables) {
        outer.erase(id);
    }
    print::Items items;
    for (const Clause& clause : clauses(level, outer)) {
        if (!clause.is_implied) {
            items.push_back(text(clause));
        }
    }
    const auto plain = [&](VariableId id, bool /*is_certain*/) { return name(id); };
    for (const Edge& edge : level.edges) {  // The fields that no other clause shows.
        const auto shows = [&](const std::string& item) {
            return item.find(name(edge.target->variable)) != std::string::npos;
        };
        if (is_variable(edge.target) && fields_.contains(edge.target->variable) && level.aggregates.empty() &&
            std::ranges::none_of(items, shows)) {
            items.push_back(presence_text(edge.target->variable));
        }
    }
    for (const Aggregate& fold : level.aggregates) {
        const std::string operand = print::expression_text(fold.operand, plain);
        const bool counts = fold.op == Operator::add && operand == "1";
        items.push_back("collect " + name(fold.result) + " = " +
                        (counts ? "count" : text::fold_words.word(fold.op) + "(" + operand + ")"));
    }
    return items.empty() ? "{}" : "{ " + print::joined(items, "; ") + " }";
}

std::string RuleReader::level_text(const Level& level) const {
    if (const bool is_either = level.quantifier == Quantifier::any_of; is_either || is_disjunction(level)) {
        print::Items alternatives;
        for (const Level& child : level.children) {
            const bool is_quantified = is_either && child.quantifier != Quantifier::exists;
            alternatives.push_back(is_quantified ? "{ " + level_text(child) + " }" : block_text(child));
        }
        return (is_either ? "either " : "") + print::joined(alternatives, " or ");
    }
    return text::quantifier_words.word(level.quantifier) + " " + block_text(level);
}

bool is_disjunction(const Level& level) {
    const auto is_negation = [](const Level& part) { return part.quantifier == Quantifier::none; };
    return is_negation(level) && level.variables.empty() && level.edges.empty() && level.paths.empty() &&
           level.tests.empty() && level.children.size() > 1 && std::ranges::all_of(level.children, is_negation);
}

}  // namespace graft::debug
