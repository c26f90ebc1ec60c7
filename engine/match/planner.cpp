#include "engine/match/planner.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/match/agenda.hpp"
#include "engine/match/effect_writer.hpp"

namespace graft::engine {
namespace {

std::vector<const Level*> children_where(const Level& level, const auto& is_wanted) {
    std::vector<const Level*> children;
    for (const Level& child : level.children) {
        if (is_wanted(child)) {
            children.push_back(&child);
        }
    }
    return children;
}

bool any_child(const Level& /*child*/) {
    return true;
}

class RulePlanner {
public:
    RulePlanner(PlanContext& context, const Rule& rule, const RuleCall& call)
        : context_(context), call_(call), rule_(rule), writer_(context, rule_, call.first_free) {
        writer_.compares_values_by_terms = call.finds_failures;
    }

    Plan plan() {
        const Level& top = rule_.top;
        open(top);
        for (std::size_t index = 0; index < call_.inputs.size(); ++index) {
            if (call_.inputs[index]) {
                writer_.unify(rule_.parameters[index].variable, writer_.operand(*call_.inputs[index]));
            }
        }
        if (writer_.plan.empty()) {
            write_requirements();
        }
        const VariableSet identity = identity_variables();
        write_pattern(top, children_where(top, any_child), relevant_variables(top, identity));
        write_dangling_tests();
        write_emit(identity);
        return std::move(writer_.plan);
    }

    Plan plan_case(FunctionCode& function) {
        open(rule_.top);
        for (std::size_t index = 0; index < rule_.parameters.size(); ++index) {
            writer_.unify(rule_.parameters[index].variable, static_cast<Register>(index));
        }
        VariableSet needed;
        add_variables(rule_.result.value(), needed);
        write_pattern(rule_.top, children_where(rule_.top, any_child), relevant_variables(rule_.top, needed));
        writer_.write({.code = Opcode::result, .index = writer_.term(rule_.result.value())});
        function.registers = std::max(function.registers, writer_.most_registers());
        return std::move(writer_.plan);
    }

private:
    /// The top level's variables that tell its events apart.
    [[nodiscard]] VariableSet identity_variables() const {
        VariableSet variables(rule_.anchors.begin(), rule_.anchors.end());
        for (const Parameter& parameter : rule_.parameters) {
            variables.insert(parameter.variable);
        }
        for (const Level& child : rule_.top.children) {
            for_each_level(child, [&](const Level& level) { variables.merge(effect_variables(level, false)); });
        }
        if (rule_.role == Role::error && !mentions_node(rule_.label)) {  // Each different message is reported.
            for (const Expression& part : rule_.label) {
                add_variables(part, variables);
            }
        }
        std::erase_if(variables,
                      [&](VariableId variable) { return std::ranges::count(rule_.top.variables, variable) == 0; });
        return variables;
    }

    [[nodiscard]] bool mentions_node(const Template& text) const {
        return std::ranges::any_of(text, [&](const Expression& part) {
            return part.kind == Expression::Kind::variable &&
                   rule_.variables[part.variable].kind == Variable::Kind::node;
        });
    }

    /// The variables for which every value must be tried. For the others, one that fits is enough.
    [[nodiscard]] VariableSet relevant_variables(const Level& level, VariableSet variables) const {
        variables.merge(effect_variables(level));
        bool all_matter = &level == &rule_.top && rule_.forbids_dangling && !level.erased_nodes.empty();
        // Stopping at the first match could leave one untried in which an operation fails.
        all_matter |= &level == &rule_.top && (call_.finds_failures || has_failing_condition());
        for (const Level& child : level.children) {
            if (has_effects(child)) {
                variables.merge(outer_variables(child, rule_));
                all_matter |= rule_.injective;
            }
            all_matter |= !aggregate_results(child).empty();
        }
        if (all_matter) {
            variables.insert(level.variables.begin(), level.variables.end());
        }
        return variables;
    }

    [[nodiscard]] bool has_failing_condition() const {
        Level condition = rule_.top;
        condition.created_edges.clear();
        return can_fail_arithmetically(condition, rule_, context_.grammar.settings);
    }

