// The *shape* of a free node is all that it holds itself: its type, its bits, its edges to fixed nodes and to values,
// and how many edges of each label lead to free nodes. A heap has many nodes and few shapes, and a step changes the
// shapes of few nodes. So each thread works out once per shape what keys need: its bytes, its hash, and where its edges
// to free nodes stand. A key then lists the bytes of each node's shape, and after those the free targets.
//
// The numbers of shapes differ between threads, and are in no key.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/canon/bit_stream.hpp"
#include "engine/graph/work_graph.hpp"

namespace graft::engine {

struct Format;

/// Numbers sequences of words.
class SequenceTable {
public:
    /// The next free number, if the sequence is new.
    std::uint32_t number_of(std::span<const Word> sequence);
    [[nodiscard]] std::span<const Word> operator[](std::uint32_t number) const {
        return {words_.data() + starts_[number], words_.data() + starts_[number + 1]};
    }
    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] std::size_t word_count() const { return words_.size(); }

private:
    static constexpr std::uint32_t vacant = ~0U;

    std::uint32_t& slot_for(std::span<const Word> sequence);

    std::vector<Word> words_;
    std::vector<std::uint32_t> starts_{0};
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(64, vacant);
};

class NodeShapes {
public:
    using ShapeId = std::uint32_t;
    /// Neighbouring places in a node's list of edges, which have one label and lead to free nodes.
    struct Run {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    NodeShapes(const Format& format, WorkGraph& graph);

    /// Finds the shapes of the present graph, for the following functions.
    void update(std::span<const NodeId> free_nodes);
    [[nodiscard]] ShapeId of(NodeId node) const { return current_[node]; }
    [[nodiscard]] std::size_t count() const { return shapes_.size(); }
    /// The same on every thread.
    [[nodiscard]] std::uint64_t hash_of(NodeId node) const { return shapes_[current_[node]].hash; }
    [[nodiscard]] std::span<const Run> runs_of(NodeId node) const {
        const Shape& shape = shapes_[current_[node]];
        return {runs_.data() + shape.first_run, shape.runs};
    }
    /// `numbers` has the new number of each node, counted from the first free one.
    /// The streams are passed by value, so that they stay in registers.
    [[gnu::noinline]] BitWriter write(BitWriter out, std::span<const NodeId> order, const NodeId* numbers);

    /// Adds so many nodes to a graph that has only its fixed ones.
    [[gnu::noinline]] BitReader read(BitReader in, std::size_t nodes);

    /// Whether the graph is as it was read, and each of its shapes has been in a graph that `approve` was called on.
    [[nodiscard]] bool is_approved() const { return is_as_read() && is_loaded_approved_; }
    void approve();

private:
    static constexpr ShapeId unknown = ~0U;

    struct Shape {
        std::uint64_t hash = 0;
        std::uint64_t code = 0;  ///< Its length and bytes as a key has them, if they fit.
        std::uint32_t first_run = 0;
        std::uint32_t runs = 0;
        std::uint32_t record = 0;
        std::uint8_t code_width = 0;
        bool has_local_values = false;
        bool is_approved = false;
    };

    [[nodiscard]] bool is_as_read() const { return loaded_epoch_ == graph_.epoch() && graph_.mark() == 0; }
    ShapeId find(NodeId node);
    /// For a type, bits and edges, in which `hole_` stands for any free node.
    ShapeId shape_for(std::span<const Word> description);
    std::string_view encode(std::span<const Word> description);
    ShapeId decode(std::span<const Word> record);
    ShapeId read_shape(BitReader& in);
    void limit_size();

    const Format& format_;
    WorkGraph& graph_;
    NodeId hole_;
    std::vector<std::vector<LabelId>> labels_;  ///< Per type: those that its edges can have.
    ValueTable values_;                         ///< Lasting words for the values of one state.

    SequenceTable descriptions_;  ///< Per shape.
    std::vector<Shape> shapes_;
    std::vector<Run> runs_;
    SequenceTable records_;  ///< Each is a number of bytes, and then those.
    std::vector<ShapeId> shape_of_record_;

    std::vector<ShapeId> loaded_;  ///< Per node of the graph that was last read.
    std::optional<std::uint64_t> loaded_epoch_;
    bool is_loaded_approved_ = false;
    std::vector<ShapeId> current_;

    std::vector<Word> description_;
    std::vector<Word> record_;
    std::vector<std::uint64_t> buffer_;
    std::vector<NodeId> targets_;
};

}  // namespace graft::engine
