#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/text/precedence.hpp"
#include "semantics/promela/bounds/interval.hpp"

namespace graft::promela {

/// An expression of a rule, as `.graft` text. Promela mixes numbers and truth values; the functions here convert
/// between them, and fold constants.
struct Term {
    std::string text;
    text::Precedence precedence = text::Precedence::primary;
    bool is_truth = false;
    std::optional<std::int64_t> constant;
    bool is_static = false;  ///< The same in all states, for each process.
    std::string negation;    ///< Of a comparison or a negation.

    static Term of(std::int64_t number);
    static Term of_truth(bool truth);
    /// A field or a variable that holds a number.
    static Term named(std::string text, bool is_static = false) {
        return {.text = std::move(text), .is_static = is_static};
    }

    [[nodiscard]] bool is_zero() const { return constant == 0; }
    [[nodiscard]] bool is_nonzero() const { return constant && *constant != 0; }
};

Term as_truth(const Term& term);
Term as_number(const Term& term);

Term negated(const Term& term);
Term apply(Operator op, const Term& left, const Term& right);
Term both(const Term& left, const Term& right);
Term equal(const Term& left, const Term& right);
/// Joins the terms, as a balanced tree. With none, the result is the operator's neutral element.
Term join(Operator op, std::vector<Term> terms);
Term choose(const Term& condition, const Term& then, const Term& otherwise);

/// What a variable of the type holds after it is assigned a term with that range.
Term truncated(const Term& term, const Interval& range, const Scalar& type);

}  // namespace graft::promela
