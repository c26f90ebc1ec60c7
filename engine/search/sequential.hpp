#pragma once

#include "engine/search/worker.hpp"

namespace graft::engine {

/// A search on the caller's thread that expands one state at a time. The caller keeps the frontier, and so decides the
/// order: a stack gives depth first, a heap best first.
class SequentialSearch {
public:
    struct Found {
        OpenState state;
        std::uint64_t depth = 0;
    };

    /// The space and the options must outlive it.
    SequentialSearch(const StateSpace& space, const ExploreOptions& options)
        : committer_(space, options), worker_(committer_) {}

    // These return the states that are new. They last until the next call.
    std::span<const Found> start(std::size_t most_states = SIZE_MAX);
    /// In place of `start`. Only if the state is an initial one can `finish` replay the traces.
    std::span<const Found> start_at(std::string_view key);
    std::span<const Found> expand(Found found, Extent extent = Extent::all);

    /// Expands these states and all that they lead to, breadth first. It ends early at a limit, or with the first
    /// expanded state that `is_goal` accepts, which it returns.
    std::optional<Found> expand_all(std::span<const Found> first,
                                    const std::function<bool(const Batch&)>& is_goal = {});

    /// What came of the last expansion.
    [[nodiscard]] const Batch& last() const { return batch_; }
    [[nodiscard]] Committer& committer() { return committer_; }
    [[nodiscard]] const Committer& committer() const { return committer_; }
    Exploration finish();

private:
    std::span<const Found> new_states(std::uint64_t depth);

    Committer committer_;
    Worker worker_;
    Batch batch_;
    std::vector<Found> found_;
    StateRef last_found_ = no_state;
    std::uint64_t found_count_ = 0;
};

}  // namespace graft::engine
