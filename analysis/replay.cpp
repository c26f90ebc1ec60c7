#include "analysis/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/debug/session.hpp"
#include "engine/simulator.hpp"

namespace graft {
namespace {

[[noreturn]] void refuse_trace(const std::string& rule, const std::string& reason) {
    throw InputError({}, fmt::format("the trace to '{}' does not replay: {}; give the same input and options as when "
                                     "the report was made",
                                     rule, reason));
}

using Deeds = std::set<std::string>;

Deeds deeds_of(const Step& step) {
    Deeds deeds;
    for (const Application& application : step.applications) {
        deeds.insert(application.label + '\n' + application.owner.value_or(NodeName{}).name);
    }
    return deeds;
}

/// The share of all their deeds that both steps have.
double likeness(const Deeds& left, const Deeds& right) {
    const auto common = std::ranges::count_if(left, [&](const std::string& deed) { return right.contains(deed); });
    return common == 0 ? 0 : static_cast<double>(common) / static_cast<double>(left.size() + right.size() - common);
}

std::optional<std::size_t> most_like(const Step& wanted, const std::vector<Step>& enabled) {
    const Deeds deeds = deeds_of(wanted);
    std::optional<std::size_t> choice;
    double best = 0;
    for (const Step& step : enabled) {
        if (const double score = likeness(deeds, deeds_of(step)); score > best) {
            best = score;
            choice = step.choice;
        }
    }
    return choice;
}

}  // namespace

Finding replay(const Machine& machine, const std::string& rule, const Trace& trace, const Limits& limits,
               bool is_error_rule) {
    Session session(machine, limits);
    try {
        session.follow({trace});
    } catch (const InputError& misfit) {
        refuse_trace(rule, misfit.diagnostics().front().message);
    }
    Simulator& simulator = session.simulator();
    Finding finding{.rule = rule, .states = 1, .trace = session.walk().trace, .graph = simulator.graph()};
    if (!is_error_rule) {
        return finding;
    }
    for (Application& match : simulator.errors()) {
        if (match.rule == rule) {
            finding.match = std::move(match);
            return finding;
        }
    }
    refuse_trace(rule, "its last state does not have that error");
}

Finding closest_run(const Machine& machine, const Trace& model, const Limits& limits) {
    Simulator simulator(machine, limits);
    Finding run{.trace = {.initial = model.initial < simulator.initial_count() ? model.initial : 0}};
    simulator.restart(run.trace.initial);
    for (const Step& wanted : model.steps) {
        const std::optional<std::size_t> choice = most_like(wanted, simulator.steps());
        if (!choice) {
            break;
        }
        run.trace.steps.push_back(simulator.take(*choice));
    }
    run.graph = simulator.graph();
    return run;
}

}  // namespace graft
