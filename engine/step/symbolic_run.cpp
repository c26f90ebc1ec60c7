#include "engine/step/symbolic_run.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace graft::engine {
namespace {

/// Describing a longer list would cost more than most steps do.
constexpr std::size_t longest_remembered_list = 48;
/// A run that is spoilt more often than this gets no symbols at all.
constexpr unsigned most_symbolic_runs = 4;

TypeSet mobile_types_of(const Program& program) {
    TypeSet types(program.layout.type_count);
    for (const TypeId type : program.format->mobile_types) {
        types.set(type);
    }
    return types;
}

Read variable_at(std::size_t index) {
    return {static_cast<NodeId>(index), 0, Read::Part::bits};
}

bool is_value(Word word) {
    return is_symbol(word) || (!is_node(word) && tag_of(word) < Tag::label);
}

/// It stops at a jump, since the code behind that may also be reached after another scan.
void find_first_scans(const Code& code, Address address, const TypeSet& mobile, FirstScans& scans) {
    for (const Op* op = &code.ops[address];; ++op) {
        switch (op->code) {
            case Opcode::scan:
                if (std::ranges::any_of(code.lists[op->index], [&](Word type) { return mobile.test(type); })) {
                    scans.ops.push_back(op);
                    std::ranges::for_each(code.lists[op->index], [&](Word type) { scans.types.set(type); });
                    return;
                }
                break;
            case Opcode::fork:
                for (const Word branch : code.lists[op->index]) {
                    find_first_scans(code, static_cast<Address>(branch), mobile, scans);
                }
                return;
            case Opcode::forall:
            case Opcode::record:
                break;
            default:
                if (op->code >= Opcode::choice) {
                    return;
                }
        }
    }
}

}  // namespace

FirstScans::FirstScans(const Program& program, Address plan) : types(program.layout.type_count) {
    find_first_scans(program.code, plan, mobile_types_of(program), *this);
}

SymbolicRun::SymbolicRun(Workspace& workspace, const LocalView& view)
    : workspace_(workspace),
      graph_(workspace.graph),
      view_(view),
      log_(workspace.program.layout, mobile_types_of(workspace.program)) {
    log_.intercept = [this](const Op& op) { return intercept(op); };
}

void SymbolicRun::begin(ControlState& control, unsigned repetition) {
    if (repetition == 0) {
        concrete_inputs_.clear();
    }
    is_all_concrete_ = repetition >= most_symbolic_runs;
    is_spoilt_ = false;
    facts.clear();
    symbols_.clear();
    has_symbol_.clear();
    start_ = graph_.mark();
    events_ = workspace_.events.mark();
    first_created_ = graph_.node_bound();
    earlier_failure_ = workspace_.matcher.failure;
    earlier_log_ = std::exchange(workspace_.matcher.read_log, &log_);
    workspace_.evaluator.apply_to_symbols = [this](Operator op, std::span<const Word> operands) {
        return compute(op, operands);
    };

    std::vector<Word> stack(control.stack().begin(), control.stack().end());
    for (std::size_t index = 0; index < stack.size(); ++index) {
        if (view_.becomes_symbol(stack[index]) && !is_concrete_variable(index)) {
            stack[index] = add_symbol({Symbol::Origin::variable, stack[index], variable_at(index)}, false);
        }
    }
    control.restore(control.summary(), stack);
}

void SymbolicRun::end() {
    graph_.undo(start_);
    for (std::size_t number = 0; number < symbols_.size(); ++number) {
        if (const Symbol& symbol = symbols_[number]; symbol.origin == Symbol::Origin::attribute) {
            graph_.unlink(symbol.read.node, edge_word(symbol.read.label, symbol_word(number)));
            graph_.link(symbol.read.node, edge_word(symbol.read.label, symbol.value));
        }
    }
    workspace_.events.release(events_);
    // The step that has failed is taken again, with values.
    workspace_.matcher.failure = earlier_failure_;
    workspace_.matcher.read_log = earlier_log_;
}

bool SymbolicRun::is_concrete(Read read) const {
    const auto found = has_symbol_.find(place_of(read));
    return found != has_symbol_.end() && !found->second;
}

bool SymbolicRun::is_concrete_variable(std::size_t index) const {
    return is_all_concrete_ || concrete_inputs_.contains(place_of(variable_at(index)));
}

bool SymbolicRun::match(const ControlState& position, Matcher::Wishes wishes, const FirstScans* scans, Word candidate) {
    scans_ = scans;
    candidate_ = candidate;
    log_.is_global = false;
    log_.reads.clear();
    repeated_reads_ = 0;
    workspace_.match(position, wishes);
    collect_reads(true);
    scans_ = nullptr;
    return !log_.is_global && !workspace_.evaluator.failure;
}

