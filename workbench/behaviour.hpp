#pragma once

#include "analysis/compare.hpp"
#include "workbench/model.hpp"

namespace graft {

/// An input whose behaviour is going to be examined.
struct BehaviourInput {
    std::string name;
    std::optional<Model> model;  ///< Empty for a `.aut` file, which is read as it is.
};

/// Like `load_model`, but the nodes that labels name are told apart.
Model load_observed_model(const ModelRequest& request, const Optimisations& optimisations = {});
/// Of a `.aut` file, it takes only the name.
BehaviourInput load_behaviour(const ModelRequest& request, const Optimisations& optimisations = {});

/// Turns inputs into transition systems, as far as the user observes them, and answers questions about those.
class Behaviours {
public:
    /// Of `how`, the threads and limits are for the answers.
    explicit Behaviours(Equivalence under, LabelFilter filter = {}, const ExploreOptions& how = {});

    /// Each adds an input, and its system if all of it is known.
    Run add(const Model& model, const std::string& name, ExploreOptions how = {});
    void add(const BehaviourInput& input, const ExploreOptions& how = {});

    /// Of the first input. `quotient` is set if the answer is complete.
    [[nodiscard]] Reduction reduce(Lts& quotient) const;
    /// Whether the first two inputs behave alike, or the second allows all that the first does. Throws `InputError` if
    /// the filter has left nothing to see, as a misspelt label would make anything equivalent.
    [[nodiscard]] EquivalenceCheck check_equivalence(bool is_inclusion = false) const;
    /// Compares all inputs, whose runs these are, by their errors and by their behaviour. It uses up the systems.
    [[nodiscard]] Comparison compare(std::vector<Run> runs);

    std::vector<std::optional<Lts>> systems;

private:
    Run add_as_searched(const Model& model, const std::string& name, ExploreOptions how);

    [[nodiscard]] Inquiry inquiry() const;

    Effort effort_;
    LabelFilter filter_;
    Inquiry inquiry_;
};

}  // namespace graft
