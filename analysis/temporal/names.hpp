// How formulas and fairness name steps: `eat`, `eat(kant)`, `eat(_, 2)`, `eat(*)`, or a label, where `*` is any text.

#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/temporal/vocabulary.hpp"
#include "engine/explore.hpp"
#include "rules/grammar.hpp"

namespace graft::temporal {

/// A name, split into its parts if it ends in brackets.
struct Call {
    explicit Call(std::string_view text);
    Call(std::string called, std::vector<std::string> values) : head(std::move(called)), arguments(std::move(values)) {}

    std::string head;
    std::optional<std::vector<std::string>> arguments;
};

/// Some steps, or some matches of a condition.
struct Pattern {
    enum class Reads : std::uint8_t { matches, action, label };

    std::string text;
    Call call;
    Reads reads = Reads::label;

    /// One name for each different thing that the stars can stand for in this kind; none if it does not fit.
    /// `further_names` are those that the language gives it.
    [[nodiscard]] std::vector<std::string> instances(const StepKind& kind,
                                                     const std::vector<std::string>& further_names) const;
};

/// What the engine must be asked for, so that the patterns can be decided.
struct Needs {
    bool names = false;
    bool identities = false;               ///< Symmetry must not fold the start graph's nodes,
    std::set<std::string> numbered_types;  ///< nor the created nodes of these types.
    std::set<std::string> watched_rules;
    /// The labels that only the search can show to exist.
    std::map<std::string, Place> unconfirmed;
};

/// Finds what names mean in one model. The grammar and the vocabulary must outlive it.
class NameResolver {
public:
    NameResolver(const Grammar& grammar, const Vocabulary& vocabulary, Needs& needs);

    /// Each is empty if the text names no such thing, and throws `InputError` if it names one wrongly.
    std::optional<Pattern> condition(const Atom& name);
    std::optional<Pattern> steps(const Atom& name, bool may_be_unused);
    /// False if steps belong to no processes.
    bool tell_processes_apart();

    [[nodiscard]] std::vector<std::string> step_names() const;
    [[nodiscard]] bool is_called(const std::string& rule) const {
        return actions_.contains(rule) || inner_.contains(rule);
    }

private:
    void note_calls(const Statement& statement);
    [[nodiscard]] Call call_of(const std::string& text) const;
    void check_arguments(const Atom& name, const Call& call, const std::vector<Variable>& variables,
                         const std::vector<Parameter>& parameters);
    void check_argument(const Atom& name, const std::string& argument, const Variable& variable);
    std::optional<Pattern> labelled(const Atom& name);
    void tell_arguments_apart();
    void tell_apart(const Variable& variable, bool per_instance);
    void tell_apart(const Expression& expression, const Rule& rule, bool per_instance);

    const Grammar& grammar_;
    const Vocabulary& vocabulary_;
    Needs& needs_;
    std::map<std::string, const Rule*> rules_;
    std::map<std::string, const Procedure*> procedures_;
    std::set<std::string> actions_;  ///< What the control program calls outside recipes,
    std::set<std::string> inner_;    ///< and inside them.
};

}  // namespace graft::temporal
