#include "gxl/read/rules/rule_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "gxl/read/labels/signatures.hpp"
#include "gxl/read/labels/text.hpp"
#include "gxl/read/rules/rule_stages.hpp"

namespace graft::groove {

namespace {

using NodeKind = RuleNode::Kind;

/// `int:add` is an operator and `del:int:x` a field; any other `int:...` gives its node a value.
bool is_sort_on_edge(const AspectLabel& label) {
    const bool is_field = label.use && is_identifier(label.text) && label.text != "true" && label.text != "false";
    return is_field || find_signature(label.sort, label.text) != nullptr;
}

bool describes_node(const AspectLabel& label) {
    switch (label.aspect) {
        case Aspect::none:
        case Aspect::remark:
            return label.text.empty();
        case Aspect::sort:
            return !is_sort_on_edge(label);
        case Aspect::id:
        case Aspect::colour:
        case Aspect::product:
        case Aspect::parameter:
        case Aspect::parameter_in:
        case Aspect::parameter_out:
        case Aspect::parameter_ask:
            return true;
        default:
            return false;
    }
}

/// Works out what each node is and on which level it lies, and leaves the edges to `add_rule_edges`.
class RuleNodeReader {
public:
    RuleNodeReader(const GxlGraph& source, Diagnostics& problems)
        : source_(source), problems_(problems), uses_(source.nodes.size()), enclosing_(source.nodes.size()) {
        graph_.source = &source;
        for (const GxlNode& node : source.nodes) {
            graph_.add_node({.origin = &node});
        }
    }

    std::optional<RuleGraph> read(const Typing& typing) {
        std::vector<DataLabel> edges = read_labels();
        std::erase_if(edges, [&](const DataLabel& edge) {
            bool is_done = true;
            source_.check(problems_, *edge.origin, [&] { is_done = read_structure(edge); });
            return is_done;
        });
        nest_levels();
        check_nodes();
        order_parameters();
        if (!nesting_is_sound_) {
            return std::nullopt;
        }
        add_rule_edges(graph_, edges, typing, problems_);
        return std::move(graph_);
    }

private:
    /// Applies the labels of nodes, and returns the others.
    std::vector<DataLabel> read_labels() {
        std::vector<bool> is_remark(source_.nodes.size());
        for (const GxlEdge& edge : source_.edges) {
            if (edge.label == "rem:") {
                is_remark[edge.source] = true;
                graph_.nodes[edge.source].kind = NodeKind::remark;
            }
        }
        std::vector<DataLabel> edges;
        std::set<std::tuple<VariableId, VariableId, std::string_view>> seen;
        for (const GxlEdge& edge : source_.edges) {
            if (!seen.emplace(edge.source, edge.target, edge.label).second) {
                continue;
            }
            if (is_remark[edge.source] || is_remark[edge.target] || edge.label.starts_with("rem:")) {
                add_remark(edge);
                continue;
            }
            source_.check(problems_, edge, [&] {
                const DataLabel parsed{.label = parse_aspects(edge.label, GraphKind::rule), .origin = &edge};
                if (describes_node(parsed.label)) {
                    describe_node(parsed);
                } else {
                    edges.push_back(parsed);
                }
            });
        }
        return edges;
    }

    void add_remark(const GxlEdge& edge) {
        std::string_view text = edge.label;
        text.remove_prefix(text.starts_with("rem:") ? 4 : 0);
        text = trimmed(text.substr(text.starts_with(':') ? 1 : 0));
        if (edge.source == edge.target && !text.empty()) {
            graph_.remarks.emplace_back(text);
        }
    }

    static void become(RuleNode& node, NodeKind kind) {
        if (node.kind != NodeKind::plain && node.kind != kind) {
            throw Malformed("a node is only one of a value, a product and a quantifier");
        }
        node.kind = kind;
    }

