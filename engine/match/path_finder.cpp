#include "engine/match/path_finder.hpp"

#include <utility>

namespace graft::engine {

void PathFinder::find_ends(const PathAutomaton& automaton, Word start, const Word* registers, std::vector<Word>& ends) {
    states_ = automaton.moves.size();
    seen_nodes_.resize(std::max(seen_nodes_.size(), states_ * graph_.node_bound()));
    visits_.clear();
    seen_values_.clear();
    visit(start, 0);
    for (std::size_t next = 0; next != visits_.size();) {
        const auto [at, state] = visits_[next++];
        for (const PathAutomaton::Move& move : automaton.moves[state]) {
            follow(move, at, registers);
        }
    }
    for (const auto [at, state] : visits_) {
        if (state == 1) {
            ends.push_back(at);
        }
        if (is_node(at)) {
            seen_nodes_[at * states_ + state] = 0;
        }
    }
}

void PathFinder::visit(Word at, std::uint32_t state) {
    const bool is_new = is_node(at) ? std::exchange(seen_nodes_[at * states_ + state], 1) == 0
                                    : seen_values_.insert({at, state}).second;
    if (is_new) {
        visits_.push_back({at, state});
    }
}

void PathFinder::follow(const PathAutomaton::Move& move, Word at, const Word* registers) {
    using Kind = PathAutomaton::Move::Kind;
    if (move.kind == Kind::free) {
        visit(at, move.to);
        return;
    }
    const std::vector<Word>& words = code_.lists[move.words];
    const auto takes = [&](Word word) {
        return std::ranges::binary_search(words, word) && (!move.has_variable || registers[move.variable] == word);
    };
    const auto for_each_taken_edge = [&](NodeId node, bool backwards, const auto& reach) {
        const auto try_edge = [&](Word edge) {
            if (takes(label_word(label_of(edge)))) {
                reach(end_of(edge));
            }
            return false;
        };
        words.size() == 1 ? graph_.any_edge(node, backwards, label_in(words[0]), try_edge)
                          : graph_.any_edge(node, backwards, try_edge);
    };

    if (!is_node(at)) {  // Values do not list their edges.
        for (NodeId node = 0; move.kind == Kind::backwards && node < graph_.node_bound(); ++node) {
            for_each_taken_edge(node, false, [&](Word end) {
                if (end == at) {
                    visit(node, move.to);
                }
            });
        }
    } else if (move.kind != Kind::type) {
        for_each_taken_edge(node_of(at), move.kind == Kind::backwards,
                            [&](Word end) { visit(move.kind == Kind::flag ? at : end, move.to); });
    } else if (takes(type_word(graph_.type(node_of(at))))) {
        visit(at, move.to);
    }
}

}  // namespace graft::engine
