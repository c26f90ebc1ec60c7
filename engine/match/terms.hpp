#pragma once

#include <functional>

#include "graft/engine/graph/value_table.hpp"
#include "graft/engine/match/code.hpp"

namespace graft::engine {

/// Compiles an expression, given the register of each variable.
TermId compile_term(const Expression& expression, const std::function<Register(VariableId)>& register_of, Code& code,
                    ValueTable& constants, Algebra algebra);

/// Evaluates terms. Where an operation is undefined, the result is `nothing`.
class Evaluator {
public:
    Evaluator(const Code& code, ValueTable& values, Algebra algebra);

    /// Register 0; the constants are below it.
    [[nodiscard]] Word* registers() { return registers_.data() + code_.constants.size(); }
    /// Puts variables into the first registers.
    void load(std::span<const Word> variables) { std::ranges::copy(variables, registers()); }

    Word value(TermId id) {
        const Term& term = code_.terms[id];
        return term.arity == 0 ? registers()[term.source] : operate(term);
    }
    bool holds(TermId id) { return value(id) == truth_; }
    Word apply(Operator op, std::span<const Word> operands);

private:
    Word operate(const Term& term);
    static Word apply_to_integers(Operator op, std::int64_t left, std::int64_t right);

    const Code& code_;
    ValueTable& values_;
    Algebra algebra_;
    Word truth_;
    std::vector<Word> registers_;
};

}  // namespace graft::engine
