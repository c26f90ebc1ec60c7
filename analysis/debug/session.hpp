#pragma once

#include <functional>
#include <random>
#include <set>

#include "analysis/narration.hpp"
#include "analysis/run.hpp"
#include "engine/simulator.hpp"

namespace graft {

/// A run that may go through a recipe one rule at a time.
struct Walk {
    Trace trace;
    std::set<std::size_t> single_rules;  ///< The positions of the steps that are a `RuleStep`.
};

/// A step that can be taken next.
struct Offer {
    std::size_t number = 0;  ///< Counted from 1.
    Step step;
    bool is_single_rule = false;
    bool can_finish = true;  ///< If not, it leads into a recipe that has no way to end.
    std::vector<TraceLine> lines;
};

struct ErrorHere {
    std::string rule;
    Narration narration;  ///< Without lines.
};

/// What a person needs to know of a state to choose the next step.
struct Outlook {
    std::vector<Offer> offers;
    std::vector<std::string> conditions;  ///< The labels of those that hold.
    std::vector<ErrorHere> errors;
    bool is_in_recipe = false;  ///< It cannot end here, so this is no state of the state space.
    bool is_final = false;

    /// Unknown if all that is wrong here is something that graft does not support.
    [[nodiscard]] Verdict verdict() const;
};

/// A run that a person steers. A call that reaches a limit throws `Stopped`.
class Session {
public:
    using Narrator = std::function<Narration(const Grammar& grammar, const Finding& finding)>;

    /// Without a narrator, steps are told by their rules.
    Session(const Machine& machine, const Limits& limits, Narrator narrator = nullptr);

    /// Makes random runs go on past these errors.
    void pass_over(std::set<std::string> errors) { passed_over_ = std::move(errors); }

    /// Tells the first `narrated` offers in the terms of the language, which takes time, and the others by their rules.
    [[nodiscard]] Outlook outlook(std::size_t narrated = 0);
    void take(const Offer& offer);
    /// Applies only the offer's first rule, if it is a recipe.
    void enter(const Offer& offer);
    /// Goes on at random until the recipe under way may end. False if it cannot.
    bool finish_recipe(std::mt19937_64& random);
    /// Stops early in a state with an error or without a step. Returns how many steps it took.
    std::uint64_t take_random(std::uint64_t count, std::mt19937_64& random);

    /// Starts again and takes these steps, of which it reads only the choices and labels. Throws `InputError` at the
    /// first that does not fit.
    void follow(const Walk& walk);
    /// Before the first step. It costs memory for each change to the graph.
    void keep_history();
    /// Goes back to where the run had this many steps. It needs the history.
    void rewind(std::size_t length);

    [[nodiscard]] const Walk& walk() const { return walk_; }
    [[nodiscard]] std::size_t length() const { return walk_.trace.steps.size(); }
    /// Whether the last step was a single rule, so that the recipe may go on.
    [[nodiscard]] bool is_stepping_inside() const { return walk_.single_rules.contains(length() - 1); }
    /// The steps after the first `skipped`, each with at least one line.
    [[nodiscard]] std::vector<TraceLine> lines(std::size_t skipped = 0) const;

    /// A caller that takes steps with it must undo them.
    [[nodiscard]] Simulator& simulator() { return simulator_; }
    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] const Limits& limits() const { return limits_; }

private:
    void advance(std::size_t choice, bool is_single_rule);
    [[nodiscard]] bool cannot_finish() const { return dead_ends_.contains(length() - 1); }
    [[nodiscard]] bool is_in_recipe(const ControlRounds& tried) const;
    [[nodiscard]] Narration tell(const Finding& finding) const;
    /// The same, with the run's trace, which is too long to copy.
    [[nodiscard]] Narration tell_with_trace(Finding finding) const;
    [[nodiscard]] std::vector<TraceLine> preview(const Offer& offer);

    Machine machine_;
    Limits limits_;
    std::set<std::string> passed_over_;
    Narrator narrator_;
    bool keeps_history_ = false;
    Simulator simulator_;
    mutable Walk walk_;                ///< `tell_with_trace` lends its trace.
    std::set<std::size_t> dead_ends_;  ///< The positions of the single rules after which the recipe cannot end.
};

}  // namespace graft