/// Deleting a node or an edge, and adding an edge, mean the same in any graph, so they need no read. But the graph's
/// log has only the outcome of a change of bits, and an edge that was there already is no change here.
bool SymbolicRun::apply(const Event& event, const ControlState& source, ControlState& target) {
    using Kind = WorkGraph::Edit::Kind;
    log_.is_global = false;
    const WorkGraph::Mark mark = graph_.mark();
    erase_equal_edges(event);
    workspace_.apply(event, source, target);
    collect_reads(true);
    for (const auto& [kind, node, edge] : graph_.edits_since(mark)) {
        if (kind == Kind::bits_changed) {
            log_.note_bits(node);
        } else if (kind == Kind::edge_present) {
            log_.note_edges(node, false, label_of(edge));
        } else if ((kind == Kind::edge_added || kind == Kind::edge_removed) &&
                   !workspace_.program.format->labels[label_of(edge)].only_nodes) {
            if (!is_created(node)) {
                has_symbol_.try_emplace(place_of({node, static_cast<std::uint16_t>(label_of(edge))}), false);
            }
            // Two symbols in one set could stand for the same value.
            if (const Edges edges = with_label(graph_.out(node), label_of(edge)); edges.size() > 1) {
                std::ranges::for_each(edges, [&](Word other) { require_value(end_of(other)); });
            }
        }
    }
    collect_reads(true);
    return !log_.is_global && !workspace_.evaluator.failure;
}

/// The rule may name the value of an edge by another word than the one that the graph has for it.
void SymbolicRun::erase_equal_edges(const Event& event) {
    for_each_record(
        workspace_.program.code, workspace_.events.records(event), [&](const Effect& effect, const Word* record) {
            for (const Effect::EdgeChange& change : effect.erased_edges) {
                if (change.is_flag || !is_value(record[change.target])) {
                    continue;
                }
                const NodeId node = node_of(record[change.source]);
                const LabelId label = change.has_label_slot ? label_in(record[change.label_slot]) : change.label;
                const Edges edges = with_label(graph_.out(node), label);
                const auto found = std::ranges::find_if(
                    edges, [&](Word edge) { return are_same(end_of(edge), record[change.target]); });
                if (found != edges.end()) {
                    graph_.remove_edge(node, *found);
                }
            }
        });
}

std::optional<bool> SymbolicRun::intercept(const Op& op) {
    if (log_.reads.size() == repeated_reads_) [[likely]] {
        log_.reads.clear();
        repeated_reads_ = 0;
    } else {
        collect_reads(true);
    }
    const Word* const registers = workspace_.evaluator.registers();
    const Word a = registers[op.a];
    switch (op.code) {
        case Opcode::scan:
            if (scans_ != nullptr && std::ranges::count(scans_->ops, &op) != 0) {
                return scan_candidate(op);
            }
            break;
        case Opcode::out:
            if ((op.among & among_dynamic) != 0) {
                note_symbolic_read(node_of(a), op.label);
            }
            break;
        case Opcode::has:
        case Opcode::lacks:
            if (const std::optional<bool> has = has_edge(op)) {
                repeated_reads_ = 0;
                return *has == (op.code == Opcode::has);
            }
            break;
        case Opcode::no_dangling:
            log_.note_all_edges(node_of(a), false);
            log_.note_all_edges(node_of(a), true);
            {
                const std::size_t count = log_.reads.size();
                collect_reads(false);
                repeated_reads_ = count;
            }
            break;
        case Opcode::same:
        case Opcode::differ:
            return are_same(a, registers[op.b]) == (op.code == Opcode::same);
        case Opcode::has_tag:
            if (is_symbol(a)) {
                return (tag_bit(tag_of(value_of(a))) & op.set) != 0;
            }
            break;
        case Opcode::range:
            require_value(registers[op.c]);
            require_value(a);
            break;
        case Opcode::below:
            require_value(registers[op.b]);
            require_value(a);
            break;
        case Opcode::look_up:
        case Opcode::path:
        case Opcode::in_list:
        case Opcode::within:
        case Opcode::switch_word:
            require_value(a);
            break;
        default:
            break;
    }
    return {};
}

bool SymbolicRun::scan_candidate(const Op& op) {
    if (candidate_ == nothing ||
        std::ranges::count(workspace_.program.code.lists[op.index], graph_.type(node_of(candidate_))) == 0) {
        return false;
    }
    if ((op.set | op.clear) != 0) {
        log_.note_bits(node_of(candidate_));
    }
    workspace_.evaluator.registers()[op.b] = candidate_;
    return (graph_.bits(node_of(candidate_)) & (op.set | op.clear)) == op.set;
}

/// Nothing if no symbol is involved.
std::optional<bool> SymbolicRun::has_edge(const Op& op) {
    const NodeId node = node_of(workspace_.evaluator.registers()[op.a]);
    const Word wanted = workspace_.evaluator.registers()[op.b];
    Edges edges;
    if ((op.among & among_dynamic) != 0) {
        note_symbolic_read(node, op.label);
        edges = with_label(graph_.out(node), op.label);
    }
    if (!is_symbol(wanted) && (edges.size() != 1 || !is_symbol(end_of(edges.front())))) {
        return {};
    }
    const Edges fixed =
        (op.among & among_static) != 0 ? with_label(graph_.layout().static_out.of(node), op.label) : Edges();
    if (edges.size() + fixed.size() > longest_remembered_list) {
        require_value(wanted);
        return {};
    }
    const auto is_wanted = [&](Word edge) { return are_same(end_of(edge), wanted); };
    return std::ranges::any_of(edges, is_wanted) || std::ranges::any_of(fixed, is_wanted);
}

