#pragma once

#include <memory>

#include "analysis/temporal/product/kripke.hpp"

namespace graft::temporal {

/// A state of an automaton. The first is 0.
using Location = std::uint32_t;

/// Accepts the paths that violate a property. It reads one valuation with each move, and a move may leave some
/// promises open. A run is accepted if it reaches a violation, or if no promise stays open for ever.
class Automaton {
public:
    struct Move {
        Location target = 0;
        std::uint32_t promises = 0;  ///< The number of a set; 0 is the empty one.
    };
    enum class Outlook : std::uint8_t {
        passing,    ///< It lies on no accepting cycle.
        cycling,    ///< It may.
        violation,  ///< Whatever follows is accepted.
    };

    Automaton() { promise_sets_.insert({}); }
    Automaton(const Automaton&) = delete;
    Automaton& operator=(const Automaton&) = delete;
    virtual ~Automaton() = default;

    virtual std::vector<Move> moves(Location location, Valuation valuation) = 0;
    [[nodiscard]] virtual Outlook outlook(Location location) const = 0;
    /// Sorted.
    [[nodiscard]] std::span<const std::uint32_t> promises(std::uint32_t set) const { return promise_sets_[set]; }

protected:
    std::uint32_t promise_set(std::span<const std::uint32_t> promises) { return promise_sets_.insert(promises).first; }

private:
    lts::SequenceTable<std::uint32_t> promise_sets_;
};

/// The arguments must outlive the automaton.
std::unique_ptr<Automaton> automaton_of(const NeverClaim& claim, const Plan& plan);
std::unique_ptr<Automaton> automaton_of_negation(const Formula& formula, const Plan& plan, Watchdog& watchdog);

}  // namespace graft::temporal