    void describe_node(const DataLabel& parsed) {
        const AspectLabel& label = parsed.label;
        const VariableId index = parsed.origin->source;
        RuleNode& node = graph_.nodes[index];
        if (label.use) {
            if (!label.level.empty()) {
                throw Malformed("a node gets its level from an '@' edge");
            }
            if (uses_[index] && uses_[index] != label.use) {
                throw Malformed(fmt::format("the node is already '{}:'", prefix_of(node.use)));
            }
            uses_[index] = node.use = *label.use;
        }
        if (label.quantifier) {
            open_level(index, label);
        }
        switch (label.aspect) {
            case Aspect::sort:
                describe_value(node, parsed);
                break;
            case Aspect::id:
                name_node(index, label.text);
                break;
            case Aspect::product:
                become(node, NodeKind::product);
                break;
            case Aspect::colour:
                node.is_anchor = graph_.has_unseen_effect = true;
                break;
            case Aspect::none:
            case Aspect::remark:
                break;
            default:
                add_parameter(parsed);
        }
    }

    void describe_value(RuleNode& node, const DataLabel& parsed) {
        if (node.kind == NodeKind::value && node.sort != parsed.label.sort) {
            throw Malformed(fmt::format("the node is already of sort {}", name_of(node.sort)));
        }
        become(node, NodeKind::value);
        node.sort = parsed.label.sort;
        if (!parsed.label.text.empty()) {
            graph_.node_values.push_back(parsed);
        }
    }

    void open_level(VariableId index, const AspectLabel& label) {
        RuleNode& node = graph_.nodes[index];
        if (node.kind != NodeKind::quantifier) {
            become(node, NodeKind::quantifier);
            node.level = graph_.levels.size();
            graph_.levels.push_back({*label.quantifier, index});
        } else if (graph_.levels[node.level].quantifier != label.quantifier) {
            throw Malformed("the node already has another quantifier");
        }
        if (!label.level.empty()) {
            name_node(index, label.level);
        }
    }

    void name_node(VariableId index, std::string_view name) {
        if (!is_identifier(name) || name == "self") {
            throw Malformed(fmt::format("'{}' cannot name a node", name));
        }
        if (graph_.ids.emplace(name, index).first->second != index) {
            throw Malformed(fmt::format("another node is already named '{}'", name));
        }
        graph_.nodes[index].name = name;
    }

    /// The old spelling `$1` counts from 1, and its `$0` is a parameter without a number.
    void add_parameter(const DataLabel& parsed) {
        const RuleParameter parameter{parsed.origin->source, parsed.label.aspect, parsed.origin};
        graph_.nodes[parameter.node].is_anchor = true;
        const std::string_view text = parsed.label.text;
        if (text.empty() || text == "$0") {
            if (parameter.aspect != Aspect::parameter) {
                throw Malformed("only 'par:' may go without a number");
            }
            hidden_.push_back(parameter);
            return;
        }
        const std::uint32_t first = text.starts_with('$') ? 1 : 0;
        const auto number = to_number<std::uint32_t>(text.substr(first));
        if (!number) {
            throw Malformed(fmt::format("'{}' is not a parameter number", text));
        }
        if (!numbered_.emplace(*number - first, parameter).second) {
            throw Malformed("another node has the same parameter number");
        }
    }

    /// Notes what an edge says about its nodes. Returns whether that is all it says.
    bool read_structure(const DataLabel& edge) {
        const AspectLabel& label = edge.label;
        RuleNode& from = graph_.nodes[edge.origin->source];
        const RuleNode& to = graph_.nodes[edge.origin->target];
        if (label.aspect == Aspect::argument || (label.aspect == Aspect::sort && &from != &to)) {
            become(from, NodeKind::product);
        }
        const bool leaves_quantifier = from.kind == NodeKind::quantifier;
        const bool enters_quantifier = to.kind == NodeKind::quantifier;
        if (label.aspect == Aspect::test ||
            (!leaves_quantifier && !enters_quantifier && label.aspect != Aspect::nested)) {
            return false;
        }
        if (label.text == "count" && leaves_quantifier) {
            return false;
        }
        const bool is_at = label.text == "@" || label.text == "at";
        if (!enters_quantifier || (leaves_quantifier ? label.text != "in" && !is_at : !is_at)) {
            throw Malformed("a quantifier has only 'in', '@' and 'count' edges");
        }
        if (leaves_quantifier && is_at) {
            return true;
        }
        std::optional<LevelId>& enclosing = enclosing_[edge.origin->source];
        if (enclosing && enclosing != to.level) {
            throw Malformed("the node is already on another level");
        }
        enclosing = to.level;
        return true;
    }

