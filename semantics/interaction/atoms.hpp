#pragma once

#include "analysis/temporal/vocabulary.hpp"
#include "base/source.hpp"
#include "rules/grammar.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

/// The words of one system for temporal formulas: `COMPONENT@STATE` is an atom, an interaction is an action, and so is
/// each action that it joins. Components are the processes.
class Words {
public:
    Words(const System& system, const temporal::Question& question);

    /// A module with a condition for each local state that the question names.
    [[nodiscard]] SourceFile module() const;
    /// Points at those states from nodes of the start graph, so that no symmetry can move them.
    void mark(HostGraph& start) const;
    /// Whether an atom is an interaction, whose label symmetry would blank.
    [[nodiscard]] bool names_interaction() const { return names_interaction_; }

    temporal::Vocabulary vocabulary;

private:
    std::map<std::string, std::int64_t> marks_;  ///< By the name of the state's node.
    bool names_interaction_ = false;
};

}  // namespace graft::interaction
