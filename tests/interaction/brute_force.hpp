#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "semantics/interaction/system.hpp"

/// The definitions, written out naively.
namespace graft::interaction::testing {

struct GlobalFacts {
    std::size_t states = 0;
    std::size_t transitions = 0;
    bool has_deadlock = false;
    std::vector<std::string> stuck;  ///< Sorted.
};

GlobalFacts global_facts(const System& system);

/// Premise 6.
bool makes_whole_offers(const System& system);

}  // namespace graft::interaction::testing
