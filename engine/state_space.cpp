#include "engine/state_space.hpp"

#include <algorithm>

#include "engine/space/machine_space.hpp"

namespace graft {

void Expansions::truncate(std::size_t kept) {
    const State last = kept == 0 ? State{} : states[kept - 1];
    states.resize(kept);
    steps.resize(last.steps_end);
    keys.resize(steps.empty() ? 0 : steps.back().key_end);
    errors.resize(last.errors_end);
    outcomes.resize(last.outcomes_end);
    texts.resize(std::min(texts.size(), last.steps_end));
    kinds.resize(std::min(kinds.size(), last.steps_end));
    watched.resize(last.watched_end);
    newcomers.resize(last.newcomers_end);
    accesses.resize(std::min(accesses.size(), kept));
    stop.reset();
}

const std::string& StateSpace::action_name(std::uint32_t action) const {
    return machine_.program().action_name(action);
}

const std::string& StateSpace::error_name(std::uint32_t error) const {
    return machine_.program().error_names[error];
}

std::unique_ptr<StateSpace> state_space(const Machine& machine) {
    return std::make_unique<engine::MachineSpace>(machine);
}

}  // namespace graft
