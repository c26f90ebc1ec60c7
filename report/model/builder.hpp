#pragma once

#include <fmt/format.h>

#include <cassert>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "report/model/phrases.hpp"
#include "report/model/report.hpp"

/// What a function `report_of` builds its report with.
namespace graft {

using Json = nlohmann::ordered_json;

/// In a text report.
inline constexpr std::size_t most_outcomes_listed = 200;

/// Some steps of a run, and the lines that tell the whole run.
struct TraceView {
    std::span<const Step> steps;
    std::span<const TraceLine> lines;
    std::size_t skipped = 0;  ///< How many steps come before these.
    const std::set<std::size_t>* single_rules = nullptr;
    std::shared_ptr<const void> owner;  ///< Keeps lines alive that are not part of the result.
};

/// A long trace would take gigabytes as a tree, so `json` holds only a reference to it: an empty binary value whose
/// subtype is its position in `traces`.
struct ReportFields {
    Json json = Json::object();
    std::vector<TraceView> traces;

    /// Null if the value is no reference to a trace.
    [[nodiscard]] const TraceView* trace_at(const Json& value) const {
        return value.is_binary() ? &traces.at(value.get_binary().subtype()) : nullptr;
    }
};

class ReportBuilder {
public:
    explicit ReportBuilder(ReportContext given = {}) : context(std::move(given)) {}

    /// Adds a paragraph.
    template <class... Values>
    void say(fmt::format_string<Values...> format, Values&&... values) {
        blocks_.emplace_back(fmt::format(format, std::forward<Values>(values)...));
    }
    /// Counts only between two other blocks, and only once in a row.
    void blank_line() { blocks_.emplace_back(std::string()); }
    void add(Table table) { blocks_.emplace_back(std::move(table)); }
    void add(Note::Kind kind, const std::vector<std::string>& notes);
    /// The numbered steps, then what is wrong at their end. Unless it is `whole`, a long one loses its middle.
    void add(const Narration& narration, bool whole = false);
    void add_steps(const std::vector<const TraceLine*>& lines, bool whole = false);

    /// The value of a field that lists these steps.
    Json trace_field(const TraceView& view);

    /// Adds the files that were written, and leaves the builder empty.
    Report finish(Verdict verdict, Json fields);

    ReportContext context;

private:
    std::vector<Report::Block> blocks_;
    std::vector<TraceView> traces_;
};

/// On one line, and in UTF-8.
std::string compact(const Json& json);

template <class Answer>
Json or_null(const std::optional<Answer>& answer) {
    return answer ? Json(*answer) : Json();
}

/// The list of what `make` gives for each item.
template <class Items, class Make>
Json list_of(const Items& items, const Make& make) {
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(make(item));
    }
    return list;
}

/// The name of an enumerator, among names that stand in the order of its enumeration.
template <class Enum>
const char* name_among(Enum value, std::initializer_list<const char*> names) {
    assert(static_cast<std::size_t>(value) < names.size());
    return names.begin()[static_cast<std::size_t>(value)];
}

const char* stop_name(StopReason reason);
void set_assumptions(Json& json, const std::vector<Assumption>& assumptions);
void set_unless_empty(Json& json, const char* key, const std::string& text);
Json bindings_json(const std::vector<Binding>& bindings);

// The parts of reports that other reports include. A function `add_...` adds blocks, and returns any fields.

Json add_run(ReportBuilder& report, const Run& run);
Json add_comparison(ReportBuilder& report, const Comparison& comparison);
Json run_fields(ReportBuilder& report, const Run& run);
/// The error's message, place, match and trace.
Json evidence_fields(ReportBuilder& report, const Run& run, const Finding& finding);
/// `announcement` starts the line above the trace.
void add_trace(ReportBuilder& report, const std::string& announcement, const Run& run, const Finding& finding);
/// The sentence that says whether the run has errors.
std::string verdict_of_run(const Run& run, const Limits& limits);
/// Says that a search was reduced. `where` is empty, or starts with a blank.
void add_reduction(ReportBuilder& report, const std::string& where);
/// What the hunts have covered, if that is all there is to show.
void add_hunts(ReportBuilder& report, const Exploration& exploration);
/// Time and memory, in three tables.
void add_statistics(ReportBuilder& report, const Exploration& exploration);
/// The run to something that graft does not support, if there is one, and all that the input uses and graft lacks.
void add_unsupported(ReportBuilder& report, const Run& run);
/// What was left unchecked, unsupported, assumed and warned of.
void add_remarks(ReportBuilder& report, const Run& run);
void add_behaviour(ReportBuilder& report, const BehaviourComparison& behaviour);
Json behaviour_fields(const BehaviourComparison& behaviour, const ReportContext& context);

}  // namespace graft
