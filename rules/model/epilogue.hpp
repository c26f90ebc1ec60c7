#pragma once

// Constructs that are lowered by letting one more rule follow each step of the control program. The action becomes a
// recipe of its own name, which calls the original and then that rule. So no analysis needs to know of them.

#include <functional>
#include <set>
#include <string>

#include "rules/grammar.hpp"

namespace graft {

/// Appends `epilogue` to each rule and recipe that the control program calls outside recipes, and that can apply a rule
/// for which `needs_it` holds. If the epilogue has a parameter, which is `out`, that becomes their label.
///
/// Returns the names of these actions. Throws `InputError` if calls of one of them pass a parameter in different ways.
std::set<std::string> append_to_steps(Grammar& grammar, Rule epilogue,
                                      const std::function<bool(const Rule&)>& needs_it);

/// After each step, deletes the nodes of these types to which no path leads from a node of another type.
void collect_garbage(Grammar& grammar, const std::vector<std::string>& types, const Place& place);

/// Makes the labels of observable rules show even inside recipes. The actions returned have those labels as their own,
/// each ended by a line end. No other action applies an observable rule.
std::set<std::string> expose_observable_labels(Grammar& grammar);

}  // namespace graft
