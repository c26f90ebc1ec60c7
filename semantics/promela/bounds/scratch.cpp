// Spin leaves a `hidden` variable out of its states, on the promise that no step reads what an earlier one has written.
// graft does so only where it can show that the promise is kept. Any other hidden variable is an ordinary one.

#include <algorithm>

#include "semantics/promela/bounds/bounds.hpp"

namespace graft::promela {
namespace {

/// Whether something other than a statement of a process reads the variable.
bool is_watched(const Program& program, VariableId variable) {
    bool is_read = false;
    const auto look_in_claim = [&](const Proctype& claim) {
        for_each_statement(claim.body, [&](const Statement& statement) { is_read |= statement.reads(variable); });
    };
    const auto look_in = [&](const std::optional<Expr>& expr) { is_read |= expr && expr->reads(variable); };
    std::ranges::for_each(program.never_claims, look_in_claim);
    if (program.monitor) {
        look_in_claim(*program.monitor);
    }
    std::ranges::for_each(program.ltl_blocks, look_in, &LtlBlock::formula);
    std::ranges::for_each(program.atoms, look_in);
    std::ranges::for_each(program.proctypes, look_in, &Proctype::provided);
    for (const Variable& other : program.variables) {
        std::ranges::for_each(other.initial, look_in);
    }
    return is_read;
}

/// Whether a step of the process can read the variable before it has written it.
bool reads_old_value(const Program& program, ProctypeId process, const Automaton& automaton, VariableId variable) {
    const bool is_array = !program.variables[variable].sizes.empty();
    std::vector<bool> may_be_old(automaton.size());
    std::vector<PointId> pending;
    const auto reach = [&](PointId point) {
        if (!may_be_old[point]) {
            may_be_old[point] = true;
            pending.push_back(point);
        }
    };
    reach(0);
    for (const Point& point : automaton) {
        for (const Move& move : point.moves) {
            if (!keeps_control(program, process, automaton, move)) {
                reach(move.target);
            }
        }
    }
    while (!pending.empty()) {
        const Point& point = automaton[pending.back()];
        pending.pop_back();
        for (const Move& move : point.moves) {
            if (move.statement->reads(variable)) {
                return true;
            }
            if (is_array || std::ranges::count(move.statement->written(), variable, &Expr::variable) == 0) {
                reach(move.target);
            }
        }
    }
    return false;
}

}  // namespace

std::set<VariableId> scratch_variables(const Program& program, const std::vector<Automaton>& automata) {
    std::set<VariableId> scratch;
    for (const VariableId id : program.globals) {
        bool is_scratch = program.variables[id].is_hidden && !program.variables[id].channel && !is_watched(program, id);
        for (ProctypeId process = 0; is_scratch && process < automata.size(); ++process) {
            is_scratch = !reads_old_value(program, process, automata[process], id);
        }
        if (is_scratch) {
            scratch.insert(id);
        }
    }
    return scratch;
}

}  // namespace graft::promela
