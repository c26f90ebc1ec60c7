#include <fmt/core.h>

#include <algorithm>

#include "semantics/promela/front_end.hpp"

namespace graft::promela {
namespace {

using temporal::Formula;
using temporal::NeverClaim;

constexpr std::size_t longest_atomic_in_claim = 64;
constexpr std::size_t most_moves_of_claim = 100'000;

/// Turns `a -> b` between plain expressions into `!a || b`, so that b is evaluated only where a holds.
Expr with_lazy_implications(Expr expr) {
    for (Expr& operand : expr.operands) {
        operand = with_lazy_implications(std::move(operand));
    }
    const auto is_temporal = [](const Expr& operand) { return operand.has(Expr::Kind::temporal); };
    if (expr.kind != Expr::Kind::temporal || expr.modality != Formula::Kind::implication ||
        std::ranges::any_of(expr.operands, is_temporal)) {
        return expr;
    }
    expr.operands.front() = Expr::of_operation(Operator::logical_not, {expr.operands.front()}, expr.place);
    return Expr::of_operation(Operator::logical_or, std::move(expr.operands), expr.place);
}

class ClaimWriter {
public:
    ClaimWriter(RuleWriter& writer, temporal::Vocabulary& vocabulary) : writer_(writer), vocabulary_(vocabulary) {}

    /// `undefined` is as for `RuleWriter::add_condition`.
    Formula formula_of(const Expr& expr, std::vector<std::string>* undefined = nullptr) {
        if (expr.kind == Expr::Kind::number) {
            return Formula::of(expr.number != 0 ? Formula::Kind::truth : Formula::Kind::falsity);
        }
        if (!expr.has(Expr::Kind::temporal) && !expr.is(Operator::logical_not)) {
            return atom_for(writer_.add_condition(expr, undefined), expr.place);
        }
        Formula formula{.kind = connective_of(expr), .place = expr.place};
        for (const Expr& operand : expr.operands) {
            formula.operands.push_back(formula_of(operand, undefined));
        }
        return formula;
    }

    NeverClaim automaton(const Proctype& claim) {
        points_ = automaton_of(claim);
        may_be_undefined_ = false;
        NeverClaim result;
        for (const Point& point : points_) {
            result.states.push_back(
                {.is_accepting = point.has_label_starting("accept"), .is_violation = point.is_closing_brace});
            add_moves(point, Formula::of(Formula::Kind::conjunction, Formula()), result.states.back().moves);
        }
        result.states.push_back({.is_violation = true});
        return result;
    }

    /// Whether the last automaton evaluates an expression that may be undefined.
    [[nodiscard]] bool may_be_undefined() const { return may_be_undefined_; }

private:
    struct Evaluation {
        Formula is_true;
        std::vector<std::string> undefined;
    };

    Formula atom_for(const std::string& condition, const Place& place) {
        vocabulary_.conditions["#" + condition] = condition;
        return Formula::of_atom("#" + condition, place);
    }

    static Formula::Kind connective_of(const Expr& expr) {
        if (expr.kind == Expr::Kind::temporal) {
            return expr.modality;
        }
        if (expr.is(Operator::logical_and) || expr.is(Operator::logical_or)) {
            return expr.op == Operator::logical_and ? Formula::Kind::conjunction : Formula::Kind::disjunction;
        }
        if (!expr.is(Operator::logical_not)) {
            throw InputError(expr.place, "a temporal formula is no number; write parentheses, as in '[] (x == 1)'");
        }
        return Formula::Kind::negation;
    }

    static Formula with(Formula conjunction, Formula part, bool truth) {
        conjunction.operands.push_back(truth ? std::move(part) : Formula::of(Formula::Kind::negation, std::move(part)));
        return conjunction;
    }

    const Evaluation& evaluation_of(const Statement& statement) {
        const auto [entry, is_new] = evaluations_.try_emplace(&statement);
        if (is_new) {
            entry->second.is_true = formula_of(statement.values.front(), &entry->second.undefined);
        }
        return entry->second;
    }

    const Formula& value_of(const Statement& statement) { return evaluation_of(statement).is_true; }

    /// A claim evaluates an expression only where it comes to it. If that is undefined there, the claim is violated.
    void add_undefined(const Statement& statement, const Formula& so_far, std::vector<NeverClaim::Move>& moves) {
        if (statement.kind == Statement::Kind::condition || statement.kind == Statement::Kind::assertion) {
            for (const std::string& condition : evaluation_of(statement).undefined) {
                moves.push_back({with(so_far, atom_for(condition, statement.place), true),
                                 static_cast<std::uint32_t>(points_.size())});
                may_be_undefined_ = true;
            }
        }
    }

    Formula guard_of(const Statement& statement) {
        using Kind = Statement::Kind;
        if (!statement.targets.empty() || statement.communicates() || statement.kind == Kind::run ||
            statement.kind == Kind::set_priority) {
            throw InputError(statement.place, "graft does not support a never claim that changes the state");
        }
        return statement.kind == Kind::condition ? value_of(statement) : Formula();
    }

