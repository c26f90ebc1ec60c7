// Calls of the grammar's functions, and choices from a range. A function's cases are plans like those of rules, which
// find their arguments in the first registers, so a call saves the caller's and puts them back.

#include <utility>

#include "engine/match/matcher.hpp"

namespace graft::engine {

Word Matcher::call(const Term& term) {
    watchdog_.tick();
    const FunctionCode& function = code_.functions[static_cast<std::size_t>(term.source)];
    const std::size_t base = saved_registers_.size();
    const auto frame = static_cast<std::size_t>(function.registers);
    saved_registers_.insert(saved_registers_.end(), registers_, registers_ + frame);
    const Term* rest = &term;
    for (std::size_t index = 0; index < function.parameters; ++index) {
        const Word argument = evaluator_.value(rest->operands[0]);
        if (argument == nothing || argument == undefined) {
            saved_registers_.resize(base);
            return nothing;
        }
        saved_registers_.push_back(argument);
        rest = &code_.terms[rest->operands[1]];
    }
    if (++call_depth_ > deepest_call) {
        call_depth_ = 0;
        saved_registers_.clear();
        throw Stopped(StopReason::call_depth);
    }
    std::copy_n(saved_registers_.data() + base + frame, function.parameters, registers_);

    const Call outer = std::exchange(call_, {.function = &function});
    const std::optional<Arithmetic::Failure> earlier = std::exchange(evaluator_.failure, std::nullopt);
    const bool sought_failure = std::exchange(seeks_failure_, false);
    const bool was_in_doubt = std::exchange(is_in_doubt_, false);
    bool has_failed = false;
    for (const Address plan : function.cases) {
        has_failed = run(&code_.ops[plan]);
        if (has_failed || call_.result != nothing) {
            break;
        }
    }
    if (evaluator_.failure && !has_failed && call_.result == nothing && !is_confirming_) [[unlikely]] {
        confirm_failure(function);
    }
    const Word result = std::exchange(call_, outer).result;
    evaluator_.failure = result == nothing && evaluator_.failure ? evaluator_.failure : earlier;
    seeks_failure_ = sought_failure;
    is_in_doubt_ = was_in_doubt;

    --call_depth_;
    std::copy_n(saved_registers_.data() + base, frame, registers_);
    saved_registers_.resize(base);
    return result;
}

// As in a rule, a later clause may reject the candidate on which an operation has failed. The calls that this makes
// confirm nothing themselves, or a recursion would take exponential time.
void Matcher::confirm_failure(const FunctionCode& function) {
    seeks_failure_ = is_confirming_ = true;
    if (!function.failure_cases.empty() &&
        std::ranges::none_of(function.failure_cases, [&](Address plan) { return run(&code_.ops[plan]); })) {
        evaluator_.failure.reset();
    }
    is_confirming_ = false;
}

/// True if the call has failed. Taking the first of several results would make a state's steps depend on how its nodes
/// are numbered, so that is a failure too.
bool Matcher::note_result(const Op* op) {
    if (seeks_failure_) [[unlikely]] {
        return is_in_doubt_;
    }
    const std::optional<Arithmetic::Failure> earlier = std::exchange(evaluator_.failure, std::nullopt);
    const Word result = evaluator_.value(op->index);
    if (result != nothing && call_.result != nothing && result != call_.result) {
        evaluator_.failure = {Operator::call, {call_.function->name, nothing}};
        if (is_symbol(result) || is_symbol(call_.result)) {  // The two may stand for the same value.
            read_log->is_global = true;
        }
    }
    if (evaluator_.failure) {
        call_.result = nothing;
        return true;
    }
    evaluator_.failure = earlier;
    call_.result = result == nothing ? call_.result : result;
    return false;
}

bool Matcher::run_range(const Op* op) {
    const Word last = registers_[op->c];
    for (Word next = registers_[op->a]; evaluator_.is_true(evaluator_.apply(Operator::less_equal, next, last));) {
        watchdog_.tick();
        registers_[op->b] = next;
        if (run(op + 1)) {
            return true;
        }
        next = next == last ? nothing : evaluator_.apply(Operator::add, next, integer_word(1));
    }
    return false;
}

}  // namespace graft::engine
