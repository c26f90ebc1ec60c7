#pragma once

#include <string>
#include <string_view>

#include "graft/rules/host_graph.hpp"

namespace graft {

/// A graph for Graphviz: each node is a box with its name, type, flags and attributes.
std::string write_dot(const HostGraph& graph, std::string_view name);

/// Text as a quoted DOT string that shows it literally.
std::string dot_string(std::string_view text);

}  // namespace graft
