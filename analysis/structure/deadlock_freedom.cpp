#include "analysis/structure/deadlock_freedom.hpp"

#include <cmath>
#include <utility>

#include "analysis/structure/agglomeration.hpp"
#include "analysis/structure/cube_solver.hpp"
#include "analysis/structure/traps.hpp"

namespace graft::structure {
namespace {

/// Adds a counter for the sum of those that have no upper end, and looks for an invariant that bounds it.
bool is_bounded(CounterSystem system, const Tick& tick) {
    constexpr std::int64_t huge = std::int64_t{1} << 50U;
    const auto sum = static_cast<CounterId>(system.initial.size());
    const auto is_endless = [&](CounterId counter) { return system.domains[counter].high >= huge; };
    std::int64_t initial = 0;
    for (CounterId counter = 0; counter < sum; ++counter) {
        const std::int64_t low = system.domains[counter].low;
        if (low <= -huge || initial >= huge) {
            return false;
        }
        initial += is_endless(counter) ? system.initial[counter] - low : 0;
    }
    for (Command& command : system.commands) {
        Access total{sum};
        for (const Access& access : command.accesses) {
            if (is_endless(access.counter) && total.offset) {
                total.offset = access.offset ? std::optional(*total.offset + *access.offset) : std::nullopt;
            }
        }
        command.accesses.push_back(total);
    }
    system.initial.push_back(initial);
    system.domains.push_back({.low = 0});
    std::vector<Interval> box = system.domains;
    box.back().low = huge;
    const std::optional<Invariant> invariant = StateEquation(system, tick).refute(box);
    return invariant && CertificateChecker(system).excludes(*invariant, {{sum, false, huge}});
}

}  // namespace

class DeadlockProver::Refinement {
public:
    Refinement(CounterSystem& system, const Tick& tick)
        : system_(system),
          tick_(tick),
          checker_(system),
          solver_(system, tick),
          equation_(system, tick),
          traps_(system, tick) {
        for (const Command& command : system_.commands) {
            tick_(100 * command.accesses.size());
            if (command.is_exact) {
                solver_.exclude(enabling_cube(command));
            }
        }
    }

    std::optional<Cube> propose() { return solver_.solve(); }
    /// Whether it has found anything to tell the solver.
    bool refute(const Cube& dead) {
        return refute_by_invariants(dead) || refute_by_trap() || split_fraction() || tighten_domains();
    }
    [[nodiscard]] std::optional<DeadlockProof> checked_proof() const {
        return solver_.has_valid_proof() ? std::optional(proof_) : std::nullopt;
    }

private:
    static constexpr double rounding = 1e-6;

    [[nodiscard]] Cube enabling_cube(const Command& command) const {
        Cube cube;
        for (const Access& access : command.accesses) {
            cube.insert(cube.end(),
                        {{access.counter, false, access.guard.low}, {access.counter, true, access.guard.high}});
        }
        return without_known(std::move(cube));
    }

    [[nodiscard]] Cube without_known(Cube cube) const {
        std::erase_if(cube, [&](const Bound& bound) { return bound.follows_from(system_.domains[bound.counter]); });
        return cube;
    }

    /// The bounds of the box that the invariant needs in order to exclude it, each as weak as may be.
    [[nodiscard]] Cube bounds_against(const Invariant& invariant, const std::vector<Interval>& box) const {
        Cube cube;
        long double slack = -1;
        for (const auto& [counter, factor] : invariant) {
            cube.push_back({counter, factor < 0, factor < 0 ? box[counter].high : box[counter].low});
            slack += static_cast<long double>(factor) *
                     static_cast<long double>(cube.back().value - system_.initial[counter]);
        }
        for (std::size_t index = 0; index < cube.size(); ++index) {
            const Interval& domain = system_.domains[cube[index].counter];
            const std::int64_t weakest = cube[index].is_upper ? domain.high : domain.low;
            const long double loss = static_cast<long double>(invariant[index].factor) *
                                     static_cast<long double>(cube[index].value - weakest);
            if (std::abs(weakest) < infinity && loss <= slack) {
                slack -= loss;
                cube[index].value = weakest;
            }
        }
        return without_known(std::move(cube));
    }

