#include "engine/match/linker.hpp"

#include <algorithm>
#include <set>

#include "engine/match/flag_tables.hpp"
#include "engine/match/rule_facts.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t fewest_cases = 3;
constexpr std::size_t fewest_label_cases = 32;
constexpr std::size_t fewest_cell_cases = 32;
constexpr Word widest_word_switch = 1024;

/// The switch that can stand for this test, with the fields that its cases must agree on.
std::optional<Op> switch_for(const Op& test, const Code& code) {
    if (test.code == Opcode::within && test.clear == 0) {
        return Op{.code = Opcode::switch_word, .a = test.a, .set = test.set / widest_word_switch};
    }
    if (test.code == Opcode::require) {
        return Op{.code = Opcode::switch_label};
    }
    if (test.code == Opcode::is_type) {
        return Op{.code = Opcode::switch_type, .a = test.a};
    }
    if (test.code == Opcode::has && code.is_constant(test.b)) {
        return Op{.code = Opcode::switch_edge, .label = test.label, .a = test.a};
    }
    return {};
}

/// The cell that cannot be at rest if this test holds.
std::optional<CellId> busy_cell_of(const Op& test, const PlanContext& context) {
    if (test.code != Opcode::within || test.a >= 0) {
        return {};
    }
    const CellId cell = context.code.cell_in(test.a);
    return WordRange{test.set, test.clear}.contains(context.layout.cells[cell].rest) ? std::nullopt
                                                                                     : std::optional(cell);
}

/// Orders the tests of cells that each plan starts with. First come equalities on which many plans differ, since one
/// look-up settles those, and then tests that fail at the start, as most tests of a net's places always do.
void order_guards(std::vector<Plan>& plans, const Code& code, const Cells& cells) {
    const auto guards_end = [](Plan& plan) {
        return std::ranges::find_if(plan, [](const Instruction& next) {
            return next.op.code != Opcode::within && next.op.code != Opcode::bits;
        });
    };
    const auto is_equality = [](const Op& op) { return op.code == Opcode::within && op.clear == 0; };
    std::map<Register, std::set<Word>> cases;
    for (Plan& plan : plans) {
        std::for_each(plan.begin(), guards_end(plan), [&](const Instruction& guard) {
            if (is_equality(guard.op)) {
                cases[guard.op.a].insert(guard.op.set);
            }
        });
    }
    const auto rank = [&](const Instruction& guard) {
        const Op& op = guard.op;
        const bool is_on_cell = op.code == Opcode::within && op.a < 0;
        const bool fails = is_on_cell && !WordRange{op.set, op.clear}.contains(cells[code.cell_in(op.a)].start);
        const std::size_t count = is_equality(op) ? cases[op.a].size() : 0;
        return std::tuple(op.a >= 0, count < fewest_cases ? 0 : count, fails);
    };
    for (Plan& plan : plans) {
        std::ranges::stable_sort(plan.begin(), guards_end(plan), std::greater{}, rank);
    }
}

bool has_call(TermId id, const Code& code) {
    const Term& term = code.terms[id];
    return term.arity != 0 &&
           (term.op == Operator::call || std::any_of(term.operands.begin(), term.operands.begin() + term.arity,
                                                     [&](TermId operand) { return has_call(operand, code); }));
}

/// Whether the plan calls a function or counts through a range, which the specialiser cannot follow.
bool is_general(const Plan& plan, const Code& code) {
    return std::ranges::any_of(plan, [&](const Instruction& next) {
        const bool has_term = next.op.code == Opcode::compute || next.op.code == Opcode::holds;
        return next.op.code == Opcode::range || (has_term && has_call(next.op.index, code)) ||
               std::ranges::any_of(next.subplans, [&](const Plan& subplan) { return is_general(subplan, code); });
    });
}

