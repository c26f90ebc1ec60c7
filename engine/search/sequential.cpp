#include "engine/search/sequential.hpp"

#include <deque>

#include "base/hash.hpp"

namespace graft::engine {

std::span<const SequentialSearch::Found> SequentialSearch::start(std::size_t most_states) {
    const std::optional<StopReason> limit = until_stopped([&] {
        worker_.find_initial_states(batch_);
        batch_.steps.resize(std::min(batch_.steps.size(), most_states));
        committer_.commit_initial_states(batch_);
    });
    if (limit) {
        committer_.stop(*limit);
    }
    return new_states(0);
}

std::span<const SequentialSearch::Found> SequentialSearch::start_at(std::string_view key) {
    batch_.add_step({}, key);
    batch_.targets.push_back({no_state, hash_bytes(key)});
    batch_.numbers.push_back(0);
    if (const std::optional<StopReason> limit = until_stopped([&] { committer_.commit_initial_states(batch_); })) {
        committer_.stop(*limit);
    }
    return new_states(0);
}

std::optional<SequentialSearch::Found> SequentialSearch::expand_all(std::span<const Found> first,
                                                                    const std::function<bool(const Batch&)>& is_goal) {
    for (std::deque<Found> queue(first.begin(), first.end()); !queue.empty() && !committer_.has_stopped();
         queue.pop_front()) {
        std::ranges::copy(expand(queue.front()), std::back_inserter(queue));
        if (is_goal && is_goal(batch_)) {
            return queue.front();
        }
    }
    return {};
}

std::span<const SequentialSearch::Found> SequentialSearch::expand(Found found, Extent extent) {
    const std::optional<std::uint64_t> max_depth = committer_.options().limits.max_depth;
    batch_.reset(found.depth, max_depth && found.depth >= *max_depth ? Extent::errors : extent);
    batch_.sources.push_back(found.state);
    worker_.expand(batch_);
    committer_.commit(batch_);
    return new_states(found.depth + 1);
}

std::span<const SequentialSearch::Found> SequentialSearch::new_states(std::uint64_t depth) {
    found_.clear();
    for (; found_count_ != committer_.store().size(); ++found_count_) {
        last_found_ = committer_.store().next(last_found_);
        found_.push_back({{last_found_, committer_.group().id(0, found_count_)}, depth});
    }
    return found_;
}

Exploration SequentialSearch::finish() {
    const Watchdog no_limits(Limits{});  // No limit on memory may refuse what reporting needs.
    Exploration result = committer_.finish();
    worker_.add_times_to(result.phases);
    result.store_bytes = committer_.store().bytes();
    return result;
}

}  // namespace graft::engine
