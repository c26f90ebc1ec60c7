// A run for the page's player: its steps, the states between them, and the source lines that they point to.

#include <algorithm>
#include <charconv>
#include <map>
#include <unordered_map>

#include "base/source.hpp"
#include "report/html/frames.hpp"

namespace graft::html {
namespace {

constexpr std::size_t most_steps_played = 2000;
constexpr std::size_t least_bytes_per_step = 600;
constexpr std::size_t most_live_steps_listed = 200;
constexpr std::size_t live_budget = 400'000;
constexpr int lines_of_context = 3;

/// The lines around the places that a run mentions. The rest of the user's files stays out of the page.
class Excerpts {
public:
    explicit Excerpts(const std::vector<std::filesystem::path>& sources) : sources_(sources) {}

    /// `place` reads `file:line`.
    void add(const std::string& place) {
        const std::size_t colon = place.rfind(':');
        if (colon == std::string::npos || json.contains(place)) {
            return;
        }
        int line = 0;
        std::from_chars(place.data() + colon + 1, place.data() + place.size(), line);
        const std::optional<SourceFile>& file = named(place.substr(0, colon));
        if (!file || line < 1) {
            return;
        }
        const int first = std::max(1, line - lines_of_context);
        Json& excerpt = json[place] = {{"first", first}, {"line", line}};
        for (int number = first; number <= line + lines_of_context; ++number) {
            excerpt["lines"].push_back(shortened(file->line(number)));
        }
    }

    Json json = Json::object();

private:
    /// A place may give only the last part of a file's path; then that must be unique.
    const std::optional<SourceFile>& named(const std::string& name) {
        const auto [entry, is_new] = files_.try_emplace(name);
        const auto fits = [&](const std::filesystem::path& path) { return path == name || path.filename() == name; };
        if (is_new && std::ranges::count_if(sources_, fits) == 1) {
            entry->second = SourceFile::read(*std::ranges::find_if(sources_, fits));
        }
        return entry->second;
    }

    const std::vector<std::filesystem::path>& sources_;
    std::map<std::string, std::optional<SourceFile>> files_;
};

/// Keeps as many of a step's lines and matches as its budget allows, and counts them all.
class StepList {
public:
    StepList(const ShownRun& run, std::size_t first, std::size_t budget)
        : run_(run),
          first_(first),
          spent_(run.finding.trace.steps.size() - first + 1),
          budget_(budget / spent_.size()) {
        json = Json::array();
        for (std::size_t step = 0; step < spent_.size(); ++step) {
            json.push_back({{"lines", Json::array()}, {"matches", Json::array()}, {"applications", 0}});
        }
    }

    void add_lines(Excerpts& excerpts) {
        for (const TraceLine& line : run_.narration.lines) {
            if (line.step < first_ || line.step - first_ >= spent_.size()) {
                continue;
            }
            if (offer(line.step, "lines", line_json(line))) {
                excerpts.add(line.where);
            } else {
                json[line.step - first_]["has_more_lines"] = true;
            }
        }
    }

    /// The steps before `from` get only their labels. A match stands at the `place` of a node that it binds.
    void add_matches(std::size_t from, Excerpts& excerpts, std::set<std::string>& rules) {
        std::unordered_map<std::string_view, const std::string*> places;
        for (const HostEdge& edge : run_.finding.graph.edges) {
            const auto* value = std::get_if<Value>(&edge.target);
            if (const auto* place = value != nullptr ? std::get_if<std::string>(value) : nullptr;
                place != nullptr && edge.label == "place") {
                places[run_.finding.graph.node(edge.source).name] = place;
            }
        }
        for (std::size_t number = std::max<std::size_t>(first_, 1); number - first_ < spent_.size(); ++number) {
            const Step& step = run_.finding.trace.steps[number - 1];
            json[number - first_]["label"] = shortened(step.label);
            json[number - first_]["applications"] = step.applications.size();
            for (const Application& application :
                 std::span(step.applications).first(number < from ? 0 : step.applications.size())) {
                Json match = match_json(application);
                for (const Binding& binding : application.bindings) {
                    const auto* node = std::get_if<NodeName>(&binding.value);
                    if (node != nullptr && places.contains(node->name) && !match.contains("place")) {
                        excerpts.add(match["place"] = *places[node->name]);
                    }
                }
                if (!offer(number, "matches", std::move(match))) {
                    break;
                }
                rules.insert(application.rule);
            }
        }
    }

    Json json;

private:
    bool offer(std::size_t step, const char* key, Json item) {
        Json& list = json[step - first_][key];
        std::size_t& spent = spent_[step - first_];
        if (spent > budget_ && !list.empty()) {
            return false;
        }
        spent += compact(item).size();
        list.push_back(std::move(item));
        return true;
    }

