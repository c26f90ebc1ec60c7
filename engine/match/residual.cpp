#include "graft/engine/match/residual.hpp"

#include <algorithm>

namespace graft::engine {
namespace {

constexpr std::int64_t largest_joined_offset = 1 << 29;

template <typename Item>
bool is_among(Item item, std::initializer_list<Item> items) {
    return std::ranges::count(items, item) != 0;
}

Op within(Register source, WordRange range) {
    return {.code = Opcode::within, .a = source, .set = range.lowest, .clear = range.span};
}

}  // namespace

ResidualWriter::ResidualWriter(PlanContext& context, bool uses_cells)
    : code_(context.code),
      layout_(context.layout),
      arithmetic_(context.constants, context.grammar.settings.algebra),
      uses_cells_(uses_cells) {}

Register ResidualWriter::bind(Residual& residual, Register generic) {
    code_.registers = std::max(code_.registers, residual.next_free + 1);
    return residual.names[static_cast<std::size_t>(generic)] = residual.next_free++;
}

std::optional<Register> ResidualWriter::cell_of(Register node, LabelId label, const Residual& residual) const {
    if (!uses_cells_ || !layout_.labels[label].has_cells || !code_.is_constant(node)) {
        return {};
    }
    const CellId cell = layout_.cells.at(node_of(code_.constant_in(node)), label);
    if (cell == Cells::none) {
        return {};
    }
    const auto known = residual.known.find(code_.register_of(cell));
    return known != residual.known.end() && known->second.span == 0 ? code_.constant(known->second.lowest)
                                                                    : code_.register_of(cell);
}

std::optional<WordRange> ResidualWriter::values_in(Register source) const {
    if (code_.is_constant(source)) {
        return WordRange{code_.constant_in(source)};
    }
    if (source >= 0 || layout_.cells[code_.cell_in(source)].is_optional) {
        return {};
    }
    return layout_.cells[code_.cell_in(source)].values;
}

std::optional<WordRange> ResidualWriter::values_in(Register source, const Residual& residual) const {
    const auto known = residual.known.find(source);
    return known != residual.known.end() ? known->second : values_in(source);
}

bool ResidualWriter::write(Op op, Residual& residual) {
    if (op.code == Opcode::compute) {
        return write_computation(op, residual);
    }
    if (op.code == Opcode::holds) {
        return write_test(folded(op.index, residual), true, residual);
    }
    const std::optional<Register> cell = is_among(op.code, {Opcode::out, Opcode::has, Opcode::lacks})
                                             ? cell_of(residual.name(op.a), op.label, residual)
                                             : std::nullopt;
    if (cell && op.code == Opcode::out) {
        residual.names[static_cast<std::size_t>(op.b)] = *cell;
        return values_in(*cell) || keep(within(*cell, layout_.cells[code_.cell_in(*cell)].values), residual);
    }
    rename(op, residual);
    if (cell && (values_in(*cell) || (values_in(op.b) && values_in(op.b)->lowest != nothing))) {
        op = {.code = op.code == Opcode::has ? Opcode::same : Opcode::differ, .a = *cell, .b = op.b};
    } else if (const std::optional<Edges> edges = static_edges_tested_by(op); edges && edges->size() == 1) {
        op = {.code = op.code == Opcode::has ? Opcode::same : Opcode::differ,
              .a = op.b,
              .b = code_.constant(end_of(edges->front()))};
    }
    return keep(op, residual);
}

std::optional<Edges> ResidualWriter::static_edges_tested_by(const Op& op) const {
    if (!is_among(op.code, {Opcode::has, Opcode::lacks}) || !code_.is_constant(op.a)) {
        return {};
    }
    const NodeId node = node_of(code_.constant_in(op.a));
    return layout_.is_static(node, op.label) ? std::optional(with_label(layout_.static_out.of(node), op.label))
                                             : std::nullopt;
}

bool ResidualWriter::write_equality(Register left, Register right, Residual& residual) {
    return keep({.code = Opcode::same, .a = left, .b = right}, residual);
}

bool ResidualWriter::keep(Op op, Residual& residual) {
    if (op.code == Opcode::bits && code_.is_constant(op.a)) {
        const NodeId node = node_of(code_.constant_in(op.a));
        const std::uint64_t fixed = ~layout_.changing_bits[layout_.start_types[node]];
        if (((layout_.permanent_flags[node] ^ op.set) & (op.set | op.clear) & fixed) != 0) {
            return false;
        }
        op.set &= ~fixed;
        op.clear &= ~fixed;
    }
    if (is_among(op.code, {Opcode::same, Opcode::differ}) && (code_.is_constant(op.a) || code_.is_constant(op.b))) {
        const auto [source, constant] = code_.is_constant(op.b) ? std::pair(op.a, op.b) : std::pair(op.b, op.a);
        const WordRange value{code_.constant_in(constant)};
        op = within(source, op.code == Opcode::same ? value : value.complement());
    }
    if (op.code == Opcode::within) {
        return write_range_test(op, residual);
    }
    const std::optional<bool> known = outcome(op);
    if (!known) {
        residual.plan.push_back({op});
    }
    return known.value_or(true);
}

bool ResidualWriter::write_range_test(Op op, Residual& residual) {
    const WordRange tested{op.set, op.clear};
    std::optional<WordRange> left = tested.span == 0 ? std::optional(tested) : std::nullopt;
    if (const std::optional<WordRange> values = values_in(op.a, residual)) {
        if (tested.covers(*values) || tested.complement().covers(*values)) {
            return tested.covers(*values);
        }
        if (!tested.contains(values->lowest) || !tested.contains(values->highest())) {
            left = WordRange::between(tested.contains(values->lowest) ? values->lowest : tested.lowest,
                                      tested.contains(values->highest()) ? values->highest() : tested.highest());
        }
    }
    if (left && op.a < 0) {
        residual.known[op.a] = *left;
    }
    // A node must be permanent to be a constant.
    if (left && left->span == 0 && (!is_node(left->lowest) || left->lowest < layout_.permanent)) {
        std::ranges::replace(residual.names, op.a, code_.constant(left->lowest));
        op = within(op.a, *left);  // The linker can dispatch on an equality.
    }
    residual.plan.push_back({op});
    return true;
}

std::optional<bool> ResidualWriter::outcome(const Op& op) const {
    const Word lowest = values_in(op.a).value_or(WordRange{nothing}).lowest;
    switch (op.code) {
        case Opcode::bits:
            return (op.set | op.clear) == 0 ? std::optional(true) : std::nullopt;
        case Opcode::is_type:
            if (!code_.is_constant(op.a)) {
                return {};
            }
            return is_node(lowest) && code_.type_sets[op.index].test(layout_.start_types[lowest]);
        case Opcode::has_tag:
            if (!values_in(op.a)) {
                return {};
            }
            return (tag_bit(tag_of(lowest)) & op.set) != 0 || lowest == undefined;
        case Opcode::same:
        case Opcode::differ:
            return op.a == op.b ? std::optional(op.code == Opcode::same) : std::nullopt;
        case Opcode::has:
        case Opcode::lacks: {
            const std::optional<Edges> edges = static_edges_tested_by(op);
            if (!edges || !(edges->empty() || code_.is_constant(op.b))) {
                return {};
            }
            const bool has = !edges->empty() && contains(*edges, edge_word(op.label, code_.constant_in(op.b)));
            return has == (op.code == Opcode::has);
        }
        default:
            return {};
    }
}

void ResidualWriter::rename(Op& op, Residual& residual) {
    const Opcode code = op.code;
    if (!is_among(code, {Opcode::scan, Opcode::each_of, Opcode::require, Opcode::collect, Opcode::record,
                         Opcode::succeed, Opcode::emit})) {
        op.a = residual.name(op.a);
    }
    if (is_among(code, {Opcode::record, Opcode::no_dangling})) {
        std::vector<Register> list = code_.register_lists[op.index];
        std::ranges::transform(list, list.begin(), [&](Register generic) { return residual.name(generic); });
        op.index = code_.register_lists.add(list);
    } else if (is_among(code, {Opcode::has, Opcode::lacks, Opcode::same, Opcode::differ})) {
        op.b = residual.name(op.b);
    } else if (code == Opcode::path) {
        PathAutomaton automaton = code_.automata[op.index];
        for (std::vector<PathAutomaton::Move>& moves : automaton.moves) {
            for (PathAutomaton::Move& move : moves) {
                move.variable = move.has_variable ? residual.name(move.variable) : 0;
            }
        }
        op.index = code_.automata.add(automaton);
    }
    if (code < Opcode::compute) {
        op.b = bind(residual, op.b);
    }
    if (is_among(code, {Opcode::any_out, Opcode::any_in})) {
        op.c = bind(residual, op.c);
    }
}

bool ResidualWriter::write_computation(Op op, Residual& residual) {
    op.index = folded(op.index, residual);
    const Term term = code_.terms[op.index];
    if (term.arity == 0 && is_defined(op.index)) {
        residual.names[static_cast<std::size_t>(op.b)] = term.source;
        return true;
    }
    if (constant_of(op.index) == nothing && op.set == 0) {
        return false;
    }
    op.b = bind(residual, op.b);
    residual.plan.push_back({op});
    return true;
}

/// The test must have the value `wanted`; an undefined one has neither.
bool ResidualWriter::write_test(TermId test, bool wanted, Residual& residual) {
    const Term term = code_.terms[test];
    if (const std::optional<Word> value = constant_of(test)) {
        return arithmetic_.is_true(*value) == wanted && tag_of(*value) == Tag::boolean;
    }
    if (uses_cells_) {
        if (term.arity == 0) {
            return keep(within(term.source, {boolean_word(wanted)}), residual);
        }
        if (term.op == Operator::logical_not) {
            return write_test(term.operands[0], !wanted, residual);
        }
        if (term.op == (wanted ? Operator::logical_and : Operator::logical_or)) {
            return write_test(term.operands[0], wanted, residual) && write_test(term.operands[1], wanted, residual);
        }
        if (const std::optional<Op> op = word_test(term, wanted)) {
            return keep(*op, residual);
        }
        if (const std::optional<Op> op = range_test(term)) {
            return keep(wanted ? *op : within(op->a, WordRange{op->set, op->clear}.complement()), residual);
        }
    }
    const TermId whole = wanted ? test : code_.terms.add({.arity = 1, .op = Operator::logical_not, .operands = {test}});
    residual.plan.push_back({{.code = Opcode::holds, .index = whole}});
    return true;
}

void ResidualWriter::split_test(const Op& op, const Residual& residual, std::vector<Residual>& results) {
    split_test(folded(op.index, residual), true, residual, results);
}

void ResidualWriter::split_test(TermId test, bool wanted, Residual residual, std::vector<Residual>& results) {
    const Term term = code_.terms[test];
    if (term.arity == 1 && term.op == Operator::logical_not) {
        split_test(term.operands[0], !wanted, std::move(residual), results);
        return;
    }
    if (term.arity == 2 && term.op == (wanted ? Operator::logical_or : Operator::logical_and) &&
        range_test(code_.terms[term.operands[0]])) {
        split_test(term.operands[0], wanted, residual, results);
        if (write_test(term.operands[0], !wanted, residual)) {
            split_test(term.operands[1], wanted, std::move(residual), results);
        }
    } else if (write_test(test, wanted, residual)) {
        results.push_back(std::move(residual));
    }
}

/// For the comparison of two cells with integers that are never empty.
std::optional<Op> ResidualWriter::word_test(const Term& comparison, bool wanted) const {
    const auto is_integer_cell = [&](TermId id) {
        const Term& side = code_.terms[id];
        return side.arity == 0 && !constant_of(id) && values_in(side.source) &&
               tag_of(values_in(side.source)->lowest) == Tag::small_integer;
    };
    const Operator op = comparison.op;
    if (op < Operator::equal || op > Operator::greater_equal || !is_integer_cell(comparison.operands[0]) ||
        !is_integer_cell(comparison.operands[1])) {
        return {};
    }
    const Register left = code_.terms[comparison.operands[0]].source;
    const Register right = code_.terms[comparison.operands[1]].source;
    if (op <= Operator::not_equal) {
        return Op{.code = (op == Operator::equal) == wanted ? Opcode::same : Opcode::differ, .a = left, .b = right};
    }
    const bool ascends = (op <= Operator::less_equal) == wanted;
    const bool is_strict = (op == Operator::less || op == Operator::greater) == wanted;
    return Op{
        .code = Opcode::below, .a = ascends ? left : right, .b = ascends ? right : left, .set = is_strict ? 0U : 1U};
}

/// For the comparison of a cell that is never empty with a constant.
std::optional<Op> ResidualWriter::range_test(const Term& comparison) const {
    if (comparison.arity != 2 || comparison.op < Operator::equal || comparison.op > Operator::greater_equal) {
        return {};
    }
    const bool is_mirrored = constant_of(comparison.operands[0]).has_value();
    const Term& cell = code_.terms[comparison.operands[is_mirrored ? 1 : 0]];
    const std::optional<Word> bound = constant_of(comparison.operands[is_mirrored ? 0 : 1]);
    const std::optional<WordRange> values = cell.arity == 0 ? values_in(cell.source) : std::nullopt;
    if (!bound || !values || tag_of(*bound) != tag_of(values->lowest)) {
        return {};
    }
    if (comparison.op <= Operator::not_equal) {
        return within(cell.source,
                      comparison.op == Operator::equal ? WordRange{*bound} : WordRange{*bound}.complement());
    }
    if (tag_of(*bound) != Tag::small_integer) {
        return {};
    }
    const bool is_upper_bound = (comparison.op <= Operator::less_equal) != is_mirrored;
    const bool is_strict = comparison.op == Operator::less || comparison.op == Operator::greater;
    const WordRange below = WordRange::between(0, *bound - (is_strict == is_upper_bound ? 1 : 0));
    return within(cell.source, is_upper_bound ? below : below.complement());
}

std::optional<Word> ResidualWriter::constant_of(TermId id) const {
    const Term& term = code_.terms[id];
    return term.arity == 0 && code_.is_constant(term.source) ? std::optional(code_.constant_in(term.source))
                                                             : std::nullopt;
}

TermId ResidualWriter::folded(TermId id, const Residual& residual) {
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
        return constant(arithmetic_.apply(term.op, values));
    }
    if (const std::optional<TermId> operand = settled_extreme(term, residual)) {
        return *operand;
    }
    return uses_cells_ ? with_offsets_joined(term) : code_.terms.add(term);
}

