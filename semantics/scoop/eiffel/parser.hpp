#pragma once

#include <vector>

#include "semantics/scoop/eiffel/syntax.hpp"
#include "semantics/scoop/eiffel/tokens.hpp"

/// A recursive-descent parser. It throws `InputError` at a file's first error.
namespace graft::eiffel {

std::vector<ClassText> parse_classes(const SourceFile& source, bool is_library);

/// The signature and body after `agent`. They become a feature of the class, whose name this returns.
std::string parse_inline_agent(Tokens& tokens);
/// What follows `across`, up to the cursor's name.
Loop parse_iteration(Tokens& tokens);
/// `x: structure ¦`, after `∀`, `∃` or `⟳`.
Loop parse_symbolic_iteration(Tokens& tokens);
/// Settles what the cursor's name stands for, from its uses since the position `begin`.
void settle_cursor(const Tokens& tokens, std::size_t begin, Loop& loop);

TypeText parse_type(Tokens& tokens);
bool at_term(const Tokens& tokens);
Term parse_term(Tokens& tokens);
/// A term without operators: what an instruction starts with.
Term parse_chain(Tokens& tokens);
/// `{T}` after `create`, if it is there.
Term parse_creation_type(Tokens& tokens);
/// `.make (arguments)`, if it is there.
void parse_creation_call(Tokens& tokens, Term& creation);
Assertion parse_assertion(Tokens& tokens);
Compound parse_compound(Tokens& tokens);

}  // namespace graft::eiffel
