// Interval analysis: per control point for the variables that one process keeps, and for all states at once for the
// others. Ranges that keep growing are widened to the model's constants, and in the end to their types.

#include <algorithm>

#include "semantics/promela/bounds/bounds.hpp"

namespace graft::promela {
namespace {

constexpr int sweeps_before_widening = 3;
constexpr int sweeps_with_constants = 48;
/// A value may need a sweep for each variable that it passes through.
constexpr int sweeps_before_giving_up = 100;

/// Each point comes after those that lead to it, except around a loop, so that one sweep reaches the end of a body.
std::vector<PointId> reverse_postorder(const Automaton& automaton) {
    std::vector<PointId> order;
    std::vector<bool> is_seen(automaton.size());
    std::vector<std::pair<PointId, std::size_t>> path{{0, 0}};
    is_seen[0] = true;
    while (!path.empty()) {
        auto& [point, next_move] = path.back();
        if (next_move == automaton[point].moves.size()) {
            order.push_back(point);
            path.pop_back();
        } else if (const PointId target = automaton[point].moves[next_move++].target; !is_seen[target]) {
            is_seen[target] = true;
            path.emplace_back(target, 0);
        }
    }
    std::ranges::reverse(order);
    return order;
}

class RangeAnalysis {
public:
    RangeAnalysis(const Program& program, const std::vector<Automaton>& automata, Bounds& bounds)
        : program_(program), automata_(automata), bounds_(bounds) {
        bounds_.variables.assign(program.variables.size(), {});
        bounds_.fields.clear();
        for (const Channel& channel : program.channels) {
            bounds_.fields.emplace_back(channel.fields.size());
        }
        bounds_.facts.clear();
        for (ProctypeId proctype = 0; proctype < automata.size(); ++proctype) {
            bounds_.facts.emplace_back(automata[proctype].size());
            orders_.push_back(reverse_postorder(automata[proctype]));
            for_each_statement(program.proctypes[proctype].body, [&](const Statement& statement) {
                std::ranges::for_each(statement.values, [&](const Expr& value) { add_constants(value); });
            });
        }
        for (const Variable& variable : program.variables) {
            std::ranges::for_each(variable.initial, [&](const Expr& value) { add_constants(value); });
        }
    }

    void run() {
        do {
            has_grown_ = false;
            sweep();
            if (++sweeps_ == sweeps_before_giving_up) {
                widen_to_types();
            }
        } while (has_grown_);
        // The ranges no longer change, so this sweep sees each expression with all its values.
        bounds_.evaluated.clear();
        bounds_.possible_moves.clear();
        record_ = &bounds_.evaluated;
        sweep();
    }

private:
    void widen_to_types() {
        for (VariableId id = 0; id < program_.variables.size(); ++id) {
            if (const Scalar& type = program_.variables[id].type; bounds_.is_assigned[id] && !type.is_channel) {
                bounds_.variables[id].range = Interval::of(type);
                bounds_.variables[id].has_plain_numbers = true;
            }
        }
    }

    void add_constants(const Expr& expr) {
        expr.for_each_part([&](const Expr& part) {
            constants_.insert({part.number - 1, part.number, part.number + 1});
        });
    }

    [[nodiscard]] Estimator estimator(std::optional<ProctypeId> process) const {
        return {program_, bounds_, process, record_};
    }

    void grow(Interval& range, const Interval& more, const Scalar& type, bool may_widen = true) {
        if (more.is_within(range)) {
            return;
        }
        has_grown_ = true;
        Interval grown = range.with(more);
        if (may_widen && !range.is_empty() && sweeps_ >= sweeps_before_widening) {
            const bool has_time = sweeps_ < sweeps_with_constants;
            if (const auto above = constants_.lower_bound(grown.high); grown.high > range.high) {
                grown.high = has_time && above != constants_.end() ? *above : type.highest();
            }
            if (const auto above = constants_.upper_bound(grown.low); grown.low < range.low) {
                grown.low = has_time && above != constants_.begin() ? *std::prev(above) : type.lowest();
            }
        }
        range = grown.within(Interval::of(type));
    }

