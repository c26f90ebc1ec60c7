#pragma once

#include <vector>

#include "engine/graph/value_table.hpp"
#include "engine/graph/vocabulary.hpp"

namespace graft::engine {

struct SourcedEdge {
    NodeId source = 0;
    Word edge = 0;

    auto operator<=>(const SourcedEdge&) const = default;
};

/// A start graph in words. Its edges are sorted and distinct.
struct StartGraph {
    StartGraph(const HostGraph& graph, Algebra algebra, const Vocabulary& vocabulary, ValueTable& constants);

    std::vector<TypeId> types;
    std::vector<SourcedEdge> edges;
};

/// What any reachable graph can hold under one label, and what the rules can do to it.
struct LabelFootprint {
    TypeSet sources;
    TypeSet targets;
    TagSet target_tags = 0;
    TypeSet changed_on;  ///< Source types.

    bool erased = false;
    bool multiplies = false;       ///< Some level creates more such edges than it deletes.
    bool is_added_alone = false;   ///< Some level gives a node such an edge and takes none from it,
    bool is_erased_alone = false;  ///< or the reverse.
    bool only_loops = true;
    std::size_t start_edges = 0;
    /// Unless it is empty: the start nodes that can ever be the source of such an edge.
    boost::dynamic_bitset<> holders;
};

/// Whether the grammar stores `undefined` where this target of a created edge has no value, instead of not matching.
bool may_store_undefined(const Grammar& grammar, const Expression& target);

/// A safe over-estimate of what the rules can change.
struct Footprint {
    Footprint(const Grammar& grammar, const Vocabulary& vocabulary, const StartGraph& start);

    std::vector<LabelFootprint> labels;
    TypeSet created_types;
    TypeSet removed_types;  ///< Deleted or merged.
    bool merges = false;
    bool stores_undefined = false;
    std::vector<std::size_t> start_nodes;  ///< Per type.

private:
    void add_start(const StartGraph& start);
    void find_holders(const Grammar& grammar, const Vocabulary& vocabulary, const StartGraph& start);
    void add_level(const Level& level, const Rule& rule, const Vocabulary& vocabulary);
    void add_created_edge(const Edge& edge, const Rule& rule, const Vocabulary& vocabulary);
};

}  // namespace graft::engine
