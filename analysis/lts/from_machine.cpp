#include "analysis/lts/from_machine.hpp"

#include <algorithm>

#include "engine/watchdog.hpp"

namespace graft {
namespace {

class StepRecorder {
public:
    StepRecorder(const Relabelling& relabelling, const Observer& observer)
        : builder_(relabelling), observer_(observer) {}

    void record(const StateView& state) {
        if (state.depth == 0) {
            builder_.add_initial(state.number);
        }
        for (const Transition& step : state.transitions) {
            observe(step);
            if (labels_.size() > 1) {
                bursts_.push_back({state.number, step.target, labels_});
            } else if (!labels_.empty()) {
                builder_.add(state.number, labels_.front(), step.target);
            } else if (!step.is_condition) {  // A hidden condition is no divergence.
                builder_.add(state.number, tau, step.target);
            }
        }
    }

    Lts finish(StateNumber states) {
        for (const Burst& burst : bursts_) {
            StateNumber source = burst.source;
            for (const LabelNumber& label : burst.labels) {
                const StateNumber target = &label == &burst.labels.back() ? burst.target : states++;
                builder_.add(source, label, target);
                source = target;
            }
        }
        return builder_.build();
    }

private:
    /// A step with several events. The states between them are numbered after the machine's own.
    struct Burst {
        StateNumber source;
        StateNumber target;
        std::vector<LabelNumber> labels;
    };

    void observe(const Transition& step) {
        labels_.clear();
        if (observer_) {
            events_.clear();
            observer_(step, events_);
            for (const std::string& event : events_) {
                labels_.push_back(builder_.label(event));
            }
        } else {
            labels_.push_back(builder_.label(step.label));
        }
        std::erase(labels_, tau);
    }

    LtsBuilder builder_;
    const Observer& observer_;
    std::vector<std::string> events_;
    std::vector<LabelNumber> labels_;
    std::vector<Burst> bursts_;
};

}  // namespace

ExploredLts explore_lts(const Machine& machine, ExploreOptions options, const Relabelling& relabelling,
                        const Observer& observer) {
    ExploredLts result;
    std::optional<StepRecorder> recorder(std::in_place, relabelling, observer);
    if (!options.on_state) {
        options.on_restart = [&] {
            recorder.emplace(relabelling, observer);
            result.ended_by_error = 0;
        };
    }
    options.on_state = [&, also = std::move(options.on_state)](const StateView& state) {
        recorder->record(state);
        if (!state.errors.empty() && std::ranges::all_of(state.transitions, &Transition::is_condition)) {
            ++result.ended_by_error;
        }
        return !also || also(state);
    };
    result.exploration = explore(machine, options);
    if (result.exploration.complete() && result.exploration.open_states == 0) {
        const auto finish = [&] {
            const engine::Watchdog on_duty(options.limits);
            result.lts = recorder->finish(static_cast<StateNumber>(result.exploration.states));
        };
        result.exploration.stop = engine::until_stopped(finish).value_or(StopReason::complete);
    }
    return result;
}

}  // namespace graft
