#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "gxl/read/graphs/typing.hpp"
#include "gxl/read/rules/rule_stages.hpp"

namespace graft::groove {

namespace {

class RuleTypeChecker {
public:
    RuleTypeChecker(const RuleGraph& graph, const Typing& typing, Diagnostics& problems)
        : graph_(graph), typing_(typing), problems_(problems), nodes_(graph.nodes.size()) {}

    /// Each phase relies on those before.
    void check() {
        const std::size_t known = problems_.count();
        for_each_edge(true, &RuleTypeChecker::add_own_type);
        for (int round = 0; round < 2 && problems_.count() == known; ++round) {
            for_each_edge(true, &RuleTypeChecker::narrow_by_variable);
        }
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            const RuleNode& node = graph_.nodes[index];
            if (node.kind == RuleNode::Kind::value) {
                nodes_[index] = {node.sort, Ends{node.sort}};
            } else if (node.kind == RuleNode::Kind::plain) {
                graph_.source->check(problems_, *node.origin, [&] { settle(nodes_[index]); });
            }
        }
        if (problems_.count() == known) {
            for_each_edge(false, &RuleTypeChecker::check_edge);
            for_each_edge(false, &RuleTypeChecker::check_created_variable);
        }
    }

private:
    struct NodeTypes {
        std::optional<EdgeEnd> declared;
        std::optional<Ends> possible;
        std::optional<VariableId> variable;
    };

    /// Whether the label gives a node its type, rather than testing it further on.
    [[nodiscard]] bool is_own_type(const RuleEdge& edge) const {
        const RuleNode& node = graph_.nodes[edge.source];
        return edge.label.is_type() && edge.use == node.use && edge.level == node.level;
    }

    template <typename Action>
    void for_each_edge(bool own_types, Action action) {
        for (const RuleEdge& edge : graph_.edges) {
            if (is_own_type(edge) == own_types) {
                graph_.source->check(problems_, *edge.origin, [&] { (this->*action)(edge); });
            }
        }
    }

    [[nodiscard]] bool is_below(const EdgeEnd& type, const EdgeEnd& supertype) const {
        return typing_.is_subtype(std::get<std::string>(type), std::get<std::string>(supertype));
    }

    void add_own_type(const RuleEdge& edge) {
        NodeTypes& node = nodes_[edge.source];
        const LabelPattern& label = edge.label.path.label;
        if (label.is_plain()) {
            const std::string& name = label.names.front();
            node.possible = node.possible.value_or(ends_below(typing_, name));
            if (node.declared) {
                throw Malformed("the node already has a type");
            }
            node.declared = name;
            if (typing_.require_type(name).is_abstract && is_created(edge.use)) {
                throw Malformed(fmt::format("type {} is abstract, so it cannot be created", name));
            }
        } else if (!node.possible) {
            const std::vector<std::string> all = typing_.type_names();
            node.possible = Ends(all.begin(), all.end());
        }
        node.variable = label.variable ? label.variable : node.variable;
        node.possible = passing(typing_, *node.possible, label);
        if (edge.label.sharp) {
            std::erase_if(*node.possible, [&](const EdgeEnd& type) { return type != node.declared; });
        }
        if (node.possible->empty()) {
            throw Malformed("no type fits all the node's type labels");
        }
    }

    /// Nodes that share a type variable have the same type.
    void narrow_by_variable(const RuleEdge& edge) {
        const std::optional<VariableId>& variable = edge.label.path.label.variable;
        const bool binds = is_matched(edge.use);
        if (!variable || (!binds && !variable_types_.contains(*variable))) {
            return;
        }
        Ends& own = *nodes_[edge.source].possible;
        auto& [level, shared] = variable_types_.emplace(*variable, std::pair(edge.level, own)).first->second;
        if (!graph_.encloses(level, edge.level)) {
            return;
        }
        std::erase_if(own, [&types = shared](const EdgeEnd& type) { return !types.contains(type); });
        if (own.empty()) {
            throw Malformed("no type fits all the uses of the variable");
        }
        if (binds && level == edge.level) {
            shared = own;
        }
    }

    /// A node with only wildcards has the type that covers all it may match.
    void settle(NodeTypes& node) const {
        if (!node.possible) {
            throw Malformed("it has no type");
        }
        if (node.declared || node.possible->empty()) {
            return;
        }
        EdgeEnd top = *node.possible->begin();
        for (const EdgeEnd& type : *node.possible) {
            top = is_below(top, type) ? type : top;
        }
        if (!std::ranges::all_of(*node.possible, [&](const EdgeEnd& type) { return is_below(type, top); })) {
            throw Malformed("none of the types that it may have covers the others; add a type label");
        }
        node.declared = top;
    }

    [[nodiscard]] EdgeEnd end_of(const RuleEdge& edge) const {
        return edge.label.path.label.kind == LabelKind::flag ? Flag{} : *nodes_[edge.target].declared;
    }

    void require_edge(const RuleEdge& edge, const std::string& label) const {
        typing_.require_edge(std::get<std::string>(*nodes_[edge.source].declared), label, end_of(edge),
                             is_created(edge.use));
    }

