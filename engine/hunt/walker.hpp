#pragma once

#include "engine/step/stepper.hpp"

namespace graft::engine {

/// What tells one step from another, in terms that stay the same along a run.
struct StepIdentity {
    ActionId rule = 0;     ///< The step's first.
    Word owner = nothing;  ///< The process that takes it, if the rule names one.
    /// A hash of the rule and of the permanent nodes that it matches or that its owner points to. For a program, that
    /// is the statement.
    std::uint64_t site = 0;
    std::uint64_t nodes = 0;  ///< A hash of the rule and of all nodes that it matches.
};

/// Follows one run on one graph, whose nodes keep their identity. It works out only the step that it takes, so a step
/// costs the same however many others are possible.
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
    };

    Walker(const Program& program, const Watchdog& watchdog);

    /// Goes to the first initial state that the choice accepts. False if there is none.
    bool restart(const Choice& choice);
    /// Takes the first result of the best step.
    std::optional<Taken> take_first(const Priority& priority);
    /// Takes the first successor that the choice accepts.
    std::optional<Taken> take(const Priority& priority, const Choice& choice);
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

    Stepper stepper_;
    std::uint64_t work_ = 0;

    // Of the step that is being sought.
    const Priority* priority_ = nullptr;
    const Choice* choice_ = nullptr;
    std::optional<std::size_t> wanted_ordinal_;
    std::vector<Candidate> candidates_;
    std::vector<std::uint32_t> order_;
    std::optional<std::size_t> current_event_;
    Taken current_;
    std::optional<Taken> taken_;
    std::vector<SavedEvent> moves_;
    ControlState target_;
};

}  // namespace graft::engine
