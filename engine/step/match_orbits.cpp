#include "engine/step/match_orbits.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

namespace graft::engine {

std::uint32_t& MatchOrbits::place_of(const EventStack& events, std::size_t first, std::uint32_t call,
                                     std::span<const Word> record) {
    std::uint64_t hash = call;
    for (const Word word : record) {
        hash = (hash + word) * 0x9e3779b97f4a7c15U;
    }
    for (std::size_t probe = hash >> 32U;; ++probe) {
        std::uint32_t& place = table_[probe & (table_.size() - 1)];
        if (place == none || (events[first + place].call == call &&
                              std::ranges::equal(events.top_record(events[first + place]), record))) {
            return place;
        }
    }
}

void MatchOrbits::keep_one_of_each(Workspace& workspace, const ControlState& control, std::size_t first) {
    const std::span<const std::uint32_t> weights = weigh(workspace, control, first);
    const std::span<Event> events = workspace.events.from(first);
    std::size_t kept = 0;
    for (std::size_t index = 0; index < events.size(); ++index) {
        events[kept] = events[index];
        kept += weights[index] != 0 ? 1 : 0;
    }
    workspace.events.release({first + kept, workspace.events.mark().words});
}

std::span<const std::uint32_t> MatchOrbits::weigh(Workspace& workspace, const ControlState& control,
                                                  std::size_t first) {
    const Generators& generators = workspace.canoniser.symmetries(control);
    const std::span<const NodeId> nodes = workspace.canoniser.free_nodes();
    const EventStack& events = workspace.events;
    const NodeId first_mobile = workspace.program.layout.fixed;
    const NodeId node_bound = workspace.graph.node_bound();
    const auto count = static_cast<std::uint32_t>(events.size() - first);
    const auto is_mobile = [&](Word word) { return word >= first_mobile && word < node_bound; };
    table_.assign(std::bit_ceil(2 * count), none);
    first_use_.assign(node_bound - first_mobile, none);
    uses_.clear();
    for (std::uint32_t index = 0; index < count; ++index) {
        const Event& event = events[first + index];
        if (!events.rule_code(event).top_record_decides) {
            continue;
        }
        place_of(events, first, event.call, events.top_record(event)) = index;
        for (const Word word : events.top_record(event)) {
            if (is_mobile(word)) {
                uses_.push_back({index, std::exchange(first_use_[word - first_mobile], uses_.size())});
            }
        }
    }

    orbits_.reset(count);
    image_.resize(first_use_.size());
    std::iota(image_.begin(), image_.end(), first_mobile);
    for (std::size_t generator = 0; generator < generators.size(); ++generator) {
        for (const auto [from, to] : generators[generator]) {
            image_[nodes[from] - first_mobile] = nodes[to];
        }
        for (const Generators::Move move : generators[generator]) {
            for (std::uint32_t use = first_use_[nodes[move.from] - first_mobile]; use != none; use = uses_[use].next) {
                const Event& event = events[first + uses_[use].event];
                record_.clear();
                for (const Word word : events.top_record(event)) {
                    record_.push_back(is_mobile(word) ? image_[word - first_mobile] : word);
                }
                if (const std::uint32_t twin = place_of(events, first, event.call, record_); twin != none) {
                    orbits_.join(uses_[use].event, twin);
                }
            }
        }
        for (const Generators::Move move : generators[generator]) {
            image_[nodes[move.from] - first_mobile] = nodes[move.from];
        }
    }

    weights_.assign(count, 0);
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::uint32_t weight = events[first + index].weight;
        std::uint32_t& sum = weights_[orbits_.find(index)];
        (sum <= std::numeric_limits<std::uint32_t>::max() - weight ? sum : weights_[index]) += weight;
    }
    return weights_;
}

}  // namespace graft::engine
