#include <stdexcept>

#include "../target.hpp"
#include "rules/check.hpp"
#include "semantics/pi/front_end.hpp"
#include "semantics/pi/start_graph.hpp"
#include "semantics/pi/text/reader.hpp"

namespace graft::fuzz {

const Target pi_target("pi", [](std::string_view bytes) {
    static const Grammar rules = pi::read_rules({pi::library().source("early")});
    const pi::Program program = pi::read_program({"input.pi", bytes});
    if (const auto errors = check_graph(pi::agent_graph(program), rules.types); !errors.empty()) {
        throw std::logic_error(errors.front().message);
    }
    if (program.subjects.size() == 2) {
        pi::game_graph(program);
    }
});

}  // namespace graft::fuzz
