#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/narration.hpp"
#include "engine/explore.hpp"

namespace graft {

enum class Verdict : std::uint8_t {
    clean,    ///< Everything was looked at, and nothing is wrong.
    finding,  ///< Something is wrong, however little was looked at.
    unknown,
};

/// Something that a verdict rests on, and that its report must name.
struct Assumption {
    enum class Kind : std::uint8_t {
        merged_steps,  ///< Some orders of steps are left out, as they are declared not to matter.
        trusted,       ///< A promise in the rules is not checked.
        symmetry,      ///< Symmetric states count as one.
        selection,     ///< The verdict is about a part of the input.
        environment,   ///< What the program gets from outside, such as input or random numbers.
        stored_model,  ///< The rules or settings are those of a checkpoint.
        other,
    };

    Assumption(std::string phrase, Kind of_kind = Kind::other) : text(std::move(phrase)), kind(of_kind) {}

    std::string text;
    Kind kind;

    bool operator==(const Assumption&) const = default;
};

std::vector<std::string> texts_of(const std::vector<Assumption>& assumptions);

/// One exploration of one model, with all that is needed to judge it.
struct Run {
    std::string semantics;  ///< As the user named it; empty for a grammar that brings its own.
    Exploration exploration;
    std::vector<Narration> narrations;  ///< One for each of `exploration.errors`, and then for its `unsupported`.
    std::set<std::string> error_rules;  ///< The errors that the model defines, matched or not.
    std::vector<Assumption> assumptions;
    std::vector<std::string> warnings;
    std::vector<std::string> unchecked_claims;  ///< The temporal properties that the input states.
    std::vector<std::string> unsupported;       ///< What the input uses and graft lacks, reached or not.
    bool has_outcomes = false;                  ///< The grammar says what a run's outcome is.
    std::function<Narration(const Finding&)> narrate;
    /// The runs to some of the outcomes, by their text.
    std::map<std::string, std::pair<Finding, Narration>> outcome_runs;

    [[nodiscard]] Verdict verdict() const;
    /// Null if the rule did not match.
    [[nodiscard]] const Finding* finding(std::string_view rule) const;
    /// Of an error, of the run to something unsupported, or of one of the `outcome_runs`.
    [[nodiscard]] const Narration& narration(const Finding& finding) const;
    /// Null if no state has that outcome.
    [[nodiscard]] const Outcome* outcome(std::string_view text) const;
    /// Adds it to the `outcome_runs`.
    void trace(const Outcome& outcome);
    /// Traces the outcome with that text, or else all that contain it. False if there is none.
    bool trace_outcomes(const std::string& text);
};

}  // namespace graft
