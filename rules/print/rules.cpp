// A level is written as its nodes, edges, tests, negative conditions, effects and inner levels, in an order that
// does not change when the text is read and printed again.

#include <algorithm>

#include "rules/check/checks.hpp"
#include "rules/model/traversal.hpp"
#include "rules/print/expressions.hpp"
#include "rules/print/layout.hpp"
#include "rules/print/level_plan.hpp"
#include "rules/text/names.hpp"
#include "rules/text/words.hpp"

namespace graft::print {
namespace {

using EdgeList = std::vector<const Edge*>;

void append(Items& items, Items more, const std::string& prefix = {}) {
    for (std::string& item : more) {
        items.push_back(prefix + std::move(item));
    }
}

Items sorted(Items items) {
    std::ranges::sort(items);
    return items;
}

class RulePrinter {
public:
    RulePrinter(const Rule& rule, const Fields& fields)
        : rule_(rule), planner_(rule, fields), uses_(rule.variables.size()) {
        for (std::size_t id = 0; id < uses_.size(); ++id) {
            if (const std::string& name = rule.variables[id].name; !name.empty() && names_.claim(name)) {
                uses_[id].name = name;
            }
        }
    }

    std::string run() && {
        const std::string parameters = parameter_list();
        const Items items = clauses(rule_.top);
        const std::string body = braced(items, "; ", 0);
        if (rule_.result) {
            return documentation_text(rule_.documentation) + "def " + text::spell(rule_.name, text::NameUse::variable) +
                   (parameters.empty() ? "()" : parameters) + ": " +
                   std::string(checks::sort_name(*rule_.result, rule_.variables, [](const std::string&) {})) + " = " +
                   value(*rule_.result) + (items.empty() ? "" : " when " + body);
        }
        if (rule_.gives_outcome) {
            return documentation_text(rule_.documentation) + "outcome " + template_text(rule_.label, variables()) +
                   " " + body;
        }
        return documentation_text(rule_.documentation) + text::role_words.word(rule_.role) + " " +
               text::spell(rule_.name) + parameters + options() + " " + body;
    }

private:
    struct Use {
        std::string name;
        std::string stand_in;  ///< A field or constant that is written instead of the variable.
        bool is_declared = false;
        bool is_read = false;  ///< Its own level has read the field for certain.
        bool is_mandatory = false;
        const Level* home = nullptr;
        std::optional<VariableId> type_variable;
    };

    std::string name(VariableId id) {
        const bool is_label = rule_.variables[id].kind == Variable::Kind::label;
        if (uses_[id].name.empty()) {
            uses_[id].name = names_.after(is_label && planner_.hint(id).empty() ? "label" : planner_.hint(id));
        }
        return (is_label ? "$" : "") + text::spell(uses_[id].name, text::NameUse::variable);
    }

    VariableText variables() {
        return [this](VariableId id, bool is_certain) {
            Use& use = uses_[id];
            use.is_read =
                use.is_read || ((is_certain || use.is_mandatory) && !around_.empty() && use.home == around_.back());
            return use.stand_in.empty() ? name(id) : use.stand_in;
        };
    }

    std::string value(const Expression& expression, text::Precedence context = text::Precedence::conditional) {
        return expression_text(expression, variables(), context);
    }

    [[nodiscard]] bool is_anonymous(VariableId id, int mentions_here) const {
        return rule_.variables[id].name.empty() && planner_.mentions(id) <= mentions_here;
    }

    /// The variable, with its type if this is its first appearance.
    std::string end(VariableId id, int mentions_here = 1, bool is_wildcard_allowed = false) {
        Use& use = uses_[id];
        if (std::exchange(use.is_declared, true)) {
            return variables()(id, true);
        }
        const std::string type = use.type_variable ? name(*use.type_variable) : type_text(rule_.variables[id]);
        if (!is_anonymous(id, mentions_here)) {
            return name(id) + ": " + type;
        }
        return type == "node" && is_wildcard_allowed ? "_" : ":" + type;
    }

    std::string parameter_list() {
        Items items;
        for (const auto& [id, direction] : rule_.parameters) {
            const bool is_created = std::ranges::count(rule_.top.created_nodes, id, &CreatedNode::variable) > 0;
            const std::string prefix =
                direction == Direction::in_or_out || rule_.result ? "" : (direction == Direction::in ? "in " : "out ");
            const bool is_typed_later = is_created || rule_.variables[id].kind == Variable::Kind::label;
            items.push_back((is_created ? "out " : prefix) + (is_typed_later ? name(id) : end(id)));
        }
        return items.empty() ? "" : "(" + joined(items, ", ") + ")";
    }

