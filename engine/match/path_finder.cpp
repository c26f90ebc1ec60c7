#include "engine/match/path_finder.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <tuple>
#include <utility>

namespace graft::engine {
namespace {

constexpr std::uint32_t accepting_state = 1;

/// What an automaton can do in some states together, after any number of free moves.
struct Abilities {
    bool accepts = false;
    std::set<PathAutomaton::Move> moves;

    bool operator<(const Abilities& other) const {
        return std::tie(accepts, moves) < std::tie(other.accepts, other.moves);
    }
};

Abilities abilities_of(const PathAutomaton& automaton, std::vector<std::uint32_t> states) {
    Abilities abilities;
    for (std::size_t next = 0; next != states.size(); ++next) {
        abilities.accepts |= states[next] == accepting_state;
        for (const PathAutomaton::Move& move : automaton.moves[states[next]]) {
            if (move.kind != PathAutomaton::Move::Kind::free) {
                abilities.moves.insert(move);
            } else if (std::ranges::count(states, move.to) == 0) {
                states.push_back(move.to);
            }
        }
    }
    return abilities;
}

}  // namespace

/// The subset construction, with each different move as a letter. It stops joining moves before it can explode.
std::vector<PathFinder::State> PathFinder::determinised(const PathAutomaton& automaton) const {
    using Kind = PathAutomaton::Move::Kind;
    assert(automaton.moves[accepting_state].empty());
    std::vector<Abilities> found{abilities_of(automaton, {0}), {.accepts = true}};
    std::map<Abilities, std::uint32_t> numbers{{found[accepting_state], accepting_state}, {found[0], 0}};
    std::vector<State> states;
    while (states.size() != found.size()) {
        const Abilities abilities = found[states.size()];
        const bool may_join = found.size() < 2 * automaton.moves.size();
        std::map<PathAutomaton::Move, std::vector<std::uint32_t>> targets;
        for (PathAutomaton::Move move : abilities.moves) {
            const std::uint32_t target = std::exchange(move.to, may_join ? 0 : move.to);
            targets[move].push_back(target);
        }
        State& state = states.emplace_back(State{.accepts = abilities.accepts});
        for (const auto& [move, to] : targets) {
            const auto [known, is_new] = numbers.try_emplace(abilities_of(automaton, to), found.size());
            if (is_new) {
                found.push_back(known->first);
            }
            State::Move& kept = state.moves.emplace_back(State::Move{move, {}});
            kept.to = known->second;
            states.front().has_variables |= move.has_variable;
            const std::vector<Word>& words = code_.lists[move.words];
            if ((move.kind == Kind::forwards || move.kind == Kind::backwards) && words.size() == 1 &&
                !move.has_variable) {
                const LabelLayout& label = graph_.layout().labels[label_in(words[0])];
                kept.label = label.bit == 0 && !label.has_cells ? std::optional(label_in(words[0])) : std::nullopt;
            }
        }
        for (const State::Move& move : state.moves) {
            (move.kind == Kind::backwards ? state.in_labels : state.out_labels) |=
                move.label ? std::uint64_t{1} << *move.label % 64 : 0;
            state.has_only_labels &= move.label.has_value();
        }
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
        automata_[automaton] = determinised(code_.automata[automaton]);
    }
    states_ = automata_[automaton];
    registers_ = registers;
    log_ = log;
    automaton_ = automaton;
    batch_ = log != nullptr || states_.front().has_variables ? 0 : batch;
    if (marks_.size() < states_.size() * graph_.node_bound()) {
        make_room(marks_, states_.size() * graph_.node_bound());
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

/// One pass over a short list is cheaper than a search in it for each move.
[[gnu::always_inline]] inline void PathFinder::follow_lists(const State& state, NodeId node) {
    for (const bool backwards : {false, true}) {
        const std::uint64_t labels = backwards ? state.in_labels : state.out_labels;
        const Edges edges = labels == 0 ? Edges() : (backwards ? graph_.in(node) : graph_.out(node));
        if (edges.size() > longest_scan) [[unlikely]] {
            for (const State::Move& move : state.moves) {
                if ((move.kind == PathAutomaton::Move::Kind::backwards) == backwards) {
                    follow_any(move, node);
                }
            }
            continue;
        }
        for (const Word edge : edges) {
            if ((labels >> label_of(edge) % 64 & 1U) == 0) {
                continue;
            }
            for (const State::Move& move : state.moves) {
                if (*move.label == label_of(edge) && (move.kind == PathAutomaton::Move::Kind::backwards) == backwards) {
                    visit(end_of(edge), move.to);
                }
            }
        }
    }
}

Word PathFinder::next_end() {
    while (next_end_ == ends_.size()) {
        if (next_visit_ == visits_.size()) {
            return nothing;
        }
        const auto [at, state, parent] = visits_[next_visit_++];
        if (states_[state].has_only_labels && is_node(at) && at >= graph_.layout().permanent && log_ == nullptr) {
            follow_lists(states_[state], node_of(at));
            continue;
        }
        for (const State::Move& move : states_[state].moves) {
            follow_any(move, at);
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
