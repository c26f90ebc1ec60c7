// Which variables are assigned at all, and which are kept by one process.

#include <algorithm>
#include <numeric>

#include "semantics/promela/bounds/bounds.hpp"

namespace graft::promela {
namespace {

/// A process with too many variables keeps those that it reads most.
void keep_few(const Program& program, Bounds& bounds) {
    std::vector<std::size_t> reads(program.variables.size());
    const auto count = [&](const Expr& part) {
        if (part.kind == Expr::Kind::variable) {
            ++reads[part.variable];
        }
    };
    for (const Proctype& proctype : program.proctypes) {
        for_each_statement(proctype.body, [&](const Statement& statement) {
            std::ranges::for_each(statement.values, [&](const Expr& value) { value.for_each_part(count); });
        });
    }
    std::vector<VariableId> ids(reads.size());
    std::iota(ids.begin(), ids.end(), VariableId{0});
    std::stable_sort(ids.begin(), ids.end(),
                     [&](VariableId one, VariableId other) { return reads[one] > reads[other]; });
    std::vector<std::size_t> kept(program.proctypes.size());
    for (const VariableId id : ids) {
        if (std::optional<ProctypeId>& keeper = bounds.keeper[id]; keeper && ++kept[*keeper] > most_kept_variables) {
            keeper.reset();
        }
    }
}

}  // namespace

void find_keepers(const Program& program, Bounds& bounds) {
    std::vector<std::set<ProctypeId>> writers(program.variables.size());
    bool sets_priorities = false;
    bounds.populations.resize(program.proctypes.size());
    for (ProctypeId proctype = 0; proctype < program.proctypes.size(); ++proctype) {
        for_each_statement(program.proctypes[proctype].body, [&](const Statement& statement) {
            bounds.populations[statement.proctype].is_run |= statement.kind == Statement::Kind::run;
            sets_priorities |= statement.kind == Statement::Kind::set_priority;
            for (const Expr* target : statement.written()) {
                writers[target->variable].insert(proctype);
            }
        });
    }
    for (VariableId id = 0; id < program.variables.size(); ++id) {
        std::optional<ProctypeId> keeper = program.variables[id].owner;
        if (!keeper && writers[id].size() == 1) {
            const ProctypeId writer = *writers[id].begin();
            const bool is_single = program.proctypes[writer].active == 1 && !bounds.populations[writer].is_run;
            keeper = is_single ? std::optional(writer) : std::nullopt;
        }
        bounds.keeper.push_back(program.variables[id].sizes.empty() ? keeper : std::nullopt);
        bounds.is_assigned.push_back(!writers[id].empty());
    }
    for (const Proctype& proctype : program.proctypes) {
        if (sets_priorities) {
            bounds.keeper[proctype.priority.value()].reset();
            bounds.is_assigned[proctype.priority.value()] = true;
        }
    }
    keep_few(program, bounds);
}

}  // namespace graft::promela
