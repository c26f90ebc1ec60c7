#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/suggestion.hpp"

namespace graft {

inline constexpr std::size_t most_file_bytes = std::size_t{1} << 30U;
/// A text with this many errors is not read any further.
inline constexpr std::size_t most_text_errors = 100;

/// The text of one input, without a byte-order mark and with every line ended by `\n`. Copies share the text.
class SourceFile {
public:
    /// `name` is what messages call it. Throws `InputError` for UTF-16 or binary data.
    SourceFile(std::string name, std::string_view text);
    /// Throws `InputError` if the file cannot be read, or is too large.
    static SourceFile read(const std::filesystem::path& path);
    /// The file at `path` as an editor holds it, saved or not.
    static SourceFile edited(const std::filesystem::path& path, std::string_view text);

    [[nodiscard]] const std::string& name() const { return *name_; }
    [[nodiscard]] std::string_view text() const { return content_->text; }
    /// Whether `name` is the path that it was read from.
    [[nodiscard]] bool is_on_disk() const { return is_on_disk_; }

    /// Without its line end; empty if there is no such line.
    [[nodiscard]] std::string_view line(int number) const;
    [[nodiscard]] Place place(int line = 0, int column = 0) const { return {name_, line, column}; }
    /// The place of a byte of `text()`. Columns count characters, so this takes time in the length of the line.
    [[nodiscard]] Place place_at(std::size_t offset) const;

private:
    struct Content {
        std::string text;
        std::vector<std::size_t> line_starts;
    };

    std::shared_ptr<const std::string> name_;
    std::shared_ptr<const Content> content_;
    bool is_on_disk_ = false;
};

/// Collects an input's errors, so that all are reported at once.
class Diagnostics {
public:
    /// Adding the last of `most` errors throws them all.
    explicit Diagnostics(std::size_t most) : most_(most) {}
    Diagnostics() = default;

    /// Errors in this file will show their line and a caret.
    void add_source(SourceFile source) { sources_.push_back(std::move(source)); }
    void error(const Place& place, std::string message);
    void add(std::span<const Diagnostic> diagnostics);

    /// Runs `work`, and keeps its errors for later so that the others are found too. False if it had any.
    bool attempt(const std::function<void()>& work);

    [[nodiscard]] std::size_t count() const { return errors_.size(); }
    [[nodiscard]] bool empty() const { return errors_.empty(); }
    /// Throws `InputError` with each different error once, ordered by place, unless there is none.
    void throw_if_any() const;

private:
    std::vector<SourceFile> sources_;
    std::vector<Diagnostic> errors_;
    std::size_t most_ = SIZE_MAX;
};

/// Runs `work`. Its errors in these sources then show their line and a caret.
void showing_lines(const std::vector<SourceFile>& sources, const std::function<void()>& work);

/// Whether a byte of UTF-8 text is the first of its character.
constexpr bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

}  // namespace graft
