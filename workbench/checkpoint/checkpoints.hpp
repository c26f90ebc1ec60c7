#pragma once

#include <chrono>
#include <fstream>

#include "engine/archive.hpp"
#include "workbench/checkpoint/file.hpp"
#include "workbench/checkpoint/stored_model.hpp"
#include "workbench/explore.hpp"

namespace graft {

/// What `--checkpoint` and `--resume` do for the searches of one command, which run one after the other. Section 0 of
/// the file says what they search, and section N has the progress of the Nth.
class Checkpoints : public Archive {
public:
    /// Throws `InputError` if the file to resume is damaged, or is of other inputs.
    Checkpoints(CheckpointOptions options, const std::vector<StoredModel>& current, Outputs& outputs);

    /// Those of the resumed file, or else the current ones.
    [[nodiscard]] const std::vector<StoredModel>& models() const { return models_; }
    /// For each search of a resumed file, before the first begins. `model` has the stored rules, and `order` is that
    /// of the input's own.
    void prepare(std::size_t search, Model& model, NameOrder order);

    void begin_next_search();
    /// Whether this search had begun when the resumed file was saved.
    [[nodiscard]] bool resumes_search() const { return was_reduced_.contains(search_); }
    /// Whether this search was saved without reduction, and so has to go on without.
    [[nodiscard]] bool resumes_full_search() const { return resumes_search() && !was_reduced_.at(search_); }
    /// Why the file is older than the last search's end; empty if it is not.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    std::optional<std::string> read() override;
    [[nodiscard]] bool wants_save(bool is_last) const override;
    void save(const std::function<void(const Sink&)>& write) override;

private:
    using Clock = std::chrono::steady_clock;

    void read_models(const std::vector<StoredModel>& current);
    /// In the form of this version. Nothing if it could not be migrated.
    std::optional<std::string> upgraded(CheckpointBlock block, int version, bool is_first) const;
    void set_aside_earlier_file() const;
    void copy_other_searches(const std::function<void(std::uint64_t, std::string_view)>& put) const;
    void warn(const std::string& warning) const;
    void plan_next_save(Clock::duration last_one_took);

    CheckpointOptions options_;
    std::vector<StoredModel> models_;
    int resumed_version_ = 0;
    std::map<std::uint64_t, bool> was_reduced_;           ///< By section, for each search that has begun.
    std::map<std::uint64_t, BlockMigration> migrations_;  ///< By section.
    std::uint64_t search_ = 0;
    std::filesystem::path latest_;  ///< The file that has all that was saved, if any.
    std::ifstream resumed_;
    std::optional<CheckpointReader> reader_;
    bool has_read_ = false;  ///< A block of this search.
    Clock::time_point start_ = Clock::now();
    Clock::time_point due_ = start_;
    std::string failure_;
};

}  // namespace graft
