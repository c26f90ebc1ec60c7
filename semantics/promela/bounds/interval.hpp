#pragma once

#include <algorithm>
#include <cstdint>

#include "semantics/promela/program.hpp"

namespace graft::promela {

/// The numbers from `low` to `high`; by default none.
struct Interval {
    std::int64_t low = 1;
    std::int64_t high = 0;

    static Interval of(std::int64_t number) { return {number, number}; }
    static Interval of(const Scalar& type) { return {type.lowest(), type.highest()}; }
    static Interval all() { return of({32, true}); }

    [[nodiscard]] bool is_empty() const { return low > high; }
    [[nodiscard]] bool has(std::int64_t number) const { return low <= number && number <= high; }
    [[nodiscard]] bool is_within(const Interval& other) const {
        return is_empty() || (other.low <= low && high <= other.high);
    }
    [[nodiscard]] Interval with(const Interval& other) const {
        if (is_empty() || other.is_empty()) {
            return is_empty() ? other : *this;
        }
        return {std::min(low, other.low), std::max(high, other.high)};
    }
    [[nodiscard]] Interval within(const Interval& other) const {
        return {std::max(low, other.low), std::min(high, other.high)};
    }
    /// What a variable of the type holds when one of these is stored in it.
    [[nodiscard]] Interval stored_in(const Scalar& type) const;

    bool operator==(const Interval&) const = default;
};

/// Covers the defined results of a binary arithmetic operator or comparison.
Interval results_of(Operator op, const Interval& left, const Interval& right);

/// Covers those of `left` that compare so to some of `right`.
Interval those_that(const Interval& left, Operator comparison, const Interval& right);

}  // namespace graft::promela
