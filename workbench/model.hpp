#pragma once

#include <chrono>

#include "cli/commands/commands.hpp"
#include "workbench/output/outputs.hpp"
#include "engine/machine.hpp"
#include "report/model/report.hpp"

namespace graft::cli {

/// A compiled model.
struct Subject {
    LoadedModel model;  ///< Its grammar has moved into the machine.
    Machine machine;

    /// Loads the input under one semantics, as the user wrote it, and keeps the outputs off the files that it reads.
    static Subject load(const Options& options, const std::string& semantics, Outputs& outputs);
    static Subject compile(LoadedModel model, const Options& options,
                           const std::vector<std::string>& watched_rules = {},
                           const std::vector<std::string>& numbered_types = {});

    /// Puts what a search found into words.
    [[nodiscard]] Run conclude(Exploration exploration) const;
    [[nodiscard]] Narration narration_of(const Finding& finding) const;
};

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

ExploreOptions search_options(const Options& options);

/// Explores with a progress line.
Exploration search(const Subject& subject, ExploreOptions options);

}  // namespace graft::cli
