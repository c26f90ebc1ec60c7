#include <algorithm>
#include <stdexcept>

#include "analysis/temporal/ltl/automaton.hpp"

namespace graft::temporal {
namespace {

class ClaimAutomaton : public Automaton {
public:
    ClaimAutomaton(const NeverClaim& claim, const Plan& plan)
        : claim_(claim),
          plan_(plan),
          not_accepted_(promise_set(std::array{0U})),
          follows_acceptance_(claim.states.size()) {
        std::vector<Location> pending;
        for (Location location = 0; location < claim.states.size(); ++location) {
            if (claim.states[location].is_accepting) {
                pending.push_back(location);
            }
        }
        while (!pending.empty()) {
            const NeverClaim::State& state = claim.states[pending.back()];
            pending.pop_back();
            for (const NeverClaim::Move& move : state.moves) {
                if (!follows_acceptance_[move.target]) {
                    follows_acceptance_[move.target] = true;
                    pending.push_back(move.target);
                }
            }
        }
    }

    std::vector<Move> moves(Location location, Valuation valuation) override {
        const NeverClaim::State& state = claim_.states[location];
        if (state.is_violation) {
            return {{location, 0}};
        }
        std::vector<Move> found;
        for (const NeverClaim::Move& move : state.moves) {
            if (holds(move.guard, valuation)) {
                found.push_back({move.target, state.is_accepting ? 0 : not_accepted_});
            }
        }
        return found;
    }

    [[nodiscard]] Outlook outlook(Location location) const override {
        if (claim_.states[location].is_violation) {
            return Outlook::violation;
        }
        return follows_acceptance_[location] ? Outlook::cycling : Outlook::passing;
    }

private:
    [[nodiscard]] bool holds(const Formula& guard, Valuation valuation) const {
        const auto is_met = [&](const Formula& operand) { return holds(operand, valuation); };
        switch (guard.kind) {
            case Formula::Kind::truth:
            case Formula::Kind::conjunction:
                return std::ranges::all_of(guard.operands, is_met);
            case Formula::Kind::falsity:
            case Formula::Kind::disjunction:
                return std::ranges::any_of(guard.operands, is_met);
            case Formula::Kind::atom:
                return is_true(valuation, plan_.atom_numbers.at(guard.atom));
            case Formula::Kind::negation:
                return !is_met(guard.operands[0]);
            case Formula::Kind::implication:
                return !is_met(guard.operands[0]) || is_met(guard.operands[1]);
            case Formula::Kind::equivalence:
                return is_met(guard.operands[0]) == is_met(guard.operands[1]);
            default:
                throw InputError(guard.place, "a guard of a never claim has no temporal operators");
        }
    }

    const NeverClaim& claim_;
    const Plan& plan_;
    std::uint32_t not_accepted_;
    std::vector<bool> follows_acceptance_;
};

}  // namespace

std::unique_ptr<Automaton> automaton_of(const NeverClaim& claim, const Plan& plan) {
    return std::make_unique<ClaimAutomaton>(claim, plan);
}

}  // namespace graft::temporal
