#include "engine/match/scan_index.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace graft::engine {
namespace {

constexpr std::size_t most_filters = 32;

/// Picks from what follows a scan the operations that read only the scanned node.
class FilterWriter {
public:
    FilterWriter(const Code& code, const Op& scan) : code_(code), node_(scan.b) {}

    /// One filter that always succeeds, if some branch has no such operation or the branches are too many.
    std::vector<std::vector<Op>> write(const Op* first) {
        follow(first, {}, {node_}, true);
        if (filters_.size() > most_filters || std::ranges::any_of(filters_, &std::vector<Op>::empty)) {
            filters_.assign(1, {});
        }
        for (std::vector<Op>& filter : filters_) {
            filter.push_back({.code = Opcode::succeed});
        }
        return std::move(filters_);
    }

private:
    using Registers = std::set<Register>;

    [[nodiscard]] bool is_known(Register source, const Registers& known) const {
        return code_.is_constant(source) || known.contains(source);
    }
    [[nodiscard]] bool is_known_term(TermId id, const Registers& known) const {
        const Term& term = code_.terms[id];
        return term.arity == 0 ? is_known(term.source, known)
                               : term.op != Operator::call &&
                                     std::all_of(term.operands.begin(), term.operands.begin() + term.arity,
                                                 [&](TermId operand) { return is_known_term(operand, known); });
    }
    /// A term is evaluated only if all before it is kept, since a test that is left out may guard it.
    [[nodiscard]] bool is_local(const Op& op, const Registers& known, bool has_all) const {
        switch (op.code) {
            case Opcode::out:
            case Opcode::in:
            case Opcode::bits:
            case Opcode::is_type:
                return op.a == node_;
            case Opcode::has:
            case Opcode::lacks:
                return op.a == node_ && is_known(op.b, known);
            case Opcode::copy:
            case Opcode::has_tag:
            case Opcode::in_list:
            case Opcode::within:
                return is_known(op.a, known);
            case Opcode::same:
            case Opcode::differ:
            case Opcode::below:
                return is_known(op.a, known) && is_known(op.b, known);
            case Opcode::compute:
            case Opcode::holds:
                return has_all && is_known_term(op.index, known);
            default:
                return false;
        }
    }

    void follow(const Op* op, std::vector<Op> filter, Registers known, bool has_all) {
        for (; op->code <= Opcode::none; ++op) {
            const bool is_kept = is_local(*op, known, has_all);
            if (is_kept) {
                filter.push_back(*op);
            }
            if (op->code <= Opcode::compute) {
                known.erase(op->b);
                if (is_kept) {
                    known.insert(op->b);
                }
            }
            // Those two cannot guard a value.
            has_all &= is_kept || op->code == Opcode::require || op->code == Opcode::is_type;
        }
        if (op->code == Opcode::fork) {
            for (const Word address : code_.lists[op->index]) {
                if (filters_.size() <= most_filters) {
                    follow(&code_.ops[address], filter, known, has_all);
                }
            }
        } else {
            filters_.push_back(std::move(filter));
        }
    }

    const Code& code_;
    Register node_;
    std::vector<std::vector<Op>> filters_;
};

/// Whether each way on from here ends in an event that no other match gives.
bool gives_distinct_events(const Op* op, const Code& code) {
    op = end_of_sequence(op);
    const auto goes_on = [&](Word address) { return gives_distinct_events(&code.ops[address], code); };
    switch (op->code) {
        case Opcode::fork:
            return std::ranges::all_of(code.lists[op->index], goes_on);
        case Opcode::switch_type:
        case Opcode::switch_edge:
        case Opcode::switch_label:
            return std::ranges::all_of(code.tables[op->index], goes_on, &Case::address);
        case Opcode::emit:
            return !code.rules[op->sub].may_repeat;
        default:
            return false;
    }
}

}  // namespace

void PlaceSet::fill(std::size_t size) {
    words_.clear();
    summary_.clear();
    for (std::size_t place = 0; place < size; place += 64) {
        add(place);
        words_[place / 64] = ~std::uint64_t{0};
    }
}

void PlaceSet::add(std::size_t place) {
    if (place / 64 >= words_.size()) {
        words_.resize(place / 64 + 1);
        summary_.resize(place / 64 / 64 + 1);
    }
    words_[place / 64] |= std::uint64_t{1} << place % 64;
    summary_[place / 64 / 64] |= std::uint64_t{1} << place / 64 % 64;
}

void PlaceSet::remove(std::size_t place) {
    if ((words_[place / 64] &= ~(std::uint64_t{1} << place % 64)) == 0) {
        summary_[place / 64 / 64] &= ~(std::uint64_t{1} << place / 64 % 64);
    }
}

