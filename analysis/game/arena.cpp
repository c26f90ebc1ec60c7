#include "analysis/game/arena.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <unordered_map>

#include "base/containers.hpp"

namespace graft::game {
namespace {

/// A smaller game starts no thread.
constexpr std::size_t fewest_positions_for_threads = 1000;
constexpr std::size_t fewest_prepared = 4;
/// A position with a shorter key is too small for its moves to cost much.
constexpr std::size_t long_key_bytes = 256;

int thread_count(unsigned wanted) {
    const int cores = tbb::this_task_arena::max_concurrency();
    return wanted == 0 ? cores : std::min(cores, static_cast<int>(wanted));
}

}  // namespace

struct Arena::Workers {
    Workers(const StateSpace& space, const engine::Watchdog& watchdog, unsigned wanted)
        : threads(thread_count(wanted)), expanders([&space, watchdog] { return space.expander({}, watchdog); }) {}

    tbb::task_arena threads;
    tbb::enumerable_thread_specific<std::unique_ptr<Expander>> expanders;
    std::unordered_map<Position, Expansions> prepared;
};

Arena::Arena(const Machine& machine, const Resources& resources)
    : space_(state_space(machine)),
      watchdog_(engine::limits_since(resources.limits, resources.start)),
      positions_(watchdog_.limits()),
      most_work_at_once_(resources.most_work_at_once),
      workers_(std::make_unique<Workers>(*space_, watchdog_, resources.threads)) {
    Expander& expander = *workers_->expanders.local();
    Expansions initial;
    expander.add_initial_states(initial);
    if (initial.steps.size() != 1) {
        throw InputError({}, "a game needs exactly one initial state");
    }
    expander.expand(key(positions_.number(initial.key(0))), Extent::errors, initial);
    start_nodes_ = initial.states.front().nodes;
    is_defenders_.resize(size());
}

Arena::~Arena() = default;

/// Growth beyond the first position costs much more than size: it is the mark of an infinite game, and its many twins
/// are slow to match and to label.
Work Arena::move_cost(const Expansions& found) const {
    constexpr Work unit_nodes = 64;
    const Work nodes = found.states.front().nodes;
    const Work growth = 1 + nodes / (2 * start_nodes_ + unit_nodes);
    return (1 + nodes / unit_nodes) * growth * growth;
}

Expansions Arena::moves_of(Position position) const {
    Expander& expander = *workers_->expanders.local();
    Expansions found{.most_steps = most_work_at_once_};
    if (key(position).size() >= long_key_bytes && most_work_at_once_ != UINT64_MAX) {
        expander.expand(key(position), Extent::errors, found);
        found = {.most_steps = most_work_at_once_ / move_cost(found)};
    }
    expander.expand(key(position), Extent::all, found);
    return found;
}

void Arena::expand(Position position) {
    if (is_expanded(position)) {
        return;
    }
    auto prepared = workers_->prepared.extract(position);
    const Expansions found = prepared ? std::move(prepared.mapped()) : moves_of(position);
    if (!found.errors.empty()) {
        throw InputError({}, "the error " + space_->error_name(found.errors.front().error) +
                                 " occurs in a position of the game, which has no use for errors");
    }
    work_ += move_cost(found) *
             (1 + static_cast<Work>(std::ranges::count(found.steps, false, &Expansions::Step::is_condition)));
    if (found.stop) {
        throw Stopped(*found.stop);
    }
    // Small targets come first: they are the quickest to decide, and to read about.
    std::vector<std::tuple<std::size_t, Position, bool>> moves;
    for (std::size_t step = 0; step < found.steps.size(); ++step) {
        const std::string& action = space_->action_name(found.steps[step].action);
        if (!found.steps[step].is_condition) {
            moves.emplace_back(found.key(step).size(), positions_.number(found.key(step)),
                               action == "idle" || action == "shortcut");
        } else if (action == "defending") {
            is_defenders_[position] = true;
        }
    }
    std::ranges::sort(moves);
    for (std::size_t move = 0; move < moves.size(); ++move) {
        if (const auto& [bytes, target, is_detour] = moves[move]; move == 0 || std::get<1>(moves[move - 1]) != target) {
            graph_.add_arc(target, is_detour ? 1 : 0);
        }
    }
    graph_.close_state(position);
    is_defenders_.resize(size());
}

bool Arena::wants_preparation(Position position) const {
    return size() >= fewest_positions_for_threads && !is_expanded(position) &&
           workers_->threads.max_concurrency() > 1 && !workers_->prepared.contains(position);
}

void Arena::prepare(std::vector<Position> positions) {
    std::erase_if(positions, [&](Position position) { return !wants_preparation(position); });
    sort_distinct(positions);
    if (positions.size() < fewest_prepared) {
        return;
    }
    std::vector<Expansions> found(positions.size());
    workers_->threads.execute([&] {
        tbb::parallel_for(std::size_t{0}, positions.size(),
                          [&](std::size_t index) { found[index] = moves_of(positions[index]); });
    });
    for (std::size_t index = 0; index < positions.size(); ++index) {
        if (const auto stop = found[index].stop; stop && stop != StopReason::max_states) {
            throw Stopped(*stop);
        }
        workers_->prepared.emplace(positions[index], std::move(found[index]));
    }
}

}  // namespace graft::game
