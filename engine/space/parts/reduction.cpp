// The steps of one part are a persistent set: whatever the other parts do, they neither change these steps nor make
// new ones possible in this part. So every dead state stays reachable. With the cycle proviso each part also gets to
// every state of its own, and an error that is tested in all states shows in one part alone.

#include "engine/space/parts/reduction.hpp"

#include <algorithm>

#include "base/disjoint_sets.hpp"
#include "engine/space/parts/locality.hpp"
#include "engine/space/reduction.hpp"

namespace graft::engine {
namespace {

/// If so many states in a row were all of one part, only some of the next are looked at.
constexpr std::uint64_t patience = 256;
constexpr std::uint64_t states_per_look = 16;
/// A part may have matches and yet no step, if its recipes fail. After so many, the state is expanded in full.
constexpr std::size_t most_parts_tried = 4;

class PartsExpander : public MachineExpander, private EventChooser {
public:
    PartsExpander(const MachineSpace& full, const Locality& locality, const Preserved& preserved,
                  const StateSpace::Request& request, const Watchdog& watchdog)
        : MachineExpander(full, request, watchdog), locality_(locality), preserved_(preserved) {}

private:
    /// Passes on the steps. The loops of conditions would come again with each part that is tried.
    class StepCounter : public SuccessorSink {
    public:
        explicit StepCounter(SuccessorSink& sink) : sink_(sink) {}
        bool accept(const Successor& successor) override {
            steps += successor.is_condition ? 0 : 1;
            return successor.is_condition || sink_.accept(successor);
        }

        std::size_t steps = 0;

    private:
        SuccessorSink& sink_;
    };

    bool offer_steps(SuccessorSink& sink, const Stepper::Mode& mode, Extent extent) override {
        if (locality_.relies_on_sweeps) {
            require_nothing_to_sweep();
        }
        const bool looks = extent == Extent::reduced && (++unreduced_ < patience || unreduced_ % states_per_look == 0);
        const bool has_offered = looks && find_parts() && offer_one_part(sink, mode);
        if (!has_offered) {
            stepper().expand(sink, mode);
        }
        if (preserved_.errors == Preserved::Errors::each) {
            require_no_hidden_error();
        }
        const bool is_reduced = has_offered && part_count_ > 1;
        unreduced_ = is_reduced ? 0 : unreduced_;
        return is_reduced;
    }

    /// Otherwise the next step of any part would sweep the others too.
    void require_nothing_to_sweep() {
        Workspace& workspace = stepper().workspace();
        workspace.try_rules(workspace.program.sweeps, false, [&](ActionId, const Event* event) {
            if (event != nullptr &&
                workspace.events.records(*event).size() > workspace.events.top_record(*event).size() + 1) {
                throw ReductionFailed("garbage is left between two steps");
            }
        });
    }

    /// An error that ends the run in one part would keep the other parts from getting to theirs.
    void require_no_hidden_error() {
        const Grammar& grammar = stepper().workspace().program.grammar;
        for (const StateError& error : stepper().report().errors) {
            if (!error.rule ||
                (!grammar.rules[*error.rule].only_when_stuck && grammar.rules[*error.rule].policy != Policy::report)) {
                throw ReductionFailed("an error ends a run that other parts could go on with");
            }
        }
    }

    [[nodiscard]] bool is_active(const WorkGraph& graph, Word word) const {
        return is_node(word) && locality_.active_types[graph.type(static_cast<NodeId>(word))];
    }

    /// Whether there are several.
    bool find_parts() {
        const WorkGraph& graph = stepper().workspace().graph;
        parts_.reset(graph.node_bound());
        std::size_t count = 0;
        for_each_member(locality_.active_types, [&](TypeId type) {
            count += graph.nodes_of(type).size();
            for (const NodeId node : graph.nodes_of(type)) {
                graph.any_edge(node, false, [&](Word edge) {
                    if (const Word end = end_of(edge); is_active(graph, end) && parts_.find(node) != parts_.find(end)) {
                        parts_.join(node, end);
                        --count;
                    }
                    return false;
                });
            }
        });
        return count > 1;
    }

