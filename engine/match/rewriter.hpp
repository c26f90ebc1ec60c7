#pragma once

#include <unordered_map>

#include "engine/graph/work_graph.hpp"
#include "engine/match/events.hpp"

namespace graft::engine {

/// Applies events to a graph.
class Rewriter {
public:
    Rewriter(const Code& code, const Vocabulary& vocabulary, WorkGraph& graph)
        : code_(code), vocabulary_(vocabulary), graph_(graph), created_(code.most_rule_variables) {}

    void apply(const RuleCode& rule, std::span<const Word> records) {
        if (!rule.known_changes || !apply_known(*rule.known_changes, records.data())) {
            apply_effects(rule, records);
        }
    }

    /// While this is set, it keeps the graph's log short by committing.
    bool is_irreversible = false;

    /// An operand of the last event, as it was matched or created.
    [[nodiscard]] Word operand(const Word* record, Slot slot) const {
        return slot >= 0 ? record[slot] : created_[~slot];
    }
    /// What the last event left of a word: a merged node is its new self, a deleted one `nothing`.
    [[nodiscard]] Word survivor(Word word) const;

private:
    [[nodiscard]] Word edge_of(const Effect::EdgeChange& change, const Word* record) const;
    /// False, with nothing done, if a value does not fit its cell.
    bool apply_known(const KnownChanges& changes, const Word* records);
    void apply_effects(const RuleCode& rule, std::span<const Word> records);
    void merge(NodeId from, NodeId into);

    const Code& code_;
    const Vocabulary& vocabulary_;
    WorkGraph& graph_;
    std::vector<Word> created_;  ///< Per variable.
    std::vector<std::pair<Word, Word>> mergers_;
    std::vector<Word> doomed_;
    std::unordered_map<Word, Word> merged_into_;
};

}  // namespace graft::engine
