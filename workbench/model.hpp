#pragma once

#include "engine/machine.hpp"
#include "workbench/load/load.hpp"

namespace graft {

/// An input that is loaded and compiled.
struct Model : LoadedModel {
    Machine machine;

    /// The loaded one has moved into the machine.
    [[nodiscard]] const Grammar& grammar() const { return machine.grammar(); }
    /// Puts what a search found into words.
    [[nodiscard]] Run conclude(Exploration exploration) const;
    [[nodiscard]] Narration narration_of(const Finding& finding) const;
};

/// Loads any input. Throws `InputError`, also for one that has nothing to explore.
Model load_model(const ModelRequest& request, const Optimisations& optimisations = {});

/// The second half of `load_model`. The last two arguments are those of `Machine`.
Model compile_model(LoadedModel model, const Optimisations& optimisations = {},
                    const std::vector<std::string>& watched_rules = {},
                    const std::vector<std::string>& numbered_types = {});

}  // namespace graft
