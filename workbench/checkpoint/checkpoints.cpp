#include "workbench/checkpoint/checkpoints.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace graft {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;

// By default a crash loses about a fifth of the work, or five minutes, and saving takes at most a tenth of the time.
constexpr Seconds shortest_interval{0.2};
constexpr Seconds longest_interval{300};
constexpr int age_per_interval = 4;
constexpr int interval_per_save = 10;

/// Calls `visit(block, version)` on each block. Throws `InputError` if the file is damaged.
void for_each_block(const fs::path& file, const auto& visit) {
    std::ifstream in(file, std::ios::binary);
    if (!in) {
        refuse_file(file, "cannot read this file");
    }
    for (CheckpointReader reader(in, file.string()); std::optional<CheckpointBlock> block = reader.read();) {
        visit(std::move(*block), reader.version());
    }
}

}  // namespace

Checkpoints::Checkpoints(CheckpointOptions options, const std::vector<StoredModel>& current, Outputs& outputs)
    : options_(std::move(options)), models_(current), latest_(options_.resume) {
    if (!options_.file.empty()) {
        outputs.reserve(options_.file);
        outputs.protect({options_.file});
    }
    if (!options_.resume.empty()) {
        read_models(current);
        outputs.protect({options_.resume});
        plan_next_save({});
    }
    if (!options_.file.empty()) {
        set_aside_earlier_file();
    }
}

void Checkpoints::read_models(const std::vector<StoredModel>& current) {
    if (!fs::is_regular_file(latest_)) {
        refuse_file(latest_, "there is no such checkpoint to resume");
    }
    models_.clear();
    for_each_block(latest_, [&](CheckpointBlock block, int version) {
        resumed_version_ = version;
        if (block.section == 0) {
            models_.emplace_back(block.bytes, version);
        } else if (!was_reduced_.contains(block.section)) {
            was_reduced_[block.section] = version != 1 && is_reduced_search(std::move(block.bytes));
        }
    });
    if (models_.size() != current.size()) {
        refuse_file(latest_, fmt::format("this checkpoint is of another command: it has {} searches, not {}",
                                         models_.size(), current.size()));
    }
    for (std::size_t search = 0; search < models_.size(); ++search) {
        models_[search].identify_with(current[search], latest_);
    }
}

void Checkpoints::prepare(std::size_t search, Model& model, NameOrder order) {
    if (resumed_version_ != 1) {
        return;
    }
    const auto read_blocks = [&](const std::function<void(std::string_view)>& visit) {
        for_each_block(latest_, [&](const CheckpointBlock& block, int /*version*/) {
            if (block.section == search + 1) {
                visit(block.bytes);
            }
        });
    };
    if (std::optional<BlockMigration> migration = migrate_version_1(
            model.machine, {read_blocks, models_[search].without, {std::move(order), version_1_module_order(), {}}})) {
        migrations_[search + 1] = std::move(*migration);
    } else {
        model.warnings.push_back(fmt::format(
            "the states in {} could not be decoded, so its model was searched from the start", latest_.string()));
    }
}

std::optional<std::string> Checkpoints::upgraded(CheckpointBlock block, int version, bool is_first) const {
    if (version != 1) {
        return std::move(block.bytes);
    }
    const auto migration = migrations_.find(block.section);
    return migration == migrations_.end() ? std::nullopt : std::optional(migration->second(block.bytes, is_first));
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
    warn(fmt::format("{} exists and is not resumed; it is kept as {}", file.string(), aside.string()));
}

void Checkpoints::begin_next_search() {
    ++search_;
    has_read_ = false;
    if (!options_.resume.empty()) {
        resumed_ = std::ifstream(latest_, std::ios::binary);
        reader_.emplace(resumed_, latest_.string());
    }
}

std::optional<std::string> Checkpoints::read() {
    while (std::optional<CheckpointBlock> block = reader_ ? reader_->read() : std::nullopt) {
        if (block->section == search_) {
            return upgraded(std::move(*block), reader_->version(), !std::exchange(has_read_, true));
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
    Draft draft(options_.file, is_checkpoint_or_empty);
    std::ofstream out(draft.path(), std::ios::binary);
    CheckpointWriter writer(out);
    int error = 0;
    const auto put = [&](std::uint64_t section, std::string_view block) {
        writer.write(section, block);
        error = error == 0 && !out.flush() ? errno : error;
    };
    for (const StoredModel& model : models_) {
        put(0, model.text());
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
            warn(fmt::format("{} is not up to date: {}", options_.file.string(), failure_));
        }
    }
    plan_next_save(Clock::now() - begin);
}

void Checkpoints::copy_other_searches(const std::function<void(std::uint64_t, std::string_view)>& put) const {
    if (models_.size() == 1 || !fs::exists(latest_)) {
        return;
    }
    std::set<std::uint64_t> begun;
    for_each_block(latest_, [&](CheckpointBlock block, int version) {
        const std::uint64_t section = block.section;
        if (section == 0 || section == search_) {
            return;
        }
        if (const auto bytes = upgraded(std::move(block), version, begun.insert(section).second)) {
            put(section, *bytes);
        }
    });
}

void Checkpoints::warn(const std::string& warning) const {
    if (options_.warn) {
        options_.warn(warning);
    }
}

void Checkpoints::plan_next_save(Clock::duration last_one_took) {
    const Clock::time_point now = Clock::now();
    const Seconds usual =
        std::max<Seconds>(std::clamp<Seconds>((now - start_) / age_per_interval, shortest_interval, longest_interval),
                          last_one_took * interval_per_save);
    due_ = now + std::chrono::duration_cast<Clock::duration>(options_.interval ? Seconds(*options_.interval) : usual);
}

}  // namespace graft
