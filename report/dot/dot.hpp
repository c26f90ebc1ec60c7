#pragma once

#include <string>
#include <string_view>

#include "rules/grammar.hpp"

namespace graft {

/// A graph for Graphviz: each node is a box with its name, type, flags and attributes.
std::string write_dot(const HostGraph& graph, std::string_view name);

/// In the manner of a class diagram.
std::string write_dot(const TypeGraph& types, std::string_view name);

/// As GROOVE draws it: deleted parts are blue, created ones green and forbidden ones red. Each level has a frame.
std::string write_dot(const Rule& rule);

/// Text as a quoted DOT string that shows it literally.
std::string dot_string(std::string_view text);

}  // namespace graft
