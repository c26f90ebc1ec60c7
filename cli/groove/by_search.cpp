#include <algorithm>
#include <set>
#include <unordered_set>

#include "cli/groove/strategies.hpp"
#include "cli/process/terminal.hpp"
#include "engine/one_path.hpp"

namespace graft::cli {
namespace {

/// As GROOVE counts them: each value that an attribute has is a node too.
std::uint64_t node_count(const HostGraph& graph) {
    std::set<std::pair<Sort, std::string>> values;
    for (const HostEdge& edge : graph.edges) {
        if (const auto* value = std::get_if<Value>(&edge.target)) {
            values.emplace(sort_of(*value), to_text(*value));
        }
    }
    return graph.nodes.size() + values.size();
}

/// As GROOVE counts them: a node's type is an edge too.
std::uint64_t edge_count(const HostGraph& graph, const std::string& label) {
    const auto edges = std::count_if(graph.edges.begin(), graph.edges.end(),
                                     [&](const HostEdge& edge) { return edge.label == label; });
    const auto nodes =
        std::count_if(graph.nodes.begin(), graph.nodes.end(), [&](const HostNode& node) { return node.type == label; });
    return static_cast<std::uint64_t>(edges + nodes);
}

bool is_too_large(const HostGraph& graph, const Strategy& strategy) {
    if (strategy.most_nodes) {
        return node_count(graph) > *strategy.most_nodes;
    }
    return std::all_of(strategy.most_edges.begin(), strategy.most_edges.end(),
                       [&](const auto& bound) { return edge_count(graph, bound.first) > bound.second; });
}

/// Watches a search: picks the results, saves the files, and says which states to expand.
class SearchObserver {
public:
    SearchObserver(const Grammar& grammar, const GeneratorPlan& plan, SavedFiles& files)
        : plan_(plan),
          files_(files),
          rules_print_(std::any_of(grammar.rules.begin(), grammar.rules.end(),
                                   [](const Rule& rule) { return !rule.output.empty(); })) {}

    /// Whether the search's own counts say all that is asked for.
    [[nodiscard]] bool is_idle() const {
        const Acceptor::Kind kind = plan_.acceptor.kind;
        return kind != Acceptor::Kind::formula && kind != Acceptor::Kind::action && plan_.result_count == 0 &&
               !plan_.strategy.stops_after && !files_.saves_state_space() && !files_.saves_results() && !rules_print_;
    }

    [[nodiscard]] std::uint64_t results(const Exploration& exploration) const {
        if (plan_.acceptor.kind == Acceptor::Kind::any) {
            return exploration.states;
        }
        return is_idle() && plan_.acceptor.kind == Acceptor::Kind::final ? exploration.final_states : results_;
    }

    /// Returns whether to go on.
    bool see(const StateView& state, bool is_open) {
        const bool is_result = accepts(state);
        files_.add_state(state.number, {state.depth == 0, is_open, state.is_final, is_result, state.errors},
                         state.transitions);
        if (is_result) {
            ++results_;
            files_.add_result(state.number, state.graph);
        }
        const bool ends_branch = !is_open && plan_.strategy.stops_after && holds(*plan_.strategy.stop, state.matches);
        found_ = std::max(found_, state.number + 1);
        for (const Transition& transition : state.transitions) {
            print(transition.output);
            if (ends_branch && transition.target >= found_) {
                beyond_.insert(transition.target);
            }
            found_ = std::max(found_, transition.target + 1);
        }
        return !plan_.is_enough(plan_.acceptor.kind == Acceptor::Kind::any ? found_ : results_);
    }

    /// The start state is always expanded, as in GROOVE.
    bool expands(const StateView& state) {
        const Strategy& strategy = plan_.strategy;
        if (state.depth == 0) {
            return true;
        }
        if (strategy.stops_after) {
            return !beyond_.contains(state.number);
        }
        return strategy.stop ? !holds(*strategy.stop, state.matches) : !is_too_large(state.graph(), strategy);
    }

private:
    [[nodiscard]] bool accepts(const StateView& state) const {
        const Acceptor& acceptor = plan_.acceptor;
        switch (acceptor.kind) {
            case Acceptor::Kind::final:
                return state.is_final;
            case Acceptor::Kind::any:
                return true;
            case Acceptor::Kind::formula:
                return !plan_.is_enough(results_) && holds(acceptor.formula, state.matches);
            case Acceptor::Kind::action:
                return std::any_of(state.transitions.begin(), state.transitions.end(),
                                   [&](const Transition& transition) { return transition.action == acceptor.action; });
            case Acceptor::Kind::none:
            case Acceptor::Kind::cycle:
                break;
        }
        return false;
    }

    const GeneratorPlan& plan_;
    SavedFiles& files_;
    bool rules_print_;
    std::uint64_t results_ = 0;
    StateNumber found_ = 0;                   ///< States are numbered as they are found.
    std::unordered_set<StateNumber> beyond_;  ///< First found from a state that ends its branch.
};

}  // namespace

Generated generate_by_search(const Model& model, const GeneratorPlan& plan, ExploreOptions options,
                             std::optional<std::uint64_t> seed, SavedFiles& files) {
    const Strategy& strategy = plan.strategy;
    const bool is_linear = strategy.kind == Strategy::Kind::linear || strategy.kind == Strategy::Kind::random;
    seed = strategy.kind == Strategy::Kind::random ? seed : std::nullopt;
    if (std::optional<Generated> generated =
            is_linear ? generate_in_place(model.machine, plan, options.limits, seed, files) : std::nullopt) {
        return std::move(*generated);
    }
    OnePathSearch path(seed);
    options.limits.max_depth = strategy.max_depth;
    if (strategy.kind == Strategy::Kind::depth_first) {
        options.order = SearchOrder::depth_first;
    }
    SearchObserver observer(model.machine.grammar(), plan, files);
    if (strategy.stop || strategy.most_nodes || !strategy.most_edges.empty()) {
        options.expand_if = [&](const StateView& state) { return observer.expands(state); };
    }
    if (!observer.is_idle()) {
        options.on_state = [&](const StateView& state) { return observer.see(state, path.has_left_steps()); };
        options.on_open_state = [&](const StateView& state) { observer.see(state, true); };
    }
    const ProgressLine progress(options, model.semantics);
    Generated generated{is_linear ? path.run(model.machine, progress.options)
                                  : explore(model, progress.options).exploration};
    generated.results = observer.results(generated.exploration);
    return generated;
}

}  // namespace graft::cli
