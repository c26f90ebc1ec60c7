#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/reader.hpp"
#include "semantics/front_end/front_end.hpp"

namespace graft::pi {

const std::vector<RuleModule>& shipped_modules();

/// By its name or its alias.
std::optional<SourceFile> shipped_source(const std::string& name);

/// Throws `InputError`, also for an assignment that no module has a use for.
Grammar read_rules(const std::vector<SourceFile>& roots, const std::vector<Assignment>& assignments = {});

/// Whether the grammar is built on `pi.agent`.
bool is_agent_grammar(const Grammar& grammar);
/// Whether the grammar is built on `pi.game`.
bool is_game_grammar(const Grammar& grammar);

}  // namespace graft::pi
