#include "analysis/lts/quotient.hpp"
#include "analysis/lts/sequence_table.hpp"

namespace graft::lts {
namespace {

/// The strongly connected components of the silent steps, successors first, by Tarjan's search on a stack of its own.
/// A state whose only step is silent joins its successor, which does away with plain silent chains.
class SilentComponents {
public:
    SilentComponents(const Lts& lts, Budget& budget) : lts_(lts), mark_(lts.states()), is_done_(lts.states()) {
        path_.reserve(lts.states());
        open_.reserve(lts.states());
        for (StateNumber root = 0; root < lts.states(); ++root) {
            if (!is_done_[root]) {
                enter(root);
            }
            while (!path_.empty()) {
                budget.tick();
                advance();
            }
        }
    }

    Quotient contract(bool mark_divergence) && {
        const auto count = static_cast<StateNumber>(diverges_.size());
        return merge_classes(lts_, std::move(mark_), count, mark_divergence ? diverges_ : std::vector<bool>());
    }

private:
    struct Visit {
        StateNumber state;
        std::uint32_t move;
        std::uint32_t lowest;  ///< The least mark of an open state that it is known to have a path to.
    };

    void enter(StateNumber state) {
        open_.push_back(state);
        mark_[state] = static_cast<std::uint32_t>(open_.size());
        path_.push_back({state, lts_.first[state], none});
    }

    void advance() {
        Visit& visit = path_.back();
        for (; visit.move < lts_.first[visit.state + 1] && lts_.moves[visit.move].label == tau; ++visit.move) {
            const StateNumber target = lts_.moves[visit.move].target;
            if (is_done_[target]) {
                continue;
            }
            if (mark_[target] == 0) {
                enter(target);
                return;
            }
            visit.lowest = std::min(visit.lowest, mark_[target]);
        }
        const Visit left = visit;
        path_.pop_back();
        if (left.lowest < mark_[left.state]) {
            path_.back().lowest = std::min(path_.back().lowest, left.lowest);
        } else {
            close_component(left.state, left.lowest != none);
        }
    }

    void close_component(StateNumber root, bool has_cycle) {
        const std::span<const Move> moves = lts_.from(root);
        const bool only_passes_on = !has_cycle && moves.size() == 1 && moves.front().label == tau;
        const auto component =
            only_passes_on ? mark_[moves.front().target] : static_cast<StateNumber>(diverges_.size());
        if (!only_passes_on) {
            diverges_.push_back(has_cycle);
        }
        while (!is_done_[root]) {
            mark_[open_.back()] = component;
            is_done_[open_.back()] = true;
            open_.pop_back();
        }
    }

    const Lts& lts_;
    /// 0 at first, then the state's place in `open_` counted from 1, and once it is done its component.
    std::vector<std::uint32_t> mark_;
    std::vector<bool> is_done_;
    std::vector<bool> diverges_;
    std::vector<Visit> path_;
    std::vector<StateNumber> open_;
};

}  // namespace

Quotient contract_silent_cycles(const Lts& lts, bool mark_divergence, Budget& budget) {
    return SilentComponents(lts, budget).contract(mark_divergence);
}

}  // namespace graft::lts
