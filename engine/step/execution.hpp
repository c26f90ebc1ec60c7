#pragma once

#include <functional>

#include "engine/control_rounds.hpp"
#include "engine/machine.hpp"
#include "engine/step/state_renderer.hpp"

namespace graft::engine {

/// One run, on one graph whose nodes keep their identity. It is behind `Simulator`, and turns paths of keys into
/// traces.
class Execution {
public:
    Execution(Machine machine, const Limits& limits);

    /// Says whether a transition, given with its position among the state's, is the one to take.
    using Choice = std::function<bool(const Successor&, std::size_t)>;
    static constexpr Stepper::Mode keyless{.with_keys = false, .with_details = true, .with_routes = true};
    static constexpr Stepper::Mode keyed{.with_keys = true, .with_details = true, .with_routes = true};

    /// Each does nothing, and returns nothing, if the choice accepts none. `restart` then leaves the start graph.
    std::optional<std::size_t> restart(const Choice& choice, const Stepper::Mode& mode = keyless);
    std::optional<Step> take(const Choice& choice, const Stepper::Mode& mode = keyless);
    void undo();

    [[nodiscard]] ControlRounds rounds();
    RuleStep take_rule_step(std::size_t choice);
    [[nodiscard]] std::size_t first_rule_step(std::size_t choice);

    [[nodiscard]] std::vector<Step> steps();
    [[nodiscard]] const StateReport& report();
    [[nodiscard]] std::vector<Application> errors();
    /// A match of an error that the state is known to have. It tries steps only if it must.
    [[nodiscard]] Application error(ErrorId id);

    /// Goes through the states with these keys, the first of them initial.
    Trace follow(std::span<const std::string_view> keys, bool with_applications = true);
    /// Takes a step that the search has found. The choice may read its key.
    Step follow_step(const Choice& choice);

    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] Stepper& stepper() { return stepper_; }
    [[nodiscard]] StateRenderer& renderer() { return renderer_; }

private:
    /// A transition, copied out of the stepper.
    struct Picked {
        std::size_t position = 0;
        ActionId action = 0;
        std::vector<Word> arguments;
        Route route;
    };
    class Picker;
    /// A state that `undo` goes back to.
    struct Earlier {
        WorkGraph::Mark mark = 0;
        ControlState control;
    };

    /// Leaves the graph as it was, also if a limit is reached.
    void expand(SuccessorSink& sink, const Stepper::Mode& mode);
    Step apply(Picked& picked);
    Application apply(SavedEvent& move);
    void take_back(WorkGraph::Mark mark);

    /// Each adds the moves of its rule steps to `picked`.
    ControlRounds try_rounds(std::vector<Picked>& picked);
    ControlRound try_round(const ControlState& position, std::vector<Picked>& picked);
    std::vector<ControlCall> calls_at(const ControlState& position);

    Machine machine_;
    Stepper stepper_;
    StateRenderer renderer_;
    std::vector<Earlier> history_;
};

}  // namespace graft::engine
