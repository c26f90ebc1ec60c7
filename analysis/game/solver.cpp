#include "analysis/game/solver.hpp"

#include <algorithm>

namespace graft::game {
namespace {

// What a move adds to the depth. A detour of the defender adds 1, so an endless walk holds up nothing else.
constexpr std::uint32_t attack_depth = 3;
/// More than an attack, so that a shortcut which fails at once is dropped before the shortcuts behind it are tried.
constexpr std::uint32_t shortcut_depth = 4;

constexpr std::size_t most_prepared = 256;
/// A sweep looks at this many positions for each task since the last.
constexpr std::size_t swept_per_task = 8;

}  // namespace

Solver::Solver(const Machine& machine, const Resources& resources)
    : arena_(machine, resources),
      watchdog_(engine::limits_since(resources.limits, resources.start)),
      nodes_{{.depth = 0}} {}

std::optional<Player> Solver::solve(Work budget) {
    while (!nodes_[first_position].is_lost) {
        if (tasks_.empty() || tasks_until_sweep_ == 0) {
            sweep();
            if (tasks_.empty()) {
                return Player::defender;
            }
        }
        if (work() >= budget) {
            return {};
        }
        const std::optional<std::uint64_t> max_depth = watchdog_.limits().max_depth;
        if (max_depth && (tasks_.begin()->first + attack_depth - 1) / attack_depth > *max_depth) {
            sweep();
            if (!tasks_.empty() && (tasks_.begin()->first + attack_depth - 1) / attack_depth > *max_depth) {
                throw Stopped(StopReason::max_depth);
            }
            continue;
        }
        run_next_task();
    }
    return Player::attacker;
}

void Solver::run_next_task() {
    watchdog_.tick();
    --tasks_until_sweep_;
    std::deque<Task>& shallowest = tasks_.begin()->second;
    const Task task = shallowest.front();
    if (arena_.wants_preparation(task.needs)) {
        std::vector<Position> coming;
        for (std::size_t index = 0; index < std::min(shallowest.size(), most_prepared); ++index) {
            coming.push_back(shallowest[index].needs);
        }
        arena_.prepare(std::move(coming));
    }
    shallowest.pop_front();
    if (shallowest.empty()) {
        tasks_.erase(tasks_.begin());
    }

    nodes_[task.position].is_queued = false;
    if (!nodes_[task.position].is_lost) {
        arena_.expand(task.needs);
        nodes_.resize(arena_.size());
        arena_.is_defenders(task.position) ? defend(task.position) : attack(task.position);
    }
}

void Solver::attack(Position position) {
    const std::span<const Position> targets = arena_.targets(position);
    Node& node = nodes_[position];
    const auto first = [&](bool is_detour, bool is_lost) {
        for (std::size_t move = 0; move < targets.size(); ++move) {
            if (arena_.is_detour(position, move) == is_detour && nodes_[targets[move]].is_lost == is_lost) {
                return targets[move];
            }
        }
        return none;
    };
    if (node.choice = first(false, true); node.choice != none) {
        lose(position);
        return;
    }
    node.is_settled = true;
    if (node.choice = first(true, false); node.choice != none) {
        rest_on(position, node.choice, node.depth + shortcut_depth);
        return;
    }
    for (std::size_t move = 0; move < targets.size(); ++move) {
        if (!arena_.is_detour(position, move)) {
            rest_on(position, targets[move], node.depth + attack_depth);
        }
    }
}

void Solver::defend(Position position) {
    Node& node = nodes_[position];
    const auto [place, is_new] = walks_.try_emplace(position);
    Walk& walk = place->second;
    if (is_new) {
        walk = {.seen = {position}, .direct = {{position, 0}}};
    }
    while (!walk.direct.empty() || walk.next_postponed < walk.postponed.size()) {
        watchdog_.tick();
        if (walk.direct.empty()) {
            walk.direct.push_back(walk.postponed[walk.next_postponed++]);
        }
        const Walk::Stop stop = walk.direct.back();
        if (!nodes_[stop.position].is_lost && !arena_.is_expanded(stop.position)) {
            enqueue({position, stop.position}, node.depth + stop.detours);
            return;
        }
        walk.direct.pop_back();
        if (nodes_[stop.position].is_lost) {
            continue;
        }
        if (!arena_.is_defenders(stop.position)) {
            node.is_settled = true;
            node.choice = stop.position;
            rest_on(position, stop.position, node.depth + stop.detours);
            return;
        }
        extend(walk, stop);
    }
    // Whatever the defender could reach from those, it could reach from here.
    const std::vector<Position> seen = std::move(walk.seen);
    for (const Position hopeless : seen) {
        lose(hopeless);
    }
}

void Solver::extend(Walk& walk, Walk::Stop from) {
    const std::size_t first = walk.direct.size();
    const std::span<const Position> targets = arena_.targets(from.position);
    for (std::size_t move = 0; move < targets.size(); ++move) {
        ++steps_;
        const auto place = std::lower_bound(walk.seen.begin(), walk.seen.end(), targets[move]);
        if (place == walk.seen.end() || *place != targets[move]) {
            walk.seen.insert(place, targets[move]);
            const bool is_detour = arena_.is_detour(from.position, move);
            (is_detour ? walk.postponed : walk.direct).push_back({targets[move], from.detours + is_detour});
        }
    }
    // An answer that is being followed anyway goes on top, and below it the first.
    const auto begin = walk.direct.begin() + static_cast<std::ptrdiff_t>(first);
    std::reverse(begin, walk.direct.end());
    const auto followed = std::find_if(begin, walk.direct.end(), [&](const Walk::Stop& stop) {
        return nodes_[stop.position].is_settled && !nodes_[stop.position].is_lost;
    });
    if (followed != walk.direct.end()) {
        std::rotate(followed, followed + 1, walk.direct.end());
    }
}

void Solver::rest_on(Position position, Position target, Depth depth) {
    if (waiters_.size() == none) {
        throw Stopped(StopReason::max_memory);
    }
    Node& node = nodes_[target];
    waiters_.push_back({position, node.first_waiter});
    node.first_waiter = static_cast<std::uint32_t>(waiters_.size() - 1);
    node.depth = std::min(node.depth, depth);
    enqueue({target, target}, node.depth);
}

void Solver::enqueue(Task task, Depth depth) {
    Node& node = nodes_[task.position];
    if (!node.is_settled && !node.is_queued) {
        node.is_queued = true;
        tasks_[depth].push_back(task);
    }
}

void Solver::lose(Position position) {
    if (nodes_[position].is_lost) {
        return;
    }
    nodes_[position].is_lost = true;
    std::vector<Position> losses{position};
    for (std::size_t next = 0; next < losses.size(); ++next) {
        const Position lost = losses[next];
        walks_.erase(lost);
        for (std::uint32_t link = nodes_[lost].first_waiter; link != none; link = waiters_[link].next) {
            const Position waiter = waiters_[link].position;
            Node& node = nodes_[waiter];
            if (node.is_lost) {
                continue;
            }
            if (node.choice == lost) {
                node.choice = none;
                node.is_settled = false;
                enqueue({waiter, waiter}, node.depth);
            } else {
                node.choice = lost;
                node.is_lost = true;
                losses.push_back(waiter);
            }
        }
    }
}

std::vector<Position> Solver::relevant_positions() {
    std::vector<Position> found;
    ++sweeps_;
    const auto reach = [&](Position position) {
        if (std::exchange(nodes_[position].last_sweep, sweeps_) != sweeps_) {
            found.push_back(position);
        }
    };
    reach(first_position);
    for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
        const Position position = found[next];
        if (const Node& node = nodes_[position]; node.choice != none) {
            reach(node.choice);
        } else if (node.is_settled) {
            for (std::size_t move = 0; move < arena_.targets(position).size(); ++move) {
                if (!arena_.is_detour(position, move)) {
                    reach(arena_.targets(position)[move]);
                }
            }
        }
    }
    return found;
}

