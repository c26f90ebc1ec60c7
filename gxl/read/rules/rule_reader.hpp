#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gxl/read/rules/rule_graph.hpp"
#include "gxl/read/storage/properties.hpp"

namespace graft::groove {

/// What the translation of a rule needs from its grammar.
struct RuleContext {
    const Properties& properties;
    const Typing& typing;
    Diagnostics& problems;
    std::vector<std::string>& warnings;
};

/// The first half of the translation, after which the grammar decides on `use_type_flags`. Empty after a problem.
std::optional<RuleGraph> analyse_rule(const GxlGraph& source, const RuleContext& context);

/// The second half. Empty after a problem.
std::optional<Rule> translate_rule(const std::string& name, RuleGraph graph, const RuleContext& context);

/// A property of a rule that is true or false.
bool rule_switch(const GxlGraph& source, std::string_view key, bool fallback, Diagnostics& problems);

}  // namespace graft::groove
