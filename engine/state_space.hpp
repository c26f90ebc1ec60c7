// The one interface between what has states and steps, and the searches and analyses that visit them. A state is its
// key: bytes that are equal exactly when the states are the same.

#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "engine/explore.hpp"

namespace graft {

struct Accesses;
struct StatePart;

namespace engine {

class Maxima;
class Watchdog;

/// A kind of step as one expander knows it.
struct KindRecord {
    static constexpr KindNumber unnumbered = ~KindNumber{0};

    StepKind kind;
    KindNumber number = unnumbered;  ///< Only the `KindTable` reads and writes this.
};

}  // namespace engine

/// What came of expanding some states. Each list holds the items of all the states, one state after the other.
struct Expansions {
    struct State {
        // Where its items end in each list.
        std::size_t steps_end = 0;
        std::size_t errors_end = 0;
        std::size_t watched_end = 0;
        std::size_t newcomers_end = 0;
        std::size_t outcomes_end = 0;

        std::uint32_t nodes = 0;  ///< Those of its graph that rules can delete or have created.
        bool is_expanded = false;
        bool is_reduced = false;  ///< It has steps that are not listed.
        bool is_final = false;
        bool diverges = false;
        bool may_peak = false;  ///< False only if it sets no record of the gauge.
        std::optional<std::uint32_t> endless_action;
        std::optional<std::uint32_t> unfinished_action;
    };
    struct Step {
        std::size_t key_end = 0;
        std::uint32_t action = 0;  ///< See `StateSpace::action_name`.
        std::uint32_t weight = 1;  ///< How many symmetric transitions it stands for.
        bool is_condition = false;
        bool is_loop = false;  ///< Of a condition. It has no key.
    };
    struct Texts {
        std::string label;
        std::string output;
    };
    struct Error {
        std::uint32_t error = 0;  ///< See `StateSpace::error_name`.
        std::optional<std::string> message;
    };

    /// Keeps the memory, and only the first so many states.
    void truncate(std::size_t kept);
    void add_step(Step step, std::string_view target) {
        keys.append(target);
        step.key_end = keys.size();
        steps.push_back(step);
    }

    /// Of the step's target.
    [[nodiscard]] std::string_view key(std::size_t step) const {
        const std::size_t begin = step == 0 ? 0 : steps[step - 1].key_end;
        return {keys.data() + begin, steps[step].key_end - begin};
    }
    [[nodiscard]] std::size_t first_step(std::size_t state) const { return begin(state, &State::steps_end); }
    [[nodiscard]] std::span<const Error> errors_of(std::size_t state) const {
        return part(errors, state, &State::errors_end);
    }
    template <typename Item>
    [[nodiscard]] std::span<const Item> part(const std::vector<Item>& items, std::size_t state,
                                             std::size_t State::*end) const {
        return {items.data() + begin(state, end), items.data() + states[state].*end};
    }

    std::vector<State> states;
    std::vector<Step> steps;
    std::string keys;
    std::vector<Error> errors;
    std::vector<std::string> outcomes;         ///< At most one for each state.
    std::vector<Texts> texts;                  ///< Per step, with `Detail::texts`.
    std::vector<engine::KindRecord*> kinds;    ///< Per step, with `Detail::kinds`,
    std::vector<engine::KindRecord*> watched;  ///< as are these two.
    std::vector<std::string> newcomers;
    std::vector<std::shared_ptr<const Accesses>> accesses;  ///< Per state, with `Detail::accesses`.
    /// The limit that was reached in the last state, which is therefore not expanded.
    std::optional<StopReason> stop;
    /// An expansion stops with `max_states` rather than make the list of steps longer than this.
    std::size_t most_steps = std::numeric_limits<std::size_t>::max();

private:
    [[nodiscard]] std::size_t begin(std::size_t state, std::size_t State::*end) const {
        return state == 0 ? 0 : states[state - 1].*end;
    }
};

/// How much of a state is to be worked out.
enum class Extent : std::uint8_t {
    errors,   ///< Only the errors that show without trying a step.
    reduced,  ///< Those steps that the state space deems enough.
    all,
};

/// One thread's access to a state space.
class Expander {
public:
    Expander() = default;
    Expander(const Expander&) = delete;
    Expander& operator=(const Expander&) = delete;
    virtual ~Expander() = default;

    /// Adds a step to each initial state, and no state. Throws `Stopped` at a limit.
    virtual void add_initial_states(Expansions& out) = 0;
    /// Adds the state with its errors and steps.
    virtual void expand(std::string_view key, Extent extent, Expansions& out) = 0;
    /// With `Detail::accesses`: agents conflict over these parts of the state, so later attempts should say more
    /// exactly how they depend on parts of their kinds. Returns whether that is news.
    virtual bool note_conflicts(std::string_view /*key*/, const std::vector<StatePart>& /*parts*/) { return false; }
    /// With `Request::measures_phases`, where its time has gone.
    [[nodiscard]] virtual PhaseTimes times() const = 0;
};

/// The states and steps of a machine, or of a wrapper around those, such as a reduction. Threads may share it.
class StateSpace {
public:
    struct Request {
        Detail detail;
        bool measures_phases = false;
        const engine::Maxima* maxima = nullptr;  ///< For `may_peak`.
        const Preserved* preserved = nullptr;    ///< For `Detail::accesses`: what decides whether a step is visible.
    };

    explicit StateSpace(Machine machine) : machine_(std::move(machine)) {}
    StateSpace(const StateSpace&) = delete;
    StateSpace& operator=(const StateSpace&) = delete;
    virtual ~StateSpace() = default;

    /// The expander must not outlive the state space.
    [[nodiscard]] virtual std::unique_ptr<Expander> expander(const Request& request,
                                                             const engine::Watchdog& watchdog) const = 0;
    /// Turns a path of this space into one of the machine, with the same errors in its last state.
    [[nodiscard]] virtual std::vector<std::string> machine_path(std::vector<std::string> keys) const { return keys; }
    /// Whether a cycle of reduced states could put off for ever a step that matters. The search must then expand
    /// some of them in full.
    [[nodiscard]] virtual bool needs_cycle_proviso() const { return false; }

    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] const std::string& action_name(std::uint32_t action) const;
    [[nodiscard]] const std::string& error_name(std::uint32_t error) const;

private:
    Machine machine_;
};

/// A reduction has met something that it had assumed away, so the search so far proves nothing. `explore` starts again
/// without reduction, unless an observer, an archive or a cluster has already seen part of the search.
class ReductionFailed : public InputError {
public:
    explicit ReductionFailed(const std::string& cause) : InputError({}, cause + "; use --without reduction") {}
};

/// All states and steps of the machine.
std::unique_ptr<StateSpace> state_space(const Machine& machine);

}  // namespace graft
