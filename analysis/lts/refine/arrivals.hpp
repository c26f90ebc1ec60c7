#pragma once

#include "analysis/lts/lts.hpp"

namespace graft::lts {

struct Arrival {
    StateNumber source;
    std::uint32_t move;  ///< Its position in `Lts::moves`.
};

/// The transitions into each state.
class Arrivals {
public:
    Arrivals(const Lts& lts, LabelNumber silent);

    [[nodiscard]] std::span<const Arrival> at(StateNumber state) const {
        return between(bounds_[state].first, bounds_[state + 1].first);
    }
    [[nodiscard]] std::span<const Arrival> silent_at(StateNumber state) const {
        return between(bounds_[state].first, bounds_[state].first_visible);
    }
    [[nodiscard]] std::span<const Arrival> visible_at(StateNumber state) const {
        return between(bounds_[state].first_visible, bounds_[state + 1].first);
    }

private:
    struct Bounds {
        std::uint32_t first = 0;
        std::uint32_t first_visible = 0;
    };

    [[nodiscard]] std::span<const Arrival> between(std::uint32_t begin, std::uint32_t end) const {
        return {arrivals_.data() + begin, arrivals_.data() + end};
    }

    std::vector<Bounds> bounds_;
    std::vector<Arrival> arrivals_;
};

}  // namespace graft::lts
