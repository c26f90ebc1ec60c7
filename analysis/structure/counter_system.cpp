#include "analysis/structure/counter_system.hpp"

namespace graft::structure {

std::vector<std::vector<const Command*>> commands_by_counter(const CounterSystem& system) {
    std::vector<std::vector<const Command*>> users(system.initial.size());
    for (const Command& command : system.commands) {
        for (const Access& access : command.accesses) {
            users[access.counter].push_back(&command);
        }
    }
    return users;
}

void restrict_to_reachable(CounterSystem& system) {
    std::vector<Interval>& domains = system.domains;
    domains.clear();
    for (const std::int64_t value : system.initial) {
        domains.push_back({value, value});
    }
    const auto is_disabled = [&](const Command& command) {
        return std::ranges::any_of(command.accesses, [&](const Access& access) {
            return (access.guard & domains[access.counter]).is_empty();
        });
    };
    const auto users = commands_by_counter(system);
    std::vector<bool> is_done(system.commands.size());
    std::vector<const Command*> pending;
    for (const Command& command : system.commands) {
        pending.push_back(&command);
    }
    while (!pending.empty()) {
        const Command& command = *pending.back();
        pending.pop_back();
        const auto index = static_cast<std::size_t>(&command - system.commands.data());
        if (is_done[index] || is_disabled(command)) {
            continue;
        }
        // A domain grows at once as far as the guard lets this command take it, so one visit is enough.
        is_done[index] = true;
        for (const Access& access : command.accesses) {
            const Interval after = access.after({});
            Interval& domain = domains[access.counter];
            const Interval grown{access.offset.value_or(-1) < 0 ? std::min(domain.low, after.low) : domain.low,
                                 access.offset.value_or(1) > 0 ? std::max(domain.high, after.high) : domain.high};
            if (grown != domain) {
                domain = grown;
                pending.insert(pending.end(), users[access.counter].begin(), users[access.counter].end());
            }
        }
    }
    std::erase_if(system.commands, is_disabled);
}

}  // namespace graft::structure
