#include <cassert>
#include <random>
#include <unordered_map>

#include "engine/hunt/hunt.hpp"
#include "engine/hunt/walker.hpp"

namespace graft::engine {
namespace {

constexpr std::uint64_t shortest_walk = 128;
/// A path is kept as keys, so this bounds the memory that a find takes.
constexpr std::uint64_t longest_walk = 1U << 20U;
constexpr std::uint64_t fewest_steps_per_change = 4;
constexpr std::uint64_t longest_reach = 128;
/// A walk ends when it has created this many nodes, since each takes memory also after it is deleted.
constexpr NodeId most_nodes_created = 1U << 18U;
/// So many steps pay for what a new walker has to learn about recipes, and are soon repeated.
constexpr std::uint64_t least_steps_per_walker = 2048;
constexpr std::uint64_t work_per_step = 3;
constexpr std::uint64_t steps_seen_per_work = 4;

/// One walk. It follows from its plan alone, so that it can be taken again to note the states.
class Walk {
public:
    struct Plan {
        std::uint64_t seed = 0;
        std::uint64_t length = 0;
        std::uint64_t expected_length = 0;
        /// With `phases`: at how many sites several processes wait and then all pass, before they pass one singly.
        std::uint64_t joint_phases = 0;
    };

    Walk(Walker& walker, Priorities priorities, const Plan& plan)
        : walker_(walker),
          priorities_(priorities),
          plan_(plan),
          random_(plan.seed),
          salt_(random_()),
          // Finding all results of a recipe costs more than finding one, so only some walks choose among them.
          varies_results_(random_() % 4 == 0),
          // Few changes of priority suit errors that need a long run of one process, and many those in a busy system.
          steps_per_change_(
              fewest_steps_per_change +
              (plan.expected_length >> (random_() % 3 == 0 ? 0 : random_() % std::bit_width(plan.expected_length)))) {}

    bool start() {
        std::uint64_t count = 0;
        walker_.restart([&](std::string_view) { return ++count == 0; });
        std::uint64_t skipped = random_() % std::max<std::uint64_t>(count, 1);
        return walker_.restart([&](std::string_view) { return skipped-- == 0; });
    }

    /// Afterwards the walker has the errors of the state that it has left, or has stayed in.
    std::optional<Walker::Taken> step() {
        closed_sites_.clear();
        const Walker::Priority priority = [this](const StepIdentity& step) { return priority_of(step); };
        const std::optional<Walker::Taken> taken =
            varies_results_ ? walker_.take_result(priority, static_cast<std::size_t>(std::countr_zero(random_())))
                            : walker_.take_first(priority);
        if (taken && priorities_ == Priorities::phases) {
            open_site(taken->identity);
        } else if (taken && priorities_ == Priorities::rarity) {
            --ranks_.try_emplace(holder_of(taken->identity), highest_rank).first->second;
        } else if (taken && priorities_ != Priorities::none && random_() % steps_per_change_ == 0) {
            ranks_[holder_of(taken->identity)] = --lowest_;
        }
        steps_ += taken ? 1 : 0;
        return taken;
    }

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] std::uint64_t joint_phases() const { return joint_phases_; }
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

private:
    static constexpr unsigned tie_bits = 16;
    // The ranks that are drawn at random lie between these two.
    static constexpr std::uint64_t first_lowered = 2 * longest_walk;
    static constexpr std::uint64_t highest_rank = std::uint64_t{1} << 40U;

    [[nodiscard]] std::uint64_t holder_of(const StepIdentity& step) const {
        if (priorities_ == Priorities::rarity) {
            return step.site + step.owner;
        }
        if (priorities_ != Priorities::processes) {
            return step.site;
        }
        return step.owner != nothing ? step.owner : step.nodes;
    }

    /// A site that no process has passed yet comes last. Now one has, and the site is opened to all. But after the
    /// joint phases, the others stay held up while that process goes on alone.
    void open_site(const StepIdentity& step) {
        if (ranks_.contains(step.site) || released_.contains(step.owner)) {
            return;
        }
        const bool is_shared = step.owner != nothing && std::ranges::count(closed_sites_, step.site) > 1;
        if (is_shared && joint_phases_ == plan_.joint_phases) {
            released_.emplace(step.owner, 2 * highest_rank - released_.size());
        } else {
            ranks_.emplace(step.site, highest_rank - ranks_.size());
            joint_phases_ += is_shared ? 1 : 0;
        }
    }

    std::uint64_t priority_of(const StepIdentity& step) {
        // This is drawn for every step on offer, so it must cost less than the generator does.
        const std::uint64_t noise = scatter(++noise_);
        return priorities_ == Priorities::none ? noise | 1U : rank_of(step) << tie_bits | noise >> (64 - tie_bits);
    }

    std::uint64_t rank_of(const StepIdentity& step) {
        if (const auto released = released_.find(step.owner); released != released_.end()) {
            return released->second;
        }
        if (const auto fixed = ranks_.find(holder_of(step)); fixed != ranks_.end()) {
            return fixed->second;
        }
        if (priorities_ == Priorities::phases) {
            closed_sites_.push_back(step.site);
        }
        return priorities_ == Priorities::rarity
                   ? highest_rank
                   : first_lowered + (scatter(scatter(holder_of(step) + 1) ^ salt_) >> 32U);
    }

