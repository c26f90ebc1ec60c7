#include "graft/analysis/replay.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "graft/engine/simulator.hpp"

namespace graft {
namespace {

[[noreturn]] void refuse_trace(const std::string& rule, const std::string& reason) {
    throw InputError({}, fmt::format("the trace to '{}' does not replay: {}; give the same input and options as when "
                                     "the report was made",
                                     rule, reason));
}

std::optional<Step> retake(Simulator& simulator, const Step& reported) {
    try {
        Step step = simulator.take(reported.choice);
        return step.label == reported.label ? std::optional(std::move(step)) : std::nullopt;
    } catch (const std::out_of_range&) {
        return std::nullopt;
    }
}

}  // namespace

Finding replay(const Machine& machine, const std::string& rule, const Trace& trace, const Limits& limits,
               bool is_error_rule) {
    Simulator simulator(machine, limits);
    if (trace.initial >= simulator.initial_count()) {
        refuse_trace(rule, fmt::format("there is no initial state {}", trace.initial));
    }
    simulator.restart(trace.initial);

    Finding finding{.rule = rule, .states = 1, .trace = {trace.initial, {}}};
    for (const Step& reported : trace.steps) {
        std::optional<Step> step = retake(simulator, reported);
        if (!step) {
            refuse_trace(rule,
                         fmt::format("step {}, '{}', is not enabled", finding.trace.steps.size() + 1, reported.label));
        }
        finding.trace.steps.push_back(std::move(*step));
    }
    finding.graph = simulator.graph();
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

}  // namespace graft
