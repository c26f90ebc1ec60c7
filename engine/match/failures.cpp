// Finds the error `arithmetic`: a match that would apply but for an operation that has no result.
//
// A plan evaluates tests as early as it can, so an operation may fail on a candidate that a later test would have
// rejected anyway. So when one has failed, the rules are matched again in Kleene's three-valued logic. A test of an
// undefined value is passed, but leaves the match in doubt. A match that reaches its end in doubt is the error.

#include <algorithm>
#include <boost/scope_exit.hpp>
#include <utility>

#include "engine/match/matcher.hpp"

namespace graft::engine {

void Matcher::find_failure(Address plan) {
    const auto known = code_.failure_plans.find(plan);
    if (known != code_.failure_plans.end()) {
        seeks_failure_ = true;
        run(&code_.ops[known->second]);
    }
}

/// The operation has just rejected a candidate.
bool Matcher::run_past_undefined(const Op* op) {
    const auto reads_undefined = [&](const auto& self, TermId id) -> bool {
        const Term& term = code_.terms[id];
        return term.arity == 0 ? registers_[term.source] == undefined
                               : std::any_of(term.operands.begin(), term.operands.begin() + term.arity,
                                             [&](TermId operand) { return self(self, operand); });
    };
    switch (op->code) {
        case Opcode::compute:
        case Opcode::holds: {
            // A term also lacks a value if a control variable is unbound, which is no error.
            const std::optional<Arithmetic::Failure> earlier = std::exchange(evaluator_.failure, std::nullopt);
            const Word value = evaluator_.value(op->index);
            const bool has_failed = evaluator_.failure.has_value();
            evaluator_.failure = has_failed ? evaluator_.failure : earlier;
            return tag_of(value) == Tag::special && (has_failed || reads_undefined(reads_undefined, op->index)) &&
                   run_in_doubt(op + 1);
        }
        case Opcode::has:
        case Opcode::same:
            return (registers_[op->a] == undefined || registers_[op->b] == undefined) && run_in_doubt(op + 1);
        case Opcode::is_type:
            return registers_[op->a] == undefined && run_past_undefined_node(op + 1);
        default:
            return false;
    }
}

/// A call that has failed was to give a node. The operations on that node must be skipped, which a read log can do.
bool Matcher::run_past_undefined_node(const Op* op) {
    ReadLog unused(graph_.layout(), TypeSet(graph_.layout().type_count));
    ReadLog* const outer = std::exchange(read_log, read_log != nullptr ? read_log : &unused);
    const auto intercept = read_log->intercept;
    BOOST_SCOPE_EXIT_ALL(&) {
        read_log->intercept = intercept;
        read_log = outer;
    };
    read_log->intercept = [&](const Op& next) -> std::optional<bool> {
        using enum Opcode;
        constexpr std::array binding{out, in, any_out, any_in, path, type_of};
        constexpr std::array testing{has, lacks, bits, no_dangling};
        const bool binds = std::ranges::count(binding, next.code) != 0;
        if ((!binds && std::ranges::count(testing, next.code) == 0) || registers_[next.a] != undefined) {
            return intercept ? intercept(next) : std::nullopt;
        }
        if (binds) {
            registers_[next.b] = undefined;
        }
        if (next.code == any_out || next.code == any_in) {
            registers_[next.c] = undefined;
        }
        is_in_doubt_ = true;
        return true;
    };
    return run_in_doubt(op);
}

bool Matcher::run_in_doubt(const Op* op) {
    const bool was_in_doubt = std::exchange(is_in_doubt_, true);
    const bool stop = run(op);
    is_in_doubt_ = was_in_doubt;
    return stop;
}

/// A match without doubt settles `some` and `none`. If all matches are in doubt, so is the outcome.
bool Matcher::run_subplan_for_failure(const Op* op) {
    const bool was_in_doubt = std::exchange(is_in_doubt_, false);
    const bool had_doubtful_match = std::exchange(has_doubtful_match_, false);
    const bool found = run(&code_.ops[op->sub]);
    const bool is_open = std::exchange(has_doubtful_match_, had_doubtful_match) && !found;
    is_in_doubt_ = was_in_doubt;
    return is_open ? run_in_doubt(op + 1) : found == (op->code == Opcode::some) && run(op + 1);
}

/// Lets the innermost search go on, for a match without doubt.
bool Matcher::end_in_doubt() {
    has_doubtful_match_ = true;
    return false;
}

bool Matcher::note_failure(const Op* op) {
    if (is_in_doubt_) {
        failure = {code_.rules[op->sub].rule, evaluator_.failure.value()};
    }
    return is_in_doubt_;
}

}  // namespace graft::engine
