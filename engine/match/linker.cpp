#include "graft/engine/match/linker.hpp"

#include <algorithm>

namespace graft::engine {
namespace {

constexpr std::size_t fewest_cases = 3;
constexpr std::size_t fewest_label_cases = 32;

/// The switch that can stand for this test, with the fields that its cases must agree on.
std::optional<Op> switch_for(const Op& test) {
    if (test.code == Opcode::require) {
        return Op{.code = Opcode::switch_label};
    }
    if (test.code == Opcode::is_type) {
        return Op{.code = Opcode::switch_type, .a = test.a};
    }
    if (test.code == Opcode::has && test.b < 0) {
        return Op{.code = Opcode::switch_edge, .label = test.label, .a = test.a};
    }
    return {};
}

}  // namespace

Address Linker::link(const std::vector<RuleCall>& calls) {
    if (const auto known = linked_.find(calls); known != linked_.end()) {
        return known->second;
    }
    Group group;
    for (std::uint32_t index = 0; index < calls.size(); ++index) {
        const auto [plans, is_new] = plans_.try_emplace(calls[index]);
        if (is_new) {
            plans->second = specialise(context_, plan_rule(context_, calls[index]), calls[index].first_free, budget_);
        }
        for (const Plan& plan : plans->second) {
            group.push_back({plan, index});
        }
    }
    return linked_[calls] = link(std::move(group));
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
        return share_plans_ ? switch_for(branch.front().instructions.front().op) : std::nullopt;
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
        branches.push_back(op.code == Opcode::switch_label ? link_label_switch(cases) : link_switch(cases));
    }
    for (const Group& branch : groups) {
        if (const std::optional<Op> op = switch_of(branch); !op || !switches.contains(*op)) {
            branches.push_back(link(branch));
        }
    }
    Code& code = context_.code;
    if (branches.size() == 1) {
        code.ops[address] = code.ops[branches.front()];  // A switch does not depend on where it stands.
    } else {
        code.ops[address].index = code.lists.add(branches);
    }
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
    return append_switch(*switch_for(groups.front().front().instructions.front().op), std::move(table));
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
