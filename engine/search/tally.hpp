#pragma once

#include <map>
#include <set>

#include "engine/program.hpp"
#include "engine/search/records.hpp"

namespace graft::engine {

/// What a search knows of some states. Tallies of different states add up.
/// Checkpoints hold them as `SavedTotals`.
struct Tally {
    struct Error {
        std::uint64_t states = 0;
        std::set<std::string> messages;
        // Of the first of the states.
        std::uint64_t depth = 0;
        StateId first = no_parent;
        std::vector<std::string> path;  ///< Once it is known, `first` is of no more use.

        void add_message(const std::string& message);
        void serialize(auto& archive) { archive(states, messages, depth, first, path); }
    };

    static Tally blank(const Program& program) {
        return {.per_action = std::vector<std::uint64_t>(program.action_count()),
                .per_error = std::vector<Error>(program.error_names.size())};
    }

    void add(const Tally& other);
    [[nodiscard]] std::uint64_t states() const;
    [[nodiscard]] std::uint64_t transitions() const;
    /// Whether nothing is left to expand.
    [[nodiscard]] bool is_closed() const { return expanded == states() && strays == 0; }

    void serialize(auto& archive) {
        archive(states_per_depth, expanded, strays, final_states, error_states, per_action, per_error, endless_actions,
                unfinished_actions, peaks, pump_path, per_outcome);
    }

    std::vector<std::uint64_t> states_per_depth;
    std::uint64_t expanded = 0;
    /// Successors that reached their owner when it could take no more. They may be states that it has.
    std::uint64_t strays = 0;
    std::uint64_t final_states = 0;
    std::uint64_t error_states = 0;
    std::vector<std::uint64_t> per_action;
    std::vector<Error> per_error;
    std::map<std::string, Error> per_outcome;
    std::set<ActionId> endless_actions;
    std::set<ActionId> unfinished_actions;
    std::vector<std::int64_t> peaks;
    std::vector<std::string> pump_path;  ///< The keys of a trace with a pump.
};

}  // namespace graft::engine
