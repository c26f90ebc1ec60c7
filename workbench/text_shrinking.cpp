#include "workbench/text_shrinking.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

namespace graft {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t absent = std::string::npos;

std::size_t start_of_next_line(const std::string& text, std::size_t position) {
    const std::size_t end = text.find('\n', position);
    return end == absent ? text.size() : end + 1;
}

/// A line of blanks counts as indented without end, so that it belongs to the block before it.
std::size_t indentation_at(const std::string& text, std::size_t line) {
    const std::size_t first = text.find_first_not_of(blanks, line);
    if (first >= start_of_next_line(text, line)) {
        return absent;
    }
    const std::string_view margin = std::string_view(text).substr(line, first - line);
    return margin.size() + 3 * static_cast<std::size_t>(std::ranges::count(margin, '\t'));
}

class TextShrinker {
public:
    TextShrinker(ProgramFiles& files, const std::function<bool(const ProgramFiles&)>& keeps)
        : files_(files), keeps_(keeps) {}

    /// Larger steps come first, and the costlier small ones only when those are used up.
    void run() {
        while (drop_files() || at_each_line(&TextShrinker::drop_blocks) || at_each_line(&TextShrinker::drop_words) ||
               at_each_line(&TextShrinker::lower_numbers)) {
        }
    }

private:
    bool try_files(ProgramFiles changed) {
        const bool is_kept = keeps_(changed);
        if (is_kept) {
            files_ = std::move(changed);
        }
        return is_kept;
    }

    bool try_replacing(const std::string& name, std::size_t begin, std::size_t end, const std::string& replacement) {
        ProgramFiles changed = files_;
        changed.at(name).replace(begin, end - begin, replacement);
        return try_files(std::move(changed));
    }

    bool drop_files() {
        return std::ranges::any_of(ProgramFiles(files_), [&](const auto& file) {
            ProgramFiles changed = files_;
            changed.erase(file.first);
            return try_files(std::move(changed));
        });
    }

    /// A line that has changed is tried again.
    bool at_each_line(bool (TextShrinker::*step)(const std::string&, std::size_t)) {
        bool has_shrunk = false;
        for (const auto& [name, unused] : ProgramFiles(files_)) {
            for (std::size_t line = 0; line < files_.at(name).size();) {
                const bool is_smaller = (this->*step)(name, line);
                line = is_smaller ? line : start_of_next_line(files_.at(name), line);
                has_shrunk |= is_smaller;
            }
        }
        return has_shrunk;
    }

    /// A block is a line with those below it that are indented further. One construct may take several blocks in a
    /// row, as `if`, `else` and `end` do. It goes as a whole, or leaves the inside of one block.
    bool drop_blocks(const std::string& name, std::size_t line) {
        constexpr std::size_t most_blocks = 6;
        const std::string text = files_.at(name);
        const std::size_t depth = indentation_at(text, line);
        std::vector<std::size_t> ends;
        std::vector<std::string> insides;
        for (std::size_t end = line;
             ends.size() < most_blocks && end < text.size() && indentation_at(text, end) == depth;) {
            const std::size_t inside = start_of_next_line(text, end);
            for (end = inside; end < text.size() && indentation_at(text, end) > depth;) {
                end = start_of_next_line(text, end);
            }
            ends.push_back(end);
            insides.push_back(text.substr(inside, end - inside));
        }
        if (std::any_of(ends.rbegin(), ends.rend(),
                        [&](std::size_t end) { return try_replacing(name, line, end, ""); })) {
            return true;
        }
        for (std::size_t last = 0; last < ends.size(); ++last) {
            for (std::size_t kept = 0; kept <= last; ++kept) {
                if (!insides[kept].empty() && try_replacing(name, line, ends[last], insides[kept])) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Any run of the line's words goes, if it is short or reaches the line's end.
    bool drop_words(const std::string& name, std::size_t line) {
        constexpr std::size_t most_words = 8;
        const std::string text = files_.at(name);
        const std::size_t line_end = start_of_next_line(text, line);
        std::vector<std::size_t> starts;
        std::vector<std::size_t> ends;
        for (std::size_t word = text.find_first_not_of(blanks, line); word < line_end;
             word = text.find_first_not_of(blanks, ends.back())) {
            starts.push_back(word);
            ends.push_back(std::min(text.find_first_of(blanks, word), text.size()));
        }
        for (std::size_t first = 0; first < starts.size(); ++first) {
            if (first != 0 && try_replacing(name, ends[first - 1], ends.back(), "")) {
                return true;
            }
            for (std::size_t after = std::min(first + most_words, starts.size() - 1); after > first; --after) {
                if (try_replacing(name, starts[first], starts[after], "")) {
                    return true;
                }
            }
        }
        return false;
    }

    bool lower_numbers(const std::string& name, std::size_t line) {
        constexpr std::string_view digits = "0123456789";
        const std::string text = files_.at(name);
        for (std::size_t begin = text.find_first_of(digits, line); begin < start_of_next_line(text, line);) {
            const std::size_t end = std::min(text.find_first_not_of(digits, begin), text.size());
            std::uint64_t number = 0;
            std::from_chars(text.data() + begin, text.data() + end, number);
            for (const std::uint64_t lower : std::set<std::uint64_t>{0, 1, number / 2, number - 1}) {
                if (lower < number && try_replacing(name, begin, end, std::to_string(lower))) {
                    return true;
                }
            }
            begin = text.find_first_of(digits, end);
        }
        return false;
    }

    ProgramFiles& files_;
    const std::function<bool(const ProgramFiles&)>& keeps_;
};

}  // namespace

void shrink_texts(ProgramFiles& files, const std::function<bool(const ProgramFiles&)>& keeps) {
    TextShrinker(files, keeps).run();
}

}  // namespace graft