/// Whether the plan scans nodes that the `ScanIndex` finds faster than a specialised plan for each would.
bool has_indexed_scan(const Plan& plan, const PlanContext& context) {
    return std::ranges::any_of(plan, [&](const Instruction& next) {
        return next.op.code == Opcode::scan && std::ranges::any_of(context.code.lists[next.op.index], [&](Word type) {
                   return context.layout.is_better_indexed(static_cast<TypeId>(type), context.footprint);
               });
    });
}

}  // namespace

void Linker::link_functions() {
    Code& code = context_.code;
    for (const Rule& definition : context_.grammar.functions) {
        if (code.function_numbers.try_emplace(definition.name, code.functions.size()).second) {
            code.functions.push_back({context_.constants.intern(definition.name), definition.parameters.size()});
        }
    }
    for (const Rule& definition : context_.grammar.functions) {
        FunctionCode& function = code.functions[static_cast<std::size_t>(code.function_numbers.at(definition.name))];
        const auto link_case = [&](bool finds_failures) {
            const Plan plan = plan_function_case(context_, definition, function, finds_failures);
            return link(Group{{plan}});
        };
        function.cases.push_back(link_case(false));
        if (can_fail_arithmetically(definition.top, definition, context_.grammar.settings)) {
            function.failure_cases.push_back(link_case(true));
        }
    }
}

Address Linker::link(const std::vector<RuleCall>& calls) {
    if (const auto known = linked_.find(calls); known != linked_.end()) {
        return known->second;
    }
    Group generic;
    Group specialised;
    std::vector<std::shared_ptr<const std::vector<Plan>>> residuals;
    for (std::uint32_t index = 0; index < calls.size(); ++index) {
        const auto [entry, is_new] = plans_.try_emplace(calls[index]);
        Plans& plans = entry->second;
        if (is_new) {
            plans.generic = plan_rule(context_, calls[index]);
            plans.specialised = std::make_shared<const std::vector<Plan>>(
                is_general(plans.generic, context_.code) || has_indexed_scan(plans.generic, context_)
                    ? std::vector<Plan>(1, plans.generic)
                    : specialise(context_, plans.generic, calls[index].first_free, budget_));
        }
        generic.push_back({plans.generic, index});
        residuals.push_back(plans.specialised);
        for (const Plan& plan : *plans.specialised) {
            specialised.push_back({plan, index});
        }
    }
    const Address start =
        context_.code.cells == 0 ? link(std::move(specialised)) : link_with_cells(generic, std::move(specialised));
    if (share_plans_) {
        add_flag_tables(context_.code, start);
    }
    link_failure_plan(start, calls);
    if (context_.layout.is_flat) {
        context_.code.residuals[start] = std::move(residuals);
    }
    return linked_[calls] = start;
}

void Linker::link_failure_plan(Address plan, const std::vector<RuleCall>& calls) {
    const Settings& settings = context_.grammar.settings;
    const auto is_computed = [&](std::optional<TermId> input) {
        return input && context_.code.terms[*input].arity != 0;
    };
    std::vector<Word> branches;
    for (RuleCall call : calls) {
        const Rule& rule = context_.grammar.rules[call.rule];
        if (can_fail_arithmetically(rule.top, rule, settings) ||
            (settings.reports_arithmetic() && std::ranges::any_of(call.inputs, is_computed))) {
            call.finds_failures = true;
            const auto [entry, is_new] = linked_.try_emplace({call});
            if (is_new) {
                const Plan generic = plan_rule(context_, call);
                entry->second = link(Group{{generic}});
            }
            branches.push_back(entry->second);
        }
    }
    if (!branches.empty()) {
        context_.code.failure_plans[plan] = append({.code = Opcode::fork, .index = context_.code.lists.add(branches)});
    }
}

Address Linker::link_with_cells(const Group& generic, Group specialised) {
    std::vector<Plan> plans;
    for (const Rest& rest : specialised) {
        plans.emplace_back(rest.instructions.begin(), rest.instructions.end());
    }
    order_guards(plans, context_.code, context_.layout.cells);
    for (std::size_t index = 0; index < plans.size(); ++index) {
        specialised[index].instructions = plans[index];
    }
    const Address start = append({.code = Opcode::if_irregular});
    link(std::move(specialised));
    const Address fallback = link(generic);
    context_.code.ops[start].sub = fallback;
    return start;
}

