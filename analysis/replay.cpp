#include "analysis/replay.hpp"

#include <fmt/core.h>

#include <utility>

#include "analysis/debug/session.hpp"

namespace graft {
namespace {

[[noreturn]] void refuse_trace(const std::string& rule, const std::string& reason) {
    throw InputError({}, fmt::format("the trace to '{}' does not replay: {}; give the same input and options as when "
                                     "the report was made",
                                     rule, reason));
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

}  // namespace graft
