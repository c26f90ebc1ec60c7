#pragma once

#include <string>

#include "semantics/interaction/front_end.hpp"
#include "semantics/interaction/text/text.hpp"

namespace graft::interaction::testing {

inline System system_of(const std::string& text, const std::vector<Assignment>& values = {}) {
    return read_system(SourceFile("test.is", text), values);
}

inline Machine machine_of(const System& system, const ModelRequest& options = {}) {
    return Machine(model_of(system, options).grammar);
}

inline Exploration explored(const System& system, const ModelRequest& options = {}) {
    return explore(machine_of(system, options), {.threads = 1});
}

}  // namespace graft::interaction::testing
