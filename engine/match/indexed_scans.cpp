// The matcher's scans of many nodes. See scan_index.hpp.

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/match/matcher.hpp"

namespace graft::engine {

bool Matcher::scan_candidates(const Op* op, TypeId type, std::size_t& start) {
    watchdog_.tick();
    ScanIndex::Scan& known = index_.scan(op, type);
    const bool counts = wishes_.counts_twins && known.can_count && known.has_many_matches;
    if (counts) {
        index_.find_twins(type);
    }
    PlaceSet& candidates = counts ? known.twin_candidates : known.candidates;
    const std::vector<NodeId>& nodes = graph_.nodes_of(type);
    const std::size_t first = start < nodes.size() ? start : 0;
    std::size_t passed = 0;
    for (const auto& [begin, end] : {std::pair(first, nodes.size()), std::pair(std::size_t{0}, first)}) {
        for (std::size_t place = candidates.next(begin); place < end; place = candidates.next(place + 1)) {
            watchdog_.tick();
            const NodeId node = nodes[place];
            const std::span<const NodeId> twins = counts ? index_.twins_of(node) : std::span<const NodeId>();
            if ((!twins.empty() && twins.front() != node) || !passes_filter(op, known, node)) {
                candidates.remove(place);
            } else if (twins.size() > 1) {
                run_for_twins(op, twins);
            } else if (++passed; run(op + 1)) {
                start = place;
                return true;
            }
        }
    }
    known.has_many_matches |= passed > graph_.layout().least_indexed_scan / 8;
    return false;
}

/// Binds the node. It also passes if an operation fails on it, which each state must meet anew.
bool Matcher::passes_filter(const Op* op, const ScanIndex::Scan& known, NodeId node) {
    if ((graph_.bits(node) & (op->set | op->clear)) != op->set) {
        return false;
    }
    registers_[op->b] = node;
    const std::optional<Arithmetic::Failure> earlier = std::exchange(evaluator_.failure, std::nullopt);
    const bool passes =
        std::ranges::any_of(known.filters, [&](const std::vector<Op>& filter) { return run(filter.data()); });
    return std::exchange(evaluator_.failure, earlier).has_value() || passes;
}

/// A twin that the match already holds is no longer like the others, so it is tried for itself.
void Matcher::run_for_twins(const Op* op, std::span<const NodeId> twins) {
    const auto run_as = [&](Word node, std::uint32_t count) {
        const std::size_t first_event = events_.size();
        const std::uint32_t outer = std::exchange(weight_, weight_ * count);
        registers_[op->b] = node;
        run(op + 1);
        weight_ = outer;
        for (Event& event : events_.from(first_event)) {
            event.weight *= count;
        }
    };
    const std::span<const Word> bound(registers_, static_cast<std::size_t>(op->b));
    std::size_t left = twins.size();
    for (auto word = bound.begin(); word != bound.end(); ++word) {
        if (is_node(*word) && index_.twins_of(node_of(*word)).data() == twins.data() &&
            std::find(bound.begin(), word, *word) == word) {
            run_as(*word, 1);
            --left;
        }
    }
    // A weight has 32 bits, so a huge number takes several twins.
    for (auto twin = twins.begin(); left != 0; ++twin) {
        if (std::ranges::find(bound, *twin) == bound.end()) {
            const std::size_t count = std::min<std::size_t>(left, std::numeric_limits<std::uint32_t>::max() / weight_);
            run_as(*twin, static_cast<std::uint32_t>(count));
            left -= count;
        }
    }
}

}  // namespace graft::engine
