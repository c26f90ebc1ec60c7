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
constexpr std::uint64_t longest_reach = 128;
constexpr std::uint64_t work_per_step = 3;
constexpr std::uint64_t steps_seen_per_work = 4;

/// One walk. It follows from its plan alone, so that it can be taken again to note the states.
class Walk {
public:
    struct Plan {
        std::uint64_t seed = 0;
        std::uint64_t length = 0;
        std::uint64_t expected_length = 0;
    };

    Walk(Walker& walker, Priorities priorities, const Plan& plan)
        : walker_(walker),
          priorities_(priorities),
          plan_(plan),
          random_(plan.seed),
          salt_(random_()),
          // Finding all results of a recipe costs more than finding one, so only some walks choose among them.
          varies_results_(random_() % 4 == 0),
          keeps_in_step_(priorities == Priorities::sites && random_() % 2 == 0),
          // Few changes of priority suit errors that need a long run of one process, and many those in a busy system.
          steps_per_change_(1 + (plan.expected_length >> random_() % 2 * (random_() % 8))) {}

    bool start() {
        std::uint64_t count = 0;
        walker_.restart([&](std::string_view) { return ++count == 0; });
        std::uint64_t skipped = random_() % std::max<std::uint64_t>(count, 1);
        return walker_.restart([&](std::string_view) { return skipped-- == 0; });
    }

    /// Afterwards the walker has the errors of the state that it has left, or has stayed in.
    std::optional<Walker::Taken> step() {
        const Walker::Priority priority = [this](const StepIdentity& step) { return priority_of(step); };
        const std::optional<Walker::Taken> taken =
            varies_results_ ? walker_.take_result(priority, static_cast<std::size_t>(std::countr_zero(random_())))
                            : walker_.take_first(priority);
        if (taken && keeps_in_step_) {
            ranks_.try_emplace(taken->identity.site, highest_rank - ranks_.size());
        } else if (taken && priorities_ != Priorities::none && random_() % steps_per_change_ == 0) {
            ranks_[holder_of(taken->identity)] = --lowest_;
        }
        steps_ += taken ? 1 : 0;
        return taken;
    }

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

private:
    static constexpr unsigned tie_bits = 16;
    // The ranks that are drawn at random lie between these two.
    static constexpr std::uint64_t first_lowered = 2 * longest_walk;
    static constexpr std::uint64_t highest_rank = std::uint64_t{1} << 40U;

    [[nodiscard]] std::uint64_t holder_of(const StepIdentity& step) const {
        if (priorities_ == Priorities::sites) {
            return step.site;
        }
        return step.owner != nothing ? step.owner : step.nodes;
    }

    std::uint64_t priority_of(const StepIdentity& step) {
        if (priorities_ == Priorities::none) {
            return random_() | 1U;
        }
        const auto fixed = ranks_.find(holder_of(step));
        const std::uint64_t rank = fixed != ranks_.end()
                                       ? fixed->second
                                       : first_lowered + (scatter(scatter(holder_of(step) + 1) ^ salt_) >> 32U);
        return rank << tie_bits | random_() >> (64 - tie_bits);
    }

    Walker& walker_;
    Priorities priorities_;
    Plan plan_;
    std::mt19937_64 random_;
    std::uint64_t salt_;
    bool varies_results_;
    /// A site that no process has passed yet comes last, so all processes get as far as they can before any goes on.
    bool keeps_in_step_;
    std::uint64_t steps_per_change_;
    std::unordered_map<std::uint64_t, std::uint64_t> ranks_;
    std::uint64_t lowest_ = first_lowered;
    std::uint64_t steps_ = 0;
};

class RandomWalks : public Hunt {
public:
    RandomWalks(const HuntContext& context, Priorities priorities, std::uint64_t seed)
        : Hunt(context),
          context_(context),
          priorities_(priorities),
          random_(seed),
          walker_(context.space.machine().program(), context.watchdog) {}

    bool advance() override {
        if (!std::exchange(is_under_way_, false) && !start_walk()) {
            return false;
        }
        const std::uint64_t work = walker_.work();
        const std::uint64_t depth = walk_->steps();
        const std::optional<Walker::Taken> taken = walk_->step();
        ++log.states;
        log.depth = std::max(log.depth, depth);
        log.work += work_per_step + (walker_.work() - work) / steps_seen_per_work;
        for (const StateError& error : walker_.errors()) {
            if (context_.is_wanted[error.error]) {
                const ErrorId id = error.error;  // Walking again overwrites the errors.
                log.found.push_back({id, keys_along(walk_->plan(), depth)});
                return true;
            }
        }
        if (taken) {
            log.fired[taken->action] = true;
            is_under_way_ = depth < walk_->plan().length;
        } else {
            natural_length_ = std::max(natural_length_, depth);
        }
        return true;
    }

private:
    /// If runs come to an end by themselves, a walk is allowed to get that far.
    bool start_walk() {
        const std::uint64_t reach = std::min(reach_of_episode(++episode_), longest_reach);
        const std::uint64_t length =
            std::min(std::max(shortest_walk * reach * reach, 2 * natural_length_), longest_walk);
        return walk_
            .emplace(walker_, priorities_,
                     Walk::Plan{random_(), length, natural_length_ != 0 ? natural_length_ : length})
            .start();
    }

    std::vector<std::string> keys_along(Walk::Plan plan, std::uint64_t steps) {
        Walk again(walker_, priorities_, plan);
        again.start();
        std::vector<std::string> keys{std::string(walker_.key())};
        while (again.steps() < steps && again.step()) {
            keys.emplace_back(walker_.key());
        }
        assert(keys.size() == steps + 1);
        return keys;
    }

    const HuntContext& context_;
    Priorities priorities_;
    std::mt19937_64 random_;
    Walker walker_;
    std::optional<Walk> walk_;
    bool is_under_way_ = false;
    std::uint64_t episode_ = 0;
    std::uint64_t natural_length_ = 0;
};

}  // namespace

std::unique_ptr<Hunt> random_walks(const HuntContext& context, Priorities priorities, std::uint64_t seed) {
    return std::make_unique<RandomWalks>(context, priorities, seed);
}

}  // namespace graft::engine
