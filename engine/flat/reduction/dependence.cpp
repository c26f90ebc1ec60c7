#include "engine/flat/reduction/dependence.hpp"

#include "engine/program.hpp"

namespace graft::engine {
namespace {

constexpr std::int64_t work_per_symbolic_run = 100;
/// More variants than this are taken to conflict.
constexpr std::size_t most_variant_pairs = 4096;

template <typename Step>
bool interfere(const Step& left, const Step& right) {
    return overlap(left.writes, right.reads) || overlap(left.writes, right.writes) || overlap(left.reads, right.writes);
}

/// A quick look for the usual reasons why two commands do not commute.
bool clearly_disturbs(const Command& writer, const Command& reader, bool reader_has_variants) {
    return std::ranges::any_of(writer.updates, [&](const Update& update) {
        const Guard* guard = reader.guard_of(update.field);
        return guard != nullptr && !reader_has_variants && !guard->values.meets(update.values);
    });
}

}  // namespace

Dependence::Dependence(const FlatTransitions& transitions, const Program& program)
    : transitions_(transitions),
      source_(transitions.source),
      cells_(program.layout.cells),
      values_(&program.constants),
      arithmetic_(values_, program.grammar.settings),
      conflicts_(transitions.all.size()),
      last_visit_(transitions.all.size()) {}

bool Dependence::any_neighbour(TransitionId id, const auto& visit) {
    last_visit_[id] = ++visit_;
    const auto any_of = [&](const FieldSet& fields, const std::vector<std::vector<TransitionId>>& users) {
        return std::ranges::any_of(fields, [&](FieldId field) {
            return std::ranges::any_of(users[field], [&](TransitionId other) {
                ++work;
                return std::exchange(last_visit_[other], visit_) != visit_ && visit(other);
            });
        });
    };
    const FlatTransition& transition = transitions_[id];
    return any_of(transition.reads, transitions_.writers) || any_of(transition.writes, transitions_.readers) ||
           any_of(transition.writes, transitions_.writers);
}

const std::vector<TransitionId>& Dependence::find_conflicts(TransitionId id) {
    std::vector<TransitionId> found;
    any_neighbour(id, [&](TransitionId other) {
        if (!accord(transitions_[id], transitions_[other])) {
            found.push_back(other);
        }
        return false;
    });
    return conflicts_[id].emplace(std::move(found));
}

bool Dependence::has_no_conflict(TransitionId id, const std::vector<TransitionId>& excused) {
    return !any_neighbour(id, [&](TransitionId other) {
        return !std::ranges::binary_search(excused, other) && !accord(transitions_[id], transitions_[other]);
    });
}

bool Dependence::accord(const FlatTransition& left, const FlatTransition& right) {
    if (exclude_each_other(left.guards, right.guards)) {
        return true;
    }
    if (left.is_recipe || right.is_recipe || left.commands.size() * right.commands.size() > most_variant_pairs) {
        return !interfere(left, right);
    }
    return std::ranges::all_of(left.commands, [&](CommandId first) {
        return std::ranges::all_of(right.commands, [&](CommandId second) {
            return commute(source_.commands[first], left, source_.commands[second], right);
        });
    });
}

bool Dependence::commute(const Command& left, const FlatTransition& lefts, const Command& right,
                         const FlatTransition& rights) {
    ++work;
    if (exclude_each_other(left.guards, right.guards) || !interfere(left, right)) {
        return true;
    }
    if (!left.is_exact || !right.is_exact || clearly_disturbs(left, right, rights.commands.size() > 1) ||
        clearly_disturbs(right, left, lefts.commands.size() > 1)) {
        return false;
    }
    work += work_per_symbolic_run;
    pair_ = {&left, &right};
    results_.clear();
    known_.clear();
    for (const Command* command : pair_) {
        for (const Guard& guard : command->guards) {
            known_.emplace_back(value(guard.field, {}), guard.values);
        }
        for (const Condition& condition : command->conditions) {
            known_.emplace_back(evaluate(condition.term, {}), condition.values);
        }
    }
    const Outcome left_first = run(left, {});
    const std::optional<Outcome> right_second = follow(rights, left_first.store);
    if (!right_second) {
        return false;
    }
    const Outcome right_first = run(right, {});
    const std::optional<Outcome> left_second = follow(lefts, right_first.store);
    // A step that fails or overflows in one order must do so in the other.
    if (!left_second || left_first.unsafe != left_second->unsafe || right_first.unsafe != right_second->unsafe) {
        return false;
    }
    const auto agrees = [&](const std::pair<FieldId, Symbol>& entry) {
        return value(entry.first, left_second->store) == value(entry.first, right_second->store);
    };
    return std::ranges::all_of(left_second->store, agrees) && std::ranges::all_of(right_second->store, agrees);
}

std::optional<Dependence::Outcome> Dependence::follow(const FlatTransition& variants, const Store& store) {
    const auto sure =
        std::ranges::find_if(variants.commands, [&](CommandId id) { return is_sure(source_.commands[id], store); });
    return sure != variants.commands.end() ? std::optional(run(source_.commands[*sure], store)) : std::nullopt;
}

bool Dependence::is_sure(const Command& command, const Store& store) {
    const auto lies_in = [&](Symbol symbol, WordRange wanted) {
        if (symbol.base == 0) {
            return wanted.contains(static_cast<Word>(symbol.offset));
        }
        if (symbol.base <= source_.fields.size() && symbol.modulus == 0) {
            const auto field = static_cast<FieldId>(symbol.base - 1);
            const WordRange first = first_values(field);
            const WordRange moved{first.lowest + static_cast<Word>(symbol.offset), first.span};
            // The ends of `any_integer` stand for no bound, and stay so.
            const bool is_unbounded = source_.fields[field].values == any_integer;
            const WordRange values = WordRange::between(
                is_unbounded && first.lowest == any_integer.lowest ? first.lowest : moved.lowest,
                is_unbounded && first.highest() == any_integer.highest() ? first.highest() : moved.highest());
            if (wanted.covers(values)) {
                return true;
            }
        }
        return std::ranges::any_of(
            known_, [&](const auto& fact) { return fact.first == symbol && wanted.covers(fact.second); });
    };
    return std::ranges::all_of(command.guards,
                               [&](const Guard& guard) { return lies_in(value(guard.field, store), guard.values); }) &&
           std::ranges::all_of(command.conditions,
                               [&](const Condition& test) { return lies_in(evaluate(test.term, store), test.values); });
}

Dependence::Outcome Dependence::run(const Command& command, const Store& store) {
    Outcome outcome{store};
    for (const Condition& condition : command.conditions) {
        if (!condition.is_defined) {
            outcome.unsafe.emplace_back(evaluate(condition.term, store), condition.values);
        }
    }
    for (const Update& update : command.updates) {
        Symbol result{0, static_cast<std::int64_t>(update.values.lowest)};
        if (update.kind != Update::Kind::constant) {
            result = value(update.field, store);
            if (update.kind == Update::Kind::offset && result.base != 0 && result.modulus == 0) {
                result.offset += update.offset;
            } else if (update.kind == Update::Kind::rotation && result.base != 0 &&
                       (result.modulus == update.modulus || result.offset == 0)) {
                result.offset = (result.offset + update.offset % update.modulus + update.modulus) % update.modulus;
                result.modulus = result.offset == 0 ? 0 : update.modulus;
            } else {
                result = evaluate(update.term, store);
            }
        }
        const WordRange admitted = update.field < cells_.all().size() ? cells_[update.field].values : any_word;
        if (!update.is_safe && !(result.base == 0 && admitted.contains(static_cast<Word>(result.offset)))) {
            outcome.unsafe.emplace_back(result, admitted);
        }
        outcome.store.emplace_back(update.field, result);
    }
    sort_distinct(outcome.unsafe);
    return outcome;
}

WordRange Dependence::first_values(FieldId field) const {
    return source_.values_before(*pair_[0], field).narrowed(source_.values_before(*pair_[1], field));
}

Dependence::Symbol Dependence::value(FieldId field, const Store& store) const {
    const auto assigned =
        std::find_if(store.rbegin(), store.rend(), [&](const auto& entry) { return entry.first == field; });
    if (assigned != store.rend()) {
        return assigned->second;
    }
    const WordRange first = first_values(field);
    return first.span == 0 ? Symbol{0, static_cast<std::int64_t>(first.lowest)} : Symbol{field + 1};
}

Dependence::Symbol Dependence::evaluate(TermId id, const Store& store) {
    const Term& term = source_.code.terms[id];
    if (term.arity == 0) {
        return source_.code.is_constant(term.source)
                   ? Symbol{0, static_cast<std::int64_t>(source_.code.constant_in(term.source))}
                   : value(source_.code.cell_in(term.source), store);
    }
    std::array<Symbol, 3> operands{};
    std::array<Word, 3> words{};
    bool are_constant = true;
    for (std::size_t index = 0; index < term.arity; ++index) {
        operands[index] = evaluate(term.operands[index], store);
        words[index] = static_cast<Word>(operands[index].offset);
        are_constant &= operands[index].base == 0;
    }
    if (is_lazy(term.op) && operands[0].base == 0 && tag_of(words[0]) == Tag::boolean) {
        return operands[arithmetic_.deciding_operand(term.op, words[0])];
    }
    if (are_constant && !is_lazy(term.op)) {
        return {0, static_cast<std::int64_t>(term.arity == 2 ? arithmetic_.apply(term.op, words[0], words[1])
                                                             : arithmetic_.apply(term.op, {words.data(), term.arity}))};
    }
    const auto place =
        static_cast<std::size_t>(std::ranges::find(results_, std::pair(term.op, operands)) - results_.begin());
    if (place == results_.size()) {
        results_.emplace_back(term.op, operands);
    }
    return {source_.fields.size() + 1 + place};
}

}  // namespace graft::engine
