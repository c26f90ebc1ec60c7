#pragma once

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace graft {

/// Whether it has the extension of one of a GROOVE grammar's files.
bool is_part_of_a_grammar(const std::filesystem::path& file);

/// Throws the `InputError` for a file that cannot be written.
[[noreturn]] void refuse_for_errno(const std::filesystem::path& target, int error = errno);

/// A file or folder that is built beside its target, and takes the target's name only when it is whole.
class Draft {
public:
    /// With `is_leftover`, it is built under a fixed name, so that what killed runs leave does not pile up. It replaces
    /// only a file of that name that `is_leftover` accepts.
    explicit Draft(const std::filesystem::path& target, bool (*is_leftover)(const std::filesystem::path&) = nullptr);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Waits until it is on the disk, and with `all`, until all else on that disk is. Without that, a crash of the
    /// machine could leave the target's name on data that was never written.
    void store(bool all) const;
    void publish();

    /// These are for signal handlers.
    static bool any_exists();
    static void discard_all();

private:
    std::filesystem::path target_;
    std::filesystem::path path_;
    std::atomic<const char*>* entry_;  ///< Where the handlers find the path.
};

/// The files that one command writes. Each appears whole or not at all, and none replaces an input.
/// Everything here throws `InputError`.
class Outputs {
public:
    /// A file that is written bit by bit.
    class Stream {
    public:
        Stream(Outputs& outputs, const std::filesystem::path& target);

        std::iostream& out() { return out_; }
        /// Throws if a write has failed, so that a full disk ends a long search at once.
        void check() const;
        void publish();

    private:
        Outputs& outputs_;
        std::filesystem::path target_;
        Draft draft_;
        std::fstream out_;
    };

    void protect(const std::set<std::filesystem::path>& inputs) { inputs_.insert(inputs.begin(), inputs.end()); }

    /// Says now, and not after a long search, if the file cannot be written. Returns it.
    const std::filesystem::path& check(const std::filesystem::path& target) const;
    /// The same, for one of the files that the user named: it also refuses one that shares its place with another.
    const std::filesystem::path& reserve(const std::filesystem::path& target);

    void write(const std::filesystem::path& target, std::string_view text);

    /// For one of many files. They appear in batches, and the last at `end_series`, as waiting for the disk costs more
    /// than writing.
    /// `target` is made from `pattern`.
    void write_in_series(const std::filesystem::path& pattern, const std::filesystem::path& target,
                         std::string_view text);
    void end_series();

    /// Writes a GROOVE grammar. It replaces an earlier one, but no folder that holds anything else.
    void write_grammar_folder(const std::filesystem::path& target, const std::map<std::string, std::string>& files);

    [[nodiscard]] const std::vector<std::string>& written() const { return written_; }

private:
    void check_place(const std::filesystem::path& target) const;
    void check_is_no_input(const std::filesystem::path& existing) const;

    std::set<std::filesystem::path> inputs_;
    std::set<std::filesystem::path> reserved_;  ///< With links followed.
    std::vector<std::string> written_;
    std::list<Draft> series_;
};

}  // namespace graft
