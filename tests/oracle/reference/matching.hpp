#pragma once

#include <optional>
#include <stdexcept>
#include <variant>
#include <vector>

#include "rules/grammar.hpp"

namespace graft::oracle {

/// The case is too large for a naive reference.
struct TooLarge : std::runtime_error {
    TooLarge() : std::runtime_error("too large for the oracle") {}
};

/// What a variable holds. A label is held as a string.
using Item = std::variant<std::monostate, NodeIndex, Value>;
/// By variable.
using Valuation = std::vector<Item>;

/// One way in which a level holds: its match, and the matches of the levels below that take part.
struct Proof {
    const Level* level = nullptr;
    Valuation valuation;
    std::vector<Proof> parts;
};

/// Empty if the expression is undefined or a variable has no value.
std::optional<Item> value_of(const Expression& expression, const Valuation& valuation, Algebra algebra);

bool is_subtype(const TypeGraph& types, const std::string& type, const std::string& supertype);

/// One proof per transition of the rule. `given` holds the arguments, if any. An aggregate may not depend on another
/// one of the same level.
std::vector<Proof> events(const Grammar& grammar, const Rule& rule, const HostGraph& graph, Valuation given = {});

}  // namespace graft::oracle
