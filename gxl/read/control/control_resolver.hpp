#pragma once

#include <set>
#include <string>
#include <vector>

#include "gxl/read/control/control_parser.hpp"
#include "gxl/read/storage/properties.hpp"
#include "rules/grammar.hpp"

namespace graft::groove {

/// The names that the active control programs call.
struct CalledNames {
    std::set<std::string> anywhere;
    std::set<std::string> by_recipes;  ///< Directly or through other procedures.
};

/// Makes the name in each plain call fully qualified.
CalledNames qualify_calls(std::vector<ControlProgram>& programs);

/// The rules that exist, but that the grammar lacks.
struct MissingRules {
    std::set<std::string> disabled;
    std::set<std::string> faulty;  ///< They have been reported, and their calls are not.
};

/// Gives a grammar that has its rules its procedures and its main program.
void resolve_control(const std::vector<ControlProgram>& programs, const CalledNames& called,
                     const MissingRules& missing, const Properties& properties, Grammar& grammar,
                     Diagnostics& problems);

}  // namespace graft::groove
