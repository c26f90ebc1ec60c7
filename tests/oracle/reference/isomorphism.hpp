#pragma once

#include <cstddef>
#include <memory>

#include "rules/model/host_graph.hpp"

namespace graft::oracle {

/// Numbers graphs from 0, so that two get the same number exactly when Boost.Graph finds them isomorphic.
class GraphClasses {
public:
    GraphClasses();
    GraphClasses(const GraphClasses&) = delete;
    GraphClasses& operator=(const GraphClasses&) = delete;
    ~GraphClasses();

    std::size_t number(const HostGraph& graph);
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    struct Representatives;
    std::unique_ptr<Representatives> representatives_;
    std::size_t size_ = 0;
};

bool isomorphic(const HostGraph& left, const HostGraph& right);

}  // namespace graft::oracle
