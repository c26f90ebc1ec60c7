#pragma once

#include "analysis/narration.hpp"
#include "rules/grammar.hpp"
#include "semantics/nets/net.hpp"

namespace graft::nets {

/// `idle + 2*free`, for a number of tokens in each place.
std::string tokens_text(const Net& net, const std::vector<std::int64_t>& tokens);

/// Each firing with the tokens that it moves, and the last marking.
Narration describe(const Grammar& grammar, const Finding& finding);

}  // namespace graft::nets
