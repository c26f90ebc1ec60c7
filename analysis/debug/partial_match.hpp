#pragma once

#include "analysis/debug/probe.hpp"

namespace graft {

struct PartialMatch;

struct CheckedClause {
    /// A clause is `untried` if it speaks of a variable that the partial match leaves open.
    enum class Status : std::uint8_t { holds, fails, untried };

    Status status = Status::holds;
    std::string text;
    std::string reason;               ///< What the graph has instead, in a sentence.
    std::vector<PartialMatch> parts;  ///< The inner levels that fail.
};

/// A match of as many of a level's clauses as can hold at once, where earlier clauses go before later ones.
struct PartialMatch {
    std::vector<Binding> bindings;  ///< Of the level's own variables.
    std::vector<CheckedClause> clauses;

    [[nodiscard]] std::size_t count(CheckedClause::Status status) const;
    [[nodiscard]] bool is_whole() const { return count(CheckedClause::Status::holds) == clauses.size(); }
};

namespace debug {

/// How far a rule matches the probe's graph, if some of its top level's variables are fixed.
PartialMatch match_partly(const Grammar& grammar, const Rule& rule, const Probe& probe, const Match& fixed);

}  // namespace debug
}  // namespace graft
