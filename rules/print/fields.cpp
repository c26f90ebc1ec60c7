#include <set>

#include "rules/check/checks.hpp"
#include "rules/model/traversal.hpp"
#include "rules/print/print.hpp"

namespace graft::print {
namespace {

/// For each label, the sorts of the targets that rules give it; a flag's is empty.
using LabelUses = std::map<std::string, std::set<std::string_view>>;

void note_label_uses(const Rule& rule, const Level& level, LabelUses& uses) {
    for (const auto* edges : {&level.edges, &level.created_edges}) {
        for (const Edge& edge : *edges) {
            if (edge.label.is_plain() && edge.label.kind != LabelKind::type) {
                uses[edge.label.names.front()].insert(
                    edge.target ? checks::sort_name(*edge.target, rule.variables, [](const std::string&) {}) : "");
            }
        }
    }
}

}  // namespace

Fields::Fields(const Grammar& grammar) : hierarchy_(grammar.types) {
    if (hierarchy_.is_typed()) {
        return;
    }
    LabelUses uses;
    for (const auto* rules : {&grammar.functions, &grammar.rules}) {
        for (const Rule& rule : *rules) {
            for_each_level(rule.top, [&](const Level& level) { note_label_uses(rule, level, uses); });
        }
    }
    for (const auto& [label, sorts] : uses) {
        if (const std::optional<Sort> sort = sort_named(*sorts.begin()); sort && sorts.size() == 1) {
            attributes_[label].target = *sort;
        }
    }
}

const EdgeType* Fields::find(const std::string& type, const std::string& label) const {
    if (hierarchy_.is_typed()) {
        return hierarchy_.field(type, label);
    }
    const auto attribute = attributes_.find(label);
    return attribute == attributes_.end() ? &untyped_flag_ : &attribute->second;
}

}  // namespace graft::print
