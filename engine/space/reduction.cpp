#include "engine/space/reduction.hpp"

#include "engine/flat/reduction/flat_reduction.hpp"

namespace graft::engine {

std::unique_ptr<StateSpace> reduced_space(const MachineSpace& full, const Preserved& preserved) {
    if (preserved.runs == Preserved::Runs::exactly) {
        return nullptr;
    }
    std::optional<FlatAnalysis> analysis = analyse_flat(full);
    return analysis ? reduced_flat_space(full, std::move(*analysis)) : nullptr;
}

}  // namespace graft::engine
