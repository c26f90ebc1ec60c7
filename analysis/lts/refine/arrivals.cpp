#include "analysis/lts/refine/arrivals.hpp"

namespace graft::lts {

Arrivals::Arrivals(const Lts& lts, LabelNumber silent) : bounds_(lts.first.size()), arrivals_(lts.moves.size()) {
    // Each bound first counts its kind, then marks the end of its range, and is filled back to the start.
    const auto bound_of = [&](const Move& move) -> std::uint32_t& {
        return move.label == silent ? bounds_[move.target].first : bounds_[move.target].first_visible;
    };
    for (const Move& move : lts.moves) {
        ++bound_of(move);
    }
    std::uint32_t total = 0;
    for (Bounds& bounds : bounds_) {
        total = bounds.first += total;
        total = bounds.first_visible += total;
    }
    for (StateNumber source = 0; source < lts.states(); ++source) {
        for (std::uint32_t move = lts.first[source]; move < lts.first[source + 1]; ++move) {
            arrivals_[--bound_of(lts.moves[move])] = {source, move};
        }
    }
}

}  // namespace graft::lts
