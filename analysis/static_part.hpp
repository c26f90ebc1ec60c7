#pragma once

#include "engine/machine.hpp"

namespace graft {

/// Tells which nodes and edges all states of a machine share. The graphs are those that the engine hands out.
class StaticPart {
public:
    explicit StaticPart(const Machine& machine) : program_(machine.program()) {}

    [[nodiscard]] bool has(NodeIndex node) const;
    [[nodiscard]] bool has(const HostGraph& graph, const HostEdge& edge) const;

private:
    const engine::Program& program_;
};

}  // namespace graft
