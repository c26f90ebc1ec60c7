#include "cli/checkpoints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/process.hpp"

namespace graft::cli {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;

// By default a crash loses about a fifth of the work, or five minutes, and saving takes at most a tenth of the time.
constexpr Seconds shortest_interval{0.2};
constexpr Seconds longest_interval{300};
constexpr int age_per_interval = 4;
constexpr int interval_per_save = 10;

/// The line of `text` in which it first differs from `other`.
std::string first_difference(std::string_view text, std::string_view other) {
    constexpr std::size_t longest_quote = 100;
    const auto place = static_cast<std::size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
    text.remove_prefix(text.substr(0, place).rfind('\n') + 1);
    text = text.substr(0, text.find('\n'));
    return std::string(text.substr(std::min(text.find_first_not_of(' '), text.size()), longest_quote));
}

}  // namespace

Checkpoints::Checkpoints(CheckpointOptions options, std::vector<std::string> subjects, Outputs& outputs)
    : options_(std::move(options)), subjects_(std::move(subjects)), latest_(options_.resume) {
    if (!options_.file.empty()) {
        outputs.check(options_.file);
        outputs.protect({options_.file});
    }
    if (!options_.resume.empty()) {
        check_resumed_file();
        outputs.protect({options_.resume});
        plan_next_save({});
    }
    if (!options_.file.empty()) {
        set_aside_earlier_file();
    }
}

void Checkpoints::check_resumed_file() {
    if (!fs::is_regular_file(latest_)) {
        refuse_file(latest_, "there is no such checkpoint to resume");
    }
    std::vector<std::string> saved;
    std::ifstream in(latest_, std::ios::binary);
    if (!in) {
        refuse_file(latest_, "cannot read this file");
    }
    CheckpointReader reader(in, latest_.string());
    while (std::optional<CheckpointBlock> block = reader.read()) {
        if (block->section == 0) {
            saved.push_back(std::move(block->bytes));
        }
    }
    if (saved.size() != subjects_.size()) {
        refuse_file(latest_, fmt::format("this checkpoint is of another command: it has {} searches, not {}",
                                         saved.size(), subjects_.size()));
    }
    if (const auto [theirs, ours] = std::ranges::mismatch(saved, subjects_); theirs != saved.end()) {
        refuse_file(latest_, fmt::format("this checkpoint is of another grammar: it has '{}' where this one has '{}'",
                                         first_difference(*theirs, *ours), first_difference(*ours, *theirs)));
    }
}

/// Forgetting `--resume` must not cost a night's run.
void Checkpoints::set_aside_earlier_file() const {
    const fs::path& file = options_.file;
    if (!fs::exists(file) || fs::is_empty(file) || (!latest_.empty() && fs::equivalent(file, latest_))) {
        return;
    }
    fs::path aside;
    for (int number = 1; fs::exists(aside = fmt::format("{}.{}", file.string(), number)); ++number) {
    }
    fs::rename(file, aside);
    warn({fmt::format("{} exists and is not resumed; it is kept as {}", file.string(), aside.string())});
}

void Checkpoints::begin_next_search() {
    ++search_;
    if (!options_.resume.empty()) {
        resumed_ = std::ifstream(latest_, std::ios::binary);
        reader_.emplace(resumed_, latest_.string());
    }
}

std::optional<std::string> Checkpoints::read() {
    while (std::optional<CheckpointBlock> block = reader_ ? reader_->read() : std::nullopt) {
        if (block->section == search_) {
            return std::move(block->bytes);
        }
    }
    resumed_.close();  // Or the disk would keep it after it is replaced.
    return {};
}

bool Checkpoints::wants_save(bool is_last) const {
    return !options_.file.empty() && (is_last || Clock::now() >= due_);
}

void Checkpoints::save(const std::function<void(const Sink&)>& write) {
    const Clock::time_point begin = Clock::now();
    // Under a fixed name, what a killed run left is replaced and does not pile up.
    Draft draft(options_.file, ".part");
    std::ofstream out(draft.path(), std::ios::binary);
    CheckpointWriter writer(out);
    int error = 0;
    const auto put = [&](std::uint64_t section, std::string_view block) {
        writer.write(section, block);
        error = error == 0 && !out.flush() ? errno : error;
    };
    for (const std::string& subject : subjects_) {
        put(0, subject);
    }
    write([&](std::string_view block) { put(search_, block); });
    try {
        copy_other_searches(put);
        put(0, "");
        if (error != 0) {
            refuse_for_errno(options_.file, error);
        }
        draft.publish();
        latest_ = options_.file;
        failure_.clear();
    } catch (const InputError& problem) {
        if (latest_.empty()) {
            throw;
        }
        // The search is worth more than its checkpoint, and the disk may have room later.
        if (std::exchange(failure_, problem.diagnostics().front().message).empty()) {
            warn({fmt::format("{} is not up to date: {}", options_.file.string(), failure_)});
        }
    }
    plan_next_save(Clock::now() - begin);
}

void Checkpoints::copy_other_searches(const std::function<void(std::uint64_t, std::string_view)>& put) const {
    if (subjects_.size() == 1 || !fs::exists(latest_)) {
        return;
    }
    std::ifstream in(latest_, std::ios::binary);
    CheckpointReader earlier(in, latest_.string());
    while (const std::optional<CheckpointBlock> block = earlier.read()) {
        if (block->section != 0 && block->section != search_) {
            put(block->section, block->bytes);
        }
    }
}

void Checkpoints::plan_next_save(Clock::duration last_one_took) {
    const Clock::time_point now = Clock::now();
    const Seconds usual =
        std::max<Seconds>(std::clamp<Seconds>((now - start_) / age_per_interval, shortest_interval, longest_interval),
                          last_one_took * interval_per_save);
    due_ = now + std::chrono::duration_cast<Clock::duration>(options_.interval ? Seconds(*options_.interval) : usual);
}

}  // namespace graft::cli