    const ShownRun& run_;
    std::size_t first_;
    std::vector<std::size_t> spent_;
    std::size_t budget_;
};

/// The states from step `first` on. If they are too many or too large for the budget, only the last ones.
void add_states(Json& json, const Machine& machine, const ShownRun& run, std::size_t first, const PageScope& scope,
                std::size_t budget) {
    const std::vector<Step>& steps = run.finding.trace.steps;
    const HostGraph& last = run.finding.graph;
    first = std::max(
        first, steps.size() - std::min(steps.size(), most_elements_read / (last.nodes.size() + last.edges.size() + 1)));
    Replayer replayer(machine, scope);
    replayer.restart(run.finding.trace.initial);
    std::optional<TraceFrames> frames;
    for (std::size_t taken = 0; taken <= steps.size(); ++taken) {
        if (taken > 0) {
            replayer.take(steps[taken - 1].choice, run.single_rules.contains(taken - 1));
        }
        if (taken < first) {
            continue;
        }
        const DescribedState state = replayer.state();
        if (frames) {
            frames->add(state);
        }
        if (!frames || frames->is_over_budget()) {
            frames.emplace(machine, budget).add(state);
            json["first_state"] = taken;
        }
        if (frames->is_over_budget()) {
            return;
        }
    }
    json["frames"] = std::move(*frames).finish(replayer.state().graph);
}

/// Completes `json`, which has any frames.
Json with_steps(Json json, const ShownModel& model, const ShownRun& run, std::size_t first,
                std::size_t first_with_matches, std::size_t budget, std::set<std::string>& rules) {
    json["subject"] = run.subject;
    json["error"] = run.finding.rule;
    json["imitates"] = run.imitates;
    json["first_step"] = first;
    json["length"] = run.finding.trace.steps.size();
    Excerpts excerpts(model.sources);
    if (!run.finding.rule.empty()) {
        json["explanation"] = shortened(run.narration.explanation, 10'000);
        json["place"] = run.narration.place;
        json["match"] = match_json(run.finding.match);
        rules.insert(run.finding.rule);
        excerpts.add(run.narration.place);
    }
    if (run.cycle_start) {
        json["cycle_start"] = *run.cycle_start;
    }
    StepList steps(run, first, budget);
    steps.add_lines(excerpts);
    steps.add_matches(first_with_matches, excerpts, rules);
    if (json.contains("frames")) {
        for (const Json& process : json["frames"]["processes"]["items"]) {
            excerpts.add(process.value("place", ""));
        }
    }
    json["steps"] = std::move(steps.json);
    json["excerpts"] = std::move(excerpts.json);
    return json;
}

/// Growing an object copies its members, and frames are large.
Json empty_playback() {
    constexpr std::size_t members = 16;
    Json json = Json::object();
    json.get_ref<Json::object_t&>().reserve(members);
    return json;
}

}  // namespace

Json match_json(const Application& application) {
    Json bindings = Json::array();
    for (const Binding& binding : application.bindings) {
        const auto* node = std::get_if<NodeName>(&binding.value);
        bindings.push_back(Json::array(
            {binding.variable, node != nullptr ? node->name : shortened(to_literal(std::get<Value>(binding.value)))}));
    }
    return {{"rule", application.rule}, {"label", shortened(application.label)}, {"bindings", std::move(bindings)}};
}

Json line_json(const TraceLine& line) {
    return {{"who", line.who}, {"where", line.where}, {"what", shortened(line.what)}};
}

Json playback_json(const ShownModel& model, const ShownRun& run, const PageScope& scope, std::size_t budget,
                   std::set<std::string>& rules) {
    const std::size_t length = run.finding.trace.steps.size();
    const std::size_t first = length - std::min({length, most_steps_played, budget / least_bytes_per_step});
    Json json = empty_playback();
    add_states(json, model.machine, run, first, scope, budget / 2);
    return with_steps(std::move(json), model, run, first, first, budget / 3, rules);
}

Json live_playback_json(const ShownModel& model, const HostGraph& graph_before,
                        const std::vector<LanguagePage>& languages, std::set<std::string>& rules) {
    const ShownRun& run = model.runs.front();
    const std::vector<Step>& steps = run.finding.trace.steps;
    const std::unique_ptr<ProcessDescriber> describer = describer_for(model.machine.grammar(), languages);
    TraceFrames frames(model.machine, live_budget);
    const auto add_frame = [&](const HostGraph& graph) {
        frames.add({graph, describer ? describer->describe(graph) : std::vector<std::string>()});
    };
    for (const Step& step : steps) {
        if (&step == &steps.back()) {
            add_frame(graph_before);
        }
        if (describer) {
            describer->follow(step);
        }
    }
    add_frame(run.finding.graph);
    Json json = empty_playback();
    json["first_state"] = std::max<std::size_t>(steps.size(), 1) - 1;
    if (!frames.is_over_budget()) {
        json["frames"] = std::move(frames).finish(run.finding.graph);
    }
    const std::size_t listed = std::min(steps.size(), most_live_steps_listed);
    // The budget is shared out evenly, and only the last step uses much of its share.
    return with_steps(std::move(json), model, run, steps.size() - listed, steps.size(), (listed + 1) * live_budget / 8,
                      rules);
}

}  // namespace graft::html
