#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "graft/gxl/read/rule_stages.hpp"
#include "graft/gxl/read/typing.hpp"

namespace graft::groove {

namespace {

/// The types and sorts that a node may have.
using Ends = std::set<EdgeEnd>;

bool ends_meet(const Ends& one, const Ends& other) {
    return std::ranges::any_of(one, [&](const EdgeEnd& end) { return other.contains(end); });
}

class RuleTypeChecker {
public:
    RuleTypeChecker(const RuleGraph& graph, const Typing& typing, Diagnostics& problems)
        : graph_(graph), typing_(typing), types_(typing.graph()), problems_(problems), nodes_(graph.nodes.size()) {}

    void check() {
        const std::size_t known = problems_.count();
        for_each_edge(true, &RuleTypeChecker::add_own_type);
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            const RuleNode& node = graph_.nodes[index];
            if (node.kind == RuleNode::Kind::value) {
                nodes_[index] = {node.sort, Ends{node.sort}};
            } else if (node.kind == RuleNode::Kind::plain && !nodes_[index].possible) {
                graph_.source->report(problems_, *node.origin, "it has no type");
            }
        }
        if (problems_.count() == known) {
            narrow_by_variables();
            for_each_edge(false, &RuleTypeChecker::check_edge);
        }
    }

private:
    struct NodeTypes {
        std::optional<EdgeEnd> declared;
        std::optional<Ends> possible;
    };

    /// Whether the label gives a node its type, rather than testing it further on.
    [[nodiscard]] bool is_own_type(const RuleEdge& edge) const {
        const RuleNode& node = graph_.nodes[edge.source];
        return edge.label.is_type() && edge.use == node.use && edge.level == node.level;
    }

    void for_each_edge(bool own_types, void (RuleTypeChecker::*action)(const RuleEdge&)) {
        for (const RuleEdge& edge : graph_.edges) {
            if (is_own_type(edge) == own_types) {
                graph_.source->check(problems_, *edge.origin, [&] { (this->*action)(edge); });
            }
        }
    }

    [[nodiscard]] Ends below(const EdgeEnd& end) const {
        const auto* type = std::get_if<std::string>(&end);
        return type == nullptr ? Ends{end} : Ends(typing_.subtypes(*type).begin(), typing_.subtypes(*type).end());
    }

    [[nodiscard]] Ends filtered(Ends ends, const LabelPattern& types) const {
        std::erase_if(ends, [&](const EdgeEnd& end) {
            const auto* type = std::get_if<std::string>(&end);
            const auto is_above = [&](const std::string& name) { return typing_.is_subtype(*type, name); };
            return type == nullptr || std::ranges::any_of(types.names, is_above) == types.negated;
        });
        return ends;
    }

    void add_own_type(const RuleEdge& edge) {
        NodeTypes& node = nodes_[edge.source];
        const LabelPattern& label = edge.label.path.label;
        if (label.is_plain()) {
            const Ends named = edge.label.sharp ? Ends{label.names.front()} : below(label.names.front());
            node.possible = node.possible.value_or(named);
            const NodeType& type = typing_.require_type(label.names.front());
            if (node.declared) {
                throw Malformed("the node already has a type");
            }
            if (type.is_abstract && is_created(edge.use)) {
                throw Malformed(fmt::format("type {} is abstract, so it cannot be created", type.name));
            }
            node.declared = type.name;
        } else if (!node.possible) {
            const std::vector<std::string> all = typing_.type_names();
            node.possible = Ends(all.begin(), all.end());
        }
        node.possible = filtered(*node.possible, label);
        if (node.possible->empty()) {
            throw Malformed("no type fits all the node's type labels");
        }
    }

    /// Nodes that share a type variable have the same type.
    void narrow_by_variables() {
        std::map<VariableId, Ends> shared;
        for (const bool is_second_pass : {false, true}) {
            for (const RuleEdge& edge : graph_.edges) {
                const std::optional<VariableId>& variable = edge.label.path.label.variable;
                if (!is_own_type(edge) || !variable || (!is_matched(edge.use) && !is_second_pass)) {
                    continue;
                }
                Ends& own = *nodes_[edge.source].possible;
                Ends& common = shared.emplace(*variable, own).first->second;
                std::erase_if(own, [&](const EdgeEnd& end) { return !common.contains(end); });
                if (is_created(edge.use) && own != common) {
                    graph_.source->report(problems_, *edge.origin,
                                          "the variable may hold a type that is ruled out here");
                } else if (own.empty()) {
                    graph_.source->report(problems_, *edge.origin, "no type fits all the uses of the variable");
                } else if (edge.level == 0 && is_matched(edge.use)) {
                    common = own;
                }
            }
        }
    }

