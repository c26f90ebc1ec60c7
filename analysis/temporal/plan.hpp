#pragma once

#include <variant>

#include "analysis/temporal/names.hpp"

namespace graft::temporal {

struct Property {
    std::string name;  ///< Of a claim; empty for a formula that the user gave.
    std::string text;
    Logic logic = Logic::ltl;
    std::variant<Formula, NeverClaim> body;
};

/// Which paths count. Actions are named as `Pattern` reads them.
struct Fairness {
    std::vector<std::string> weak;
    std::vector<std::string> strong;
    bool weak_processes = false;
    bool strong_processes = false;

    [[nodiscard]] bool empty() const { return weak.empty() && strong.empty() && !weak_processes && !strong_processes; }
};

/// The atoms that every model has.
enum class Mark : std::uint8_t { start, dead, final, error };
inline constexpr std::array<std::string_view, 4> mark_names{"$start", "$dead", "$final", "$error"};

struct NamedError {
    std::string name;
};

/// Properties and fairness, with each name looked up in one model.
struct Plan {
    struct FairPattern {
        std::optional<Pattern> steps;  ///< Empty: those of each process.
        bool is_strong = false;

        /// The actions or processes of this pattern that a step takes.
        [[nodiscard]] std::vector<std::string> instances(const StepKind& kind, const StepNames& names) const;
    };

    std::vector<Property> properties;
    Fairness fairness;
    std::map<std::string, std::uint32_t, std::less<>> atom_numbers;
    std::vector<std::variant<Mark, NamedError, Pattern>> atoms;
    std::vector<FairPattern> fair_patterns;
    Needs needs;
    std::function<StepNames(std::string_view label)> name_step;

    /// Whether every atom is a condition, which merged steps leave as it is.
    bool has_only_conditions = true;
    /// Paths are GROOVE's: a step that never ends is none, and a state that an error ends is just dead.
    bool is_grooves = false;
    /// Any error is a finding, and not only one that cuts a run short.
    bool decides_errors = false;
};

/// Each different atom, at its first place.
std::vector<Atom> atoms_of(const std::vector<Property>& properties);

/// Whether it is a matter of reaching states, however many steps that takes. Only then may steps be merged: a merged
/// step hides the states in which an action is disabled, and the runs that delay it for ever.
bool is_blind_to_merging(const Property& property);

/// Has the machine watch the condition that tells hunts how far a state is from an error. Throws `InputError` unless
/// its first parameter is an integer.
void watch_distance(Plan& plan, const Grammar& grammar, const std::string& condition);

/// What a reduction must keep, so that it changes no verdict. Empty if there can be none.
std::optional<Preserved> preserved_for(const Plan& plan);

/// Whether a state with this error lacks steps that it would have without it.
bool cuts_runs_short(const Grammar& grammar, std::string_view error);

/// Changes the grammar so that it keeps apart what the plan can tell apart, and drops the loops of its conditions.
/// Compile it with `Plan::needs`. Throws `InputError` for a name that the model lacks. With `is_grooves`, the loops
/// stay and count, and an atom may name a rule that is never a step.
Plan make_plan(Grammar& grammar, const Vocabulary& vocabulary, std::vector<Property> properties, Fairness fairness,
               bool is_grooves = false);

}  // namespace graft::temporal
