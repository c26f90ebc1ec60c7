#include "analysis/structure/state_equation.hpp"

#include <cassert>
#include <cmath>
#include <numeric>
#include <set>

namespace graft::structure {
namespace {

constexpr double tolerance = 1e-7;

std::int64_t combination(std::int64_t a, std::int64_t x, std::int64_t b, std::int64_t y) {
    std::int64_t left = 0;
    std::int64_t right = 0;
    if (__builtin_mul_overflow(a, x, &left) || __builtin_mul_overflow(b, y, &right) ||
        __builtin_sub_overflow(left, right, &left) || left == INT64_MIN) {
        throw StateEquation::Inexact{};
    }
    return left;
}

}  // namespace

StateEquation::StateEquation(const CounterSystem& system, Tick tick)
    : system_(system), tick_(std::move(tick)), variables_(system.initial.size()), rows_(system.initial.size()) {
    std::vector<bool> is_assigned(rows_.size());
    std::set<std::vector<std::pair<CounterId, std::int64_t>>> effects;
    for (const Command& command : system.commands) {
        std::vector<std::pair<CounterId, std::int64_t>> effect;
        for (const Access& access : command.accesses) {
            is_assigned[access.counter] = is_assigned[access.counter] || !access.offset;
            if (access.offset.value_or(0) != 0) {
                effect.emplace_back(access.counter, *access.offset);
            }
        }
        if (effects.insert(effect).second) {
            for (const auto& [counter, offset] : effect) {
                rows_[counter].others.push_back({static_cast<std::uint32_t>(variables_.size()), -offset});
            }
            variables_.push_back({.high = HUGE_VAL, .rows = static_cast<std::uint32_t>(effect.size())});
        }
    }
    for (CounterId counter = 0; counter < rows_.size(); ++counter) {
        rows_[counter].basic = counter;
    }
    std::erase_if(rows_, [&](const Row& row) { return is_assigned[row.basic]; });
}

std::optional<Invariant> StateEquation::refute(std::span<const Interval> box) {
    for (CounterId counter = 0; counter < box.size(); ++counter) {
        assert(!box[counter].is_empty());
        const Interval change = box[counter] + -system_.initial[counter];
        Variable& variable = variables_[counter];
        variable.low = box[counter].low <= -infinity ? -HUGE_VAL : static_cast<double>(change.low);
        variable.high = box[counter].high >= infinity ? HUGE_VAL : static_cast<double>(change.high);
        variable.value = std::clamp(variable.value, variable.low, variable.high);
    }
    for (const Row& row : rows_) {
        update_basic_value(row);
    }
    for (std::size_t pivots = 0;; ++pivots) {
        // Choosing sparse rows and columns is quicker, but only Bland's rule is sure to end.
        const bool by_least_index = pivots > 2 * rows_.size();
        Row* row = violated_row(by_least_index);
        if (row == nullptr) {
            return std::nullopt;
        }
        if (const Weight* chosen = entering(*row, by_least_index)) {
            pivot(*row, *chosen);
            continue;
        }
        // Every variable of the row is at the bound that helps most, so the row is a proof by Farkas's lemma.
        const int sign = -violation(*row);
        Invariant invariant = row->others;
        invariant.push_back({row->basic, row->basic_factor});
        std::erase_if(invariant, [&](const Weight& weight) { return weight.variable >= box.size(); });
        for (Weight& weight : invariant) {
            weight.factor *= sign;
        }
        return invariant;
    }
}

void StateEquation::update_basic_value(const Row& row) {
    tick_(1 + row.others.size());
    double sum = 0;
    for (const auto& [variable, factor] : row.others) {
        sum -= static_cast<double>(factor) * variables_[variable].value;
    }
    variables_[row.basic].value = sum / static_cast<double>(row.basic_factor);
}

/// -1 if the basic variable is too low, and 1 if it is too high.
int StateEquation::violation(const Row& row) const {
    const Variable& basic = variables_[row.basic];
    return basic.value < basic.low - tolerance ? -1 : basic.value > basic.high + tolerance ? 1 : 0;
}

StateEquation::Row* StateEquation::violated_row(bool by_least_index) {
    tick_(rows_.size());
    Row* best = nullptr;
    for (Row& row : rows_) {
        if (violation(row) != 0 &&
            (best == nullptr || (by_least_index ? row.basic < best->basic : row.others.size() < best->others.size()))) {
            best = &row;
        }
    }
    return best;
}

/// A variable that can move so as to mend the row's violation.
const Weight* StateEquation::entering(const Row& row, bool by_least_index) const {
    const Weight* best = nullptr;
    for (const Weight& weight : row.others) {
        const Variable& variable = variables_[weight.variable];
        const bool must_rise = (weight.factor > 0) == (violation(row) > 0);
        const bool can_move = must_rise ? variable.value < variable.high : variable.value > variable.low;
        if (can_move && (best == nullptr || (!by_least_index && variable.rows < variables_[best->variable].rows))) {
            best = &weight;
        }
    }
    return best;
}

void StateEquation::pivot(Row& row, Weight entering) {
    Variable& leaving = variables_[row.basic];
    leaving.value = violation(row) < 0 ? leaving.low : leaving.high;
    leaving.rows = 1;
    std::erase_if(row.others, [&](const Weight& weight) { return weight.variable == entering.variable; });
    row.others.insert(std::ranges::lower_bound(row.others, row.basic, {}, &Weight::variable),
                      {row.basic, row.basic_factor});
    row.basic = entering.variable;
    row.basic_factor = std::abs(entering.factor);
    for (Weight& weight : row.others) {
        weight.factor *= entering.factor < 0 ? -1 : 1;
    }
    update_basic_value(row);
    tick_(4 * rows_.size());
    for (Row& other : rows_) {
        const auto found = std::ranges::lower_bound(other.others, row.basic, {}, &Weight::variable);
        if (found != other.others.end() && found->variable == row.basic) {
            const std::int64_t factor = found->factor;
            other.others.erase(found);
            eliminate(other, factor, row);
            update_basic_value(other);
        }
    }
}

/// Replaces the definition's basic variable, which the row had with that factor.
void StateEquation::eliminate(Row& row, std::int64_t factor, const Row& definition) {
    tick_(4 * (row.others.size() + definition.others.size()));
    const std::int64_t scale = definition.basic_factor;
    row.basic_factor = combination(scale, row.basic_factor, 0, 0);
    std::int64_t divisor = row.basic_factor;
    scratch_.clear();
    auto own = row.others.cbegin();
    auto added = definition.others.cbegin();
    while (own != row.others.cend() || added != definition.others.cend()) {
        const std::uint32_t variable = std::min(own == row.others.cend() ? UINT32_MAX : own->variable,
                                                added == definition.others.cend() ? UINT32_MAX : added->variable);
        const std::int64_t before = own != row.others.cend() && own->variable == variable ? (own++)->factor : 0;
        const std::int64_t other =
            added != definition.others.cend() && added->variable == variable ? (added++)->factor : 0;
        const std::int64_t after = combination(scale, before, factor, other);
        variables_[variable].rows += (after != 0 ? 1 : 0) - (before != 0 ? 1 : 0);
        if (after != 0) {
            scratch_.push_back({variable, after});
            divisor = divisor == 1 ? 1 : std::gcd(divisor, after);
        }
    }
    row.others = scratch_;
    if (divisor != 1) {
        row.basic_factor /= divisor;
        for (Weight& weight : row.others) {
            weight.factor /= divisor;
        }
    }
}

}  // namespace graft::structure
