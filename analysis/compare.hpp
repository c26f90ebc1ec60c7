#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/behaviour.hpp"
#include "analysis/run.hpp"

namespace graft {

/// Under which runs, by position, something is reachable.
struct Reachability {
    std::vector<std::size_t> matched_under;
    std::vector<std::size_t> not_under;      ///< Complete runs only.
    std::vector<std::size_t> unknown_under;  ///< Runs that stopped without a match.

    [[nodiscard]] bool differs() const { return !matched_under.empty() && !not_under.empty(); }
    [[nodiscard]] bool is_shared() const { return not_under.empty() && unknown_under.empty(); }
};

/// An error rule that matched under at least one semantics.
struct ComparedError : Reachability {
    std::string rule;
    std::size_t witness = 0;  ///< The run with the shortest trace to it.
};

/// A place at which a rule matches under some, but not all, of the semantics under which the rule matches.
struct DifferingPlace : Reachability {
    std::string rule;
    std::string place;  ///< The `file:line` that starts the rule's message, or else the whole message.
    std::string message;
};

struct ComparedOutcome : Reachability {
    std::string text;
};

struct Comparison {
    std::vector<Run> runs;
    std::vector<ComparedError> errors;  ///< Sorted by rule.
    std::vector<DifferingPlace> differing_places;
    /// Sorted. For the first few that differ, the first run under which they are reachable has a trace.
    std::vector<ComparedOutcome> outcomes;
    std::optional<BehaviourComparison> behaviour;  ///< If it was asked for.

    /// Whether there are two runs and an error rule, an outcome or their behaviour to tell them apart by.
    [[nodiscard]] bool has_subject() const;
    /// A discrepancy is a finding; an error that all semantics share is not.
    [[nodiscard]] Verdict verdict() const;
};

/// Compares runs of one input under several semantics by the errors and outcomes that they reach.
Comparison compare(std::vector<Run> runs);

/// Comparisons of several inputs, each under the same semantics.
struct ComparisonMatrix {
    struct Entry {
        std::string input;
        Comparison comparison;
    };

    std::vector<Entry> entries;

    [[nodiscard]] std::size_t count(Verdict verdict) const;
    /// One discrepancy is a finding. Otherwise one input without a verdict leaves the whole without one.
    [[nodiscard]] Verdict verdict() const;
};

}  // namespace graft
