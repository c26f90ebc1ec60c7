#include "graft/engine/match/specialiser.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "graft/engine/graph/edge_list.hpp"

namespace graft::engine {
namespace {

/// The matcher's stack grows with a plan's length.
constexpr std::size_t longest_unrolling = 64;

using Instructions = std::span<const Instruction>;

/// A residual plan in the making.
struct Residual {
    Plan plan;
    /// For each register of the generic plan, the register or constant that stands for it.
    std::vector<Register> names;
    Register next_free = 0;
};

using Residuals = std::vector<Residual>;

class Specialiser {
public:
    Specialiser(PlanContext& context, std::size_t& budget)
        : context_(context), code_(context.code), layout_(context.layout), budget_(budget) {}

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
        }

        return open;
    }

    /// Whether a search for static things has been done away with.
    [[nodiscard]] bool has_paid() const { return has_paid_; }

    static Register name(const Residual& residual, Register generic) {
        return generic < 0 ? generic : residual.names[static_cast<std::size_t>(generic)];
    }

private:
    [[nodiscard]] Word constant(Register source) const { return code_.constant_in(source); }

    Register bind(Residual& residual, Register generic) {
        code_.registers = std::max(code_.registers, residual.next_free + 1);
        return residual.names[static_cast<std::size_t>(generic)] = residual.next_free++;
    }

    void spend(std::size_t work) {
        budget_ -= std::min(work, budget_);
        if (budget_ == 0) {
            throw TooLarge{};
        }
    }

    void branch(const Residual& residual, Register generic, Word value, Residuals& results) {
        spend(1 + residual.plan.size());
        results.push_back(residual);
        results.back().names[static_cast<std::size_t>(generic)] = code_.constant(value);
    }

