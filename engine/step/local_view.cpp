#include "engine/step/local_view.hpp"

#include "engine/canon/small_sort.hpp"

namespace graft::engine {

Word LocalView::lasting_value(Word word) {
    return values_.intern_from(graph_.values(), word);
}

/// Any order of the new nodes would be right. One that follows their ties to permanent nodes tends to be the same in
/// graphs that are alike, whatever numbers the nodes have there.
std::span<const Word> LocalView::describe_several(Edges edges) {
    words_.clear();
    unnumbered_edges_.clear();
    for (const Word edge : edges) {
        const Word end = end_of(edge);
        if (!is_node(end) || end < permanent_ || numbers_[end] != unnumbered) {
            words_.push_back(edge_word(label_of(edge), describe(end)));
            continue;
        }
        std::uint64_t ties = graph_.type(node_of(end));
        for (const Word tie : graph_.out(node_of(end))) {
            ties = end_of(tie) < permanent_ ? (ties + tie) * 0x9e3779b97f4a7c15U : ties;
        }
        unnumbered_edges_.emplace_back(ties, edge);
    }
    small_sort(words_.data(), words_.data() + words_.size());
    small_sort(unnumbered_edges_.data(), unnumbered_edges_.data() + unnumbered_edges_.size());
    for (const auto& [ties, edge] : unnumbered_edges_) {
        words_.push_back(edge_word(label_of(edge), describe(end_of(edge))));
    }
    return words_;
}

}  // namespace graft::engine
