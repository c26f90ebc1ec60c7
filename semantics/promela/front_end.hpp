#pragma once

#include <string>

#include "analysis/narration.hpp"
#include "analysis/temporal/vocabulary.hpp"
#include "semantics/front_end/module_library.hpp"
#include "semantics/promela/lowering/rule_writer.hpp"
#include "semantics/promela/program.hpp"

namespace graft::promela {

struct Program;

EmbeddedFiles embedded;
FrontEnd front_end();

/// The rules of a program that has been read from the request's input. Throws `InputError`.
LoadedModel model_of(const Program& program, const ModelRequest& request);

/// What formulas and fairness can say about the model. It adds a condition for each atom of the question and of the
/// claims that this asks for. Throws `InputError`.
temporal::Vocabulary vocabulary_of(const Program& program, const temporal::Question& question, RuleWriter& writer);

/// A line for each statement: its process, its place, its text and the variables that its step changes.
Narration describe(const Grammar& grammar, const Finding& finding);

/// DOT text with a cluster for each proctype and never claim. Throws `InputError` for a bad jump.
std::string drawing_of(const Program& program, const std::string& name);

}  // namespace graft::promela
