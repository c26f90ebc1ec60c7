#include <fmt/core.h>

#include <map>

#include "gxl/read/graphs/typing.hpp"
#include "gxl/read/rules/rule_stages.hpp"

namespace graft::groove {

namespace {

bool fits_node(Use edge, Use node) {
    return edge == node || node == Use::reader || (edge == Use::embargo && node != Use::creator) ||
           (edge == Use::creator && node == Use::adder);
}

/// An edge without a prefix follows its ends.
Use inferred_use(Use source, Use target) {
    if (source == Use::reader || source == target) {
        return target;
    }
    if (target == Use::reader) {
        return source;
    }
    if (source == Use::embargo || target == Use::embargo) {
        return Use::embargo;
    }
    throw Malformed(
        fmt::format("an edge cannot join a '{}:' node and a '{}:' node", prefix_of(source), prefix_of(target)));
}

class RuleEdgeReader {
public:
    RuleEdgeReader(RuleGraph& graph, const Typing& typing)
        : graph_(graph),
          scope_{[this](const std::string& name, LabelKind kind) { return label_variable(name, kind); },
                 [&typing](const std::string& type) { return typing.exact_type_test(type); }} {}

    void add(DataLabel edge) {
        const Aspect aspect = edge.label.aspect;
        if (node(edge.origin->source).kind == RuleNode::Kind::quantifier) {
            // A test or count on a quantifier speaks of all its matches, so it lies outside.
            edge.use = edge.label.use.value_or(Use::reader);
            edge.level = graph_.levels[node(edge.origin->source).level].parent;
            graph_.data_edges.push_back(edge);
            return;
        }
        if (aspect == Aspect::connect) {
            add_connection(*edge.origin);
            return;
        }
        edge.use = use_of(edge);
        edge.level = level_of(edge);
        if (edge.label.quantifier) {
            ignore_old_level(edge);
        } else if (aspect == Aspect::none || aspect == Aspect::literal || aspect == Aspect::path) {
            add_structural(edge);
        } else {
            graph_.data_edges.push_back(edge);
        }
    }

private:
    [[nodiscard]] const RuleNode& node(VariableId index) const { return graph_.nodes[index]; }

    VariableId label_variable(const std::string& name, LabelKind kind) {
        auto found = label_variables_.find(name);
        if (found == label_variables_.end()) {
            const VariableId variable = graph_.add_node({.kind = RuleNode::Kind::label, .name = name});
            found = label_variables_.emplace(name, std::pair(variable, kind)).first;
        }
        if (found->second.second != kind) {
            throw Malformed(fmt::format("the variable '{}' also stands for another kind of label", name));
        }
        return found->second.first;
    }

    /// GROOVE 7 takes an edge `forall=q:a` for part of the nesting, and so leaves it out of the rule.
    void ignore_old_level(const DataLabel& edge) {
        if (edge.label.level.empty()) {
            throw Malformed("a quantifier on an edge needs a name");
        }
        graph_.has_unseen_effect = graph_.has_unseen_effect || edge.use == Use::eraser || is_created(edge.use);
        graph_.warnings.push_back(fmt::format("as in GROOVE 7, the label '{}' is ignored; give its level as '{}={}:'",
                                              edge.origin->label, prefix_of(edge.use), edge.label.level));
    }

    void add_connection(const GxlEdge& edge) {
        const RuleNode& source = node(edge.source);
        const RuleNode& target = node(edge.target);
        if (source.use != Use::embargo || target.use != Use::embargo || source.level != target.level) {
            throw Malformed("it must join two 'not:' nodes of one level");
        }
        graph_.connections.push_back(&edge);
    }

    [[nodiscard]] Use use_of(const DataLabel& edge) const {
        const Use source = node(edge.origin->source).use;
        const Use target = node(edge.origin->target).use;
        const Use use = edge.label.use ? *edge.label.use : inferred_use(source, target);
        for (const Use end : {source, target}) {
            if (!fits_node(use, end)) {
                throw Malformed(fmt::format("a '{}:' edge cannot touch a '{}:' node", prefix_of(use), prefix_of(end)));
            }
        }
        return use;
    }

    [[nodiscard]] LevelId level_of(const DataLabel& edge) const {
        const RuleNode& source = node(edge.origin->source);
        const RuleNode& target = node(edge.origin->target);
        LevelId level = graph_.deeper(source.level, target.level);
        for (const RuleNode* end : {&source, &target}) {
            if ((end->use == Use::embargo || end->use == Use::adder) && end->level != level) {
                throw Malformed(fmt::format("it leaves the level of its '{}:' node", prefix_of(end->use)));
            }
        }
        if (!edge.label.level.empty()) {
            const auto named = graph_.ids.find(std::string(edge.label.level));
            if (named == graph_.ids.end() || node(named->second).kind != RuleNode::Kind::quantifier) {
                throw Malformed(fmt::format("no quantifier is named '{}'", edge.label.level));
            }
            level = graph_.deeper(level, node(named->second).level);
        }
        return level;
    }

    void add_structural(const DataLabel& parsed) {
        RuleEdge edge{parsed.origin->source, parsed.origin->target, {}, parsed.use, parsed.level, parsed.origin};
        if (parsed.label.aspect == Aspect::literal) {
            const PlainLabel plain = parse_plain_label(parsed.label.text);
            edge.label.path = path_of(LabelPattern::named(plain.kind, std::string(plain.name)));
        } else {
            edge.label = parse_regular_label(parsed.label.text, scope_);
        }
        check_ends(edge);
        check_use(edge);
        graph_.edges.push_back(std::move(edge));
    }

    void check_ends(const RuleEdge& edge) const {
        const RuleNode& source = node(edge.source);
        const RuleNode& target = node(edge.target);
        if (source.kind == RuleNode::Kind::product || target.kind == RuleNode::Kind::product) {
            throw Malformed("a product node has only arguments and operators");
        }
        if (edge.label.path.kind == Path::Kind::label) {
            require_loop(edge.label.path.label.kind, edge.source == edge.target);
            if (source.kind == RuleNode::Kind::value) {
                throw Malformed("a value has no flags or outgoing edges");
            }
        }
        if (edge.is_merger() && (source.kind == RuleNode::Kind::value || target.kind == RuleNode::Kind::value)) {
            throw Malformed("values cannot be merged");
        }
        if (edge.label.path.kind == Path::Kind::empty && (source.kind != target.kind || source.sort != target.sort)) {
            throw Malformed("it compares things of different sorts");
        }
    }

    void check_use(const RuleEdge& edge) const {
        const RegularLabel& label = edge.label;
        if (is_created(edge.use) && !label.is_equality()) {
            if (!label.is_single()) {
                throw Malformed("a regular expression cannot be created");
            }
            if (!label.path.label.is_plain() && !label.path.label.variable) {
                throw Malformed("a wildcard needs a name to be created");
            }
        }
        const bool goes_with_node = node(edge.source).use == Use::eraser || node(edge.target).use == Use::eraser;
        if (edge.use == Use::eraser && !label.is_single() && !goes_with_node) {
            throw Malformed("a regular expression cannot be deleted");
        }
    }

    RuleGraph& graph_;
    LabelScope scope_;
    std::map<std::string, std::pair<VariableId, LabelKind>> label_variables_;
};

}  // namespace

void add_rule_edges(RuleGraph& graph, const std::vector<DataLabel>& labels, const Typing& typing,
                    Diagnostics& problems) {
    RuleEdgeReader reader(graph, typing);
    for (const DataLabel& label : labels) {
        graph.source->check(problems, *label.origin, [&] { reader.add(label); });
    }
}

}  // namespace graft::groove
