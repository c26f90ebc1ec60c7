#include "gxl/read/rules/type_flags.hpp"

#include <algorithm>
#include <set>

namespace graft::groove {

namespace {

bool is_type_flag(const HostEdge& edge) {
    return std::holds_alternative<Flag>(edge.target) && edge.label.starts_with(type_flag(""));
}

bool has_type_wildcard(const Path& path) {
    bool found = false;
    for_each_label(path, [&](const LabelPattern& label) {
        found = found || (label.kind == LabelKind::type && !label.is_plain());
    });
    return found;
}

/// A wildcard over flags must not match the types, nor one over types the flags.
void rewrite_as_flag(LabelPattern& label, const std::set<std::string>& type_flags) {
    if (label.kind == LabelKind::flag && label.negated) {
        label.names.insert(label.names.end(), type_flags.begin(), type_flags.end());
    }
    if (label.kind != LabelKind::type) {
        return;
    }
    std::set<std::string> flags = label.negated ? type_flags : std::set<std::string>();
    for (const std::string& name : label.names) {
        if (label.negated) {
            flags.erase(type_flag(name));
        } else {
            flags.insert(type_flag(name));
        }
    }
    label = {LabelKind::flag, {flags.begin(), flags.end()}, false, label.variable};
}

}  // namespace

bool needs_type_flags(const HostGraph& graph) {
    return std::ranges::any_of(graph.edges, is_type_flag);
}

bool needs_type_flags(const RuleGraph& rule, bool check_dangling) {
    std::vector<std::string> types(rule.nodes.size());
    for (const RuleEdge& edge : rule.edges) {
        if (has_type_wildcard(edge.label.path)) {
            return true;
        }
        if (!edge.label.is_type()) {
            continue;
        }
        const RuleNode& node = rule.nodes[edge.source];
        const bool is_own = edge.use == node.use && edge.level == node.level;
        const bool changes_type = is_created(edge.use) || (edge.use == Use::eraser && node.use != Use::eraser);
        if (is_own ? !types[edge.source].empty() : changes_type) {
            return true;
        }
        if (is_own) {
            types[edge.source] = edge.label.path.label.names.front();
        }
    }
    for (std::size_t index = 0; index < types.size() && check_dangling; ++index) {
        // A type that the rule does not mention would dangle.
        if (rule.nodes[index].use == Use::eraser && types[index].empty()) {
            return true;
        }
    }
    return std::ranges::any_of(rule.edges, [&](const RuleEdge& edge) {
        return edge.is_merger() && (types[edge.source].empty() || types[edge.source] != types[edge.target]);
    });
}

void use_type_flags(HostGraph& start, const std::vector<RuleGraph*>& rules) {
    for (std::size_t index = 0; index < start.nodes.size(); ++index) {
        if (std::string& type = start.nodes[index].type; !type.empty()) {
            start.add_flag(static_cast<NodeIndex>(index), type_flag(type));
            type.clear();
        }
    }
    std::set<std::string> flags;
    for (const HostEdge& edge : start.edges) {
        if (is_type_flag(edge)) {
            flags.insert(edge.label);
        }
    }
    for (const RuleGraph* rule : rules) {
        for (const RuleEdge& edge : rule->edges) {
            if (edge.label.is_type() && edge.label.path.label.is_plain()) {
                flags.insert(type_flag(edge.label.path.label.names.front()));
            }
        }
    }
    for (RuleGraph* rule : rules) {
        for (RuleEdge& edge : rule->edges) {
            for_each_label(edge.label.path, [&](LabelPattern& label) { rewrite_as_flag(label, flags); });
        }
    }
}

}  // namespace graft::groove
