#include "engine/space/reduction.hpp"

namespace graft::engine {

std::unique_ptr<StateSpace> reduced_space(const MachineSpace& /*full*/, const Preserved& /*preserved*/) {
    return nullptr;
}

}  // namespace graft::engine
