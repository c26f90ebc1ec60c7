#include "report/model/builder.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace graft {
namespace {

/// Of a longer trace, a report shows this many lines at each end.
constexpr std::size_t lines_at_each_end = 250;

/// Its name in JSON, and its phrase.
std::pair<const char*, std::string> stop_terms(StopReason reason, const Limits& limits) {
    using phrases::counted;
    switch (reason) {
        case StopReason::complete:
            return {"complete", "at its end"};
        case StopReason::first_error:
            return {"first_error", "at the first error (--first)"};
        case StopReason::max_depth:
            return {"max_depth", fmt::format("at depth {} (--max-depth)", limits.max_depth.value_or(0))};
        case StopReason::max_states:
            return {"max_states", fmt::format("at {} (--max-states)", counted(limits.max_states.value_or(0), "state"))};
        case StopReason::max_memory:
            return {"max_memory",
                    fmt::format("at {} of memory (--max-memory)", size_text(limits.max_memory.value_or(0)))};
        case StopReason::timeout:
            return {"timeout", fmt::format("after {} s (--timeout)", limits.timeout.value_or(0))};
        case StopReason::recipe_steps:
            return {"recipe_steps", fmt::format("in a recipe that ran for {} (--max-recipe-steps)",
                                                counted(limits.max_recipe_steps, "step"))};
        case StopReason::call_depth:
            return {"call_depth", fmt::format("where the calls of a 'def' nest over {} deep", deepest_call)};
        case StopReason::interrupted:
            return {"interrupted", "when it was interrupted"};
        case StopReason::unbounded:
            return {"unbounded", "since there are infinitely many states"};
        case StopReason::unsupported:
            return {"unsupported", "where the model needs something that graft does not support"};
        case StopReason::only_hunted:
            return {"only_hunted", "without trying to be complete (--strategy)"};
        case StopReason::observer:
            break;
    }
    return {"observer", "on request"};
}

Json value_json(const Value& value) {
    if (const auto* truth = std::get_if<bool>(&value)) {
        return *truth;
    }
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
        return *integer;
    }
    if (const auto* real = std::get_if<double>(&value); real != nullptr && std::isfinite(*real)) {
        return *real;
    }
    return to_text(value);
}

}  // namespace

void ReportBuilder::add(Note::Kind kind, const std::vector<std::string>& notes) {
    for (const std::string& text : notes) {
        blocks_.emplace_back(Note{kind, text});
    }
}

void ReportBuilder::add(const Narration& narration, bool whole) {
    std::vector<const TraceLine*> lines(narration.lines.size());
    std::ranges::transform(narration.lines, lines.begin(), [](const TraceLine& line) { return &line; });
    add_steps(lines, whole);
    if (!narration.explanation.empty()) {
        blocks_.emplace_back(narration.explanation);
    }
    if (!narration.bindings.empty()) {
        say("Match: {}", to_string(narration.bindings));
    }
}

void ReportBuilder::add_steps(const std::vector<const TraceLine*>& lines, bool whole) {
    if (lines.empty() || context.audience == Audience::programs) {
        return;
    }
    const std::size_t hidden = whole ? 0 : lines.size() - std::min(lines.size(), 2 * lines_at_each_end);
    const std::size_t digits = std::to_string(lines.back()->step).size();
    Table table{.indent = 2, .gap = 2};
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (hidden > 0 && i == lines_at_each_end) {
            table.rows.push_back(
                {"", "", "", fmt::format("... {}, which --json includes", phrases::counted(hidden, "more line"))});
            i += hidden;
        }
        const auto& [step, who, where, what] = *lines[i];
        const bool starts_step = i == 0 || lines[i - 1]->step != step;
        table.rows.push_back({starts_step ? fmt::format("{:>{}}", step, digits) : "", who, where, what});
    }
    add(std::move(table));
}

Json ReportBuilder::trace_field(const TraceView& view) {
    traces_.push_back(view);
    return Json::binary({}, traces_.size() - 1);
}

Report ReportBuilder::finish(Verdict verdict, Json fields) {
    add(Note::Kind::written, context.written);
    if (!context.written.empty()) {
        fields["written"] = context.written;
    }
    auto all_fields = std::make_shared<ReportFields>();
    all_fields->json = std::move(fields);
    all_fields->traces = std::move(traces_);
    return {verdict, context.input, std::move(blocks_), std::move(all_fields)};
}

const char* stop_name(StopReason reason) {
    return stop_terms(reason, {}).first;
}

std::string why_stopped(StopReason reason, const Limits& limits) {
    return stop_terms(reason, limits).second;
}

std::string size_text(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.{}f} {}", amount, unit == 0 || amount >= 100 ? 0 : 1, units[unit]);
}

void set_assumptions(Json& json, const std::vector<Assumption>& assumptions) {
    json["assumptions"] = texts_of(assumptions);
    json["assumption_kinds"] = list_of(assumptions, [](const Assumption& assumption) {
        return name_among(assumption.kind,
                          {"merged_steps", "trusted", "symmetry", "selection", "environment", "stored_model", "other"});
    });
}

void set_unless_empty(Json& json, const char* key, const std::string& text) {
    if (!text.empty()) {
        json[key] = text;
    }
}

Json bindings_json(const std::vector<Binding>& bindings) {
    Json json = Json::object();
    json.get_ref<Json::object_t&>().reserve(bindings.size());
    for (const Binding& binding : bindings) {
        const auto* node = std::get_if<NodeName>(&binding.value);
        json[binding.variable] = node != nullptr ? Json(node->name) : value_json(std::get<Value>(binding.value));
    }
    return json;
}

}  // namespace graft
