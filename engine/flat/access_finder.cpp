#include "engine/flat/access_finder.hpp"

#include <bit>
#include <numeric>

#include "engine/graph/edge_list.hpp"
#include "engine/program.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t most_access_work = 30'000'000;

}  // namespace

AccessFinder::AccessFinder(const Program& program, std::vector<Field>& fields)
    : code_(program.code), layout_(program.layout), fields_(fields), all_nodes_(layout_.permanent) {
    std::iota(all_nodes_.begin(), all_nodes_.end(), 0);
}

void AccessFinder::spend(std::size_t work) {
    work_ += work;
    if (work_ > most_access_work) {
        throw TooLarge{};
    }
}

std::optional<FieldId> AccessFinder::field_of(NodeId node, LabelId label) {
    const LabelLayout& kept = layout_.labels[label];
    if (kept.has_cells) {
        const CellId cell = layout_.cells.at(node, label);
        return cell == Cells::none ? std::nullopt : std::optional(cell);
    }
    if (kept.bit != 0 ? (layout_.changing_bits[layout_.start_types[node]] & kept.bit) == 0
                      : layout_.is_static(node, label)) {
        return {};
    }
    const auto [known, is_new] = numbers_.try_emplace(edge_word(label, node), fields_.size());
    if (is_new && kept.bit != 0) {
        fields_.push_back(
            {Field::Kind::flag, node, kept.bit, WordRange::between(boolean_word(false), boolean_word(true))});
    } else if (is_new) {
        fields_.push_back({Field::Kind::edges, node});
    }
    return known->second;
}

std::vector<NodeId> AccessFinder::nodes_in(Register source, const Candidates& candidates) const {
    if (code_.is_constant(source)) {
        const Word word = code_.constant_in(source);
        return is_node(word) ? std::vector{node_of(word)} : std::vector<NodeId>{};
    }
    const auto known = candidates.find(source);
    return known != candidates.end() ? known->second : all_nodes_;
}

void AccessFinder::add_fields(const std::vector<NodeId>& nodes, LabelId label, std::vector<FieldId>& fields) {
    spend(nodes.size());
    for (const NodeId node : nodes) {
        if (const std::optional<FieldId> field = field_of(node, label)) {
            fields.push_back(*field);
        }
    }
}

void AccessFinder::add_all_labels(const std::vector<NodeId>& nodes, std::vector<FieldId>& fields) {
    for (LabelId label = 0; label < layout_.labels.size(); ++label) {
        add_fields(nodes, label, fields);
    }
}

void AccessFinder::read_register(Register source) {
    if (source < 0 && !code_.is_constant(source)) {
        reads.push_back(code_.cell_in(source));
    }
}

void AccessFinder::read_term(TermId id) {
    const Term& term = code_.terms[id];
    if (term.arity == 0) {
        read_register(term.source);
    }
    for (std::size_t index = 0; index < term.arity; ++index) {
        read_term(term.operands[index]);
    }
}

void AccessFinder::read_bits(const std::vector<NodeId>& nodes, std::uint64_t bits) {
    for (; bits != 0; bits &= bits - 1) {
        add_fields(nodes, layout_.bit_labels[static_cast<std::size_t>(std::countr_zero(bits))], reads);
    }
}

void AccessFinder::read_path(const PathAutomaton& automaton) {
    for (const std::vector<PathAutomaton::Move>& moves : automaton.moves) {
        for (const PathAutomaton::Move& move : moves) {
            if (move.kind != PathAutomaton::Move::Kind::free && move.kind != PathAutomaton::Move::Kind::type) {
                for (const Word label : code_.lists[move.words]) {
                    add_fields(all_nodes_, label_in(label), reads);
                }
            }
        }
    }
}

void AccessFinder::read_edges(const Op& op, Candidates& candidates) {
    std::vector<NodeId> near = nodes_in(op.a, candidates);
    const bool backwards = op.code == Opcode::in;
    const std::size_t read_before = reads.size();
    add_fields(backwards ? all_nodes_ : near, op.label, reads);
    if (reads.size() != read_before) {
        return;
    }
    // The edges are static, so they say which nodes the registers can hold.
    const StaticEdges& edges = backwards ? layout_.static_in : layout_.static_out;
    if (op.code == Opcode::has && op.a >= 0 && code_.is_constant(op.b)) {
        std::erase_if(
            near, [&](NodeId node) { return !contains(edges.of(node), edge_word(op.label, code_.constant_in(op.b))); });
        candidates[op.a] = std::move(near);
    } else if (op.code == Opcode::out || backwards) {
        std::vector<NodeId> far;
        for (const NodeId node : near) {
            for (const Word edge : with_label(edges.of(node), op.label)) {
                if (is_node(end_of(edge))) {
                    far.push_back(node_of(edge));
                }
            }
        }
        spend(far.size());
        sort_distinct(far);
        candidates[op.b] = std::move(far);
    }
}

void AccessFinder::add(const Instruction& instruction, Candidates& candidates) {
    const Op& op = instruction.op;
    read_register(op.a);
    read_register(op.b);
    read_register(op.c);
    if (op.code <= Opcode::compute) {
        candidates.erase(op.b);
    }
    switch (op.code) {
        case Opcode::scan: {
            std::vector<NodeId>& nodes = candidates[op.b];
            spend(all_nodes_.size());
            std::ranges::copy_if(all_nodes_, std::back_inserter(nodes), [&](NodeId node) {
                return std::ranges::binary_search(code_.lists[op.index], Word{layout_.start_types[node]});
            });
            read_bits(nodes, op.set | op.clear);
            break;
        }
        case Opcode::look_up:
            spend(code_.tables[op.index].size());
            for (const Case& entry : code_.tables[op.index]) {
                candidates[op.b].push_back(entry.address);
            }
            break;
        case Opcode::out:
        case Opcode::in:
        case Opcode::has:
        case Opcode::lacks:
            read_edges(op, candidates);
            break;
        case Opcode::any_out:
            add_all_labels(nodes_in(op.a, candidates), reads);
            break;
        case Opcode::any_in:
        case Opcode::no_dangling:
            add_all_labels(all_nodes_, reads);
            break;
        case Opcode::path:
            read_path(code_.automata[op.index]);
            break;
        case Opcode::bits:
            read_bits(nodes_in(op.a, candidates), op.set | op.clear);
            break;
        case Opcode::compute:
        case Opcode::holds:
            read_term(op.index);
            break;
        case Opcode::forall:
            for (const Fold& fold : code_.folds[op.index]) {
                read_register(fold.operand);
            }
            break;
        case Opcode::record:
            for (const Effect::EdgeChange& change : code_.effects[op.sub].erased_edges) {
                add(change, false, code_.register_lists[op.index], candidates);
            }
            for (const Effect::EdgeChange& change : code_.effects[op.sub].created_edges) {
                add(change, true, code_.register_lists[op.index], candidates);
            }
            break;
        default:
            break;
    }
    for (const Plan& subplan : instruction.subplans) {
        Candidates inner = candidates;
        for (const Instruction& next : subplan) {
            add(next, inner);
        }
    }
}

void AccessFinder::add(const Effect::EdgeChange& change, bool creates, std::span<const Register> record,
                       const Candidates& candidates) {
    const Register source = record[static_cast<std::size_t>(change.source)];
    read_register(source);
    if (creates && !change.is_flag) {
        read_register(record[static_cast<std::size_t>(change.target)]);
    }
    const std::vector<NodeId> nodes = nodes_in(source, candidates);
    change.has_label_slot ? add_all_labels(nodes, writes) : add_fields(nodes, change.label, writes);
}

}  // namespace graft::engine
