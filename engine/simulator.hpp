#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graft/engine/machine.hpp"
#include "graft/engine/trace.hpp"

namespace graft {

/// Follows one run on one graph, rewritten in place. It stores no states.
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
    /// Takes the first step that is not a condition's loop, without looking for the others. Empty if there is none.
    std::optional<Step> take_first();
    /// Like `take_first`, with `random` picking among all such steps.
    std::optional<Step> take_random(std::uint64_t random);

    /// One match of each error that the current state has; `rule` is the error's name.
    [[nodiscard]] std::vector<Application> errors();
    /// Whether the control program may end here.
    [[nodiscard]] bool is_final();
    [[nodiscard]] HostGraph graph() const;
    /// The canonical form: equal for two states of one machine exactly when they are isomorphic.
    [[nodiscard]] std::string key();
    /// Equal for isomorphic states and rarely otherwise; kept up to date by each step at no cost in the graph's size.
    [[nodiscard]] std::uint64_t fingerprint() const;

private:
    class Run;
    std::unique_ptr<Run> run_;
};

}  // namespace graft
