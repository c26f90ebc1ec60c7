#include "engine/canon/partition.hpp"

#include <bit>
#include <cassert>
#include <numeric>

#include "engine/canon/small_sort.hpp"
#include "engine/graph/word.hpp"

namespace graft::engine {

Refiner::Refiner(std::size_t labels) {
    for (std::uint64_t kind = 0; kind < 2 * labels; ++kind) {
        weights_.push_back(scatter(~kind));
    }
}

void Refiner::sort_by_colour(std::span<const std::uint64_t> colours, Partition& partition) {
    const auto size = static_cast<std::uint32_t>(colours.size());
    if (touched_.size() < size) {
        touched_.resize(size);
        touched_at_.resize(size);
        queued_.resize(size);
    }

    // Colours are hashes, so their top bits spread them evenly over buckets.
    const auto bucket_bits = std::min(static_cast<unsigned>(std::bit_width(size | 1U)), 12U);
    const auto bucket_of = [&](std::uint64_t colour) { return colour >> (64 - bucket_bits); };
    buckets_.assign((std::size_t{1} << bucket_bits) + 1, 0);
    for (const std::uint64_t colour : colours) {
        ++buckets_[bucket_of(colour) + 1];
    }
    std::partial_sum(buckets_.begin(), buckets_.end(), buckets_.begin());
    for (Vertex vertex = 0; vertex < size; ++vertex) {
        touched_[buckets_[bucket_of(colours[vertex])]++] = {colours[vertex], 0, vertex};
    }
    for (std::uint32_t first = 0; first < size;) {
        const std::uint32_t last = buckets_[bucket_of(touched_[first].sum)];
        small_sort(&touched_[first], touched_.data() + last,
                   [](const Touched& left, const Touched& right) { return left.sum < right.sum; });
        first = last;
    }

    partition.resize(size);
    partition.cells = 0;
    CellStart current = 0;
    for (std::uint32_t at = 0; at < size; ++at) {
        partition.append(touched_[at].vertex, at, at == 0 || touched_[at].sum != touched_[at - 1].sum, current);
    }
    if (!partition.is_discrete()) {
        enqueue_fragments(partition, 0, size);
    }
}

[[gnu::always_inline]] inline void Refiner::split_off(Vertex vertex, Partition& partition) {
    const CellStart cell = partition.cell[vertex];
    assert(partition.length[cell] > 1);
    const CellStart last = cell + --partition.length[cell];
    partition.place(partition.order[last], partition.position[vertex]);
    CellStart current = 0;
    partition.append(vertex, last, true, current);
    queue_.push_back(last);
    queued_[last] = 1;
}

void Refiner::individualise(Vertex vertex, Partition& partition) {
    split_off(vertex, partition);
}

void Refiner::refine(const ArcGraph& graph, Partition& partition) {
    while (!queue_.empty()) {
        const CellStart splitter = queue_.back();
        queue_.pop_back();
        queued_[splitter] = 0;
        if (!partition.is_discrete()) {
            split_neighbours(graph, partition, splitter);
        }
    }
}

[[gnu::always_inline]] inline void Refiner::split_neighbours(const ArcGraph& graph, Partition& partition,
                                                             CellStart splitter) {
    Touched* const touched = touched_.data();
    std::uint32_t count = 0;
    for (std::uint32_t at = splitter, end = splitter + partition.length[splitter]; at < end; ++at) {
        for (const Arc arc : graph.of(partition.order[at])) {
            const CellStart cell = partition.cell[arc.end];
            if (partition.length[cell] == 1) {
                continue;
            }
            std::uint32_t& place = touched_at_[arc.end];
            if (place == 0) {
                touched[count] = {0, cell, arc.end};
                place = ++count;
            }
            touched[place - 1].sum += weights_[arc.kind];
        }
    }
    small_sort(touched, touched + count, [](const Touched& left, const Touched& right) {
        return left.cell != right.cell ? left.cell < right.cell : left.sum < right.sum;
    });
    for (std::uint32_t first = 0, last = 0; first < count; first = last) {
        for (; last < count && touched[last].cell == touched[first].cell; ++last) {
            touched_at_[touched[last].vertex] = 0;
        }
        if (last - first == 1) {
            split_off(touched[first].vertex, partition);
        } else if (last - first != partition.length[touched[first].cell] ||
                   touched[first].sum != touched[last - 1].sum) {
            split(partition, {touched + first, touched + last});
        }
    }
}

void Refiner::split(Partition& partition, std::span<const Touched> members) {
    const CellStart cell = members.front().cell;
    const std::uint32_t end = cell + partition.length[cell];
    const std::uint32_t tail = end - static_cast<std::uint32_t>(members.size());
    if (tail == cell) {
        --partition.cells;
    } else {
        partition.length[cell] = tail - cell;
    }
    CellStart current = cell;
    for (std::uint32_t index = 0; index < members.size(); ++index) {
        const Vertex vertex = members[index].vertex;
        partition.place(partition.order[tail + index], partition.position[vertex]);
        partition.append(vertex, tail + index, index == 0 || members[index].sum != members[index - 1].sum, current);
    }
    enqueue_fragments(partition, cell, end);
}

void Refiner::enqueue_fragments(const Partition& partition, CellStart first, std::uint32_t end) {
    CellStart skipped = first;
    if (queued_[first] == 0) {
        for (CellStart cell = first; cell < end; cell += partition.length[cell]) {
            skipped = partition.length[cell] > partition.length[skipped] ? cell : skipped;
        }
    }
    for (CellStart cell = first; cell < end; cell += partition.length[cell]) {
        if (cell != skipped) {
            queue_.push_back(cell);
            queued_[cell] = 1;
        }
    }
}

}  // namespace graft::engine
