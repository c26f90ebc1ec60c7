#pragma once

#include <deque>
#include <map>
#include <vector>

#include "analysis/temporal/plan.hpp"
#include "base/containers.hpp"

namespace graft::temporal {

/// LTL formulas in negation normal form, each different one stored once.
class NormalForms {
public:
    using Id = std::uint32_t;

    /// `trigger` is the dual of `since`. Without operands, `all` is true and `any` is false.
    enum class Op : std::uint8_t {
        atom,
        not_atom,
        all,
        any,
        next,
        until,
        release,
        previous,
        weak_previous,
        since,
        trigger
    };

    struct Term {
        Op op = Op::all;
        std::vector<Id> operands;
        std::uint32_t atom = 0;

        auto operator<=>(const Term&) const = default;
    };

    explicit NormalForms(const Plan& plan)
        : plan_(plan), truth_(terms_.add({Op::all})), falsity_(terms_.add({Op::any})) {}

    /// The formula, or without `positive` its negation. It must outlive this.
    Id add(const Formula& formula, bool positive);

    [[nodiscard]] const Term& operator[](Id id) const { return terms_[id]; }
    [[nodiscard]] std::size_t size() const { return terms_.size(); }
    /// Of `since` and `trigger`: the same formula, one position earlier. It comes right after.
    static Id earlier(Id id) { return id + 1; }

private:
    Id translate(const Formula& formula, bool positive);
    Id junction(Op op, const std::vector<Id>& operands);
    Id future(Op op, std::vector<Id> operands);
    Id past(Op op, Id left, Id right);

    const Plan& plan_;
    Pool<Term, std::deque<Term>> terms_;
    std::map<std::pair<const Formula*, bool>, Id> translated_;
    Id truth_;
    Id falsity_;
};

}  // namespace graft::temporal