    /// Spares the search if the graph has no edge at all with some label that the rule needs.
    void write_requirements() {
        std::set<Word> labels;
        for (const Edge& edge : rule_.top.edges) {
            if (edge.label.is_plain() && edge.label.kind != LabelKind::type) {
                const LabelId label = context_.vocabulary.label(edge.label.kind, edge.label.names[0]);
                const LabelLayout& kept = context_.layout.labels[label];
                if (kept.bit == 0 && !kept.has_cells &&
                    !kept.static_sources.intersects(writer_.types_of(edge.source))) {
                    labels.insert(label);
                }
            }
        }
        if (!labels.empty()) {
            writer_.write({.code = Opcode::require, .index = context_.code.lists.add({labels.begin(), labels.end()})});
        }
    }

    void open(const Level& level) {
        for (const VariableId variable : level.variables) {
            if (rule_.variables[variable].kind == Variable::Kind::node) {
                writer_.distinct.push_back(variable);
            }
        }
    }

    /// What `write` writes, as a plan of its own whose bindings are then forgotten.
    Plan subplan(const auto& write) {
        const PlanWriter::Bindings bindings = writer_.bindings;
        const std::size_t distinct = writer_.distinct.size();
        Plan outer = std::exchange(writer_.plan, {});
        write();
        writer_.bindings = bindings;
        writer_.distinct.resize(distinct);
        return std::exchange(writer_.plan, std::move(outer));
    }

    [[nodiscard]] std::size_t bound_count(const VariableSet& variables) const {
        return std::ranges::count_if(variables, [&](VariableId variable) { return writer_.is_bound(variable); });
    }

    /// Without `relevant`, every match is found. With it, the part that binds none of them stops at its first match.
    void write_pattern(const Level& level, const std::vector<const Level*>& children,
                       const std::optional<VariableSet>& relevant) {
        std::size_t tail = writer_.plan.size();
        Agenda agenda(context_, rule_, level, children, writer_);
        while (const std::optional<Agenda::Item> item = agenda.next()) {
            const auto* child = std::get_if<const Level*>(&*item);
            const auto* edge = std::get_if<const Edge*>(&*item);
            const bool changes = child != nullptr && has_effects(**child);
            if (relevant && changes) {
                cut(tail);
            }
            const std::size_t bound_before = relevant ? bound_count(*relevant) : 0;
            const std::size_t first_op = writer_.plan.size();
            std::visit([&](const auto& part) { write(part); }, *item);
            if (relevant && changes && &level == &rule_.top) {
                mark_repeats(first_op, *relevant);
            }
            const bool picks_label =
                edge != nullptr && !(*edge)->label.is_plain() && ((*edge)->erased || rule_.forbids_dangling);
            if (relevant && (changes || picks_label || bound_count(*relevant) != bound_before)) {
                tail = writer_.plan.size();
            }
        }
        if (relevant) {
            cut(tail);
        }
    }

    /// The plan may come to its first `forall` several times with the same relevant values. This lets it notice.
    void mark_repeats(std::size_t place, const VariableSet& relevant) {
        Plan& plan = writer_.plan;
        // The specialiser would rename the registers.
        if (context_.layout.permanent != 0 || place == plan.size() || plan[place].op.code != Opcode::forall) {
            return;
        }
        std::vector<Register> deciding;
        for (const VariableId variable : relevant) {
            if (writer_.is_bound(variable)) {
                deciding.push_back(*writer_.bindings[variable]);
            }
        }
        bool repeats = false;
        for (const Instruction& earlier : std::span(plan).first(place)) {
            const Opcode code = earlier.op.code;
            if (code == Opcode::any_out || code == Opcode::any_in || code >= Opcode::choice) {
                return;  // Labels or records belong to the event too.
            }
            repeats |= tries_candidates(earlier) && std::ranges::count(deciding, earlier.op.b) == 0;
        }
        if (repeats && deciding.size() <= most_deciding_registers) {
            plan[place].op.clear = 1 + context_.code.register_lists.add(deciding);
        }
    }

    void cut(std::size_t tail) {
        Plan& plan = writer_.plan;
        const auto first = std::find_if(plan.begin() + static_cast<std::ptrdiff_t>(tail), plan.end(), tries_candidates);
        if (first != plan.end()) {
            Plan rest(first, plan.end());
            plan.erase(first, plan.end());
            write_some(std::move(rest));
        }
    }

    void write_some(Plan plan) {
        plan.push_back({});
        writer_.write({.code = Opcode::some}, {std::move(plan)});
    }