    Walker& walker_;
    Priorities priorities_;
    Plan plan_;
    std::mt19937_64 random_;
    std::uint64_t salt_;
    std::uint64_t noise_ = salt_;
    bool varies_results_;
    std::uint64_t joint_phases_ = 0;
    std::vector<std::uint64_t> closed_sites_;           ///< Of the steps that are on offer.
    std::unordered_map<Word, std::uint64_t> released_;  ///< The ranks of the processes that go on alone.
    std::uint64_t steps_per_change_;
    std::unordered_map<std::uint64_t, std::uint64_t> ranks_;
    std::uint64_t lowest_ = first_lowered;
    std::uint64_t steps_ = 0;
};

class RandomWalks : public Hunt {
public:
    RandomWalks(const HuntContext& context, Priorities priorities, std::uint64_t seed)
        : Hunt(context), context_(context), priorities_(priorities), random_(seed) {}

    bool advance() override {
        if (!std::exchange(is_under_way_, false) && !start_walk()) {
            return false;
        }
        const std::uint64_t work = walker_->work();
        const std::uint64_t depth = walk_->steps();
        is_walker_spoilt_ = true;  // Unless the step ends without an exception.
        const std::optional<Walker::Taken> taken = walk_->step();
        is_walker_spoilt_ = false;
        ++history_.back().attempts;
        ++log.states;
        log.depth = std::max(log.depth, depth);
        most_phases_ = std::max(most_phases_, walk_->joint_phases());
        log.work += work_per_step + (walker_->work() - work) / steps_seen_per_work;
        for (const StateError& error : walker_->errors()) {
            if (context_.is_wanted[error.error]) {
                walk_again(error.error);
                return true;
            }
        }
        if (taken && std::has_single_bit(log.states)) {
            log.key_bytes = std::max(log.key_bytes, walker_->key().size());
        }
        if (taken) {
            log.fired[taken->action] = true;
            is_under_way_ = depth < walk_->plan().length && walker_->nodes_used() < most_nodes_;
        } else {
            natural_length_ = std::max(natural_length_, depth);
        }
        return true;
    }

    void release_memory() override {
        walk_.reset();
        walker_.reset();
        is_under_way_ = false;
        is_walker_spoilt_ = true;
    }

private:
    struct PastWalk {
        Walk::Plan plan;
        std::uint64_t attempts = 0;  ///< To take a step.
    };

    [[nodiscard]] const Program& program() const { return context_.space.machine().program(); }

    /// If runs come to an end by themselves, a walk is allowed to get that far.
    bool start_walk() {
        const bool has_recipes = !program().automaton->sites.empty();
        if (is_walker_spoilt_ || (has_recipes && log.states > walker_began_ + least_steps_per_walker)) {
            walker_.emplace(program(), context_.watchdog);
            walker_began_ = log.states;
            history_.clear();
        } else if (!has_recipes) {
            history_.clear();
        }
        const std::uint64_t reach = std::min(reach_of_episode(++log.episodes), longest_reach);
        // It takes long until the common steps are told from the rare ones.
        const std::uint64_t shortest = priorities_ == Priorities::rarity ? 64 * shortest_walk : shortest_walk;
        const std::uint64_t length = std::min(std::max(shortest * reach * reach, 2 * natural_length_), longest_walk);
        const std::uint64_t joint_phases =
            most_phases_ == 0 || log.episodes % 4 == 1 ? UINT64_MAX : random_() % (most_phases_ + 1);
        history_.push_back({{random_(), length, natural_length_ != 0 ? natural_length_ : length, joint_phases}});
        is_walker_spoilt_ = true;
        const bool has_started = walk_.emplace(*walker_, priorities_, history_.back().plan).start();
        most_nodes_ = walker_->nodes_used() + most_nodes_created;
        return has_started;
    }

    /// Repeats all that the walker has done, and notes the states of the last walk.
    void walk_again(ErrorId error) {
        Walker walker(program(), context_.watchdog);
        ErrorPath path{error};
        for (const PastWalk& past : history_) {
            Walk again(walker, priorities_, past.plan);
            again.start();
            std::optional<Walker::Taken> taken;
            for (std::uint64_t attempt = 0; attempt < past.attempts; ++attempt) {
                if (&past == &history_.back()) {
                    path.keys.emplace_back(walker.key());
                    path.hints.note(path.keys.back(), taken ? taken->event : 0);
                }
                taken = again.step();
            }
        }
        const bool is_same_end = std::ranges::count(walker.errors(), error, &StateError::error) != 0;
        assert(is_same_end);
        if (is_same_end) {
            log.found.push_back(std::move(path));
        }
    }

    const HuntContext& context_;
    Priorities priorities_;
    std::mt19937_64 random_;
    std::optional<Walker> walker_;
    bool is_walker_spoilt_ = true;
    std::uint64_t walker_began_ = 0;  ///< At this count of states.
    std::vector<PastWalk> history_;   ///< The walks that can bear on what the walker does now, and the present one.
    std::optional<Walk> walk_;
    NodeId most_nodes_ = 0;
    bool is_under_way_ = false;
    std::uint64_t natural_length_ = 0;
    std::uint64_t most_phases_ = 0;
};

}  // namespace

std::unique_ptr<Hunt> random_walks(const HuntContext& context, Priorities priorities, std::uint64_t seed) {
    return std::make_unique<RandomWalks>(context, priorities, seed);
}

}  // namespace graft::engine
