// Dynamic partial-order reduction of any graph, from what its steps read and write (see accesses.hpp).
//
// A set of agents is *persistent* in a state if no run of the other agents writes what the set's attempts read, or
// reads what they write. Only the set's steps need then be taken. No state shows by itself whether a set is persistent,
// since the other agents may reach its nodes later. So a set is guessed, and checked once all states after it are
// known: as in the stateful form of Flanagan and Godefroid's method, each state sums up the accesses in its future. A
// set that fails gets another agent, and is tried again.
//
// The reduced states are enough for that check. Take a shortest run of other agents that ends in a conflict, with any
// set. It is still a run after a step of that set. At the next state, either it has a step of that state's set, which
// can go first, or it is a run of others there too. So the reduced graph has the run's steps and its last attempt,
// between steps of agents that the run does not use. For the same reason, the reduced graph has every attempt of the
// full one. That keeps each error, and each moment at which a process is disabled, as weak fairness needs.
//
// Without fairness, a set may also enable other agents. An access is no race if it needs a blocker to be false that is
// true now, and that no run of the other agents can be the first to change.

#pragma once

#include "engine/state_space.hpp"
#include "engine/watchdog.hpp"

namespace graft::engine {

class DynamicReduction {
public:
    /// `accesses` makes the expander with `Detail::accesses`, when the first state is wanted.
    DynamicReduction(std::function<std::unique_ptr<Expander>(const Watchdog&)> accesses, const Preserved& preserved,
                     const Limits& limits);
    /// Both must outlive it.
    DynamicReduction(const StateSpace& full, const Preserved& preserved, const Limits& limits);
    ~DynamicReduction();

    /// Goes on until it has tried so many steps in all. Returns `is_done`.
    bool run(std::uint64_t steps);
    /// The same for its share of the work, beside a search that has taken so many steps.
    bool keep_pace(std::uint64_t steps_of_search);
    /// The same when that search has run out of room.
    bool run_while_promising();
    [[nodiscard]] bool is_done() const { return is_done_; }
    /// It gives up at a limit, and where accesses cannot be told.
    [[nodiscard]] bool is_under_way() const { return search_ && !is_done_; }
    /// Once it is done: a wrapper around the full space, which must outlive it. It needs no cycle proviso.
    std::unique_ptr<StateSpace> space(const StateSpace& full) &&;

private:
    class Search;

    std::unique_ptr<Search> search_;
    bool is_done_ = false;
    std::uint64_t paced_steps_ = 0;
    double due_steps_ = 0;
    Clock::time_point start_ = Clock::now();
    double seconds_ = 0;  ///< In `keep_pace`.
};

}  // namespace graft::engine
