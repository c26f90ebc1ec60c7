#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "semantics/interaction/system.hpp"

namespace graft::interaction {

std::span<const LocalMove> moves_from(const Automaton& automaton, Index state);

/// The shortest ways from some states of an automaton to the others.
class Routes {
public:
    /// If `may_take` is given, only by the actions that it accepts.
    Routes(const Automaton& automaton, std::span<const Index> starts, const std::function<bool(Index)>& may_take = {});

    /// The nearest first.
    [[nodiscard]] const std::vector<Index>& reached() const { return reached_; }
    /// The names of the actions on the way to a state that was reached.
    [[nodiscard]] std::vector<std::string> to(Index state, std::span<const Action> actions) const;

private:
    std::vector<Index> reached_;
    std::vector<const LocalMove*> last_move_;
};

}  // namespace graft::interaction
