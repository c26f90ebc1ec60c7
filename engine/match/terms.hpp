#pragma once

#include <functional>

#include "engine/graph/value_table.hpp"
#include "engine/match/code.hpp"
#include "engine/watchdog.hpp"
#include "rules/grammar.hpp"

namespace graft::engine {

/// Compiles an expression, given the register of each variable.
TermId compile_term(const Expression& expression, const std::function<Register(VariableId)>& register_of, Code& code,
                    ValueTable& constants, Algebra algebra);

/// Whether the operator's first operand decides which one is evaluated.
constexpr bool is_lazy(Operator op) {
    return op == Operator::logical_and || op == Operator::logical_or || op == Operator::if_then_else;
}

/// A symbol stands for a value during a symbolic execution. It is never a boolean.
constexpr Word symbol_word(std::size_t number) {
    return undefined + 1 + number;
}
constexpr bool is_symbol(Word word) {
    return word > undefined;
}
constexpr std::size_t symbol_in(Word word) {
    return word - symbol_word(0);
}

/// Operators on words. Where an operation is undefined, the result is `nothing`.
class Arithmetic {
public:
    Arithmetic(ValueTable& values, const Settings& settings, Watchdog* watchdog = nullptr)
        : values_(values),
          watchdog_(watchdog),
          algebra_(settings.algebra),
          reals_(settings.reals),
          truth_(values.intern(in_algebra(true, algebra_))) {}

    /// An operator that was applied to values and had no result.
    struct Failure {
        Operator op = Operator::divide;
        std::array<Word, 2> operands{nothing, nothing};
    };
    /// The last one, until the caller resets it.
    std::optional<Failure> failure;
    /// Applies an operator to operands among which is a symbol.
    std::function<Word(Operator, std::span<const Word>)> apply_to_symbols;

    [[nodiscard]] bool is_true(Word word) const { return word == truth_; }
    /// The operand that is the value of a lazy operator.
    [[nodiscard]] std::size_t deciding_operand(Operator op, Word first) const {
        return op == Operator::if_then_else ? (is_true(first) ? 1 : 2)
                                            : (is_true(first) == (op == Operator::logical_and) ? 1 : 0);
    }
    Word apply(Operator op, Word left, Word right);
    Word apply(Operator op, std::span<const Word> operands);

protected:
    Word apply_inline(Operator op, Word left, Word right);

private:
    ValueTable& values_;
    Watchdog* watchdog_;
    Algebra algebra_;
    Reals reals_;
    Word truth_;
};

/// A matcher's registers: the constants, the graph's cells, and from 0 on the variables.
class RegisterFile {
public:
    explicit RegisterFile(const Code& code);

    [[nodiscard]] Word* zero() { return words_.data() + below_zero_; }
    [[nodiscard]] std::span<Word> cells() { return {zero() - cells_, cells_}; }

private:
    std::size_t cells_;
    std::size_t below_zero_;
    std::vector<Word> words_;
};

/// Evaluates terms. Specialised rules repeat the same long terms over one or two cells, such as an array's index and
/// the tests of its bounds. So if the graph has cells, the results of such terms are cached by their inputs.
class Evaluator : public Arithmetic {
public:
    Evaluator(const Code& code, RegisterFile& registers, ValueTable& values, const Settings& settings,
              Watchdog& watchdog)
        : Arithmetic(values, settings, &watchdog), code_(code), registers_(registers.zero()) {}

    [[nodiscard]] Word* registers() { return registers_; }
    /// Puts variables into the first registers.
    void load(std::span<const Word> variables) { std::ranges::copy(variables, registers_); }

    [[gnu::always_inline]] Word value(TermId id) {
        const Term& term = code_.terms[id];
        return term.arity == 0 ? registers_[term.source] : operate(term);
    }
    bool holds(TermId id) { return is_true(value(id)); }

    /// Gives the value of a call. The matcher sets it, since functions read the graph.
    std::function<Word(const Term&)> call;

private:
    /// The registers that a term reads, but for constants.
    struct Inputs {
        std::array<Register, 2> registers{};
        std::uint8_t count = 0;       ///< Above 2 if they are more, or it calls a function.
        std::uint8_t operations = 0;  ///< As far as that matters.
    };
    struct CachedResult {
        const Term* term = nullptr;
        std::array<Word, 2> inputs{};
        Word result = nothing;
    };

    Word operate(const Term& term);
    template <bool MayLookUp>
    Word compute(const Term& term);
    void set_up_cache();

    const Code& code_;
    Word* registers_;
    std::uint32_t operations_before_caching_ = 2000;
    std::vector<Inputs> inputs_;  ///< Per term, once the cache is set up.
    std::vector<CachedResult> cache_;
};

}  // namespace graft::engine
