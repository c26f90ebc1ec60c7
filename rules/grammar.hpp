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
    Algebra algebra = Algebra::checked;
    Reals reals = Reals::exact;
    /// For a match that would apply but for an undefined operation: `report` the error `arithmetic`, or `ignore` it.
    /// Either way the match makes no step. It is ignored unless the grammar is `strict`.
    Policy arithmetic_policy = Policy::report;
    /// Off: every `confluent` procedure counts as `confluent trusted`.
    bool checks_confluence = true;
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

    [[nodiscard]] bool reports_arithmetic() const { return strict && arithmetic_policy != Policy::ignore; }

    bool operator==(const Settings&) const = default;
};

/// The defaults under which checkpoints of version 1 were written.
inline Settings version_1_settings() {
    return {.algebra = Algebra::int64,
            .reals = Reals::mixed,
            .arithmetic_policy = Policy::ignore,
            .checks_confluence = false};
}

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
    /// The cases of the functions that expressions call: conditions with `in` parameters and a result. A call has the
    /// value of the first case of that name that gives one. All matches of that case must give the same.
    std::vector<Rule> functions;
    /// The readers set this. Without it, a `Machine` runs `check_grammar` first.
    bool is_checked = false;
};

}  // namespace graft
