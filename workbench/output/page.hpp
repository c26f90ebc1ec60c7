#pragma once

#include "analysis/temporal/check.hpp"
#include "workbench/model.hpp"
#include "report/html/page.hpp"

namespace graft::cli {

/// Gathers what the page of `--html` shows. Without that option it keeps nothing.
class Gallery {
public:
    /// Says now, and not after a long search, if the page cannot be written.
    Gallery(const Options& options, const Outputs& outputs);

    [[nodiscard]] bool is_wanted() const { return !options_.html.empty(); }

    /// The model's state space, and a run to each error.
    void add(const Subject& subject, const Run& run);
    /// Also, for each error, the closest run under each semantics that does not reach it.
    void add(const std::vector<Subject>& subjects, const Comparison& comparison, const std::filesystem::path& input);
    /// The counterexamples and witnesses.
    void add(const Subject& subject, const temporal::Check& check);

    Exhibits exhibits;

private:
    ShownModel& add_model(const Subject& subject, const std::filesystem::path& input);
    void add(const Subject& subject, const Run& run, const std::filesystem::path& input);

    const Options& options_;
};

}  // namespace graft::cli
