#pragma once

#include <optional>
#include <vector>

#include "engine/step/workspace.hpp"

namespace graft::engine {

/// What tells a node that is not permanent from the others of its type, if anything does.
std::optional<std::int64_t> identity_of(const WorkGraph& graph, NodeId node);

/// The lowest identity of a created node.
inline std::int64_t first_created_identity(const Layout& layout) {
    return static_cast<std::int64_t>(layout.start_types.size() - layout.permanent);
}

struct Newcomer {
    TypeId type = 0;
    std::int64_t identity = 0;
};

/// Gives each node of a numbered type that has no identity the lowest that is free in its type. Isomorphic graphs stay
/// isomorphic, whatever the order in which their nodes were created.
std::vector<Newcomer> number_new_nodes(Workspace& workspace, const ControlState& control);

}  // namespace graft::engine
