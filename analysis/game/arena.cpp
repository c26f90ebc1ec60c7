#include "analysis/game/arena.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/hash.hpp"
#include "engine/step/stepper.hpp"

namespace graft::game {
namespace {

/// A smaller game starts no thread.
constexpr std::size_t fewest_positions_for_threads = 1000;
constexpr std::size_t fewest_prepared = 4;

/// Of one move, by the changing nodes of its source and of the start graph. Growth costs much more than size: it is the
/// mark of an infinite game, and its many twins are slow to match and to label.
Work cost_of(Work nodes, Work start_nodes) {
    constexpr Work unit_nodes = 64;
    const Work growth = 1 + nodes / (2 * start_nodes + unit_nodes);
    return (1 + nodes / unit_nodes) * growth * growth;
}

}  // namespace

/// The moves of one position, whose targets have no numbers yet.
struct Expansion {
    struct Target {
        std::string key;
        bool is_detour = false;
    };

    std::vector<Target> targets;
    bool is_defenders = false;
    Work work = 0;
    std::optional<StopReason> stop;
    std::string error;
};

class Expander : engine::SuccessorSink {
public:
    Expander(const engine::Program& program, const engine::Watchdog& watchdog, Work most_work)
        : program_(program), stepper_(program, watchdog, nullptr), most_work_(most_work) {}

    Expansion initial_positions() {
        found_ = {};
        stepper_.find_initial_states(*this, {});
        return std::move(found_);
    }

    Expansion expand(std::string_view key) {
        found_ = {};
        try {
            stepper_.load(key);
            const Work permanent = program_.layout.permanent;
            found_.work = move_cost_ = cost_of(stepper_.workspace().graph.node_bound() - permanent,
                                               program_.grammar.start.nodes.size() - permanent);
            stepper_.expand(*this, {});
        } catch (const Stopped& stopped) {
            found_.stop = stopped.reason;
        }
        if (const auto& errors = stepper_.report().errors; !errors.empty()) {
            found_.error = program_.error_names[errors.front().error];
        }
        return std::move(found_);
    }

private:
    bool accept(const engine::Successor& successor) override {
        const std::string& action = program_.action_name(successor.action);
        if (successor.is_condition) {
            found_.is_defenders |= action == "defending";
            return true;
        }
        found_.targets.push_back({std::string(successor.key), action == "idle" || action == "shortcut"});
        found_.work += move_cost_;
        if (found_.work > most_work_) {
            found_.stop = StopReason::max_states;
        }
        return !found_.stop;
    }

    const engine::Program& program_;
    engine::Stepper stepper_;
    Work most_work_;
    Work move_cost_ = 0;
    Expansion found_;
};

int thread_count(unsigned wanted) {
    const int cores = tbb::this_task_arena::max_concurrency();
    return wanted == 0 ? cores : std::min(cores, static_cast<int>(wanted));
}

struct Arena::Crew {
    Crew(const engine::Program& program, const engine::Watchdog& watchdog, const Resources& resources)
        : threads(thread_count(resources.threads)), expanders([&program, watchdog, most = resources.most_work_at_once] {
              return std::make_unique<Expander>(program, watchdog, most);
          }) {}

    tbb::task_arena threads;
    tbb::enumerable_thread_specific<std::unique_ptr<Expander>> expanders;
    std::unordered_map<Position, Expansion> prepared;
};

Arena::Arena(Machine machine, const Resources& resources)
    : machine_(std::move(machine)),
      watchdog_(engine::limits_since(resources.limits, resources.start)),
      crew_(std::make_unique<Crew>(machine_.program(), watchdog_, resources)) {
    const Expansion initial = crew_->expanders.local()->initial_positions();
    if (initial.targets.size() != 1) {
        throw InputError({}, "a game needs exactly one initial state");
    }
    position_of(initial.targets.front().key);
}

Arena::~Arena() = default;

Position Arena::position_of(std::string_view key) {
    const std::uint64_t hash = hash_bytes(key);
    if (const engine::StateRef known = store_.find(key, hash); known != engine::no_state) {
        return store_.number(known);
    }
    if (size() >= std::min<std::uint64_t>(watchdog_.limits().max_states.value_or(UINT64_MAX), UINT32_MAX)) {
        throw Stopped(StopReason::max_states);
    }
    if (const std::uint64_t growth = store_.imminent_growth(); growth != 0) {
        watchdog_.check(growth);
    }
    entries_.push_back({.state = store_.add(key, hash, engine::no_state)});
    return static_cast<Position>(size() - 1);
}

void Arena::expand(Position position) {
    if (is_expanded(position)) {
        return;
    }
    auto prepared = crew_->prepared.extract(position);
    const Expansion found = prepared ? std::move(prepared.mapped()) : crew_->expanders.local()->expand(key(position));
    if (!found.error.empty()) {
        throw InputError({},
                         "the error " + found.error + " occurs in a position of the game, which has no use for errors");
    }
    work_ += found.work;
    if (found.stop) {
        throw Stopped(*found.stop);
    }
    const std::size_t first = moves_.size();
    for (const Expansion::Target& target : found.targets) {
        moves_.push_back({position_of(target.key), target.is_detour});
    }
    // Small targets come first: they are the quickest to decide, and to read about.
    const auto order = [&](const Move& move) {
        return std::tuple(key(move.target).size(), move.target, move.is_detour);
    };
    const auto begin = moves_.begin() + static_cast<std::ptrdiff_t>(first);
    std::sort(begin, moves_.end(), [&](const Move& left, const Move& right) { return order(left) < order(right); });
    const auto are_same = [](const Move& left, const Move& right) { return left.target == right.target; };
    moves_.erase(std::unique(begin, moves_.end(), are_same), moves_.end());
    entries_[position] = {entries_[position].state, first, static_cast<std::uint32_t>(moves_.size() - first), true,
                          found.is_defenders};
}

bool Arena::wants_preparation(Position position) const {
    return size() >= fewest_positions_for_threads && !is_expanded(position) && crew_->threads.max_concurrency() > 1 &&
           !crew_->prepared.contains(position);
}

void Arena::prepare(std::vector<Position> positions) {
    std::erase_if(positions, [&](Position position) { return !wants_preparation(position); });
    std::sort(positions.begin(), positions.end());
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    if (positions.size() < fewest_prepared) {
        return;
    }
    std::vector<Expansion> found(positions.size());
    crew_->threads.execute([&] {
        tbb::parallel_for(std::size_t{0}, positions.size(), [&](std::size_t index) {
            found[index] = crew_->expanders.local()->expand(key(positions[index]));
        });
    });
    for (std::size_t index = 0; index < positions.size(); ++index) {
        if (const auto stop = found[index].stop; stop && stop != StopReason::max_states) {
            throw Stopped(*stop);
        }
        crew_->prepared.emplace(positions[index], std::move(found[index]));
    }
}

}  // namespace graft::game