    std::string options() {
        Items anchors;
        for (const VariableId anchor : rule_.anchors) {
            anchors.push_back(name(anchor));
        }
        std::string text = rule_.label.empty() ? "" : " " + template_text(rule_.label, variables());
        text += rule_.owner ? " by " + variables()(*rule_.owner, false) : "";
        text += rule_.output.empty() ? "" : " prints " + template_text(rule_.output, variables());
        text += rule_.priority == 0 ? "" : " priority " + std::to_string(rule_.priority);
        text += rule_.is_observable ? " observable" : "";
        text += rule_.injective ? " injective" : "";
        text += rule_.forbids_dangling ? " no_dangling" : "";
        text += anchors.empty() ? "" : " anchor " + joined(anchors, ", ");
        const bool has_policy = rule_.policy != Policy::stop && rule_.role != Role::step;
        text += has_policy ? " policy " + text::policy_words.word(rule_.policy) : "";
        return text + (rule_.only_when_stuck ? " when stuck" : "");
    }

    [[nodiscard]] Link link_of(const Edge& edge) const {
        const Expression& target = edge.target.value();
        const bool is_node =
            target.kind == Expression::Kind::variable && rule_.variables[target.variable].kind == Variable::Kind::node;
        return {edge.source, is_node ? target.variable : Link::nowhere};
    }

    Items edge_chains(const EdgeList& edges, bool is_matched) {
        std::vector<Link> links(edges.size());
        std::ranges::transform(edges, links.begin(), [&](const Edge* edge) { return link_of(*edge); });
        Items items;
        for (const std::vector<std::size_t>& chain : chains_of(links)) {
            std::string text = end(links[chain.front()].source, 1, is_matched);
            for (const std::size_t index : chain) {
                const Expression& target = edges[index]->target.value();
                text += " -" + label_text(edges[index]->label, variables()) + "-> ";
                text += target.kind == Expression::Kind::variable ? end(target.variable, 1, is_matched)
                                                                  : value(target, text::Precedence::bit_or);
            }
            items.push_back(std::move(text));
        }
        return items;
    }

    std::string field_text(const Edge& edge) { return name(edge.source) + "." + text::spell(edge.label.names.front()); }

    /// A flag or a type test.
    std::string mark(const Edge& edge) {
        const EdgeType* field = planner_.field(edge.source, edge.label);
        if (field != nullptr && std::holds_alternative<Flag>(field->target)) {
            return field_text(edge);
        }
        return name(edge.source) + (edge.label.kind == LabelKind::flag ? " is ?" : " is ") +
               label_text(edge.label, variables());
    }

    Items marks(const EdgeList& edges) {
        Items items;
        for (const Edge* edge : edges) {
            items.push_back(mark(*edge));
        }
        return items;
    }

    /// The edges that the plan leaves as they are: arrows, or else flags and types.
    static EdgeList plain_edges(const std::vector<Edge>& edges, const LevelPlan& plan, bool erased, bool arrows) {
        EdgeList result;
        for (const Edge& edge : edges) {
            if (edge.erased == erased && edge.target.has_value() == arrows && !plan.sugared.contains(&edge)) {
                result.push_back(&edge);
            }
        }
        return result;
    }

    static std::map<VariableId, int> ends_of(const EdgeList& edges) {
        std::map<VariableId, int> ends;
        for (const Edge* edge : edges) {
            ++ends[edge->source];
            if (edge->target.value().kind == Expression::Kind::variable) {
                ++ends[edge->target.value().variable];
            }
        }
        return ends;
    }

    /// Puts the anonymous ones last, as reading does.
    void order_declarations(std::vector<VariableId>& ids, const std::function<int(VariableId)>& mentions_here) const {
        std::stable_partition(ids.begin(), ids.end(),
                              [&](VariableId id) { return !is_anonymous(id, mentions_here(id)); });
    }