    void write(const Edge* edge) { writer_.write_edge(*edge); }
    void write(const PathEdge* edge) { writer_.write_path(*edge); }
    void write(const Expression* test) { writer_.write_test(*test); }
    void write(Agenda::NodeScan scan) { writer_.write_scan(scan.node); }
    void write(Agenda::LabelScan scan) { writer_.write_label_scan(*scan.pattern->variable, *scan.pattern); }

    void write(const Level* level) {
        switch (level->quantifier) {
            case Quantifier::exists:
                write_exists(*level);
                break;
            case Quantifier::optional:
                write_optional(*level);
                break;
            case Quantifier::none:
                write_absence(*level, children_where(*level, any_child));
                break;
            case Quantifier::any_of: {
                std::vector<Plan> alternatives;
                for (const Level& child : level->children) {
                    alternatives.push_back(subplan([&] { write(&child); }));
                }
                write_choice(*level, std::move(alternatives));
                break;
            }
            default:
                write_forall(*level);
        }
    }

    void write_exists(const Level& level) {
        const std::size_t distinct = writer_.distinct.size();
        open(level);
        write_pattern(level, children_where(level, any_child), relevant_variables(level, {}));
        if (has_own_effects(level)) {
            writer_.write(record_of(level));
        }
        writer_.distinct.resize(distinct);
    }

    Op record_of(const Level& level) {
        EffectWriter effect(context_, rule_, level, writer_);
        return {
            .code = Opcode::record, .index = context_.code.register_lists.add(effect.record()), .sub = effect.finish()};
    }

    void write_absence(const Level& level, const std::vector<const Level*>& children) {
        writer_.write_negation(subplan([&] {
            open(level);
            write_pattern(level, children, {});
            write_defined_effects(level);
        }));
    }

    /// A match in which an effect's expression is undefined is no match.
    void write_defined_effects(const Level& level) {
        for (const Edge& edge : level.created_edges) {
            if (edge.target && edge.target->kind == Expression::Kind::operation) {
                writer_.stored_operand(*edge.target);
            }
        }
    }

    /// The children that select among a level's matches, rather than being demanded of them.
    static bool is_filter(const Level& child, const Level& parent) {
        return child.quantifier == Quantifier::none ||
               std::ranges::any_of(aggregate_results(child), [&](VariableId result) {
                   return std::ranges::count(parent.variables, result) != 0;
               });
    }

    void write_optional(const Level& level) {
        const auto filters = children_where(level, [&](const Level& child) { return is_filter(child, level); });
        write_choice(level, {subplan([&] { write_exists(level); }), subplan([&] { write_absence(level, filters); })});
    }

    void write_choice(const Level& level, std::vector<Plan> alternatives) {
        const Instruction choice{{.code = Opcode::choice}, std::move(alternatives)};
        if (has_effects(level)) {
            writer_.plan.push_back(choice);
        } else {
            write_some({choice});
        }
    }

    void write_forall(const Level& level) {
        std::vector<Fold> folds;
        Plan matches = subplan([&] {
            open(level);
            write_pattern(level, children_where(level, [&](const Level& child) { return is_filter(child, level); }),
                          {});
            for (const Aggregate& aggregate : level.aggregates) {
                folds.push_back({aggregate.op, empty_fold(aggregate), writer_.operand(aggregate.operand)});
            }
            const std::optional<Op> record = has_own_effects(level) ? std::optional(record_of(level)) : std::nullopt;
            Plan demands = subplan([&] {
                write_pattern({}, children_where(level, [&](const Level& child) { return !is_filter(child, level); }),
                              {});
                if (record) {
                    writer_.write(*record);
                }
                writer_.write({.code = Opcode::collect, .index = has_choices(level) ? 1U : 0U});
            });
            writer_.write({.code = Opcode::each}, {std::move(demands)});
        });
        for (Fold& fold : folds) {
            fold.result = writer_.fresh_register();
        }
        writer_.write({.code = Opcode::forall,
                       .index = context_.code.folds.add(folds),
                       .set = level.quantifier == Quantifier::forall_nonempty ? 1U : 0U},
                      {std::move(matches)});
        for (std::size_t index = 0; index < folds.size(); ++index) {
            writer_.unify(level.aggregates[index].result, folds[index].result);
        }
    }