    void nest_levels() {
        for (LevelId level = 1; level < graph_.levels.size(); ++level) {
            graph_.levels[level].parent = enclosing_[graph_.levels[level].node].value_or(0);
            graph_.levels[graph_.levels[level].parent].children.push_back(level);
        }
        for (LevelId level = 1; level < graph_.levels.size(); ++level) {
            int& depth = graph_.levels[level].depth;
            for (LevelId outer = level; outer != 0 && depth <= nesting_limit; outer = graph_.levels[outer].parent) {
                ++depth;
            }
            if (depth > nesting_limit && nesting_is_sound_) {
                nesting_is_sound_ = false;
                source_.report(problems_, source_.nodes[graph_.levels[level].node],
                               fmt::format("the quantifiers form a cycle or nest more than {} deep", nesting_limit));
            }
        }
        for (std::size_t index = 0; index < enclosing_.size(); ++index) {
            if (graph_.nodes[index].kind != NodeKind::quantifier) {
                graph_.nodes[index].level = enclosing_[index].value_or(0);
            }
        }
    }

    void check_nodes() {
        for (const RuleNode& node : graph_.nodes) {
            const bool may_change = node.kind == NodeKind::plain;
            const bool may_be_absent = node.kind != NodeKind::quantifier;
            if (node.use != Use::reader && !(node.use == Use::embargo ? may_be_absent : may_change)) {
                source_.report(problems_, *node.origin,
                               fmt::format("a value, product or quantifier cannot be '{}:'", prefix_of(node.use)));
            }
        }
    }

    void check_parameter(const RuleParameter& parameter, bool may_be_created) {
        const RuleNode& node = graph_.nodes[parameter.node];
        source_.check(problems_, *parameter.origin, [&] {
            if (node.level != 0 || node.kind == NodeKind::product) {
                throw Malformed("a parameter must be a node or value of the top level");
            }
            if (!is_matched(node.use) && !(may_be_created && node.use == Use::creator)) {
                throw Malformed(fmt::format("this parameter cannot be '{}:'", prefix_of(node.use)));
            }
            if (parameter.aspect == Aspect::parameter_ask && node.kind != NodeKind::value) {
                throw Malformed("only a value can be asked for");
            }
        });
    }

    void order_parameters() {
        for (const RuleParameter& parameter : hidden_) {
            check_parameter(parameter, false);
        }
        std::uint32_t expected = 0;
        for (const auto& [number, parameter] : numbered_) {
            check_parameter(parameter, parameter.aspect != Aspect::parameter_in);
            if (number != expected) {
                source_.report(problems_, *parameter.origin, fmt::format("parameter {} is missing", expected));
            }
            expected = number + 1;
            graph_.parameters.push_back(parameter);
        }
    }

    const GxlGraph& source_;
    Diagnostics& problems_;
    RuleGraph graph_;
    std::vector<std::optional<Use>> uses_;
    std::vector<std::optional<LevelId>> enclosing_;
    std::map<std::uint32_t, RuleParameter> numbered_;
    std::vector<RuleParameter> hidden_;
    bool nesting_is_sound_ = true;
};

}  // namespace

bool RuleGraph::encloses(LevelId outer, LevelId inner) const {
    while (levels[inner].depth > levels[outer].depth) {
        inner = levels[inner].parent;
    }
    return inner == outer;
}

LevelId RuleGraph::deeper(LevelId one, LevelId other) const {
    if (encloses(one, other)) {
        return other;
    }
    if (!encloses(other, one)) {
        throw Malformed("it joins quantifier levels of which neither lies inside the other");
    }
    return one;
}

VariableId RuleGraph::add_node(RuleNode node) {
    nodes.push_back(std::move(node));
    return static_cast<VariableId>(nodes.size() - 1);
}

std::optional<RuleGraph> read_rule_graph(const GxlGraph& source, const Typing& typing, Diagnostics& problems) {
    return RuleNodeReader(source, problems).read(typing);
}

}  // namespace graft::groove
