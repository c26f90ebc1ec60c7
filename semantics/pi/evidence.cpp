#include "semantics/pi/evidence.hpp"

#include <algorithm>
#include <map>

#include "analysis/game/solver.hpp"
#include "engine/step/run.hpp"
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
        restart();
        const HostGraph start = run_.describer().graph();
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
            const auto bound_to = [&](std::string_view variable) {
                const auto binding =
                    std::ranges::find(step.applications.front().bindings, variable, &Binding::variable);
                return notation.text_of_node(std::get<NodeName>(binding->value).name);
            };
            const Strategy::Replacement latest{bound_to("a"), bound_to("b")};
            for (Strategy::Replacement& earlier : strategy_.substitution) {
                earlier.by = earlier.by == latest.name ? latest.by : earlier.by;
            }
            strategy_.substitution.push_back(latest);
            notation.look_at(run_.describer().graph());
        }
    }

    void write_round(Notation notation) {
        watchdog_.check();
        const std::size_t index = strategy_.rounds.size();
        round_of_[position()] = index;
        Strategy::Round round{pair_in(notation)};
        const Step attack = take(solver_.winning_move(position()));
        const std::optional<NodeName>& mover = attack.applications.front().owner;
        notation.look_at(run_.describer().graph());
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
                answered.look_at(run_.describer().graph());
                const std::size_t next = strategy_.rounds.size();
                write_round(std::move(answered));
                strategy_.rounds[index].next[reply] = next;
            } else {
                strategy_.is_cut = true;
            }
        }
    }

    [[nodiscard]] game::Position position() const { return path_.empty() ? game::first_position : path_.back(); }

    void restart() {
        run_.restart([](const engine::Successor&, std::size_t) { return true; });
    }

    void replay() {
        restart();
        for (const game::Position step : std::exchange(path_, {})) {
            take(step);
        }
    }

    Step take(game::Position target) {
        const auto leads_there = [&](const engine::Successor& successor, std::size_t) {
            return !successor.is_condition && successor.key == solver_.arena().key(target);
        };
        std::optional<Step> step = run_.take(leads_there, engine::Run::keyed);
        if (!step) {
            throw InputError({}, "a play cannot be replayed: a confluent procedure depends on the order of its steps");
        }
        path_.push_back(target);
        return std::move(*step);
    }

    const game::Solver& solver_;
    engine::Run run_;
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
    engine::Stepper stepper(solver.arena().machine().program(), watchdog, nullptr);
    const engine::Describer describer(stepper.workspace());
    const auto list_pairs = [&] {
        for (const game::Position position : solver.allowed_positions()) {
            watchdog.check();
            stepper.load(solver.arena().key(position));
            Notation notation(false);
            notation.look_at(describer.graph());
            if (!notation.is_mid_round()) {
                relation.pairs.push_back(pair_in(notation));
            }
        }
    };
    relation.is_cut = engine::until_stopped(list_pairs).has_value();
    return relation;
}

}  // namespace graft::pi
