#include "engine/match/path_finder.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace graft::engine {
namespace {

constexpr std::uint32_t accepting_state = 1;

}  // namespace

std::vector<PathFinder::State> PathFinder::without_free_moves(const PathAutomaton& automaton) const {
    using Kind = PathAutomaton::Move::Kind;
    assert(automaton.moves[accepting_state].empty());
    std::vector<State> states(automaton.moves.size());
    for (std::uint32_t origin = 0; origin < states.size(); ++origin) {
        std::vector<std::uint32_t> closure{origin};
        for (std::size_t next = 0; next != closure.size();) {
            for (const PathAutomaton::Move& move : automaton.moves[closure[next++]]) {
                if (move.kind == Kind::free) {
                    if (std::ranges::count(closure, move.to) == 0) {
                        closure.push_back(move.to);
                    }
                    continue;
                }
                State::Move& kept = states[origin].moves.emplace_back(State::Move{move, {}});
                states.front().has_variables |= move.has_variable;
                const std::vector<Word>& words = code_.lists[move.words];
                if ((move.kind == Kind::forwards || move.kind == Kind::backwards) && words.size() == 1 &&
                    !move.has_variable) {
                    const LabelLayout& label = graph_.layout().labels[label_in(words[0])];
                    kept.label = label.bit == 0 && !label.has_cells ? std::optional(label_in(words[0])) : std::nullopt;
                }
            }
        }
        states[origin].accepts = std::ranges::count(closure, accepting_state) != 0;
    }
    return states;
}

[[gnu::always_inline]] inline bool PathFinder::is_first_visit(Word at, std::uint32_t state) {
    return is_node(at) ? std::exchange(marks_[at * states_.size() + state].search, search_) != search_
                       : seen_values_.insert({at, state}).second;
}

[[gnu::always_inline]] inline void PathFinder::visit(Word at, std::uint32_t state) {
    const auto parent = static_cast<std::uint32_t>(next_visit_);
    if (states_[state].accepts && is_first_visit(at, accepting_state)) {
        ends_.push({at, accepting_state, parent});
    }
    if (states_[state].moves.empty() || !is_first_visit(at, state)) {
        return;
    }
    visits_.push({at, state, parent});
    if (batch_ != 0 && is_node(at)) {
        if (const Mark& mark = marks_[at * states_.size() + state];
            mark.batch == batch_ && mark.automaton == automaton_ && is_first_visit(mark.end, accepting_state)) {
            ends_.push({mark.end, accepting_state, parent});
        }
    }
}

void PathFinder::keep_way() {
    const Visit& end = ends_[next_end_ - 1];
    for (std::uint32_t number = end.parent; batch_ != 0 && is_node(end.at) && number != 0;) {
        const Visit& earlier = visits_[number - 1];
        if (is_node(earlier.at)) {
            marks_[earlier.at * states_.size() + earlier.state] = {search_, batch_, automaton_, node_of(end.at)};
        }
        number = earlier.parent;
    }
}

void PathFinder::start(std::uint32_t automaton, Word from, const Word* registers, ReadLog* log, std::uint64_t batch) {
    if (automaton >= automata_.size() || automata_[automaton].empty()) [[unlikely]] {
        automata_.resize(code_.automata.size());
        automata_[automaton] = without_free_moves(code_.automata[automaton]);
    }
    states_ = automata_[automaton];
    registers_ = registers;
    log_ = log;
    automaton_ = automaton;
    batch_ = log != nullptr || states_.front().has_variables ? 0 : batch;
    if (marks_.size() < states_.size() * graph_.node_bound()) {
        marks_.resize(states_.size() * graph_.node_bound());
    }
    ++search_;
    if (!seen_values_.empty()) {
        seen_values_.clear();
    }
    visits_.shrink(next_visit_ = 0);
    ends_.shrink(next_end_ = 0);
    visit(from, 0);
}

[[gnu::always_inline]] inline void PathFinder::follow(const State::Move& move, Word at) {
    if (!move.label || !is_node(at) || at < graph_.layout().permanent || log_ != nullptr) {
        follow_any(move, at);
        return;
    }
    const bool backwards = move.kind == PathAutomaton::Move::Kind::backwards;
    for (const Word edge : with_label(backwards ? graph_.in(node_of(at)) : graph_.out(node_of(at)), *move.label)) {
        visit(end_of(edge), move.to);
    }
}

Word PathFinder::next_end() {
    while (next_end_ == ends_.size()) {
        if (next_visit_ == visits_.size()) {
            return nothing;
        }
        const auto [at, state, parent] = visits_[next_visit_++];
        for (const State::Move& move : states_[state].moves) {
            follow(move, at);
        }
    }
    return ends_[next_end_++].at;
}

void PathFinder::follow_any(const State::Move& move, Word at) {
    using Kind = PathAutomaton::Move::Kind;
    const std::vector<Word>& words = code_.lists[move.words];
    const auto takes = [&](Word word) {
        return std::ranges::binary_search(words, word) && (!move.has_variable || registers_[move.variable] == word);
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
        if (log_ != nullptr) {
            log_->is_global |= move.kind == Kind::backwards;
        }
        for (NodeId node = 0; move.kind == Kind::backwards && node < graph_.node_bound(); ++node) {
            for_each_taken_edge(node, false, [&](Word end) {
                if (end == at) {
                    visit(node, move.to);
                }
            });
        }
    } else if (move.kind != Kind::type) {
        for (std::size_t index = 0; log_ != nullptr && index < words.size(); ++index) {
            log_->note_edges(node_of(at), move.kind == Kind::backwards, label_in(words[index]));
        }
        for_each_taken_edge(node_of(at), move.kind == Kind::backwards,
                            [&](Word end) { visit(move.kind == Kind::flag ? at : end, move.to); });
    } else if (takes(type_word(graph_.type(node_of(at))))) {
        visit(at, move.to);
    }
}

}  // namespace graft::engine
