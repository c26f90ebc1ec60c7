// Reads back what a replay needs from the JSON reports.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/source.hpp"
#include "report/json.hpp"
#include "report/model/check.hpp"

namespace graft {
namespace {

/// `ordered_json` takes quadratic time to read a large object, and overflows the stack on a deep one.
using SavedJson = nlohmann::json;

/// Gives the file's JSON to `read`.
template <typename Read>
auto read_saved(const std::filesystem::path& report, const Read& read) {
    const SourceFile file = SourceFile::read(report);
    const auto refusal = [&](const Place& place, std::string_view cause) {
        cause.remove_prefix(cause.find("] ") + 2);  // The library's code for it.
        return InputError(place, "this is not a JSON report of explore, compare, simulate or check: " +
                                     std::string(cause.substr(0, 300)));
    };
    try {
        return read(SavedJson::parse(file.text()));
    } catch (const SavedJson::parse_error& flaw) {
        throw refusal(file.place_at(std::min(flaw.byte - 1, file.text().size())), flaw.what());
    } catch (const SavedJson::exception& flaw) {
        throw refusal(file.place(), flaw.what());
    }
}

/// The library would cast any number, and replay another step.
std::size_t saved_position(const SavedJson& number) {
    return number.get_ref<const SavedJson::number_unsigned_t&>();
}

Step saved_step(const SavedJson& step) {
    return {.choice = saved_position(step.at("choice")), .label = step.at("label").get<std::string>()};
}

const SavedJson::array_t& saved_list(const SavedJson& list) {
    return list.get_ref<const SavedJson::array_t&>();
}

ReportedTrace saved_trace(const SavedJson& run, const SavedJson& holder, std::string rule) {
    ReportedTrace reported{run.at("semantics").get<std::string>(), std::move(rule)};
    reported.trace.initial = saved_position(holder.at("initial"));
    for (const SavedJson& step : saved_list(holder.at("trace"))) {
        if (step.value("single_rule", false)) {
            reported.single_rules.insert(reported.trace.steps.size());
        }
        reported.trace.steps.push_back(saved_step(step));
    }
    return reported;
}

void add_saved_traces(const SavedJson& run, std::vector<ReportedTrace>& traces) {
    if (run.contains("trace")) {
        return traces.push_back(saved_trace(run, run, ""));
    }
    for (const SavedJson& error : saved_list(run.at("errors"))) {
        traces.push_back(saved_trace(run, error, error.at("rule").get<std::string>()));
    }
}

temporal::Evidence saved_evidence(const SavedJson& json) {
    temporal::Evidence evidence{.prefix_steps = json.at("prefix").size()};
    evidence.path.trace.initial = saved_position(json.at("initial"));
    for (const char* part : {"prefix", "cycle"}) {
        std::ranges::transform(saved_list(json.at(part)), std::back_inserter(evidence.path.trace.steps), saved_step);
    }
    using End = temporal::Evidence::End;
    const End finite = json.at("end") == "divergence" ? End::divergence : End::open;
    evidence.end = !json.at("cycle").empty() ? End::cycle : json.at("end") == "dead" ? End::dead : finite;
    return evidence;
}

temporal::Outcome saved_outcome(const SavedJson& json) {
    temporal::Outcome outcome{json.at("name").get<std::string>(), json.at("formula").get<std::string>(),
                              json.at("logic") == "ltl" ? temporal::Logic::ltl : temporal::Logic::ctl};
    if (json.contains(evidence_key(outcome.logic))) {
        outcome.holds = json.at("holds").get<bool>();
        outcome.evidence = saved_evidence(json.at(evidence_key(outcome.logic)));
    }
    return outcome;
}

}  // namespace

std::vector<ReportedTrace> read_traces(const std::filesystem::path& report) {
    return read_saved(report, [](const SavedJson& json) {
        std::vector<ReportedTrace> traces;
        if (!json.contains("results")) {
            add_saved_traces(json, traces);
            return traces;
        }
        for (const SavedJson& run : json.at("results")) {
            add_saved_traces(run, traces);
        }
        return traces;
    });
}

std::optional<temporal::Check> read_check(const std::filesystem::path& report) {
    return read_saved(report, [](const SavedJson& json) {
        if (!json.contains("properties")) {
            return std::optional<temporal::Check>();
        }
        temporal::Check check{.run = {json.at("semantics").get<std::string>()}};
        json.at("fine_steps").get_to(check.has_fine_steps);
        const SavedJson& fairness = json.at("fairness");
        fairness.at("weak").get_to(check.fairness.weak);
        fairness.at("strong").get_to(check.fairness.strong);
        fairness.at("weak_processes").get_to(check.fairness.weak_processes);
        fairness.at("strong_processes").get_to(check.fairness.strong_processes);
        std::ranges::transform(saved_list(json.at("properties")), std::back_inserter(check.outcomes), saved_outcome);
        const auto has_path = [](const temporal::Outcome& outcome) { return outcome.evidence.has_value(); };
        return std::ranges::any_of(check.outcomes, has_path) ? std::optional(std::move(check)) : std::nullopt;
    });
}

}  // namespace graft