    /// The variables that no arrow will declare before they are needed.
    Items lone_declarations(const Level& level, const LevelPlan& plan) {
        std::map<VariableId, int> in_arrows = ends_of(plain_edges(level.edges, plan, false, true));
        for (const PathEdge& path : level.paths) {
            in_arrows.insert({{path.source, 1}, {path.target, 1}});
        }
        std::map<VariableId, int> in_deletions = ends_of(plain_edges(level.edges, plan, true, true));
        for (const VariableId node : level.erased_nodes) {
            ++in_deletions[node];
        }
        for (const auto& [id, count] : ends_of(plain_edges(level.created_edges, plan, false, true))) {
            in_deletions[id] += in_deletions.contains(id) ? count : 0;
        }
        std::vector<VariableId> lone;
        std::ranges::copy_if(level.variables, std::back_inserter(lone), [&](VariableId id) {
            const bool waits_for_deletion = in_deletions[id] > 0 && in_deletions[id] == planner_.mentions(id);
            return !uses_[id].is_declared && !in_arrows.contains(id) && !waits_for_deletion;
        });
        order_declarations(lone, [](VariableId) { return 0; });
        Items items;
        for (const VariableId id : lone) {
            items.push_back(end(id, 0));
        }
        return items;
    }

    void prepare(const Level& level, const LevelPlan& plan) {
        for (const VariableId id : level.variables) {
            uses_[id].home = &level;
            uses_[id].is_declared = uses_[id].is_declared || rule_.variables[id].kind == Variable::Kind::label;
        }
        for (const CreatedNode& node : level.created_nodes) {
            uses_[node.variable].type_variable = node.type_variable;
        }
        for (const FieldEdge& field : plan.fields) {
            if (field.variable) {
                uses_[*field.variable].stand_in =
                    field.constant ? to_literal(*field.constant) : field_text(*field.edge);
                uses_[*field.variable].is_declared = true;
                uses_[*field.variable].is_mandatory = field.is_mandatory;
            }
        }
        for (const auto& [round, id, definition] : plan.lets) {
            uses_[id].is_declared = true;
        }
    }

    Items shape(const Level& level, const LevelPlan& plan) {
        Items items = lone_declarations(level, plan);
        append(items, edge_chains(plain_edges(level.edges, plan, false, true), true));
        for (const PathEdge& path : level.paths) {
            std::string text = end(path.source, 1, true);
            text += " -" + path_text(path.path, variables()) + "-> ";
            items.push_back(text + end(path.target, 1, true));
        }
        return items;
    }

    Items tests(const LevelPlan& plan) {
        std::vector<std::pair<int, std::string>> lets;
        for (const auto& [round, id, definition] : plan.lets) {
            lets.emplace_back(round, "let " + name(id) + " = " + value(*definition));
        }
        std::ranges::sort(lets);
        Items items;
        for (const auto& [round, text] : lets) {
            items.push_back(text);
        }
        for (const Expression* test : plan.tests) {
            const std::string text = value(*test);
            items.push_back(text.starts_with('-') ? "(" + text + ")" : text);
        }
        return items;
    }

    Items assignments(const LevelPlan& plan) {
        Items items;
        for (const FieldEdge& field : plan.fields) {
            if (field.replacement != nullptr) {
                items.push_back(field_text(*field.edge) + " := " + value(field.replacement->target.value()));
            }
        }
        return sorted(std::move(items));
    }

    Items deletions(const Level& level, const LevelPlan& plan) {
        Items items = edge_chains(plain_edges(level.edges, plan, true, true), true);
        Items fields = marks(plain_edges(level.edges, plan, true, false));
        for (const FieldEdge& field : plan.fields) {
            if (field.edge->erased && field.replacement == nullptr) {
                fields.push_back(field_text(*field.edge));
            }
        }
        append(items, sorted(std::move(fields)));
        for (const VariableId node : level.erased_nodes) {
            items.push_back(end(node));
        }
        return items;
    }

    Items creations(const Level& level, const LevelPlan& plan) {
        std::map<VariableId, Items> initialisers;
        std::vector<VariableId> nodes;
        for (const CreatedNode& node : level.created_nodes) {
            initialisers[node.variable];
            nodes.push_back(node.variable);
        }
        EdgeList arrows;
        EdgeList flags;
        for (const Edge& edge : level.created_edges) {
            if (initialisers.contains(edge.source) && edge.label.is_plain() && edge.label.kind != LabelKind::type &&
                (!edge.target || link_of(edge).target == Link::nowhere)) {
                initialisers[edge.source].push_back(text::spell(edge.label.names.front(), text::NameUse::variable) +
                                                    (edge.target ? " = " + value(*edge.target) : ""));
            } else if (!plan.sugared.contains(&edge)) {
                (edge.target ? arrows : flags).push_back(&edge);
            }
        }
        const std::map<VariableId, int> in_arrows = ends_of(arrows);
        const auto field_count = [&](VariableId id) { return static_cast<int>(initialisers[id].size()); };
        std::erase_if(nodes, [&](VariableId id) { return field_count(id) == 0 && in_arrows.contains(id); });
        order_declarations(nodes, field_count);
        Items items;
        for (const VariableId id : nodes) {
            items.push_back(end(id, field_count(id)) +
                            (field_count(id) == 0 ? "" : " " + braced(initialisers[id], ", ")));
        }
        append(items, edge_chains(arrows, false));
        append(items, sorted(marks(flags)));
        return items;
    }

