// Bounds the number of processes: a `run` in a loop is passed at most once for each value of the loop's counter.

#include <algorithm>

#include "semantics/promela/bounds/bounds.hpp"

namespace graft::promela {
namespace {

constexpr std::int64_t unbounded = most_alive + 1;

struct Arc {
    PointId source = 0;
    const Move* move = nullptr;
};

std::set<PointId> reachable(PointId start, const std::vector<Arc>& arcs, bool is_forward) {
    std::multimap<PointId, PointId> neighbours;
    for (const Arc& arc : arcs) {
        neighbours.emplace(is_forward ? arc.source : arc.move->target, is_forward ? arc.move->target : arc.source);
    }
    std::set<PointId> found{start};
    for (std::vector<PointId> pending{start}; !pending.empty();) {
        const auto [first, end] = neighbours.equal_range(pending.back());
        pending.pop_back();
        for (auto next = first; next != end; ++next) {
            if (found.insert(next->second).second) {
                pending.push_back(next->second);
            }
        }
    }
    return found;
}

class ProcessCounter {
public:
    ProcessCounter(const Program& program, const std::vector<Automaton>& automata, const Bounds& bounds)
        : program_(program), bounds_(bounds), arcs_(automata.size()), totals_(automata.size()) {
        for (ProctypeId process = 0; process < automata.size(); ++process) {
            for (PointId point = 0; point < automata[process].size(); ++point) {
                for (const Move& move : automata[process][point].moves) {
                    if (bounds.possible_moves.contains(&move)) {
                        arcs_[process].push_back({point, &move});
                    }
                }
            }
        }
        for (ProctypeId process = 0; process < automata.size(); ++process) {
            for (const Arc& arc : arcs_[process]) {
                if (arc.move->statement->kind == Statement::Kind::run) {
                    starters_.emplace(arc.move->statement->proctype, std::pair{process, arc});
                }
            }
        }
    }

    /// How many processes of a proctype a run can have in all.
    std::int64_t total(ProctypeId proctype, std::int64_t depth = 0) {
        if (totals_[proctype] || depth > most_alive) {
            return totals_[proctype].value_or(unbounded);
        }
        totals_[proctype] = unbounded;  // For a proctype that starts itself.
        std::int64_t count = program_.proctypes[proctype].active;
        const auto [first, end] = starters_.equal_range(proctype);
        for (auto starter = first; starter != end && count < unbounded; ++starter) {
            const auto& [process, arc] = starter->second;
            count += total(process, depth + 1) * passes(process, arc, arcs_[process]);
        }
        return *(totals_[proctype] = std::min(count, unbounded));
    }

private:
    /// 1 if the statement raises the variable without wrapping, -1 if it lowers it, and otherwise 0.
    [[nodiscard]] int direction(const Statement& statement, VariableId counter) const {
        if (statement.kind != Statement::Kind::assignment || statement.values.size() != 1) {
            return 0;
        }
        const Expr& value = statement.values.front();
        const bool counts = (value.is(Operator::add) || value.is(Operator::subtract)) &&
                            value.operands[0].kind == Expr::Kind::variable && value.operands[0].variable == counter &&
                            value.operands[1].kind == Expr::Kind::number && value.operands[1].number > 0;
        const Interval range = bounds_.evaluated.at(&value);
        if (!counts || range == Interval::all() || !range.is_within(Interval::of(program_.variables[counter].type))) {
            return 0;
        }
        return value.is(Operator::add) ? 1 : -1;
    }

    /// How often a walk along `arcs` can take `site`.
    [[nodiscard]] std::int64_t passes(ProctypeId process, const Arc& site, std::vector<Arc> arcs) const {
        const std::set<PointId> after = reachable(site.move->target, arcs, true);
        if (!after.contains(site.source)) {
            return 1;
        }
        const std::set<PointId> before = reachable(site.source, arcs, false);
        std::erase_if(
            arcs, [&](const Arc& arc) { return !after.contains(arc.source) || !before.contains(arc.move->target); });

        for (const auto& fact : bounds_.facts[process][site.source].value()) {
            const VariableId counter = fact.first;
            const std::int64_t values = fact.second.high - fact.second.low + 1;
            std::set<int> directions;
            std::vector<Arc> others;
            for (const Arc& arc : arcs) {
                const std::vector<const Expr*> written = arc.move->statement->written();
                if (std::ranges::count(written, counter, &Expr::variable) != 0) {
                    directions.insert(direction(*arc.move->statement, counter));
                } else {
                    others.push_back(arc);
                }
            }
            if (bounds_.keeper[counter] == process && directions.size() == 1 && !directions.contains(0) && values > 0 &&
                values < unbounded) {
                return std::min(unbounded, values * passes(process, site, std::move(others)));
            }
        }
        return unbounded;
    }

    const Program& program_;
    const Bounds& bounds_;
    std::vector<std::vector<Arc>> arcs_;
    std::multimap<ProctypeId, std::pair<ProctypeId, Arc>> starters_;
    std::vector<std::optional<std::int64_t>> totals_;
};

}  // namespace

void count_processes(const Program& program, const std::vector<Automaton>& automata, Bounds& bounds) {
    ProcessCounter counter(program, automata, bounds);
    std::int64_t processes = 0;
    for (ProctypeId proctype = 0; proctype < automata.size(); ++proctype) {
        const std::int64_t total = counter.total(proctype);
        bounds.populations[proctype].most = total < unbounded ? std::optional(total) : std::nullopt;
        processes += total;
    }
    std::int64_t channels = 0;
    for (const Channel& channel : program.channels) {
        const Variable& variable = program.variables[channel.variable];
        channels += variable.cells() * (variable.owner ? counter.total(*variable.owner) : 1);
    }
    bounds.most_processes = std::min(processes, unbounded);
    bounds.most_channels = std::min(channels, unbounded);
}

}  // namespace graft::promela
