#pragma once

#include <map>
#include <memory>

#include "analysis/structure/certificates.hpp"

namespace graft::structure {

/// Looks for a state outside some cubes, with a SAT solver that has a variable for each `counter >= value`.
class CubeSolver {
public:
    CubeSolver(const CounterSystem& system, Tick tick);
    ~CubeSolver();

    void exclude(const Cube& cube);
    /// From now on, each solution says on which side of this bound it lies.
    void decide(const Bound& bound);
    /// A cube that meets none of the excluded ones, with few bounds. Nothing if they cover all states.
    std::optional<Cube> solve();
    /// After that: checks the solver's proof that they do.
    [[nodiscard]] bool has_valid_proof() const;

private:
    class Sat;

    int literal_of(const Bound& bound);
    void add(Clause clause);

    const CounterSystem& system_;
    Tick tick_;
    std::unique_ptr<Sat> sat_;
    std::vector<std::map<std::int64_t, int>> variables_;  ///< For each counter, by the value.
    std::vector<Bound> bounds_{1};                        ///< For each variable.
    std::vector<Clause> to_satisfy_;                      ///< All clauses but those that only order the variables.
};

}  // namespace graft::structure
