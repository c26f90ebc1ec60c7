#pragma once

#include <chrono>

#include "cli/commands/commands.hpp"
#include "cli/process/terminal.hpp"

namespace graft::cli {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What most commands do around their question: load, make sure of the outputs, search, and publish a report.
class Invocation {
public:
    explicit Invocation(const Options& given) : options(given) {}

    /// No output will replace a file that the model was read from.
    Model load(const ModelRequest& request);
    /// Ends the loading. Says now, and not after a long search, if an output cannot be written. `formats` are those
    /// that
    /// `--out` takes, separated by blanks.
    void prepare_outputs(const std::string& formats);

    /// Refuses `--checkpoint`, `--resume` and `--distributed`, since `what` must see all states in one process and one
    /// go.
    void require_plain_search(std::string_view what) const;
    [[nodiscard]] SearchSeries series(const std::vector<Model*>& models);
    /// The options of a search, which shows its progress for as long as the result lives.
    [[nodiscard]] ProgressLine search(std::string title) const { return {search_options(), std::move(title)}; }
    [[nodiscard]] ExploreOptions search_options() const;

    /// The arguments are those of `PageBuilder::add`.
    void add_to_page(const auto& models, const auto& result) {
        if (page) {
            page->add(models, result);
        }
    }

    /// Writes the report to the `.json` and `.txt` outputs and to the page, and prints it.
    ExitStatus publish_report(const std::function<Report(const ReportContext&)>& report);
    ExitStatus publish(const auto& result) {
        return publish_report([&](const ReportContext& context) { return report_of(result, context); });
    }

    const Options& options;
    Outputs outputs;
    std::optional<PageBuilder> page;  ///< With `--html`.

private:
    Stopwatch clock_;
    double load_seconds_ = 0;
};

}  // namespace graft::cli
