#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/model/control.hpp"
#include "rules/model/host_graph.hpp"
#include "rules/model/rule.hpp"
#include "rules/model/type_graph.hpp"

namespace graft {

struct Settings {
    Algebra algebra = Algebra::int64;
    /// Off: the start graph's nodes are told apart by identity. Created nodes never are.
    bool symmetry = true;
    /// For a state that breaks a multiplicity, range or containment; the error is named `type`.
    Policy type_policy = Policy::stop;
    /// For a state where the control program can neither go on nor end; the error is named `deadlock`.
    Policy deadlock_policy = Policy::ignore;
    /// On: a recipe that can run for ever is the error `divergence`, and its inner graphs are not type-checked.
    /// Off, as in GROOVE: a run that never ends, or that passes an ill-typed graph, simply fails, and a rule may store
    /// the result of an undefined operation.
    bool strict = true;
    /// Off: a step's default label is its name without the arguments.
    bool label_arguments = true;

    bool operator==(const Settings&) const = default;
};

/// Everything that defines a state space. Names are resolved and modules are merged.
struct Grammar {
    std::string name;
    Settings settings;
    TypeGraph types;
    std::vector<Rule> rules;
    std::vector<Procedure> procedures;
    /// The control program. The default applies, as long as possible and by priority, any recipe or step rule
    /// that has no `in` parameter and that no recipe calls.
    std::optional<Procedure> main;
    HostGraph start;
    /// A recipe without parameters. Its results on `start` are then the initial states, and it is not counted.
    std::optional<std::string> initial_recipe;
    /// The rules and procedures whose steps the author allows to be merged; see `Statement::Steps`.
    std::vector<std::string> mergeable;
    /// What the user should know about how the input was read.
    std::vector<std::string> warnings;
};

}  // namespace graft
