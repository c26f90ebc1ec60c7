// A state space that is small enough to draw.

#include <algorithm>

#include "report/html/frames.hpp"

namespace graft::html {

Json space_json(const ShownModel& model, const StateSample& sample, const PageScope& scope, std::size_t budget) {
    TraceFrames frames(model.machine, budget);
    Replayer replayer(model.machine, scope);
    Json json{{"states", Json::array()}};
    for (const auto& [number, trace, is_final, is_open, errors] : sample.states) {
        if (!frames.is_over_budget()) {
            replayer.restart(trace.initial);
            std::ranges::for_each(trace.steps, [&](const Step& step) { replayer.take(step.choice); });
            frames.add(replayer.state());
        }
        json["states"].push_back({{"number", number},
                                  {"is_initial", trace.steps.empty()},
                                  {"is_final", is_final},
                                  {"is_open", is_open},
                                  {"errors", errors}});
    }
    json["transitions"] = list_of(sample.transitions, [](const StateSample::Transition& transition) {
        return Json::array({transition.source, shortened(transition.label), transition.target});
    });
    if (!frames.is_over_budget()) {
        json["frames"] = std::move(frames).finish(replayer.state().graph);
    }
    return json;
}

Json space_json(const Lts& lts) {
    if (lts.states() > StateSample::most_states || lts.moves.size() > StateSample::most_transitions) {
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
