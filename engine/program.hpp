#pragma once

#include "engine/canon/codec.hpp"
#include "engine/canon/group_table.hpp"
#include "engine/canon/part_table.hpp"
#include "engine/control/automaton.hpp"
#include "engine/graph/type_constraints.hpp"

namespace graft::engine {

using ErrorId = std::uint32_t;

/// Rules that are tried together, outside the control program.
struct RuleSet {
    std::vector<ActionId> rules;
    Address plan = 0;
};

/// A rule's templates, as terms whose registers are the rule's variables.
struct RuleTexts {
    std::vector<TermId> label;
    std::vector<TermId> output;
};

/// Whether the rule does nothing but apply some patterns everywhere, as a collector of garbage does.
inline bool is_sweep(const Rule& rule) {
    const auto is_universal = [](const Level& level) { return level.quantifier == Quantifier::forall; };
    return rule.role == Role::step && rule.top.variables.empty() && rule.top.tests.empty() &&
           !changes_graph(rule.top) && !rule.top.children.empty() &&
           std::ranges::all_of(rule.top.children, is_universal);
}

/// Everything that is worked out about a grammar before the first state.
struct Program {
    Program(Grammar source, Optimisations enabled, const std::vector<std::string>& watched_rules,
            const std::vector<std::string>& numbered);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    [[nodiscard]] std::size_t action_count() const { return grammar.rules.size() + grammar.procedures.size(); }
    [[nodiscard]] const std::string& action_name(ActionId action) const;
    [[nodiscard]] ErrorId error_named(std::string_view name) const;

    /// Works out again all that depends on single nodes of the start graph, and keeps the compiled rules. Those must
    /// have been compiled for all the shapes of this graph; see `ReusableMachine`. Nothing may be running on it.
    void replace_start(HostGraph graph, StartGraph encoded, const TypeConstraints& unchecked);

    Grammar grammar;
    Optimisations optimisations;
    Vocabulary vocabulary;
    ValueTable constants;
    StartGraph start;
    Footprint footprint;
    Layout layout;
    GroupTable group;
    TypeConstraints type_constraints;
    Code code;
    std::optional<Automaton> automaton;
    std::optional<Format> format;
    /// Set if large graphs have the keys of a `StateTree`, which mean nothing to another program or process.
    std::unique_ptr<PartTable> parts;

    RuleSet properties;
    RuleSet errors;
    RuleSet stuck_errors;
    RuleSet outcomes;
    RuleSet removals;
    RuleSet sweeps;  ///< See `is_sweep`. The control program has its own plans for them.
    std::map<std::string, Address, std::less<>> watched;
    std::vector<TypeId> numbered_types;
    std::vector<RuleTexts> texts;          ///< Per action.
    std::vector<std::string> error_names;  ///< Sorted.
    /// Some procedure is `confluent` but not trusted.
    bool checks_confluence = false;
    /// The layout is sparse, and its base graph keeps to the type graph.
    bool has_well_typed_base = false;
    /// Whether each node has the right edges for its type follows from the shapes of the free nodes.
    bool shapes_decide_types = false;

private:
    void compile(const std::vector<std::string>& watched_rules);
    void compile_texts();
    void choose_numbered_types(const std::vector<std::string>& names);
};

// The errors that are no rule's.
inline constexpr std::string_view type_error = "type";
inline constexpr std::string_view deadlock_error = "deadlock";
inline constexpr std::string_view divergence_error = "divergence";
inline constexpr std::string_view arithmetic_error = "arithmetic";
inline constexpr std::string_view confluence_error = "confluence";

}  // namespace graft::engine
