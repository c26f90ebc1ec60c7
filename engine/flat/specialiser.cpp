#include "engine/flat/specialiser.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "engine/flat/residual_writer.hpp"
#include "engine/flat/straight_effects.hpp"
#include "engine/graph/edge_list.hpp"

namespace graft::engine {
namespace {

/// The matcher's stack grows with a plan's length.
constexpr std::size_t longest_unrolling = 256;

constexpr std::size_t widest_modest_choice = 4;
/// A plan for each key of a look-up makes faster code, and tells reduction which cells are used. But several look-ups
/// in one rule multiply, so beyond this many plans they are left to run time.
constexpr std::size_t most_look_up_cases = 256;

using Instructions = std::span<const Instruction>;

using Residuals = std::vector<Residual>;

/// Whether the operations after this one can be run more than once.
bool can_repeat(const Instruction& instruction) {
    return tries_candidates(instruction) || instruction.op.code == Opcode::forall;
}

/// With cells there is more to gain, so a large static part may cost time in proportion to its size.
std::size_t most_work_per_plan(const Layout& layout) {
    return 300'000 + (layout.cells.all().empty() ? 0 : std::size_t{100} * layout.permanent);
}

std::vector<Register> own_names(Register registers) {
    std::vector<Register> names(static_cast<std::size_t>(registers));
    std::iota(names.begin(), names.end(), 0);
    return names;
}

/// One more than the highest register that the plan binds.
Register registers_of(const Plan& plan, Register at_least, const Code& code) {
    for (const auto& [op, subplans] : plan) {
        at_least = std::max({at_least, op.b + 1, op.c + 1});
        for (std::size_t fold = 0; op.code == Opcode::forall && fold < code.folds[op.index].size(); ++fold) {
            at_least = std::max(at_least, code.folds[op.index][fold].result + 1);
        }
        for (const Plan& subplan : subplans) {
            at_least = registers_of(subplan, at_least, code);
        }
    }
    return at_least;
}

struct Ambition {
    bool uses_cells = false;
    /// A choice among more nodes or edges than this is left to run time, unless it is the plan's first.
    std::size_t widest_choice = ~std::size_t{0};
    bool splits_choices = true;
};

class Specialiser {
public:
    Specialiser(PlanContext& context, Register first_free, Ambition ambition, std::size_t& budget)
        : context_(context),
          code_(context.code),
          layout_(context.layout),
          writer_(context, ambition.uses_cells),
          first_free_(first_free),
          ambition_(ambition),
          budget_(budget) {}

    struct TooLarge {};

    /// Each way to run the instructions after `start`. An `emit` is left for the caller to rename.
    Residuals run(Instructions instructions, Residual start) {
        Residuals open{std::move(start)};
        for (const Instruction& instruction : instructions) {
            Residuals next;
            for (Residual& residual : open) {
                step(instruction, std::move(residual), next);
            }
            open = std::move(next);
            is_first_choice_ &= !tries_candidates(instruction) && instruction.op.code != Opcode::is_type;
        }
        return open;
    }

    /// Whether a search for static things has been done away with.
    [[nodiscard]] bool has_paid() const { return has_paid_ || ambition_.uses_cells; }

private:
    void spend(std::size_t work) {
        budget_ -= std::min(work, budget_);
        if (budget_ == 0) {
            throw TooLarge{};
        }
    }

    [[nodiscard]] bool may_unroll(std::size_t choices) const {
        return is_first_choice_ || choices <= ambition_.widest_choice;
    }

    /// Goes on with a copy of the residual, unless `change` finds that it cannot succeed.
    void branch(const Residual& residual, Residuals& results, const auto& change) {
        spend(1 + residual.plan.size());
        results.push_back(residual);
        if (!change(results.back())) {
            results.pop_back();
        }
    }

