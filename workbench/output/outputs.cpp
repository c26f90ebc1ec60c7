#include "workbench/output/outputs.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "semantics/front_end/front_end.hpp"

namespace graft {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_batch = 500;

std::array<std::atomic<const char*>, 2 * longest_batch> draft_paths{};

/// With links followed, so that writing to a link changes the file that it names.
fs::path real_path(const fs::path& path) {
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path));
    return resolved.has_filename() ? resolved : resolved.parent_path();
}

fs::path draft_name(const fs::path& target, bool (*is_leftover)(const fs::path&)) {
    static std::atomic<unsigned> serial = 0;
    const auto exists = [](const fs::path& path) { return fs::exists(fs::symlink_status(path)); };
    fs::path name = target.parent_path() / fmt::format(".{}.graft-part", target.filename().string().substr(0, 200));
    if (is_leftover != nullptr && (!exists(name) || is_leftover(name))) {
        return name;
    }
    do {
        name = target.parent_path() / fmt::format(".graft-{}-{}.part", getpid(), ++serial);
    } while (exists(name));
    return name;
}

void fill_file(const fs::path& file, std::string_view text, const fs::path& target) {
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
        refuse_for_errno(target);
    }
}

[[noreturn]] void refuse_shared_place(const fs::path& target) {
    refuse_file(target, "two outputs cannot share this file, since one would replace the other");
}

bool is_within(const fs::path& real, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), real.begin(), real.end()).first == folder.end();
}

bool belongs_to_grammar(const fs::path& file, const fs::path& grammar) {
    std::error_code missing;
    if (!fs::is_directory(grammar, missing)) {
        return false;
    }
    const fs::path folder = real_path(grammar);
    const fs::path real = real_path(file);
    return extension_of(folder) == ".gps" && is_part_of_a_grammar(real) && is_within(real, folder);
}

}  // namespace

bool is_part_of_a_grammar(const fs::path& file) {
    const std::string extension = extension_of(file);
    return extension == ".gpr" || extension == ".gst" || extension == ".gty" || extension == ".gcp" ||
           extension == ".properties";
}

void refuse_for_errno(const fs::path& target, int error) {
    refuse_file(target, "cannot write here: " + std::generic_category().message(error));
}

Draft::Draft(const fs::path& target, bool (*is_leftover)(const fs::path&))
    : target_(real_path(target)),
      path_(draft_name(target_, is_leftover)),
      entry_(std::find(draft_paths.begin(), draft_paths.end(), nullptr)) {
    if (entry_ == draft_paths.end()) {
        refuse_file(target, fmt::format("graft writes at most {} files at once", draft_paths.size()));
    }
    *entry_ = path_.c_str();
}

Draft::~Draft() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    *entry_ = nullptr;
}

void Draft::store(bool all) const {
    const int file = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    const bool is_stored = file >= 0 && (all ? syncfs(file) : fsync(file)) == 0;
    const int error = errno;
    close(file);
    if (!is_stored) {
        refuse_for_errno(target_, error);
    }
}

void Draft::publish() {
    if (fs::exists(target_)) {
        fs::permissions(path_, fs::status(target_).permissions());
    }
    if (!fs::is_directory(target_)) {
        fs::rename(path_, target_);
        return;
    }
    // Renaming cannot replace a folder that holds files, so the old one steps aside, to be removed like a draft.
    const Draft old(target_);
    fs::rename(target_, old.path());
    fs::rename(path_, target_);
}

bool Draft::any_exists() {
    return std::ranges::any_of(draft_paths, [](const char* path) { return path != nullptr; });
}

void Draft::discard_all() {
    for (const char* path : draft_paths) {
        if (path != nullptr) {
            unlink(path);
        }
    }
}

Outputs::Stream::Stream(Outputs& outputs, const fs::path& target)
    : outputs_(outputs),
      target_(outputs.check(target)),
      draft_(target),
      out_(draft_.path(), std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary) {
    check();
}

void Outputs::Stream::check() const {
    if (!out_) {
        refuse_for_errno(target_);
    }
}

void Outputs::Stream::publish() {
    check();
    out_.close();
    check();
    draft_.store(false);
    draft_.publish();
    outputs_.written_.push_back(target_.string());
}

const fs::path& Outputs::check(const fs::path& target) const {
    check_place(target);
    if (fs::exists(target) && !fs::is_regular_file(target)) {
        refuse_file(target, "cannot write here: it exists and is not a file");
    }
    return target;
}

const fs::path& Outputs::reserve(const fs::path& target) {
    const fs::path real = real_path(target);
    if (std::ranges::any_of(reserved_,
                            [&](const fs::path& other) { return is_within(real, other) || is_within(other, real); })) {
        refuse_shared_place(target);
    }
    reserved_.insert(real);
    return extension_of(target) == ".gps" ? target : check(target);
}

void Outputs::write(const fs::path& target, std::string_view text) {
    Stream file(*this, target);
    file.out() << text;
    file.publish();
}

void Outputs::write_in_series(const fs::path& pattern, const fs::path& target, std::string_view text) {
    if (target != pattern && reserved_.size() > 1 && reserved_.contains(real_path(target))) {
        refuse_shared_place(target);
    }
    fill_file(series_.emplace_back(check(target)).path(), text, target);
    written_.push_back(target.string());
    if (series_.size() == longest_batch) {
        end_series();
    }
}

void Outputs::end_series() {
    std::set<fs::path> folders;
    for (const Draft& draft : series_) {
        if (folders.insert(draft.path().parent_path()).second) {
            draft.store(series_.size() > 1);
        }
    }
    for (; !series_.empty(); series_.pop_front()) {
        series_.front().publish();
    }
}

void Outputs::write_grammar_folder(const fs::path& target, const std::map<std::string, std::string>& files) {
    check_place(target);
    if (fs::exists(target) && !fs::is_directory(target)) {
        refuse_file(target, "cannot write a grammar here: it exists and is not a folder");
    }
    if (fs::exists(target)) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(target)) {
            check_is_no_input(entry.path());
            if (!entry.is_directory() && !is_part_of_a_grammar(entry.path())) {
                refuse_file(target, fmt::format("not replaced, since that would lose {}", entry.path().string()));
            }
        }
    }
    Draft draft(target);
    fs::create_directory(draft.path());
    for (const auto& [name, text] : files) {
        const fs::path file = draft.path() / name;
        fs::create_directories(file.parent_path());
        fill_file(file, text, target / name);
    }
    draft.store(true);
    draft.publish();
    written_.push_back(target.string());
}

void Outputs::check_place(const fs::path& target) const {
    const bool exists = fs::exists(target);
    if (exists) {
        check_is_no_input(target);
    }
    if (access(real_path(target).parent_path().c_str(), W_OK) != 0 || (exists && access(target.c_str(), W_OK) != 0)) {
        refuse_for_errno(target);
    }
}

void Outputs::check_is_no_input(const fs::path& existing) const {
    for (const fs::path& input : inputs_) {
        std::error_code missing;
        if (fs::equivalent(input, existing, missing) || belongs_to_grammar(existing, input)) {
            refuse_file(existing, "this is an input, and no output replaces an input");
        }
    }
}

}  // namespace graft
