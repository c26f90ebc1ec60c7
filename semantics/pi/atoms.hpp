#pragma once

#include "analysis/temporal/vocabulary.hpp"
#include "base/source.hpp"
#include "rules/model/host_graph.hpp"
#include "semantics/pi/program.hpp"

namespace graft::pi {

/// A module with a condition for each atom of the question that speaks of the process in `start`. Fills the
/// vocabulary. Throws `InputError`.
SourceFile define_atoms(const temporal::Question& question, const Program& program, const HostGraph& start,
                        temporal::Vocabulary& vocabulary);

}  // namespace graft::pi
