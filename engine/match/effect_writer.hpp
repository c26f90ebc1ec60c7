#pragma once

#include "engine/match/plan_writer.hpp"

namespace graft::engine {

/// Compiles one level's effects, and lists the registers that make up its record. Records are also what tells
/// matches apart, so they hold what the effects mention and nothing else unless it is asked for.
class EffectWriter {
public:
    EffectWriter(PlanContext& context, const Rule& rule, const Level& level, PlanWriter& writer);

    /// Adds the operand to the record if it is not there yet.
    Slot slot(const Expression& operand);
    Slot slot(VariableId variable) { return slot(Expression::of_variable(variable)); }

    [[nodiscard]] const std::vector<Register>& record() const { return record_; }
    /// Returns the effect's number.
    std::uint32_t finish();

private:
    Slot slot_of_register(Register source);
    Effect::EdgeChange change(const Edge& edge, bool is_matched);

    PlanContext& context_;
    PlanWriter& writer_;
    std::vector<bool> is_created_;
    std::vector<Register> record_;
    Effect effect_;
};

}  // namespace graft::engine
