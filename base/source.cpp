#include "base/source.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <tuple>

namespace graft {

SourceFile::SourceFile(std::string name, std::string_view text)
    : name_(std::make_shared<const std::string>(std::move(name))) {
    if (text.find('\0') != std::string_view::npos) {
        throw InputError(place(), "this is UTF-16 or binary data; save it as UTF-8 text");
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    Content content{{}, {0}};
    content.text.reserve(text.size());
    char previous = 0;
    for (const char byte : text) {
        if (byte != '\r' && byte != '\n') {
            content.text += byte;
        } else if (byte == '\r' || previous != '\r') {
            content.text += '\n';
            content.line_starts.push_back(content.text.size());
        }
        previous = byte;
    }
    content_ = std::make_shared<const Content>(std::move(content));
}

SourceFile SourceFile::read(const std::filesystem::path& path) {
    const Place whole_file{std::make_shared<const std::string>(path.string())};
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        throw InputError(whole_file, "this is a folder, not a file");
    }
    std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        throw InputError(whole_file, "cannot read the file: " + std::generic_category().message(errno));
    }
    std::error_code has_no_size;  // A pipe has none, and is measured as it comes.
    const std::uintmax_t size = std::filesystem::file_size(path, has_no_size);
    std::string bytes;
    std::array<char, 1U << 16U> chunk{};
    do {
        if (bytes.size() > most_file_bytes || (!has_no_size && size > most_file_bytes)) {
            throw InputError(whole_file, "the file is larger than " + std::to_string(most_file_bytes >> 30U) + " GB");
        }
        bytes.append(chunk.data(), static_cast<std::size_t>(stream.read(chunk.data(), chunk.size()).gcount()));
    } while (stream && !bytes.ends_with('\0'));
    return edited(path, bytes);
}

SourceFile SourceFile::edited(const std::filesystem::path& path, std::string_view text) {
    SourceFile source(path.string(), text);
    source.is_on_disk_ = true;
    return source;
}

std::string_view SourceFile::line(int number) const {
    if (number < 1 || number > std::ssize(content_->line_starts)) {
        return {};
    }
    const std::string_view rest = text().substr(content_->line_starts[number - 1]);
    return rest.substr(0, rest.find('\n'));
}

Place SourceFile::place_at(std::size_t offset) const {
    const std::vector<std::size_t>& starts = content_->line_starts;
    const auto next = std::ranges::upper_bound(starts, offset);
    const std::size_t start = *std::prev(next);
    const auto before = std::ranges::count_if(text().substr(start, offset - start), starts_character);
    return place(static_cast<int>(next - starts.begin()), static_cast<int>(before) + 1);
}

void Diagnostics::error(const Place& place, std::string message) {
    add(std::array{diagnostic_at(place, std::move(message))});
}

void Diagnostics::add(std::span<const Diagnostic> diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        errors_.push_back(diagnostic);
        if (errors_.size() == most_) {
            throw_if_any();
        }
    }
}

bool Diagnostics::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const InputError& error) {
        if (errors_.size() >= most_) {
            throw;
        }
        add(error.diagnostics());
        return false;
    }
}

void Diagnostics::throw_if_any() const {
    if (errors_.empty()) {
        return;
    }
    constexpr std::size_t longest_line_shown = 1000;
    const auto key = [](const Diagnostic& error) {
        return std::tie(error.file, error.line, error.column, error.message);
    };
    std::vector<Diagnostic> errors = errors_;
    std::ranges::sort(errors, {}, key);
    const auto same = [&](const Diagnostic& left, const Diagnostic& right) { return key(left) == key(right); };
    errors.erase(std::unique(errors.begin(), errors.end(), same), errors.end());
    for (Diagnostic& error : errors) {
        const auto source = std::ranges::find(sources_, error.file, &SourceFile::name);
        if (source != sources_.end() && source->line(error.line).size() <= longest_line_shown) {
            error.source_line = source->line(error.line);
        }
    }
    throw InputError(std::move(errors));
}

void showing_lines(const std::vector<SourceFile>& sources, const std::function<void()>& work) {
    Diagnostics diagnostics;
    diagnostics.attempt(work);
    for (const SourceFile& source : sources) {
        diagnostics.add_source(source);
    }
    diagnostics.throw_if_any();
}

}  // namespace graft
