// A state space that is small enough to draw.

#include <algorithm>

#include "report/html/frames.hpp"

namespace graft::html {
namespace {

/// All steps of one recipe have its name, so the first rule with an owner and a label of its own tells them apart.
std::string telling_label(const Step& step) {
    const auto telling = std::ranges::find_if(step.applications, [](const Application& application) {
        return application.owner && !application.label.starts_with(application.rule);
    });
    return shortened(step.label != step.action || telling == step.applications.end()
                         ? step.label
                         : telling->owner->name + ": " + telling->label);
}

/// For each transition, the frames of its source and of the graph that its step makes of that. The target's own frame
/// may name the nodes otherwise, since it is reached by another run.
Json step_frames(const ShownModel& model, const StateSample& sample, Replayer& replayer, std::size_t budget) {
    TraceFrames frames(model.machine, budget);
    std::size_t elements = 0;
    for (const StateSample::Transition& transition : sample.transitions) {
        replayer.replay(std::ranges::find(sample.states, transition.source, &StateSample::State::number)->trace);
        const DescribedState source = replayer.state();
        frames.add(source);
        replayer.take(transition.step.choice);
        frames.add(replayer.state());
        elements += 2 * (source.graph.nodes.size() + source.graph.edges.size());
        if (frames.is_over_budget() || elements > most_elements_read) {
            return nullptr;
        }
    }
    return std::move(frames).finish(replayer.state().graph);
}

}  // namespace

Json space_json(const ShownModel& model, const StateSample& sample, const PageScope& scope, std::size_t budget,
                std::set<std::string>& rules) {
    TraceFrames frames(model.machine, budget);
    Replayer replayer(model.machine, scope);
    Json json{{"is_whole", sample.is_whole}, {"states", Json::array()}};
    for (const auto& [number, trace, is_final, is_open, errors] : sample.states) {
        if (!frames.is_over_budget()) {
            replayer.replay(trace);
            frames.add(replayer.state());
        }
        json["states"].push_back({{"number", number},
                                  {"depth", trace.steps.size()},
                                  {"is_initial", trace.steps.empty()},
                                  {"is_final", is_final},
                                  {"is_open", is_open},
                                  {"errors", errors}});
    }
    json["transitions"] = list_of(sample.transitions, [&](const StateSample::Transition& transition) {
        const std::vector<Application>& applications = transition.step.applications;
        if (!applications.empty()) {
            rules.insert(applications.front().rule);
        }
        return Json::array({transition.source, telling_label(transition.step), transition.target,
                            applications.empty() ? Json() : match_json(applications.front())});
    });
    if (!frames.is_over_budget()) {
        json["frames"] = std::move(frames).finish(replayer.state().graph);
        json["step_frames"] = sample.transitions.empty() ? Json() : step_frames(model, sample, replayer, budget);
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
