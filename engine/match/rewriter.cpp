#include "engine/match/rewriter.hpp"

namespace graft::engine {

inline Word Rewriter::edge_of(const Effect::EdgeChange& change, const Word* record) const {
    return edge_word(change.has_label_slot ? label_in(record[change.label_slot]) : change.label,
                     change.is_flag ? nowhere : operand(record, change.target));
}

bool Rewriter::apply_known(const KnownChanges& changes, const Word* records) {
    const WorkGraph::Mark mark = graph_.mark();
    for (const auto& [cell, word, replaces] : changes.cells) {
        if (word && !(graph_.layout().cells[cell].values.contains(records[*word]) &&
                      (replaces || graph_.cell(cell) == nothing))) [[unlikely]] {
            graph_.undo(mark);
            return false;
        }
        if (const Word value = word ? records[*word] : nothing; value != graph_.cell(cell)) {
            graph_.change_cell(cell, value);
        }
    }
    for (const auto& [node, clear, set] : changes.flags) {
        graph_.change_bits(node, (graph_.bits(node) & ~clear) | set);
    }
    return true;
}

void Rewriter::apply_effects(const RuleCode& rule, std::span<const Word> records) {
    for_each_record(code_, records, [&](const Effect& effect, const Word* record) {
        for (const Effect::EdgeChange& change : effect.erased_edges) {
            graph_.remove_edge(node_of(record[change.source]), edge_of(change, record));
        }
        if (is_irreversible) [[unlikely]] {
            graph_.commit();
        }
    });
    for_each_record(code_, records, [&](const Effect& effect, const Word* record) {
        for (const Effect::NodeCreation& node : effect.created_nodes) {
            created_[node.variable] = graph_.add_node(node.type_slot ? type_in(record[*node.type_slot]) : node.type);
        }
        for (const Effect::EdgeChange& change : effect.created_edges) {
            graph_.add_edge(node_of(operand(record, change.source)), edge_of(change, record));
        }
        for (const auto& [from, into] : effect.mergers) {
            mergers_.emplace_back(operand(record, from), operand(record, into));
        }
        for (const Slot node : effect.erased_nodes) {
            doomed_.push_back(operand(record, node));
        }
        if (is_irreversible) [[unlikely]] {
            graph_.commit();
        }
    });
    if (!rule.removes_nodes) {
        return;
    }
    if (!merged_into_.empty()) {
        merged_into_.clear();
    }
    for (const auto& [from, into] : mergers_) {
        merge(node_of(survivor(from)), node_of(survivor(into)));
    }
    for (const Word node : doomed_) {
        if (const Word left = survivor(node); left != nothing) {
            graph_.remove_node(node_of(left));
        }
    }
    mergers_.clear();
    doomed_.clear();
}

Word Rewriter::survivor(Word word) const {
    while (is_node(word) && !graph_.is_alive(node_of(word))) {
        const auto merged = merged_into_.find(word);
        word = merged == merged_into_.end() ? nothing : merged->second;
    }
    return word;
}

void Rewriter::merge(NodeId from, NodeId into) {
    if (from == into) {
        return;
    }
    if (!vocabulary_.subtypes(graph_.type(from)).test(graph_.type(into))) {
        if (!vocabulary_.subtypes(graph_.type(into)).test(graph_.type(from))) {
            throw InputError({}, "a rule merges nodes of the unrelated types " +
                                     vocabulary_.type_name(graph_.type(from)) + " and " +
                                     vocabulary_.type_name(graph_.type(into)));
        }
        std::swap(from, into);
    }
    const auto moved = [&](Word end) { return end == from ? into : end; };
    std::vector<SourcedEdge> edges;
    graph_.any_edge(from, false, [&](Word edge) {
        if (label_of(edge) != Vocabulary::identity_label) {
            edges.push_back({into, edge_word(label_of(edge), moved(end_of(edge)))});
        }
        return false;
    });
    for (const Word edge : graph_.in(from)) {
        edges.push_back({node_of(moved(end_of(edge))), edge_word(label_of(edge), into)});
    }
    graph_.remove_node(from);
    for (const auto& [source, edge] : edges) {
        graph_.add_edge(source, edge);
    }
    merged_into_[from] = into;
}

}  // namespace graft::engine
