#include "report/html/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/source.hpp"
#include "report/dot/dot.hpp"
#include "report/html/parts.hpp"
#include "rules/print/print.hpp"

namespace graft {
namespace html {
namespace {

constexpr std::size_t runs_budget = 2'400'000;
constexpr std::size_t spaces_budget = 400'000;
constexpr std::size_t rules_budget = 600'000;
/// The rules that a run applies matter this much more than those that are only listed.
constexpr std::size_t run_weight = 8;
constexpr std::size_t most_text_bytes = 100'000;
constexpr std::size_t most_picture_bytes = 20'000;
constexpr std::size_t most_list_items = 200;

/// Drops from a JSON report what the page has in another form, and cuts long lists. `KEY_count` keeps their length.
void abridge(Json& json) {
    if (json.is_string()) {
        json = shortened(json.get_ref<const std::string&>(), most_text_bytes / 10);
    }
    if (json.is_object()) {
        Json counts = Json::object();
        for (const auto& [key, value] : json.items()) {
            const bool is_run = value.is_array() && !value.empty() && value[0].contains("applications");
            if (is_run || key == "actions" || (value.is_array() && value.size() > most_list_items)) {
                counts[key + "_count"] = value.size();
                value.erase(std::next(value.begin(), is_run || key == "actions" ? 0 : most_list_items), value.end());
            }
        }
        json.update(counts);
    }
    if (json.is_structured()) {
        std::for_each(json.begin(), json.end(), abridge);
    }
}

/// Several error rules may share a name.
Json rules_json(const Grammar& grammar, const std::set<std::string>& played, const std::set<std::string>& listed,
                std::size_t budget) {
    const print::Fields fields(grammar);
    Json json = Json::array();
    std::size_t bytes = 0;
    for (const std::set<std::string>* names : {&played, &listed}) {
        for (const Rule& rule : grammar.rules) {
            if (bytes > budget || !names->contains(rule.name) || (names == &listed && played.contains(rule.name))) {
                continue;
            }
            const std::string dot = write_dot(rule);
            const std::string file = rule.place.file ? *rule.place.file : "";
            json.push_back({{"name", rule.name},
                            {"place", rule.place.line > 0 ? fmt::format("{}:{}", file, rule.place.line) : file},
                            {"text", shortened(print::rule_text(rule, fields), most_picture_bytes)},
                            {"dot", dot.size() > most_picture_bytes || rule.variables.empty() ? "" : dot}});
            bytes += compact(json.back()).size();
        }
    }
    return json;
}

Json models_json(const std::vector<ShownModel>& models, const Limits& limits) {
    std::size_t runs = 0;
    for (const ShownModel& model : models) {
        runs += model.runs.size();
    }
    // What was found is worth showing also when time or memory has run out.
    const Limits for_replay{.max_recipe_steps = limits.max_recipe_steps};

    Json list = Json::array();
    for (const ShownModel& model : models) {
        Json json{{"input", model.input}, {"semantics", model.semantics}, {"runs", Json::array()}};
        std::set<std::string> played;
        std::set<std::string> listed;
        for (const ShownRun& run : model.runs) {
            json["runs"].push_back(playback_json(model, run, for_replay, runs_budget / runs, played));
        }
        if (model.exploration) {
            json["profile"] = profile_json(model, listed);
            json["space"] = space_json(model, limits, spaces_budget / models.size());
        }
        const std::size_t budget =
            rules_budget * (1 + run_weight * model.runs.size()) / (models.size() + run_weight * runs);
        json["rules"] = rules_json(model.machine.grammar(), played, listed, budget);
        list.push_back(std::move(json));
    }
    return list;
}

}  // namespace

std::string shortened(std::string_view text, std::size_t most) {
    if (text.size() <= most) {
        return std::string(text);
    }
    while (most > 0 && !starts_character(text[most])) {
        --most;
    }
    return std::string(text.substr(0, most)) + "…";
}

}  // namespace html

std::string html_report(const ReportTexts& report, const Exhibits& exhibits, const Limits& limits) {
    constexpr std::array verdicts{"clean", "finding", "unknown"};
    Json data{{"command", report.command},
              {"input", report.input},
              {"verdict", verdicts.at(static_cast<std::size_t>(report.verdict))},
              {"text", html::shortened(report.text, html::most_text_bytes)},
              {"report", Json::parse(report.json)},
              {"picture", exhibits.picture.size() > html::most_picture_bytes ? "" : exhibits.picture},
              {"systems", Json::array()}};
    html::abridge(data["report"]);
    data["models"] = html::models_json(exhibits.models, limits);
    for (const Lts* lts : exhibits.systems) {
        data["systems"].push_back(lts != nullptr ? html::space_json(*lts) : Json());
    }

    const std::string_view frame = html::page_template();
    const std::size_t mark = frame.find(html::data_mark);
    std::string page(frame.substr(0, mark));
    for (const char character : compact(data)) {
        // Without this character, nothing in the data can end its script element.
        character == '<' ? page += "\\u003c" : page += character;
    }
    return page += frame.substr(mark + html::data_mark.size());
}

}  // namespace graft