    bool offer_one_part(SuccessorSink& sink, Stepper::Mode mode) {
        mode.with_details = true;
        mode.chooser = this;
        StepCounter counter(sink);
        part_count_ = 0;
        for (rank_ = 0; rank_ == 0 || rank_ < std::min(part_count_, most_parts_tried); ++rank_) {
            stepper().expand(counter, mode);
            if (counter.steps != 0) {
                return true;
            }
        }
        return false;
    }

    /// The events of the part that has the fewest but `rank_` parts.
    std::span<const std::uint32_t> choose(Workspace& workspace, std::size_t first) override {
        events_.clear();
        for (std::uint32_t index = 0; first + index < workspace.events.size(); ++index) {
            events_.emplace_back(part_of(workspace, workspace.events[first + index]), index);
        }
        std::ranges::sort(events_);
        runs_.clear();
        for (std::size_t begin = 0, end = 0; begin < events_.size(); begin = end) {
            for (; end < events_.size() && events_[end].first == events_[begin].first; ++end) {
            }
            runs_.emplace_back(end - begin, begin);
        }
        std::ranges::sort(runs_);
        part_count_ = runs_.size();
        chosen_.clear();
        for (std::size_t index = 0; rank_ < runs_.size() && index < runs_[rank_].first; ++index) {
            chosen_.push_back(events_[runs_[rank_].second + index].second);
        }
        return chosen_;
    }

    /// The steps that read no active node can only make new parts. They count as one more part.
    NodeId part_of(const Workspace& workspace, const Event& event) {
        const std::span<const Word> words = workspace.events.variables(event);
        const Rule& rule = workspace.program.grammar.rules[workspace.events.rule_code(event).rule];
        for (const VariableId variable : rule.top.variables) {
            if (rule.variables[variable].kind == Variable::Kind::node && is_active(workspace.graph, words[variable])) {
                return parts_.find(static_cast<NodeId>(words[variable]));
            }
        }
        return workspace.graph.node_bound();
    }

    const Locality& locality_;
    const Preserved& preserved_;
    std::uint64_t unreduced_ = 0;
    DisjointSets parts_;
    std::size_t rank_ = 0;
    std::size_t part_count_ = 0;                             ///< Of those that have an event.
    std::vector<std::pair<NodeId, std::uint32_t>> events_;   ///< With their parts, sorted.
    std::vector<std::pair<std::size_t, std::size_t>> runs_;  ///< Per part, how many events and where they start.
    std::vector<std::uint32_t> chosen_;
};

class PartsSpace : public StateSpace {
public:
    PartsSpace(const MachineSpace& full, Locality locality, const Preserved& preserved)
        : StateSpace(full.machine()), full_(full), locality_(std::move(locality)), preserved_(preserved) {}

    [[nodiscard]] std::unique_ptr<Expander> expander(const Request& request, const Watchdog& watchdog) const override {
        return std::make_unique<PartsExpander>(full_, locality_, preserved_, request, watchdog);
    }
    [[nodiscard]] bool needs_cycle_proviso() const override { return true; }

private:
    const MachineSpace& full_;
    Locality locality_;
    Preserved preserved_;
};

}  // namespace

std::unique_ptr<StateSpace> reduced_by_parts(const MachineSpace& full, const Preserved& preserved, bool may_fail) {
    std::optional<Locality> locality =
        preserved.runs == Preserved::Runs::none ? find_locality(full.machine().program()) : std::nullopt;
    if (!locality || (!may_fail && (locality->relies_on_sweeps || preserved.errors == Preserved::Errors::each))) {
        return nullptr;
    }
    return std::make_unique<PartsSpace>(full, std::move(*locality), preserved);
}

}  // namespace graft::engine