    void check_edge(const RuleEdge& edge) {
        const LabelPattern& label = edge.label.path.label;
        if (edge.is_merger()) {
            check_merger(edge);
        } else if (edge.label.is_type() &&
                   (is_created(edge.use) || (edge.use == Use::eraser && graph_.nodes[edge.source].use != edge.use))) {
            throw Malformed("a rule cannot change a node's type");
        } else if (edge.label.is_single() && label.is_plain() && label.kind != LabelKind::type) {
            require_edge(edge, label.names.front());
        } else {
            for_each_label(edge.label.path, [&](const LabelPattern& part) { require_known(part); });
            if (!may_connect(typing_, ends_below(typing_, *nodes_[edge.source].declared), edge.label.path,
                             ends_below(typing_, *nodes_[edge.target].declared))) {
                throw Malformed("the type graph allows no such path between these nodes");
            }
        }
    }

    void require_known(const LabelPattern& label) const {
        if (label.is_plain() && label.kind == LabelKind::type) {
            typing_.require_type(label.names.front());
        } else if (label.is_plain() && typing_.fields(label.names.front()).empty()) {
            throw Malformed(fmt::format("no type has an edge or flag '{}'", label.names.front()));
        }
    }

    /// Every label that the declared types allow the variable must be fit to be created.
    void check_created_variable(const RuleEdge& created) const {
        const LabelPattern& label = created.label.path.label;
        if (!is_created(created.use) || !label.variable || label.kind == LabelKind::type) {
            return;
        }
        std::vector<const RuleEdge*> binders;
        for (const RuleEdge& edge : graph_.edges) {
            if (is_matched(edge.use) && edge.label.is_single() && edge.label.path.label.variable == label.variable &&
                graph_.encloses(edge.level, created.level)) {
                binders.push_back(&edge);
            }
        }
        for (const EdgeType& type : typing_.graph().edges) {
            const auto may_bind = [&](const RuleEdge* binder) {
                const LabelPattern& guard = binder->label.path.label;
                return (std::ranges::count(guard.names, type.label) > 0) != guard.negated &&
                       is_below(*nodes_[binder->source].declared, type.source) && typing_.admits(type, end_of(*binder));
            };
            if (!binders.empty() && std::ranges::all_of(binders, may_bind)) {
                require_edge(created, type.label);
            }
        }
    }

    /// Whether, of any two of the nodes' types, one is the more specific.
    [[nodiscard]] bool are_ordered(const NodeTypes& one, const NodeTypes& other) const {
        if (one.variable && one.variable == other.variable) {
            return true;
        }
        return std::ranges::all_of(*one.possible, [&](const EdgeEnd& left) {
            return std::ranges::all_of(
                *other.possible, [&](const EdgeEnd& right) { return is_below(left, right) || is_below(right, left); });
        });
    }

    [[nodiscard]] bool may_coincide(VariableId one, VariableId other) const {
        const auto separates = [&](const RuleEdge& edge) {
            return edge.label.path.kind == Path::Kind::empty && edge.label.negated != (edge.use == Use::embargo) &&
                   std::minmax(edge.source, edge.target) == std::minmax(one, other);
        };
        return !graph_.is_injective && ends_meet(*nodes_[one].possible, *nodes_[other].possible) &&
               std::ranges::none_of(graph_.edges, separates);
    }

    [[nodiscard]] bool is_repeated(LevelId level) const {
        return level != 0 &&
               (is_universal(graph_.levels[level].quantifier) || is_repeated(graph_.levels[level].parent));
    }

    /// The merged node must have one most specific type.
    void check_merger(const RuleEdge& merger) {
        const NodeTypes& target = nodes_[merger.target];
        for (const EdgeEnd& type : *nodes_[merger.source].possible) {
            if (!std::ranges::all_of(*target.possible, [&](const EdgeEnd& into) { return is_below(into, type); })) {
                throw Malformed(fmt::format("the merged node may have type {}, which the node it joins may lack",
                                            std::get<std::string>(type)));
            }
        }
        const auto clashes = [&](const RuleEdge* other) {
            return other->level == merger.level && other->target != merger.target &&
                   !are_ordered(nodes_[other->target], target) && may_coincide(other->source, merger.source);
        };
        if ((is_repeated(graph_.nodes[merger.target].level) && !are_ordered(target, target)) ||
            std::ranges::any_of(mergers_, clashes)) {
            throw Malformed("it may merge nodes of unrelated types");
        }
        mergers_.push_back(&merger);
    }

    const RuleGraph& graph_;
    const Typing& typing_;
    Diagnostics& problems_;
    std::vector<NodeTypes> nodes_;
    std::map<VariableId, std::pair<LevelId, Ends>> variable_types_;
    std::vector<const RuleEdge*> mergers_;
};

}  // namespace

void check_rule_types(const RuleGraph& graph, const Typing& typing, Diagnostics& problems) {
    RuleTypeChecker(graph, typing, problems).check();
}

}  // namespace graft::groove
