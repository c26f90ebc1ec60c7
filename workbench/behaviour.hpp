#pragma once

#include "analysis/behaviour.hpp"
#include "workbench/model.hpp"

namespace graft::cli {

bool is_aut_file(const std::filesystem::path& path);

/// Like `Subject::load`, but the nodes that labels name are told apart.
Subject load_for_observing(const Options& options, const std::string& semantics, Outputs& outputs);

/// Turns inputs into transition systems, as far as the user observes them, and keeps notes for the report.
class Observatory {
public:
    Observatory(const Options& options, const ExploreOptions& how);

    /// Each adds an input, and its system if all of it is known.
    Run explore(const Subject& subject, const std::string& name);
    void read(const std::filesystem::path& aut);

    [[nodiscard]] Inquiry inquiry() const;
    /// Throws `InputError` if `--show` has left nothing to see, as a misspelt label would make anything equivalent.
    void require_something_shown() const;
    [[nodiscard]] Effort effort() const { return {how_.threads, how_.limits}; }

    std::vector<std::optional<Lts>> systems;

private:
    const ExploreOptions& how_;
    LabelFilter filter_;
    Inquiry inquiry_;
};

/// Writes a system as `.aut`, `.dot` or `.gxl`, from state 0 onwards.
void write_lts(Outputs& outputs, const std::filesystem::path& file, const Lts& lts, const Limits& limits = {});

}  // namespace graft::cli
