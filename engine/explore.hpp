#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/machine.hpp"
#include "engine/trace.hpp"

namespace graft {

/// States are numbered from 0, initial states first, the same way on any number of threads.
using StateNumber = std::uint32_t;

struct Transition {
    StateNumber target = 0;
    std::string_view action;
    std::string_view label;
    std::string_view output;
    bool is_condition = false;  ///< It only says that a condition holds.
};

/// What several transitions, or several matches of a watched rule, have in common.
///
/// A node has a name only where that name means the same node in every state. So with symmetry, it is `_`. Without,
/// a start node has its own name, and a node of a numbered type is `Type#N`.
struct StepKind {
    enum class Role : std::uint8_t { step, condition_loop, match };

    Role role = Role::step;
    std::string action;
    // With `Detail::names`.
    std::string label;
    std::vector<std::string> arguments;
    std::string owner;

    auto operator<=>(const StepKind&) const = default;
};

using KindNumber = std::uint32_t;

/// A transition as two numbers, which costs little more than counting it. One may stand for symmetric others.
struct Arc {
    StateNumber target = 0;
    KindNumber kind = 0;
};

/// What an observer is told about the steps of a state.
struct Detail {
    bool texts = false;  ///< `StateView::transitions`.
    bool kinds = false;  ///< `StateView::arcs`, `watched`, `newcomers` and `kinds`,
    bool names = false;  ///< where the kinds tell labels, arguments and owners apart.
    /// Only for a `StateSpace`, and in place of all else: `Expansions::accesses`, what each step read and wrote.
    bool accesses = false;
};

/// An expanded state, as an observer sees it. Nothing here outlives the call.
struct StateView {
    StateNumber number = 0;
    std::uint64_t depth = 0;
    bool is_final = false;
    std::span<const std::string_view> errors;
    std::span<const Transition> transitions;
    std::span<const Arc> arcs;  ///< In the same order in every search with equal detail.
    /// The matches of the machine's watched rules. Under fairness, also the steps that a reduction has put off.
    std::span<const KindNumber> watched;
    std::span<const std::string> newcomers;  ///< The numbered nodes that the step to this state has created.
    std::span<const StepKind> kinds;         ///< All so far, by number.
    bool diverges = false;                   ///< A recipe or an atomic block that starts here can run for ever.
    std::function<HostGraph()> graph;
    std::function<bool(std::string_view rule)> matches;  ///< For the machine's watched rules.
    std::function<Trace()> trace;                        ///< How the search came here.
};

struct Progress {
    std::uint64_t states = 0;
    std::uint64_t transitions = 0;
    std::uint64_t depth = 0;
    double seconds = 0;
};

/// The start of a trace, whose last steps can be repeated for ever and lead to a new state each time.
struct Pump {
    std::size_t steps = 0;
    std::string message;
};

/// The error of a pump. It is no rule's, and no single state has it.
inline constexpr std::string_view unbounded_error = "unbounded";

/// The name of the error rules that match where a model needs something that graft does not support.
inline constexpr std::string_view unsupported_error = "unsupported construct";

/// Asks for the highest values of an integer attribute.
struct Gauge {
    std::string attribute;
    /// If set, sees the traces to some of the states where a value is higher than ever, and above 1: ever more if
    /// the records go on, and few enough to cost little. A pump ends a search that has no limit on states or depth.
    std::function<std::optional<Pump>(const Trace&)> find_pump;
};

/// What a gauge read in the states that were visited.
struct Bounds {
    std::string attribute;
    std::optional<std::int64_t> highest;
    std::vector<std::pair<std::string, std::int64_t>> nodes;  ///< Of the start graph, by name; none under symmetry.
};

enum class SearchOrder : std::uint8_t { breadth_first, depth_first };

/// What a search must still find if it leaves out states. Every state without a step stays reachable, so errors
/// `when stuck` and outcomes always do.
struct Preserved {
    enum class Errors : std::uint8_t {
        stopping,  ///< If an error that ends a run is reachable, then one is found.
        some,      ///< So it is with any error.
        each,      ///< So is every error with each of its messages, even where another error can end the run first.
    };

    enum class Runs : std::uint8_t {
        none,
        up_to_stuttering,  ///< Every run, as the machine's watched rules and the errors see it.
        exactly,           ///< The states that are merged are strongly bisimilar, with the same labels.
    };

    /// Which runs count. Each fair run must leave a fair one that looks the same.
    struct Fairness {
        /// Empty without fairness. Its texts for two kinds are equal if they take the same fair actions and processes.
        /// Any thread may call it.
        std::function<std::string(const StepKind&)> actions_of;
        bool covers_owners = false;  ///< A node that a rule names with `by` cannot stay enabled and never move.
        bool is_only_that = false;
    };

