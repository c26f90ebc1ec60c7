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

/// An expanded state, as an observer sees it. Nothing here outlives the call.
struct StateView {
    StateNumber number = 0;
    std::uint64_t depth = 0;
    bool is_final = false;
    std::span<const std::string_view> errors;
    std::span<const Transition> transitions;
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

struct OutlineWishes;
class Archive;
class Cluster;

struct ExploreOptions {
    unsigned threads = 0;  ///< 0: all cores.
    Limits limits;
    bool stop_at_first_error = false;
    bool measure_phases = false;
    /// Depth first runs on one thread, and its traces need not be the shortest.
    SearchOrder order = SearchOrder::breadth_first;
    Gauge gauge;
    // These two are for a breadth-first search whose only callback is `on_progress`.
    Archive* archive = nullptr;  ///< If set, the search resumes from it and saves to it.
    /// If set, its processes share the states. The limit on states is then checked between rounds, so it is passed.
    Cluster* cluster = nullptr;

    // The callbacks are called one at a time, in the same order on any number of threads, but from any thread.

    /// If set, a state that it rejects is counted but not expanded. It sees no transitions or errors.
    std::function<bool(const StateView&)> expand_if;
    /// If set, sees each expanded state. Returns false to stop the search.
    std::function<bool(const StateView&)> on_state;
    /// If set, sees each state that was found but not expanded, after the search.
    std::function<void(const StateView&)> on_open_state;
    /// If set, these see each expanded state in outline.
    const OutlineWishes* outlines = nullptr;
    /// Called now and then.
    std::function<void(const Progress&)> on_progress;
};

/// An error that some states have.
struct Finding {
    std::string rule;
    std::uint64_t states = 0;
    Trace trace;        ///< A shortest one.
    Application match;  ///< In the trace's last state,
    HostGraph graph;    ///< which is this one.
    /// Each different message of the rule's matches, where it has a message that names no node; sorted, and cut
    /// to the first thousand.
    std::vector<std::string> messages;
};

/// Seconds summed over all threads.
struct PhaseTimes {
    double decode = 0;
    double match = 0;
    double apply = 0;
    double canonise = 0;
    double store = 0;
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
    std::vector<std::uint64_t> states_per_depth;
    Bounds bounds;
    std::vector<std::string> warnings;
    double seconds = 0;
    std::uint64_t store_bytes = 0;
    std::uint64_t resumed_states = 0;               ///< Those that the archive had.
    std::vector<std::uint64_t> states_per_process;  ///< With a cluster,
    std::uint64_t bytes_sent = 0;                   ///< and the size of the successors that went to other processes.
    PhaseTimes phases;                              ///< With `measure_phases`.

    [[nodiscard]] bool complete() const { return stop == StopReason::complete; }
};

/// Visits the reachable states up to isomorphism.
Exploration explore(const Machine& machine, const ExploreOptions& options = {});

}  // namespace graft
