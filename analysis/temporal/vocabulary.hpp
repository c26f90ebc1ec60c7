// What passes between `check` and a language: the question goes in with the request for a model, and the vocabulary
// comes back with the model.

#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/temporal/formula.hpp"

namespace graft::temporal {

struct Atom {
    std::string text;  ///< As written, without any braces or quotes around it.
    Place place;       ///< Of its first character.
};

/// What is going to be checked.
struct Question {
    std::vector<Atom> atoms;          ///< Of the formulas that the user gave; each text once.
    std::vector<std::string> claims;  ///< The input's own claims that were asked for by name,
    bool all_claims = false;          ///< or all of them.
    bool has_fairness = false;        ///< Steps, and the processes that take them, must keep their identity.
    bool is_reduced = false;          ///< The model may be fitted to the atoms, so that fewer steps are visible.
};

/// A property that the input itself states.
struct Claim {
    std::string name;
    std::string text;                        ///< For reports; may be empty.
    std::variant<Formula, NeverClaim> body;  ///< An LTL formula must hold. Read only if the question asks for it.
};

/// What fairness can call a step.
struct StepNames {
    /// Besides its label and its rule. `a(1)` answers to `a(1)`, to `a` together with all other `a(...)`, and to
    /// `a(*)` as an instance of its own.
    std::vector<std::string> actions;
    std::vector<std::string> processes;  ///< Those that take part. If there are none, the rule's `by` names one.
};

/// The words that formulas and fairness can use about one model. Left empty, they are those of its rules.
struct Vocabulary {
    /// For an atom's text, of the question or of a claim: the condition of the grammar that matches where the atom is
    /// true. An atom that is not listed must name a rule.
    std::map<std::string, std::string, std::less<>> conditions;
    std::vector<std::string> atom_names;  ///< Suggestions for a misspelt atom.
    std::string atoms_are;                ///< For that message: `place`. Empty: `rule or condition`.

    std::vector<Claim> claims;  ///< Named also when nothing is checked, so that a report can say so.

    /// Called once for each different label.
    std::function<StepNames(std::string_view label)> name_step;
    /// All labels and further action names, without arguments. If there are any, another name is a misspelling.
    std::vector<std::string> action_names;
};

}  // namespace graft::temporal