    void grow(Contents& contents, const Contents& more, const Scalar& type, bool may_widen) {
        grow(contents.range, more.range.stored_in(type), type, may_widen);
        const std::size_t known = contents.channels.size();
        contents.channels.insert(more.channels.begin(), more.channels.end());
        has_grown_ |= contents.channels.size() != known || (more.has_plain_numbers && !contents.has_plain_numbers);
        contents.has_plain_numbers |= more.has_plain_numbers;
    }

    void store(VariableId id, const Contents& value, Facts& facts) {
        const Variable& variable = program_.variables[id];
        // What a process keeps is widened at its control points.
        grow(bounds_.variables[id], value, variable.type, !bounds_.keeper[id] || sweeps_ >= sweeps_with_constants);
        if (variable.sizes.empty()) {
            facts[id] = value.range.stored_in(variable.type);
        }
    }

    void store(const Expr& target, const Contents& value, ProctypeId process, Facts& facts) {
        if (target.kind == Expr::Kind::variable) {
            for (const Expr& index : target.operands) {
                estimator(process).range(index, facts);
            }
            store(target.variable, value, facts);
        }
    }

    void initialise(VariableId id, Facts& facts) {
        const Variable& variable = program_.variables[id];
        if (variable.channel) {
            store(id, {{1, std::min(bounds_.most_channels, most_alive)}, {*variable.channel}}, facts);
        } else if (variable.initial.empty()) {
            store(id, {Interval::of(0)}, facts);
        }
        for (const Expr& value : variable.initial) {
            store(id, estimator(variable.owner).contents(value, facts), facts);
        }
    }

    void start(ProctypeId id, const std::vector<Contents>* arguments, Facts facts) {
        const Proctype& proctype = program_.proctypes[id];
        std::size_t taken = 0;
        for (std::size_t index = 0; index < proctype.locals.size(); ++index) {
            const VariableId local = proctype.locals[index];
            if (arguments == nullptr || index >= proctype.parameters) {
                initialise(local, facts);
                continue;
            }
            for (std::int64_t cell = 0; cell < program_.variables[local].cells(); ++cell) {
                store(local, (*arguments)[taken++], facts);
            }
        }
        arrive(id, 0, std::move(facts), false);
    }

    /// A fact that is missing on one way to a point is missing there.
    void arrive(ProctypeId process, PointId point, Facts facts, bool is_undisturbed) {
        is_undisturbed &= facts.size() <= 2 * most_kept_variables;
        std::erase_if(facts,
                      [&](const auto& fact) { return !is_undisturbed && bounds_.keeper[fact.first] != process; });
        std::optional<Facts>& known = bounds_.facts[process][point];
        if (!known) {
            known = std::move(facts);
            has_grown_ = true;
            return;
        }
        has_grown_ |= std::erase_if(*known, [&](const auto& fact) { return !facts.contains(fact.first); }) != 0;
        for (auto& [variable, range] : *known) {
            grow(range, facts.at(variable), program_.variables[variable].type);
        }
    }

    void sweep() {
        Facts at_start;
        for (const VariableId global : program_.globals) {
            initialise(global, at_start);
        }
        for (ProctypeId process = 0; process < automata_.size(); ++process) {
            if (program_.proctypes[process].active > 0) {
                start(process, nullptr, at_start);
            }
            for (const PointId point : orders_[process]) {
                for (const Move& move : automata_[process][point].moves) {
                    if (const std::optional<Facts>& facts = bounds_.facts[process][point]) {
                        follow(process, automata_[process][point], move, *facts);
                    }
                }
            }
        }
    }

    void follow(ProctypeId process, const Point& point, const Move& move, std::optional<Facts> facts) {
        const Statement& statement = *move.statement;
        // A sender does not ask what else the receiver could do.
        const bool communicates = statement.kind == Statement::Kind::receive;
        for (const std::size_t blocker : move.blockers) {
            const Statement& other = *point.moves[blocker].statement;
            if (facts && !communicates && other.kind == Statement::Kind::condition) {
                facts = estimator(process).assuming(other.values.front(), false, std::move(*facts));
            }
        }
        if (!facts) {
            return;
        }
        bounds_.possible_moves.insert(&move);
        if (execute(process, statement, *facts)) {
            // Before a rendezvous, the sender has had its turn.
            const bool is_undisturbed = keeps_control(program_, process, automata_[process], move) && !communicates;
            arrive(process, move.target, std::move(*facts), is_undisturbed);
        }
    }

