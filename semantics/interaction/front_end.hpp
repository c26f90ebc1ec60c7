#pragma once

#include "semantics/front_end/front_end.hpp"
#include "semantics/front_end/module_library.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

EmbeddedFiles embedded;
const ModuleLibrary& library();

/// The modules as one grammar, with `interaction.pointers` if asked. It has no start graph.
Grammar read_rules(std::vector<SourceFile> roots, bool with_pointers);

/// Whether a grammar is built on `interaction.system`.
bool is_interaction_grammar(const Grammar& grammar);

FrontEnd front_end();

/// The model of the behaviour of `system` that the request selects.
LoadedModel model_of(const System& system, const ModelRequest& request);

/// `graft ports X.is`
LanguageCommand ports_command();
LanguageHelp ports_help();

}  // namespace graft::interaction