    /// In an untyped grammar, a branch can have assumed a value where the rule needs a node. It has no match.
    [[nodiscard]] bool takes_value_for_node(const Op& op, const Residual& residual) const {
        constexpr std::array needing_node{Opcode::out, Opcode::has, Opcode::lacks, Opcode::bits, Opcode::type_of};
        return std::ranges::count(needing_node, op.code) != 0 && code_.is_constant(residual.name(op.a)) &&
               !is_node(code_.constant_in(residual.name(op.a)));
    }

    void step(const Instruction& instruction, Residual residual, Residuals& results) {
        spend(1);
        const Op& op = instruction.op;
        if (takes_value_for_node(op, residual)) {
            return;
        }
        if (op.code == Opcode::choice && ambition_.uses_cells && ambition_.splits_choices) {
            split_choice(instruction, residual, results);
        } else if (op.code == Opcode::holds && ambition_.uses_cells && ambition_.splits_choices) {
            spend(residual.plan.size());
            writer_.split_test(op, residual, results);
        } else if (!instruction.subplans.empty()) {
            step_nested(instruction, std::move(residual), results);
        } else if (!unroll(op, residual, results) && writer_.write(op, residual)) {
            results.push_back(std::move(residual));
        }
    }

    /// Each alternative gets a plan of its own, with its tests among the others.
    void split_choice(const Instruction& choice, const Residual& residual, Residuals& results) {
        for (const Plan& alternative : choice.subplans) {
            spend(1 + residual.plan.size());
            std::ranges::move(run(alternative, residual), std::back_inserter(results));
        }
    }

    /// False if the operation's candidates are not known at load time, or too many.
    bool unroll(const Op& op, const Residual& residual, Residuals& results) {
        switch (op.code) {
            case Opcode::scan:
                return is_permanent(code_.lists[op.index]) && unroll_scan(op, residual, results);
            case Opcode::is_type:
                return ambition_.uses_cells && op.a >= 0 && op.a < first_free_ && residual.name(op.a) >= 0 &&
                       unroll_node(residual.name(op.a), code_.type_sets[op.index], residual, results);
            case Opcode::out:
            case Opcode::in:
                return code_.is_constant(residual.name(op.a)) && unroll_edges(op, residual, results);
            case Opcode::look_up:
                return unroll_look_up(op, residual, results);
            default:
                return false;
        }
    }

    bool unroll_look_up(const Op& op, const Residual& residual, Residuals& results) {
        const Register key = residual.name(op.a);
        std::span<const Case> table = code_.tables[op.index];
        const std::optional<WordRange> keys = writer_.values_decided_by_cell(key, table.front().key, residual);
        if (!keys) {
            return false;
        }
        table = {std::ranges::lower_bound(table, keys->lowest, {}, &Case::key),
                 std::ranges::upper_bound(table, keys->highest(), {}, &Case::key)};
        const std::size_t cases =
            table.empty() ? 1 : std::min<Word>(table.size(), table.back().key - table.front().key + 1);
        const bool can_split = ambition_.splits_choices && open_quantifiers_ == 0;
        if (cases > 1 && (can_split ? cases * residual.cases > most_look_up_cases : cases > widest_modest_choice)) {
            return false;
        }
        for (const Case& entry : table) {
            branch(residual, results, [&](Residual& copy) {
                copy.cases *= cases;
                copy.names[static_cast<std::size_t>(op.b)] = code_.constant(entry.address);
                return writer_.write_equality(key, code_.constant(entry.key), copy);
            });
        }
        return true;
    }

