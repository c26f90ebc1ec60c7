#include "report/json/json_parts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/utf8.hpp"

namespace graft {
namespace {

using TraceViewBytes = std::array<std::uint8_t, sizeof(TraceView)>;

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
class Layouter {
public:
    explicit Layouter(bool counts_traces) : counts_traces_(counts_traces) {}

    std::string run(const Json& json) && {
        add(json, 0);
        return std::move(text_ += '\n');
    }

private:
    void add_on_one_line(const Json& json) { text_ += compact(json); }

    void begin_item(std::size_t depth) {
        text_ += text_.back() == '[' || text_.back() == '{' ? "\n" : ",\n";
        text_.append(2 * depth, ' ');
    }

    void close(char bracket, std::size_t depth) { (text_ += '\n').append(2 * depth, ' ') += bracket; }

    void add_key(const std::string& key, std::size_t depth) {
        begin_item(depth);
        add_on_one_line(key);
        text_ += ": ";
    }

    void add(const Json& json, std::size_t depth) {
        if (!json.is_structured() || json.empty()) {
            return add_on_one_line(json);
        }
        text_ += json.is_object() ? '{' : '[';
        for (const auto& [key, value] : json.items()) {
            json.is_object() ? add_key(key, depth + 1) : begin_item(depth + 1);
            value.is_binary() ? add_trace(key, value.get_binary(), depth + 1) : add(value, depth + 1);
        }
        close(json.is_object() ? '}' : ']', depth);
    }

    void add_trace(const std::string& key, const Json::binary_t& stand_in, std::size_t depth) {
        TraceViewBytes bytes{};
        std::ranges::copy(stand_in, bytes.begin());
        const auto view = std::bit_cast<TraceView>(bytes);
        if (view.steps.empty() || counts_traces_) {
            text_ += "[]";
            if (!view.steps.empty()) {
                add_key(key + "_count", depth);
                add_on_one_line(view.steps.size());
            }
            return;
        }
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
            add_on_one_line(json);
        }
        close(']', depth);
    }

    bool counts_traces_;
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

void set_unless_empty(Json& json, const char* key, const std::string& text) {
    if (!text.empty()) {
        json[key] = text;
    }
}

Json bindings_json(const std::vector<Binding>& bindings) {
    Json json = object_with_room(bindings.size());
    for (const Binding& binding : bindings) {
        const auto* node = std::get_if<NodeName>(&binding.value);
        json[binding.variable] = node != nullptr ? Json(node->name) : value_json(std::get<Value>(binding.value));
    }
    return json;
}

Json trace_json(const TraceView& view) {
    const auto bytes = std::bit_cast<TraceViewBytes>(view);
    return Json::binary({bytes.begin(), bytes.end()});
}

std::string finished(Json json, const ReportContext& context) {
    if (!context.written.empty()) {
        json["written"] = context.written;
    }
    return Layouter(context.counts_traces).run(json);
}

}  // namespace graft
