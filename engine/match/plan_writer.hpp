#pragma once

#include <optional>

#include "engine/graph/layout.hpp"
#include "engine/match/code.hpp"

namespace graft::engine {

/// What planning reads, and the tables that it adds to.
struct PlanContext {
    const Grammar& grammar;
    const Vocabulary& vocabulary;
    const Footprint& footprint;
    Layout& layout;  ///< Learns which labels are followed backwards.
    ValueTable& constants;
    Code& code;
};

/// Writes the operations for a rule's edges, paths and tests, in the order given, and keeps track of which register
/// holds which variable. Registers are handed out in order, so rules that begin alike get the same operations.
class PlanWriter {
public:
    /// The register of each variable that has a value.
    using Bindings = std::vector<std::optional<Register>>;

    PlanWriter(PlanContext& context, const Rule& rule, Register first_free);

    Bindings bindings;
    Plan plan;
    /// The node variables that an injective rule keeps apart from those still to be bound.
    std::vector<VariableId> distinct;
    /// Such a comparison is slower than one of words, but has no outcome if a value is undefined.
    bool compares_values_by_terms = false;

    [[nodiscard]] bool is_bound(VariableId variable) const { return bindings[variable].has_value(); }
    [[nodiscard]] bool is_bound(const Expression& expression) const;
    [[nodiscard]] const TypeSet& types_of(VariableId node) const { return types_[node]; }

    /// The table that finds the source of an edge from the value that it leads to, if that pays.
    [[nodiscard]] std::optional<NodeTable> table_for(const Edge& edge) const;

    Register fresh_register();
    [[nodiscard]] Register most_registers() const { return next_register_; }
    /// A register that holds the expression's value.
    Register operand(const Expression& expression);
    Register operand(TermId term);
    /// The same for the target of a created edge.
    Register stored_operand(const Expression& target);
    TermId term(const Expression& expression);
    /// The register that holds the label which a matched edge turned out to have.
    Register label_of_edge(const Edge& edge);

    void write(const Op& op, std::vector<Plan> subplans = {});
    /// Gives the variable the value in `source`, or if it has one, tests that they are the same.
    /// `found_by` is the label of the edge that led there, which may make a test of the type needless.
    void unify(VariableId variable, Register source, std::optional<LabelId> found_by = {}, bool backwards = false);
    void write_scan(VariableId node);
    void write_label_scan(VariableId label, const LabelPattern& pattern);
    /// One end must be bound, and so must a target that is not a variable.
    void write_edge(const Edge& edge);
    void write_path(const PathEdge& edge);
    /// An equality may have one side that is an unbound variable, and `within` its first operand.
    void write_test(const Expression& test);
    void write_negation(Plan negated);

private:
    void write_plain_edge(const Edge& edge, LabelId label);
    void write_range(const Expression& test);
    void write_wildcard(const Edge& edge);
    void write_type_test(const Edge& edge);
    void write_bits(Register node, std::uint64_t set, std::uint64_t clear);
    void bind(VariableId variable, Register source);
    void add_moves(const Path& path, std::uint32_t from, std::uint32_t to, bool backwards, PathAutomaton& automaton);
    void follow_backwards(const LabelPattern& pattern);
    [[nodiscard]] std::uint8_t among(LabelId label, VariableId source) const;

    PlanContext& context_;
    const Rule& rule_;
    std::vector<TypeSet> types_;
    Register next_register_;
    std::map<const Edge*, Register> wildcard_labels_;
};

}  // namespace graft::engine