    Items effects(const Level& level, const LevelPlan& plan) {
        Items items = assignments(plan);
        append(items, deletions(level, plan), "- ");
        append(items, creations(level, plan), "+ ");
        for (const Merger& merger : level.mergers) {
            items.push_back("merge " + name(merger.from) + " into " + name(merger.into));
        }
        for (const Aggregate& fold : level.aggregates) {
            const bool counts = fold.op == Operator::add && value(fold.operand) == "1";
            items.push_back("collect " + name(fold.result) + " = " +
                            (counts ? "count" : text::fold_words.word(fold.op) + "(" + value(fold.operand) + ")"));
        }
        return items;
    }

    /// Flags, types, constant attributes, and the fields that nothing else would make the level ask for.
    Items properties(const Level& level, const LevelPlan& plan, const std::set<const FieldEdge*>& unread) {
        Items items = marks(plain_edges(level.edges, plan, false, false));
        for (const FieldEdge& field : plan.fields) {
            const std::string text = field_text(*field.edge);
            if (field.constant) {
                items.push_back(field.constant == Value(true) ? text : text + " == " + to_literal(*field.constant));
            } else if (unread.contains(&field) || (!field.edge->erased && !uses_[field.variable.value()].is_read)) {
                items.push_back(text + " != none");
            }
        }
        return sorted(std::move(items));
    }

    Items clauses(const Level& level) {
        const LevelPlan plan = planner_.plan(level, around_);
        around_.push_back(&level);
        prepare(level, plan);
        Items items = shape(level, plan);
        Items conditions = tests(plan);
        std::set<const FieldEdge*> unread;
        for (const FieldEdge& field : plan.fields) {
            if (field.is_optional && field.replacement != nullptr && field.variable &&
                !uses_[*field.variable].is_read) {
                unread.insert(&field);
            }
        }
        Items changes = effects(level, plan);
        append(items, properties(level, plan, unread));
        append(items, std::move(conditions));
        append(items, inner_levels(level, true));
        append(items, std::move(changes));
        append(items, inner_levels(level, false));
        around_.pop_back();
        return items;
    }

    Items inner_levels(const Level& level, bool negative) {
        Items items;
        for (const Level& child : level.children) {
            if ((child.quantifier == Quantifier::none) == negative) {
                items.push_back(level_text(child));
            }
        }
        return items;
    }

    std::string block(const Level& level) {
        const std::string name = level.name == "count" ? "`count`" : text::spell(level.name, text::NameUse::variable);
        return (level.name.empty() ? "" : name + " ") + braced(clauses(level));
    }

    /// The flag that is all there is to the level, if any.
    [[nodiscard]] static const Edge* lone_flag(const Level& level) {
        const bool is_lone = level.edges.size() == 1 && level.name.empty() && level.variables.empty() &&
                             level.paths.empty() && level.tests.empty() && level.children.empty();
        return is_lone && !level.edges.front().target ? level.edges.data() : nullptr;
    }

    std::string level_text(const Level& level) {
        if (const Edge* flag = lone_flag(level); flag != nullptr && level.quantifier == Quantifier::none) {
            return "not " + mark(*flag);
        }
        if (level.quantifier != Quantifier::any_of) {
            return text::quantifier_words.word(level.quantifier) + " " + block(level);
        }
        Items alternatives;
        for (const Level& child : level.children) {
            alternatives.push_back(child.quantifier == Quantifier::exists ? block(child) : braced({level_text(child)}));
        }
        return alternatives.empty() ? "exists { false }" : "either " + joined(alternatives, " or ");
    }

    const Rule& rule_;
    RulePlanner planner_;
    Names names_;
    std::vector<Use> uses_;
    std::vector<const Level*> around_;
};

}  // namespace

std::string rule_text(const Rule& rule, const Fields& fields) {
    return RulePrinter(with_plain_comparisons(rule), fields).run();
}

}  // namespace graft::print
