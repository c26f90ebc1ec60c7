#pragma once

#include "engine/step/match_orbits.hpp"
#include "engine/step/transaction_search.hpp"

namespace graft::engine {

/// A transition, while it is being reported.
struct Successor {
    ActionId action = 0;
    std::string_view key;
    bool is_condition = false;
    bool is_loop = false;       ///< Of a condition; it has no key.
    std::uint32_t weight = 1;   ///< How many symmetric transitions this one stands for.
    std::uint32_t results = 1;  ///< How many successors its first event has. They are reported in a row.

    // With `Stepper::Mode::with_details`.
    const Event* first_event = nullptr;
    std::span<const Word> arguments;
    // With `Stepper::Mode::with_routes`, unless it is a condition's loop.
    const Route* rest_of_recipe = nullptr;
    const ControlState* control = nullptr;
    /// With `Stepper::Mode::may_stay`: the graph is the successor's, and stays so if the sink wants no more.
    bool is_in_graph = false;
};

class SuccessorSink {
public:
    SuccessorSink() = default;
    SuccessorSink(const SuccessorSink&) = delete;
    SuccessorSink& operator=(const SuccessorSink&) = delete;
    virtual ~SuccessorSink() = default;

    /// False if no more are wanted.
    virtual bool accept(const Successor& successor) = 0;
};

/// Chooses among the events that the control program offers at one position, outside recipes.
class EventChooser {
public:
    EventChooser() = default;
    EventChooser(const EventChooser&) = delete;
    EventChooser& operator=(const EventChooser&) = delete;
    virtual ~EventChooser() = default;

    /// The events to try, in that order, by their distance from `first`. If none of them succeeds, the control
    /// program goes on as if there were no others.
    virtual std::span<const std::uint32_t> choose(Workspace& workspace, std::size_t first) = 0;
};

/// One match of an error rule, or an error that is no rule's.
struct StateError {
    ErrorId error = 0;
    std::optional<ActionId> rule;
    std::vector<Word> variables;  ///< The rule's, if it has a match.
    Word node = nothing;          ///< Otherwise the message is this node's name, if any, and the text.
    std::string text;
};

struct StateReport {
    bool is_final = false;
    /// A recipe that starts here can run for ever.
    std::optional<ActionId> endless_action;
    /// That, or an atomic block that starts here can go round for ever and cannot end.
    bool diverges = false;
    /// Of a final state without steps: a recipe or atomic block that changes the graph and then cannot finish.
    std::optional<ActionId> unfinished_action;
    std::vector<StateError> errors;
    /// Of a state with no step: the different messages of the outcome rules, sorted and joined. Empty without any.
    std::optional<std::string> outcome;
};

/// Finds the errors and transitions of one state at a time. It knows no store and no search order.
class Stepper {
public:
    struct Mode {
        bool with_keys = true;
        bool with_details = false;
        bool with_routes = false;
        /// The sink will stop at the first step, so the others need not be found.
        bool first_only = false;
        /// No step is tried once this error is found.
        std::optional<ErrorId> wanted_error;
        EventChooser* chooser = nullptr;  ///< Null: all events are tried.
        /// See `Successor::is_in_graph`. It needs a stepper without a recipe memo.
        bool may_stay = false;
        /// Nobody looks at the graph before the next `load`, so the last step need not be taken back.
        bool may_abandon_graph = false;
    };

    Stepper(const Program& program, const Watchdog& watchdog, RecipeMemo* memo);

    [[nodiscard]] Workspace& workspace() { return workspace_; }
    [[nodiscard]] ControlState& control() { return control_; }

    void load(std::string_view key);
    /// Also numbers a large graph's nodes in canonical order, without gaps. That costs the size of the graph.
    void load_canonically(std::string_view key);
    /// The start graph, before any initial recipe.
    void load_start();

    /// Reports the initial states as the successors of the start graph.
    void find_initial_states(SuccessorSink& sink, const Mode& mode);
    /// Only the errors that show without trying a step. False if one of them ends the branch.
    bool inspect();
    void expand(SuccessorSink& sink, const Mode& mode);
    /// Of the last `inspect` or `expand`, as far as it got.
    [[nodiscard]] const StateReport& report() const { return report_; }
    void clear_report();

private:
    void load_tree(std::string_view key);
    /// Whether one event may stand for others. Which ones do on a large graph depends on earlier expansions, and a
    /// caller who has no keys tells steps apart by their order.
    [[nodiscard]] bool may_weigh() const {
        return is_symmetric_ && !mode_.with_details && (mode_.with_keys || !is_from_tree_);
    }
    /// Per event from `first` on, how many it stands for. Empty if each stands for its own weight.
    std::span<const std::uint32_t> weigh_events(std::size_t first);
    std::span<const std::uint32_t> order_events(std::size_t first, std::span<const std::uint32_t> weights);
    void walk_positions();
    bool test_properties(bool is_in_transaction);
    bool try_steps();
    bool try_events(std::size_t first);
    /// Whether the event rewrites much of a large graph, is sure to succeed, and leaves nothing else to be tried.
    [[nodiscard]] bool is_large_last_step(const Event& event) const;
    bool try_event(const Event& event, std::uint32_t weight);
    void offer(Successor successor, const Event& event);
    void offer_rule(const Event& event, std::uint32_t weight, bool is_condition);
    void offer_recipe(const Event& event, std::uint32_t weight);
    /// False if it ends the branch.
    bool add_violation(ActionId rule, const Event* event);
    void add_errors_of_stuck_state();
    void add_outcome();
    void add_arithmetic_error();
    [[nodiscard]] std::string describe(const Matcher::Failure& failure) const;

    const Program& program_;
    Workspace workspace_;
    TransactionSearch transactions_;
    MatchOrbits orbits_;
    ControlState control_;
    bool is_symmetric_ = false;
    bool is_from_tree_ = false;
    std::vector<std::uint32_t> event_order_;
    /// The graph's epoch and mark when it last passed the type graph's checks.
    std::optional<std::pair<std::uint64_t, WorkGraph::Mark>> well_typed_at_;

    // Of the expansion under way.
    SuccessorSink* sink_ = nullptr;
    Mode mode_;
    std::optional<PositionId> restart_;
    ControlState position_;
    ControlState target_;
    std::vector<Word> arguments_;
    StateReport report_;
    std::optional<ActionId> unfinished_action_;
    std::optional<ActionId> order_dependent_action_;
    bool has_step_ = false;
    bool is_done_ = false;
    bool has_stayed_ = false;
};

}  // namespace graft::engine
