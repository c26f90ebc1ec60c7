#include <fmt/format.h>

#include <algorithm>

#include "semantics/promela/lowering/translator.hpp"

namespace graft::promela {
namespace {

bool divides(const Expr& expr) {
    return expr.is(Operator::divide) || expr.is(Operator::modulo);
}

bool may_be_undefined(const Expr& expr) {
    return expr.has([](const Expr& part) { return divides(part) && part.operands[1].number == 0; });
}

}  // namespace

Interval Translator::range_of(const Expr& expr) const {
    const auto found = schema_.bounds.evaluated.find(&expr);
    return found != schema_.bounds.evaluated.end() ? found->second : estimator().range(expr);
}

Term Translator::own_pid() const {
    if (newborn_pid_) {
        return newborn_pid_->second;
    }
    const Interval pids = estimator().pids(draft_.mover.proctype);
    return pids.low == pids.high
               ? Term::of(pids.low)
               : Term::named(draft_.mover.node + ".pid", !schema_.bounds.populations[draft_.mover.proctype].is_run);
}

void Translator::fail_if(const Term& condition, const Place& place, std::string message, bool is_assertion) {
    if (condition.is_zero()) {
        return;
    }
    Translator failing = *this;
    failing.draft_.require(condition);
    failing.draft_.fault = {is_assertion, short_place(place), std::move(message)};
    failing.deliver();
    draft_.require(negated(condition));
}

void Translator::require(const Expr& expr) {
    if (expr.is(Operator::logical_and)) {
        require(expr.operands[0]);
        require(expr.operands[1]);
    } else {
        draft_.require(value(expr));
    }
}

Term Translator::value(const Expr& expr, const Term& when) {
    using Kind = Expr::Kind;
    if (when.is_zero()) {
        return Term::of(0);
    }
    switch (expr.kind) {
        case Kind::number:
            return Term::of(expr.number);
        case Kind::variable:
            return newborn_.contains(expr.variable) ? read_newborn(expr, when) : draft_.read(locate(expr, when));
        case Kind::operation:
            return operation(expr, when);
        case Kind::own_pid:
            return own_pid();
        case Kind::process_count:
            return draft_.read(global("_nr_pr"));
        case Kind::last_mover:
            return draft_.read(global("_last"));
        case Kind::timeout:
            return Term::of_truth(timeout_);
        case Kind::length:
        case Kind::is_empty:
        case Kind::is_full:
        case Kind::poll:
            return query(expr, when);
        default:
            return remote(expr, when);
    }
}

Term Translator::operation(const Expr& expr, const Term& when) {
    const Term left = value(expr.operands[0], when);
    if (expr.op == Operator::logical_not) {
        return negated(left);
    }
    const bool is_lazy = expr.op == Operator::logical_and || expr.op == Operator::if_then_else;
    const Term right = value(expr.operands[1], is_lazy                           ? both(when, left)
                                               : expr.op == Operator::logical_or ? both(when, negated(left))
                                                                                 : when);
    if (expr.op == Operator::if_then_else) {
        return choose(left, right, value(expr.operands[2], both(when, negated(left))));
    }
    if (divides(expr) && range_of(expr.operands[1]).has(0)) {
        fail_if(both(when, negated(right)), expr.place, "division by zero");
    }
    return apply(expr.op, left, right);
}

/// It is in range also where the variable is not evaluated, because a rule matches the cell in any case.
Term Translator::cell_index(const Expr& variable, const Term& when) {
    const Variable& declared = program().variables[variable.variable];
    Term cell = Term::of(0);
    for (std::size_t dimension = 0; dimension < declared.sizes.size(); ++dimension) {
        const Expr& written = variable.operands[dimension];
        const Term last = Term::of(declared.sizes[dimension] - 1);
        Term index = as_number(value(written, when));

        const Interval here = index.constant ? Interval::of(*index.constant) : range_of(written);
        const Term is_low = here.low < 0 ? apply(Operator::less, index, Term::of(0)) : Term::of(0);
        const Term is_high = here.high > last.constant ? apply(Operator::greater, index, last) : Term::of(0);
        fail_if(both(when, apply(Operator::logical_or, is_low, is_high)), variable.place,
                fmt::format("an index of {} is not in 0..{}", declared.name, last.text), true);

        if (!when.constant && may_be_undefined(written)) {
            index = choose(when, index, Term::of(0));
        } else if (!when.constant || index.constant) {
            const Interval anywhere = index.constant ? here : estimator().range(written);
            index = anywhere.low < 0 ? apply(Operator::maximum, index, Term::of(0)) : index;
            index = anywhere.high > last.constant ? apply(Operator::minimum, index, last) : index;
        }
        cell = apply(Operator::add, apply(Operator::multiply, cell, Term::of(declared.sizes[dimension])), index);
    }
    return cell;
}

Location Translator::locate(const Expr& variable, const Term& when) {
    const Variable& declared = program().variables[variable.variable];
    const std::string& home = schema_.home_of(variable.variable);
    const bool is_static = schema_.is_static(variable.variable);
    if (declared.sizes.empty()) {
        return {.node = declared.owner ? draft_.mover.node : "g", .field = home, .is_static = is_static};
    }
    const Term index = cell_index(variable, when);
    const std::string array = home + (declared.owner ? " -owner-> " + draft_.mover.node : "");
    const auto [node, is_new] = draft_.node_for(array + " " + index.text, "e");
    if (is_new) {
        draft_.match(fmt::format("{0}: {1}; {0}.index == {2}", node, array, index.text));
        draft_.weigh_index(index, declared.cells());
    }
    return {node, "value", array, index, is_static && index.is_static};
}

void Translator::assign(const Expr& target, const Term& value, const Interval& range) {
    if (target.kind == Expr::Kind::variable) {
        draft_.write(locate(target, Term::of_truth(true)),
                     truncated(value, range, program().variables[target.variable].type));
    }
}

}  // namespace graft::promela
