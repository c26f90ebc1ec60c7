#pragma once

#include "engine/explore.hpp"

namespace graft {

/// A search whose frontier is one state. Of each state it takes the loops of conditions, and the other steps up to the
/// first that leads to a new state. It ends where none does.
class OnePathSearch {
public:
    /// With a seed, the steps are tried in a random order.
    explicit OnePathSearch(std::optional<std::uint64_t> seed) : seed_(seed) {}

    /// It begins in the first initial state.
    Exploration run(const Machine& machine, const ExploreOptions& options);
    /// For an observer: whether the state that it sees has steps that were not taken.
    [[nodiscard]] bool has_left_steps() const { return has_left_steps_; }

private:
    class Space;
    class StepsUntilNew;

    std::optional<std::uint64_t> seed_;
    std::function<bool(std::string_view key)> is_known_;
    bool has_left_steps_ = false;
};

}  // namespace graft
