#pragma once

#include <deque>
#include <vector>

#include "analysis/temporal/plan.hpp"
#include "base/containers.hpp"

namespace graft::temporal {

/// A CTL formula in terms of `EX`, `EU` and `EG`, with each different part stored once.
class CtlTerms {
public:
    using Id = std::uint32_t;
    enum class Op : std::uint8_t { atom, negation, all, next, until, always };

    struct Term {
        Op op = Op::all;
        std::vector<Id> operands;
        std::uint32_t atom = 0;

        auto operator<=>(const Term&) const = default;
    };

    CtlTerms(const Formula& formula, const Plan& plan) : plan_(plan), root_(add(formula)) {}

    [[nodiscard]] Id root() const { return root_; }
    [[nodiscard]] const Term& operator[](Id id) const { return terms_[id]; }

private:
    Id add(const Formula& formula);
    Id some_path(Formula::Kind kind, const std::vector<Id>& parts);
    Id some_path_against(Formula::Kind kind, const std::vector<Id>& parts);
    std::vector<Id> add_all(const std::vector<Formula>& formulas);
    Id negation(Id id);
    Id any(std::vector<Id> parts);

    const Plan& plan_;
    Pool<Term, std::deque<Term>> terms_;
    Id root_;
};

}  // namespace graft::temporal
