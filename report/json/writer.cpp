#include <algorithm>
#include <numeric>

#include "base/utf8.hpp"
#include "report/json.hpp"
#include "report/model/builder.hpp"

namespace graft {
namespace {

/// Growing an object copies its members, with all that is in them.
Json object_with_room(std::size_t members) {
    Json json = Json::object();
    json.get_ref<Json::object_t&>().reserve(members);
    return json;
}

Json application_json(const Application& application) {
    Json json = object_with_room(5);
    json["rule"] = application.rule;
    json["label"] = application.label;
    json["bindings"] = bindings_json(application.bindings);
    set_unless_empty(json, "owner", application.owner.value_or(NodeName{}).name);
    set_unless_empty(json, "output", application.output);
    return json;
}

Json line_json(const TraceLine& line) {
    Json json = object_with_room(3);
    set_unless_empty(json, "who", line.who);
    set_unless_empty(json, "where", line.where);
    json["what"] = line.what;
    return json;
}

Json step_json(const Step& step) {
    Json json = object_with_room(6);
    json["action"] = step.action;
    json["label"] = step.label;
    json["choice"] = step.choice;
    json["lines"] = Json::array();
    Json& applications = json["applications"] = Json::array();
    for (const Application& application : step.applications) {
        applications.push_back(application_json(application));
    }
    return json;
}

/// Lays a report out with a line for each member, and for each step of a trace.
class JsonWriter {
public:
    explicit JsonWriter(const ReportFields& fields) : fields_(fields) {}

    std::string write() && {
        add(fields_.json, 0);
        return std::move(text_ += '\n');
    }

private:
    void begin_item(std::size_t depth) {
        text_ += text_.back() == '[' || text_.back() == '{' ? "\n" : ",\n";
        text_.append(2 * depth, ' ');
    }

    void close(char bracket, std::size_t depth) { (text_ += '\n').append(2 * depth, ' ') += bracket; }

    void add(const Json& json, std::size_t depth) {
        if (const TraceView* view = fields_.trace_at(json)) {
            return view->steps.empty() ? add(Json::array(), depth) : add_trace(*view, depth);
        }
        if (!json.is_structured() || json.empty()) {
            text_ += compact(json);
            return;
        }
        text_ += json.is_object() ? '{' : '[';
        for (const auto& [key, value] : json.items()) {
            begin_item(depth + 1);
            text_ += json.is_object() ? compact(key) + ": " : "";
            add(value, depth + 1);
        }
        close(json.is_object() ? '}' : ']', depth);
    }

    void add_trace(const TraceView& view, std::size_t depth) {
        std::vector<std::size_t> order(view.lines.size());
        std::iota(order.begin(), order.end(), 0);
        const auto step_of = [&](std::size_t line) { return view.lines[line].step; };
        std::ranges::stable_sort(order, {}, step_of);
        auto next = std::ranges::upper_bound(order, view.skipped, {}, step_of);
        text_ += '[';
        for (std::size_t index = 0; index < view.steps.size(); ++index) {
            Json json = step_json(view.steps[index]);
            for (; next != order.end() && step_of(*next) == view.skipped + index + 1; ++next) {
                json["lines"].push_back(line_json(view.lines[*next]));
            }
            if (view.single_rules != nullptr && view.single_rules->contains(view.skipped + index)) {
                json["single_rule"] = true;
            }
            begin_item(depth + 1);
            text_ += compact(json);
        }
        close(']', depth);
    }

    const ReportFields& fields_;
    std::string text_;
};

Json in_utf8(const Json& json) {
    if (!json.is_structured()) {
        return json.is_string() ? Json(as_utf8(json.get_ref<const std::string&>())) : json;
    }
    Json copy(json.type());
    for (const auto& [key, value] : json.items()) {
        (json.is_object() ? copy[as_utf8(key)] : copy.emplace_back()) = in_utf8(value);
    }
    return copy;
}

}  // namespace

std::string compact(const Json& json) {
    try {
        return json.dump();
    } catch (const Json::type_error&) {  // Some text is not UTF-8, which is too rare to check for in advance.
        return in_utf8(json).dump();
    }
}

std::string json_report(const Report& report) {
    return JsonWriter(*report.fields).write();
}

std::string json_report(const std::vector<Diagnostic>& diagnostics) {
    const Json list = list_of(diagnostics, [](const Diagnostic& note) -> Json {
        return {{"file", note.file}, {"line", note.line}, {"column", note.column}, {"message", note.message}};
    });
    return json_report(ReportBuilder().finish(Verdict::unknown, {{"diagnostics", list}}));
}

std::string json_report_of_conversion(const std::vector<std::string>& warnings, const ReportContext& context) {
    return json_report(
        ReportBuilder(context).finish(Verdict::clean, {{"input", context.input}, {"warnings", warnings}}));
}

std::string json_list(const std::string& key, const std::vector<JsonRecord>& records) {
    return json_report(ReportBuilder().finish(Verdict::clean, {{key, records}}));
}

}  // namespace graft
