#include "engine/canon/labeller.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "engine/canon/small_sort.hpp"

namespace graft::engine {

/// The whole graph, or one component of it with its vertices numbered afresh.
struct Labeller::Problem {
    const ArcGraph& graph;
    std::span<const Vertex> originals;  ///< Empty for the whole graph.

    [[nodiscard]] Vertex original(Vertex vertex) const { return originals.empty() ? vertex : originals[vertex]; }
};

/// Ranges of `Scratch::members` and `Scratch::forms`.
struct Labeller::Component {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    std::size_t form_first = 0;
    std::size_t form_size = 0;
};

/// The working memory of one level of recursion.
struct Labeller::Scratch {
    // For components.
    std::vector<std::uint64_t> uniform;
    std::vector<Arc> kept;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> kept_range;  ///< Per vertex.
    std::vector<Vertex> tangled;                                      ///< The vertices with kept arcs.
    std::vector<Vertex> local;
    std::vector<Vertex> members;
    std::vector<Component> components;
    std::vector<std::uint64_t> forms;
    std::vector<std::uint32_t> filled;  ///< Per cell.
    ArcGraph graph;
    std::vector<Vertex> originals;

    // For a search.
    DisjointSets orbits;
    std::vector<Vertex> tried;
    std::vector<Vertex> best_order;
    std::vector<std::uint64_t> best_form;

    Partition partition;

