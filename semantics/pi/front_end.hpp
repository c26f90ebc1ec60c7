#pragma once

#include "analysis/narration.hpp"
#include "analysis/temporal/vocabulary.hpp"
#include "base/source.hpp"
#include "rules/grammar.hpp"
#include "rules/model/host_graph.hpp"
#include "semantics/front_end/front_end.hpp"
#include "semantics/front_end/module_library.hpp"
#include "semantics/pi/program.hpp"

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

/// A module with a condition for each atom of the question that speaks of the process in `start`. Fills the
/// vocabulary. Throws `InputError`.
SourceFile define_atoms(const temporal::Question& question, const Program& program, const HostGraph& start,
                        temporal::Vocabulary& vocabulary);

/// `graft equiv X.pi`
LanguageCommand test_command();

/// A run of one process: each step with the component that takes it, and the process at the end.
Narration describe(const Grammar& grammar, const Finding& finding);

}  // namespace graft::pi
