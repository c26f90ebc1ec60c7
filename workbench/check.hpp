#pragma once

#include "analysis/temporal/check.hpp"
#include "analysis/temporal/parser.hpp"
#include "workbench/explore.hpp"

namespace graft {

struct CheckOptions {
    struct Formula {
        temporal::Logic logic = temporal::Logic::ltl;
        std::string text;
    };

    std::vector<Formula> formulas;
    std::vector<std::string> claims;
    bool skips_claims = false;
    temporal::Fairness fairness;
    Hunting hunting = default_hunting();
    /// GROOVE's syntax comes with its treatment of states without steps.
    temporal::Syntax syntax = temporal::Syntax::graft;
};

/// A model that is compiled for some properties.
struct CheckedModel {
    Model model;
    temporal::Plan plan;
    bool has_fine_steps = false;
    Hunting hunting;

    static CheckedModel load(const ModelRequest& given, const CheckOptions& asked,
                             const Optimisations& optimisations = {});

    /// Checks, and puts what was found into words.
    [[nodiscard]] temporal::Check check(ExploreOptions how = {}) const;
    void narrate(temporal::Evidence& evidence) const;
};

}  // namespace graft
