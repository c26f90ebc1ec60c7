#pragma once

#include "report/model/report.hpp"
#include "semantics/front_end/front_end.hpp"

namespace graft {

/// What a `LanguageCommand` is asked, and what it can have done.
struct CommandContext {
    using ReportFunction = std::function<Report(const ReportContext& context)>;

    ModelRequest request;
    ExploreOptions search;
    Optimisations optimisations;
    std::vector<std::filesystem::path> outputs;

    /// Called once the input is read, to tell the time of loading from the rest.
    std::function<void()> has_loaded;
    /// Searches a model, and adds what it finds to the page.
    std::function<Run(LoadedModel model)> explore;
    /// Writes one of the outputs.
    std::function<void(const std::filesystem::path& file, const std::string& text)> write;
    /// Called last. If there is a page, it shows the picture, which is DOT text.
    std::function<void(const ReportFunction& report, const std::function<std::string()>& picture)> publish;
};

}  // namespace graft