Address Linker::append(const Op& op) {
    context_.code.ops.push_back(op);
    return static_cast<Address>(context_.code.ops.size() - 1);
}

Address Linker::link(Group group, std::optional<Address> continuation) {
    const auto start = static_cast<Address>(context_.code.ops.size());
    const auto all_agree = [&] {
        if (group.empty() || group.front().instructions.empty()) {
            return false;
        }
        const Instruction& next = group.front().instructions.front();
        return group.size() == 1 ||
               (share_plans_ && next.op.code != Opcode::emit &&
                std::ranges::all_of(group, [&](const Rest& rest) { return rest.instructions.front() == next; }));
    };
    const std::span<const Instruction> shared =
        group.empty() ? std::span<const Instruction>() : group.front().instructions;
    std::size_t length = 0;
    for (; all_agree(); ++length) {
        Op op = shared[length].op;
        if (op.code == Opcode::emit) {
            op.index = group.front().call;
        }
        append(op);
        for (Rest& rest : group) {
            rest.instructions = rest.instructions.subspan(1);
        }
    }
    if (group.size() != 1) {
        link_branches(append({.code = Opcode::fork}), group);
    } else if (continuation) {
        append({.code = Opcode::jump, .sub = *continuation});
    }
    for (std::size_t index = 0; index < length; ++index) {
        link_subplans(start + static_cast<Address>(index), shared[index]);
    }
    return start;
}

void Linker::link_subplans(Address address, const Instruction& instruction) {
    if (instruction.op.code == Opcode::choice) {
        std::vector<Word> branches;
        for (const Plan& alternative : instruction.subplans) {
            branches.push_back(link(Group{{alternative}}, address + 1));
        }
        context_.code.ops[address] = {.code = Opcode::fork, .index = context_.code.lists.add(branches)};
    } else if (!instruction.subplans.empty()) {
        const Address sub = link(Group{{instruction.subplans.front()}});
        context_.code.ops[address].sub = sub;
    }
}

void Linker::link_branches(Address address, const Group& group) {
    std::vector<Group> groups;
    std::multimap<Op, std::size_t> by_first_op;
    for (const Rest& rest : group) {
        const Instruction& next = rest.instructions.front();
        auto [candidate, last] = by_first_op.equal_range(next.op);
        while (candidate != last && !(groups[candidate->second].front().instructions.front() == next)) {
            ++candidate;
        }
        if (candidate != last) {
            groups[candidate->second].push_back(rest);
            continue;
        }
        if (share_plans_ && next.op.code != Opcode::emit) {
            by_first_op.emplace(next.op, groups.size());
        }
        groups.push_back({rest});
    }

    const auto switch_of = [&](const Group& branch) {
        return share_plans_ ? switch_for(branch.front().instructions.front().op, context_.code) : std::nullopt;
    };
    std::map<Op, std::vector<Group>> switches;
    for (const Group& branch : groups) {
        if (const std::optional<Op> op = switch_of(branch)) {
            switches[*op].push_back(branch);
        }
    }
    std::erase_if(switches, [](const auto& entry) {
        return entry.second.size() < (entry.first.code == Opcode::switch_label ? fewest_label_cases : fewest_cases);
    });
    std::vector<Word> branches;
    branches.reserve(groups.size());
    for (const auto& [op, cases] : switches) {
        branches.push_back(op.code == Opcode::switch_label  ? link_label_switch(cases)
                           : op.code == Opcode::switch_word ? link_word_switch(cases)
                                                            : link_switch(cases));
    }
    std::map<CellId, std::vector<Word>> by_busy_cell;
    for (const Group& branch : groups) {
        if (const std::optional<Op> op = switch_of(branch); !op || !switches.contains(*op)) {
            const std::optional<CellId> cell = busy_cell_of(branch.front().instructions.front().op, context_);
            (cell && share_plans_ && groups.size() >= fewest_cell_cases ? by_busy_cell[*cell] : branches)
                .push_back(link(branch));
        }
    }
    if (by_busy_cell.size() >= fewest_cell_cases) {
        branches.push_back(append_cell_switch(by_busy_cell));
    } else {
        for (const auto& [cell, addresses] : by_busy_cell) {
            branches.insert(branches.end(), addresses.begin(), addresses.end());
        }
    }
    Code& code = context_.code;
    if (branches.size() == 1) {
        code.ops[address] = code.ops[branches.front()];  // A switch does not depend on where it stands.
    } else {
        code.ops[address].index = code.lists.add(branches);
    }
}

