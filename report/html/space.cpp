// A state space that is small enough to draw.

#include <algorithm>

#include "engine/simulator.hpp"
#include "engine/watchdog.hpp"
#include "report/html/cards.hpp"
#include "report/html/film.hpp"

namespace graft::html {
namespace {

constexpr std::uint64_t most_states_drawn = 150;
constexpr std::uint64_t most_transitions_drawn = 500;
constexpr double most_seconds_to_repeat = 10;

/// Whether a second search would find the same states, and the run to each can be replayed quickly.
bool is_worth_repeating(const Exploration& found) {
    const bool is_repeatable = found.complete() || found.stop == StopReason::max_depth ||
                               found.stop == StopReason::max_states || found.stop == StopReason::first_error;
    return is_repeatable && found.states > 0 && found.states <= most_states_drawn &&
           found.transitions <= most_transitions_drawn &&
           found.seconds * static_cast<double>(found.depth + 1) < most_seconds_to_repeat;
}

/// A search knows nodes by number only, so each state is described by replaying the run to it.
class SpaceRecorder {
public:
    SpaceRecorder(const Machine& machine, const Limits& limits, std::size_t budget)
        : grammar_(machine.grammar()), simulator_(machine, limits), film_(machine, budget) {}

    void record(const StateView& state, bool is_open) {
        const Trace trace = state.trace();
        CardDealer dealer(grammar_);
        simulator_.restart(trace.initial);
        for (const Step& step : trace.steps) {
            dealer.follow(simulator_.take(step.choice));
        }
        numbers_[simulator_.key()] = state.number;
        if (!film_.is_over_budget()) {
            const HostGraph graph = simulator_.graph();
            film_.add(graph, dealer.cards(graph));
        }
        states_.push_back({{"number", state.number},
                           {"is_initial", state.depth == 0},
                           {"is_final", state.is_final},
                           {"is_open", is_open},
                           {"errors", std::vector<std::string>(state.errors.begin(), state.errors.end())}});
        for (std::size_t choice = 0; choice < state.transitions.size(); ++choice) {
            const std::string label = shortened(simulator_.take(choice).label);
            arrows_.push_back({state.number, label, simulator_.key()});
            simulator_.undo();
        }
    }

    Json finish() && {
        Json json{{"states", std::move(states_)}, {"transitions", Json::array()}};
        for (const Arrow& arrow : arrows_) {
            json["transitions"].push_back(Json::array({arrow.source, arrow.label, numbers_.at(arrow.target_key)}));
        }
        if (!film_.is_over_budget()) {
            json["film"] = std::move(film_).finish(simulator_.graph());
        }
        return json;
    }

private:
    struct Arrow {
        StateNumber source;
        std::string label;
        std::string target_key;
    };

    const Grammar& grammar_;
    Simulator simulator_;
    Film film_;
    Json states_ = Json::array();
    std::vector<Arrow> arrows_;
    std::map<std::string, StateNumber> numbers_;
};

Json repeated_search(const ShownModel& model, const Limits& limits, std::size_t budget) {
    const Exploration& found = *model.exploration;
    SpaceRecorder recorder(model.machine, limits, budget);
    ExploreOptions options{
        .threads = 1, .limits = limits, .stop_at_first_error = found.stop == StopReason::first_error};
    options.on_state = [&](const StateView& state) {
        recorder.record(state, false);
        return true;
    };
    options.on_open_state = [&](const StateView& state) { recorder.record(state, true); };
    const Exploration again = explore(model.machine, options);
    return again.states == found.states && again.stop == found.stop ? std::move(recorder).finish() : Json();
}

}  // namespace

Json space_json(const ShownModel& model, const Limits& limits, std::size_t budget) {
    Json json;
    if (is_worth_repeating(*model.exploration)) {
        engine::until_stopped([&] { json = repeated_search(model, limits, budget); });
    }
    return json;
}

Json space_json(const Lts& lts) {
    if (lts.states() > most_states_drawn || lts.moves.size() > most_transitions_drawn) {
        return nullptr;
    }
    Json json{{"states", Json::array()}, {"transitions", Json::array()}};
    for (StateNumber state = 0; state < lts.states(); ++state) {
        json["states"].push_back({{"number", state}, {"is_initial", std::ranges::binary_search(lts.initial, state)}});
        for (const Move& move : lts.from(state)) {
            json["transitions"].push_back(Json::array({state, shortened(lts.labels[move.label]), move.target}));
        }
    }
    return json;
}

}  // namespace graft::html
