#pragma once

#include <unordered_map>

#include "engine/flat/commands.hpp"

namespace graft::engine {

/// Finds the fields that a plan of any shape can read and write. It also numbers the fields that are no cells.
class AccessFinder {
public:
    /// The sets have grown too large to be of use.
    struct TooLarge {};
    /// For each register that holds a node, the nodes that it can hold. One that is missing can hold any.
    using Candidates = std::map<Register, std::vector<NodeId>>;

    AccessFinder(const Program& program, std::vector<Field>& fields);

    /// Neither sorted nor distinct.
    std::vector<FieldId> reads;
    std::vector<FieldId> writes;

    void add(const Instruction& instruction, Candidates& candidates);
    void add(const Effect::EdgeChange& change, bool creates, std::span<const Register> record,
             const Candidates& candidates);

    /// Empty if no rule changes the node's edges of that label.
    std::optional<FieldId> field_of(NodeId node, LabelId label);

private:
    [[nodiscard]] std::vector<NodeId> nodes_in(Register source, const Candidates& candidates) const;
    void add_fields(const std::vector<NodeId>& nodes, LabelId label, std::vector<FieldId>& fields);
    void add_all_labels(const std::vector<NodeId>& nodes, std::vector<FieldId>& fields);
    void read_edges(const Op& op, Candidates& candidates);
    void read_bits(const std::vector<NodeId>& nodes, std::uint64_t bits);
    void read_path(const PathAutomaton& automaton);
    void read_register(Register source);
    void read_term(TermId id);
    void spend(std::size_t work);

    const Code& code_;
    const Layout& layout_;
    std::vector<Field>& fields_;
    std::unordered_map<Word, FieldId> numbers_;
    std::vector<NodeId> all_nodes_;
    std::size_t work_ = 0;
};

}  // namespace graft::engine
