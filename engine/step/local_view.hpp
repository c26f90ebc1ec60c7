#pragma once

#include <cassert>

#include "engine/graph/work_graph.hpp"
#include "engine/match/read_log.hpp"
#include "engine/match/terms.hpp"

namespace graft::engine {

/// Describes parts of a graph in words that do not depend on the state that they occur in.
///
/// A permanent node keeps its number. A mobile node gets the next free one when it is first met, and is described
/// that one time by its type. A value that has its word for one state only gets a lasting one. So if the same reads
/// give the same descriptions in two graphs, the numbers are an isomorphism between the parts that were read.
///
/// With symbols, the number or string in an attribute is described by its tag alone, and becomes the next symbol.
class LocalView {
public:
    LocalView(WorkGraph& graph, const ValueTable& constants, bool has_symbols)
        : graph_(graph), permanent_(graph.layout().permanent), has_symbols_(has_symbols), values_(&constants) {}

    /// Forgets the numbers.
    void restart() {
        for (const NodeId node : nodes_) {
            numbers_[node] = unnumbered;
        }
        nodes_.shrink(0);
        symbols_.shrink(0);
        if (numbers_.size() < graph_.node_bound()) {
            numbers_.resize(2 * std::size_t{graph_.node_bound()}, unnumbered);
        }
    }
    /// Forgets the lasting values.
    void clear_values() { values_.clear(); }
    [[nodiscard]] std::size_t value_count() const { return values_.size(); }

    /// Gives a node of the graph the next number, without a way back from the node to the number.
    void append(NodeId node) {
        if (numbers_.size() <= node) {
            numbers_.resize(2 * std::size_t{node} + 1, unnumbered);
        }
        nodes_.push(node);
    }
    [[nodiscard]] std::span<const NodeId> nodes() const { return {nodes_.begin(), nodes_.end()}; }
    [[nodiscard]] NodeId next_number() const { return permanent_ + static_cast<NodeId>(nodes_.size()); }

    [[gnu::always_inline]] Word describe(Word word) {
        if (!is_node(word)) {
            return graph_.values().is_local(word) ? lasting_value(word) : word;
        }
        if (word < permanent_) {
            return word;
        }
        if (numbers_[word] != unnumbered) {
            return numbers_[word];
        }
        numbers_[word] = next_number();
        nodes_.push(node_of(word));
        return type_word(graph_.type(node_of(word)));
    }

    /// Zero and the grammar's own strings mostly mean "none" or name a case, so they stay as they are.
    [[nodiscard, gnu::always_inline]] bool becomes_symbol(Word word) const {
        return has_symbols_ &&
               (tag_of(word) == Tag::small_integer ? word != integer_word(0) : graph_.values().is_local(word));
    }
    [[gnu::always_inline]] Word add_symbol(Word value) {
        symbols_.push(value);
        return symbol_word(static_cast<std::size_t>(tag_of(value)));
    }
    [[gnu::always_inline]] Word describe_input(Word word) {
        return !is_node(word) && becomes_symbol(word) ? add_symbol(word) : describe(word);
    }
    [[nodiscard]] std::uint32_t symbol_count() const { return static_cast<std::uint32_t>(symbols_.size()); }

    /// For a read whose node is given by its number. Valid until the next call.
    [[gnu::always_inline]] std::span<const Word> describe(Read read) {
        read.node = node_numbered(read.node);
        if (read.part == Read::Part::bits) {
            word_ = graph_.bits(read.node);
            return {&word_, 1};
        }
        const Edges edges = edges_of(read);
        if (edges.size() != 1) {
            return edges.empty() ? edges : describe_several(edges);
        }
        const Word end = end_of(edges[0]);
        word_ = edge_word(label_of(edges[0]), read.part == Read::Part::out ? describe_input(end) : describe(end));
        return {&word_, 1};
    }

    /// For a read of edges whose node is given as in the graph.
    [[nodiscard, gnu::always_inline]] Edges edges_of(Read read) const {
        const bool backwards = read.part == Read::Part::in || read.part == Read::Part::all_in;
        const Edges edges = backwards ? graph_.in(read.node) : graph_.out(read.node);
        return read.part <= Read::Part::in ? with_label(edges, read.label) : edges;
    }

    [[nodiscard]] bool has_number(NodeId node) const { return node < permanent_ || numbers_[node] != unnumbered; }
    [[nodiscard]] NodeId number_of(NodeId node) const {
        assert(has_number(node));
        return node < permanent_ ? node : numbers_[node];
    }
    [[nodiscard]] NodeId node_numbered(NodeId number) const {
        return number < permanent_ ? number : nodes_[number - permanent_];
    }
    /// The inverse of `describe`, for a node that has its number already. It also gives a symbol's value.
    [[nodiscard, gnu::always_inline]] Word word_for(Word description) {
        if (is_node(description)) {
            return node_numbered(node_of(description));
        }
        if (is_symbol(description)) {
            return symbols_[symbol_in(description)];
        }
        return values_.is_local(description) ? graph_.values().intern_from(values_, description) : description;
    }

private:
    static constexpr NodeId unnumbered = ~0U;

    Word lasting_value(Word word);
    std::span<const Word> describe_several(Edges edges);

    WorkGraph& graph_;
    NodeId permanent_;
    bool has_symbols_;
    ValueTable values_;
    Stack<NodeId> nodes_;          ///< In the order of their numbers.
    std::vector<NodeId> numbers_;  ///< Per node.
    Stack<Word> symbols_;
    Word word_ = 0;
    std::vector<Word> words_;
    std::vector<std::pair<std::uint64_t, Word>> unnumbered_edges_;
};

}  // namespace graft::engine
