#pragma once

#include <vector>

#include "semantics/interaction/text/name_table.hpp"
#include "semantics/interaction/text/unroller.hpp"

namespace graft::interaction {

/// A component, and what the interactions need to refer to it.
struct DeclaredComponent {
    Component component;
    NameTable actions;
    std::vector<Place> action_places;
};

/// Its errors go to the unroller.
DeclaredComponent read_component(Unroller& unroller, const syntax::Item& declaration, std::string name);

}  // namespace graft::interaction
