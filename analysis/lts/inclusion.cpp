// A breadth-first search of pairs: a state that one side can be in after some trace, and the set of all that the other
// side can be in. A pair is dropped if the set holds the state, or includes a set that the state has met before.
#include "analysis/lts/linear_time.hpp"

namespace graft::lts {
namespace {

class InclusionSearch {
public:
    InclusionSearch(Subsets& subsets, Budget& budget)
        : subsets_(subsets), lts_(subsets.lts()), budget_(budget), met_(lts_.states()) {}

    std::optional<Witness> run(const Sides& sides, std::span<const Side> suspects, std::size_t most_work) {
        for (const Side side : suspects) {
            const auto own = static_cast<std::size_t>(side);
            const SetNumber others = subsets_.closure(sides.initial[1 - own]);
            for (const StateNumber state : sides.initial[own]) {
                if (subsets_.states(others).empty()) {
                    return Witness{.side = side};
                }
                reach({state, others, none, tau, side});
            }
        }
        for (std::uint32_t next = 0; next < pairs_.size() && !witness_ && work_ < most_work; ++next) {
            expand(next);
        }
        return witness_;
    }

private:
    struct Pair {
        StateNumber state;
        SetNumber others;
        std::uint32_t parent;
        LabelNumber label;  ///< From the parent.
        Side side;
    };
    /// The smallest sets that a state has met. Comparing with all of them could be quadratic.
    using Met = std::array<SetNumber, 4>;

    void expand(std::uint32_t number) {
        const Pair pair = pairs_[number];
        for (const Move& move : lts_.from(pair.state)) {
            if (subsets_.is_silent(move.label) || subsets_.is_offer(move.label)) {
                continue;
            }
            const Pair next{move.target, subsets_.after(pair.others, move.label), number, move.label, pair.side};
            work_ += subsets_.states(next.others).size();
            if (subsets_.states(next.others).empty()) {
                witness_ = way_to(next);
                return;
            }
            reach(next);
        }
    }

    /// Adds the pair and those that it reaches silently, which are as far from the start.
    void reach(Pair pair) {
        for (pending_ = {pair.state}; !pending_.empty() && !witness_;) {
            budget_.tick();
            ++work_;
            pair.state = pending_.back();
            pending_.pop_back();
            if (is_covered(pair)) {
                continue;
            }
            pairs_.push_back(pair);
            for (const Move& move : lts_.from(pair.state)) {
                if (subsets_.is_silent(move.label)) {
                    pending_.push_back(move.target);
                } else if (subsets_.is_offer(move.label)) {
                    check_offer(pair, subsets_.offered(move.label));
                }
            }
        }
    }

    bool is_covered(const Pair& pair) {
        const std::span<const StateNumber> others = subsets_.states(pair.others);
        if (std::ranges::binary_search(others, pair.state) ||
            !seen_.insert(std::array{pair.state, pair.others}).second) {
            return true;
        }
        SetNumber newcomer = pair.others + 1;  // 0 is an empty place.
        const auto size = [&](SetNumber entry) { return entry == 0 ? SIZE_MAX : subsets_.states(entry - 1).size(); };
        for (const SetNumber entry : met_[pair.state]) {
            if (size(entry) < others.size() && std::ranges::includes(others, subsets_.states(entry - 1))) {
                return true;
            }
        }
        for (SetNumber& entry : met_[pair.state]) {
            if (size(newcomer) < size(entry)) {
                std::swap(newcomer, entry);
            }
        }
        return false;
    }

    /// The other side must be able to offer as little. If not, one more label of each of its offers is refused.
    void check_offer(const Pair& pair, std::span<const LabelNumber> own) {
        const auto is_refused = [&](LabelNumber label) { return !std::ranges::binary_search(own, label); };
        const std::vector<LabelNumber>& offers = subsets_.least_offers(pair.others);
        const auto is_within = [&](LabelNumber offer) {
            return std::ranges::none_of(subsets_.offered(offer), is_refused);
        };
        if (std::ranges::any_of(offers, is_within)) {
            return;
        }
        std::vector<LabelNumber> refused;
        for (const LabelNumber offer : offers) {
            const std::span<const LabelNumber> labels = subsets_.offered(offer);
            if (std::ranges::find_first_of(labels, refused) == labels.end()) {
                refused.push_back(*std::ranges::find_if(labels, is_refused));
            }
        }
        Witness witness = way_to(pair);
        witness.kind = Witness::Kind::refusal;
        for (const LabelNumber label : refused) {
            witness.refused.push_back(lts_.labels[label]);
        }
        witness_ = std::move(witness);
    }

    [[nodiscard]] Witness way_to(Pair pair) const {
        Witness witness{.side = pair.side};
        for (; pair.parent != none; pair = pairs_[pair.parent]) {
            witness.trace.push_back(lts_.labels[pair.label]);
        }
        std::ranges::reverse(witness.trace);
        return witness;
    }

    Subsets& subsets_;
    const Lts& lts_;
    Budget& budget_;
    std::vector<Pair> pairs_;
    SequenceTable<std::uint32_t> seen_;
    std::vector<Met> met_;
    std::vector<StateNumber> pending_;
    std::size_t work_ = 0;
    std::optional<Witness> witness_;
};

}  // namespace

std::optional<Witness> shortest_excess(const Lts& both, Sides sides, std::span<const Side> suspects, Equivalence under,
                                       Budget& budget, std::size_t most_work) {
    Subsets subsets(both, under, sides, budget);
    return sides.coincide() ? std::nullopt : InclusionSearch(subsets, budget).run(sides, suspects, most_work);
}

}  // namespace graft::lts
