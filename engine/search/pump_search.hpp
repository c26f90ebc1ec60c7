#pragma once

#include "engine/explore.hpp"

namespace graft::engine {

/// Shows traces to the gauge's `find_pump`, but so few that it costs little beside the search.
class PumpSearch {
public:
    PumpSearch(const Machine& machine, const ExploreOptions& options) : machine_(machine), options_(options) {}

    [[nodiscard]] bool can_afford_more(std::uint64_t expanded_states) const;
    /// Throws `Stopped` at a limit.
    [[nodiscard]] bool has_pump(const std::vector<std::string>& path);
    [[nodiscard]] std::optional<Finding> finding(const std::vector<std::string>& path) const;

private:
    [[nodiscard]] std::optional<Pump> pump_in(const std::vector<std::string>& path, const Limits& limits) const;

    const Machine& machine_;
    const ExploreOptions& options_;
    std::uint64_t steps_searched_ = 0;
};

}  // namespace graft::engine
