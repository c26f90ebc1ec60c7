#include "semantics/nets/pump.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/nets/describe.hpp"

namespace graft::nets {
namespace {

// All pairs of a trace would take quadratic time, so this many are tried, and this many more for each step.
constexpr std::size_t free_pairs = 20'000;
constexpr std::size_t pairs_per_step = 32;

/// What one firing did to one place.
struct Change {
    std::size_t place = 0;
    std::int64_t tokens = 0;
    bool is_monotonic = true;  ///< With more tokens there, the firing would have been possible, and done the same.
};
using Firings = std::vector<std::vector<Change>>;

/// What some firings do to the marking.
class Effect {
public:
    explicit Effect(const Net& net) : change_(net.places.size()), non_monotonic_(net.places.size()) {}

    void add(const std::vector<Change>& firing, int times) {
        for (const auto& [place, tokens, is_monotonic] : firing) {
            count(place, -1);
            change_[place] += times * tokens;
            non_monotonic_[place] += is_monotonic ? 0 : times;
            count(place, 1);
        }
    }
    [[nodiscard]] bool only_gains() const { return obstacles_ == 0 && gaining_ != 0; }
    [[nodiscard]] const std::vector<std::int64_t>& change() const { return change_; }

private:
    void count(std::size_t place, int places) {
        obstacles_ += change_[place] < 0 || (change_[place] > 0 && non_monotonic_[place] > 0) ? places : 0;
        gaining_ += change_[place] > 0 ? places : 0;
    }

    std::vector<std::int64_t> change_;
    std::vector<std::int64_t> non_monotonic_;  ///< How many of the firings are, for each place.
    std::int64_t obstacles_ = 0;               ///< The places that keep the firings from being repeated.
    std::int64_t gaining_ = 0;
};

Firings firings_of(const Net& net, const Trace& trace) {
    const Directory transitions(net.transitions);
    std::vector<std::int64_t> marking(net.places.size());
    std::ranges::transform(net.places, marking.begin(), &NetPlace::tokens);
    Firings firings;
    for (const Step& step : trace.steps) {
        const NetTransition* transition = transitions.find(step.label);
        if (transition == nullptr) {
            break;
        }
        std::vector<Change>& changes = firings.emplace_back();
        for (const Arc& arc : transition->arcs) {
            const std::int64_t tokens = arc.gives - (arc.resets ? marking[arc.place] : arc.takes);
            changes.push_back({arc.place, tokens, !arc.resets && !arc.inhibits_at && !net.places[arc.place].capacity});
            marking[arc.place] += tokens;
        }
    }
    return firings;
}

/// `effect` is empty before, and also after unless there is a pump.
std::optional<Pump> pump_ending_at(const Net& net, const Firings& firings, std::size_t end, Effect& effect) {
    for (std::size_t first = end; first > 0; --first) {
        effect.add(firings[first - 1], 1);
        if (effect.only_gains()) {
            const std::string steps =
                first == end ? fmt::format("Step {}", end) : fmt::format("Steps {} to {}", first, end);
            return Pump{end, fmt::format("{} can be repeated for ever, and each round adds {}.", steps,
                                         tokens_text(net, effect.change()))};
        }
    }
    for (std::size_t step = 0; step < end; ++step) {
        effect.add(firings[step], -1);
    }
    return {};
}

}  // namespace

std::optional<Pump> find_pump(const Net& net, const Trace& trace) {
    const Firings firings = firings_of(net, trace);
    Effect effect(net);
    const std::size_t most_pairs = free_pairs + pairs_per_step * firings.size();
    for (std::size_t end = 1; end < firings.size() && end * end / 2 <= most_pairs; ++end) {
        if (std::optional<Pump> pump = pump_ending_at(net, firings, end, effect)) {
            return pump;
        }
    }
    return pump_ending_at(net, firings, firings.size(), effect);
}

bool may_grow(const Net& net) {
    return std::ranges::any_of(net.transitions, [](const NetTransition& transition) {
        std::int64_t gain = 0;
        for (const Arc& arc : transition.arcs) {
            gain += arc.gives - arc.takes;
        }
        return gain > 0;
    });
}

}  // namespace graft::nets