    [[nodiscard]] std::span<const Arc> kept_arcs(Vertex vertex) const {
        return {kept.data() + kept_range[vertex].first, kept.data() + kept_range[vertex].second};
    }
    [[nodiscard]] std::span<Vertex> members_of(const Component& component) {
        return {members.data() + component.first, component.size};
    }
    [[nodiscard]] std::span<const std::uint64_t> form_of(const Component& component) const {
        return {forms.data() + component.form_first, component.form_size};
    }
    void find_components(const Partition& whole);
};

namespace {

constexpr Vertex unseen = ~0U;
constexpr std::uint32_t vertices_per_tick = 16;

std::uint64_t pair(std::uint32_t high, std::uint32_t low) {
    return std::uint64_t{high} << 32U | low;
}

/// Lists the edges with the vertices numbered in the partition's order. Two graphs with equal lists are isomorphic.
void append_form(const ArcGraph& graph, const Partition& partition, std::vector<std::uint64_t>& form) {
    for (const Vertex vertex : partition.order) {
        const std::size_t first = form.size();
        for (const Arc arc : graph.of(vertex)) {
            if (arc.kind % 2 == 0) {
                form.push_back(pair(arc.kind, partition.position[arc.end]));
            }
        }
        small_sort(form.data() + first, form.data() + form.size());
        form.push_back(~std::uint64_t{0});
    }
}

CellStart smallest_open_cell(const Partition& partition) {
    CellStart best = unseen;
    for (CellStart cell = 0; cell < partition.size(); cell += partition.length[cell]) {
        if (partition.length[cell] > 1 && (best == unseen || partition.length[cell] < partition.length[best])) {
            best = cell;
        }
    }
    return best;
}

}  // namespace

Labeller::Labeller(std::size_t labels, bool use_components, Watchdog& watchdog)
    : use_components_(use_components), watchdog_(watchdog), refiner_(labels) {}

Labeller::~Labeller() = default;

void Labeller::reset(std::size_t vertices) {
    watchdog_.tick(static_cast<std::ptrdiff_t>(vertices / vertices_per_tick));
    colours_.assign(vertices, 0);
    graph_.first.assign(vertices + 1, 0);
    edges_.shrink(0);
}

std::span<const Vertex> Labeller::label(bool find_generators) {
    generators_.clear();
    is_symmetric_ = false;
    refiner_.sort_by_colour(colours_, partition_);
    if (!partition_.is_discrete()) {
        std::partial_sum(graph_.first.begin(), graph_.first.end(), graph_.first.begin());
        graph_.arcs.resize(2 * edges_.size());
        for (const Link& edge : edges_) {
            graph_.arcs[--graph_.first[edge.source]] = {edge.target, 2 * edge.label};
            graph_.arcs[--graph_.first[edge.target]] = {edge.source, 2 * edge.label + 1};
        }
        refiner_.refine(graph_, partition_);
        recording_ = find_generators ? 1 : 0;
        depth_ = 0;
        solve({graph_, {}}, partition_, Effort::exact);
        assert(depth_ == 0 && recording_ == (find_generators ? 1 : 0));
    }
    return partition_.order;
}

Labeller::Scratch& Labeller::enter() {
    if (depth_ == scratch_.size()) {
        scratch_.push_back(std::make_unique<Scratch>());
    }
    return *scratch_[depth_++];
}

bool Labeller::solve(const Problem& problem, Partition& partition, Effort effort) {
    if (partition.is_discrete()) {
        return true;
    }
    if (!use_components_) {
        return search(problem, partition, effort);
    }
    Scratch& scratch = enter();
    const bool exact =
        !drop_uniform_arcs(problem, partition, scratch) || solve_components(problem, partition, effort, scratch);
    --depth_;
    return exact;
}

/// Arcs that join every member of one cell to every member of another cannot tell members apart, so they are dropped.
/// False if no arc is left.
bool Labeller::drop_uniform_arcs(const Problem& problem, const Partition& partition, Scratch& scratch) {
    scratch.kept.clear();
    scratch.tangled.clear();
    scratch.kept_range.resize(partition.size());
    const auto is_open = [&](Arc arc) { return partition.length[partition.cell[arc.end]] > 1; };
    const auto bundle_of = [&](Arc arc) { return pair(partition.cell[arc.end], arc.kind); };
    for (CellStart cell = 0; cell < partition.size(); cell += partition.length[cell]) {
        const std::span<const Vertex> members(&partition.order[cell], partition.length[cell]);
        if (members.size() == 1) {
            continue;
        }
        // The partition is equitable, so all members have the same numbers of arcs as the first.
        std::vector<std::uint64_t>& bundles = scratch.uniform;
        bundles.clear();
        for (const Arc arc : problem.graph.of(members.front())) {
            if (is_open(arc)) {
                bundles.push_back(bundle_of(arc));
            }
        }
        small_sort(bundles.data(), bundles.data() + bundles.size());
        std::size_t partial = 0;
        for (std::size_t first = 0, last = 0; first < bundles.size(); first = last) {
            while (last < bundles.size() && bundles[last] == bundles[first]) {
                ++last;
            }
            const auto other = static_cast<CellStart>(bundles[first] >> 32U);
            if (last - first != partition.length[other] - (other == cell ? 1 : 0)) {
                bundles[partial++] = bundles[first];
            }
        }
        bundles.resize(partial);

        if (bundles.empty()) {  // Twins: any order will do.
            for (std::size_t index = 1; index < members.size() && (index == 1 || recording_ > 0); ++index) {
                note_symmetry(problem, members.subspan(index - 1, 1), members.subspan(index, 1), true);
            }
            continue;
        }
        for (const Vertex vertex : members) {
            scratch.kept_range[vertex].first = static_cast<std::uint32_t>(scratch.kept.size());
            for (const Arc arc : problem.graph.of(vertex)) {
                if (is_open(arc) && std::ranges::binary_search(bundles, bundle_of(arc))) {
                    scratch.kept.push_back(arc);
                }
            }
            scratch.kept_range[vertex].second = static_cast<std::uint32_t>(scratch.kept.size());
            scratch.tangled.push_back(vertex);
        }
    }
    return !scratch.tangled.empty();
}

void Labeller::Scratch::find_components(const Partition& whole) {
    local.resize(whole.size());
    for (const Vertex vertex : tangled) {
        local[vertex] = unseen;
    }
    members.clear();
    components.clear();
    for (const Vertex root : tangled) {
        if (local[root] != unseen) {
            continue;
        }
        const auto first = static_cast<std::uint32_t>(members.size());
        local[root] = 0;
        members.push_back(root);
        for (std::size_t next = first; next < members.size(); ++next) {
            for (const Arc arc : kept_arcs(members[next])) {
                if (std::exchange(local[arc.end], 0) == unseen) {
                    members.push_back(arc.end);
                }
            }
        }
        small_sort(&members[first], members.data() + members.size(),
                   [&](Vertex left, Vertex right) { return whole.position[left] < whole.position[right]; });
        components.push_back({first, static_cast<std::uint32_t>(members.size()) - first});
    }
}

bool Labeller::solve_components(const Problem& problem, Partition& partition, Effort effort, Scratch& scratch) {
    scratch.find_components(partition);
    scratch.forms.clear();
    bool exact = true;
    for (Component& component : scratch.components) {
        exact &= solve_component(problem, partition, effort, scratch, component);
    }
    small_sort(scratch.components.data(), scratch.components.data() + scratch.components.size(),
               [&](const Component& left, const Component& right) {
                   return std::ranges::lexicographical_compare(scratch.form_of(left), scratch.form_of(right));
               });

    scratch.filled.resize(partition.size());
    for (const Vertex vertex : scratch.tangled) {
        scratch.filled[partition.cell[vertex]] = partition.cell[vertex];
    }
    const Component* previous = nullptr;
    for (const Component& component : scratch.components) {
        for (const Vertex vertex : scratch.members_of(component)) {
            partition.place(vertex, scratch.filled[partition.cell[vertex]]++);
        }
        if (previous != nullptr && component.form_size != 0 &&
            std::ranges::equal(scratch.form_of(*previous), scratch.form_of(component))) {
            note_symmetry(problem, scratch.members_of(*previous), scratch.members_of(component), true);
        }
        previous = &component;
    }
    return exact;
}

/// Puts the component's members in canonical order, and gives it a form if it shares its cells with others.
bool Labeller::solve_component(const Problem& problem, const Partition& partition, Effort effort, Scratch& scratch,
                               Component& component) {
    const std::span<Vertex> members = scratch.members_of(component);
    Partition& inner = scratch.partition;
    inner.resize(members.size());
    inner.cells = 0;
    scratch.originals.clear();
    CellStart current = 0;
    for (Vertex index = 0; index < members.size(); ++index) {
        scratch.local[members[index]] = index;
        scratch.originals.push_back(problem.original(members[index]));
        inner.append(index, index, index == 0 || partition.cell[members[index]] != partition.cell[members[index - 1]],
                     current);
    }
    scratch.graph.first.assign(1, 0);
    scratch.graph.arcs.clear();
    for (const Vertex vertex : members) {
        for (const Arc arc : scratch.kept_arcs(vertex)) {
            scratch.graph.arcs.push_back({scratch.local[arc.end], arc.kind});
        }
        scratch.graph.first.push_back(static_cast<std::uint32_t>(scratch.graph.arcs.size()));
    }

    const Problem part{scratch.graph, scratch.originals};
    const bool shares_cells = inner.length[0] != partition.length[partition.cell[members.front()]];
    const bool exact = shares_cells ? solve(part, inner, effort) : search(part, inner, effort);
    if (shares_cells) {
        component.form_first = scratch.forms.size();
        for (const Vertex vertex : members) {
            scratch.forms.push_back(partition.cell[vertex]);
        }
        append_form(scratch.graph, inner, scratch.forms);
        component.form_size = scratch.forms.size() - component.form_first;
    }
    for (Vertex& vertex : inner.order) {
        vertex = members[vertex];
    }
    std::ranges::copy(inner.order, members.begin());
    return exact;
}

bool Labeller::search(const Problem& problem, Partition& partition, Effort effort) {
    const CellStart cell = smallest_open_cell(partition);
    assert(cell != unseen);
    const auto branch = [&](Vertex vertex, Partition& leaf, Effort leaf_effort) {
        watchdog_.tick(1 + leaf.size() / vertices_per_tick);
        refiner_.individualise(vertex, leaf);
        refiner_.refine(problem.graph, leaf);
        return solve(problem, leaf, leaf_effort);
    };
    if (effort == Effort::guess) {
        branch(partition.order[cell], partition, effort);
        return false;
    }

    Scratch& scratch = enter();
    ++recording_;
    const auto form_of_branch = [&](Vertex vertex, Effort leaf_effort) {
        scratch.partition = partition;
        const bool exact = branch(vertex, scratch.partition, leaf_effort);
        scratch.forms.clear();
        append_form(problem.graph, scratch.partition, scratch.forms);
        return exact;
    };
    scratch.orbits.reset(partition.size());
    scratch.tried.clear();
    for (std::uint32_t at = cell; at < cell + partition.length[cell]; ++at) {
        const Vertex vertex = partition.order[at];
        if (std::ranges::any_of(scratch.tried, [&](Vertex tried) {
                return scratch.orbits.find(tried) == scratch.orbits.find(vertex);
            })) {
            continue;
        }
        const std::size_t known_generators = generators_.size();
        const bool is_first = scratch.tried.empty();
        if (is_first || (!form_of_branch(vertex, Effort::guess) && scratch.forms != scratch.best_form)) {
            form_of_branch(vertex, Effort::exact);
        }
        if (is_first || scratch.forms < scratch.best_form) {
            scratch.best_form.swap(scratch.forms);
            scratch.best_order.swap(scratch.partition.order);
        } else if (scratch.forms == scratch.best_form) {
            note_symmetry(problem, scratch.best_order, scratch.partition.order, false);
        }
        scratch.tried.push_back(vertex);
        join_orbits(problem, known_generators, scratch.orbits);
    }
    for (std::uint32_t at = 0; at < partition.size(); ++at) {
        partition.place(scratch.best_order[at], at);
    }
    --recording_;
    --depth_;
    return true;
}

/// A symmetry of a component is one of the whole graph, as the component's arcs to the rest are uniform.
void Labeller::note_symmetry(const Problem& problem, std::span<const Vertex> from, std::span<const Vertex> to,
                             bool swap) {
    assert(from.size() == to.size());
    is_symmetric_ = true;
    if (recording_ == 0) {
        return;
    }
    for (std::size_t index = 0; index < from.size(); ++index) {
        generators_.move(problem.original(from[index]), problem.original(to[index]));
        if (swap) {
            generators_.move(problem.original(to[index]), problem.original(from[index]));
        }
    }
    generators_.finish_one();
}

void Labeller::join_orbits(const Problem& problem, std::size_t first_generator, DisjointSets& orbits) {
    local_.resize(colours_.size());
    for (Vertex vertex = 0; vertex + 1 < problem.graph.first.size(); ++vertex) {
        local_[problem.original(vertex)] = vertex;
    }
    for (std::size_t index = first_generator; index < generators_.size(); ++index) {
        for (const auto [from, to] : generators_[index]) {
            orbits.join(local_[from], local_[to]);
        }
    }
}

}  // namespace graft::engine
