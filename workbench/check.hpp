#pragma once

#include "analysis/temporal/check.hpp"
#include "analysis/temporal/parser.hpp"
#include "workbench/model.hpp"

namespace graft::cli {

struct CheckOptions {
    struct Formula {
        temporal::Logic logic = temporal::Logic::ltl;
        std::string text;
    };

    std::vector<Formula> formulas;
    std::vector<std::string> claims;
    bool skips_claims = false;
    temporal::Fairness fairness;
    Hunting hunting;
    /// GROOVE's syntax comes with its treatment of states without steps.
    temporal::Syntax syntax = temporal::Syntax::graft;
};

/// A model that is compiled for some properties.
struct CheckedSubject {
    Subject subject;
    temporal::Plan plan;
    bool has_fine_steps = false;

    static CheckedSubject load(const Options& options, const CheckOptions& asked, Outputs& outputs);

    /// Checks with a progress line, and puts what was found into words.
    [[nodiscard]] temporal::Check check(ExploreOptions how) const;
    void narrate(temporal::Evidence& evidence) const;
};

ExitStatus check_command(const Options& options, const CheckOptions& asked);
/// Takes the paths of a saved report of `check` again. Empty if the report is of another kind.
std::optional<ExitStatus> replay_check(Options options, const std::filesystem::path& report);
/// With the flags of GROOVE's ModelChecker.
ExitStatus modelchecker_command(Options options, CheckOptions asked, const GeneratorOptions& flags);

}  // namespace graft::cli
