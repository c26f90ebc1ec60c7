#pragma once

// A level is built in passes, so that the order of its clauses does not matter: named patterns are expanded, then all
// variables are declared, then come the edges, the tests and effects, the conditions under `not` and `or`, and last
// the levels inside. A field that is read becomes an edge and a variable, which later reads of it share.

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rules/lower/lower.hpp"

namespace graft::lower {

struct Frame;
struct Scope;

/// Where a term is evaluated.
struct Site {
    /// What it means here to read a field that may be absent.
    enum class Reading : std::uint8_t {
        strict,  ///< The level needs the field.
        lazy,    ///< An error, unless the level needs the field anyway.
        probe,   ///< The condition cannot be a mere test: throws `NeedsLevel`.
    };

    Frame* frame = nullptr;
    Scope* scope = nullptr;
    Reading reading = Reading::strict;
    bool creating = false;        ///< A declaration here creates its node.
    bool is_conditional = false;  ///< In an operand that `if`, `and` or `or` may leave unevaluated.

    [[nodiscard]] Site matching() const { return {frame, scope, reading, false, is_conditional}; }
    [[nodiscard]] Site for_creation() const { return {frame, scope, reading, true}; }
    [[nodiscard]] Site with(Reading other) const { return {frame, scope, other, false}; }
};

struct NeedsLevel : std::exception {};

struct Clause {
    const Term* term = nullptr;
    Site site;
};

/// With neither a value nor a definition, a name's error has been reported.
struct NameBinding {
    std::optional<Operand> value;
    std::optional<Clause> definition;  ///< Of a `let` or a pattern's parameter; evaluated at the first use.
    bool is_let = false;
    bool is_under_way = false;
};

struct Scope {
    Scope* parent = nullptr;
    bool is_in_pattern = false;
    std::map<std::string, NameBinding> names;

    NameBinding* find(const std::string& name);
};

/// A field whose value the level knows.
struct FieldRead {
    Operand value;
    std::size_t edge = 0;         ///< Its position in the edges of the level that read it.
    std::optional<Place> lazily;  ///< Where it was read, as long as the level has no other need of it.
};

/// A type that a name is said to have.
struct TypeDemand {
    std::string name;
    const text::TypeSyntax* type = nullptr;
    Site site;
    Place place;
};

/// A level that waits for the one around it.
struct InnerLevel {
    Clause clause;
    std::optional<VariableId> count;  ///< Set if it is there to be counted.
};

/// A level under construction.
struct Frame {
    Level level;
    Frame* parent = nullptr;
    bool is_negated = false;
    std::deque<Scope> scopes;

    std::vector<Clause> clauses;
    std::vector<Clause> declarations;
    std::vector<TypeDemand> demands;
    std::vector<InnerLevel> inner;

    std::map<std::pair<VariableId, std::string>, FieldRead> reads;
    std::multimap<VariableId, std::string> tested_types;
};

class RuleBuilder {
public:
    RuleBuilder(const Declaration& declaration, Context& context);
    Rule build() &&;

private:
    /// `x.label`, with `x` evaluated.
    struct FieldUse {
        VariableId source = 0;
        const EdgeType* type = nullptr;
        const Term* term = nullptr;

        [[nodiscard]] bool is_flag() const { return std::holds_alternative<Flag>(type->target); }
        [[nodiscard]] bool is_edge() const { return std::holds_alternative<std::string>(type->target); }
        [[nodiscard]] bool is_boolean() const { return type->target == decltype(type->target)(Sort::boolean); }
        [[nodiscard]] bool is_single() const { return type->outgoing.upper == 1U; }
        [[nodiscard]] bool is_certain() const { return is_single() && type->outgoing.lower == 1; }
    };
    enum class Action : std::uint8_t { match, erase, create };

