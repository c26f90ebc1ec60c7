#include <algorithm>

#include "semantics/promela/bounds/bounds.hpp"

namespace graft::promela {
namespace {

Operator mirrored(Operator comparison) {
    switch (comparison) {
        case Operator::less:
            return Operator::greater;
        case Operator::greater:
            return Operator::less;
        case Operator::less_equal:
            return Operator::greater_equal;
        case Operator::greater_equal:
            return Operator::less_equal;
        default:
            return comparison;
    }
}

}  // namespace

Interval Estimator::range(const Expr& expr, const Facts& facts) const {
    const Interval result = unrecorded_range(expr, facts);
    if (record_ != nullptr) {
        Interval& known = (*record_)[&expr];
        known = known.with(result);
    }
    return result;
}

Interval Estimator::unrecorded_range(const Expr& expr, const Facts& facts) const {
    using Kind = Expr::Kind;
    if (expr.kind == Kind::operation) {
        return range_of_operation(expr, facts);
    }
    // The variable of another process is not the one that the facts speak of, but its indices are evaluated here.
    const Expr& variable = expr.kind == Kind::remote_variable ? expr.operands.front() : expr;
    for (const Expr& operand : expr.operands) {
        range(operand, facts);
    }
    switch (expr.kind) {
        case Kind::number:
            return Interval::of(expr.number);
        case Kind::variable:
            return facts.contains(expr.variable) ? facts.at(expr.variable) : bounds_.variables[expr.variable].range;
        case Kind::remote_variable:
            return bounds_.variables[variable.variable].range.with(Interval::of(0));
        case Kind::own_pid:
            return pids(process_.value());
        case Kind::process_count:
        case Kind::last_mover:
            return {0, std::min(bounds_.most_processes, most_alive)};
        case Kind::priority_of:
            return Interval::of(Scalar());
        case Kind::pc_value:
            return {0, Interval::all().high};
        case Kind::length: {
            Interval lengths = Interval::of(0);
            for (const ChannelId channel : channels(expr.operands.front())) {
                lengths = lengths.with(Interval::of(program_.channels[channel].capacity));
            }
            return lengths;
        }
        default:
            return {0, 1};
    }
}

Interval Estimator::range_of_operation(const Expr& expr, const Facts& facts) const {
    const Interval first = range(expr.operands.front(), facts);
    const auto where = [&](bool truth, std::size_t operand) {
        const std::optional<Facts> there = assuming(expr.operands.front(), truth, facts);
        return there ? range(expr.operands[operand], *there) : Interval();
    };
    const auto truth_of = [](const Interval& value) { return results_of(Operator::not_equal, value, Interval::of(0)); };
    switch (expr.op) {
        case Operator::logical_not:
            return results_of(Operator::equal, first, Interval::of(0));
        case Operator::logical_and:
            return truth_of(first).within({0, 0}).with(truth_of(where(true, 1)));
        case Operator::logical_or:
            return truth_of(first).within({1, 1}).with(truth_of(where(false, 1)));
        case Operator::if_then_else:
            return where(true, 1).with(where(false, 2));
        default:
            return results_of(expr.op, first, range(expr.operands[1], facts));
    }
}

std::optional<Facts> Estimator::assuming(const Expr& expr, bool truth, Facts facts) const {
    if (expr.is(Operator::logical_not)) {
        return assuming(expr.operands[0], !truth, std::move(facts));
    }
    if (expr.is(truth ? Operator::logical_and : Operator::logical_or)) {
        std::optional<Facts> first = assuming(expr.operands[0], truth, std::move(facts));
        return first ? assuming(expr.operands[1], truth, std::move(*first)) : first;
    }
    // Evaluating any more here would take exponential time on nested conditions.
    const auto simple_range = [&](const Expr& part) {
        const bool branches = part.has([](const Expr& inner) {
            return inner.is(Operator::logical_and) || inner.is(Operator::logical_or) ||
                   inner.is(Operator::if_then_else);
        });
        return branches ? Interval::all() : without_record().range(part, facts);
    };
    const auto narrow = [&](const Expr& part, Operator comparison, const Interval& other) {
        const Interval left = those_that(simple_range(part), comparison, other);
        if (part.kind == Expr::Kind::variable && part.operands.empty()) {
            facts[part.variable] = left;
        }
        return !left.is_empty();
    };
    bool is_possible = true;
    if (const auto opposite = expr.kind == Expr::Kind::operation ? opposite_comparison(expr.op) : std::nullopt) {
        const Operator holds = truth ? expr.op : *opposite;
        is_possible = narrow(expr.operands[0], holds, simple_range(expr.operands[1])) &&
                      narrow(expr.operands[1], mirrored(holds), simple_range(expr.operands[0]));
    } else {
        is_possible = narrow(expr, truth ? Operator::not_equal : Operator::equal, Interval::of(0));
    }
    return is_possible ? std::optional(std::move(facts)) : std::nullopt;
}

Contents Estimator::contents(const Expr& expr, const Facts& facts) const {
    Contents result{.range = range(expr, facts)};
    expr.for_each_part([&](const Expr& part) {
        const bool is_index = &part != &expr && expr.kind == Expr::Kind::variable;
        if (part.kind == Expr::Kind::variable && !is_index) {
            const Contents& source = bounds_.variables[part.variable];
            result.channels.insert(source.channels.begin(), source.channels.end());
        }
    });
    result.has_plain_numbers = expr.kind == Expr::Kind::variable ? bounds_.variables[expr.variable].has_plain_numbers
                                                                 : !result.range.is_within({0, 0});
    return result;
}

std::set<ChannelId> Estimator::channels(const Expr& variable) const {
    const Contents& known = bounds_.variables[variable.variable];
    std::set<ChannelId> found = known.channels;
    for (ChannelId channel = 0; known.has_plain_numbers && channel < program_.channels.size(); ++channel) {
        found.insert(channel);
    }
    return found;
}

Interval Estimator::pids(ProctypeId proctype) const {
    const Proctype& declared = program_.proctypes[proctype];
    const Interval active{declared.first_pid, declared.first_pid + declared.active - 1};
    const Interval started{1, std::min(bounds_.most_processes, most_alive) - 1};
    return bounds_.populations[proctype].is_run ? active.with(started) : active;
}

}  // namespace graft::promela
