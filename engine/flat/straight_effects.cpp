#include "engine/flat/straight_effects.hpp"

#include <algorithm>

namespace graft::engine {
namespace {

bool has_records(const Plan& plan) {
    return std::ranges::any_of(plan, [](const Instruction& next) {
        return next.op.code == Opcode::record || std::ranges::any_of(next.subplans, has_records);
    });
}

class ChangeLister {
public:
    ChangeLister(const Code& code, const Layout& layout) : code_(code), layout_(layout) {}

    /// For an effect whose record starts at `offset`. False if it does more than can be listed.
    bool add(const Effect& effect, std::span<const Register> record, std::uint32_t offset) {
        const auto add_all = [&](const std::vector<Effect::EdgeChange>& changes, bool creates) {
            return std::ranges::all_of(
                changes, [&](const Effect::EdgeChange& change) { return add(change, creates, record, offset); });
        };
        return effect.created_nodes.empty() && effect.erased_nodes.empty() && effect.mergers.empty() &&
               add_all(effect.erased_edges, false) && add_all(effect.created_edges, true);
    }

    [[nodiscard]] KnownChanges finish() const {
        KnownChanges changes;
        for (const auto& [node, change] : flags_) {
            changes.flags.push_back({node, change.clear, change.set});
        }
        for (const auto& [cell, assignment] : cells_) {
            if (assignment.source != code_.register_of(cell) || !assignment.change.replaces) {
                changes.cells.push_back(assignment.change);
                changes.cells.back().cell = cell;
            }
        }
        return changes;
    }

private:
    struct Assignment {
        KnownChanges::OfCell change;
        std::optional<Register> source;
    };

    bool add(const Effect::EdgeChange& change, bool creates, std::span<const Register> record, std::uint32_t offset) {
        if (change.has_label_slot || change.source < 0 || change.target < 0 ||
            !code_.is_constant(record[change.source])) {
            return false;
        }
        const NodeId node = node_of(code_.constant_in(record[change.source]));
        const LabelLayout& kept = layout_.labels[change.label];
        if (kept.bit != 0) {
            (creates ? flags_[node].set : flags_[node].clear) |= kept.bit;
            return true;
        }
        if (!kept.has_cells) {
            return false;
        }
        Assignment& assignment = cells_[layout_.cells.at(node, change.label)];
        assignment.change.replaces |= !creates;
        if (creates && assignment.source) {
            return assignment.source == record[change.target];
        }
        if (creates) {
            assignment.source = record[change.target];
            assignment.change.word = offset + change.target;
        }
        return true;
    }

    const Code& code_;
    const Layout& layout_;
    std::map<NodeId, KnownChanges::OfFlags> flags_;
    std::map<CellId, Assignment> cells_;
};

}  // namespace

void straighten_effects(Plan& plan, RuleCode& rule, Code& code, const Layout& layout) {
    if (std::ranges::any_of(plan,
                            [](const Instruction& next) { return std::ranges::any_of(next.subplans, has_records); })) {
        return;
    }
    ChangeLister lister(code, layout);
    bool can_list = true;
    for (const auto& [op, subplans] : plan) {
        if (op.code == Opcode::record) {
            const std::vector<Register>& record = code.register_lists[op.index];
            can_list = can_list && lister.add(code.effects[op.sub], record, rule.inner_records.size());
            rule.inner_records.insert(rule.inner_records.end(), record.begin(), record.end());
            rule.inner_records.push_back(code.constant(op.sub));
        }
    }
    std::erase_if(plan, [](const Instruction& next) { return next.op.code == Opcode::record; });
    if (can_list && lister.add(code.effects[rule.top_effect], rule.top_record, rule.inner_records.size())) {
        rule.known_changes = lister.finish();
    }
}

}  // namespace graft::engine
