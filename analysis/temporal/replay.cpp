#include "analysis/replay.hpp"

#include <algorithm>

#include "analysis/temporal/check.hpp"
#include "engine/simulator.hpp"

namespace graft::temporal {

void replay(const Machine& machine, Evidence& evidence, const Limits& limits) {
    evidence.path = graft::replay(machine, "the end of the path", evidence.path.trace, limits, false);
    evidence.path.rule.clear();
    const Trace& trace = evidence.path.trace;
    Simulator simulator(machine, limits);
    simulator.restart(trace.initial);
    std::string home;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        home = index == evidence.prefix_steps ? simulator.key() : home;
        simulator.take(trace.steps[index].choice);
    }
    if (evidence.end == Evidence::End::cycle && simulator.key() != home) {
        throw InputError({}, "the path does not replay: its cycle does not close");
    }
    if (evidence.end == Evidence::End::dead && simulator.take_first()) {
        throw InputError({}, "the path does not replay: its last state is not dead");
    }
}

}  // namespace graft::temporal
