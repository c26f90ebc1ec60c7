#pragma once

#include <functional>
#include <unordered_map>

#include "base/hash.hpp"
#include "engine/control_rounds.hpp"
#include "engine/machine.hpp"
#include "engine/step/state_renderer.hpp"

namespace graft::engine {

/// For states of a path: the position of the event that probably leads there. A wrong hint only costs time.
class EventHints {
public:
    void note(std::string_view target, std::uint32_t event) { events_[hash_bytes(target)] = event; }
    [[nodiscard]] std::optional<std::uint32_t> event_to(std::string_view target) const {
        const auto found = events_.find(hash_bytes(target));
        return found != events_.end() ? std::optional(found->second) : std::nullopt;
    }

private:
    std::unordered_map<std::uint64_t, std::uint32_t> events_;
};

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
    /// From now on `undo` can take back every step, and not only the last.
    void keep_history() { keeps_history_ = true; }

    // To know a step's position, all steps before it must be worked out, and a recipe may take long. So where a state
    // offers many recipes, these work out only the one that they take. Its `Step::choice` is then *direct*: it is
    // `direct_choice * (1 + result) + event`. Elsewhere they do nothing, and return nothing.
    static constexpr std::size_t direct_choice = 1'000'000'000;
    std::optional<Step> take_directly(std::size_t choice);
    /// It also does nothing if it meets an error, so that the caller can look into that.
    std::optional<Step> take_directly_at_random(std::uint64_t seed);

    [[nodiscard]] ControlRounds rounds();
    RuleStep take_rule_step(std::size_t choice);
    [[nodiscard]] std::size_t first_rule_step(std::size_t choice);

    [[nodiscard]] std::vector<Step> steps();
    [[nodiscard]] const StateReport& report();
    [[nodiscard]] std::vector<Application> errors();
    /// A match of an error that the state is known to have. It tries steps only if it must.
    [[nodiscard]] Application error(ErrorId id);

    /// Goes through the states with these keys, the first of them initial.
    Trace follow(std::span<const std::string_view> keys, bool with_applications = true, const EventHints& hints = {});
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
        bool is_applied = false;  ///< The graph has stayed at its end.
    };
    class Picker;
    class DirectPicker;
    /// A state that `undo` goes back to.
    struct Earlier {
        std::size_t edits = 0;  ///< How many of `committed_` and then of the graph's log came before it.
        ControlState control;
        std::uint64_t applications = 0;
    };

    /// Leaves the graph as it was, also if a limit is reached.
    void expand(SuccessorSink& sink, const Stepper::Mode& mode);
    /// Copies a transition out of the stepper.
    Picked pick(const Successor& successor, std::size_t position);
    std::optional<Step> take_directly(DirectPicker& picker, bool with_keys);
    Step go_along(Picked& picked);
    /// If it `is_abridged`, the step lists only the applications that a reader may be told of.
    Step apply(Picked& picked, bool is_abridged = false);
    Application apply(SavedEvent& move);
    void rewrite(SavedEvent& move);
    Application render(SavedEvent& move);
    [[nodiscard]] bool is_worth_listing(std::span<const SavedEvent> moves, std::size_t index);
    void take_back(WorkGraph::Mark mark);
    /// Empties the graph's log, which the test of the type graph reads as the last step's edits.
    void commit();

    /// Each adds the moves of its rule steps to `picked`.
    ControlRounds try_rounds(std::vector<Picked>& picked);
    ControlRound try_round(const ControlState& position, std::vector<Picked>& picked);
    std::vector<ControlCall> calls_at(const ControlState& position);

    Machine machine_;
    Stepper stepper_;
    StateRenderer renderer_;
    std::vector<Earlier> history_;
    bool keeps_history_ = false;
    std::vector<WorkGraph::Edit> committed_;  ///< Since the start, if it keeps the history.
    bool texts_read_graph_;                   ///< So they must be written before the next rule changes it.
    std::uint64_t applications_ = 0;          ///< In the steps of this run.
};

}  // namespace graft::engine