    /// `so_far` is the guard of the statements before the point, in an atomic sequence.
    void add_moves(const Point& point, const Formula& so_far, std::vector<NeverClaim::Move>& moves,
                   std::size_t depth = 0) {
        if (depth > longest_atomic_in_claim || moves.size() > most_moves_of_claim) {
            throw InputError(point.place,
                             "graft does not support a loop or this much inside 'atomic' in a never claim");
        }
        for (const Move& move : point.moves) {
            Formula guard = so_far;
            for (const std::size_t blocker : move.blockers) {
                guard = with(std::move(guard), guard_of(*point.moves[blocker].statement), false);
            }
            add_undefined(*move.statement, guard, moves);
            guard = with(std::move(guard), guard_of(*move.statement), true);
            if (move.statement->kind == Statement::Kind::assertion) {
                moves.push_back(
                    {with(guard, value_of(*move.statement), false), static_cast<std::uint32_t>(points_.size())});
                guard = with(std::move(guard), value_of(*move.statement), true);
            }
            if (move.stays_alone) {
                add_moves(points_[move.target], guard, moves, depth + 1);
                for (const Move& next : points_[move.target].moves) {
                    guard = with(std::move(guard), guard_of(*next.statement), false);
                }
            }
            moves.push_back({std::move(guard), static_cast<std::uint32_t>(move.target)});
        }
    }

    RuleWriter& writer_;
    temporal::Vocabulary& vocabulary_;
    Automaton points_;
    std::map<const Statement*, Evaluation> evaluations_;
    bool may_be_undefined_ = false;
};

/// A label starts as in `Client[1]@asking, Server[0]: `.
temporal::StepNames names_in_label(std::string_view label) {
    temporal::StepNames names;
    for (std::string_view cast = label.substr(0, label.find(": ")); cast.find(']') != std::string_view::npos;) {
        const std::string_view member = cast.substr(0, cast.find(", "));
        const std::size_t open = member.find('[');
        const std::size_t close = member.find(']');
        if (open >= close || close == std::string_view::npos) {
            break;
        }
        const std::string_view pid = member.substr(open + 1, close - open - 1);
        names.processes.emplace_back(member.substr(0, close + 1));
        names.actions.push_back(fmt::format("{}({})", member.substr(0, open), pid));
        for (std::size_t at = member.find('@'); at != std::string_view::npos;) {
            const std::size_t start = at + 1;
            at = member.find('@', start);
            names.actions.push_back(fmt::format("{}({})", member.substr(start, at - start), pid));
        }
        cast.remove_prefix(std::min(member.size() + 2, cast.size()));
    }
    return names;
}

void add_names(const Program& program, temporal::Vocabulary& vocabulary) {
    vocabulary.atoms_are = "variable, macro or label";
    vocabulary.name_step = names_in_label;
    for (const VariableId global : program.globals) {
        vocabulary.atom_names.push_back(program.variables[global].name);
    }
    for (const Proctype& proctype : program.proctypes) {
        vocabulary.action_names.push_back(proctype.name);
        for_each_statement(proctype.body, [&](const Statement& statement) {
            for (const std::string& label : statement.labels) {
                vocabulary.action_names.push_back(as_written(label));
                vocabulary.atom_names.push_back(as_written(label));
            }
        });
    }
}

}  // namespace

temporal::Vocabulary vocabulary_of(const Program& program, const temporal::Question& question, RuleWriter& writer) {
    temporal::Vocabulary vocabulary;
    add_names(program, vocabulary);
    for (std::size_t atom = 0; atom < question.atoms.size(); ++atom) {
        if (const std::optional<Expr>& expr = program.atoms[atom]) {
            vocabulary.conditions[question.atoms[atom].text] = writer.add_condition(*expr);
        }
    }
    const auto is_asked = [&](const std::string& name) {
        return question.all_claims || std::ranges::count(question.claims, name) != 0;
    };
    ClaimWriter claims(writer, vocabulary);
    for (const LtlBlock& block : program.ltl_blocks) {
        vocabulary.claims.push_back(
            {block.name, block.text,
             is_asked(block.name) ? claims.formula_of(with_lazy_implications(block.formula)) : Formula()});
    }
    for (const Proctype& claim : program.never_claims) {
        const bool is_meant = program.never_claims.size() == 1 && !is_asked(claim.name) && is_asked("never");
        const std::string name = is_meant ? "never" : claim.name;
        vocabulary.claims.push_back({name, "", is_asked(name) ? claims.automaton(claim) : NeverClaim()});
        if (is_asked(name) && claims.may_be_undefined()) {
            vocabulary.claims.back().text =
                "it is not matched, and its expressions are defined where it evaluates them";
        }
    }
    bool accepts = false;
    const auto look_for_labels = [&](const Proctype& proctype) {
        for_each_statement(proctype.body, [&](const Statement& statement) {
            accepts |= std::ranges::any_of(statement.labels,
                                           [](const std::string& label) { return label.starts_with("accept"); });
        });
    };
    std::ranges::for_each(program.proctypes, look_for_labels);
    look_for_labels(program.monitor.value_or(Proctype()));
    if (accepts && std::ranges::count(vocabulary.claims, "accept", &temporal::Claim::name) == 0) {
        const Expr accepting{.kind = Expr::Kind::any_at_prefix, .label = "accept"};
        const Formula rejecting =
            Formula::of(Formula::Kind::negation, is_asked("accept") ? claims.formula_of(accepting) : Formula());
        vocabulary.claims.push_back(
            {"accept", "no run passes accept labels for ever",
             Formula::of(Formula::Kind::eventually, Formula::of(Formula::Kind::always, rejecting))});
    }
    return vocabulary;
}

}  // namespace graft::promela
