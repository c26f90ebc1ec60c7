#pragma once

#include <string>

#include "rules/model/type_graph.hpp"

namespace graft::gps_writer {

/// The labels must be spellable; see `rename_labels`.
std::string host_graph_gxl(const HostGraph& graph, const std::string& name);
std::string type_graph_gxl(const TypeGraph& types, const std::string& name);

}  // namespace graft::gps_writer
