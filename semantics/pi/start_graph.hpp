#pragma once

#include "rules/model/host_graph.hpp"
#include "semantics/pi/program.hpp"

namespace graft::pi {

/// In these graphs, the node of a free name is called as the name is, and that of a private name `@x_N`.
constexpr char private_mark = '@';

/// The graph of the first subject, for `pi.agent`. Throws `InputError` if it would be too large.
HostGraph agent_graph(const Program& program);

/// The graph of both subjects, for `pi.game`. Throws `InputError` if it would be too large.
HostGraph game_graph(const Program& program);

}  // namespace graft::pi
