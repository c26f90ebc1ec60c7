#include "graft/rules/source.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <numeric>
#include <sstream>
#include <tuple>

namespace graft {
namespace {

bool same_letter(char left, char right) {
    return std::tolower(static_cast<unsigned char>(left)) == std::tolower(static_cast<unsigned char>(right));
}

/// Insertions, deletions, replacements and swaps of neighbours, whatever the letter case.
std::size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> older(right.size() + 1);
    std::vector<std::size_t> old(right.size() + 1);
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= left.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= right.size(); ++j) {
            const std::size_t replaced = old[j - 1] + (same_letter(left[i - 1], right[j - 1]) ? 0 : 1);
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, replaced});
            if (i > 1 && j > 1 && same_letter(left[i - 1], right[j - 2]) && same_letter(left[i - 2], right[j - 1])) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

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
    const std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        throw InputError(whole_file, "cannot read the file: " + std::generic_category().message(errno));
    }
    std::ostringstream bytes;
    bytes << stream.rdbuf();
    SourceFile source(path.string(), bytes.view());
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
    errors_.push_back(diagnostic_at(place, std::move(message)));
}

void Diagnostics::add(std::span<const Diagnostic> diagnostics) {
    errors_.insert(errors_.end(), diagnostics.begin(), diagnostics.end());
}

bool Diagnostics::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const InputError& error) {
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

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
    constexpr std::size_t longest_name = 100;
    if (name.size() > longest_name) {
        return {};
    }
    const std::size_t tolerance = (name.size() + 1) / 3;
    std::size_t least = tolerance + 1;
    const std::string* best = nullptr;
    for (const std::string& candidate : candidates) {
        if (candidate == name || candidate.size() > name.size() + tolerance) {
            continue;
        }
        const std::size_t distance = edit_distance(name, candidate);
        if (distance < least || (distance == least && best != nullptr && candidate < *best)) {
            least = distance;
            best = &candidate;
        }
    }
    return best == nullptr ? "" : "; did you mean '" + *best + "'?";
}

}  // namespace graft
