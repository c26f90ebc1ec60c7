#pragma once

#include <memory>

#include "analysis/compare.hpp"
#include "workbench/model.hpp"
#include "workbench/output/outputs.hpp"

namespace graft {

struct CheckpointOptions {
    std::filesystem::path file;
    std::filesystem::path resume;
    std::optional<double> interval;  ///< Seconds.
    /// If set, it hears at once what should not wait for the report.
    std::function<void(const std::string& warning)> warn;

    [[nodiscard]] bool is_wanted() const { return !file.empty() || !resume.empty(); }
};

/// Visits every reachable state.
Run explore(const Model& model, ExploreOptions how = {});
/// Saves the search, resumes it, or both. A resumed model gets the checkpoint's rules.
Run explore(Model& model, const ExploreOptions& how, const CheckpointOptions& checkpoint);

/// Every strategy, beside the complete search.
inline Hunting default_hunting() {
    return {{HuntStrategy::random, HuntStrategy::best_first, HuntStrategy::depth_first}};
}

/// The options of a search that finds the same errors, places and outcomes as `explore`, from fewer states if it can.
ExploreOptions for_comparison(const Model& model, ExploreOptions how, Hunting hunting = default_hunting());

/// Searches each in that way, and compares them by the errors that they reach.
Comparison compare(std::span<const Model> models, const ExploreOptions& how = {});

class Checkpoints;

/// Searches that run one after the other, share one checkpoint, and may be shared among processes.
class SearchSeries {
public:
    /// The models are those that will be searched, in order. Each gets the rules of a resumed checkpoint. All processes
    /// of a cluster make the same calls.
    SearchSeries(const std::vector<Model*>& models, CheckpointOptions checkpoint, Cluster* cluster, Outputs& outputs);
    SearchSeries(const SearchSeries&) = delete;
    SearchSeries& operator=(const SearchSeries&) = delete;
    ~SearchSeries();

    /// Of several processes, only this one has the checkpoint.
    [[nodiscard]] bool is_leader() const;
    /// `search` runs the next search with the options that it is given, which are `how` with the archive and cluster.
    Run run_next(ExploreOptions how, const std::function<Run(const ExploreOptions&)>& search);
    Run explore_next(const Model& model, const ExploreOptions& how);

private:
    /// The leader's text.
    [[nodiscard]] std::string broadcast(const std::string& text) const;

    CheckpointOptions options_;
    Cluster* cluster_;
    std::unique_ptr<Checkpoints> checkpoints_;
};

}  // namespace graft
