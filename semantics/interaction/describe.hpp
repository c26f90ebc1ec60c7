#pragma once

#include <string>
#include <vector>

#include "analysis/narration.hpp"
#include "rules/grammar.hpp"

namespace graft::interaction {

/// Where one component is.
struct Whereabouts {
    std::string component;
    std::string state;
    std::vector<std::string> offers;  ///< Sorted.
    bool has_choice_of_start = false;
};

/// Of each component, in a state of a system's graph.
std::vector<Whereabouts> whereabouts(const HostGraph& graph);

/// `buffer is in full, and offers put`
std::string to_string(const Whereabouts& where);

/// The interactions that lead to a finding, and where the components are then.
Narration describe(const Grammar& grammar, const Finding& finding);

}  // namespace graft::interaction
