#include <stdexcept>

#include "../target.hpp"
#include "rules/check.hpp"
#include "semantics/interaction/front_end.hpp"
#include "semantics/interaction/start_graph.hpp"
#include "semantics/interaction/text/text.hpp"

namespace graft::fuzz {

const Target is_target("is", [](std::string_view bytes) {
    static const Grammar rules = interaction::read_rules({interaction::library().source("interaction")}, false);
    const Grammar grammar = interaction::with_system(rules, interaction::read_system({"input.is", bytes}, {}), false);
    if (const auto errors = check_graph(grammar.start, grammar.types); !errors.empty()) {
        throw std::logic_error(errors.front().message);
    }
});

}  // namespace graft::fuzz
