#pragma once

// A state as it differs from the start graph. Unlike a key, this form does not depend on the layout or on the
// canonical labelling, so a later release can read it.

#include <tuple>
#include <vector>

#include "engine/step/stepper.hpp"

namespace graft::engine {

/// An edge, a node's type, or a part of the control state.
struct Fact {
    /// The subject of the control state's facts: label 0 has the position, and label `1 + N` entry N of the stack.
    static constexpr NodeId control = ~0U;
    /// Its target is the node's type.
    static constexpr LabelId type_label = ~0U;

    NodeId node = 0;  ///< The start graph's nodes keep their indices, and all others follow them.
    LabelId label = 0;
    Word target = 0;          ///< Under the identity label, the index of a start node as an integer.
    bool is_removed = false;  ///< The start graph has this fact, and the state does not.

    [[nodiscard]] bool is_type() const { return label == type_label; }
    [[nodiscard]] bool leads_to_node() const { return !is_type() && is_node(target); }

    bool operator<(const Fact& other) const {
        return std::tie(node, label, target) < std::tie(other.node, other.label, other.target);
    }
    bool operator==(const Fact& other) const {
        return node == other.node && label == other.label && target == other.target;
    }
};

/// Sorted.
using PlainState = std::vector<Fact>;

/// Replaces `result` with the facts that only one of the two has.
void find_difference(const PlainState& left, const PlainState& right, PlainState& result);

/// Translates between the keys of one program and plain states.
class StateTranslator {
public:
    explicit StateTranslator(const Program& program);

    [[nodiscard]] const Program& program() const { return program_; }
    /// Holds the values of the plain states.
    [[nodiscard]] ValueTable& values() { return values_; }

    /// The facts that only this state or the one before has. With `is_first`, the one before is the start graph, so the
    /// result is the plain state. It lasts until the next call, as does that of `key`.
    const PlainState& changes_to(std::string_view key, bool is_first);
    /// Throws `InputError` if the rules cannot have made such a state.
    std::string_view key(const PlainState& given);

private:
    /// A changing permanent node as one state has it.
    struct NodeImage {
        std::uint64_t bits = 0;
        std::vector<Word> edges;  ///< Those in its list.
        PlainState facts;
    };

    /// All that can change in a state.
    struct Image {
        std::vector<NodeImage> nodes;
        std::vector<Word> cells;
        PlainState mobile_facts;
        PlainState control_facts;
    };

    [[nodiscard]] bool is_unchanged(NodeId node, const NodeImage& before) const;
    /// Appends how `facts_` differs from the facts `before`, and replaces those.
    void note_changes(PlainState& before, const PlainState& at_start);
    [[nodiscard]] NodeId index_of(NodeId node, bool is_start) const;
    Word plain_word(Word word, bool is_start);
    /// Each appends to `facts`, in order.
    void list_edges(NodeId node, bool is_start, PlainState& facts);
    void list_mobile_nodes(bool is_start, PlainState& facts);
    void list_control(PlainState& facts);
    /// Gives each node of the state its number in the graph.
    void add_nodes(const PlainState& state);
    [[nodiscard]] NodeId node_at(Word index) const;
    Word word_in_graph(Word target);
    Word edge_in_graph(const Fact& fact);
    void set_control(std::span<const Fact> facts);

    const Program& program_;
    Stepper stepper_;
    WorkGraph& graph_;
    ValueTable values_;
    const NodeId start_size_;
    Image start_;
    Image last_;
    PlainState facts_;
    PlainState difference_;
    std::vector<NodeId> nodes_;  ///< Per node of a plain state, its number in the graph.
    /// Until this is 0, `undo` takes the graph back to the start. Then it is loaded anew, which drops unused values.
    unsigned uses_of_start_left_ = 0;
};

}  // namespace graft::engine
