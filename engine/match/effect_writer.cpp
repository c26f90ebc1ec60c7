#include "engine/match/effect_writer.hpp"

#include <algorithm>

namespace graft::engine {

EffectWriter::EffectWriter(PlanContext& context, const Rule& rule, const Level& level, PlanWriter& writer)
    : context_(context), writer_(writer), is_created_(rule.variables.size()) {
    for_each_level(rule.top, [&](const Level& any) {
        for (const CreatedNode& node : any.created_nodes) {
            is_created_[node.variable] = true;
        }
    });
    const auto is_erased = [&](VariableId node) { return std::ranges::count(level.erased_nodes, node) != 0; };
    for (const Edge& edge : level.edges) {
        const bool goes_with_its_node =
            is_erased(edge.source) ||
            (edge.target && edge.target->kind == Expression::Kind::variable && is_erased(edge.target->variable));
        if (edge.erased && !goes_with_its_node) {
            effect_.erased_edges.push_back(change(edge, true));
        }
    }
    for (const CreatedNode& node : level.created_nodes) {
        effect_.created_nodes.push_back({node.variable, context.vocabulary.type(rule.variables[node.variable].type),
                                         node.type_variable ? std::optional(slot(*node.type_variable)) : std::nullopt});
    }
    for (const Edge& edge : level.created_edges) {
        effect_.created_edges.push_back(change(edge, false));
    }
    for (const Merger& merger : level.mergers) {
        const Slot from = slot(merger.from);
        effect_.mergers.emplace_back(from, slot(merger.into));
    }
    for (const VariableId node : level.erased_nodes) {
        effect_.erased_nodes.push_back(slot(node));
    }
}

Slot EffectWriter::slot(const Expression& operand) {
    if (operand.kind == Expression::Kind::variable && is_created_[operand.variable]) {
        return ~static_cast<Slot>(operand.variable);
    }
    return slot_of_register(writer_.operand(operand));
}

Slot EffectWriter::slot_of_register(Register source) {
    const auto found = static_cast<Slot>(std::ranges::find(record_, source) - record_.begin());
    if (found == std::ssize(record_)) {
        record_.push_back(source);
    }
    return found;
}

Effect::EdgeChange EffectWriter::change(const Edge& edge, bool is_matched) {
    Effect::EdgeChange change{.source = slot(edge.source), .is_flag = !edge.target};
    if (edge.target) {
        const bool is_computed = !is_matched && edge.target->kind == Expression::Kind::operation;
        change.target = is_computed ? slot_of_register(writer_.stored_operand(*edge.target)) : slot(*edge.target);
    }
    if (edge.label.is_plain()) {
        change.label = context_.vocabulary.label(edge.label.kind, edge.label.names[0]);
    } else {
        change.has_label_slot = true;
        change.label_slot =
            is_matched ? slot_of_register(writer_.label_of_edge(edge)) : slot(edge.label.variable.value());
    }
    return change;
}

std::uint32_t EffectWriter::finish() {
    effect_.width = static_cast<std::uint32_t>(record_.size());
    context_.code.effects.push_back(effect_);
    return static_cast<std::uint32_t>(context_.code.effects.size() - 1);
}

}  // namespace graft::engine
