#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "analysis/temporal/plan.hpp"

namespace graft::temporal {

using ActionNumber = std::uint32_t;

/// The actions and processes that fairness speaks of, as far as the search has met them.
///
/// A created node hands its number on when it goes. The instances that name the number then start afresh, and a path
/// on which that happens again and again owes nothing to any one of them.
class FairActions {
public:
    explicit FairActions(const Plan& plan) : plan_(plan) {}

    /// Kinds are added in the order of their numbers.
    void add(const StepKind& kind, const StepNames& names);
    void add_newcomers(StateNumber state, std::span<const std::string> nodes);

    [[nodiscard]] bool is_asked_for() const { return !plan_.fair_patterns.empty(); }
    [[nodiscard]] std::size_t size() const { return is_strong_.size(); }
    [[nodiscard]] bool is_strong(ActionNumber action) const { return is_strong_[action]; }
    /// Those that a step of this kind takes.
    [[nodiscard]] std::span<const ActionNumber> of(KindNumber kind) const {
        return kind < of_kind_.size() ? of_kind_[kind] : std::span<const ActionNumber>();
    }
    /// Calls `visit` on the actions that start afresh in the state.
    template <typename Visit>
    void for_each_renewed(StateNumber state, const Visit& visit) const {
        if (newcomers_.empty()) {
            return;
        }
        for (auto [entry, end] = newcomers_.equal_range(state); entry != end; ++entry) {
            for (const ActionNumber action : *entry->second) {
                visit(action);
            }
        }
    }

private:
    ActionNumber number(std::size_t pattern, const std::string& instance);

    const Plan& plan_;
    std::map<std::pair<std::size_t, std::string>, ActionNumber> numbers_;
    std::vector<bool> is_strong_;
    std::vector<std::vector<ActionNumber>> of_kind_;
    std::map<std::string, std::vector<ActionNumber>> of_node_;
    std::unordered_multimap<StateNumber, const std::vector<ActionNumber>*> newcomers_;
};

}  // namespace graft::temporal
