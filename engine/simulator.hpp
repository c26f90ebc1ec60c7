#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/control_rounds.hpp"
#include "engine/machine.hpp"
#include "engine/trace.hpp"

namespace graft {

namespace engine {
class Execution;
}

/// Follows one run on one graph, rewritten in place. It stores no states. A call that reaches a limit throws `Stopped`.
class Simulator {
public:
    /// Starts in the first initial state.
    explicit Simulator(const Machine& machine, const Limits& limits = {});
    Simulator(Simulator&&) noexcept;
    Simulator& operator=(Simulator&&) noexcept;
    Simulator(const Simulator&) = delete;
    Simulator& operator=(const Simulator&) = delete;
    ~Simulator();

    [[nodiscard]] std::size_t initial_count();
    void restart(std::size_t initial = 0);

    /// The transitions that leave the current state, the loops of conditions included.
    [[nodiscard]] std::vector<Step> steps();
    /// Takes `steps()[choice]`. Throws `std::out_of_range` if there is no such step.
    Step take(std::size_t choice);
    /// Takes a step that is not a condition's loop, without looking for others, so its `choice` means nothing.
    /// Empty if there is none.
    std::optional<Step> take_first();
    /// Like `take_first`, with `random` picking among all such steps. With `stops_at_error`, a state with an error has
    /// none.
    std::optional<Step> take_random(std::uint64_t random, bool stops_at_error = false);
    /// Takes a step, which must exist, to the state with that key.
    Step take_to(std::string_view key);
    /// Takes back the last step or rule step. Those before the last whole step are forgotten, unless `keep_history` has
    /// been called before the first step.
    void undo();
    /// It costs memory for each change to the graph.
    void keep_history();

    /// What the control program tries here, one rule at a time, and what comes of it.
    [[nodiscard]] ControlRounds rounds();
    /// Applies one rule, and so may stop within a recipe. Throws `std::out_of_range` if `rounds()` has no such step.
    RuleStep take_rule_step(std::size_t choice);
    /// The rule step with which `steps()[choice]` begins.
    [[nodiscard]] std::size_t first_rule_step(std::size_t choice);

    /// One match of each error that the current state has; `rule` is the error's name.
    [[nodiscard]] std::vector<Application> errors();
    /// Whether the control program may end here.
    [[nodiscard]] bool is_final();
    [[nodiscard]] HostGraph graph() const;
    /// The canonical form: equal for two states of one machine exactly when they are isomorphic.
    [[nodiscard]] std::string key();
    /// The graph of the state with that key. It ends the run, so only `restart` or the same call may follow.
    [[nodiscard]] HostGraph graph_of(std::string_view key);
    /// Whether a watched rule matches, whatever the control program and the priorities say.
    [[nodiscard]] bool matches(std::string_view rule);

private:
    std::unique_ptr<engine::Execution> run_;
};

}  // namespace graft
