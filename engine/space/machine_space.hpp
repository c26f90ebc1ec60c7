#pragma once

#include "engine/flat/step_memo.hpp"
#include "engine/space/step_classifier.hpp"
#include "engine/state_space.hpp"

namespace graft::engine {

/// All states and steps of a machine. It holds the caches that its expanders share.
class MachineSpace : public StateSpace {
public:
    explicit MachineSpace(const Machine& machine);

    [[nodiscard]] std::unique_ptr<Expander> expander(const Request& request, const Watchdog& watchdog) const override;
    [[nodiscard]] RecipeMemo* memo() const { return memo_.get(); }
    [[nodiscard]] SharedCommandGroups* command_groups() const { return command_groups_.get(); }

private:
    std::unique_ptr<RecipeMemo> memo_;
    std::unique_ptr<SharedCommandGroups> command_groups_;
};

/// Writes down what a stepper finds. A reduction derives from it, and offers other steps.
class MachineExpander : public Expander, protected SuccessorSink {
public:
    MachineExpander(const MachineSpace& space, const StateSpace::Request& request, const Watchdog& watchdog);

    void add_initial_states(Expansions& out) final;
    void expand(std::string_view key, Extent extent, Expansions& out) final;
    [[nodiscard]] PhaseTimes times() const final { return times_; }

protected:
    [[nodiscard]] Stepper& stepper() { return stepper_; }
    /// Gives the sink the steps of the state that the stepper has loaded, and leaves that state's report in the
    /// stepper. Returns whether it has left steps out, which it may only do for `Extent::reduced`.
    virtual bool offer_steps(SuccessorSink& sink, const Stepper::Mode& mode, Extent extent);
    /// With `Detail::kinds`.
    KindRecord* kind_of(const Successor& step) { return classifier_.value().kind_of(step); }
    /// Tells that a step of this kind is enabled in the state under way, even if it is left out.
    void note_enabled(KindRecord* kind) { out_->watched.push_back(kind); }

private:
    bool accept(const Successor& successor) final;
    void describe(const Successor& successor);

    StateSpace::Request request_;
    Stepper stepper_;
    std::optional<StepMemo> step_memo_;
    StateRenderer renderer_;
    std::optional<StepClassifier> classifier_;
    std::optional<StepClassifier> namer_;  ///< For texts, where nodes are told apart.
    Stepper::Mode mode_;
    PhaseTimes times_;
    Expansions* out_ = nullptr;
    bool describes_steps_ = false;
};

}  // namespace graft::engine
