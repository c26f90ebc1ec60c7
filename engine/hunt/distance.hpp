#pragma once

#include "engine/hunt/hunt.hpp"
#include "engine/space/machine_space.hpp"

namespace graft::engine {

/// Tells how far states are from an error. Unless the user's condition says that, it aims at one rule after the other,
/// by their `relaxed_rules`: the error rules, and the steps that have never fired, behind which errors may hide.
class Distances {
public:
    /// Without a condition, it compiles a machine of its own, whose states are the same but may have other keys.
    explicit Distances(const HuntContext& context);

    /// The one to search.
    [[nodiscard]] const StateSpace& space() const { return own_space_ ? *own_space_ : context_.space; }
    /// Turns keys of `space` into those of the hunt's context.
    [[nodiscard]] std::vector<std::string> hunted_path(std::vector<std::string> keys) const;

    /// Turns to the next rule that is still of interest. False if there is none.
    bool aim_at_next_rule();
    /// True if the action was the aim, and another has taken its place.
    bool note_step(ActionId action);
    /// A later stage is nearer than any earlier one. Within one, the least penalty of its matches counts.
    std::int64_t of(std::string_view key);

private:
    struct Target {
        std::optional<ActionId> rule;
        std::vector<std::string> stages;  ///< Watched rules, whose first parameter is the penalty.
    };

    [[nodiscard]] bool is_of_interest(ActionId id) const;
    void derive_targets();

    const HuntContext& context_;
    std::optional<MachineSpace> own_space_;
    std::vector<Target> targets_;
    std::size_t target_ = 0;
    std::optional<Stepper> stepper_;
};

}  // namespace graft::engine
