#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/space/state_graph.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

inline constexpr const char* stuck_error = "stuck";

/// Finds the components that can get stuck: in some reachable state, no run moves them again, while some run goes on
/// for ever. It keeps the transitions of a search in which names tell the components apart.
class StuckWatch {
public:
    /// Adds itself to what watches the search, which it must outlive.
    StuckWatch(Machine machine, ExploreOptions& options);
    StuckWatch(const StuckWatch&) = delete;
    StuckWatch& operator=(const StuckWatch&) = delete;
    ~StuckWatch() = default;

    /// After the search, adds the error `stuck` if there is one. Its messages are the components. Any of them may
    /// still move after a state that the search left open or that an error rule ended.
    void conclude(Exploration& exploration) const;

private:
    struct Stuck {
        std::vector<std::optional<StateNumber>> first_state;  ///< By component.
        std::uint64_t states = 0;
    };

    void see(const StateView& state);
    [[nodiscard]] Stuck find() const;
    [[nodiscard]] Finding finding_at(StateNumber number) const;

    Machine machine_;
    unsigned threads_;
    Limits limits_;
    engine::Clock::time_point start_ = engine::Clock::now();
    std::vector<std::string> components_;
    std::unordered_map<std::string, Index> interaction_numbers_;
    std::vector<std::vector<Index>> participants_;  ///< By interaction.
    engine::Watchdog without_limits_{Limits()};     ///< The search itself watches the memory.
    StateGraph graph_{without_limits_, true};       ///< Of the interactions, labelled with their numbers.
    std::vector<bool> is_known_;                    ///< Whether these are all the steps of a state.
    std::string label_;                             ///< Saves an allocation for each transition.
    bool has_other_steps_ = false;
};

}  // namespace graft::interaction
