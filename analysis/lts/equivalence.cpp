#include "analysis/lts/equivalence.hpp"

#include "analysis/lts/linear_time.hpp"
#include "analysis/lts/quotient.hpp"

namespace graft {
namespace lts {
namespace {

constexpr std::array both_sides{Side::left, Side::right};

/// Two systems side by side.
struct Union {
    Lts lts;
    Sides sides;

    Union(const Lts& left, const Lts& right) : lts{left.labels, {}, left.first}, sides{{left.initial, {}}} {
        SequenceTable<char> texts;
        for (const std::string& text : left.labels) {
            texts.insert(text);
        }
        std::vector<LabelNumber> label_of;
        for (const std::string& text : right.labels) {
            const auto [number, is_new] = texts.insert(text);
            label_of.push_back(number);
            if (is_new) {
                lts.labels.push_back(text);
            }
        }
        lts.moves.reserve(left.moves.size() + right.moves.size());
        lts.moves.assign(left.moves.begin(), left.moves.end());
        for (StateNumber state = 0; state < right.states(); ++state) {
            for (const Move& move : right.from(state)) {
                lts.moves.push_back({label_of[move.label], left.states() + move.target});
            }
            lts.close_state();
        }
        for (const StateNumber state : right.initial) {
            sides.initial[1].push_back(left.states() + state);
        }
    }

    void adopt(Quotient quotient) {
        sides = quotient.image(sides);
        lts = std::move(quotient.lts);
    }
};

/// For weak bisimilarity, the branching quotient that it starts from.
Quotient first_quotient(const Lts& lts, Equivalence under, Budget& budget) {
    return under == Equivalence::strong ? strong_quotient(lts, budget)
                                        : branching_quotient(lts, under == Equivalence::divergence_branching, budget);
}

/// The same with another label, or with nothing, in place of each loop that marks divergence.
Lts with_divergence_as(const Lts& lts, LabelNumber label) {
    Lts result{lts.labels, lts.initial};
    for (StateNumber state = 0; state < lts.states(); ++state) {
        for (const Move& move : lts.from(state)) {
            if (const LabelNumber kept = move.label == divergence_label(lts) ? label : move.label; kept != none) {
                result.moves.push_back({kept, move.target});
            }
        }
        result.close_state();
    }
    return result;
}

/// The minimal system of weak steps.
std::optional<Union> weakly(Union both, std::size_t most_moves, Budget& budget) {
    const std::optional<Lts> saturation = saturated(both.lts, most_moves, budget);
    if (!saturation) {
        return std::nullopt;
    }
    both.adopt(strong_quotient(*saturation, budget));
    return both;
}

/// Of sides that differ in their first quotient: the simplest kind of witness that is cheap to find. Nothing if they
/// are weakly bisimilar, and that is the question.
std::optional<Witness> bisimulation_witness(const Union& minimal, Equivalence under, Budget& budget) {
    using Kind = ModalFormula::Kind;
    Union plain = minimal;
    if (under == Equivalence::divergence_branching) {
        plain.lts = with_divergence_as(minimal.lts, none);
    }
    const std::size_t affordable = affordable_moves(plain.lts);
    const Equivalence traces = under == Equivalence::strong ? Equivalence::trace : Equivalence::weak_trace;
    if (auto trace = shortest_excess(plain.lts, plain.sides, both_sides, traces, budget, affordable)) {
        return trace;
    }
    if (under == Equivalence::strong) {
        return distinguishing_formula(minimal.lts, minimal.sides, Kind::step, budget);
    }
    const auto weak = weakly(std::move(plain), under == Equivalence::weak ? SIZE_MAX : affordable, budget);
    if (weak && !weak->sides.coincide()) {
        return distinguishing_formula(weak->lts, weak->sides, Kind::weak_step, budget);
    }
    if (under == Equivalence::weak) {
        return std::nullopt;
    }
    return distinguishing_formula(minimal.lts, minimal.sides, Kind::until, budget);
}

/// `max_states` is for the checks that are exponential by nature.
Effort for_bisimilarity(Effort effort) {
    effort.limits.max_states.reset();
    return effort;
}

}  // namespace
}  // namespace lts

namespace {

Lts smallest_equivalent(const Lts& lts, Equivalence under, const Effort& effort) {
    lts::Budget budget(effort);
    if (!is_bisimilarity(under)) {
        return lts::normal_form(lts, under, budget);
    }
    Lts quotient = lts::first_quotient(lts, under, budget).lts;
    if (under == Equivalence::divergence_branching) {
        return lts::with_divergence_as(quotient, tau);
    }
    const auto saturation = under == Equivalence::weak ? lts::saturated(quotient, SIZE_MAX, budget) : std::nullopt;
    return saturation ? lts::weak_quotient(quotient, *saturation, budget).lts : std::move(quotient);
}

}  // namespace

Lts reduce(const Lts& lts, Equivalence under, const Effort& effort) {
    Lts result = smallest_equivalent(lts, under, effort);
    result.spells_tau_as_i = lts.spells_tau_as_i;
    return result;
}

bool equivalent(const Lts& left, const Lts& right, Equivalence under, const Effort& effort) {
    if (!is_bisimilarity(under) || under == Equivalence::weak) {
        return !difference(left, right, under, effort);
    }
    lts::Budget budget(effort);
    const lts::Union both(left, right);
    return lts::first_quotient(both.lts, under, budget).image(both.sides).coincide();
}

std::optional<Witness> difference(const Lts& left, const Lts& right, Equivalence under, const Effort& effort) {
    lts::Budget budget(is_bisimilarity(under) ? lts::for_bisimilarity(effort) : effort);
    lts::Union both(left, right);
    if (!is_bisimilarity(under)) {
        return lts::shortest_excess(both.lts, both.sides, lts::both_sides, under, budget);
    }
    both.adopt(lts::first_quotient(both.lts, under, budget));
    return both.sides.coincide() ? std::nullopt : lts::bisimulation_witness(both, under, budget);
}

std::optional<Witness> excess(const Lts& left, const Lts& right, Equivalence under, const Effort& effort) {
    if (is_bisimilarity(under)) {
        throw std::invalid_argument("inclusion is defined for traces and failures only");
    }
    lts::Budget budget(effort);
    const lts::Union both(left, right);
    return lts::shortest_excess(both.lts, both.sides, std::array{Side::left}, under, budget);
}

}  // namespace graft
