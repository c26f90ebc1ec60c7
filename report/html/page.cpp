#include "report/html/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "base/source.hpp"
#include "report/dot/dot.hpp"
#include "report/embedded.hpp"
#include "report/html/parts.hpp"
#include "report/text.hpp"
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

constexpr std::array own_files{"check.js",   "compare.js",   "diagram.js",       "dom.js",      "equiv.js",
                               "explore.js", "frames.js",    "graph_view.js",    "graphviz.js", "main.js",
                               "player.js",  "rule.js",      "sequence_view.js", "space.js",    "viewport.js",
                               "views.js",   "diagram.css",  "page.css",         "player.css",  "live.js",
                               "live.css",   "nodes_view.js"};

/// The fields without what the page has in another form, and with long lists cut. `KEY_count` keeps their length.
Json abridged(const Json& json, const ReportFields& fields) {
    if (json.is_string()) {
        return shortened(json.get_ref<const std::string&>(), most_text_bytes / 10);
    }
    if (json.is_array()) {
        const auto& items = json.get_ref<const Json::array_t&>();
        return list_of(std::span(items).first(std::min(items.size(), most_list_items)),
                       [&](const Json& item) { return abridged(item, fields); });
    }
    if (!json.is_object()) {
        return fields.trace_at(json) != nullptr ? Json::array() : json;
    }
    Json::object_t members;
    for (const auto& [key, value] : json.items()) {
        if (key != "actions" && key != "bounds") {
            members.Container::emplace_back(key, abridged(value, fields));
        }
        if (value.is_array() && value.size() > most_list_items) {
            members.Container::emplace_back(key + "_count", value.size());
        }
    }
    return members;
}

/// The scripts and styles, by name.
Json files_json(const std::vector<LanguagePage>& languages) {
    Json files;
    for (const char* file : own_files) {
        files[file] = report::embedded(file);
    }
    for (const LanguagePage& language : languages) {
        for (const std::string_view file : language.files) {
            assert(!files.contains(file));
            files[std::string(file)] = language.text_of(file);
        }
    }
    return files;
}

/// JSON for a script element, which nothing can end if it has no `<`.
std::string script_text(const Json& json) {
    return boost::replace_all_copy(compact(json), "<", "\\u003c");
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

Json models_json(const Exhibits& exhibits, const Limits& limits) {
    const std::vector<ShownModel>& models = exhibits.models;
    std::size_t runs = 0;
    for (const ShownModel& model : models) {
        runs += model.runs.size();
    }
    // What was found is worth showing also when time or memory has run out.
    const PageScope scope{exhibits.languages, {.max_recipe_steps = limits.max_recipe_steps}};

    Json list = Json::array();
    for (const ShownModel& model : models) {
        Json json{{"input", model.input},
                  {"semantics", model.semantics},
                  {"summary", model.summary},
                  {"runs", Json::array()}};
        std::set<std::string> played;
        std::set<std::string> listed;
        const std::optional<ShownModel> named = with_named_nodes(model, scope.limits);
        const ShownModel& played_model = named ? *named : model;
        for (const ShownRun& run : played_model.runs) {
            json["runs"].push_back(playback_json(played_model, run, scope, runs_budget / runs, played));
        }
        if (model.exploration) {
            json["profile"] = profile_json(model, listed);
        }
        if (model.states) {
            json["space"] = space_json(model, *model.states, scope, spaces_budget / models.size(), listed);
        }
        const std::size_t budget =
            rules_budget * (1 + run_weight * model.runs.size()) / (models.size() + run_weight * runs);
        json["rules"] = rules_json(played_model.machine.grammar(), played, listed, budget);
        list.push_back(std::move(json));
    }
    return list;
}

}  // namespace

std::string page_text(const Json& data, const std::vector<LanguagePage>& languages) {
    return fmt::format(fmt::runtime(report::embedded("page.html")), fmt::arg("data", script_text(data)),
                       fmt::arg("files", script_text(files_json(languages))),
                       fmt::arg("graphviz", report::embedded("graphviz.base64")),
                       fmt::arg("connections", data["command"] == "live" ? "'self'" : "'none'"),
                       fmt::arg("loader", report::embedded("loader.js")));
}

Json live_model_json(const ShownModel& model, const HostGraph& graph_before,
                     const std::vector<LanguagePage>& languages) {
    std::set<std::string> played;
    Json run = live_playback_json(model, graph_before, languages, played);
    return {{"input", model.input},
            {"semantics", model.semantics},
            {"summary", model.summary},
            {"rules", rules_json(model.machine.grammar(), played, {}, rules_budget / 4)},
            {"run", std::move(run)}};
}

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

std::string html_report(const Report& report, const std::string& command, const Exhibits& exhibits,
                        const Limits& limits) {
    Json data{{"command", command},
              {"command_line", html::shortened(exhibits.command_line, html::most_text_bytes / 10)},
              {"input", report.input},
              {"verdict", name_among(report.verdict, {"clean", "finding", "unknown"})},
              {"text", html::shortened(text_report(report), html::most_text_bytes)},
              {"notes", Json::array()},
              {"picture", exhibits.picture.size() > html::most_picture_bytes ? "" : exhibits.picture},
              {"systems", list_of(exhibits.systems,
                                  [](const Lts* lts) { return lts != nullptr ? html::space_json(*lts) : Json(); })}};
    for (const Report::Block& block : report.blocks) {
        const auto* note = std::get_if<Note>(&block);
        if (note != nullptr && data["notes"].size() < html::most_list_items) {
            data["notes"].push_back({{"kind", name_among(note->kind, {"Assumed", "Warning", "Wrote"})},
                                     {"text", html::shortened(note->text, html::most_text_bytes / 10)}});
        }
    }
    data["report"] = html::abridged(report.fields->json, *report.fields);
    data["models"] = html::models_json(exhibits, limits);
    return html::page_text(data, exhibits.languages);
}

}  // namespace graft
