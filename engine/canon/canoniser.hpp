#pragma once

#include "engine/canon/codec.hpp"
#include "engine/canon/group_table.hpp"
#include "engine/canon/labeller.hpp"
#include "engine/canon/small_labeller.hpp"
#include "engine/canon/traversal.hpp"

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
    /// Generates the state's symmetries that move only free nodes.
    const Generators& symmetries(const ControlState& control);
    /// Whether the last graph that was labelled had any.
    [[nodiscard]] bool has_met_symmetry() const { return is_symmetric_; }
    /// Per vertex of those, its node.
    [[nodiscard]] std::span<const NodeId> free_nodes() const { return mobile_; }

private:
    void find_mobile_nodes();
    template <typename AnyLabeller>
    void describe_mobile_nodes(AnyLabeller& labeller, const ControlState& control, const NodeId* permanent_numbers);
    /// The vertices in canonical order. It sets `is_symmetric_`, and `generators_` if they are wanted.
    std::span<const Vertex> label(const ControlState& control, const NodeId* permanent_numbers, bool find_generators);
    std::string_view write(const ControlState& control, Numbering numbering, std::vector<std::uint64_t>& buffer);

    const GroupTable& group_;
    const WorkGraph& graph_;
    Codec& codec_;
    Traversal traversal_;
    Labeller labeller_;
    SmallLabeller<8> labeller_of_8_;
    SmallLabeller<16> labeller_of_16_;
    SmallLabeller<32> labeller_of_32_;
    Generators small_generators_;
    const Generators* generators_ = nullptr;
    bool is_symmetric_ = false;
    GroupTable::Scratch group_scratch_;
    std::span<const NodeId> fixed_nodes_;
    std::span<const NodeId> mobile_;  ///< The free ones.
    std::vector<NodeId> mobile_room_;
    std::vector<Vertex> vertex_of_;
    std::vector<NodeId> ordered_;
    std::vector<NodeId> numbers_;
    std::uint32_t best_element_ = 0;
    std::vector<std::uint64_t> best_;
    std::vector<std::uint64_t> candidate_;
};

}  // namespace graft::engine
