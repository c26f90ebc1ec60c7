#pragma once

// The state equation says that a reachable state is the initial one plus each command's offsets, times the number of
// times that the command has run. Over the rationals this is a linear program. It is solved by the simplex method of
// Dutertre and de Moura (2006), which suits many questions that differ only in bounds.

#include <span>

#include "analysis/structure/counter_system.hpp"

namespace graft::structure {

struct Weight {
    std::uint32_t variable = 0;
    std::int64_t factor = 0;
};

/// A weighted sum of counters that no command increases. A place invariant is one that no command changes.
using Invariant = std::vector<Weight>;

class StateEquation {
public:
    /// A factor outgrew 64 bits, or rounding gave a wrong answer.
    struct Inexact {};

    StateEquation(const CounterSystem& system, Tick tick);

    /// An invariant that rules out all states within these intervals, one for each counter. If there is none, `value`
    /// gives a solution. Values are floating-point, so the caller must check the invariant. Throws `Inexact`.
    std::optional<Invariant> refute(std::span<const Interval> box);
    [[nodiscard]] double value(CounterId counter) const {
        return variables_[counter].value + static_cast<double>(system_.initial[counter]);
    }

private:
    /// The first ones are the counters, less their initial values. The others count runs.
    struct Variable {
        double low = 0;
        double high = 0;
        double value = 0;
        std::uint32_t rows = 0;  ///< In how many it occurs.
    };
    /// The weighted sum of its variables is 0. The basic variable occurs in no other row, and has a positive factor.
    struct Row {
        std::uint32_t basic = 0;
        std::int64_t basic_factor = 1;
        std::vector<Weight> others;  ///< Sorted.
    };

    void update_basic_value(const Row& row);
    [[nodiscard]] int violation(const Row& row) const;
    Row* violated_row(bool by_least_index);
    [[nodiscard]] const Weight* entering(const Row& row, bool by_least_index) const;
    void pivot(Row& row, Weight entering);
    void eliminate(Row& row, std::int64_t factor, const Row& definition);

    const CounterSystem& system_;
    Tick tick_;
    std::vector<Variable> variables_;
    std::vector<Row> rows_;
    std::vector<Weight> scratch_;
};

}  // namespace graft::structure
