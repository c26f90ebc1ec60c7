#include "engine/match/plan_writer.hpp"

#include <algorithm>
#include <numeric>

#include "engine/graph/edge_list.hpp"
#include "engine/match/terms.hpp"

namespace graft::engine {
namespace {

bool is_variable(const std::optional<Expression>& expression) {
    return expression && expression->kind == Expression::Kind::variable;
}

std::optional<NodeTable> make_node_table(LabelId label, const TypeSet& types, PlanContext& context) {
    constexpr double most_nodes_per_key = 16;
    const Layout& layout = context.layout;
    const auto mobile = std::span(layout.start_types).subspan(layout.permanent);
    if (layout.labels[label].bit != 0 ||
        types.intersects(layout.labels[label].dynamic_sources | context.footprint.created_types) ||
        std::ranges::any_of(mobile, [&](TypeId type) { return types.test(type); })) {
        return {};
    }
    std::vector<Case> table;
    for (NodeId node = 0; node < layout.permanent; ++node) {
        for (const Word edge :
             types.test(layout.start_types[node]) ? with_label(layout.static_out.of(node), label) : Edges()) {
            table.push_back({end_of(edge), node});
        }
    }
    std::sort(table.begin(), table.end());
    double keys = 0;
    for (std::size_t index = 0; index < table.size(); ++index) {
        keys += index == 0 || table[index].key != table[index - 1].key ? 1 : 0;
    }
    const auto nodes = static_cast<double>(table.size());
    if (table.empty() || nodes > most_nodes_per_key * keys) {
        return {};
    }
    context.code.tables.push_back(std::move(table));
    return NodeTable{static_cast<std::uint32_t>(context.code.tables.size() - 1), nodes / keys};
}

}  // namespace

PlanWriter::PlanWriter(PlanContext& context, const Rule& rule, Register first_free)
    : bindings(rule.variables.size()), context_(context), rule_(rule), next_register_(first_free) {
    for (const Variable& variable : rule.variables) {
        types_.push_back(context.vocabulary.types_of(variable));
    }
}

bool PlanWriter::is_bound(const Expression& expression) const {
    if (expression.kind == Expression::Kind::variable) {
        return is_bound(expression.variable);
    }
    return std::ranges::all_of(expression.operands, [&](const Expression& operand) { return is_bound(operand); });
}

std::optional<NodeTable> PlanWriter::table_for(const Edge& edge) const {
    const bool is_to_node =
        is_variable(edge.target) && rule_.variables[edge.target->variable].kind != Variable::Kind::value;
    // A constant is no reason to start there, except that the specialiser looks it up once and for all.
    const bool is_moot =
        edge.target && edge.target->kind == Expression::Kind::constant && (!context_.layout.is_flat || plan.empty());
    if (!edge.target || is_to_node || is_moot || !edge.label.is_plain() || edge.label.kind != LabelKind::edge ||
        compares_values_by_terms) {
        return {};
    }
    const LabelId label = context_.vocabulary.label(edge.label.kind, edge.label.names[0]);
    const auto [entry, is_new] = context_.code.node_tables.try_emplace({label, types_[edge.source]});
    if (is_new) {
        entry->second = make_node_table(label, types_[edge.source], context_);
    }
    return entry->second;
}

Register PlanWriter::fresh_register() {
    context_.code.registers = std::max(context_.code.registers, next_register_ + 1);
    return next_register_++;
}

TermId PlanWriter::term(const Expression& expression) {
    const auto register_of = [&](VariableId variable) {
        if (!is_bound(variable)) {
            throw InputError(rule_.place, "in rule " + rule_.name + ", nothing gives a value to the variable '" +
                                              rule_.variables[variable].name + "'");
        }
        return *bindings[variable];
    };
    return compile_term(expression, register_of, context_.code, context_.constants, context_.grammar.settings.algebra);
}

Register PlanWriter::operand(const Expression& expression) {
    return operand(term(expression));
}

Register PlanWriter::operand(TermId term) {
    if (context_.code.terms[term].arity == 0) {
        return context_.code.terms[term].source;
    }
    const Register result = fresh_register();
    write({.code = Opcode::compute, .b = result, .index = term});
    return result;
}

Register PlanWriter::stored_operand(const Expression& target) {
    const Register result = operand(target);
    if (may_store_undefined(context_.grammar, target)) {
        plan.back().op.set = 1;
    }
    return result;
}

Register PlanWriter::label_of_edge(const Edge& edge) {
    if (edge.label.is_plain()) {
        return context_.code.constant(label_word(context_.vocabulary.label(edge.label.kind, edge.label.names[0])));
    }
    return wildcard_labels_.at(&edge);
}

void PlanWriter::write(const Op& op, std::vector<Plan> subplans) {
    plan.push_back({op, std::move(subplans)});
}

void PlanWriter::unify(VariableId variable, Register source, std::optional<LabelId> found_by, bool backwards) {
    if (is_bound(variable)) {
        if (*bindings[variable] != source) {
            write({.code = Opcode::same, .a = *bindings[variable], .b = source});
        }
        return;
    }
    const Variable& declared = rule_.variables[variable];
    const LabelFootprint* label = found_by ? &context_.footprint.labels[*found_by] : nullptr;
    if (declared.kind == Variable::Kind::node) {
        const bool is_certain = label != nullptr && (backwards || label->target_tags == tag_bit(Tag::node)) &&
                                (backwards ? label->sources : label->targets).is_subset_of(types_[variable]);
        if (!is_certain) {
            write({.code = Opcode::is_type, .a = source, .index = context_.code.type_sets.add(types_[variable])});
        }
    } else if (declared.kind == Variable::Kind::value) {
        const TagSet tags = tags_of(declared.sort);
        if (label == nullptr || (label->target_tags & ~tags) != 0) {
            write({.code = Opcode::has_tag, .a = source, .set = tags});
        }
    }
    bind(variable, source);
}

void PlanWriter::bind(VariableId variable, Register source) {
    bindings[variable] = source;
    if (rule_.injective && rule_.variables[variable].kind == Variable::Kind::node) {
        for (const VariableId other : distinct) {
            if (other != variable && is_bound(other) && types_[other].intersects(types_[variable])) {
                write({.code = Opcode::differ, .a = *bindings[other], .b = source});
            }
        }
    }
}

void PlanWriter::write_scan(VariableId node) {
    std::vector<Word> types;
    for_each_member(types_[node], [&](TypeId type) {
        if (context_.footprint.start_nodes[type] != 0 || context_.footprint.created_types.test(type)) {
            types.push_back(type);
        }
    });
    const Register found = fresh_register();
    write({.code = Opcode::scan, .b = found, .index = context_.code.lists.add(types)});
    bind(node, found);
}

void PlanWriter::write_label_scan(VariableId label, const LabelPattern& pattern) {
    const Register found = fresh_register();
    write(
        {.code = Opcode::each_of, .b = found, .index = context_.code.lists.add(context_.vocabulary.words_of(pattern))});
    bind(label, found);
}

void PlanWriter::write_bits(Register node, std::uint64_t set, std::uint64_t clear) {
    Op* last = plan.empty() ? nullptr : &plan.back().op;
    if (last == nullptr ||
        !((last->code == Opcode::bits && last->a == node) || (last->code == Opcode::scan && last->b == node)) ||
        ((last->set | set) & (last->clear | clear)) != 0) {
        write({.code = Opcode::bits, .a = node});
        last = &plan.back().op;
    }
    last->set |= set;
    last->clear |= clear;
}

void PlanWriter::write_edge(const Edge& edge) {
    if (edge.label.kind == LabelKind::type) {
        write_type_test(edge);
    } else if (edge.label.is_plain()) {
        write_plain_edge(edge, context_.vocabulary.label(edge.label.kind, edge.label.names[0]));
    } else {
        write_wildcard(edge);
    }
}

std::uint8_t PlanWriter::among(LabelId label, VariableId source) const {
    const LabelLayout& kept = context_.layout.labels[label];
    const bool is_static = kept.static_sources.intersects(types_[source]);
    return (is_static ? among_static : 0) | (kept.has_cells ? among_cells : 0) |
           (!is_static || kept.dynamic_sources.intersects(types_[source]) ? among_dynamic : 0);
}

void PlanWriter::write_plain_edge(const Edge& edge, LabelId label) {
    const bool backwards = !is_bound(edge.source);
    const std::optional<NodeTable> table = backwards ? table_for(edge) : std::nullopt;
    const Register near = backwards ? operand(*edge.target) : *bindings[edge.source];
    if (table) {
        const Register found = fresh_register();
        write({.code = Opcode::look_up,
               .a = near,
               .b = found,
               .index = table->table,
               .set = table->nodes_per_key == 1 ? 1U : 0U});
        return bind(edge.source, found);
    }
    if (const LabelLayout& kept = context_.layout.labels[label]; kept.bit != 0) {
        write_bits(near, kept.bit, 0);
        if (backwards) {
            unify(edge.source, near);
        } else if (is_variable(edge.target)) {
            unify(edge.target->variable, near);
        } else if (edge.target) {  // A loop never ends in a value.
            write({.code = Opcode::same, .a = near, .b = operand(*edge.target)});
        }
        return;
    }

    Op op{.among = among(label, edge.source), .label = static_cast<std::uint16_t>(label), .a = near};
    if (!backwards && (!edge.target || is_bound(*edge.target))) {
        op.code = Opcode::has;
        op.b = edge.target ? operand(*edge.target) : context_.code.constant(nowhere);
        write(op);
        return;
    }
    op.code = backwards ? Opcode::in : Opcode::out;
    op.b = fresh_register();
    write(op);
    context_.layout.labels[label].followed_backwards |= backwards;
    unify(backwards ? edge.source : edge.target->variable, op.b, label, backwards);
}

void PlanWriter::follow_backwards(const LabelPattern& pattern) {
    for (const Word word : context_.vocabulary.words_of(pattern)) {
        context_.layout.labels[label_in(word)].followed_backwards = true;
    }
}

void PlanWriter::write_wildcard(const Edge& edge) {
    const bool backwards = !is_bound(edge.source);
    const Op op{.code = backwards ? Opcode::any_in : Opcode::any_out,
                .a = backwards ? operand(*edge.target) : *bindings[edge.source],
                .b = fresh_register(),
                .c = fresh_register()};
    write(op);
    write({.code = Opcode::in_list,
           .a = op.c,
           .index = context_.code.lists.add(context_.vocabulary.words_of(edge.label))});
    wildcard_labels_[&edge] = op.c;
    if (edge.label.variable) {
        unify(*edge.label.variable, op.c);
    }
    if (backwards) {
        follow_backwards(edge.label);
        unify(edge.source, op.b);
    } else if (is_variable(edge.target)) {
        unify(edge.target->variable, op.b);
    } else if (edge.target) {
        write({.code = Opcode::same, .a = op.b, .b = operand(*edge.target)});
    }
}

void PlanWriter::write_type_test(const Edge& edge) {
    const Register node = *bindings[edge.source];
    write({.code = Opcode::is_type,
           .a = node,
           .index = context_.code.type_sets.add(context_.vocabulary.types_of(edge.label))});
    if (edge.label.variable) {
        const Register type = fresh_register();
        write({.code = Opcode::type_of, .a = node, .b = type});
        unify(*edge.label.variable, type);
    }
}

void PlanWriter::write_path(const PathEdge& edge) {
    const bool backwards = !is_bound(edge.source);
    PathAutomaton automaton;
    automaton.moves.resize(2);
    add_moves(edge.path, 0, 1, backwards, automaton);
    const Register end = fresh_register();
    write({.code = Opcode::path,
           .a = *bindings[backwards ? edge.target : edge.source],
           .b = end,
           .index = context_.code.automata.add(automaton)});
    unify(backwards ? edge.source : edge.target, end);
}

void PlanWriter::add_moves(const Path& path, std::uint32_t from, std::uint32_t to, bool backwards,
                           PathAutomaton& automaton) {
    using Move = PathAutomaton::Move;
    const auto new_state = [&] {
        automaton.moves.emplace_back();
        return static_cast<std::uint32_t>(automaton.moves.size() - 1);
    };
    const auto move_freely = [&](std::uint32_t source, std::uint32_t target) {
        automaton.moves[source].push_back({.to = target});
    };
    switch (path.kind) {
        case Path::Kind::empty:
            move_freely(from, to);
            break;
        case Path::Kind::label: {
            Move move{.kind = path.label.kind == LabelKind::type ? Move::Kind::type : Move::Kind::flag,
                      .to = to,
                      .words = context_.code.lists.add(context_.vocabulary.words_of(path.label)),
                      .has_variable = path.label.variable.has_value(),
                      .variable = path.label.variable ? *bindings[*path.label.variable] : 0};
            if (path.label.kind == LabelKind::edge) {
                move.kind = backwards ? Move::Kind::backwards : Move::Kind::forwards;
            }
            if (move.kind == Move::Kind::backwards) {
                follow_backwards(path.label);
            }
            automaton.moves[from].push_back(move);
            break;
        }
        case Path::Kind::sequence:
            for (std::size_t index = 0, count = path.operands.size(); index < count; ++index) {
                const std::uint32_t next = index + 1 == count ? to : new_state();
                add_moves(path.operands[backwards ? count - 1 - index : index], from, next, backwards, automaton);
                from = next;
            }
            break;
        case Path::Kind::choice:
        case Path::Kind::inverse:
            for (const Path& operand : path.operands) {
                add_moves(operand, from, to, backwards != (path.kind == Path::Kind::inverse), automaton);
            }
            break;
        case Path::Kind::star:
        case Path::Kind::plus: {
            const std::uint32_t before = new_state();
            const std::uint32_t after = new_state();
            move_freely(from, path.kind == Path::Kind::star ? after : before);
            add_moves(path.operands.front(), before, after, backwards, automaton);
            move_freely(after, before);
            move_freely(after, to);
            break;
        }
    }
}

/// A short range with known ends becomes a list, which the specialiser understands.
void PlanWriter::write_range(const Expression& test) {
    constexpr Word longest_list = 4096;
    const Register first = operand(test.operands[1]);
    const Register last = operand(test.operands[2]);
    const Register chosen = fresh_register();
    Code& code = context_.code;
    const auto is_known = [&](Register end) {
        return code.is_constant(end) && tag_of(code.constant_in(end)) == Tag::small_integer;
    };
    if (is_known(first) && is_known(last) && code.constant_in(last) - code.constant_in(first) < longest_list) {
        std::vector<Word> values(code.constant_in(last) - code.constant_in(first) + 1);
        std::iota(values.rbegin(), values.rend(), code.constant_in(first));  // The matcher starts at the back.
        write({.code = Opcode::each_of, .b = chosen, .index = code.lists.add(values)});
    } else {
        write({.code = Opcode::range, .a = first, .b = chosen, .c = last});
    }
    bind(test.operands[0].variable, chosen);
}

void PlanWriter::write_test(const Expression& test) {
    if (test.kind == Expression::Kind::operation && test.op == Operator::within && !is_bound(test)) {
        return write_range(test);
    }
    const bool is_comparison =
        test.kind == Expression::Kind::operation && (test.op == Operator::equal || test.op == Operator::not_equal);
    if (!is_bound(test)) {
        const std::size_t open = is_bound(test.operands[0]) ? 1 : 0;
        unify(test.operands[open].variable, operand(test.operands[1 - open]));
        return;
    }
    const auto is_compared_as_word = [&](const Expression& side) {
        if (side.kind != Expression::Kind::variable) {
            return false;
        }
        const Variable& variable = rule_.variables[side.variable];
        return variable.kind != Variable::Kind::value || (variable.sort != Sort::real && !compares_values_by_terms &&
                                                          context_.grammar.settings.algebra != Algebra::point);
    };
    if (is_comparison && std::ranges::any_of(test.operands, is_compared_as_word)) {
        write({.code = test.op == Operator::equal ? Opcode::same : Opcode::differ,
               .a = operand(test.operands[0]),
               .b = operand(test.operands[1])});
    } else {
        write({.code = Opcode::holds, .index = term(test)});
    }
}

void PlanWriter::write_negation(Plan negated) {
    Instruction test = negation_of(std::move(negated));
    if (test.op.code == Opcode::bits) {
        write_bits(test.op.a, test.op.set, test.op.clear);
    } else {
        plan.push_back(std::move(test));
    }
}

Instruction negation_of(Plan plan) {
    Op only = plan.size() == 1 ? plan.front().op : Op{};
    if (only.code == Opcode::bits && std::has_single_bit(only.set | only.clear)) {
        std::swap(only.set, only.clear);
        return {only};
    }
    if (only.code == Opcode::within) {
        const WordRange others = WordRange{only.set, only.clear}.complement();
        return {{.code = Opcode::within, .a = only.a, .set = others.lowest, .clear = others.span}};
    }
    if (only.code == Opcode::has || only.code == Opcode::same) {
        only.code = only.code == Opcode::has ? Opcode::lacks : Opcode::differ;
        return {only};
    }
    plan.emplace_back();
    return {{.code = Opcode::none}, {std::move(plan)}};
}

}  // namespace graft::engine
