#include "engine/flat/residual_writer.hpp"

#include <algorithm>

namespace graft::engine {
namespace {

template <typename Item>
bool is_among(Item item, std::initializer_list<Item> items) {
    return std::ranges::count(items, item) != 0;
}

Op within(Register source, WordRange range) {
    return {.code = Opcode::within, .a = source, .set = range.lowest, .clear = range.span};
}

}  // namespace

ResidualWriter::ResidualWriter(PlanContext& context, bool uses_cells)
    : code_(context.code), layout_(context.layout), terms_(context, uses_cells), uses_cells_(uses_cells) {}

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

bool ResidualWriter::write(Op op, Residual& residual) {
    if (op.code == Opcode::compute) {
        return write_computation(op, residual);
    }
    if (op.code == Opcode::holds) {
        return write_test(terms_.folded(op.index, residual), true, residual);
    }
    const std::optional<Register> cell = is_among(op.code, {Opcode::out, Opcode::has, Opcode::lacks})
                                             ? cell_of(residual.name(op.a), op.label, residual)
                                             : std::nullopt;
    if (cell && op.code == Opcode::out) {
        residual.names[static_cast<std::size_t>(op.b)] = *cell;
        return terms_.values_in(*cell) || keep(within(*cell, layout_.cells[code_.cell_in(*cell)].values), residual);
    }
    rename(op, residual);
    if (cell && (terms_.values_in(*cell) || (terms_.values_in(op.b) && terms_.values_in(op.b)->lowest != nothing))) {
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
    if (op.a >= 0 && tested.span == 0 && tag_of(tested.lowest) == Tag::small_integer) {
        if (const std::optional<bool> can_hold = test_operand_instead(op.a, tested.lowest, residual)) {
            return *can_hold;
        }
    }
    std::optional<WordRange> left = tested.span == 0 ? std::optional(tested) : std::nullopt;
    if (const std::optional<WordRange> values = terms_.values_in(op.a, residual)) {
        if (tested.covers(*values) || tested.complement().covers(*values)) {
            return tested.covers(*values);
        }
        if (!tested.contains(values->lowest) || !tested.contains(values->highest())) {
            left = values->narrowed(tested);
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

std::optional<std::size_t> ResidualWriter::unused_computation(Register computed, Tag tag, const Plan& plan) const {
    const auto found = std::find_if_not(plan.rbegin(), plan.rend(), [&](const Instruction& step) {
        const Op& op = step.op;
        if (is_among(op.code, {Opcode::compute, Opcode::holds})) {
            return (op.code == Opcode::holds || op.b != computed) && !terms_.reads(op.index, computed);
        }
        if (is_among(op.code, {Opcode::same, Opcode::differ, Opcode::below})) {
            return op.a != computed && op.b != computed;
        }
        return op.code == Opcode::has_tag ? op.a != computed || (op.set & tag_bit(tag)) != 0
                                          : op.code == Opcode::within && op.a != computed;
    });
    const bool is_found = found != plan.rend() && found->op.code == Opcode::compute && found->op.b == computed;
    return is_found ? std::optional<std::size_t>(plan.rend() - found - 1) : std::nullopt;
}

std::optional<TermFolder::Preimage> ResidualWriter::preimage(Register computed, Word value, const Residual& residual) {
    if (const std::optional<std::size_t> place = unused_computation(computed, tag_of(value), residual.plan)) {
        return terms_.preimage(residual.plan[*place].op.index, value, residual);
    }
    const auto outer = std::ranges::find(residual.outer_computations, computed, &std::pair<Register, TermId>::first);
    return outer != residual.outer_computations.end() ? terms_.preimage(outer->second, value, residual) : std::nullopt;
}

/// Turns `index = (i + 1) % 5; index == 2` into a test of `i`, so that the branches for the elements of an array do not
/// each compute the index. Empty if it cannot.
std::optional<bool> ResidualWriter::test_operand_instead(Register computed, Word value, Residual& residual) {
    Plan& plan = residual.plan;
    const std::optional<TermFolder::Preimage> operand = preimage(computed, value, residual);
    if (!operand) {
        return {};
    }
    if (const std::optional<std::size_t> place = unused_computation(computed, tag_of(value), plan)) {
        const auto is_implied = [&](const Instruction& step) {
            return step.op.code == Opcode::has_tag && step.op.a == computed;
        };
        const auto rest = plan.erase(plan.begin() + static_cast<std::ptrdiff_t>(*place));
        plan.erase(std::remove_if(rest, plan.end(), is_implied), plan.end());
    }
    std::ranges::replace(residual.names, computed, code_.constant(value));
    return operand->values && write_range_test(within(operand->cell, *operand->values), residual);
}

std::optional<bool> ResidualWriter::outcome(const Op& op) const {
    const Word lowest = terms_.values_in(op.a).value_or(WordRange{nothing}).lowest;
    switch (op.code) {
        case Opcode::bits:
            return (op.set | op.clear) == 0 ? std::optional(true) : std::nullopt;
        case Opcode::is_type:
            if (!code_.is_constant(op.a)) {
                return {};
            }
            return is_node(lowest) && code_.type_sets[op.index].test(layout_.start_types[lowest]);
        case Opcode::has_tag:
            if (!terms_.values_in(op.a)) {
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
    op.index = terms_.folded(op.index, residual);
    const Term term = code_.terms[op.index];
    if (term.arity == 0 && terms_.is_defined(op.index)) {
        residual.names[static_cast<std::size_t>(op.b)] = term.source;
        return true;
    }
    if (terms_.constant_of(op.index) == nothing && op.set == 0) {
        return false;
    }
    op.b = bind(residual, op.b);
    residual.plan.push_back({op});
    return true;
}

/// The test must have the value `wanted`; an undefined one has neither.
bool ResidualWriter::write_test(TermId test, bool wanted, Residual& residual) {
    const Term term = code_.terms[test];
    if (const std::optional<Word> value = terms_.constant_of(test)) {
        return terms_.is_true(*value) == wanted && tag_of(*value) == Tag::boolean;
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
    split_test(terms_.folded(op.index, residual), true, residual, results);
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
        return side.arity == 0 && !terms_.constant_of(id) && terms_.values_in(side.source) &&
               tag_of(terms_.values_in(side.source)->lowest) == Tag::small_integer;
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
    const bool is_mirrored = terms_.constant_of(comparison.operands[0]).has_value();
    const Term& cell = code_.terms[comparison.operands[is_mirrored ? 1 : 0]];
    const std::optional<Word> bound = terms_.constant_of(comparison.operands[is_mirrored ? 0 : 1]);
    const std::optional<WordRange> values = cell.arity == 0 ? terms_.values_in(cell.source) : std::nullopt;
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

std::optional<WordRange> ResidualWriter::values_decided_by_cell(Register source, Word example,
                                                                const Residual& residual) {
    if (source < 0) {
        return terms_.values_in(source, residual);
    }
    return preimage(source, example, residual) ? std::optional(WordRange::between(0, nothing)) : std::nullopt;
}

bool ResidualWriter::cannot_fail(const Op& op) const {
    return op.code == Opcode::compute && uses_cells_ && (op.set != 0 || terms_.is_defined(op.index));
}

}  // namespace graft::engine
