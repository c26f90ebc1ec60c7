#include "engine/reusable_machine.hpp"

#include <algorithm>

#include "base/containers.hpp"
#include "engine/program.hpp"

namespace graft {
namespace {

/// Sorted. Each is a node's type, or an edge's label with the type of its source and the type or tag of its end.
std::vector<std::uint64_t> shapes_of(const engine::StartGraph& graph) {
    std::vector<std::uint64_t> shapes(graph.types.begin(), graph.types.end());
    for (const auto& [source, edge] : graph.edges) {
        const engine::Word end = engine::end_of(edge);
        const std::uint64_t kind = 2 * static_cast<std::uint64_t>(engine::tag_of(end)) + (end == source ? 1 : 0);
        const std::uint64_t target = engine::is_node(end) ? graph.types[end] : 0;
        shapes.push_back((kind + 1) << 56U | std::uint64_t{engine::label_of(edge)} << 40U | target << 20U |
                         graph.types[source]);
    }
    sort_distinct(shapes);
    return shapes;
}

void add_beside(HostGraph& whole, const HostGraph& part) {
    const auto shifted = [first = whole.nodes.size()](NodeIndex node) {
        return static_cast<NodeIndex>(first + static_cast<std::size_t>(node));
    };
    append(whole.nodes, part.nodes);
    for (HostEdge edge : part.edges) {
        edge.source = shifted(edge.source);
        if (auto* target = std::get_if<NodeIndex>(&edge.target)) {
            *target = shifted(*target);
        }
        whole.edges.push_back(std::move(edge));
    }
}

}  // namespace

Optimisations without_optimisations() {
    Optimisations none;
    for (const OptimisationSwitch& optimisation : optimisation_switches) {
        none.*optimisation.enabled = false;
    }
    return none;
}

class ReusableMachine::Implementation {
public:
    Implementation(Grammar rules, const Optimisations& enabled)
        : samples_(std::move(rules)),
          optimisations_(without_optimisations()),
          is_reusable_(!samples_.types.nodes.empty()) {
        for (const auto kept : {&Optimisations::static_part, &Optimisations::shared_plans, &Optimisations::components,
                                &Optimisations::small_labeller, &Optimisations::match_orbits}) {
            optimisations_.*kept = enabled.*kept;
        }
        samples_.start = {};
        // Symmetric nodes may leave the static part, and then the shapes would not tell which edges are static.
        samples_.settings.symmetry &= !optimisations_.static_part;
    }

    const Machine& with_start(HostGraph start) {
        constexpr std::size_t most_sample_edges = 5000;
        if (is_reusable_ && start.edges.size() <= most_sample_edges) {
            if (machine_ && try_start(start)) {
                return *machine_;
            }
            add_beside(samples_.start, start);
            compile();
            if (is_reusable_ && try_start(start)) {
                return machine_.value();
            }
        }
        Grammar grammar = samples_;
        grammar.start = std::move(start);
        return own_machine_.emplace(std::move(grammar), optimisations_);
    }

private:
    void compile() {
        const std::vector<std::string> none;
        program_ = std::make_shared<engine::Program>(samples_, optimisations_, none, none);
        machine_ = Machine(program_);
        const engine::Program& compiled = *program_;
        shapes_ = shapes_of(compiled.start);
        is_reusable_ = std::ranges::count(compiled.code.ops, engine::Opcode::look_up, &engine::Op::code) == 0;
        constraints_.emplace(compiled.grammar, compiled.vocabulary, compiled.layout, compiled.footprint);
    }

    /// Takes the graph, unless it has a shape that the rules were not compiled for.
    bool try_start(HostGraph& start) {
        engine::StartGraph encoded(start, samples_.settings.algebra, program_->vocabulary, program_->constants);
        if (!std::ranges::includes(shapes_, shapes_of(encoded))) {
            return false;
        }
        program_->replace_start(std::move(start), std::move(encoded), constraints_.value());
        return true;
    }

    Grammar samples_;  ///< The rules, with a start graph that has every shape so far.
    Optimisations optimisations_;
    /// Not without types, where single nodes tell what rules can change, nor if a plan has a table of nodes.
    bool is_reusable_;
    std::shared_ptr<engine::Program> program_;
    std::optional<Machine> machine_;  ///< Of that program.
    std::vector<std::uint64_t> shapes_;
    std::optional<engine::TypeConstraints> constraints_;  ///< They have seen no start graph.
    std::optional<Machine> own_machine_;                  ///< Compiled for one graph alone.
};

ReusableMachine::ReusableMachine(Grammar rules, const Optimisations& enabled)
    : implementation_(std::make_unique<Implementation>(std::move(rules), enabled)) {}
ReusableMachine::ReusableMachine(ReusableMachine&&) noexcept = default;
ReusableMachine& ReusableMachine::operator=(ReusableMachine&&) noexcept = default;
ReusableMachine::~ReusableMachine() = default;

const Machine& ReusableMachine::with_start(HostGraph start) {
    return implementation_->with_start(std::move(start));
}

}  // namespace graft
