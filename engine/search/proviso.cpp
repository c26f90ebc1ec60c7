#include "engine/search/proviso.hpp"

#include <cassert>

namespace graft::engine {

void CycleProviso::start_depth(const StateStore& store) {
    if (is_eager() && store.size() != 0) {
        last_of_depth_ = store.entry(store.size() - 1).state;
        is_full_.insert(is_full_.end(), newly_full_.begin(), newly_full_.end());
        newly_full_.clear();
    }
}

bool CycleProviso::allows(const Batch& batch) const {
    const bool needs_each = kind_ == Kind::each_step_deeper;
    for (std::size_t step = batch.first_step(batch.states.size() - 1); step < batch.steps.size(); ++step) {
        if (batch.steps[step].is_loop) {
            continue;
        }
        // Records lie in the order of their states. Nothing is known of a state that another process owns.
        const StateRef target = batch.targets[step].ref;
        const bool is_safe = target == no_state || target > last_of_depth_ ||
                             (needs_each && batch.numbers[step] < is_full_.size() && is_full_[batch.numbers[step]]);
        if (is_safe != needs_each) {
            return is_safe;
        }
    }
    return needs_each;
}

bool CycleProviso::is_known_to_reach_full(StateNumber state) const {
    return state < settled_ || (state - settled_ < witness_.size() && witness_[state - settled_] == reaches_full);
}

void CycleProviso::note_expansion(const Batch& batch, std::size_t index) {
    const Expansions::State& state = batch.states[index];
    if (kind_ == Kind::each_step_deeper) {
        newly_full_.push_back(!state.is_reduced);
    }
    if (kind_ != Kind::postponed) {
        return;
    }
    // The highest number is the least likely to close a cycle.
    std::optional<StateNumber> witness = state.is_reduced ? std::nullopt : std::optional(reaches_full);
    for (std::size_t step = batch.first_step(index); step < state.steps_end && witness != reaches_full; ++step) {
        if (!batch.steps[step].is_loop) {
            const StateNumber target = batch.numbers[step];
            witness = is_known_to_reach_full(target) ? reaches_full : std::max(witness.value_or(0), target);
        }
    }
    assert(witness && "a reduced state has a step");
    witness_.push_back(*witness);
    has_unchecked_cycles_ |= *witness != reaches_full;
}

std::vector<StateNumber> CycleProviso::break_cycles() {
    std::vector<StateNumber> chosen;
    std::vector<bool> is_seen(witness_.size());
    for (StateNumber start = settled_; start - settled_ < witness_.size(); ++start) {
        StateNumber state = start;
        for (; !is_known_to_reach_full(state) && !is_seen[state - settled_]; state = witness_[state - settled_]) {
            is_seen[state - settled_] = true;
        }
        if (!is_known_to_reach_full(state)) {
            chosen.push_back(state);
        }
        for (state = start; !is_known_to_reach_full(state);) {
            state = std::exchange(witness_[state - settled_], reaches_full);
        }
    }
    settled_ += static_cast<StateNumber>(witness_.size());
    witness_.clear();
    return chosen;
}

}  // namespace graft::engine
