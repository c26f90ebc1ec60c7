#pragma once

#include "workbench/checkpoint/checkpoints.hpp"
#include "workbench/model.hpp"

namespace graft::cli {

/// The searches of `explore` or `compare`, which may be saved, resumed and shared among processes.
class Series {
public:
    /// The subjects are those that will be run, in order. Each gets the rules of a resumed checkpoint.
    Series(const Options& options, const std::vector<Subject*>& subjects, Outputs& outputs);

    /// Of several processes, only one does.
    [[nodiscard]] bool reports() const;
    Run run_next(const Subject& subject, ExploreOptions how);

private:
    const Options& options_;
    std::optional<Checkpoints> checkpoints_;
};

/// Refuses `--checkpoint`, `--resume` and `--distributed`, since `what` must see all states in one process and one go.
void require_plain_search(const Options& options, std::string_view what);

}  // namespace graft::cli
