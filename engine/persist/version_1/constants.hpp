#pragma once

#include "engine/persist/version_1/key_format.hpp"

namespace graft::engine::version_1 {

/// What each `constant_at` stands for.
using Constants = std::map<Word, Word>;

/// Both graphs are given by all their facts. Returns `known` with a value for each unknown constant of `state`, taken
/// from the like place in `model`, or nothing if there is no such place. The caller checks the result.
std::optional<Constants> match_constants(PlainState state, const PlainState& model, Constants known);

}  // namespace graft::engine::version_1