Address Linker::append_cell_switch(const std::map<CellId, std::vector<Word>>& branches) {
    Code& code = context_.code;
    std::vector<Word> addresses(branches.rbegin()->first + 1);
    std::vector<Word> cells(addresses.size() / 64 + 1);
    for (const auto& [cell, ways] : branches) {
        cells[cell / 64] |= Word{1} << cell % 64;
        addresses[cell] =
            ways.size() == 1 ? ways.front() : append({.code = Opcode::fork, .index = code.lists.add(ways)});
    }
    context_.layout.cells.are_watched = true;
    return append({.code = Opcode::switch_cells, .index = code.lists.add(addresses), .sub = code.lists.add(cells)});
}

Address Linker::link_word_switch(const std::vector<Group>& groups) {
    const auto test_of = [](const Group& group) { return group.front().instructions.front().op; };
    Word lowest = ~Word{0};
    for (const Group& group : groups) {
        lowest = std::min(lowest, test_of(group).set);
    }
    std::vector<Word> addresses;
    for (Group group : groups) {
        const Word place = test_of(group).set - lowest;
        for (Rest& rest : group) {
            rest.instructions = rest.instructions.subspan(1);
        }
        addresses.resize(std::max<std::size_t>(addresses.size(), place + 1));
        addresses[place] = link(std::move(group));
    }
    return append({.code = Opcode::switch_word,
                   .a = test_of(groups.front()).a,
                   .index = context_.code.lists.add(addresses),
                   .set = lowest});
}

Address Linker::link_switch(const std::vector<Group>& groups) {
    Code& code = context_.code;
    std::vector<Case> table;
    for (Group group : groups) {
        const Op test = group.front().instructions.front().op;
        for (Rest& rest : group) {
            rest.instructions = rest.instructions.subspan(1);
        }
        const Address branch = link(std::move(group));
        if (test.code == Opcode::is_type) {
            for_each_member(code.type_sets[test.index], [&](TypeId type) { table.push_back({type, branch}); });
        } else {
            table.push_back({code.constant_in(test.b), branch});
        }
    }
    return append_switch(*switch_for(groups.front().front().instructions.front().op, code), std::move(table));
}

/// Files each plan under the one of its required labels that the fewest others need.
Address Linker::link_label_switch(const std::vector<Group>& groups) {
    const auto labels_of = [&](const Group& group) {
        return context_.code.lists[group.front().instructions.front().op.index];
    };
    std::map<Word, std::size_t> uses;
    for (const Group& group : groups) {
        for (const Word label : labels_of(group)) {
            ++uses[label];
        }
    }
    std::vector<Case> table;
    table.reserve(groups.size());
    for (const Group& group : groups) {
        table.push_back({std::ranges::min(labels_of(group), {}, [&](Word label) { return uses[label]; }), link(group)});
    }
    return append_switch({.code = Opcode::switch_label}, std::move(table));
}

Address Linker::append_switch(Op op, std::vector<Case> table) {
    std::sort(table.begin(), table.end());
    op.index = static_cast<std::uint32_t>(context_.code.tables.size());
    context_.code.tables.push_back(std::move(table));
    return append(op);
}

}  // namespace graft::engine
