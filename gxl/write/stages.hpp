#pragma once

// The stages of `write_gps`. The first ones rewrite the grammar until GROOVE can express it, and the last ones spell it
// out.

#include <set>
#include <span>
#include <string>

#include "gxl/read/graphs/typing.hpp"
#include "gxl/write/aspect_graph.hpp"
#include "rules/grammar.hpp"
#include "rules/model/control.hpp"
#include "rules/model/rule.hpp"
#include "rules/model/type_graph.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::gps_writer {

/// Makes `forbidden` rules of the constraints that GROOVE's type graphs lack, or would check at the wrong moment.
void constraints_to_rules(Grammar& grammar);

using StatementKind = Statement::Kind;

bool does_nothing(const Statement& statement);

/// Whether GROOVE takes the statement as a condition, or before a `*`: it is a call or a choice of calls.
bool is_call_or_calls(const Statement& statement);

/// Leaves only the statements that GROOVE's control language has: no group, no function that does nothing, no
/// compound condition, and no initial recipe. `main` stays empty only where GROOVE's default is the same.
/// Throws `InputError` for what the control language cannot express.
void lower_control(Grammar& grammar, std::vector<std::string>& warnings);

/// Turns the error rules `when stuck` into errors that GROOVE flags, at the end of the control program.
void lower_stuck_errors(Grammar& grammar, std::vector<std::string>& warnings);

/// GROOVE checks for dangling edges in all rules or in none. Returns which it is to be; if that does not suit all,
/// those that want the check get it as negative levels.
bool unify_dangling_check(Grammar& grammar);

/// If the rule needs a node of a type that no reachable graph has: a rule that can be called like it and only asks
/// for that node.
std::optional<Rule> idle_stand_in(const Rule& rule, const Grammar& grammar, const TypeHierarchy& types);

/// Draws the rule's levels and parameters into an empty graph. The rule must have been through `lower_expressions`
/// and `lower_quantifiers`. Throws `Inexpressible`.
void draw_rule(const Rule& rule, const TypeHierarchy& types, Algebra algebra, AspectGraph& graph);

/// In GROOVE's control language. The grammar must have been through `lower_control`. Both throw `Inexpressible`.
std::string procedure_text(const Procedure& procedure);
std::string main_text(const Procedure& main);

/// The labels must be spellable; see `rename_labels`.
std::string host_graph_gxl(const HostGraph& graph, const std::string& name);
std::string type_graph_gxl(const TypeGraph& types, const std::string& name);

using EdgeTarget = groove::EdgeEnd;

bool covers(const EdgeTarget& declared, const EdgeTarget& target, const TypeHierarchy& types);

/// Whether the type graph lets the rule create the edge, going by the types that its variables are declared with.
bool can_create(const Edge& edge, const Rule& rule, const TypeHierarchy& types);

/// Turns each merger so that the node with the more specific type remains, as GROOVE demands.
void orient_mergers(Rule& rule, const TypeHierarchy& types);

/// Throws `Inexpressible` if the types rule out a path of the rule, since GROOVE then rejects the grammar.
void require_possible_paths(const Rule& rule, const groove::Typing& types);

/// GROOVE wants one type on each node of a typed rule, and each edge declared for those very types. Narrows the
/// variables' types by their tests, and adds a common supertype and abstract edges where rules need them.
void fit_types(Grammar& grammar);

/// Whether a level of quantifier `none` can be drawn with `not:`. The others are drawn as a `forall` whose count
/// is 0.
bool is_embargo(const Level& level, std::span<const Variable> variables);

/// The value variables of a level that one of its edges or paths gives a value.
std::vector<VariableId> values_read(const Level& level, std::span<const Variable> variables);

/// Those at which the rule creates an edge, or which it merges.
std::set<VariableId> extended_variables(const Rule& rule);

/// Replaces `Rule::injective` by tests.
void spell_out_injectivity(Rule& rule);

/// A new variable of the level that matches the same node as `node`.
VariableId add_alias(Rule& rule, Level& level, VariableId node);

/// Reshapes the levels so that each can be drawn as one quantifier node with the same meaning. Afterwards an
/// `any_of` has only `exists` children, and is the only child of a `forall`, embargoes apart.
void lower_quantifiers(Rule& rule);

}  // namespace graft::gps_writer
