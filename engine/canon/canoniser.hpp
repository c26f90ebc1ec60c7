#pragma once

#include "engine/canon/codec.hpp"
#include "engine/canon/group_table.hpp"
#include "engine/canon/labeller.hpp"

namespace graft::engine {

/// Gives a state its key: bytes that are equal exactly for isomorphic states. The permanent nodes are numbered by a
/// symmetry of the static part, the mobile ones by canonical labelling, and the least outcome is the key.
class Canoniser {
public:
    Canoniser(const GroupTable& group, const WorkGraph& graph, Codec& codec, const Optimisations& optimisations,
              Watchdog& watchdog);

    /// Valid until the next call.
    std::string_view key(const ControlState& control);
    /// Also tells which node is which once the key is read: per node there, its number in the present graph.
    std::string_view key(const ControlState& control, std::vector<NodeId>& origins);
    /// Generates the state's symmetries that move only free nodes. The graph must be as a key was read, and the
    /// vertices are then the nodes counted from the first free one.
    const Generators& symmetries(const ControlState& control);

private:
    void find_mobile_nodes();
    void describe_mobile_nodes(const ControlState& control, const NodeId* permanent_numbers);
    std::string_view write(const ControlState& control, Numbering numbering, std::vector<std::uint64_t>& buffer);

    const GroupTable& group_;
    const WorkGraph& graph_;
    Codec& codec_;
    Labeller labeller_;
    GroupTable::Scratch group_scratch_;
    std::span<const NodeId> fixed_nodes_;
    std::vector<NodeId> mobile_;  ///< The free ones.
    std::vector<Vertex> vertex_of_;
    std::vector<NodeId> ordered_;
    std::vector<NodeId> numbers_;
    std::uint32_t best_element_ = 0;
    std::vector<std::uint64_t> best_;
    std::vector<std::uint64_t> candidate_;
};

}  // namespace graft::engine