    Errors errors = Errors::some;
    Runs runs = Runs::none;
    Fairness fairness;
    /// With `up_to_stuttering`: the rules and recipes whose steps keep their order and their texts.
    std::vector<std::string> observed_actions;
};

/// A way to look for an error without visiting every state.
enum class HuntStrategy : std::uint8_t { depth_first, random, best_first };

struct Hunting {
    std::vector<HuntStrategy> strategies;  ///< They take turns beside the complete search.
    bool is_alone = false;                 ///< There is no complete search, so only an error is a verdict.
    std::optional<std::uint64_t> seed;     ///< If set, a search on one thread is the same every time.
    /// If set, best first goes by this watched rule: its first parameter says how far a state is from an error.
    std::string distance;
    /// The search stops when so many different error states are found. Each gets a finding, so rules may repeat.
    /// For those that the complete search finds, that takes `stop_at_first_error`.
    std::uint32_t traces = 1;
    bool seeks_each_error = false;  ///< The search goes on instead, and the hunts look for the other errors.
};

class Archive;
class Cluster;

/// For the states along a path of the search: the keys along a path of the machine that goes through them.
using PathKeys = std::function<std::vector<std::string>(std::span<const StateNumber> path)>;

struct ExploreOptions {
    unsigned threads = 0;  ///< 0: all cores.
    Limits limits;
    bool stop_at_first_error = false;
    bool measure_phases = false;
    /// Depth first runs on one thread, and its traces need not be the shortest.
    SearchOrder order = SearchOrder::breadth_first;
    Gauge gauge;
    /// If set, a breadth-first search without a limit on depth may leave out the states that do not bear on this.
    std::optional<Preserved> reduce;
    bool forbids_reduction = false;  ///< Whatever `reduce` says, as when a search that was saved without it goes on.
    /// A graph that is not flat is reduced from what its steps read and write, once the search has expanded so many
    /// states. With 0, that comes first.
    std::uint64_t states_before_reduction = 1000;
    Hunting hunting;
    // These two are for a breadth-first search whose only callback is `on_progress`.
    Archive* archive = nullptr;  ///< If set, the search resumes from it and saves to it.
    /// If set, its processes share the states. The limit on states is then checked between rounds, so it is passed.
    Cluster* cluster = nullptr;

    // The callbacks are called one at a time, in the same order on any number of threads, but from any thread.

    Detail detail{.texts = true};  ///< For `on_state`.

    /// If set, a state that it rejects is counted but not expanded. It sees no transitions or errors.
    std::function<bool(const StateView&)> expand_if;
    /// If set, sees each expanded state. Returns false to stop the search.
    std::function<bool(const StateView&)> on_state;
    /// If set, sees each state that was found but not expanded, after the search.
    std::function<void(const StateView&)> on_open_state;
    /// If set, is called last, with a way to look up paths. It needs `on_state`.
    std::function<void(const PathKeys&)> on_end;
    /// If set, and reduction is not switched off, it gets a turn between rounds while no error is known, and a last one
    /// if the search runs out of room. True says that there is no error, and ends the search as complete.
    std::function<bool(std::uint64_t expanded_states, bool is_last)> rules_out_errors;
    /// If set, the search may begin again with more or less reduction. The observers must then forget all states.
    std::function<void()> on_restart;
    /// Called now and then.
    std::function<void(const Progress&)> on_progress;

    /// Adds an observer of expanded states that needs this detail, beside any that `on_state` has.
    void observe(Detail needed, std::function<bool(const StateView&)> observer);
};

/// An error that some states have.
struct Finding {
    std::string rule;
    std::uint64_t states = 0;
    Trace trace;
    Application match;  ///< In the trace's last state,
    HostGraph graph;    ///< which is this one.
    /// Each different message of the rule's matches, where it has a message that names no node; sorted, and cut
    /// to the first thousand.
    std::vector<std::string> messages;
    bool is_shortest = true;  ///< No trace to this error has fewer steps.
};

/// What the grammar's outcome rules say of some states that have no step.
struct Outcome {
    std::string text;
    std::uint64_t states = 0;
    /// Replays a run to one of them. The finding's `match` has only the text, as its label.
    std::function<Finding()> run;
};

/// Seconds summed over all threads.
struct PhaseTimes {
    double decode = 0;
    double match = 0;
    double apply = 0;
    double canonise = 0;
    double store = 0;
    std::vector<std::uint64_t> inner_applications;  ///< Per rule; see `Exploration::inner_applications`.
};

/// What the hunts have covered.
struct HuntCoverage {
    std::uint64_t states = 0;  ///< A state that several hunts visit counts each time.
    std::uint64_t depth = 0;
    std::vector<std::string> unfired;  ///< The actions that neither they nor the complete search have taken.
};

struct Exploration {
    StopReason stop = StopReason::complete;
    std::uint64_t states = 0;
    std::uint64_t initial_states = 0;
    std::uint64_t open_states = 0;  ///< Found but not expanded.
    std::uint64_t transitions = 0;
    std::uint64_t final_states = 0;
    std::uint64_t error_states = 0;
    std::uint64_t depth = 0;
    std::map<std::string, std::uint64_t> actions;  ///< Transitions per rule or recipe.
    std::vector<Finding> errors;                   ///< Sorted by rule.
    /// With `measure_phases`: how often each rule was applied inside a recipe, also in runs that failed. What threads
    /// remember of recipes spares some applications, so only their presence is the same in every search.
    std::map<std::string, std::uint64_t> inner_applications;
    std::vector<Outcome> outcomes;  ///< Sorted.
    std::vector<std::uint64_t> states_per_depth;
    Bounds bounds;
    std::vector<std::string> warnings;
    double seconds = 0;
    std::uint64_t store_bytes = 0;
    std::uint64_t resumed_states = 0;               ///< Those that the archive had.
    std::vector<std::uint64_t> states_per_process;  ///< With a cluster,
    std::uint64_t bytes_sent = 0;                   ///< and the size of the successors that went to other processes.
    PhaseTimes phases;                              ///< With `measure_phases`,
    double serial_seconds = 0;                      ///< as is the time for work that only one thread can do.
    bool is_reduced = false;                        ///< States were left out; see `ExploreOptions::reduce`.
    HuntCoverage hunted;
    /// A run that reaches `unsupported_error`. That is none of the `errors`, and the search is not complete.
    std::optional<Finding> unsupported;

    [[nodiscard]] bool complete() const { return stop == StopReason::complete; }
};

/// Visits the reachable states up to isomorphism.
Exploration explore(const Machine& machine, const ExploreOptions& options = {});

}  // namespace graft
