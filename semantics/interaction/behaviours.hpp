#pragma once

#include <chrono>

#include "analysis/lts/equivalence.hpp"
#include "analysis/lts/from_machine.hpp"
#include "rules/grammar.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

/// A component's local behaviour as the engine finds it.
struct LocalBehaviour {
    Lts lts;
    std::vector<Index> actions;  ///< The component's action for each label.
};

/// Explores many small systems with rules that are read once. Threads may share it. Its time limit is for all of
/// them together, and at any limit it throws `Stopped`.
class Behaviours {
public:
    explicit Behaviours(const Effort& effort);

    [[nodiscard]] LocalBehaviour local(const Component& component) const;
    /// The port behaviour of a system whose components are protocols. Its `lts` is always there.
    [[nodiscard]] ExploredLts of_protocols(const System& protocols) const;
    /// What is left for one more search.
    [[nodiscard]] Effort effort() const;
    void check_time() const { static_cast<void>(effort()); }

private:
    [[nodiscard]] ExploredLts explore(const Grammar& rules, const System& system) const;

    Effort effort_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    Grammar view_rules_;
    Grammar port_rules_;
};

// In the systems below, the labels are `component.action`, and tau.

Lts view_of(const LocalBehaviour& local, const Component& component, const Port& port);
Lts lts_of(const Automaton& protocol, const Component& component, const Port& port);

/// The quotient by branching bisimilarity, with the states `x0`, `x1`, ...
Automaton minimal_protocol(const Lts& protocol, const Component& component, const Port& port, const Effort& effort);

}  // namespace graft::interaction
