#pragma once

// Random concurrent systems on flat graphs. Their processes share little, so that reduction has much to leave out.

#include <cstdint>
#include <string>

#include "engine/machine.hpp"

namespace graft::flat_tests {

struct Model {
    std::string text;
    Machine machine;
};

/// It watches the rules `left` and `right`.
Model random_grammar(std::uint64_t seed);
Model random_promela(std::uint64_t seed);
Model random_net(std::uint64_t seed);
/// Each needs a condition of soundness that hardly any random model does.
std::vector<Model> rare_cases();

Machine promela_machine(const std::string& text);
Machine grammar_machine(const std::string& text, const std::vector<std::string>& watched = {});

}  // namespace graft::flat_tests
