#pragma once

// The productions as position automata (Glushkov's construction): a state is the item that was read last. So a list is
// a loop within its production, and costs the parser neither a nonterminal nor a recursion.

#include <cstdint>
#include <vector>

#include "semantics/declared/text/syntax.hpp"

namespace graft::declared {

using StateId = std::uint32_t;

struct ParserState {
    ProductionId production = 0;
    const Item* item = nullptr;  ///< Null at the production's start.
    const Item* row = nullptr;   ///< The row that the item is part of.
    bool is_final = false;
    std::vector<StateId> successors;
    /// The terminals that can come next, within the production or after it.
    std::vector<TerminalId> lookahead;
};

struct ParserAutomaton {
    explicit ParserAutomaton(const Syntax& syntax);

    /// Each production starts in the state of its own number.
    std::vector<ParserState> states;
    /// Per nonterminal, whether each production is among it.
    std::vector<std::vector<bool>> members;
};

}  // namespace graft::declared
