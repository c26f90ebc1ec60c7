#pragma once

#include <vector>

#include "graft/semantics/scoop/eiffel/syntax.hpp"
#include "graft/semantics/scoop/eiffel/tokens.hpp"

/// A recursive-descent parser. It throws `InputError` at a file's first error.
namespace graft::eiffel {

std::vector<ClassText> parse_classes(const SourceFile& source, bool is_library);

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
