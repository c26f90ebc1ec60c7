#include "gxl/read/labels/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gxl/read/labels/problems.hpp"

namespace graft::groove {

namespace {
constexpr std::string_view blanks = " \t\r\n\f";
}

bool is_identifier(std::string_view text) {
    return is_hyphenated_name(text) && text.find('-') == std::string_view::npos;
}

bool is_hyphenated_name(std::string_view text) {
    return !text.empty() && !is_decimal_digit(text.front()) && text.front() != '-' && text.back() != '-' &&
           std::ranges::all_of(text, [](char c) { return is_word_char(c) || c == '-'; });
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        if (end > start) {
            parts.emplace_back(text.substr(start, end - start));
        }
        start = end + 1;
    }
    return parts;
}

std::string_view Scanner::rest() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    return rest_;
}

bool Scanner::accept(std::string_view token) {
    const bool found = rest().starts_with(token);
    if (found) {
        take(token.size());
    }
    return found;
}

void Scanner::expect(std::string_view token) {
    if (!accept(token)) {
        fail(fmt::format("'{}'", token));
    }
}

void Scanner::expect_end() {
    if (!rest().empty()) {
        fail("the end");
    }
}

std::string_view Scanner::take(std::size_t length) {
    const std::string_view taken = rest().substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
}

std::string_view Scanner::word(std::string_view also) {
    const std::string_view text = rest();
    const auto belongs = [&](char c) { return is_word_char(c) || also.find(c) != std::string_view::npos; };
    return take(static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin()));
}

std::string Scanner::quoted() {
    const std::string_view text = rest();
    std::string content;
    for (std::size_t i = 1; i < text.size(); ++i) {
        if (text[i] != text.front()) {
            content += text[i];
        } else if (text[i - 1] == '\\') {
            content.back() = text[i];
        } else {
            take(i + 1);
            return content;
        }
    }
    throw Malformed("the quotation is not closed");
}

void Scanner::fail(std::string_view expected) {
    throw Malformed(rest().empty() ? fmt::format("expected {} at the end", expected)
                                   : fmt::format("expected {} before '{:.20}'", expected, rest_));
}

}  // namespace graft::groove
