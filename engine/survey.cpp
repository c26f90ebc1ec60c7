#include "engine/survey.hpp"

#include <memory_resource>
#include <unordered_set>

#include "engine/space/machine_space.hpp"

namespace graft {

Survey survey(const Machine& machine, const Limits& limits) {
    constexpr std::size_t usual_states = 256;
    const engine::MachineSpace space(machine);
    const engine::Watchdog watchdog(limits);
    const std::unique_ptr<Expander> expander = space.expander({}, watchdog);
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_set<std::string_view> seen(usual_states, &memory);
    std::vector<std::string_view> pending;
    Expansions found;
    Survey result;
    const auto add_targets = [&] {
        for (std::size_t step = 0; step < found.steps.size(); ++step) {
            const std::string_view key = found.key(step);
            if (found.steps[step].is_loop || seen.contains(key)) {
                continue;
            }
            if (seen.size() == limits.max_states) {
                throw Stopped(StopReason::max_states);
            }
            auto* copy = static_cast<char*>(memory.allocate(key.size() + 1, 1));
            pending.push_back(*seen.emplace(copy, key.copy(copy, key.size())).first);
        }
        found.truncate(0);
    };
    const std::optional<StopReason> limit = engine::until_stopped([&] {
        expander->add_initial_states(found);
        add_targets();
        for (std::size_t next = 0; next < pending.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
            expander->expand(pending[next], Extent::all, found);
            if (found.stop) {
                throw Stopped(*found.stop);
            }
            for (const Expansions::Error& error : found.errors) {
                result.errors.insert(space.error_name(error.error));
            }
            result.outcomes.insert(found.outcomes.begin(), found.outcomes.end());
            add_targets();
        }
    });
    const bool is_unsupported = result.errors.erase(std::string(unsupported_error)) != 0;
    result.stop = limit.value_or(is_unsupported ? StopReason::unsupported : StopReason::complete);
    return result;
}

Survey survey_of(const Exploration& exploration) {
    Survey result{exploration.stop};
    for (const Finding& finding : exploration.errors) {
        result.errors.insert(finding.rule);
    }
    for (const Outcome& outcome : exploration.outcomes) {
        result.outcomes.insert(outcome.text);
    }
    return result;
}

}  // namespace graft
