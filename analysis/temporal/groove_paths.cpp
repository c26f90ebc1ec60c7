#include "analysis/temporal/parser.hpp"

namespace graft::temporal {

namespace {

/// No state is left open, and the results are the final states.
void replace_marks(Formula& formula) {
    formula.kind = formula.atom == "$open" ? Formula::Kind::falsity : formula.kind;
    formula.atom = formula.atom == "$result" ? "$final" : formula.atom;
    for (Formula& operand : formula.operands) {
        replace_marks(operand);
    }
}

Formula with_finite_paths(Formula formula, Logic logic) {
    using enum Formula::Kind;
    const Formula dead = Formula::of_atom("$dead");
    if (logic == Logic::ltl) {
        const Formula fails = Formula::of(conjunction, dead, Formula::of(negation, Formula::of_atom("$final")));
        return Formula::of(disjunction, std::move(formula), Formula::of(eventually, fails));
    }
    for (Formula& operand : formula.operands) {
        operand = with_finite_paths(std::move(operand), logic);
    }
    if (formula.kind == all_paths && formula.operands.front().kind == next) {
        return Formula::of(disjunction, dead, std::move(formula));
    }
    if (formula.kind == some_path && formula.operands.front().kind == next) {
        return Formula::of(conjunction, Formula::of(negation, dead), std::move(formula));
    }
    return formula;
}

}  // namespace

Formula with_groove_paths(Formula formula, Logic logic) {
    replace_marks(formula);
    return with_finite_paths(std::move(formula), logic);
}

}  // namespace graft::temporal
