#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "semantics/front_end/front_end.hpp"

namespace graft::interaction {

const std::vector<RuleModule>& shipped_modules();

/// By its name or alias.
std::optional<SourceFile> shipped_source(const std::string& name);

/// The modules as one grammar, with `interaction.pointers` if asked. It has no start graph.
Grammar read_rules(std::vector<SourceFile> roots, bool with_pointers);

/// Whether a grammar is built on `interaction.system`.
bool is_interaction_grammar(const Grammar& grammar);

}  // namespace graft::interaction