void SymbolicRun::note_symbolic_read(NodeId node, LabelId label) {
    log_.note_edges(node, false, label);
    const std::size_t count = log_.reads.size();
    if (count != 0 && log_.reads.back().part == Read::Part::out && !is_created(node) &&
        !workspace_.program.format->labels[label].only_nodes) {
        introduce_symbol(log_.reads.back());
    }
    collect_reads(false);
    repeated_reads_ = count;
}

void SymbolicRun::collect_reads(bool needs_values) {
    assert(repeated_reads_ <= log_.reads.size());
    for (const Read& read : std::span(log_.reads).subspan(std::exchange(repeated_reads_, 0))) {
        const bool is_short = graph_.out(read.node).size() + graph_.in(read.node).size() <= longest_remembered_list;
        const Edges edges =
            read.part == Read::Part::bits || (is_short && !needs_values) ? Edges() : view_.edges_of(read);
        if (edges.size() > longest_remembered_list) {
            log_.is_global = true;
            continue;
        }
        for (const Word edge : needs_values ? edges : Edges()) {
            require_value(end_of(edge));
            if (is_value(end_of(edge)) && !is_created(read.node)) {
                has_symbol_.try_emplace(place_of({read.node, static_cast<std::uint16_t>(label_of(edge))}), false);
            }
        }
        if (!is_created(read.node)) {
            facts.push_back({.read = read});
        }
    }
    log_.reads.clear();
}

/// The symbol takes the value's place in the list, so that the searches under way in that list are not disturbed.
void SymbolicRun::introduce_symbol(Read read) {
    const Edges edges = view_.edges_of(read);
    if (edges.size() != 1 || !view_.becomes_symbol(end_of(edges.front()))) {
        return;
    }
    const bool is_wanted = !is_all_concrete_ && !concrete_inputs_.contains(place_of(read));
    if (has_symbol_.try_emplace(place_of(read), is_wanted).second && is_wanted) {
        const Word edge = edges.front();
        graph_.unlink(read.node, edge);
        graph_.link(read.node,
                    edge_word(read.label, add_symbol({Symbol::Origin::attribute, end_of(edge), read}, false)));
    }
}

void SymbolicRun::require_value(Word word) {
    if (!is_symbol(word)) {
        return;
    }
    is_spoilt_ = log_.is_global = true;
    std::vector<bool> is_needed(symbol_in(word) + 1);
    is_needed.back() = true;
    for (std::size_t number = is_needed.size(); number-- != 0;) {
        const Symbol& symbol = symbols_[number];
        if (is_needed[number] && symbol.origin != Symbol::Origin::computation) {
            concrete_inputs_.insert(place_of(symbol.read));
        }
        for (const Word operand : symbol.computation.operands) {
            if (is_needed[number] && is_symbol(operand)) {
                is_needed[symbol_in(operand)] = true;
            }
        }
    }
}

Word SymbolicRun::compute(Operator op, std::span<const Word> operands) {
    Computation computation{.op = op, .arity = static_cast<std::uint8_t>(operands.size())};
    std::array<Word, 3> values{};
    for (std::size_t index = 0; index < operands.size(); ++index) {
        computation.operands[index] = operands[index];
        values[index] = value_of(operands[index]);
        if (tag_of(values[index]) == Tag::special) {
            return nothing;
        }
    }
    const Word value = workspace_.evaluator.apply(op, std::span(values).first(operands.size()));
    // Most strings are only printed. An operation that cannot fail is left out unless its result is needed.
    const bool always_succeeds = tag_of(value) == Tag::string &&
                                 (op == Operator::add || op == Operator::concatenate || op == Operator::to_string);
    const Word symbol = add_symbol({Symbol::Origin::computation, value, {}, computation}, !always_succeeds);
    return tag_of(value) == Tag::boolean || value == nothing ? value : symbol;
}

bool SymbolicRun::are_same(Word left, Word right) {
    const bool holds = value_of(left) == value_of(right);
    if (left != right && (is_symbol(left) || is_symbol(right)) && is_value(left) && is_value(right)) {
        const Computation test{.kind = Computation::Kind::same_word,
                               .arity = 2,
                               .operands = {std::min(left, right), std::max(left, right)}};
        add_symbol({Symbol::Origin::computation, boolean_word(holds), {}, test}, true);
    }
    return holds;
}

Word SymbolicRun::add_symbol(const Symbol& symbol, bool is_fact) {
    if (is_fact) {
        facts.push_back({.kind = Fact::Kind::symbol, .index = static_cast<std::uint32_t>(symbols_.size())});
    }
    symbols_.push_back(symbol);
    return symbol_word(symbols_.size() - 1);
}

}  // namespace graft::engine