    bool unroll_edges(const Op& op, const Residual& residual, Residuals& results) {
        const NodeId node = node_of(code_.constant_in(residual.name(op.a)));
        const bool forwards = op.code == Opcode::out;
        if (const std::optional<Register> cell =
                forwards ? writer_.cell_of(residual.name(op.a), op.label, residual) : std::nullopt) {
            if (code_.is_constant(*cell) || !layout_.cells[code_.cell_in(*cell)].holds_nodes()) {
                return false;
            }
            Residual reading = residual;
            reading.names[static_cast<std::size_t>(op.b)] = *cell;
            return unroll_node(*cell, context_.footprint.labels[op.label].targets, reading, results);
        }
        const Edges edges = with_label((forwards ? layout_.static_out : layout_.static_in).of(node), op.label);
        if (!(forwards ? layout_.is_static(node, op.label) : op.among == among_static) || !may_unroll(edges.size())) {
            return false;
        }
        has_paid_ |= !has_dynamic_test(residual.plan);
        for (const Word edge : edges) {
            branch(residual, results, [&](Residual& copy) {
                copy.names[static_cast<std::size_t>(op.b)] = code_.constant(end_of(edge));
                return true;
            });
        }
        return true;
    }

    /// One case for each node that a register can hold.
    bool unroll_node(Register source, const TypeSet& types, const Residual& residual, Residuals& results) {
        const std::vector<NodeId> nodes = nodes_where([&](TypeId type) { return types.test(type); });
        if (!may_unroll(nodes.size())) {
            return false;
        }
        for (const NodeId node : nodes) {
            branch(residual, results,
                   [&](Residual& copy) { return writer_.write_equality(source, code_.constant(node), copy); });
        }
        return true;
    }

    std::vector<NodeId> nodes_where(const auto& has_wanted_type) {
        spend(layout_.permanent / 32);
        std::vector<NodeId> nodes;
        for (NodeId node = 0; node < layout_.permanent; ++node) {
            if (has_wanted_type(layout_.start_types[node])) {
                nodes.push_back(node);
            }
        }
        return nodes;
    }

    /// Until such a test has thinned them out, the generic plan follows static edges from every candidate.
    static bool has_dynamic_test(const Plan& plan) {
        return std::ranges::any_of(plan, [](const Instruction& done) { return done.op.code != Opcode::require; });
    }

    [[nodiscard]] bool is_permanent(const std::vector<Word>& types) const {
        const auto mobile = std::span(layout_.start_types).subspan(layout_.permanent);
        return std::ranges::none_of(types, [&](Word type) {
            return context_.footprint.created_types.test(type) || std::ranges::find(mobile, type) != mobile.end();
        });
    }

    bool unroll_scan(const Op& op, const Residual& residual, Residuals& results) {
        const std::vector<NodeId> nodes =
            nodes_where([&](TypeId type) { return std::ranges::binary_search(code_.lists[op.index], Word{type}); });
        if (!may_unroll(nodes.size())) {
            return false;
        }
        for (const NodeId node : nodes) {
            branch(residual, results, [&](Residual& copy) {
                copy.names[static_cast<std::size_t>(op.b)] = code_.constant(node);
                return writer_.keep({.code = Opcode::bits, .a = code_.constant(node), .set = op.set, .clear = op.clear},
                                    copy);
            });
        }
        return true;
    }

    /// The residuals of a subplan. The registers that they take are not handed out again.
    Residuals inner(Instructions instructions, Residual& outer) {
        Residuals ways = run(instructions, outer.scope());
        for (const Residual& way : ways) {
            outer.next_free = std::max(outer.next_free, way.next_free);
        }
        return ways;
    }

    static Plan any_of(Residuals ways) {
        if (ways.size() == 1) {
            return std::move(ways.front().plan);
        }
        Instruction choice{{.code = Opcode::choice}};
        for (Residual& way : ways) {
            choice.subplans.push_back(std::move(way.plan));
        }
        return {std::move(choice)};
    }

    static void write_ways(Residuals ways, Residual& residual) {
        std::ranges::move(any_of(std::move(ways)), std::back_inserter(residual.plan));
    }

