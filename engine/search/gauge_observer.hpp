#pragma once

#include "engine/search/tally.hpp"
#include "engine/space/maxima.hpp"
#include "engine/state_space.hpp"

namespace graft::engine {

/// Reads a search's `Gauge`. It keeps the highest values, and shows traces to `find_pump`, but so few that this costs
/// little beside the search.
class GaugeObserver {
public:
    GaugeObserver(const StateSpace& space, const ExploreOptions& options);

    [[nodiscard]] Maxima& maxima() { return maxima_; }
    [[nodiscard]] const Maxima& maxima() const { return maxima_; }

    /// Takes in a state that may set a record. Returns whether its trace is worth searching for a pump.
    bool see(const Workspace& workspace, const Tally& tally);
    /// Throws `Stopped` at a limit.
    [[nodiscard]] bool has_pump(const std::vector<std::string>& path);
    /// Adds the bounds, and the finding of a pump.
    void conclude(const Tally& total, Exploration& result);

private:
    [[nodiscard]] std::optional<Pump> pump_in(const std::vector<std::string>& path, const Limits& limits) const;

    const StateSpace& space_;
    const ExploreOptions& options_;
    Maxima maxima_;
    std::uint64_t steps_searched_ = 0;
};

}  // namespace graft::engine
