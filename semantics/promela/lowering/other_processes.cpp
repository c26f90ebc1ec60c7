// What a process or a claim can ask about a process that it names by its pid or proctype.

#include <fmt/format.h>

#include <algorithm>

#include "semantics/promela/lowering/translator.hpp"

namespace graft::promela {
namespace {

bool has_label(const Point& point, const Expr& query) {
    return query.kind == Expr::Kind::any_at_prefix ? point.has_label_starting(query.label)
                                                   : point.labels.contains(query.label);
}

}  // namespace

Term Translator::remote(const Expr& expr, const Term& when) {
    using Kind = Expr::Kind;
    draft_.is_stale |= draft_.has_written() || !draft_.resting.empty();
    std::vector<Term> parts;
    if (expr.kind == Kind::any_at_label || expr.kind == Kind::any_at_prefix) {
        for (ProctypeId proctype = 0; proctype < schema_.automata.size(); ++proctype) {
            parts.push_back(count_at(proctype, expr, ""));
        }
        for (PointId point = 0; point < schema_.monitor.size(); ++point) {
            if (has_label(schema_.monitor[point], expr)) {
                parts.push_back(equal(draft_.read(global("_event")), Term::of(static_cast<std::int64_t>(point))));
            }
        }
        return join(Operator::logical_or, std::move(parts));
    }
    const bool has_pid = expr.operands.size() == (expr.kind == Kind::remote_variable ? 2 : 1);
    const Term pid = has_pid ? as_number(value(expr.operands.back(), when)) : Term();
    if (expr.kind == Kind::enabled) {
        return enabled(expr, pid, when);
    }
    if (expr.kind == Kind::pc_value) {
        return pc_value(expr, pid);
    }
    const std::string selection = has_pid ? ".pid == " + pid.text : ".rank == 0";
    if (expr.kind == Kind::at_label) {
        return as_truth(count_at(expr.proctype, expr, selection));
    }
    if (expr.kind == Kind::priority_of) {
        for (const ProctypeId proctype : proctypes_for(expr.operands.front())) {
            const std::string node = draft_.fresh_name("r");
            parts.push_back(program().has_priorities() ? sum_over(proctype, node, node + selection, node + "._priority")
                                                       : sum_over(proctype, node, node + selection, "1"));
        }
        return join(Operator::add, std::move(parts));
    }
    const Expr& variable = expr.operands.front();
    const std::string& home = schema_.home_of(variable.variable);
    const std::string node = draft_.fresh_name("r");
    if (variable.operands.empty()) {
        return sum_over(expr.proctype, node, node + selection, node + "." + home);
    }
    return sum_over(expr.proctype, node,
                    fmt::format("{0}{1}; {0}_cell: {2} -owner-> {0}; {0}_cell.index == {3}", node, selection, home,
                                cell_index(variable, when).text),
                    node + "_cell.value");
}

/// How many of the selected processes of a proctype are at the query's labels.
Term Translator::count_at(ProctypeId proctype, const Expr& query, const std::string& selection) {
    const std::string node = draft_.fresh_name("r");
    std::vector<Term> places;
    for (const PointId point : schema_.resting_points(proctype)) {
        if (has_label(schema_.automata[proctype][point], query)) {
            places.push_back(equal(Term::named(node + ".pc"), Term::of(schema_.number_of(Actor{proctype, "", point}))));
        }
    }
    if (places.empty()) {
        return Term::of(0);
    }
    return draft_.let(fmt::format("count {{ {}: {}; {}{} }}", node, schema_.process_type(proctype),
                                  selection.empty() ? "" : node + selection + "; ",
                                  join(Operator::logical_or, std::move(places)).text));
}

Term Translator::sum_over(ProctypeId proctype, const std::string& node, const std::string& clauses,
                          const std::string& summand) {
    draft_.match(fmt::format("{0}_value: int; forall {{ {0}: {1}; {0}.pc != 0; {2}; collect {0}_value = sum({3}) }}",
                             node, schema_.process_type(proctype), clauses, summand));
    return Term::named(node + "_value");
}

std::vector<ProctypeId> Translator::proctypes_for(const Expr& pid) const {
    if (pid.kind == Expr::Kind::own_pid && !newborn_pid_) {
        return {draft_.mover.proctype};
    }
    std::vector<ProctypeId> proctypes;
    for (ProctypeId proctype = 0; proctype < schema_.automata.size(); ++proctype) {
        if (!estimator().pids(proctype).within(range_of(pid)).is_empty()) {
            proctypes.push_back(proctype);
        }
    }
    return proctypes;
}

Term Translator::is_mover(const Term& pid) const {
    return draft_.mover.node.empty() ? Term::of_truth(false) : equal(pid, own_pid());
}

Term Translator::enabled(const Expr& query, const Term& pid, const Term& when) {
    fail_if(both(when, is_mover(pid)), query.place, "a process asks whether it is enabled itself");
    std::vector<Term> ways;
    for (const ProctypeId proctype : proctypes_for(query.operands.front())) {
        if (!draft_.mover.node.empty() && proctype == draft_.mover.proctype && schema_.instances(proctype) == 1) {
            continue;
        }
        if (asked_.contains(proctype)) {
            throw InputError(query.place, "graft does not support guards that ask for each other with 'enabled'");
        }
        for (const PointId point : schema_.resting_points(proctype)) {
            std::vector<Draft> guards;
            Translator other(schema_, draft_.branch(), guards, timeout_);
            other.asked_ = asked_;
            other.asked_.insert(proctype);
            const Actor& asked = other.draft_.mover = {proctype, other.draft_.fresh_name("r"), point};
            other.draft_.match(fmt::format("{0}: {1}; {0}.pid == {2}; {0}.pc == {3}", asked.node,
                                           schema_.process_type(proctype), pid.text, schema_.number_of(asked)));
            other.be_enabled();
            ways.push_back(draft_.any_holds(guards));
        }
    }
    return join(Operator::logical_or, std::move(ways));
}

Term Translator::pc_value(const Expr& query, const Term& pid) {
    std::vector<Term> parts;
    for (const ProctypeId proctype : proctypes_for(query.operands.front())) {
        const std::string node = draft_.fresh_name("r");
        std::vector<Term> numbers;
        for (const PointId point : schema_.resting_points(proctype)) {
            numbers.push_back(
                choose(equal(Term::named(node + ".pc"), Term::of(schema_.number_of(Actor{proctype, "", point}))),
                       Term::of(schema_.automata[proctype][point].spin_number), Term::of(0)));
        }
        parts.push_back(
            sum_over(proctype, node, node + ".pid == " + pid.text, join(Operator::add, std::move(numbers)).text));
    }
    // In the middle of an atomic sequence, the mover's `pc` is not that of its point.
    const Term others = join(Operator::add, std::move(parts));
    return draft_.mover.node.empty() || newborn_pid_ ? others
                                                     : choose(is_mover(pid), Term::of(point().spin_number), others);
}

void Translator::set_priority(const Statement& statement) {
    const Term pid = as_number(value(statement.values.front()));
    const Term priority = as_number(value(statement.values.back()));
    const Term exists = both(apply(Operator::greater_equal, pid, Term::of(0)),
                             apply(Operator::less, pid, draft_.read(global("_nr_pr"))));
    if (!range_of(statement.values.back()).is_within({1, Scalar().highest()})) {
        const Term is_outside = apply(Operator::logical_or, apply(Operator::less, priority, Term::of(1)),
                                      apply(Operator::greater, priority, Term::of(Scalar().highest())));
        fail_if(both(exists, is_outside), statement.place, "a priority is not in 1..255");
    }
    draft_.is_stale |= draft_.has_written();
    const Location own{draft_.mover.node, "_priority"};
    draft_.write(own, choose(is_mover(pid), priority, draft_.read(own)));
    for (const ProctypeId proctype : proctypes_for(statement.values.front())) {
        draft_.change(fmt::format(
            "forall {{ other: {}; other.pc != 0; other.pid == {}; other.pid != {}; other._priority := {} }}",
            schema_.process_type(proctype), pid.text, own_pid().text, priority.text));
    }
}

}  // namespace graft::promela
