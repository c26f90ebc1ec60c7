#pragma once

// Earley's algorithm (CACM 1970) over position automata. It takes any context-free grammar and sees ambiguity.
//
// Scanning is on demand: of the terminals that the items expect, those with the longest match are read. An item is
// added only if a terminal that can come after it matches. That keeps right recursion linear where the next token
// shows that a list goes on, and most predictions are never made.

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "semantics/declared/text/automaton.hpp"
#include "semantics/declared/text/tree.hpp"

namespace graft::declared {

using EntryId = std::uint32_t;
inline constexpr EntryId no_entry = ~EntryId{0};

/// How an Earley item came about: from the item `previous`, over the finished item `child` or else over a token.
struct Derivation {
    EntryId previous = no_entry;
    EntryId child = no_entry;
};

/// An Earley item.
struct ChartEntry {
    StateId state = 0;
    std::uint32_t origin = 0;  ///< The number of tokens before its phrase.
    Derivation derivation;     ///< The first that was found.
};

struct Chart {
    std::vector<ChartEntry> entries;
    /// The first entry that ends after each number of tokens.
    std::vector<EntryId> set_starts;
    /// The last is the end of the file.
    std::vector<Span> tokens;
    std::unordered_multimap<EntryId, Derivation> other_derivations;
    /// The finished entries that span the whole text. There is none if the parser gave up on too much ambiguity.
    std::vector<EntryId> roots;
};

/// Throws `InputError` at the first token that no program can have there.
Chart recognise(const Syntax& syntax, const ParserAutomaton& automaton, const SourceFile& source);

/// Throws `InputError` for a syntax error, or with two readings of the shortest text that has several.
SyntaxTree parse_program(const Syntax& syntax, const ParserAutomaton& automaton, const SourceFile& source);

}  // namespace graft::declared
