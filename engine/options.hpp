#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace graft {

/// Each can be switched off without changing any verdict, or any count of `explore`.
struct Optimisations {
    bool static_part = true;
    bool static_group = true;
    bool shared_plans = true;
    bool specialised_rules = true;
    bool cells = true;
    bool step_memo = true;
    bool sparse_keys = true;
    bool state_trees = true;
    bool scan_index = true;
    bool small_labeller = true;
    bool components = true;
    bool match_orbits = true;
    bool recipe_memo = true;
    bool stretch_memo = true;
    bool symbolic_values = true;
    bool whole_recipes = true;
    bool shared_paths = true;
    bool node_shapes = true;
    bool reduction = true;
    bool hunting = true;
    /// The number of nodes from which `state_trees` applies; `scan_index` needs a quarter. Tests lower it.
    std::uint32_t large_graph = 512;
};

struct OptimisationSwitch {
    std::string_view name;
    bool Optimisations::*enabled;
    std::string_view meaning;
};

inline constexpr auto optimisation_switches = std::to_array<OptimisationSwitch>({
    {"static-part", &Optimisations::static_part, "keep what no rule changes outside the states"},
    {"static-group", &Optimisations::static_group, "list the static part's symmetries once, if they are few"},
    {"shared-plans", &Optimisations::shared_plans, "match the common start of several rules once"},
    {"specialised-rules", &Optimisations::specialised_rules, "match the static half of a rule once, at load time"},
    {"cells", &Optimisations::cells, "keep a graph whose nodes never change as a vector of fields"},
    {"step-memo", &Optimisations::step_memo, "remember the steps of such a graph by the fields that they read"},
    {"sparse-keys", &Optimisations::sparse_keys, "store of a large graph only how it differs from the start graph"},
    {"state-trees", &Optimisations::state_trees, "store a large graph as a tree of parts that states share"},
    {"scan-index", &Optimisations::scan_index, "in a large graph, scan only the nodes that may have come to match"},
    {"small-labeller", &Optimisations::small_labeller, "label a graph of a few nodes with bit sets"},
    {"components", &Optimisations::components, "canonise twins and independent parts of a graph separately"},
    {"match-orbits", &Optimisations::match_orbits, "apply one of several symmetric matches and count all"},
    {"recipe-memo", &Optimisations::recipe_memo, "share the outcomes of recipes' inner states"},
    {"stretch-memo", &Optimisations::stretch_memo, "remember stretches of recipes by what they read"},
    {"symbolic-values", &Optimisations::symbolic_values,
     "remember a stretch once for all values that it computes with"},
    {"whole-recipes", &Optimisations::whole_recipes, "let a stretch run through loops that pick processes or garbage"},
    {"shared-paths", &Optimisations::shared_paths, "let searches for a path share the ways that earlier ones found"},
    {"node-shapes", &Optimisations::node_shapes, "label and write heaps from the remembered shapes of their nodes"},
    {"reduction", &Optimisations::reduction, "in check and compare, leave out orders of steps that commute"},
    {"hunting", &Optimisations::hunting, "in check and compare, look for deep errors beside the complete search"},
});

struct Limits {
    std::optional<std::uint64_t> max_states;
    std::optional<std::uint64_t> max_depth;      ///< Expand only the states fewer than this many steps from the start.
    std::optional<std::uint64_t> max_memory;     ///< Bytes that the process may hold.
    std::optional<double> timeout;               ///< Seconds.
    std::uint64_t max_recipe_steps = 5'000'000;  ///< Rule applications along one run of a recipe.
    const std::atomic<bool>* interrupt = nullptr;  ///< Set it, from any thread or a signal handler, to stop.
    /// If set, the timeout counts from there and not from the start of each search, so that it can cover several.
    const std::atomic<std::chrono::steady_clock::time_point>* timeout_origin = nullptr;
};

/// Why a run ended. Only `complete` supports the claim that something is unreachable.
enum class StopReason : std::uint8_t {
    complete,
    first_error,
    max_depth,
    max_states,
    max_memory,
    timeout,
    recipe_steps,
    interrupted,
    unbounded,  ///< There are infinitely many states.
    observer,
    unsupported,  ///< Some runs end at something that graft does not support.
    only_hunted,  ///< There was no complete search.
    call_depth,   ///< The calls of a `def` nest deeper than `deepest_call`.
};

/// Each call of a `def` takes some frames of the thread's stack.
inline constexpr std::size_t deepest_call = 2000;

/// A limit was reached in the middle of a step.
class Stopped : public std::runtime_error {
public:
    explicit Stopped(StopReason why) : std::runtime_error("a limit was reached"), reason(why) {}

    StopReason reason;
};

}  // namespace graft
