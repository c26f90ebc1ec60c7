#pragma once

#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/components.hpp"
#include "engine/explore.hpp"
#include "engine/watchdog.hpp"

namespace graft {

/// The explored part of a state space, as the analyses keep it. States may be expanded in any order. It takes 12 bytes
/// a state and 4 an arc, or 8 if the arcs have labels. What a label means is up to the analysis.
class StateGraph {
public:
    using Label = std::uint32_t;

    /// The graph asks the watchdog before it takes a larger block of memory.
    StateGraph(engine::Watchdog& watchdog, bool has_labels) : watchdog_(watchdog), has_labels_(has_labels) {}

    /// Adds an arc to the state that will be closed next.
    void add_arc(StateNumber target, Label label = 0) {
        append(targets_, target);
        if (has_labels_) {
            append(labels_, label);
        }
        size_ = std::max(size_, target + 1);
    }
    [[nodiscard]] bool has_open_arcs() const { return targets_.size() != closed_arcs_; }
    /// Makes the state an expanded one, whose arcs are those added since the last call.
    void close_state(StateNumber state) {
        assert(!is_expanded(state));
        size_ = std::max(size_, state + 1);
        while (rows_.size() < size_) {
            append(rows_, Row{});
        }
        rows_[state] = {static_cast<std::uint32_t>(closed_arcs_), static_cast<std::uint32_t>(closed_arcs_ >> 32U),
                        static_cast<std::uint32_t>(targets_.size() - closed_arcs_) + 1};
        closed_arcs_ = targets_.size();
        ++expanded_;
    }

    /// The states that are expanded or are the target of an arc, and all with lower numbers.
    [[nodiscard]] StateNumber size() const { return static_cast<StateNumber>(rows_.size()); }
    [[nodiscard]] StateNumber expanded_states() const { return expanded_; }
    [[nodiscard]] std::size_t arcs() const { return closed_arcs_; }
    [[nodiscard]] bool is_expanded(StateNumber state) const {
        return state < size() && rows_[state].arcs_plus_one != 0;
    }

    // A state that is not expanded has no arcs. The spans last until the next arc is added.
    [[nodiscard]] std::span<const StateNumber> targets(StateNumber state) const { return rows_[state].of(targets_); }
    /// One for each target, or none at all in a graph without labels.
    [[nodiscard]] std::span<const Label> labels(StateNumber state) const {
        return has_labels_ ? rows_[state].of(labels_) : std::span<const Label>();
    }

    /// Calls `visit(states, has_cycle)` on each strongly connected component, after all those that it leads to.
    void for_each_component(const auto& visit) const {
        const auto next = [&](StateNumber state, ComponentFinder::EdgePosition& at) {
            watchdog_.tick();
            const std::span<const StateNumber> all = targets(state);
            return at.edge < all.size() ? std::optional(all[at.edge++]) : std::nullopt;
        };
        ComponentFinder(size()).split_all(next, visit);
    }

private:
    /// The position of the first arc is in two halves, so that a row needs no padding.
    struct Row {
        std::uint32_t first_low = 0;
        std::uint32_t first_high = 0;
        std::uint32_t arcs_plus_one = 0;  ///< 0 until the state is expanded.

        [[nodiscard]] std::span<const std::uint32_t> of(const std::vector<std::uint32_t>& items) const {
            return {items.data() + (std::size_t{first_high} << 32U | first_low), std::max(arcs_plus_one, 1U) - 1};
        }
    };

    template <typename Item>
    void append(std::vector<Item>& items, Item item) {
        if (items.size() == items.capacity()) [[unlikely]] {
            watchdog_.check(items.size() * sizeof(Item));
        }
        items.push_back(item);
    }

    engine::Watchdog& watchdog_;
    bool has_labels_;
    std::vector<Row> rows_;
    std::vector<StateNumber> targets_;
    std::vector<Label> labels_;
    std::size_t closed_arcs_ = 0;
    StateNumber size_ = 0;
    StateNumber expanded_ = 0;
};

}  // namespace graft
