#include "engine/search/pump_search.hpp"

#include "engine/search/conclusion.hpp"

namespace graft::engine {
namespace {

// The traces that are searched for a pump have so many steps in all, and one more for each so many states.
constexpr std::uint64_t free_pump_steps = 2000;
constexpr std::uint64_t states_per_pump_step = 256;

}  // namespace

bool PumpSearch::can_afford_more(std::uint64_t expanded_states) const {
    return options_.gauge.find_pump && steps_searched_ <= free_pump_steps + expanded_states / states_per_pump_step;
}

std::optional<Pump> PumpSearch::pump_in(const std::vector<std::string>& path, const Limits& limits) const {
    if (path.empty() || !options_.gauge.find_pump) {
        return {};
    }
    return options_.gauge.find_pump(Run(machine_, limits).follow(views_of(path), false));
}

bool PumpSearch::has_pump(const std::vector<std::string>& path) {
    steps_searched_ += path.size();
    return pump_in(path, options_.limits).has_value();
}

std::optional<Finding> PumpSearch::finding(const std::vector<std::string>& path) const {
    const Limits limits = limits_for_replay(options_.limits);
    const std::optional<Pump> pump = pump_in(path, limits);
    if (!pump) {
        return {};
    }
    Run run(machine_, limits);
    return Finding{.rule = std::string(unbounded_error),
                   .states = 1,
                   .trace = run.follow(views_of(std::span(path).first(pump->steps + 1))),
                   .match = {std::string(unbounded_error), pump->message},
                   .graph = run.describer().graph()};
}

}  // namespace graft::engine
