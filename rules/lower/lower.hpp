#pragma once

// From declarations to the rule model.

#include <vector>

#include "rules/lower/schema.hpp"

namespace graft::lower {

struct Context {
    const Definitions& definitions;
    Values& values;
    Schema& schema;
    Reporter& reporter;
    /// The places of the rules and procedures that have errors. Only their signatures can be trusted.
    std::vector<Place> faulty_places;
    std::size_t expansions = 0;  ///< Levels, and parts of patterns and paths, in all rules so far.
};

Rule lower_rule(const Declaration& declaration, Context& context);

/// Adds the procedures, the control program, the initial recipe and what may be merged. The rules are there already.
/// With `applied`, the control program is that statement.
///
/// Returns the grammar that runs the `elaborate` blocks, if there are any. What only they call leaves `grammar`.
std::optional<Grammar> lower_control(Context& context, Grammar& grammar, const std::optional<Declaration>& applied);

HostGraph lower_start(const Declaration& declaration, Context& context);

}  // namespace graft::lower