    void check_edge(const RuleEdge& edge) {
        const LabelPattern& label = edge.label.path.label;
        const NodeTypes& source = nodes_[edge.source];
        const NodeTypes& target = nodes_[edge.target];
        if (edge.is_merger()) {
            check_merger(source, target);
        } else if (edge.label.is_type() && (is_created(edge.use) || changes_kept_node(edge))) {
            throw Malformed("a rule cannot change a node's type");
        } else if (edge.label.is_single() && label.is_plain() && label.kind != LabelKind::type && source.declared &&
                   target.declared) {
            typing_.require_edge(std::get<std::string>(*source.declared), label.names.front(),
                                 label.kind == LabelKind::flag ? Flag{} : *target.declared, is_created(edge.use));
        } else if (!can_join(edge)) {
            throw Malformed("the type graph allows no such path between these nodes");
        }
    }

    [[nodiscard]] bool changes_kept_node(const RuleEdge& edge) const {
        return edge.use == Use::eraser && graph_.nodes[edge.source].use != Use::eraser;
    }

    void check_merger(const NodeTypes& source, const NodeTypes& target) const {
        for (const EdgeEnd& from : *source.possible) {
            const auto is_below = [&](const EdgeEnd& into) {
                return typing_.is_subtype(std::get<std::string>(into), std::get<std::string>(from));
            };
            if (!std::ranges::all_of(*target.possible, is_below)) {
                throw Malformed(fmt::format("the merged node may have type {}, which the node it joins may lack",
                                            std::get<std::string>(from)));
            }
        }
    }

    [[nodiscard]] bool can_join(const RuleEdge& edge) const {
        for_each_label(edge.label.path, [&](const LabelPattern& label) {
            if (label.is_plain() && label.kind == LabelKind::type) {
                typing_.require_type(label.names.front());
            } else if (label.is_plain() && typing_.fields(label.names.front()).empty()) {
                throw Malformed(fmt::format("no type has an edge or flag '{}'", label.names.front()));
            }
        });
        return ends_meet(follow(edge.label.path, *nodes_[edge.source].possible, false), *nodes_[edge.target].possible);
    }

    [[nodiscard]] Ends follow_label(const LabelPattern& label, const Ends& from, bool backwards) const {
        if (label.kind == LabelKind::type) {
            return filtered(from, label);
        }
        Ends reached;
        const auto step = [&](const EdgeType& type) {
            const bool is_flag = std::holds_alternative<Flag>(type.target);
            if (is_flag != (label.kind == LabelKind::flag)) {
                return;
            }
            const EdgeEnd source = type.source;
            if (is_flag) {
                reached.merge(filtered(from, LabelPattern::named(LabelKind::type, type.source)));
            } else if (ends_meet(below(backwards ? type.target : source), from)) {
                reached.merge(below(backwards ? source : type.target));
            }
        };
        for (const std::string& name : label.negated ? std::vector<std::string>() : label.names) {
            std::ranges::for_each(typing_.fields(name), [&](const EdgeType* type) { step(*type); });
        }
        for (std::size_t index = 0; label.negated && index < types_.edges.size(); ++index) {
            if (std::ranges::count(label.names, types_.edges[index].label) == 0) {
                step(types_.edges[index]);
            }
        }
        return reached;
    }

    /// Inside a repetition, any type may be reached. That keeps the check linear, and it only misses some errors.
    [[nodiscard]] Ends everything() const {
        Ends all{Sort::boolean, Sort::integer, Sort::real, Sort::string};
        for (const NodeType& type : types_.nodes) {
            all.insert(type.name);
        }
        return all;
    }

    [[nodiscard]] Ends follow(const Path& path, Ends from, bool backwards) const {
        Ends reached;
        switch (path.kind) {
            case Path::Kind::empty:
                return from;
            case Path::Kind::label:
                return follow_label(path.label, from, backwards);
            case Path::Kind::inverse:
                return follow(path.operands.front(), std::move(from), !backwards);
            case Path::Kind::sequence:
                for (std::size_t i = 0; i < path.operands.size(); ++i) {
                    from = follow(path.operands[backwards ? path.operands.size() - 1 - i : i], from, backwards);
                }
                return from;
            case Path::Kind::choice:
                for (const Path& operand : path.operands) {
                    reached.merge(follow(operand, from, backwards));
                }
                return reached;
            default:
                reached = follow(path.operands.front(), everything(), backwards);
                reached.merge(path.kind == Path::Kind::star ? std::move(from) : Ends());
                return reached;
        }
    }

    const RuleGraph& graph_;
    const Typing& typing_;
    const TypeGraph& types_;
    Diagnostics& problems_;
    std::vector<NodeTypes> nodes_;
};

}  // namespace

void check_rule_types(const RuleGraph& graph, const Typing& typing, Diagnostics& problems) {
    RuleTypeChecker(graph, typing, problems).check();
}

}  // namespace graft::groove
