#include "engine/search/gauge_observer.hpp"

#include "engine/search/conclusion.hpp"

namespace graft::engine {
namespace {

// The traces that are searched for a pump have so many steps in all, and one more for each so many states.
constexpr std::uint64_t free_pump_steps = 2000;
constexpr std::uint64_t states_per_pump_step = 256;

}  // namespace

GaugeObserver::GaugeObserver(const StateSpace& space, const ExploreOptions& options)
    : space_(space), options_(options), maxima_(space.machine().program(), options.gauge.attribute) {}

bool GaugeObserver::see(const Workspace& workspace, const Tally& tally) {
    return maxima_.raise(workspace) > 1 && tally.pump_path.empty() && options_.gauge.find_pump &&
           steps_searched_ <= free_pump_steps + tally.expanded / states_per_pump_step;
}

std::optional<Pump> GaugeObserver::pump_in(const std::vector<std::string>& path, const Limits& limits) const {
    if (path.empty() || !options_.gauge.find_pump) {
        return {};
    }
    return options_.gauge.find_pump(Execution(space_.machine(), limits).follow(views_of(path), false));
}

bool GaugeObserver::has_pump(const std::vector<std::string>& path) {
    steps_searched_ += path.size();
    return pump_in(space_.machine_path(path), options_.limits).has_value();
}

void GaugeObserver::conclude(const Tally& total, Exploration& result) {
    maxima_.restore(total.peaks);
    result.bounds = maxima_.bounds();
    if (total.pump_path.empty()) {
        return;
    }
    const Limits limits = limits_for_replay(options_.limits);
    const std::vector<std::string> path = space_.machine_path(total.pump_path);
    if (const std::optional<Pump> pump = pump_in(path, limits)) {
        Execution run(space_.machine(), limits);
        add_finding(result, {.rule = std::string(unbounded_error),
                             .states = 1,
                             .trace = run.follow(views_of(std::span(path).first(pump->steps + 1))),
                             .match = {std::string(unbounded_error), pump->message},
                             .graph = run.renderer().graph()});
    }
}

}  // namespace graft::engine
