#pragma once

#include "analysis/temporal/vocabulary.hpp"
#include "semantics/promela/lowering/rule_writer.hpp"

namespace graft::promela {

/// What formulas and fairness can say about the model. It adds a condition for each atom of the question and of the
/// claims that this asks for. Throws `InputError`.
temporal::Vocabulary vocabulary_of(const Program& program, const temporal::Question& question, RuleWriter& writer);

}  // namespace graft::promela
