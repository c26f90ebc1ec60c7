#pragma once

#include <set>
#include <string>

#include "analysis/temporal/vocabulary.hpp"
#include "semantics/nets/net.hpp"

namespace graft::nets {

/// The atoms of a question, as conditions on a net's graph.
struct Atoms {
    temporal::Vocabulary vocabulary;
    std::string module;         ///< The text of the conditions.
    std::set<std::string> ids;  ///< Of the nodes that they read.
};

/// A place is true if it is marked, and stands for its tokens in a comparison. If the net `fires_plainly`, a
/// transition is true if it is enabled. Throws `InputError` for a faulty comparison.
Atoms atoms_of(const Net& net, const temporal::Question& question, bool fires_plainly);

}  // namespace graft::nets
