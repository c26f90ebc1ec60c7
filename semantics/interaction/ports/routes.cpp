#include <algorithm>

#include "semantics/interaction/ports/checks.hpp"

namespace graft::interaction {

std::span<const LocalMove> moves_from(const Automaton& automaton, Index state) {
    return {std::ranges::lower_bound(automaton.moves, state, {}, &LocalMove::source),
            std::ranges::upper_bound(automaton.moves, state, {}, &LocalMove::source)};
}

Routes::Routes(const Automaton& automaton, std::span<const Index> starts, const std::function<bool(Index)>& may_take)
    : reached_(starts.begin(), starts.end()), last_move_(automaton.states.size()) {
    std::vector<bool> is_reached(automaton.states.size());
    for (const Index state : starts) {
        is_reached[state] = true;
    }
    for (std::size_t next = 0; next < reached_.size(); ++next) {
        for (const LocalMove& move : moves_from(automaton, reached_[next])) {
            if (!is_reached[move.target] && (!may_take || may_take(move.action))) {
                is_reached[move.target] = true;
                last_move_[move.target] = &move;
                reached_.push_back(move.target);
            }
        }
    }
}

std::vector<std::string> Routes::to(Index state, std::span<const Action> actions) const {
    std::vector<std::string> names;
    for (const LocalMove* move = last_move_[state]; move != nullptr; move = last_move_[move->source]) {
        names.push_back(move->action == silent ? "tau" : actions[move->action].name);
    }
    std::ranges::reverse(names);
    return names;
}

}  // namespace graft::interaction
