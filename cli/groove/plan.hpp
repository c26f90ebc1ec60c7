#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "cli/commands/commands.hpp"
#include "cli/groove/formula.hpp"

namespace graft::cli {

struct Strategy {
    enum class Kind : std::uint8_t { breadth_first, depth_first, linear, random, ltl, hunt };

    Kind kind = Kind::breadth_first;
    std::optional<std::uint64_t> max_depth;
    /// A state in which this holds is not expanded; with `stops_after`, its successors are not.
    std::optional<temporal::Formula> stop;
    bool stops_after = false;
    std::optional<std::uint64_t> most_nodes;
    std::map<std::string, std::uint64_t> most_edges;  ///< By label. A state must exceed them all to be left open.
    std::string formula;                              ///< Of `ltl`.
    std::string description;
};

struct Acceptor {
    enum class Kind : std::uint8_t { final, any, none, formula, action, cycle };

    Kind kind = Kind::final;
    temporal::Formula formula;
    std::string action;
    std::string description;
};

/// How GROOVE's Generator is asked to explore, and which states are its results.
struct GeneratorPlan {
    Strategy strategy;
    Acceptor acceptor;
    std::uint64_t result_count = 0;  ///< Stop at this many results, unless it is 0.

    /// The rules that the formulas name.
    [[nodiscard]] std::vector<std::string> watched_rules() const;
    [[nodiscard]] bool is_enough(std::uint64_t results) const { return result_count != 0 && results >= result_count; }
};

/// What the flags say, and where they are silent, the grammar's `explorationStrategy`. Throws `InputError`.
GeneratorPlan make_plan(const GeneratorOptions& flags, const std::string& grammar_default, const Grammar& grammar);

}  // namespace graft::cli
