#include "semantics/interaction/text/unroller.hpp"

#include <fmt/core.h>

#include <utility>

namespace graft::interaction {
namespace {

constexpr std::size_t letters_per_step = 32;

bool holds(syntax::Operation::Kind comparison, std::int64_t left, std::int64_t right) {
    using enum syntax::Operation::Kind;
    if (left == right) {
        return comparison == equal || comparison == less_equal || comparison == greater_equal;
    }
    return comparison == not_equal || (left < right ? comparison == less || comparison == less_equal
                                                    : comparison == greater || comparison == greater_equal);
}

}  // namespace

Unroller::Unroller(const SourceFile& source) {
    errors_.add_source(source);
}

void Unroller::rehearse(const std::vector<syntax::Item>& items) {
    const Visitor count = [&](const syntax::Item& item) {
        for (const syntax::Name& name : item.names) {
            spend(name.stem.size() / letters_per_step, name.place);
            for (const syntax::Formula& index : name.indices) {
                evaluate(index);
            }
        }
        unroll(item.body, count);
    };
    unroll(items, count);
    steps_left_ = UINT64_MAX;
}

void Unroller::unroll(const std::vector<syntax::Item>& items, const Visitor& visit) {
    for (const syntax::Item& item : items) {
        spend(1, item.place);
        if (item.kind == syntax::Item::Kind::loop) {
            unroll_loop(item, visit);
        } else if (item.kind == syntax::Item::Kind::choice) {
            unroll(evaluate(item.formulas.front()) != 0 ? item.body : item.otherwise, visit);
        } else {
            visit(item);
        }
    }
}

void Unroller::unroll_loop(const syntax::Item& loop, const Visitor& visit) {
    const std::int64_t first = evaluate(loop.formulas.front());
    const std::int64_t last = evaluate(loop.formulas.back());
    if (first > last) {
        return;
    }
    const std::uint64_t further_rounds = static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first);
    spend(further_rounds, loop.place);
    variables_.push_back(first);
    unroll(loop.body, visit);
    while (variables_.back() != last) {
        ++variables_.back();
        unroll(loop.body, visit);
    }
    variables_.pop_back();
}

std::int64_t Unroller::evaluate(const syntax::Formula& formula) {
    spend(formula.size(), formula.front().place);
    operands_.clear();
    for (const syntax::Operation& operation : formula) {
        if (operation.kind == syntax::Operation::Kind::number) {
            operands_.push_back(operation.operand);
        } else if (operation.kind == syntax::Operation::Kind::variable) {
            operands_.push_back(variables_[operation.operand]);
        } else {
            const std::int64_t right = operands_.back();
            operands_.pop_back();
            operands_.back() = apply(operation, operands_.back(), right);
        }
    }
    return operands_.back();
}

std::int64_t Unroller::apply(const syntax::Operation& operation, std::int64_t left, std::int64_t right) {
    using enum syntax::Operation::Kind;
    __extension__ using Wide = __int128;
    Wide result = left;
    switch (operation.kind) {
        case add:
            result += right;
            break;
        case subtract:
            result -= right;
            break;
        case multiply:
            result *= right;
            break;
        case divide:
        case modulo: {
            if (right == 0) {
                give_up(operation.place, "division by zero");
                return 0;
            }
            const bool rounds_up = result % right != 0 && (left < 0) != (right < 0);
            const Wide quotient = result / right - (rounds_up ? 1 : 0);
            result = operation.kind == divide ? quotient : result - quotient * right;
            break;
        }
        default:
            return holds(operation.kind, left, right) ? 1 : 0;
    }
    if (result < -INT64_MAX || result > INT64_MAX) {
        give_up(operation.place, "this result does not fit 64 bits");
    }
    return static_cast<std::int64_t>(result);
}

std::string Unroller::spell(const syntax::Name& name) {
    std::string text(name.stem);
    for (const syntax::Formula& index : name.indices) {
        text += '[';
        text += std::to_string(evaluate(index));
        text += ']';
    }
    return text;
}

void Unroller::error(const Place& place, const std::function<std::string()>& message) {
    if (faulty_places_.emplace(place.line, place.column).second) {
        errors_.error(place, message());
    }
}

void Unroller::spend(std::uint64_t steps, const Place& place) {
    if (steps > steps_left_) {
        give_up(place, fmt::format("the system is too large: unrolling its loops takes more than {} steps",
                                   most_unrolling_steps));
    }
    steps_left_ -= steps;
}

void Unroller::give_up(const Place& place, std::string message) {
    errors_.error(place, std::move(message));
    errors_.throw_if_any();
}

}  // namespace graft::interaction