    // rule_levels.cpp
    Level build_level(Quantifier quantifier, const std::vector<const Term*>& clauses, Site outer, const Place& place);
    Level build_block(const Term& block, Quantifier quantifier, Site outer);
    Level build_inner(const InnerLevel& inner);
    Level build_conditional(const Term& conditional, Site outer);
    void expand(const Term& clause, Site site);
    void expand_pattern(const Term& use, const Declaration& pattern, Site site);
    void lower_clauses(Frame& frame);
    void lower_clause(const Term& clause, Site site);
    void lower_compound(const Term& condition, Site site);
    void lower_head(Site site);
    void count_expansion(const Place& place);

    // rule_variables.cpp
    void find_declarations(const Term& term, Site site);
    void find_declarations_in_operand(const Term& term, Site site);
    void declare_variables(Site site);
    void declare(const Clause& declaration);
    void declare_parameters(Site site);
    void meet_demands(Frame& frame);
    Operand new_variable(Variable variable, Site site);
    Operand new_variable(const std::string& name, const text::TypeSyntax& type, const Place& place, Site site);
    Operand resolve(const std::string& name, const Place& place, Site site);
    Operand evaluate_definition(const std::string& name, const NameBinding& binding);
    void constrain(const Operand& operand, const text::TypeSyntax& type, const Place& place, Site site);
    [[nodiscard]] KnownTypes types_of(VariableId node, const Frame& frame) const;
    [[nodiscard]] bool is_structural(const Term& term) const;
    void require_matched(const Expression& expression, const Place& place);

    // rule_values.cpp
    Operand value(const Term& term, Site site);
    VariableId node(const Term& term, Site site);
    VariableId as_variable(const Operand& operand, const Place& place, Site site);
    Operand declared(const Term& declaration, Site site);
    Operand operation(const Term& term, Site site);
    Operand counted(const Term& term, Site site);
    FieldUse field_use(const Term& field, Site site);
    Operand read(const FieldUse& field, Site site);
    Operand any_value(const EdgeType* field, const Place& place, Site site);
    static std::pair<FieldRead*, Frame*> known_read(const FieldUse& field, Frame& frame);
    void require_followable(const FieldUse& field);
    void match_field(const FieldUse& field, const Operand& target, Site site);
    void test_field(const Term& term, bool for_truth, Site site);
    void test(const Term& term, Site site);
    bool test_by_edge(const FieldUse& field, const Operand& wanted, Site site);

    // rule_edges.cpp
    void chain(const Term& term, Action action, Site site);
    void link(VariableId source, const LabelPattern& label, const std::optional<Operand>& target, Action action,
              const Place& place, Site site);
    void arrow(const Operand& from, const Term& shape, const Operand& to, Action action, Site site);
    Operand chain_end(const Term& chain, std::size_t index, const Operand* previous, Site site);
    void label_test(const Term& term, Action action, Site site);
    LabelPattern label_pattern(const Term& label, Site site);
    Path path(const Term& term, Site site);
    [[nodiscard]] const Declaration* named_path(const Term& label) const;

    // rule_calls.cpp
    [[nodiscard]] const Declaration* called_function(const Term& term) const;
    Operand call_or_value(const Term& term, Site site);
    Operand called(const Term& term, Site site);
    void lower_result(Site site);
    void restrict_to_members(const Operand& variable, const Declaration& enumeration, const Place& place, Site site);

    // rule_effects.cpp
    void require_effects(const Place& place, Site site);
    void create(const Term& term, Site site);
    void erase(const Term& term, Site site);
    void assign(const Term& term, Site site);
    void assign_flag(const FieldUse& field, const Term& truth, Site site);
    void erase_read(const FieldUse& field, Site site);
    void erase_if_present(const FieldUse& field, Site site);
    void collect(const Term& term, Site site);

    const Declaration& declaration_;
    Context& context_;
    Reporter& reporter_;
    Rule rule_;
    /// For each variable, the level that matches it; null for a created node.
    std::vector<const Frame*> matching_levels_;
    int depth_ = 0;
    std::size_t work_ = 0;
};

}  // namespace graft::lower
