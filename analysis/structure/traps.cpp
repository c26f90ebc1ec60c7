#include "analysis/structure/traps.hpp"

#include <iterator>

namespace graft::structure {
namespace {

/// How bounds and commands act on each other, by their positions.
struct Influences {
    std::vector<std::vector<std::size_t>> establishers;  ///< For each bound, the commands that can make it true.
    std::vector<std::vector<std::size_t>> established;   ///< The same, for each command.
    std::vector<std::vector<std::size_t>> breakers;      ///< For each bound, the commands after which it is false.
    std::vector<std::vector<std::size_t>> broken;
};

/// A bound can stay only if each command that can make it true breaks another one that stays.
std::vector<bool> largest_trap(const Influences& influences) {
    std::vector<bool> stays(influences.breakers.size(), true);
    std::vector<std::size_t> broken_left;
    std::vector<std::size_t> harmful;
    for (std::size_t command = 0; command < influences.broken.size(); ++command) {
        if (broken_left.emplace_back(influences.broken[command].size()) == 0) {
            harmful.push_back(command);
        }
    }
    for (std::size_t next = 0; next < harmful.size(); ++next) {
        for (const std::size_t bound : influences.established[harmful[next]]) {
            if (stays[bound]) {
                stays[bound] = false;
                std::ranges::copy_if(influences.breakers[bound], std::back_inserter(harmful),
                                     [&](std::size_t command) { return --broken_left[command] == 0; });
            }
        }
    }
    return stays;
}

/// A smaller trap excludes more states, so this takes only the bounds that the seed needs.
std::vector<std::size_t> trap_around(std::size_t seed, const std::vector<bool>& stays, const Influences& influences) {
    std::vector<std::size_t> trap{seed};
    std::vector<bool> is_taken(stays.size());
    is_taken[seed] = true;
    for (std::size_t next = 0; next < trap.size(); ++next) {
        for (const std::size_t command : influences.establishers[trap[next]]) {
            const std::vector<std::size_t>& broken = influences.broken[command];
            if (std::ranges::none_of(broken, [&](std::size_t bound) { return is_taken[bound]; })) {
                trap.push_back(*std::ranges::find_if(broken, [&](std::size_t bound) { return stays[bound]; }));
                is_taken[trap.back()] = true;
            }
        }
    }
    return trap;
}

}  // namespace

std::optional<Cube> TrapFinder::find_among(const Cube& bounds) const {
    Influences influences;
    influences.establishers.resize(bounds.size());
    influences.breakers.resize(bounds.size());
    influences.established.resize(system_.commands.size());
    influences.broken.resize(system_.commands.size());
    for (std::size_t index = 0; index < bounds.size(); ++index) {
        const Bound& bound = bounds[index];
        const Interval& domain = system_.domains[bound.counter];
        tick_(20 * users_[bound.counter].size());
        for (const Command* command : users_[bound.counter]) {
            const auto number = static_cast<std::size_t>(command - system_.commands.data());
            const Access& access = *std::ranges::find(command->accesses, bound.counter, &Access::counter);
            const Interval failing = domain & access.guard & (!bound).values();
            if (bound.contradicts(access.after(domain))) {
                influences.breakers[index].push_back(number);
                influences.broken[number].push_back(index);
            } else if (!failing.is_empty() && !bound.contradicts(access.after(failing))) {
                influences.establishers[index].push_back(number);
                influences.established[number].push_back(index);
            }
        }
    }
    const std::vector<bool> stays = largest_trap(influences);
    for (std::size_t seed = 0; seed < bounds.size(); ++seed) {
        if (stays[seed] && !bounds[seed].values().contains(system_.initial[bounds[seed].counter])) {
            Cube cube;
            for (const std::size_t index : trap_around(seed, stays, influences)) {
                cube.push_back(bounds[index]);
            }
            return cube;
        }
    }
    return std::nullopt;
}

}  // namespace graft::structure
