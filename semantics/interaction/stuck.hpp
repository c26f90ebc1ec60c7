#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/explore.hpp"
#include "engine/watchdog.hpp"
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
    [[nodiscard]] Stuck find(StateNumber states) const;
    [[nodiscard]] Finding finding_at(StateNumber number) const;

    Machine machine_;
    unsigned threads_;
    Limits limits_;
    engine::Clock::time_point start_ = engine::Clock::now();
    std::vector<std::string> components_;
    std::unordered_map<std::string_view, Index> interaction_numbers_;
    std::vector<std::vector<Index>> participants_;  ///< By interaction.
    std::vector<std::pair<StateNumber, StateNumber>> transitions_;
    std::vector<Index> fired_;    ///< For each transition that is an interaction.
    std::vector<bool> is_known_;  ///< Whether these are all the steps of a state.
    bool has_other_steps_ = false;
};

}  // namespace graft::interaction
