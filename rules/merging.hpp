#pragma once

#include <functional>

#include "rules/grammar.hpp"
#include "rules/visibility.hpp"

namespace graft {

/// Has every order of the steps of each `confluent` procedure followed.
void drop_confluence(Grammar& grammar);

/// What a search takes on trust about the grammar's `confluent` procedures, for a report.
std::vector<std::string> confluence_assumptions(const Grammar& grammar);

/// Whether it has both a `merge` and a `merged` or `unmerged` call.
bool merges_steps(const Grammar& grammar);

/// What the author of `Grammar::mergeable` vouches for besides.
struct Vouched {
    std::function<bool(const Rule&)> is_covered;  ///< The error rules that no merged step hides.
    std::vector<LabelPath> private_paths;         ///< See `Visibility`.
};

/// Replaces each `merged` and `unmerged` call by ordinary ones. With `fine`, nothing is merged or confluent.
/// Otherwise a step is merged if `Grammar::mergeable` allows it and it cannot hide a match of an error rule or
/// condition; a rule of which only some matches can is split into `NAME_merged` and `NAME_visible`.
///
/// An error rule that is not covered, and would stop the search, reports instead: a merged step may make it match
/// before another error has had its turn. A `merge` that does nothing gets a warning.
Grammar resolve_steps(Grammar grammar, bool fine, const Vouched& vouched = {});

}  // namespace graft