void Solver::sweep() {
    const std::vector<Position> relevant = relevant_positions();
    for (auto& [depth, tasks] : tasks_) {
        std::erase_if(tasks, [&](const Task& task) {
            Node& node = nodes_[task.position];
            node.is_queued = node.last_sweep == sweeps_;
            return !node.is_queued;
        });
    }
    std::erase_if(tasks_, [](const auto& level) { return level.second.empty(); });
    for (const Position position : relevant) {
        enqueue({position, position}, nodes_[position].depth);
    }
    tasks_until_sweep_ = 1 + relevant.size() / swept_per_task;
}

std::vector<std::vector<Position>> Solver::replies(Position position) const {
    std::vector<std::vector<Position>> paths;
    std::vector<Position> found{position};
    std::unordered_map<Position, Position> before{{position, none}};
    for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
        const Position from = found[next];
        if (!arena_.is_defenders(from)) {
            std::vector<Position>& path = paths.emplace_back();
            for (Position step = from; step != position; step = before.at(step)) {
                path.push_back(step);
            }
            std::reverse(path.begin(), path.end());
            continue;
        }
        for (const Position target : arena_.targets(from)) {
            if (before.emplace(target, from).second) {
                found.push_back(target);
            }
        }
    }
    return paths;
}

std::vector<Position> Solver::allowed_positions() {
    std::vector<Position> positions = relevant_positions();
    std::erase_if(positions, [&](Position position) { return arena_.is_defenders(position); });
    return positions;
}

}  // namespace graft::game
