#pragma once

#include <functional>

#include "rules/grammar.hpp"

namespace graft {

/// Has every order of the steps of each `confluent` procedure followed.
void drop_confluence(Grammar& grammar);

/// What a search takes on trust about the grammar's `confluent` procedures, for a report.
std::vector<std::string> confluence_assumptions(const Grammar& grammar);

/// Whether it has both a `merge` and a `merged` or `unmerged` call.
bool merges_steps(const Grammar& grammar);

/// Replaces each `merged` and `unmerged` call by ordinary ones. With `fine`, nothing is merged or confluent.
/// Otherwise a step is merged if `Grammar::mergeable` allows it and it cannot hide a match of an error rule or
/// condition; a rule of which only some matches can is split into `NAME_merged` and `NAME_visible`.
///
/// `is_covered` names the error rules for which the author of `mergeable` already vouches. Any other error rule
/// that would stop the search reports instead, as a merged step may make it match before another error has had its
/// turn. A `merge` that does nothing gets a warning.
Grammar resolve_steps(Grammar grammar, bool fine, const std::function<bool(const Rule&)>& is_covered = {});

}  // namespace graft
