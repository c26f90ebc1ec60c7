#pragma once

#include <list>

#include "analysis/lts/observation.hpp"
#include "analysis/run.hpp"
#include "workbench/output/formats.hpp"

namespace graft {

/// Writes what `explore --out` asks for while the search runs. It leaves out the `.json` and `.txt` files.
class Recorder {
public:
    Recorder(const std::vector<std::filesystem::path>& files, const std::string& name, Outputs& outputs);

    /// A model with an `observation` of its own is written as that sees it, since `equiv` does so too.
    void watch(ExploreOptions& options, const std::optional<Observation>& observation);
    /// Adds its warnings to the run's.
    void finish(Run& run);

private:
    void record(const StateView& state, bool is_open);

    Outputs& outputs_;
    std::list<StateSpaceFile> spaces_;
    std::vector<std::filesystem::path> graph_patterns_;
    Observer observer_;
    std::vector<std::string> events_;
    std::uint64_t results_ = 0;
};

}  // namespace graft
