#include "report/model/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/text.hpp"
#include "report/text/table.hpp"

namespace graft::phrases {
namespace {

/// Of a longer trace, a report shows this many lines at each end.
constexpr std::size_t lines_at_each_end = 250;

std::vector<Row> trace_rows(const std::vector<TraceLine>& lines, bool whole) {
    const std::size_t hidden = whole ? 0 : lines.size() - std::min(lines.size(), 2 * lines_at_each_end);
    const std::size_t digits = lines.empty() ? 0 : std::to_string(lines.back().step).size();
    std::vector<Row> rows;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (hidden > 0 && i == lines_at_each_end) {
            rows.push_back({"", "", "", fmt::format("... {}, which --json includes", counted(hidden, "more line"))});
            i += hidden;
        }
        const TraceLine& line = lines[i];
        const bool starts_step = i == 0 || lines[i - 1].step != line.step;
        rows.push_back({starts_step ? fmt::format("{:>{}}", line.step, digits) : "", line.who, line.where, line.what});
    }
    return rows;
}

double share(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

std::vector<Row> phase_rows(const Exploration& exploration) {
    const PhaseTimes& times = exploration.phases;
    const double total = times.decode + times.match + times.apply + times.canonise + times.store;
    const auto row = [&](const char* name, double seconds) -> Row {
        return {name, fmt::format("{:.3f}", seconds), fmt::format("{:.0f}%", 100 * share(seconds, total)),
                fmt::format("{:.3f}", 1e6 * share(seconds, static_cast<double>(exploration.transitions)))};
    };
    return {{"phase", "CPU seconds", "share", "µs a transition"},
            row("decode", times.decode),
            row("match", times.match),
            row("apply", times.apply),
            row("canonise", times.canonise),
            row("store", times.store)};
}

}  // namespace

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& names, std::string_view conjunction) {
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i > 0) {
            text += i + 1 < names.size() ? ", " : fmt::format(" {} ", conjunction);
        }
        text += names[i];
    }
    return text;
}

std::string trace(const Narration& narration, bool whole) {
    std::string text = aligned(trace_rows(narration.lines, whole), "  ", 2);
    if (!narration.explanation.empty()) {
        text += narration.explanation + '\n';
    }
    if (!narration.bindings.empty()) {
        text += fmt::format("Match: {}\n", to_string(narration.bindings));
    }
    return text;
}

std::string shortest_trace(const Narration& narration) {
    return (narration.lines.empty() ? "It is there from the start.\n" : "Shortest trace:\n") + trace(narration);
}

std::string notes(std::string_view heading, const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) {
        text += fmt::format("{} {}\n", heading, item);
    }
    return text;
}

std::string small_print(const Run& run, const ReportContext& context) {
    const std::vector<std::string>& claims = run.unchecked_claims;
    const std::string unchecked =
        fmt::format("Not checked: the claim{} {}; see graft check.\n", claims.size() == 1 ? "" : "s", listed(claims));
    return (claims.empty() ? "" : unchecked) + notes("Assumed:", run.assumptions) + notes("Warning:", run.warnings) +
           notes("Wrote", context.written);
}

std::string statistics(const Exploration& exploration, const Costs& costs) {
    const auto with_share = [&](std::uint64_t bytes) {
        return fmt::format("{} ({:.1f} bytes a state)", size_text(bytes),
                           share(static_cast<double>(bytes), static_cast<double>(exploration.states)));
    };
    const double rate = share(static_cast<double>(exploration.transitions), exploration.seconds);
    std::vector<Row> totals{
        {"loading", fmt::format("{:.3f} s", costs.load_seconds)},
        {"search", fmt::format("{:.3f} s ({:.0f} transitions a second)", exploration.seconds, rate)},
        {"depth", std::to_string(exploration.depth)},
        {"state store", with_share(exploration.store_bytes)},
        {"peak memory", with_share(costs.peak_bytes)}};
    if (exploration.resumed_states != 0) {
        totals.push_back({"resumed at", fmt::format("{} states", exploration.resumed_states)});
    }
    if (!exploration.states_per_process.empty()) {
        totals.push_back({"states per process", fmt::format("{}", fmt::join(exploration.states_per_process, " "))});
        totals.push_back({"sent", fmt::format("{} ({:.1f} bytes a transition)", size_text(exploration.bytes_sent),
                                              share(static_cast<double>(exploration.bytes_sent),
                                                    static_cast<double>(exploration.transitions)))});
    }
    std::vector<Row> actions{{"action", "transitions"}};
    for (const auto& [action, count] : exploration.actions) {
        actions.push_back({action, std::to_string(count)});
    }
    return aligned(totals, "  ") + '\n' + aligned(phase_rows(exploration), "  ") + '\n' + aligned(actions, "  ");
}

}  // namespace graft::phrases
