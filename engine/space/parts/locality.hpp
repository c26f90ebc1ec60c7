// Whether a grammar's graphs fall into parts that cannot affect each other.
//
// A node is *inert* if no rule creates or deletes nodes of its type, or changes their edges: a program's text, for
// instance. The others are *active*. A *part* is a connected set of active nodes. A rule is *local* if all active nodes
// that it reads, or whose absence it tests, are connected to one of them. If every step is local, no step reads two
// parts, so none can join two, and steps of different parts commute for ever.

#pragma once

#include <optional>

#include "engine/program.hpp"

namespace graft::engine {

struct Locality {
    TypeSet active_types;
    /// Some recipe calls one of `Program::sweeps`. That is local only as long as it has nothing to do between steps.
    bool relies_on_sweeps = false;
};

/// Empty unless every step, and every error that is tested in all states, is local.
std::optional<Locality> find_locality(const Program& program);

}  // namespace graft::engine
