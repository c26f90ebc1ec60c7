#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/graph/layout.hpp"

namespace graft::engine {

struct Op;

/// A part of one node that a search has looked at. What the search did not find there matters as much as what it did.
struct Read {
    enum class Part : std::uint8_t { out, in, bits, all_out, all_in };

    NodeId node = 0;
    std::uint16_t label = 0;  ///< Of `out` and `in`.
    Part part = Part::out;

    auto operator<=>(const Read&) const = default;
};

/// What the matcher has read of the changing part of a graph without cells, in order and with repetitions.
/// The type of a node that it has reached counts as read.
class ReadLog {
public:
    /// `mobile_types` are those that can have a node that is not permanent.
    ReadLog(const Layout& layout, TypeSet mobile_types) : layout_(layout), mobile_types_(std::move(mobile_types)) {}

    std::vector<Read> reads;
    /// The search depends on more than the nodes that it reached, as when it goes through all nodes of a type.
    bool is_global = false;
    /// If set, it sees each operation first. Where it says whether the operation holds, the matcher skips it.
    std::function<std::optional<bool>(const Op&)> intercept;

    [[nodiscard]] bool is_mobile(TypeId type) const { return mobile_types_.test(type); }

    void note_bits(NodeId node) {
        if (node >= layout_.permanent || layout_.changing_bits[layout_.start_types[node]] != 0) {
            reads.push_back({node, 0, Read::Part::bits});
        }
    }
    void note_edges(NodeId node, bool backwards, LabelId label) {
        if (layout_.labels[label].bit != 0) {
            note_bits(node);
        } else if (backwards || node >= layout_.permanent || !layout_.is_static(node, label)) {
            reads.push_back({node, static_cast<std::uint16_t>(label), backwards ? Read::Part::in : Read::Part::out});
        }
    }
    void note_all_edges(NodeId node, bool backwards) {
        note_bits(node);
        reads.push_back({node, 0, backwards ? Read::Part::all_in : Read::Part::all_out});
    }

private:
    const Layout& layout_;
    TypeSet mobile_types_;
};

}  // namespace graft::engine
