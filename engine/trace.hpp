#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rules/model/host_graph.hpp"

namespace graft {

/// A node by its `HostNode::name`. Along one run, names are unique and stay with their nodes: a start node keeps
/// its own where it can, and the others are `Type#1`, `Type#2`, ... in order of creation.
struct NodeName {
    std::string name;

    bool operator==(const NodeName&) const = default;
};

/// A named variable of a rule's top level, and what it matched or created. A label is given as a string.
struct Binding {
    std::string variable;
    std::variant<NodeName, Value> value;
};

/// One match of one rule.
struct Application {
    std::string rule;
    std::string label;  ///< The step's label, or the error's message.
    std::vector<Binding> bindings;
    std::optional<NodeName> owner;
    std::string output;
};

/// One transition: a rule application, or a whole run of a recipe.
struct Step {
    std::size_t choice = 0;  ///< Its position in `Simulator::steps()`.
    std::string action;      ///< The rule or recipe.
    /// A recipe takes the label of its first rule, if that has one of its own.
    std::string label;
    std::vector<Application> applications;
};

/// A run that `Simulator` replays: `restart(initial)`, then `take(step.choice)` for each step.
struct Trace {
    std::size_t initial = 0;
    std::vector<Step> steps;
};

}  // namespace graft