/// The operand that is the minimum or maximum whatever the graph.
std::optional<TermId> ResidualWriter::settled_extreme(const Term& term, const Residual& residual) const {
    const auto integers_in = [&](TermId id) {
        const Term& side = code_.terms[id];
        const std::optional<WordRange> values = side.arity == 0 ? values_in(side.source, residual) : std::nullopt;
        return values && tag_of(values->lowest) == Tag::small_integer ? values : std::nullopt;
    };
    for (std::size_t low = 0; low < 2 && is_among(term.op, {Operator::minimum, Operator::maximum}); ++low) {
        const std::optional<WordRange> lower = integers_in(term.operands[low]);
        const std::optional<WordRange> upper = integers_in(term.operands[1 - low]);
        if (lower && upper && lower->highest() <= upper->lowest) {
            return term.operands[term.op == Operator::minimum ? low : 1 - low];
        }
    }
    return {};
}

/// `x - 1 + 1` is `x`, however integers wrap.
TermId ResidualWriter::with_offsets_joined(const Term& term) {
    const auto offset_of = [&](const Term& sum) -> std::optional<std::int64_t> {
        const bool is_sum = sum.arity == 2 && (sum.op == Operator::add || sum.op == Operator::subtract);
        const std::optional<Word> word = is_sum ? constant_of(sum.operands[1]) : std::nullopt;
        if (!word || tag_of(*word) != Tag::small_integer || std::abs(integer_of(*word)) > largest_joined_offset) {
            return {};
        }
        return sum.op == Operator::add ? integer_of(*word) : -integer_of(*word);
    };
    std::optional<std::int64_t> offset = offset_of(term);
    if (!offset) {
        return code_.terms.add(term);
    }
    TermId base = term.operands[0];
    if (const std::optional<std::int64_t> inner = offset_of(code_.terms[base])) {
        *offset += *inner;
        base = code_.terms[base].operands[0];
    }
    if (*offset == 0 && is_defined(base)) {
        return base;
    }
    const TermId addend = code_.terms.add({.source = code_.constant(integer_word(*offset))});
    return code_.terms.add({.arity = 2, .op = Operator::add, .operands = {base, addend}});
}

bool ResidualWriter::is_defined(TermId id) const {
    const Term& term = code_.terms[id];
    if (term.arity == 0) {
        return values_in(term.source) && tag_of(values_in(term.source)->lowest) != Tag::special;
    }
    const bool is_division = term.op == Operator::divide || term.op == Operator::modulo;
    const std::optional<Word> divisor = is_division ? constant_of(term.operands[1]) : std::nullopt;
    const bool is_total = is_division ? divisor && tag_of(*divisor) == Tag::small_integer && integer_of(*divisor) > 0
                                      : term.op <= Operator::if_then_else && term.op != Operator::shift_left &&
                                            term.op != Operator::shift_right;
    return is_total && std::all_of(term.operands.begin(), term.operands.begin() + term.arity,
                                   [&](TermId operand) { return is_defined(operand); });
}

bool ResidualWriter::cannot_fail(const Op& op) const {
    return op.code == Opcode::compute && uses_cells_ && (op.set != 0 || is_defined(op.index));
}

}  // namespace graft::engine
