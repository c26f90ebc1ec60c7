#include "workbench/live/live_simulator.hpp"

#include <list>

#include "workbench/live/live_run.hpp"
#include "workbench/output/page.hpp"

namespace graft {
namespace {

namespace fs = std::filesystem;

/// When each file was last written, and its size. A folder stands for the files directly in it.
using FileTimes = std::map<fs::path, std::pair<fs::file_time_type, std::uintmax_t>>;

FileTimes times_of(const std::set<fs::path>& paths) {
    FileTimes times;
    std::error_code missing;
    const auto note = [&](const fs::path& file) {
        times[file] = {fs::last_write_time(file, missing), fs::file_size(file, missing)};
    };
    for (const fs::path& path : paths) {
        if (!fs::is_directory(path, missing)) {
            note(path);
            continue;
        }
        for (const fs::directory_entry& entry : fs::directory_iterator(path, missing)) {
            if (!entry.path().filename().string().starts_with('.')) {  // Editors keep their swap files so.
                note(entry.path());
            }
        }
    }
    return times;
}

}  // namespace

struct LiveSimulator::Parts {
    /// The runs go on under the new rules as far as they can.
    std::string load() {
        std::list<LiveRun> loaded;
        for (const ModelRequest& request : requests) {
            const Model& model = loaded.emplace_back(load_model(request, optimisations), limits).model();
            watched.insert(model.files.begin(), model.files.end());
        }
        std::string notice = "Loaded again.";
        auto earlier = runs.begin();
        for (auto run = loaded.begin(); earlier != runs.end(); ++run, ++earlier) {
            const std::string remark = run->imitate(*earlier);
            notice += remark.empty() ? "" : ' ' + remark;
        }
        runs = std::move(loaded);
        return notice;
    }

    /// A model that does not load leaves the last good one in place.
    void reload_if_changed(Json& answer) {
        FileTimes now = times_of(watched);
        if (now == times) {
            return;
        }
        ++version;
        diagnostics.clear();
        try {
            answer["notice"] = load();
        } catch (const InputError& error) {
            for (const Diagnostic& diagnostic : error.diagnostics()) {
                diagnostics.push_back(to_string(diagnostic));
                watched.emplace(diagnostic.file);
            }
        } catch (const Stopped& stopped) {
            diagnostics.push_back("Loading stopped " + why_stopped(stopped.reason, limits) + '.');
        }
        // The times from before the loading stay, so that a file that was saved meanwhile is loaded once more.
        now.merge(times_of(watched));
        times = std::move(now);
    }

    /// Tells whether the run may have moved.
    bool act(LiveRun& run, const std::string& action, const nlohmann::json& message, Json& answer) {
        const auto number = [&] { return message.at("number").get_ref<const std::uint64_t&>(); };
        if (action == "take" || action == "enter") {
            run.take(number(), action == "enter");
        } else if (action == "random") {
            run.take_at_random(number(), random);
        } else if (action == "step") {
            run.go_to_step(number());
        } else if (action == "visited") {
            run.go_to_visited(number());
        } else if (action == "restart") {
            run.restart(number());
        } else if (action == "error" || action == "final") {
            answer["notice"] = run.go_to_goal(action == "error" ? Goal::error : Goal::final_state, random);
        } else if (action == "explain") {
            answer["text"] =
                run.explanation(message.at("subject"), message.value("assignments", std::vector<std::string>()));
        } else if (action == "page" || action == "trace") {
            answer["text"] = run.saved(action == "page", command_line);
        } else {
            throw InputError({}, "there is no action '" + action + "'");
        }
        return !answer.contains("text");
    }

    Json answer_to(const std::string& text) {
        Json answer = Json::object();
        reload_if_changed(answer);
        const std::size_t no_side = runs.size();
        std::size_t moved = no_side;
        bool is_stale = true;
        bool was_stopped = false;
        try {
            const auto message = nlohmann::json::parse(text);
            const std::string action = message.at("action");
            // Numbers of steps and states mean something only in the view that the page has.
            is_stale = message.value("version", std::uint64_t{0}) != version;
            if (const auto side = message.value("side", std::size_t{0}); action != "poll" && !is_stale) {
                if (side >= runs.size()) {
                    throw InputError({}, "there is no such side");
                }
                moved = side;
                if (!act(*std::next(runs.begin(), static_cast<std::ptrdiff_t>(side)), action, message, answer)) {
                    moved = no_side;
                }
            }
        } catch (const InputError& error) {
            answer["notice"] = error.diagnostics().front().message;
        } catch (const nlohmann::json::exception& error) {
            answer["notice"] = error.what();
        } catch (const Stopped& stopped) {
            was_stopped = true;
            answer["notice"] = "That stopped " + why_stopped(stopped.reason, limits) + '.';
        }
        answer["version"] = version += moved != no_side ? 1 : 0;
        answer["diagnostics"] = diagnostics;
        answer["sides"] = Json::array();
        for (LiveRun& run : runs) {
            const bool is_news = is_stale || moved == answer["sides"].size();
            answer["sides"].push_back(is_news ? view_of(run, is_stale, was_stopped) : Json());
        }
        return answer;
    }

    /// A state whose steps cannot be listed within the limits has only a `failure`.
    Json view_of(LiveRun& run, bool with_names, bool was_stopped) const {
        try {
            if (was_stopped) {
                run.recover();
            }
            Json view = run.view(exhibits.languages);
            if (with_names) {
                const Grammar& grammar = run.model().grammar();
                std::set<std::string> names;
                std::ranges::transform(grammar.rules, std::inserter(names, names.end()), &Rule::name);
                std::ranges::transform(grammar.procedures, std::inserter(names, names.end()), &Procedure::name);
                view["names"] = names;
            }
            return view;
        } catch (const Stopped& stopped) {
            return {
                {"failure", "Listing the steps of this state stopped " + why_stopped(stopped.reason, limits) + '.'}};
        }
    }

    std::vector<ModelRequest> requests;
    Optimisations optimisations;
    Limits limits;
    std::mt19937_64 random;
    std::string command_line;
    Exhibits exhibits = PageBuilder().exhibits;

    std::list<LiveRun> runs;
    std::set<fs::path> watched;
    FileTimes times;
    std::vector<std::string> diagnostics;
    std::uint64_t version = 1;  ///< Grows with each change, so that a second window sees what the first has done.
};

LiveSimulator::LiveSimulator(std::vector<ModelRequest> requests, const Optimisations& optimisations,
                             const Limits& limits, std::uint64_t seed, std::string command_line)
    : parts_(new Parts{std::move(requests), optimisations, limits, std::mt19937_64(seed), std::move(command_line)}) {
    parts_->load();
    parts_->times = times_of(parts_->watched);
}

LiveSimulator::~LiveSimulator() = default;

std::string LiveSimulator::page() const {
    return html::page_text({{"command", "live"}, {"command_line", parts_->command_line}}, parts_->exhibits.languages);
}

std::string LiveSimulator::answer(const std::string& message) {
    return compact(parts_->answer_to(message));
}

}  // namespace graft
