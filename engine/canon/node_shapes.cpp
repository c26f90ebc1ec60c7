#include "engine/canon/node_shapes.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <utility>

#include "engine/canon/codec.hpp"
#include "engine/canon/small_sort.hpp"
#include "engine/canon/word_codec.hpp"

namespace graft::engine {
namespace {

/// With more than this, the tables start afresh. They then have about 10 MB.
constexpr std::size_t most_shape_words = 400'000;

// A record starts with its number of bytes. A field of all ones says that a larger number follows.
constexpr unsigned length_bits = 4;
constexpr std::size_t long_record = (1U << length_bits) - 1;

constexpr std::size_t first_edge = 2;  ///< Of a description.

}  // namespace

[[gnu::always_inline]] inline std::uint32_t& SequenceTable::slot_for(std::span<const Word> sequence) {
    std::uint64_t hash = 0;
    for (const Word word : sequence) {
        hash = (std::rotl(hash, 29) + word) * 0x9e3779b97f4a7c15U;
    }
    for (std::size_t probe = (hash ^ hash >> 31U) * 0x9e3779b97f4a7c15U >> 36U;; ++probe) {
        std::uint32_t& slot = slots_[probe & (slots_.size() - 1)];
        if (slot == vacant) {
            return slot;
        }
        // With `==`, the comparison would be a call, which costs more than these few words.
        if (std::ranges::equal((*this)[slot], sequence, [](Word left, Word right) { return left == right; })) {
            return slot;
        }
    }
}

std::uint32_t SequenceTable::number_of(std::span<const Word> sequence) {
    if (const std::uint32_t known = slot_for(sequence); known != vacant) [[likely]] {
        return known;
    }
    const auto number = static_cast<std::uint32_t>(size());
    words_.insert(words_.end(), sequence.begin(), sequence.end());
    starts_.push_back(static_cast<std::uint32_t>(words_.size()));
    const bool is_crowded = 4 * size() > slots_.size();
    if (is_crowded) {
        slots_.assign(2 * slots_.size(), vacant);
    }
    for (std::uint32_t each = is_crowded ? 0 : number; each <= number; ++each) {
        slot_for((*this)[each]) = each;
    }
    return number;
}

NodeShapes::NodeShapes(const Format& format, WorkGraph& graph)
    : format_(format), graph_(graph), hole_(graph.layout().fixed), values_(&format.constants) {}

void NodeShapes::limit_size() {
    if (labels_.empty()) {
        labels_.resize(graph_.layout().type_count);
        for (const LabelId label : std::span(format_.coded_labels).subspan(1)) {
            for_each_member(graph_.layout().labels[label].dynamic_sources,
                            [&](TypeId type) { labels_[type].push_back(label); });
        }
    }
    if (descriptions_.word_count() + records_.word_count() > most_shape_words) {
        descriptions_ = records_ = {};
        shapes_.clear();
        runs_.clear();
        shape_of_record_.clear();
        values_.clear();
        loaded_epoch_.reset();
    }
}

void NodeShapes::update(std::span<const NodeId> free_nodes) {
    limit_size();
    current_.resize(std::max<std::size_t>(current_.size(), graph_.node_bound()));
    const bool is_near_loaded = loaded_epoch_ == graph_.epoch() && graph_.mark() < 16 * free_nodes.size();
    if (is_near_loaded) {
        std::fill(std::copy(loaded_.begin() + hole_, loaded_.end(), current_.begin() + hole_),
                  current_.begin() + graph_.node_bound(), unknown);
        for (const WorkGraph::Edit& edit : graph_.edits_since(0)) {
            current_[edit.node] = unknown;
        }
    }
    for (const NodeId node : free_nodes) {
        if (!is_near_loaded || current_[node] == unknown) {
            current_[node] = find(node);
        }
        assert(current_[node] == find(node));
    }
}

NodeShapes::ShapeId NodeShapes::find(NodeId node) {
    const Edges edges = graph_.out(node);
    if (description_.size() < first_edge + edges.size()) {
        description_.resize(first_edge + edges.size());
    }
    Word* next = description_.data();
    *next++ = graph_.type(node);
    *next++ = graph_.bits(node);
    bool has_local_values = false;
    for (const Word edge : edges) {
        Word end = end_of(edge);
        if (graph_.values().is_local(end)) [[unlikely]] {
            end = values_.intern_from(graph_.values(), end);
            has_local_values = true;
        }
        *next++ = edge_word(label_of(edge), is_node(end) ? std::min<Word>(end, hole_) : end);
    }
    if (has_local_values) {
        std::sort(description_.data() + first_edge, next);
    }
    return shape_for({description_.data(), next});
}

NodeShapes::ShapeId NodeShapes::shape_for(std::span<const Word> description) {
    const ShapeId id = descriptions_.number_of(description);
    if (id < shapes_.size()) [[likely]] {
        return id;
    }
    Shape shape{.hash = scatter(scatter(description[0]) + description[1]),
                .first_run = static_cast<std::uint32_t>(runs_.size())};
    const Edges edges = description.subspan(first_edge);
    for (std::uint32_t place = 0; place < edges.size(); ++place) {
        const Word end = end_of(edges[place]);
        shape.hash += scatter(edges[place] - end + values_.content(end));
        shape.has_local_values |= values_.is_local(end);
        if (end == hole_ && place != 0 && edges[place - 1] == edges[place]) {
            ++runs_.back().count;
        } else if (end == hole_) {
            runs_.push_back({place, 1});
            ++shape.runs;
        }
    }

    const std::string_view bytes = encode(description);
    std::vector<Word> record(1 + (bytes.size() + 7) / 8);
    record.front() = bytes.size();
    std::memcpy(&record[1], bytes.data(), bytes.size());
    shape.record = records_.number_of(record);
    shape_of_record_.resize(records_.size(), id);
    if (length_bits + 8 * bytes.size() <= 64) {
        shape.code = record[1] << length_bits | bytes.size();
        shape.code_width = static_cast<std::uint8_t>(length_bits + 8 * bytes.size());
    }
    shapes_.push_back(shape);
    return id;
}

/// Each label comes as its distance from the one before, among those of the type. The list ends one past the last.
std::string_view NodeShapes::encode(std::span<const Word> description) {
    const auto type = static_cast<TypeId>(description[0]);
    const Format::NodeFormat& format = format_.mobile_formats[type];
    const std::vector<LabelId>& labels = labels_[type];
    BitWriter out(buffer_);
    out.put(format_.mobile_type_codes[type], format_.type_bits);
    out.put(description[1] >> format.shift & format.mask, format.width);
    auto next_label = labels.begin();
    std::vector<Word> targets;
    for (Edges rest = description.subspan(first_edge); !rest.empty();) {
        const Edges edges = with_label(rest, label_of(rest.front()));
        rest = rest.subspan(edges.size());
        const auto label = std::ranges::lower_bound(labels, label_of(edges.front()));
        assert(label != labels.end() && *label == label_of(edges.front()));  // The footprint foresaw this edge.
        out.put_number(static_cast<std::size_t>(label - next_label));
        next_label = label + 1;

        targets.clear();
        std::ranges::transform(edges, std::back_inserter(targets), end_of);
        const std::size_t holes = std::erase(targets, hole_);
        sort_targets(targets, values_);
        out.put_number(edges.size() - 1);
        edges.size() == 1 ? out.put(holes, 1) : out.put_number(holes);
        for (const Word target : targets) {
            format_.labels[*label].only_nodes
                ? out.put(target, bits_for(hole_))
                : write_word(out, target, values_, {bits_for(hole_), format_.constant_bits});
        }
    }
    out.put_number(static_cast<std::size_t>(labels.end() - next_label));
    return out.finish();
}

NodeShapes::ShapeId NodeShapes::decode(std::span<const Word> record) {
    std::vector<std::uint64_t> padded;
    BitReader in(as_bytes(&record[1], record.front()), padded);
    const TypeId type = format_.mobile_types[in.get(format_.type_bits)];
    const Format::NodeFormat& format = format_.mobile_formats[type];
    const std::vector<LabelId>& labels = labels_[type];
    std::vector<Word> description{type, in.get(format.width) << format.shift};
    for (std::size_t place = in.get_number(); place != labels.size(); place += 1 + in.get_number()) {
        const LabelId label = labels[place];
        const std::size_t edges = in.get_number() + 1;
        const std::size_t holes = edges == 1 ? in.get(1) : in.get_number();
        description.insert(description.end(), holes, edge_word(label, hole_));
        for (std::size_t left = edges - holes; left != 0; --left) {
            description.push_back(
                edge_word(label, format_.labels[label].only_nodes
                                     ? in.get(bits_for(hole_))
                                     : read_word(in, values_, {bits_for(hole_), format_.constant_bits})));
        }
    }
    std::sort(description.begin() + first_edge, description.end());
    return shape_for(description);
}

[[gnu::flatten]] BitWriter NodeShapes::write(BitWriter out, std::span<const NodeId> order, const NodeId* numbers) {
    for (const NodeId node : order) {
        if (const Shape& shape = shapes_[current_[node]]; shape.code_width != 0) [[likely]] {
            out.put(shape.code, shape.code_width);
            continue;
        }
        const std::span<const Word> record = records_[shapes_[current_[node]].record];
        out.put(std::min(record.front(), long_record), length_bits);
        if (record.front() >= long_record) {
            out.put_number(record.front() - long_record);
        }
        for (std::size_t word = 1, left = record.front(); word < record.size(); ++word, left -= 8) {
            out.put(record[word], static_cast<unsigned>(8 * std::min<std::size_t>(left, 8)));
        }
    }

    // The targets of one run ascend, and mostly by one.
    const unsigned width = bits_for(order.size());
    const auto number_of = [&](Word edge) { return numbers[node_of(edge) - hole_] - hole_; };
    targets_.resize(std::max(targets_.size(), order.size()));
    NodeId* const targets = targets_.data();
    for (const NodeId node : order) {
        const Word* const edges = graph_.out(node).data();
        for (const auto [first, count] : runs_of(node)) {
            if (count == 1) {
                out.put(number_of(edges[first]), width);
                continue;
            }
            std::transform(edges + first, edges + first + count, targets, number_of);
            small_sort(targets, targets + count);
            out.put(targets[0], width);
            for (std::uint32_t index = 1; index < count; ++index) {
                const NodeId gap = targets[index] - targets[index - 1] - 1;
                gap == 0 ? out.put(1, 1) : out.put_number(gap);
            }
        }
    }
    return out;
}

[[gnu::always_inline]] inline NodeShapes::ShapeId NodeShapes::read_shape(BitReader& in) {
    std::size_t bytes = in.get(length_bits);
    bytes += bytes == long_record ? in.get_number() : 0;
    const std::size_t words = 1 + (bytes + 7) / 8;
    if (record_.size() < words) {
        record_.resize(words);
    }
    record_[0] = bytes;
    for (std::size_t word = 1; word < words; ++word, bytes -= 8) {
        record_[word] = in.get(static_cast<unsigned>(8 * std::min<std::size_t>(bytes, 8)));
    }
    const std::span<const Word> record(record_.data(), words);
    const std::uint32_t number = records_.number_of(record);
    return number < shape_of_record_.size() ? shape_of_record_[number] : decode(record);
}

BitReader NodeShapes::read(BitReader in, std::size_t nodes) {
    assert(graph_.node_bound() == hole_);
    limit_size();
    loaded_.resize(hole_ + nodes);
    is_loaded_approved_ = true;
    for (ShapeId& id : std::span(loaded_).subspan(hole_)) {
        id = read_shape(in);
        const std::span<const Word> description = descriptions_[id];
        graph_.set_bits(graph_.push_node(static_cast<TypeId>(description[0])), description[1]);
        is_loaded_approved_ &= shapes_[id].is_approved;
    }
    const unsigned width = bits_for(nodes);
    for (NodeId node = hole_; node < loaded_.size(); ++node) {
        const bool has_local_values = shapes_[loaded_[node]].has_local_values;
        Word previous = nothing;
        Word target = 0;
        for (const Word described : descriptions_[loaded_[node]].subspan(first_edge)) {
            Word edge = described;
            if (end_of(described) == hole_) {
                target = described == std::exchange(previous, described) ? target + 1 + in.get_number() : in.get(width);
                edge += target;
            } else if (has_local_values && values_.is_local(end_of(described))) {
                edge = edge_word(label_of(described), graph_.values().intern_from(values_, end_of(described)));
            }
            graph_.link(node, edge);
        }
    }
    loaded_epoch_ = graph_.epoch();
    return in;
}

void NodeShapes::approve() {
    for (std::size_t node = hole_; is_as_read() && node < loaded_.size(); ++node) {
        shapes_[loaded_[node]].is_approved = true;
    }
}

}  // namespace graft::engine
