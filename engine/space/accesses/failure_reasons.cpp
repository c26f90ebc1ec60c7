#include "engine/space/accesses/failure_reasons.hpp"

namespace graft::engine {

FailureReasons::FailureReasons(Workspace& workspace, AccessLog& log)
    : code_(workspace.program.code), graph_(workspace.graph), evaluator_(workspace.evaluator), log_(log) {}

bool FailureReasons::add(Address plan, std::vector<StatePart>& reads) {
    reasons_.clear();
    const bool is_known = follow(&code_.ops[plan]) == Result::fails;
    reads.insert(reads.end(), reasons_.begin(), is_known ? reasons_.end() : reasons_.begin());
    return is_known;
}

void FailureReasons::forget(std::size_t first, std::size_t last) {
    reasons_.erase(reasons_.begin() + static_cast<std::ptrdiff_t>(first),
                   reasons_.begin() + static_cast<std::ptrdiff_t>(last));
}

FailureReasons::Result FailureReasons::try_way(const Op* op, std::size_t failures) {
    const std::size_t own = reasons_.size();
    const Result result = follow(op);
    if (result == Result::holds) {
        forget(failures, own);
    }
    return result;
}

FailureReasons::Result FailureReasons::follow(const Op* op) {
    Word* const registers = evaluator_.registers();
    const std::size_t first = reasons_.size();
    Result result = Result::fails;
    switch (op->code) {
        case Opcode::emit:
        case Opcode::succeed:
            return Result::holds;
        case Opcode::require:
        case Opcode::record:
            return follow(op + 1);
        case Opcode::jump:
            return follow(&code_.ops[op->sub]);
        case Opcode::copy:
        case Opcode::compute:
            registers[op->b] = op->code == Opcode::copy ? registers[op->a] : evaluator_.value(op->index);
            log_.take_reads(reasons_);
            return op->code == Opcode::compute && registers[op->b] == nothing ? Result::unknown : follow(op + 1);
        case Opcode::fork:
            for (auto way = code_.lists[op->index].begin();
                 result == Result::fails && way != code_.lists[op->index].end(); ++way) {
                result = try_way(&code_.ops[*way], first);
            }
            return result;
        case Opcode::out:
        case Opcode::in:
        case Opcode::switch_edge:
            return follow_edges(op);
        case Opcode::scan:
            return follow_scan(op);
        case Opcode::switch_type:
            return is_node(registers[op->a]) ? follow_cases(op, graph_.type(node_of(registers[op->a])), first) : result;
        default:
            break;
    }
    result = test(op);
    if (const std::size_t last = reasons_.size();
        result == Result::holds && (result = follow(op + 1)) == Result::fails) {
        forget(first, last);
    }
    return result;
}

FailureReasons::Result FailureReasons::follow_edges(const Op* op) {
    Word* const registers = evaluator_.registers();
    const NodeId node = node_of(registers[op->a]);
    log_.add_edge_read(node, op->code == Opcode::in, op->label, reasons_);
    const std::size_t failures = reasons_.size();
    Result result = Result::fails;
    graph_.any_edge(node, op->code == Opcode::in, op->label, [&](Word edge) {
        if (op->code == Opcode::switch_edge) {
            result = follow_cases(op, end_of(edge), failures);
        } else {
            registers[op->b] = end_of(edge);
            result = try_way(op + 1, failures);
        }
        return result != Result::fails;
    });
    return result;
}

FailureReasons::Result FailureReasons::follow_scan(const Op* op) {
    log_.add_scan_read(*op, reasons_);
    const std::size_t failures = reasons_.size();
    for (const Word type : code_.lists[op->index]) {
        for (const NodeId node : graph_.nodes_of(static_cast<TypeId>(type))) {
            evaluator_.registers()[op->b] = node;
            const std::array<Op, 2> way{
                Op{.code = Opcode::bits, .a = op->b, .set = op->set, .clear = op->clear},
                Op{.code = Opcode::jump, .sub = static_cast<Address>(op + 1 - code_.ops.data())}};
            if (const Result result = try_way(way.data(), failures); result != Result::fails) {
                return result;
            }
        }
    }
    return Result::fails;
}

FailureReasons::Result FailureReasons::follow_cases(const Op* op, Word key, std::size_t failures) {
    const std::vector<Case>& table = code_.tables[op->index];
    Result result = Result::fails;
    for (auto next = std::ranges::lower_bound(table, key, {}, &Case::key);
         result == Result::fails && next != table.end() && next->key == key; ++next) {
        result = try_way(&code_.ops[next->address], failures);
    }
    return result;
}

FailureReasons::Result FailureReasons::test(const Op* op) {
    const Word* const registers = evaluator_.registers();
    const Word a = registers[op->a];
    const auto verdict = [](bool holds) { return holds ? Result::holds : Result::fails; };
    switch (op->code) {
        case Opcode::has:
        case Opcode::lacks: {
            const Word end = registers[op->b];
            end == a ? log_.add_loop_read(node_of(a), op->label, reasons_)
                     : log_.add_edge_read(node_of(a), false, op->label, reasons_);
            return verdict(graph_.any_edge(node_of(a), false, op->label, [&](Word edge) {
                return end_of(edge) == end;
            }) == (op->code == Opcode::has));
        }
        case Opcode::bits:
            if ((op->set | op->clear) != 0) {
                log_.add_flags_read(node_of(a), reasons_);
            }
            return verdict((graph_.bits(node_of(a)) & (op->set | op->clear)) == op->set);
        case Opcode::is_type:
            return verdict(is_node(a) && code_.type_sets[op->index].test(graph_.type(node_of(a))));
        case Opcode::has_tag:
            return verdict((tag_bit(tag_of(a)) & op->set) != 0 || a == undefined);
        case Opcode::same:
        case Opcode::differ:
            return verdict((a == registers[op->b]) == (op->code == Opcode::same));
        case Opcode::holds: {
            const Word value = evaluator_.value(op->index);
            log_.take_reads(reasons_);
            return value == nothing ? Result::unknown : verdict(evaluator_.is_true(value));
        }
        case Opcode::some:
        case Opcode::none: {
            const Result inner = follow(&code_.ops[op->sub]);
            return inner == Result::unknown ? inner : verdict((inner == Result::holds) == (op->code == Opcode::some));
        }
        default:
            return Result::unknown;
    }
}

}  // namespace graft::engine
