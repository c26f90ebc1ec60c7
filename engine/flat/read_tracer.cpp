#include "engine/flat/read_tracer.hpp"

#include "engine/graph/edge_list.hpp"

namespace graft::engine {

void ReadTracer::trace(std::span<const CommandId> commands, IndexSet& reads) {
    passing_.clear();
    failures_.clear();
    for (const CommandId id : commands) {
        sort_by_guards(id, reads);
    }
    rule_out_failures(reads);
    const auto add = [&](FieldId field) { reads.add(field); };
    for (const CommandId id : passing_) {
        const Command& command = source_.commands[id];
        std::ranges::for_each(command.guards, add, &Guard::field);
        if (!trace_plan(command, reads)) {
            work += std::ssize(command.reads) + std::ssize(command.writes);
            std::ranges::for_each(command.reads, add);
            std::ranges::for_each(command.writes, add);
        }
    }
}

void ReadTracer::sort_by_guards(CommandId id, const IndexSet& reads) {
    const std::size_t first = failures_.size();
    for (const Guard& guard : source_.commands[id].guards) {
        ++work;
        if (source_.holds(guard, workspace_.graph)) {
            continue;
        }
        if (reads.contains(guard.field)) {
            failures_.resize(first);
            return;
        }
        failures_.push_back({id, guard.field});
    }
    if (failures_.size() == first) {
        passing_.push_back(id);
    }
}

void ReadTracer::rule_out_failures(IndexSet& reads) {
    while (!failures_.empty()) {
        work += std::ssize(failures_);
        FieldId best = failures_.front().field;
        for (const Failure& failure : failures_) {
            best = ++votes_[failure.field] > votes_[best] ? failure.field : best;
        }
        reads.add(best);
        for (const auto [command, field] : failures_) {
            votes_[field] = 0;
            is_ruled_out_[command] |= field == best ? 1 : 0;
        }
        const auto rest = std::partition(failures_.begin(), failures_.end(),
                                         [&](Failure one) { return is_ruled_out_[one.command] == 0; });
        std::for_each(rest, failures_.end(), [&](Failure one) { is_ruled_out_[one.command] = 0; });
        failures_.erase(rest, failures_.end());
    }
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