    void step_nested(const Instruction& instruction, Residual residual, Residuals& results) {
        const Opcode code = instruction.op.code;
        bool can_hold = true;
        if (code == Opcode::some) {
            Residuals ways = inner(instruction.subplans.front(), residual);
            if (ambition_.splits_choices && ways.size() > 1 && are_exclusive(ways)) {
                for (Residual& way : ways) {
                    branch(residual, results, [&](Residual& copy) { return write_only_way(std::move(way), copy); });
                }
                return;
            }
            if (write_presence(std::move(ways), residual)) {
                results.push_back(std::move(residual));
            }
            return;
        }
        ++open_quantifiers_;
        if (code == Opcode::none) {
            can_hold = write_absence(inner(instruction.subplans.front(), residual), residual.plan);
        } else if (code == Opcode::forall) {
            can_hold = write_forall(instruction, residual);
        } else {
            Residuals ways;
            for (const Plan& subplan : instruction.subplans) {
                std::ranges::move(inner(subplan, residual), std::back_inserter(ways));
            }
            if (code == Opcode::each) {
                residual.plan.push_back({instruction.op, {any_of(std::move(ways))}});
            } else {
                can_hold = !ways.empty();
                write_ways(std::move(ways), residual);
            }
        }
        --open_quantifiers_;
        if (can_hold) {
            results.push_back(std::move(residual));
        }
    }

    /// Whether at most one of them has a match, and then only one, as their tests of cells show.
    bool are_exclusive(const Residuals& ways) {
        const auto differ = [](const Residual& left, const Residual& right) {
            return std::ranges::any_of(left.known, [&](const auto& entry) {
                const auto other = right.known.find(entry.first);
                return other != right.known.end() && !other->second.meets(entry.second);
            });
        };
        if (ways.size() > most_look_up_cases) {
            return false;
        }
        spend(ways.size() * ways.size() / 16);
        for (auto way = ways.begin(); way != ways.end(); ++way) {
            if (std::ranges::any_of(way->plan, can_repeat) ||
                !std::all_of(ways.begin(), way, [&](const Residual& earlier) { return differ(earlier, *way); })) {
                return false;
            }
        }
        return true;
    }

    /// For a subplan that has at most one match, and so needs no search of its own.
    static bool write_only_way(Residual way, Residual& residual) {
        std::move(way.plan.begin(), way.plan.end() - 1, std::back_inserter(residual.plan));
        residual.names = std::move(way.names);
        residual.known = std::move(way.known);
        residual.cases = way.cases;
        return true;
    }

    /// The variables that the subplan binds are reported with the match, so they must be found afterwards.
    bool write_presence(Residuals ways, Residual& residual) {
        if (const auto certain = std::ranges::find_if(ways, is_certain); certain != ways.end()) {
            residual.names = certain->names;
            return true;
        }
        if (ways.size() == 1 && std::ranges::none_of(ways.front().plan, can_repeat)) {
            return write_only_way(std::move(ways.front()), residual);
        }
        for (std::size_t generic = 0; generic < residual.names.size() && !ways.empty(); ++generic) {
            const auto agrees = [&](const Residual& way) { return way.names[generic] == ways.front().names[generic]; };
            residual.names[generic] = std::ranges::all_of(ways, agrees)
                                          ? ways.front().names[generic]
                                          : gather(static_cast<Register>(generic), ways, residual);
        }
        const bool can_hold = !ways.empty();
        residual.plan.push_back({{.code = Opcode::some}, {any_of(std::move(ways))}});
        return can_hold;
    }

    /// Has each way copy its value of the generic register, just before it ends, into the register returned.
    Register gather(Register generic, Residuals& ways, Residual& outer) {
        code_.registers = std::max(code_.registers, outer.next_free + 1);
        for (Residual& way : ways) {
            way.plan.insert(way.plan.end() - 1, {{.code = Opcode::copy, .a = way.name(generic), .b = outer.next_free}});
        }
        return outer.next_free++;
    }

    static bool write_absence(Residuals ways, Plan& plan) {
        if (std::ranges::any_of(ways, is_certain)) {
            return false;
        }
        for (Residual& way : ways) {
            way.plan.pop_back();
            plan.push_back(negation_of(std::move(way.plan)));
        }
        return true;
    }

