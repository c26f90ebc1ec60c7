#include "analysis/structure/agglomeration.hpp"

#include <set>
#include <utility>

namespace graft::structure {
namespace {

/// Fusing adds offsets up, and they must stay far from overflow.
constexpr std::int64_t largest_offset = std::int64_t{1} << 30U;

class Agglomeration {
public:
    Agglomeration(CounterSystem& system, const Tick& tick)
        : system_(system),
          tick_(tick),
          users_(system.initial.size()),
          testers_(users_.size()),
          is_monotone_(users_.size(), true) {
        for (std::size_t id = 0; id < system.commands.size(); ++id) {
            enter(id);
            for (const Access& access : system.commands[id].accesses) {
                const bool only_adds = access.offset && access.guard.high >= system.domains[access.counter].high;
                is_monotone_[access.counter] = is_monotone_[access.counter] && only_adds;
            }
        }
    }

    std::size_t run() && {
        std::size_t dropped = 0;
        for (std::size_t before = SIZE_MAX; std::exchange(before, dropped) != dropped;) {
            for (CounterId counter = 0; counter < users_.size(); ++counter) {
                dropped += try_to_drop(counter) ? 1 : 0;
            }
        }
        std::vector<Command> kept;
        for (const std::size_t id : live_) {
            kept.push_back(std::move(system_.commands[id]));
        }
        system_.commands = std::move(kept);
        return dropped;
    }

private:
    using Commands = std::vector<std::size_t>;

    /// Whether the access can disable its command, or another.
    [[nodiscard]] bool is_test(const Access& access) const {
        const Interval& domain = system_.domains[access.counter];
        return (access.guard & domain) != domain || access.offset.value_or(-1) < 0;
    }

    [[nodiscard]] const std::vector<Access>& accesses(std::size_t id) const { return system_.commands[id].accesses; }

    void enter(std::size_t id) {
        tick_(20 * accesses(id).size());
        live_.insert(id);
        for (const Access& access : accesses(id)) {
            users_[access.counter].insert(id);
            testers_[access.counter] += is_test(access) ? 1 : 0;
        }
    }

    void remove(std::size_t id) {
        live_.erase(id);
        for (const Access& access : accesses(id)) {
            users_[access.counter].erase(id);
            testers_[access.counter] -= is_test(access) ? 1 : 0;
        }
        system_.commands[id] = {};
    }

    bool try_to_drop(CounterId between) {
        if (!is_monotone_[between] || system_.initial[between] != 0 || system_.domains[between].low != 0) {
            return false;
        }
        Commands producers;
        Commands consumers;
        for (const std::size_t id : users_[between]) {
            tick_(accesses(id).size());
            const Access& access = *std::ranges::find(accesses(id), between, &Access::counter);
            const bool produces = access.offset == 1 && !is_test(access);
            if ((!produces && (access.offset != -1 || access.guard.low != 1)) ||
                std::ranges::any_of(accesses(id), [](const Access& any) {
                    return std::abs(any.offset.value_or(0)) > largest_offset;
                })) {
                return false;
            }
            (produces ? producers : consumers).push_back(id);
        }
        const std::size_t pairs = producers.size() * consumers.size();
        if (pairs == 0 || pairs > users_[between].size() ||
            !(std::ranges::all_of(consumers, [&](std::size_t id) { return can_run_at_once(id, between); }) ||
              (producers.size() == 1 && can_wait(producers.front(), between)))) {
            return false;
        }
        for (const std::size_t first : producers) {
            for (const std::size_t second : consumers) {
                system_.commands.push_back(fused(first, second, between));
                enter(system_.commands.size() - 1);
            }
        }
        for (const Commands* commands : {&producers, &consumers}) {
            std::ranges::for_each(*commands, [&](std::size_t id) { remove(id); });
        }
        return true;
    }

    /// It needs nothing but the token, and what it adds disables nobody. In a deadlock it has taken every token, and
    /// each time it could have done so as soon as the token was there.
    [[nodiscard]] bool can_run_at_once(std::size_t consumer, CounterId between) const {
        return system_.commands[consumer].is_exact &&
               std::ranges::all_of(accesses(consumer), [&](const Access& access) {
                   return access.counter == between || (is_monotone_[access.counter] && !is_test(access));
               });
    }

    /// It gives nothing but the token, and nobody else needs what it takes. So it can be put off until the token is
    /// needed, or for ever.
    [[nodiscard]] bool can_wait(std::size_t producer, CounterId between) const {
        const auto is_own_input = [&](const Access& access) {
            return access.counter == between ||
                   (is_monotone_[access.counter] && access.offset < 0 && testers_[access.counter] == 1);
        };
        // One that takes nothing keeps every deadlock away, and that would be lost.
        return accesses(producer).size() > 1 && std::ranges::all_of(accesses(producer), is_own_input);
    }

    [[nodiscard]] Command fused(std::size_t first, std::size_t second, CounterId between) const {
        Command both{accesses(first), system_.commands[first].is_exact && system_.commands[second].is_exact};
        for (const Access& later : accesses(second)) {
            tick_(both.accesses.size());
            const auto earlier = std::ranges::find(both.accesses, later.counter, &Access::counter);
            if (earlier == both.accesses.end()) {
                both.accesses.push_back(later);
            } else if (later.counter == between) {
                both.accesses.erase(earlier);
            } else {  // By either argument, the second command only adds to a counter that the first one accesses.
                *earlier->offset += *later.offset;
            }
        }
        std::ranges::sort(both.accesses, {}, &Access::counter);
        return both;
    }

    CounterSystem& system_;
    const Tick& tick_;
    std::set<std::size_t> live_;
    std::vector<std::set<std::size_t>> users_;
    std::vector<std::size_t> testers_;  ///< For each counter, how many accesses are tests.
    std::vector<bool> is_monotone_;     ///< No command assigns to it, or is disabled by its being high.
};

}  // namespace

std::size_t agglomerate(CounterSystem& system, const Tick& tick) {
    return Agglomeration(system, tick).run();
}

}  // namespace graft::structure