    /// False if the statement never completes.
    bool execute(ProctypeId process, const Statement& statement, Facts& facts) {
        using Kind = Statement::Kind;
        const Estimator here = estimator(process);
        if (statement.kind == Kind::send || statement.kind == Kind::receive) {
            communicate(process, statement, facts);
            return true;
        }
        std::vector<Contents> values;
        for (const Expr& value : statement.values) {
            values.push_back(here.contents(value, facts));
            if (statement.kind == Kind::assignment) {
                store(statement.targets[values.size() - 1], values.back(), process, facts);
            }
        }
        if (statement.kind == Kind::run) {
            start(statement.proctype, &values, {});
            for (const Expr& target : statement.targets) {
                store(target, {here.pids(statement.proctype), {}, true}, process, facts);
            }
        } else if (statement.kind == Kind::set_priority) {
            for (const Proctype& proctype : program_.proctypes) {
                store(proctype.priority.value(), values.back(), facts);
                facts.erase(proctype.priority.value());
            }
        } else if (statement.kind == Kind::condition || statement.kind == Kind::assertion) {
            std::optional<Facts> after = here.assuming(statement.values.front(), true, facts);
            facts = after.value_or(Facts());
            return after.has_value();
        }
        return true;
    }

    void communicate(ProctypeId process, const Statement& statement, Facts& facts) {
        const Estimator here = estimator(process);
        here.range(statement.channel, facts);
        std::vector<ChannelId> fitting;
        std::ranges::copy_if(here.channels(statement.channel), std::back_inserter(fitting), [&](ChannelId channel) {
            return program_.channels[channel].fields.size() == statement.values.size();
        });
        const Facts before = facts;
        for (std::size_t field = 0; field < statement.values.size(); ++field) {
            const Expr& argument = statement.values[field];
            if (statement.kind == Statement::Kind::send) {
                const Contents sent = here.contents(argument, facts);
                for (const ChannelId channel : fitting) {
                    grow(bounds_.fields[channel][field], sent, program_.channels[channel].fields[field], true);
                }
            } else if (argument.kind == Expr::Kind::variable) {
                Contents received;
                for (const ChannelId channel : fitting) {
                    const Contents& held = bounds_.fields[channel][field];
                    received.range = received.range.with(held.range);
                    received.channels.insert(held.channels.begin(), held.channels.end());
                    received.has_plain_numbers |= held.has_plain_numbers;
                }
                store(argument, received, process, facts);
            } else {
                here.range(argument, before);
            }
        }
    }

    const Program& program_;
    const std::vector<Automaton>& automata_;
    Bounds& bounds_;
    std::vector<std::vector<PointId>> orders_;
    std::set<std::int64_t> constants_{0};
    std::unordered_map<const Expr*, Interval>* record_ = nullptr;
    int sweeps_ = 0;
    bool has_grown_ = false;
};

}  // namespace

bool keeps_control(const Program& program, ProctypeId process, const Automaton& automaton, const Move& move) {
    const Point& next = automaton[move.target];
    const bool may_be_held_up =
        program.has_priorities() || program.proctypes[process].provided || !next.has_unconditional_move();
    // A rendezvous hands control to the receiver.
    return move.stays_alone && move.statement->kind != Statement::Kind::send && (next.is_in_d_step || !may_be_held_up);
}

Bounds bounds_of(const Program& program, const std::vector<Automaton>& automata) {
    Bounds bounds;
    find_keepers(program, bounds);
    bounds.scratch = scratch_variables(program, automata);
    // Ranges bound the loops that start processes, whose number in turn bounds pids and channels.
    for (int round = 0; round < 2; ++round) {
        RangeAnalysis(program, automata, bounds).run();
        if (round == 0) {
            count_processes(program, automata, bounds);
        }
    }
    return bounds;
}

}  // namespace graft::promela
