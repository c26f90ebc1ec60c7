#include "engine/flat/term_folder.hpp"

#include <algorithm>
#include <bit>

namespace graft::engine {
namespace {

constexpr Word widest_tabulated_span = 255;

/// The sum of two of these fits 32 bits.
std::optional<std::int64_t> modest_integer(std::optional<Word> word) {
    constexpr std::int64_t largest = 1 << 29;
    return word && tag_of(*word) == Tag::small_integer && std::abs(integer_of(*word)) <= largest
               ? std::optional(integer_of(*word))
               : std::nullopt;
}

}  // namespace

Residual Residual::scope() const {
    Residual inner{{}, names, next_free, known, cases, outer_computations};
    for (const Instruction& done : plan) {
        if (done.op.code == Opcode::compute) {
            inner.outer_computations.emplace_back(done.op.b, done.op.index);
        }
    }
    return inner;
}

TermFolder::TermFolder(PlanContext& context, bool uses_cells)
    : code_(context.code),
      layout_(context.layout),
      settings_(context.grammar.settings),
      arithmetic_(context.constants, settings_),
      uses_cells_(uses_cells) {}

std::optional<WordRange> TermFolder::values_in(Register source) const {
    if (code_.is_constant(source)) {
        return WordRange{code_.constant_in(source)};
    }
    if (source >= 0 || layout_.cells[code_.cell_in(source)].is_optional) {
        return {};
    }
    return layout_.cells[code_.cell_in(source)].values;
}

std::optional<WordRange> TermFolder::values_in(Register source, const Residual& residual) const {
    const auto known = residual.known.find(source);
    return known != residual.known.end() ? known->second : values_in(source);
}

std::optional<Word> TermFolder::constant_of(TermId id) const {
    const Term& term = code_.terms[id];
    return term.arity == 0 && code_.is_constant(term.source) ? std::optional(code_.constant_in(term.source))
                                                             : std::nullopt;
}

TermId TermFolder::folded(TermId id, const Residual& residual) {
    const auto constant = [&](Word word) { return code_.terms.add({.source = code_.constant(word)}); };
    Term term = code_.terms[id];
    if (term.arity == 0) {
        return code_.terms.add({.source = residual.name(term.source)});
    }
    std::vector<Word> values;
    for (std::size_t index = 0; index < term.arity; ++index) {
        term.operands[index] = folded(term.operands[index], residual);
        if (const std::optional<Word> value = constant_of(term.operands[index]); value && values.size() == index) {
            values.push_back(*value);
        }
    }
    if (!values.empty() && tag_of(values[0]) == Tag::special) {
        return constant(nothing);
    }
    if (!values.empty() && is_lazy(term.op)) {
        return term.operands[arithmetic_.deciding_operand(term.op, values[0])];
    }
    if (values.size() == term.arity) {
        // An operation that fails stays in the plan if the matcher is to report it.
        const Word result = arithmetic_.apply(term.op, values);
        return result == nothing && settings_.reports_arithmetic() ? code_.terms.add(term) : constant(result);
    }
    if (const std::optional<TermId> operand = settled_extreme(term, residual)) {
        return *operand;
    }
    return uses_cells_ ? with_offsets_joined(with_offset_moved(term)) : code_.terms.add(term);
}

/// The operand that is the minimum or maximum whatever the graph.
std::optional<TermId> TermFolder::settled_extreme(const Term& term, const Residual& residual) const {
    const auto integers_in = [&](TermId id) {
        const Term& side = code_.terms[id];
        const std::optional<WordRange> values = side.arity == 0 ? values_in(side.source, residual) : std::nullopt;
        return values && tag_of(values->lowest) == Tag::small_integer ? values : std::nullopt;
    };
    for (std::size_t low = 0; low < 2 && (term.op == Operator::minimum || term.op == Operator::maximum); ++low) {
        const std::optional<WordRange> lower = integers_in(term.operands[low]);
        const std::optional<WordRange> upper = integers_in(term.operands[1 - low]);
        if (lower && upper && lower->highest() <= upper->lowest) {
            return term.operands[term.op == Operator::minimum ? low : 1 - low];
        }
    }
    return {};
}

std::optional<std::int64_t> TermFolder::offset_of(const Term& sum) const {
    const bool is_sum = sum.arity == 2 && (sum.op == Operator::add || sum.op == Operator::subtract);
    const std::optional<std::int64_t> addend = is_sum ? modest_integer(constant_of(sum.operands[1])) : std::nullopt;
    return addend && sum.op == Operator::subtract ? -*addend : addend;
}

std::optional<std::int64_t> TermFolder::offset_from_cell(TermId id) const {
    const std::optional<std::int64_t> offset = offset_of(code_.terms[id]);
    const Term& base = code_.terms[code_.terms[id].operands[0]];
    const std::optional<WordRange> values = offset && base.arity == 0 ? values_in(base.source) : std::nullopt;
    return values && modest_integer(values->lowest) && modest_integer(values->highest()) ? offset : std::nullopt;
}

/// `x - 1 < 0` is `x < 1`, which tests the cell itself.
Term TermFolder::with_offset_moved(Term comparison) {
    const bool is_comparison = comparison.op >= Operator::equal && comparison.op <= Operator::greater_equal;
    for (std::size_t side = 0; is_comparison && side < 2; ++side) {
        TermId& sum = comparison.operands[side];
        TermId& other = comparison.operands[1 - side];
        const std::optional<std::int64_t> bound = modest_integer(constant_of(other));
        if (const std::optional<std::int64_t> offset = bound ? offset_from_cell(sum) : std::nullopt) {
            sum = code_.terms[sum].operands[0];
            other = code_.terms.add({.source = code_.constant(integer_word(*bound - *offset))});
        }
    }
    return comparison;
}

/// `x - 1 + 1` is `x`, however integers wrap.
TermId TermFolder::with_offsets_joined(const Term& term) {
    std::optional<std::int64_t> offset = offset_of(term);
    if (!offset) {
        return code_.terms.add(term);
    }
    TermId base = term.operands[0];
    if (const std::optional<std::int64_t> inner = offset_of(code_.terms[base]);
        inner && (settings_.algebra != Algebra::checked || is_defined(base))) {
        *offset += *inner;
        base = code_.terms[base].operands[0];
    }
    if (*offset == 0 && is_defined(base)) {
        return base;
    }
    const TermId addend = code_.terms.add({.source = code_.constant(integer_word(*offset))});
    return code_.terms.add({.arity = 2, .op = Operator::add, .operands = {base, addend}});
}

std::optional<TermFolder::Preimage> TermFolder::preimage(TermId id, Word value, const Residual& residual) {
    const std::optional<std::int64_t> wanted = uses_cells_ ? modest_integer(value) : std::nullopt;
    if (const std::optional<std::int64_t> offset = wanted ? offset_from_cell(id) : std::nullopt) {
        return Preimage{code_.terms[code_.terms[id].operands[0]].source, WordRange{integer_word(*wanted - *offset)}};
    }
    std::set<Register> sources;
    add_sources(id, sources);
    if (!uses_cells_ || sources.size() != 1 || !is_defined(id)) {
        return {};
    }
    Preimage found{*sources.begin()};
    const std::optional<WordRange> values = values_in(found.cell, residual);
    if (!values || values->span > widest_tabulated_span || tag_of(values->lowest) != Tag::small_integer) {
        return {};
    }
    for (Word word = values->lowest; word <= values->highest(); ++word) {
        if (value_at(id, word) != value) {
            continue;
        }
        if (found.values && found.values->highest() + 1 != word) {
            return {};
        }
        found.values = WordRange::between(found.values ? found.values->lowest : word, word);
    }
    return found;
}

bool TermFolder::reads(TermId id, Register source) const {
    const Term& term = code_.terms[id];
    return term.arity == 0 ? term.source == source
                           : std::any_of(term.operands.begin(), term.operands.begin() + term.arity,
                                         [&](TermId operand) { return reads(operand, source); });
}

void TermFolder::add_sources(TermId id, std::set<Register>& sources) const {
    const Term& term = code_.terms[id];
    if (term.arity == 0 && !code_.is_constant(term.source)) {
        sources.insert(term.source);
    }
    for (std::size_t index = 0; index < term.arity; ++index) {
        add_sources(term.operands[index], sources);
    }
}

Word TermFolder::value_at(TermId id, Word word) {
    const Term& term = code_.terms[id];
    if (term.arity == 0) {
        return constant_of(id).value_or(word);
    }
    std::array<Word, 3> operands{};
    for (std::size_t index = 0; index < term.arity; ++index) {
        operands[index] = value_at(term.operands[index], word);
    }
    if (is_lazy(term.op)) {
        return operands[arithmetic_.deciding_operand(term.op, operands[0])];
    }
    return term.arity == 2 ? arithmetic_.apply(term.op, operands[0], operands[1])
                           : arithmetic_.apply(term.op, {operands.data(), term.arity});
}

unsigned TermFolder::magnitude_bits(TermId id) const {
    const Term& term = code_.terms[id];
    if (term.arity == 0) {
        const std::optional<WordRange> values = values_in(term.source);
        if (!values || is_in_table(values->lowest)) {
            return 64;
        }
        const auto bits_of = [](Word word) {
            return static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(std::abs(integer_of(word)))));
        };
        return tag_of(values->lowest) == Tag::small_integer
                   ? std::max(bits_of(values->lowest), bits_of(values->highest()))
                   : 0;
    }
    unsigned bits = 0;
    for (std::size_t index = 0; index < term.arity; ++index) {
        const unsigned more = magnitude_bits(term.operands[index]);
        bits = term.op == Operator::multiply ? bits + more : std::max(bits, more);
    }
    return bits + 1;
}

bool TermFolder::is_defined(TermId id) const {
    const Term& term = code_.terms[id];
    if (term.arity == 0) {
        return values_in(term.source) && tag_of(values_in(term.source)->lowest) != Tag::special;
    }
    const bool is_division = term.op == Operator::divide || term.op == Operator::modulo;
    const std::optional<Word> divisor = is_division ? constant_of(term.operands[1]) : std::nullopt;
    const bool is_total = is_division ? divisor && tag_of(*divisor) == Tag::small_integer && integer_of(*divisor) > 0
                                      : term.op <= Operator::if_then_else && term.op != Operator::shift_left &&
                                            term.op != Operator::shift_right;
    return is_total && (settings_.algebra != Algebra::checked || magnitude_bits(id) < 63) &&
           std::all_of(term.operands.begin(), term.operands.begin() + term.arity,
                       [&](TermId operand) { return is_defined(operand); });
}

}  // namespace graft::engine
