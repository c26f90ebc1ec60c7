#include "engine/flat/read_tracer.hpp"

#include "engine/graph/edge_list.hpp"

namespace graft::engine {

void ReadTracer::trace(const Command& command, IndexSet& reads) {
    if (trace_guards(command, reads) || trace_plan(command, reads)) {
        return;
    }
    for (const FieldSet* fields : {&command.reads, &command.writes}) {
        work += std::ssize(*fields);
        std::ranges::for_each(*fields, [&](FieldId field) { reads.add(field); });
    }
}

bool ReadTracer::trace_guards(const Command& command, IndexSet& reads) {
    const Guard* culprit = nullptr;
    for (const Guard& guard : command.guards) {
        ++work;
        if (source_.holds(guard, workspace_.graph)) {
            continue;
        }
        if (reads.contains(guard.field)) {
            return true;
        }
        // A program counter is likely to rule out other commands too.
        if (culprit == nullptr || source_.fields[guard.field].moves > source_.fields[culprit->field].moves) {
            culprit = &guard;
        }
    }
    for (const Guard& guard : culprit != nullptr ? std::span(culprit, 1) : std::span(command.guards)) {
        reads.add(guard.field);
    }
    return culprit != nullptr;
}

bool ReadTracer::trace_plan(const Command& command, IndexSet& reads) {
    const Code& code = workspace_.program.code;
    workspace_.evaluator.failure.reset();
    for (const Instruction& instruction : std::span(*command.plan).first(command.plan->size() - 1)) {
        work += 2;
        if (!trace_operation(instruction.op, reads)) {
            return false;
        }
        const bool holds = workspace_.matcher.run_alone(instruction.op);
        // Whether an undefined operation is an error depends on the tests after it.
        if (workspace_.evaluator.failure || !holds) {
            return !workspace_.evaluator.failure;
        }
    }
    const RuleCode& rule = code.rules[command.rule_code];
    for (std::span<const Register> records = rule.inner_records; !records.empty();) {
        const Effect& effect = code.effects[code.constant_in(records.back())];
        if (!trace_effect(effect, records.last(effect.width + 1), reads)) {
            return false;
        }
        records = records.first(records.size() - effect.width - 1);
    }
    return trace_effect(code.effects[rule.top_effect], rule.top_record, reads);
}

bool ReadTracer::trace_operation(const Op& op, IndexSet& reads) {
    trace_register(op.a, reads);
    trace_register(op.b, reads);
    switch (op.code) {
        case Opcode::compute:
        case Opcode::holds:
            trace_term(op.index, reads);
            return true;
        case Opcode::out:
        case Opcode::has:
        case Opcode::lacks:
            return trace_edge(op.a, op.label, reads);
        case Opcode::look_up:
            return op.set != 0;
        case Opcode::bits:  // With a known node, it is a guard.
            return workspace_.program.code.is_constant(op.a);
        case Opcode::type_of:
        case Opcode::copy:
        case Opcode::is_type:
        case Opcode::has_tag:
        case Opcode::in_list:
        case Opcode::same:
        case Opcode::differ:
        case Opcode::within:
        case Opcode::below:
            return true;
        default:
            return false;
    }
}

bool ReadTracer::trace_effect(const Effect& effect, std::span<const Register> record, IndexSet& reads) {
    std::ranges::for_each(record, [&](Register source) { trace_register(source, reads); });
    const auto is_traced = [&](const Effect::EdgeChange& change) {
        return !change.has_label_slot &&
               trace_edge(record[static_cast<std::size_t>(change.source)], change.label, reads);
    };
    return std::ranges::all_of(effect.erased_edges, is_traced) && std::ranges::all_of(effect.created_edges, is_traced);
}

/// It follows a cell, and a static edge if the node has no second one of that label.
bool ReadTracer::trace_edge(Register source, LabelId label, IndexSet& reads) {
    const Layout& layout = workspace_.graph.layout();
    const Word node = workspace_.evaluator.registers()[source];
    if (!is_node(node)) {
        return false;
    }
    if (const CellId cell = layout.labels[label].has_cells ? layout.cells.at(node_of(node), label) : Cells::none;
        cell != Cells::none) {
        reads.add(cell);
        return true;
    }
    return layout.is_static(node_of(node), label) && with_label(layout.static_out.of(node_of(node)), label).size() <= 1;
}

void ReadTracer::trace_register(Register source, IndexSet& reads) {
    if (const Code& code = workspace_.program.code; source < 0 && !code.is_constant(source)) {
        reads.add(code.cell_in(source));
    }
}

void ReadTracer::trace_term(TermId id, IndexSet& reads) {
    const Term& term = workspace_.program.code.terms[id];
    ++work;
    if (term.arity == 0) {
        trace_register(term.source, reads);
    }
    for (const TermId operand : std::span(term.operands).first(term.arity)) {
        trace_term(operand, reads);
    }
}

}  // namespace graft::engine
