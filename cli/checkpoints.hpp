#pragma once

#include <chrono>
#include <fstream>

#include "cli/checkpoint_file.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "engine/archive.hpp"

namespace graft::cli {

/// What `--checkpoint` and `--resume` do for the searches of one command, which run one after the other. Section 0 of
/// the file says what they search, and section N has the progress of the Nth.
class Checkpoints : public Archive {
public:
    /// Throws `InputError` if the file to resume is damaged, or if its section 0 has other blocks than `subjects`.
    Checkpoints(CheckpointOptions options, std::vector<std::string> subjects, Outputs& outputs);

    void begin_next_search();
    /// Why the file is older than the last search's end; empty if it is not.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    std::optional<std::string> read() override;
    [[nodiscard]] bool wants_save(bool is_last) const override;
    void save(const std::function<void(const Sink&)>& write) override;

private:
    using Clock = std::chrono::steady_clock;

    void check_resumed_file();
    void set_aside_earlier_file() const;
    void copy_other_searches(const std::function<void(std::uint64_t, std::string_view)>& put) const;
    void plan_next_save(Clock::duration last_one_took);

    CheckpointOptions options_;
    std::vector<std::string> subjects_;
    std::uint64_t search_ = 0;
    std::filesystem::path latest_;  ///< The file that has all that was saved, if any.
    std::ifstream resumed_;
    std::optional<CheckpointReader> reader_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point due_ = start_;
    std::string failure_;
};

}  // namespace graft::cli
