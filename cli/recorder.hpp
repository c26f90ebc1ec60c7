#pragma once

#include <list>

#include "analysis/run.hpp"
#include "cli/formats.hpp"

namespace graft::cli {

/// Writes what `explore --out` asks for while the search runs.
class Recorder {
public:
    Recorder(const std::vector<std::filesystem::path>& files, const std::string& name, Outputs& outputs);

    void watch(ExploreOptions& options);
    /// Adds its warnings to the run's.
    void finish(Run& run);

private:
    void record(const StateView& state, bool is_open);

    Outputs& outputs_;
    std::list<StateSpaceFile> spaces_;
    std::vector<std::filesystem::path> graph_patterns_;
    std::uint64_t results_ = 0;
};

}  // namespace graft::cli