    /// Nothing is left of the plan but its end.
    static bool is_certain(const Residual& way) {
        return way.plan.size() == 1 && way.plan.front().op.code != Opcode::choice;
    }

    [[nodiscard]] bool always_matches(const Residual& way) const {
        return way.plan.back().op.code == Opcode::each &&
               std::all_of(way.plan.begin(), way.plan.end() - 1,
                           [&](const Instruction& next) { return writer_.cannot_fail(next.op); });
    }

    bool write_forall(const Instruction& instruction, Residual& residual) {
        std::vector<Fold> folds = code_.folds[instruction.op.index];
        Residuals matches = inner(instruction.subplans.front(), residual);

        if (folds.empty() && matches.size() <= longest_unrolling &&
            std::ranges::all_of(matches, [&](const Residual& match) { return always_matches(match); })) {
            has_paid_ = true;
            return matches.size() >= instruction.op.set &&
                   unroll_forall(instruction.subplans.front().back(), matches, residual);
        }
        for (Fold& fold : folds) {
            fold.operand = gather(fold.operand, matches, residual);
            fold.result = writer_.bind(residual, fold.result);
        }
        Op op = instruction.op;
        op.index = code_.folds.add(folds);
        residual.plan.push_back({op, {any_of(std::move(matches))}});
        return true;
    }

    /// Appends what a match computes, in registers that no other match uses. Returns the match's names in those.
    std::vector<Register> take_computations(const Residual& match, Residual& residual) {
        Residual moved{std::move(residual.plan), own_names(match.next_free), residual.next_free};
        std::for_each(match.plan.begin(), match.plan.end() - 1,
                      [&](const Instruction& computation) { writer_.write(computation.op, moved); });
        residual.plan = std::move(moved.plan);
        residual.next_free = moved.next_free;
        std::vector<Register> names = match.names;
        for (Register& name : names) {
            name = name < match.next_free ? moved.name(name) : name;
        }
        return names;
    }

    /// Writes what is demanded of each match, one after the other.
    bool unroll_forall(const Instruction& each, const Residuals& matches, Residual& residual) {
        const Instructions demands = Instructions(each.subplans.front()).first(each.subplans.front().size() - 1);
        for (const Residual& match : matches) {
            std::vector<Register> names = take_computations(match, residual);
            Residual scope{{}, std::move(names), residual.next_free, residual.known};
            Residuals ways = inner(demands, scope);
            residual.next_free = scope.next_free;
            if (ways.empty()) {
                return false;
            }
            write_ways(std::move(ways), residual);
        }
        return true;
    }