    Word empty_fold(const Aggregate& aggregate) {
        const auto word = [&](const Value& value) {
            return context_.constants.intern(in_algebra(value, context_.grammar.settings.algebra));
        };
        const auto number = [&](int value) {
            return rule_.variables[aggregate.result].sort == Sort::real ? word(static_cast<double>(value))
                                                                        : word(std::int64_t{value});
        };
        switch (aggregate.op) {
            case Operator::add:
                return number(0);
            case Operator::multiply:
                return number(1);
            case Operator::logical_and:
            case Operator::logical_or:
                return word(aggregate.op == Operator::logical_and);
            default:
                return nothing;
        }
    }

    void write_dangling_tests() {
        if (!rule_.forbids_dangling) {
            return;
        }
        for (const VariableId node : rule_.top.erased_nodes) {
            std::vector<Register> matched;
            for (const Edge& edge : rule_.top.edges) {
                if (edge.label.kind != LabelKind::type) {
                    matched.insert(matched.end(),
                                   {*writer_.bindings[edge.source], writer_.label_of_edge(edge),
                                    edge.target ? writer_.operand(*edge.target) : context_.code.constant(nowhere)});
                }
            }
            writer_.write({.code = Opcode::no_dangling,
                           .a = *writer_.bindings[node],
                           .index = context_.code.register_lists.add(matched)});
        }
    }

    /// Twins are counted only where no two matches give one event, and many rules just read some unique node. Without
    /// the scan index this is not asked, so that the plans fit start graphs with other numbers of nodes.
    [[nodiscard]] bool scans_one_node(const Op& op) const {
        if (op.code != Opcode::scan || context_.layout.least_indexed_scan == std::numeric_limits<std::size_t>::max()) {
            return false;
        }
        const std::vector<Word>& types = context_.code.lists[op.index];
        return types.size() == 1 && context_.footprint.start_nodes[types.front()] == 1 &&
               !context_.footprint.created_types.test(types.front());
    }

    void write_emit(const VariableSet& identity) {
        RuleCode compiled{.rule = call_.rule};
        EffectWriter effect(context_, rule_, rule_.top, writer_);
        for (const Parameter& parameter : rule_.parameters) {
            compiled.parameters.push_back(effect.slot(parameter.variable));
        }
        for (const VariableId variable : identity) {
            effect.slot(variable);
        }
        compiled.top_record = effect.record();
        compiled.top_effect = effect.finish();

        const auto is_recorded = [&](Register held) { return std::ranges::count(compiled.top_record, held) != 0; };
        compiled.variables.assign(rule_.variables.size(), context_.code.constant(nothing));
        for (const VariableId variable : rule_.top.variables) {
            compiled.variables[variable] = writer_.bindings[variable].value_or(compiled.variables[variable]);
        }
        for (const Instruction& instruction : writer_.plan) {
            const Op& op = instruction.op;
            const bool binds_label = op.code == Opcode::any_out || op.code == Opcode::any_in;
            compiled.may_repeat |=
                tries_candidates(instruction) && (binds_label || !is_recorded(op.b)) && !scans_one_node(op);
        }
        for (const Level& child : rule_.top.children) {
            compiled.may_repeat |= has_choices(child);
            compiled.top_record_decides &=
                !has_effects(child) || (!has_choices(child) && !rule_.injective &&
                                        std::ranges::all_of(outer_variables(child, rule_), [&](VariableId variable) {
                                            return is_recorded(compiled.variables[variable]);
                                        }));
        }
        for_each_level(rule_.top, [&](const Level& level) {
            compiled.removes_nodes |= !level.erased_nodes.empty() || !level.mergers.empty();
        });

        Code& code = context_.code;
        code.most_rule_variables = std::max(code.most_rule_variables, rule_.variables.size());
        writer_.write({.code = Opcode::emit, .sub = static_cast<std::uint32_t>(code.rules.size())});
        code.rules.push_back(std::move(compiled));
    }

    PlanContext& context_;
    const RuleCall& call_;
    const Rule& rule_;
    PlanWriter writer_;
};

}  // namespace

Plan plan_rule(PlanContext& context, const RuleCall& call) {
    return RulePlanner(context, context.grammar.rules[call.rule], call).plan();
}

Plan plan_function_case(PlanContext& context, const Rule& definition, FunctionCode& function, bool finds_failures) {
    const RuleCall call{.first_free = static_cast<Register>(definition.parameters.size()),
                        .finds_failures = finds_failures};
    context.code.registers = std::max(context.code.registers, call.first_free);
    return RulePlanner(context, definition, call).plan_case(function);
}

}  // namespace graft::engine