    void step(const Instruction& instruction, Residual residual, Residuals& results) {
        spend(1);
        Op op = instruction.op;
        if (!instruction.subplans.empty()) {
            step_nested(instruction, std::move(residual), results);
        } else if (op.code == Opcode::scan && is_permanent(code_.lists[op.index])) {
            unroll_scan(op, residual, results);
        } else if ((op.code == Opcode::out || op.code == Opcode::in) && op.among == among_static &&
                   name(residual, op.a) < 0) {
            const StaticEdges& edges = op.code == Opcode::out ? layout_.static_out : layout_.static_in;
            has_paid_ |= !has_dynamic_test(residual.plan);
            for (const Word edge : with_label(edges.of(node_of(constant(name(residual, op.a)))), op.label)) {
                branch(residual, op.b, end_of(edge), results);
            }
        } else {
            rename(op, residual);
            if (keep(op, residual.plan)) {
                results.push_back(std::move(residual));
            }
        }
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

    void unroll_scan(const Op& op, const Residual& residual, Residuals& results) {
        spend(layout_.permanent / 8);
        for (NodeId node = 0; node < layout_.permanent; ++node) {
            if (std::ranges::binary_search(code_.lists[op.index], Word{layout_.start_types[node]})) {
                branch(residual, op.b, node, results);
                if (!keep({.code = Opcode::bits, .a = code_.constant(node), .set = op.set, .clear = op.clear},
                          results.back().plan)) {
                    results.pop_back();
                }
            }
        }
    }

    /// Appends the operation unless its outcome is known. False if it is known to fail.
    bool keep(Op op, Plan& plan) {
        if (op.code == Opcode::bits && op.a < 0) {
            const NodeId node = node_of(constant(op.a));
            const std::uint64_t fixed = ~layout_.changing_bits[layout_.start_types[node]];
            if (((layout_.permanent_flags[node] ^ op.set) & (op.set | op.clear) & fixed) != 0) {
                return false;
            }
            op.set &= ~fixed;
            op.clear &= ~fixed;
        }
        const std::optional<bool> known = outcome(op);
        if (!known) {
            plan.push_back({op});
        }
        return known.value_or(true);
    }

    [[nodiscard]] std::optional<bool> outcome(const Op& op) const {
        const bool knows_both = op.a < 0 && op.b < 0;
        switch (op.code) {
            case Opcode::bits:
                return (op.set | op.clear) == 0 ? std::optional(true) : std::nullopt;
            case Opcode::is_type:
                if (op.a >= 0) {
                    return {};
                }
                return is_node(constant(op.a)) && code_.type_sets[op.index].test(layout_.start_types[constant(op.a)]);
            case Opcode::has_tag:
                return op.a < 0 ? std::optional((tag_bit(tag_of(constant(op.a))) & op.set) != 0) : std::nullopt;
            case Opcode::same:
            case Opcode::differ:
                return knows_both ? std::optional((op.a == op.b) == (op.code == Opcode::same)) : std::nullopt;
            case Opcode::has:
            case Opcode::lacks:
                if (!knows_both || op.among != among_static) {
                    return {};
                }
                return contains(layout_.static_out.of(node_of(constant(op.a))), edge_word(op.label, constant(op.b))) ==
                       (op.code == Opcode::has);
            default:
                return {};
        }
    }

    void rename(Op& op, Residual& residual) {
        const Opcode code = op.code;
        const auto is_one_of = [code](std::initializer_list<Opcode> codes) {
            return std::ranges::count(codes, code) != 0;
        };
        if (!is_one_of({Opcode::scan, Opcode::each_of, Opcode::compute, Opcode::require, Opcode::holds, Opcode::collect,
                        Opcode::record, Opcode::succeed, Opcode::emit})) {
            op.a = name(residual, op.a);
        }
        if (is_one_of({Opcode::compute, Opcode::holds})) {
            op.index = renamed_term(op.index, residual);
        } else if (is_one_of({Opcode::record, Opcode::no_dangling})) {
            std::vector<Register> list = code_.register_lists[op.index];
            std::ranges::transform(list, list.begin(), [&](Register generic) { return name(residual, generic); });
            op.index = code_.register_lists.add(list);
        } else if (is_one_of({Opcode::has, Opcode::lacks, Opcode::same, Opcode::differ})) {
            op.b = name(residual, op.b);
        } else if (code == Opcode::path) {
            PathAutomaton automaton = code_.automata[op.index];
            for (std::vector<PathAutomaton::Move>& moves : automaton.moves) {
                for (PathAutomaton::Move& move : moves) {
                    move.variable = move.has_variable ? name(residual, move.variable) : 0;
                }
            }
            op.index = code_.automata.add(automaton);
        }
        if (code <= Opcode::compute) {
            op.b = bind(residual, op.b);
        }
        if (is_one_of({Opcode::any_out, Opcode::any_in})) {
            op.c = bind(residual, op.c);
        }
    }

    TermId renamed_term(TermId id, const Residual& residual) {
        Term term = code_.terms[id];
        term.source = term.arity == 0 ? name(residual, term.source) : 0;
        for (std::size_t index = 0; index < term.arity; ++index) {
            term.operands[index] = renamed_term(term.operands[index], residual);
        }
        return code_.terms.add(term);
    }

    /// The residuals of a subplan. The registers that they take are not handed out again.
    Residuals inner(Instructions instructions, Residual& outer) {
        Residuals ways = run(instructions, {{}, outer.names, outer.next_free});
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

    void step_nested(const Instruction& instruction, Residual residual, Residuals& results) {
        const Opcode code = instruction.op.code;
        bool can_hold = true;
        if (code == Opcode::some) {
            can_hold = write_presence(instruction.subplans.front(), residual);
        } else if (code == Opcode::none) {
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
                std::ranges::move(any_of(std::move(ways)), std::back_inserter(residual.plan));
            }
        }
        if (can_hold) {
            results.push_back(std::move(residual));
        }
    }

    /// The variables that the subplan binds are reported with the match, so they must be found afterwards.
    bool write_presence(const Plan& subplan, Residual& residual) {
        Residuals ways = inner(subplan, residual);
        if (const auto certain = std::ranges::find_if(ways, is_certain); certain != ways.end()) {
            residual.names = certain->names;
            return true;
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
            way.plan.insert(way.plan.end() - 1,
                            {{.code = Opcode::copy, .a = name(way, generic), .b = outer.next_free}});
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

    bool write_forall(const Instruction& instruction, Residual& residual) {
        std::vector<Fold> folds = code_.folds[instruction.op.index];
        Residuals matches = inner(instruction.subplans.front(), residual);

        if (folds.empty() && matches.size() <= longest_unrolling && std::ranges::all_of(matches, is_certain)) {
            has_paid_ = true;
            return matches.size() >= instruction.op.set &&
                   unroll_forall(instruction.subplans.front().back(), matches, residual);
        }
        for (Fold& fold : folds) {
            fold.operand = gather(fold.operand, matches, residual);
            fold.result = bind(residual, fold.result);
        }
        Op op = instruction.op;
        op.index = code_.folds.add(folds);
        residual.plan.push_back({op, {any_of(std::move(matches))}});
        return true;
    }

    /// Writes what is demanded of each match, one after the other.
    bool unroll_forall(const Instruction& each, const Residuals& matches, Residual& residual) {
        const Instructions demands = Instructions(each.subplans.front()).first(each.subplans.front().size() - 1);
        for (const Residual& match : matches) {
            Residual scope{{}, match.names, residual.next_free};
            Residuals ways = inner(demands, scope);
            residual.next_free = scope.next_free;
            if (ways.empty()) {
                return false;
            }
            std::ranges::move(any_of(std::move(ways)), std::back_inserter(residual.plan));
        }
        return true;
    }

    PlanContext& context_;
    Code& code_;
    const Layout& layout_;
    std::size_t& budget_;

    bool has_paid_ = false;
};

/// Tests of bits on known nodes depend on nothing and are the likeliest to fail, so they go first.
void hoist_tests(Plan& plan) {
    std::stable_partition(plan.begin(), plan.end(),
                          [](const Instruction& next) { return next.op.code == Opcode::bits && next.op.a < 0; });
}

/// Whether each plan finds at most one event, and no two find the same.
bool have_one_event_each(const std::vector<Plan>& plans, std::span<const RuleCode> rules) {
    std::set<std::vector<Register>> records;
    for (const RuleCode& rule : rules) {
        const bool is_constant = std::ranges::all_of(rule.top_record, [](Register source) { return source < 0; });
        if (!is_constant || !records.insert(rule.top_record).second) {
            return false;
        }
    }
    const auto branches = [](const Instruction& next) {
        return tries_candidates(next) || next.op.code == Opcode::forall;
    };
    return std::ranges::none_of(plans, [&](const Plan& plan) { return std::ranges::any_of(plan, branches); });
}

}  // namespace

std::vector<Plan> specialise(PlanContext& context, Plan plan, Register first_free, std::size_t& budget) {
    const auto first =
        std::ranges::find_if(plan, [](const Instruction& next) { return next.op.code != Opcode::require; });
    if (first->op.code != Opcode::scan || context.layout.permanent == 0 || budget == 0) {
        return {std::move(plan)};
    }
    Residual start{{}, std::vector<Register>(static_cast<std::size_t>(context.code.registers)), first_free};
    std::iota(start.names.begin(), start.names.end(), 0);
    Specialiser specialiser(context, budget);
    Residuals residuals;
    try {
        residuals = specialiser.run(plan, std::move(start));
    } catch (const Specialiser::TooLarge&) {
        return {std::move(plan)};
    }
    if (!specialiser.has_paid()) {
        return {std::move(plan)};
    }

    std::vector<Plan> plans;
    const std::size_t first_rule = context.code.rules.size();
    for (Residual& residual : residuals) {
        RuleCode rule = context.code.rules[plan.back().op.sub];
        for (std::vector<Register>* registers : {&rule.top_record, &rule.variables}) {
            std::ranges::transform(*registers, registers->begin(),
                                   [&](Register generic) { return Specialiser::name(residual, generic); });
        }
        residual.plan.back().op.sub = static_cast<std::uint32_t>(context.code.rules.size());
        context.code.rules.push_back(std::move(rule));
        hoist_tests(residual.plan);
        plans.push_back(std::move(residual.plan));
    }
    const std::span<RuleCode> rules = std::span(context.code.rules).subspan(first_rule);
    if (have_one_event_each(plans, rules)) {
        for (RuleCode& rule : rules) {
            rule.may_repeat = false;
        }
    }
    return plans;
}

}  // namespace graft::engine