    /// If this is false, the state equation has a solution in the cube.
    bool refute_by_invariants(const Cube& dead) {
        std::vector<Interval> box = system_.domains;
        for (const Bound& bound : dead) {
            box[bound.counter] = box[bound.counter] & bound.values();
        }
        const std::size_t before = proof_.invariants;
        // A call of the SAT solver costs more than one of the simplex method, so each yields as many invariants as it
        // can.
        while (const std::optional<Invariant> invariant = equation_.refute(box)) {
            const Cube cube = bounds_against(*invariant, box);
            require(!cube.empty() && checker_.excludes(*invariant, cube));
            solver_.exclude(cube);
            ++proof_.invariants;
            box[cube.back().counter] = system_.domains[cube.back().counter];
        }
        return proof_.invariants > before;
    }

    /// Looks among the bounds that say where the solution of the state equation lies.
    bool refute_by_trap() {
        Cube bounds;
        for (CounterId counter = 0; counter < system_.initial.size(); ++counter) {
            const Interval& domain = system_.domains[counter];
            const double value = equation_.value(counter);
            if (value < static_cast<double>(domain.low) + rounding) {
                bounds.push_back({counter, true, domain.low});
            } else if (value > static_cast<double>(domain.high) - rounding) {
                bounds.push_back({counter, false, domain.high});
            }
        }
        const std::optional<Cube> trap = traps_.find_among(without_known(std::move(bounds)));
        if (trap) {
            require(checker_.is_never_entered(*trap));
            solver_.exclude(*trap);
            ++proof_.traps;
        }
        return trap.has_value();
    }

    /// Counters are whole. Only values near the start of a domain are split, so that this ends.
    bool split_fraction() {
        constexpr double widest_split = 8;
        bool has_split = false;
        for (CounterId counter = 0; counter < system_.initial.size(); ++counter) {
            const double value = equation_.value(counter);
            if (std::abs(value - std::round(value)) > rounding &&
                value < static_cast<double>(system_.domains[counter].low) + widest_split) {
                solver_.decide({counter, true, static_cast<std::int64_t>(std::floor(value))});
                has_split = true;
            }
        }
        return has_split;
    }

    /// Once, finds the counters that never rise by more than 1. That a command empties such a one makes more traps.
    bool tighten_domains() {
        if (std::exchange(has_tightened_, true)) {
            return false;
        }
        bool is_tighter = false;
        std::vector<Interval> box = system_.domains;
        for (CounterId counter = 0; counter < box.size(); ++counter) {
            Interval& domain = system_.domains[counter];
            const Bound beyond{counter, false, std::max(domain.low + 1, system_.initial[counter]) + 1};
            if (beyond.contradicts(domain)) {
                continue;
            }
            box[counter] = domain & beyond.values();
            const Invariant invariant = equation_.refute(box).value_or(Invariant());
            proof_.invariants += invariant.empty() ? 0 : 1;
            box[counter] = domain;
            // The same invariant often bounds the other counters in it.
            for (const Weight& weight : invariant) {
                Interval& other = system_.domains[weight.variable];
                const Bound high{weight.variable, false, std::max(other.low + 1, system_.initial[weight.variable]) + 1};
                tick_(50 * invariant.size());
                if (weight.factor > 0 && !high.contradicts(other) && checker_.excludes(invariant, {high})) {
                    solver_.exclude({high});
                    box[weight.variable] = other = other & (!high).values();
                    is_tighter = true;
                }
            }
        }
        return is_tighter;
    }

    /// A certificate can fail where rounding has misled the simplex method.
    static void require(bool is_valid) {
        if (!is_valid) {
            throw StateEquation::Inexact{};
        }
    }

    CounterSystem& system_;
    const Tick& tick_;
    CertificateChecker checker_;
    CubeSolver solver_;
    StateEquation equation_;
    TrapFinder traps_;
    DeadlockProof proof_;
    bool has_tightened_ = false;
};

DeadlockProver::DeadlockProver(CounterSystem system, Tick tick) : system_(std::move(system)), tick_(std::move(tick)) {
    restrict_to_reachable(system_);
    fused_ = system_;
    agglomerations_ = agglomerate(fused_, tick_);
    restrict_to_reachable(fused_);
    refinement_ = std::make_unique<Refinement>(fused_, tick_);
}

DeadlockProver::~DeadlockProver() = default;

bool DeadlockProver::refine() {
    try {
        if (const std::optional<Cube> dead = refinement_->propose()) {
            return refinement_->refute(*dead);
        }
        proof_ = refinement_->checked_proof();
        if (proof_) {
            proof_->agglomerations = agglomerations_;
            proof_->is_bounded = is_bounded(agglomerations_ == 0 ? fused_ : system_, tick_);
        }
        return false;
    } catch (const StateEquation::Inexact&) {
        return false;
    }
}

}  // namespace graft::structure
