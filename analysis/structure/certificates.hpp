#pragma once

// The checks on which a proof rests. They use exact integers and none of the code that finds their certificates, so a
// fault in a solver can lose a proof but cannot make a wrong one.

#include "analysis/structure/state_equation.hpp"

namespace graft::structure {

class CertificateChecker {
public:
    explicit CertificateChecker(const CounterSystem& system) : system_(system), users_(commands_by_counter(system)) {}

    /// Whether no command increases the sum, and it is higher throughout the cube than at the start.
    [[nodiscard]] bool excludes(const Invariant& invariant, const Cube& cube) const;
    /// Whether the system starts outside the cube, and no command leads into it from outside. The cube in which some
    /// places of a net are empty is like that if they are a marked trap.
    [[nodiscard]] bool is_never_entered(const Cube& cube) const;

private:
    const CounterSystem& system_;
    std::vector<std::vector<const Command*>> users_;
};

/// A disjunction of variables from 1 on, and of their negations.
using Clause = std::vector<int>;

struct ProofStep {
    Clause clause;
    bool is_given = false;
};

/// Whether unit propagation derives each step that is not given from the earlier ones, and at last a contradiction.
bool is_refutation(std::span<const ProofStep> steps, int variables, const Tick& tick);

}  // namespace graft::structure
