#pragma once

// GROOVE draws a rule as one graph in which quantifiers, data and operations are nodes too. This is that graph with
// its labels understood. It becomes a `Rule` in stages: `read_rule_graph` sorts the elements into levels,
// `add_rule_data` turns operator nodes, `let:` and `test:` into constraints, `find_negations` groups what must be
// absent, `inline_values` removes needless variables, and `build_rule` nests the result.

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/regular_label.hpp"
#include "gxl/read/storage/gxl_graph.hpp"

namespace graft::groove {

class Typing;

/// A position in `RuleGraph::levels`; the top level is 0.
using LevelId = std::size_t;

struct RuleLevel {
    Quantifier quantifier = Quantifier::exists;
    VariableId node = 0;  ///< The quantifier's node; the top level has none.
    LevelId parent = 0;
    int depth = 0;
    std::vector<LevelId> children;
};

/// Its position in `RuleGraph::nodes` is the variable that stands for it in expressions and labels.
struct RuleNode {
    enum class Kind : std::uint8_t { plain, value, label, product, quantifier, remark };

    Kind kind = Kind::plain;
    Use use = Use::reader;
    Sort sort = Sort::integer;
    LevelId level = 0;  ///< For a quantifier, the level that it opens.
    std::string name;
    bool is_anchor = false;  ///< A parameter, numbered or not, or a node that gets a colour.
    bool is_inlined = false;
    const GxlNode* origin = nullptr;
};

struct RuleEdge {
    VariableId source = 0;
    VariableId target = 0;
    RegularLabel label;
    Use use = Use::reader;
    LevelId level = 0;
    const GxlEdge* origin = nullptr;
    std::optional<Expression> value;  ///< Stands for an inlined target.
    bool is_redundant = false;        ///< It is created, but the rule matches it too.

    [[nodiscard]] bool is_merger() const { return is_created(use) && label.is_equality(); }
};

/// A label that is about data, still to be translated.
struct DataLabel {
    AspectLabel label;
    Use use = Use::reader;
    LevelId level = 0;
    const GxlEdge* origin = nullptr;
};

/// `expression` holds or, with `defines`, is that node's value.
struct Constraint {
    std::optional<VariableId> defines;
    Expression expression;
    LevelId level = 0;
    bool is_embargo = false;
    const GxlEdge* origin = nullptr;
    bool is_inlined = false;
};

struct Fold {
    LevelId level = 0;
    Aggregate aggregate;
};

struct RuleParameter {
    VariableId node = 0;
    Aspect aspect = Aspect::parameter;
    const GxlEdge* origin = nullptr;
};

/// One negative condition. Its members are positions in the `RuleGraph`.
struct Negation {
    LevelId level = 0;
    std::vector<VariableId> nodes;
    std::vector<std::size_t> edges;
    std::vector<std::size_t> constraints;
};

struct RuleGraph {
    const GxlGraph* source = nullptr;
    std::vector<RuleLevel> levels{1};
    std::vector<RuleNode> nodes;  ///< The first are those of `source`.
    std::vector<RuleEdge> edges;
    std::vector<DataLabel> node_values;  ///< Such as `int:1` and `int:a.x+1`.
    std::vector<DataLabel> data_edges;
    std::vector<const GxlEdge*> connections;  ///< The `or:` edges.
    std::vector<Constraint> constraints;
    std::vector<Fold> folds;
    std::vector<RuleParameter> parameters;
    std::vector<Negation> negations;
    std::unordered_map<std::string, VariableId> ids;
    std::vector<std::string> remarks;
    std::vector<std::string> warnings;
    bool has_unseen_effect = false;  ///< It sets a colour, or has an effect that is ignored.
    bool is_injective = false;

    /// Whether `outer` is `inner` or lies around it.
    [[nodiscard]] bool encloses(LevelId outer, LevelId inner) const;
    /// Throws `Malformed` if neither encloses the other.
    [[nodiscard]] LevelId deeper(LevelId one, LevelId other) const;
    VariableId add_node(RuleNode node);
};

inline bool is_universal(Quantifier quantifier) {
    return quantifier == Quantifier::forall || quantifier == Quantifier::forall_nonempty;
}

/// Calls `visit` on each mention of a variable in an `Expression`, constant or not.
template <typename AnyExpression, typename Visit>
void for_each_mention(AnyExpression& expression, const Visit& visit) {
    if (expression.kind == Expression::Kind::variable) {
        visit(expression);
        return;
    }
    for (AnyExpression& operand : expression.operands) {
        for_each_mention(operand, visit);
    }
}

/// The result refers to `source`. It lacks the labels that are at fault, and is empty if its levels are.
std::optional<RuleGraph> read_rule_graph(const GxlGraph& source, const Typing& typing, Diagnostics& problems);

}  // namespace graft::groove
