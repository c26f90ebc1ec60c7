#pragma once

#include "semantics/front_end/module_library.hpp"

namespace graft::pi {

EmbeddedFiles embedded;
const ModuleLibrary& library();

/// Throws `InputError`, also for an assignment that no module has a use for.
Grammar read_rules(const std::vector<SourceFile>& roots, const std::vector<Assignment>& assignments = {});

/// Whether the grammar is built on `pi.agent`.
bool is_agent_grammar(const Grammar& grammar);
/// Whether the grammar is built on `pi.game`.
bool is_game_grammar(const Grammar& grammar);

FrontEnd front_end();

}  // namespace graft::pi
