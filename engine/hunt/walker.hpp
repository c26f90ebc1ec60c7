#pragma once

#include <unordered_map>

#include "engine/step/stepper.hpp"

namespace graft::engine {

/// What tells one step from another, in terms that stay the same along a run.
struct StepIdentity {
    ActionId rule = 0;  ///< The step's first.
    /// The process that takes it, if the rule names one. Those that are not permanent are numbered as they turn up, so
    /// that they keep their numbers in a run with other steps in between.
    Word owner = nothing;
    /// A hash of the rule and of the permanent nodes that it matches or that its owner points to. For a program, that
    /// is the statement.
    std::uint64_t site = 0;
    std::uint64_t nodes = 0;  ///< A hash of the rule and of all nodes that it matches.
};

/// Follows one run on one graph, whose nodes keep their identity. It works out only the step that it takes, in place
/// and without a key, so a step costs the same however many others are possible.
///
/// What it remembers of recipes bears on the order of later matches. So only a new walker is sure to repeat a run.
class Walker : private EventChooser, private SuccessorSink {
public:
    /// Of the steps that succeed, the one with the highest priority is taken. Only `take` considers those with 0.
    using Priority = std::function<std::uint64_t(const StepIdentity&)>;
    /// Sees each successor in turn, and says whether it is the one.
    using Choice = std::function<bool(std::string_view key)>;
    struct Taken {
        StepIdentity identity;
        std::size_t ordinal = 0;  ///< Among the results of that step, which a recipe may have several of.
        ActionId action = 0;
        std::uint32_t event = 0;  ///< The position of its first event among the state's.
    };

    Walker(const Program& program, const Watchdog& watchdog);

    /// Goes to the first initial state that the choice accepts. False if there is none.
    bool restart(const Choice& choice);
    /// Takes the first result of the best step.
    std::optional<Taken> take_first(const Priority& priority);
    /// Takes the first successor that the choice accepts. The likely event is tried before all others.
    std::optional<Taken> take(const Priority& priority, const Choice& choice,
                              std::optional<std::uint32_t> likely_event);
    /// Takes that result of the best step, or its last if it has fewer.
    std::optional<Taken> take_result(const Priority& priority, std::size_t ordinal);
    /// Takes a step of an earlier run, or the same process's step at the same site, if it is possible here.
    std::optional<Taken> take_again(const std::optional<Taken>& earlier);

    /// Of the state from which a step was last sought, whether or not one was taken.
    [[nodiscard]] const std::vector<StateError>& errors() const { return stepper_.report().errors; }
    /// It lasts until the next call of any function.
    [[nodiscard]] std::string_view key() { return stepper_.workspace().key(stepper_.control()); }
    /// How many steps it has looked at so far.
    [[nodiscard]] std::uint64_t work() const { return work_; }
    /// The nodes that the run has had. A deleted one still takes memory.
    [[nodiscard]] NodeId nodes_used() { return stepper_.workspace().graph.node_bound(); }

private:
    struct Candidate {
        std::size_t event = 0;  ///< Where its words begin.
        StepIdentity identity;
        std::uint64_t priority = 0;
    };

    std::span<const std::uint32_t> choose(Workspace& workspace, std::size_t first) override;
    bool accept(const Successor& successor) override;
    void begin_step(const Priority* priority, const Choice* choice, std::optional<std::size_t> ordinal);
    std::optional<Taken> step(Stepper::Mode mode);
    std::optional<Taken> end_step();
    [[nodiscard]] Word process_number(Word node);

    Stepper stepper_;
    bool can_steps_fail_;  ///< Otherwise only the best one is ever tried.
    std::uint64_t work_ = 0;
    std::unordered_map<Word, Word> process_numbers_;

    // Of the step that is being sought.
    const Priority* priority_ = nullptr;
    const Choice* choice_ = nullptr;
    std::optional<std::size_t> wanted_ordinal_;
    std::optional<std::uint32_t> likely_event_;
    std::vector<Candidate> candidates_;
    std::vector<std::uint32_t> order_;
    std::optional<std::size_t> current_event_;
    Taken current_;
    std::optional<Taken> taken_;
    bool lacks_route_ = false;       ///< It is one of several results of a recipe, so the graph has not stayed there.
    bool is_declined_ = false;       ///< The graph may have stayed at a successor that is not wanted.
    std::vector<SavedEvent> moves_;  ///< What is left to do to the graph.
    ControlState target_;
};

}  // namespace graft::engine
