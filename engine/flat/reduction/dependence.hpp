#pragma once

// Which transitions commute.
//
// Two transitions *accord* if, wherever both are enabled, either can follow the other and both orders end in the same
// state. That holds if their guards exclude each other, or if neither writes what the other uses. For exact commands,
// both orders are also run on symbolic values. This shows that additions to one counter commute, as do writes of one
// value, and a send and a receive on one queue.

#include "engine/flat/reduction/transitions.hpp"
#include "engine/match/terms.hpp"

namespace graft::engine {

/// One thread's answers. They are worked out on demand, since a large net has too many pairs.
class Dependence {
public:
    Dependence(const FlatTransitions& transitions, const Program& program);

    /// The listed transitions that the one given does not accord with.
    const std::vector<TransitionId>& conflicts(TransitionId id) {
        return conflicts_[id] ? *conflicts_[id] : find_conflicts(id);
    }
    /// Whether it accords with all listed transitions that are not excused.
    bool has_no_conflict(TransitionId id, const std::vector<TransitionId>& excused);

    /// Grows with the time spent, by about one for each transition looked at.
    std::int64_t work = 0;

private:
    /// `offset` more than what `base` stands for, modulo `modulus` unless that is 0. With base 0, `offset` is a word.
    /// The next bases are the fields' first values, and then come the results of operators.
    struct Symbol {
        std::uint64_t base = 0;
        std::int64_t offset = 0;
        std::int64_t modulus = 0;

        auto operator<=>(const Symbol&) const = default;
    };
    /// The fields that have been assigned.
    using Store = std::vector<std::pair<FieldId, Symbol>>;
    /// Symbols, each with the values that it must have.
    using Demands = std::vector<std::pair<Symbol, WordRange>>;
    struct Outcome {
        Store store;
        Demands unsafe;  ///< The terms that may have no value, or one that does not fit its cell.
    };

    const std::vector<TransitionId>& find_conflicts(TransitionId id);
    /// Calls `visit` on each transition that shares a field with this one that either writes, until it returns true.
    bool any_neighbour(TransitionId id, const auto& visit);
    bool accord(const FlatTransition& left, const FlatTransition& right);
    bool commute(const Command& left, const FlatTransition& lefts, const Command& right, const FlatTransition& rights);
    /// The outcome of the variant that is sure to be enabled in the store, if one is.
    std::optional<Outcome> follow(const FlatTransition& variants, const Store& store);
    bool is_sure(const Command& command, const Store& store);
    Outcome run(const Command& command, const Store& store);
    [[nodiscard]] Symbol value(FieldId field, const Store& store) const;
    Symbol evaluate(TermId id, const Store& store);
    [[nodiscard]] WordRange first_values(FieldId field) const;

    const FlatTransitions& transitions_;
    const GuardedCommands& source_;
    const Cells& cells_;
    ValueTable values_;
    Arithmetic arithmetic_;
    std::vector<std::optional<std::vector<TransitionId>>> conflicts_;
    std::vector<std::uint32_t> last_visit_;
    std::uint32_t visit_ = 0;

    // Of the pair under way.
    std::array<const Command*, 2> pair_{};
    Demands known_;
    std::vector<std::pair<Operator, std::array<Symbol, 3>>> results_;
};

}  // namespace graft::engine
