#pragma once

#include "engine/graph/layout.hpp"
#include "engine/match/code.hpp"

namespace graft::engine {

/// If a specialised plan notes the same effects on every match, moves them from the plan into the rule's code. If they
/// also change only flags and cells that are known, lists those changes.
void straighten_effects(Plan& plan, RuleCode& rule, Code& code, const Layout& layout);

}  // namespace graft::engine