std::size_t PlaceSet::next(std::size_t place) const {
    const auto lowest = [](std::uint64_t bits) { return static_cast<std::size_t>(std::countr_zero(bits)); };
    if (place / 64 < words_.size() && words_[place / 64] >> place % 64 != 0) {
        return place + lowest(words_[place / 64] >> place % 64);
    }
    for (std::size_t word = place / 64 + 1; word < words_.size(); word = (word / 64 + 1) * 64) {
        if (const std::uint64_t rest = summary_[word / 64] >> word % 64; rest != 0) {
            word += lowest(rest);
            return 64 * word + lowest(words_[word]);
        }
    }
    return none;
}

ScanIndex::Scan& ScanIndex::scan(const Op* op, TypeId type) {
    update();
    const auto [entry, is_new] = types_[type].scans.try_emplace(op);
    Scan& scan = entry->second;
    if (is_new) {
        scan.filters = FilterWriter(code_, *op).write(op + 1);
        scan.can_count = graph_.layout().lists_all_edges_into(type) && gives_distinct_events(op + 1, code_);
        scan.candidates.fill(graph_.nodes_of(type).size());
        scan.twin_candidates = scan.candidates;
    }
    return scan;
}

void ScanIndex::update() {
    const IndexSet* const changes = graph_.changes(WorkGraph::Reader::scan_index);
    if (changes == nullptr) {
        twins_.clear();
        memberships_.clear();
        for (auto& [type, of_type] : types_) {
            of_type.has_twins = false;
            for (auto& [op, scan] : of_type.scans) {
                scan.candidates.fill(graph_.nodes_of(type).size());
                scan.twin_candidates = scan.candidates;
            }
        }
    } else if (!changes->members().empty()) {
        promoted_.clear();
        for (const NodeId node : changes->members()) {
            if (const std::optional<NodeId> first = leave_twins(node)) {
                promoted_.push_back(*first);
            }
        }
        std::ranges::for_each(changes->members(), [&](NodeId node) { add_candidate(node); });
        std::ranges::for_each(promoted_, [&](NodeId node) { add_candidate(node); });
    }
    graph_.watch_changes(WorkGraph::Reader::scan_index);
}

void ScanIndex::add_candidate(NodeId node) {
    const auto of_type =
        node < graph_.node_bound() && graph_.is_alive(node) ? types_.find(graph_.type(node)) : types_.end();
    if (of_type == types_.end()) {
        return;
    }
    for (auto& [op, scan] : of_type->second.scans) {
        scan.candidates.add(graph_.position(node));
        scan.twin_candidates.add(graph_.position(node));
    }
    if (of_type->second.has_twins && twins_of(node).empty()) {
        join_twins(node);
    }
}

void ScanIndex::find_twins(TypeId type) {
    if (!std::exchange(types_[type].has_twins, true)) {
        std::ranges::for_each(graph_.nodes_of(type), [&](NodeId node) { join_twins(node); });
    }
}

void ScanIndex::join_twins(NodeId node) {
    if (node < graph_.layout().fixed) {
        return;
    }
    std::uint64_t hash = scatter(scatter(graph_.type(node)) + graph_.bits(node));
    for (const Edges edges : {graph_.out(node), graph_.in(node)}) {
        for (const Word edge : edges) {
            hash = scatter(hash + edge);
        }
        hash = ~hash;
    }
    std::vector<NodeId>& twins = twins_[hash];
    const auto is_twin = [&](NodeId other) {
        return graph_.type(node) == graph_.type(other) && graph_.bits(node) == graph_.bits(other) &&
               std::ranges::equal(graph_.out(node), graph_.out(other)) &&
               std::ranges::equal(graph_.in(node), graph_.in(other));
    };
    if (twins.empty() || is_twin(twins.front())) {
        memberships_.resize(std::max<std::size_t>(memberships_.size(), graph_.node_bound()));
        memberships_[node] = {&twins, hash, twins.size()};
        twins.push_back(node);
    }
}

std::optional<NodeId> ScanIndex::leave_twins(NodeId node) {
    if (twins_of(node).empty()) {
        return {};
    }
    const auto [twins, hash, place] = memberships_[node];
    const NodeId last = twins->back();
    (*twins)[place] = last;
    memberships_[last].place = place;
    memberships_[node] = {};
    twins->pop_back();
    if (twins->empty()) {
        twins_.erase(hash);
        return {};
    }
    return place == 0 ? std::optional(last) : std::nullopt;
}

}  // namespace graft::engine
