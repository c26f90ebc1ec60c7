#include <queue>
#include <random>

#include "engine/hunt/distance.hpp"
#include "engine/search/sequential.hpp"

namespace graft::engine {
namespace {

constexpr std::uint64_t fewest_states_in_episode = 2048;
constexpr std::uint64_t most_bytes_in_episode = 24U << 20U;
constexpr std::uint64_t bytes_per_open_state = 48;
constexpr std::uint64_t narrowest_beam = 4;

using Found = SequentialSearch::Found;

/// The states that an episode has found and not expanded. Except for a distance, a state is judged by its
/// parent, since what it is worth itself shows only when it is expanded.
class Frontier {
public:
    /// A beam goes depth by depth, and expands only so many of the best states of each.
    Frontier(std::optional<std::uint64_t> beam_width, std::uint64_t seed) : beam_width_(beam_width), random_(seed) {}

    void push(const Found& state, std::int64_t cost) {
        const auto depth = static_cast<std::int64_t>(state.depth);
        const auto tie = static_cast<std::uint32_t>(random_());
        heap_.push(beam_width_ ? Entry{depth, cost, tie, state} : Entry{cost, -depth, tie, state});
    }

    std::optional<Found> pop() {
        while (!heap_.empty()) {
            const Found next = heap_.top().state;
            heap_.pop();
            taken_at_depth_ = next.depth == std::exchange(depth_, next.depth) ? taken_at_depth_ + 1 : 1;
            if (!beam_width_ || taken_at_depth_ <= *beam_width_) {
                return next;
            }
            has_dropped_ = true;
        }
        return {};
    }

    void drop_all() {
        heap_ = {};
        has_dropped_ = true;
    }

    [[nodiscard]] std::size_t size() const { return heap_.size(); }
    [[nodiscard]] bool has_dropped() const { return has_dropped_; }

private:
    struct Entry {
        std::int64_t first = 0;
        std::int64_t second = 0;
        std::uint32_t tie = 0;
        Found state;

        bool operator<(const Entry& other) const {
            return std::tie(other.first, other.second, other.tie) < std::tie(first, second, tie);
        }
    };

    std::optional<std::uint64_t> beam_width_;
    std::minstd_rand random_;
    std::priority_queue<Entry> heap_;
    std::uint64_t depth_ = 0;
    std::uint64_t taken_at_depth_ = 0;
    bool has_dropped_ = false;
};

class GuidedSearch : public Hunt {
public:
    GuidedSearch(const HuntContext& context, FrontierKind kind, std::uint64_t seed)
        : Hunt(context), context_(context), kind_(kind), random_(seed), options_{.limits = context.limits} {
        options_.limits.max_states.reset();
        if (kind == FrontierKind::distance) {
            distances_.emplace(context);
        }
    }

    bool advance() override {
        std::optional<Found> next = search_ && !is_episode_over() ? frontier_->pop() : std::nullopt;
        if (!next) {
            if (search_ && !is_episode_over() && !frontier_->has_dropped()) {
                return false;
            }
            start_episode();
            return true;
        }
        const std::span<const Found> found = search_->expand(*next);
        const Batch& expansion = search_->last();
        ++log.states;
        log.depth = std::max(log.depth, next->depth);
        log.work += 1 + expansion.steps.size();
        log.key_bytes = std::max(log.key_bytes, expansion.keys.size() / (1 + expansion.steps.size()));
        for (const Expansions::Error& error : expansion.errors) {
            if (context_.is_wanted[error.error]) {
                const Committer& committer = search_->committer();
                std::vector<std::string> keys = committer.group().path_to(next->state.id, committer.store());
                log.found.push_back({error.error, distances_ ? distances_->hunted_path(std::move(keys)) : keys});
                break;
            }
        }
        // If a limit comes in between, some states are in no frontier, and the episode must not pass for a whole
        // search.
        is_frontier_whole_ = false;
        push_successors(expansion, found);
        is_frontier_whole_ = true;
        return true;
    }

    void release_memory() override {
        search_.reset();
        frontier_.reset();
    }

private:
    [[nodiscard]] bool is_beam() const {
        return kind_ == FrontierKind::narrow_beam || kind_ == FrontierKind::wide_beam;
    }

    [[nodiscard]] bool is_episode_over() const {
        const Committer& committer = search_->committer();
        return !is_frontier_whole_ || committer.has_stopped() || committer.store().size() > most_states_ ||
               committer.store().bytes() + bytes_per_open_state * frontier_->size() > most_bytes_;
    }

    void start_episode() {
        if (const std::optional<StopReason> reason = search_ ? search_->committer().stop_reason() : std::nullopt) {
            search_.reset();
            throw Stopped(*reason);
        }
        if (distances_ && !distances_->aim_at_next_rule()) {
            log.has_retired = true;
            return;
        }
        // A wider beam does all that a narrower one does, until it no longer fits the memory.
        const bool may_widen = search_ && !is_episode_over();
        width_ = may_widen ? 2 * width_ : narrowest_beam;
        const std::uint64_t reach = reach_of_episode(++log.episodes);
        most_states_ = fewest_states_in_episode * (is_beam() ? width_ : reach * reach);
        frontier_.emplace(is_beam() ? std::optional(width_) : std::nullopt, random_());
        times_taken_.assign(log.fired.size(), 0);
        is_frontier_whole_ = true;
        for (const Found& initial :
             search_.emplace(distances_ ? distances_->space() : context_.space, options_).start()) {
            frontier_->push(initial, 0);
        }
        log.work += fewest_states_in_episode / 16;
    }

    void push_successors(const Batch& expansion, std::span<const Found> found) {
        const auto steps =
            static_cast<std::int64_t>(std::ranges::count(expansion.steps, false, &Expansions::Step::is_loop));
        // The new states are in the order of the steps that first lead to them.
        for (std::size_t step = 0, next = 0; step < expansion.steps.size(); ++step) {
            const ActionId action = expansion.steps[step].action;
            log.fired[action] = true;
            if (next < found.size() && expansion.targets[step].ref == found[next].state.ref) {
                if (distances_ && distances_->note_step(action)) {
                    frontier_->drop_all();  // What has become possible is worth more than those.
                }
                frontier_->push(found[next++], cost_of_successor(steps, action, expansion.key(step)));
            }
        }
    }

    std::int64_t cost_of_successor(std::int64_t steps, ActionId action, std::string_view key) {
        switch (kind_) {
            case FrontierKind::fewest_steps:
            case FrontierKind::narrow_beam:
                return steps;
            case FrontierKind::wide_beam:
                return -steps;
            case FrontierKind::rarest_action:
                return std::bit_width(times_taken_[action]++);
            case FrontierKind::distance:
                ++log.work;
                return distances_->of(key);
            case FrontierKind::stack:
                break;
        }
        return 0;
    }

    const HuntContext& context_;
    FrontierKind kind_;
    std::mt19937_64 random_;
    ExploreOptions options_;
    std::optional<Distances> distances_;
    std::optional<SequentialSearch> search_;
    std::optional<Frontier> frontier_;
    std::uint64_t width_ = narrowest_beam;
    std::uint64_t most_states_ = 0;
    std::uint64_t most_bytes_ = std::min(most_bytes_in_episode, options_.limits.max_memory.value_or(UINT64_MAX) / 32);
    std::vector<std::uint64_t> times_taken_;
    bool is_frontier_whole_ = true;
};

}  // namespace

std::unique_ptr<Hunt> guided_search(const HuntContext& context, FrontierKind kind, std::uint64_t seed) {
    return std::make_unique<GuidedSearch>(context, kind, seed);
}

}  // namespace graft::engine
