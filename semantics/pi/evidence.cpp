#include "semantics/pi/evidence.hpp"

#include <algorithm>
#include <map>

#include "analysis/game/solver.hpp"
#include "engine/simulator.hpp"
#include "semantics/front_end/graph_fields.hpp"
#include "semantics/pi/notation.hpp"

namespace graft::pi {
namespace {

constexpr std::size_t most_rounds = 1000;

Pair pair_in(const Notation& notation) {
    return {notation.process("left"), notation.process("right")};
}

/// Replays a strategy, so that names keep their spelling along each play.
class StrategyWriter {
public:
    StrategyWriter(const game::Solver& solver, const Limits& limits, Strategy& strategy)
        : solver_(solver), run_(solver.arena().machine(), limits), watchdog_(limits), strategy_(strategy) {}

    void write() {
        const HostGraph start = run_.graph();
        most_rounds_ = std::min(most_rounds, affordable_states(start));
        Notation notation;
        notation.look_at(start);
        write_round(substitute(notation));
    }

private:
    /// Takes the substitutions with which the strategy opens.
    Notation substitute(Notation notation) {
        while (true) {
            const Step step = take(solver_.winning_move(position()));
            if (step.action != "substitute") {
                path_.pop_back();
                replay();
                return notation;
            }
            const Application& first = step.applications.front();
            const Strategy::Replacement latest{notation.text_of_node(bound_to(first, "a")),
                                               notation.text_of_node(bound_to(first, "b"))};
            for (Strategy::Replacement& earlier : strategy_.substitution) {
                earlier.by = earlier.by == latest.name ? latest.by : earlier.by;
            }
            strategy_.substitution.push_back(latest);
            notation.look_at(run_.graph());
        }
    }

    void write_round(Notation notation) {
        watchdog_.check();
        const std::size_t index = strategy_.rounds.size();
        round_of_[position()] = index;
        Strategy::Round round{pair_in(notation)};
        const Step attack = take(solver_.winning_move(position()));
        const std::optional<NodeName>& mover = attack.applications.front().owner;
        notation.look_at(run_.graph());
        round.mover = mover ? notation.text_of_node(mover->name) : "";
        round.action = notation.spelled_out(attack.label);
        const std::vector<std::vector<game::Position>> replies = solver_.replies(position());
        round.next.resize(replies.size());
        strategy_.rounds.push_back(std::move(round));

        const std::vector<game::Position> to_challenge = path_;
        for (std::size_t reply = 0; reply < replies.size(); ++reply) {
            const game::Position target = replies[reply].empty() ? to_challenge.back() : replies[reply].back();
            if (const auto known = round_of_.find(target); known != round_of_.end()) {
                strategy_.rounds[index].next[reply] = known->second;
            } else if (strategy_.rounds.size() < most_rounds_) {
                if (path_ != to_challenge) {
                    path_ = to_challenge;
                    replay();
                }
                for (const game::Position step : replies[reply]) {
                    take(step);
                }
                Notation answered = notation;
                answered.look_at(run_.graph());
                const std::size_t next = strategy_.rounds.size();
                write_round(std::move(answered));
                strategy_.rounds[index].next[reply] = next;
            } else {
                strategy_.is_cut = true;
            }
        }
    }

    [[nodiscard]] game::Position position() const { return path_.empty() ? game::first_position : path_.back(); }

    void replay() {
        run_.restart();
        for (const game::Position step : std::exchange(path_, {})) {
            take(step);
        }
    }

    Step take(game::Position target) {
        path_.push_back(target);
        return run_.take_to(solver_.arena().key(target));
    }

    const game::Solver& solver_;
    Simulator run_;
    engine::Watchdog watchdog_;
    Strategy& strategy_;
    std::vector<game::Position> path_;  ///< Of the run, after the first position.
    std::map<game::Position, std::size_t> round_of_;
    std::size_t most_rounds_ = 0;
};

}  // namespace

Strategy winning_strategy(const game::Solver& solver, const Limits& limits) {
    Strategy strategy;
    if (engine::until_stopped([&] { StrategyWriter(solver, limits, strategy).write(); })) {
        strategy.is_cut = true;
    }
    return strategy;
}

Relation kept_relation(game::Solver& solver, const Limits& limits) {
    Relation relation;
    engine::Watchdog watchdog(limits);
    const auto list_pairs = [&] {
        Simulator simulator(solver.arena().machine(), limits);
        for (const game::Position position : solver.allowed_positions()) {
            watchdog.check();
            Notation notation(false);
            notation.look_at(simulator.graph_of(solver.arena().key(position)));
            if (!notation.is_mid_round()) {
                relation.pairs.push_back(pair_in(notation));
            }
        }
    };
    relation.is_cut = engine::until_stopped(list_pairs).has_value();
    return relation;
}

}  // namespace graft::pi