    PlanContext& context_;
    Code& code_;
    const Layout& layout_;
    ResidualWriter writer_;
    Register first_free_;
    Ambition ambition_;
    std::size_t& budget_;
    bool is_first_choice_ = true;
    std::size_t open_quantifiers_ = 0;  ///< Inside these, the residuals stay in one plan and are tried one by one.
    bool has_paid_ = false;
};

/// Whether each plan finds at most one event, and no two find the same.
bool have_one_event_each(const std::vector<Plan>& plans, std::span<const RuleCode> rules, const Code& code) {
    std::vector<const RuleCode*> all;
    std::ranges::transform(rules, std::back_inserter(all), [](const RuleCode& rule) { return &rule; });
    const std::vector<std::vector<Register>> constants = constants_in_records(all, code);
    return std::set(constants.begin(), constants.end()).size() == rules.size() &&
           std::ranges::none_of(plans, [&](const Plan& plan) { return std::ranges::any_of(plan, can_repeat); });
}

/// Empty if they would take too much work, or be no faster.
std::optional<Residuals> residuals_of(PlanContext& context, const Plan& plan, Register first_free, Ambition ambition,
                                      std::size_t& budget) {
    Residual start{{}, own_names(registers_of(plan, first_free, context.code)), first_free};
    const std::size_t allowed = std::min(budget, most_work_per_plan(context.layout));
    std::size_t left = allowed;
    Specialiser specialiser(context, first_free, ambition, left);
    std::optional<Residuals> residuals;
    try {
        residuals = specialiser.run(plan, std::move(start));
    } catch (const Specialiser::TooLarge&) {
        // The caller may try for less.
    }
    budget -= allowed - left;
    // Where no node comes or goes, a few plans that test flags are fast in any case, as they get a `FlagTable`.
    constexpr std::size_t most_flag_plans = 128;
    const bool are_few = residuals && residuals->size() <= most_flag_plans && context.footprint.created_types.none() &&
                         context.layout.permanent == context.layout.start_types.size() &&
                         std::ranges::all_of(*residuals, [](const Residual& residual) {
                             return std::ranges::count(residual.plan, Opcode::bits,
                                                       [](const Instruction& next) { return next.op.code; }) != 0;
                         });
    return specialiser.has_paid() || are_few ? residuals : std::nullopt;
}

}  // namespace

std::vector<std::vector<Register>> constants_in_records(std::span<const RuleCode* const> rules, const Code& code) {
    std::vector<std::vector<Register>> constants(rules.size());
    for (std::size_t slot = 0; !rules.empty() && slot < rules.front()->top_record.size(); ++slot) {
        if (std::ranges::all_of(rules,
                                [&](const RuleCode* rule) { return code.is_constant(rule->top_record[slot]); })) {
            for (std::size_t index = 0; index < rules.size(); ++index) {
                constants[index].push_back(rules[index]->top_record[slot]);
            }
        }
    }
    return constants;
}

std::size_t specialisation_budget(const Layout& layout) {
    return most_work_per_plan(layout) + (layout.cells.all().empty() ? 0 : 5'000'000);
}

std::vector<Plan> specialise(PlanContext& context, const Plan& plan, Register first_free, std::size_t& budget) {
    const bool uses_cells = context.code.cells != 0;
    const auto first =
        std::ranges::find_if(plan, [](const Instruction& next) { return next.op.code != Opcode::require; });
    if ((first->op.code != Opcode::scan && !uses_cells) || context.layout.permanent == 0 || budget == 0) {
        return {plan};
    }
    std::optional<Residuals> residuals = residuals_of(context, plan, first_free, {uses_cells}, budget);
    if (!residuals && uses_cells) {
        residuals = residuals_of(context, plan, first_free, {uses_cells, widest_modest_choice, false}, budget);
    }
    if (!residuals) {
        return {plan};
    }

    std::vector<Plan> plans;
    const std::size_t first_rule = context.code.rules.size();
    for (Residual& residual : *residuals) {
        RuleCode rule = context.code.rules[plan.back().op.sub];
        for (std::vector<Register>* registers : {&rule.top_record, &rule.variables}) {
            std::ranges::transform(*registers, registers->begin(),
                                   [&](Register generic) { return residual.name(generic); });
        }
        residual.plan.back().op.sub = static_cast<std::uint32_t>(context.code.rules.size());
        straighten_effects(residual.plan, rule, context.code, context.layout);
        context.code.rules.push_back(std::move(rule));
        // These depend on nothing and are the likeliest to fail.
        std::stable_partition(residual.plan.begin(), residual.plan.end(), [&](const Instruction& next) {
            return (next.op.code == Opcode::bits && context.code.is_constant(next.op.a)) ||
                   (next.op.code == Opcode::within && next.op.a < first_free);
        });
        plans.push_back(std::move(residual.plan));
    }
    const std::span<RuleCode> rules = std::span(context.code.rules).subspan(first_rule);
    if (have_one_event_each(plans, rules, context.code)) {
        for (RuleCode& rule : rules) {
            rule.may_repeat = false;
        }
    }
    return plans;
}

}  // namespace graft::engine
