#include "semantics/declared/text/lexicon.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "base/parsing/scanner.hpp"
#include "base/source.hpp"

namespace graft::declared {
namespace {

std::shared_ptr<const RE2> compile_pattern(const std::string& pattern, bool is_caseless) {
    RE2::Options options;
    options.set_longest_match(true);
    options.set_log_errors(false);
    options.set_case_sensitive(!is_caseless);
    return std::make_shared<const RE2>(pattern, options);
}

std::size_t digits_length(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_decimal_digit) - text.begin());
}

/// Of a text in double quotes on one line, in which a backslash protects the next character.
std::size_t quoted_length(std::string_view text) {
    for (std::size_t length = 1; text.starts_with('"') && length < text.size() && text[length] != '\n'; ++length) {
        if (text[length] == '"') {
            return length + 1;
        }
        length += text[length] == '\\' ? 1 : 0;
    }
    return 0;
}

std::string without_quotes(std::string_view quoted) {
    constexpr std::string_view letters = "nrt";
    std::string text;
    for (std::size_t index = 1; index + 1 < quoted.size(); ++index) {
        const std::size_t escape = quoted[index] == '\\' ? letters.find(quoted[++index]) : std::string_view::npos;
        text += escape == std::string_view::npos ? quoted[index] : std::string_view("\n\r\t")[escape];
    }
    return text;
}

}  // namespace

Lexicon::Lexicon(const ConcreteSyntax& syntax)
    : terminals_{{"the end of the file"},
                 {"a name", "NAME"},
                 {"a number", "INT"},
                 {"a real number", "REAL"},
                 {"a string", "STRING"}},
      comments_(syntax.comments),
      is_caseless_(syntax.is_caseless) {
    // Of two comment marks such as `#` and `#|`, the longer one decides.
    std::ranges::stable_sort(comments_, std::greater{}, [](const auto& marks) { return marks.first.size(); });
}

std::string Lexicon::folded(std::string_view word) const {
    return is_caseless_ ? boost::to_upper_copy(std::string(word), std::locale::classic()) : std::string(word);
}

TerminalId Lexicon::add_literal(const std::string& text) {
    const std::string literal = folded(text);
    const auto known = std::ranges::find(terminals_, literal, &Terminal::literal);
    if (known != terminals_.end()) {
        return static_cast<TerminalId>(known - terminals_.begin());
    }
    if (text.size() > 1 && std::ranges::count_if(text, starts_character) == 1) {
        symbols_.push_back(text);
    } else if (word_length(text) == text.size() && !is_decimal_digit(text.front())) {
        reserved_.insert(literal);
    }
    terminals_.push_back({.description = "'" + text + "'", .literal = literal});
    return static_cast<TerminalId>(terminals_.size() - 1);
}

void Lexicon::add_token(const TokenDefinition& token) {
    const std::string subject = "the token '" + token.name + "'";
    if (find_token(token.name)) {
        throw InputError(token.place, subject + " is already defined");
    }
    terminals_.push_back({token.name, token.name, "", compile_pattern(token.pattern, token.is_caseless),
                          token.is_caseless, token.format});
    const RE2& pattern = *terminals_.back().pattern;
    if (!pattern.ok()) {
        throw InputError(token.place, subject + " is no regular expression: " + pattern.error());
    }
    if (RE2::FullMatch("", pattern)) {
        throw InputError(token.place,
                         subject + " matches the empty text; let it match more, and write '?' where it is used");
    }
}

void Lexicon::allow_newline_for(const std::string& text, const Place& place) {
    const auto known = std::ranges::find(terminals_, folded(text), &Terminal::literal);
    if (known == terminals_.end() || text.empty()) {
        throw InputError(place, "no production has the text '" + text + "'");
    }
    known->allows_newline = true;
}

std::optional<TerminalId> Lexicon::find_token(std::string_view token) const {
    const auto found = std::ranges::find(terminals_, token, &Terminal::token);
    return found == terminals_.end() || token.empty()
               ? std::nullopt
               : std::optional(static_cast<TerminalId>(found - terminals_.begin()));
}

std::vector<std::string> Lexicon::token_names() const {
    std::vector<std::string> names(terminals_.size());
    std::ranges::transform(terminals_, names.begin(), &Terminal::token);
    std::erase(names, "");
    return names;
}

bool Lexicon::starts_comment(std::string_view text) const {
    return std::ranges::any_of(comments_, [&](const auto& marks) { return text.starts_with(marks.first); });
}

std::size_t Lexicon::layout_length(std::string_view text) const {
    for (std::size_t length = 0;;) {
        length = std::min(text.find_first_not_of(" \t\n\r\f\v", length), text.size());
        const auto comment = std::ranges::find_if(
            comments_, [&](const auto& marks) { return text.substr(length).starts_with(marks.first); });
        if (comment == comments_.end()) {
            return length;
        }
        const auto& [opening, closing] = *comment;
        const std::size_t stop = text.find(closing.empty() ? "\n" : closing, length + opening.size());
        if (stop == std::string_view::npos) {
            return closing.empty() ? text.size() : length;
        }
        length = stop + closing.size();
    }
}

/// As in `.graft` files, all characters beyond ASCII are letters, but for the blocks of punctuation and operators.
std::size_t Lexicon::word_length(std::string_view text) const {
    std::size_t length = 0;
    const auto is_wide_letter = [&](char byte) {
        return static_cast<unsigned char>(byte) >= 0x80U && byte != '\xC2' && byte != '\xE2' &&
               std::ranges::none_of(symbols_,
                                    [&](const std::string& symbol) { return text.substr(length).starts_with(symbol); });
    };
    while (length < text.size() && (is_word_byte(text[length]) || is_wide_letter(text[length]))) {
        ++length;
    }
    return length;
}

std::size_t Lexicon::unchecked_match(TerminalId id, std::string_view text) const {
    const Terminal& terminal = terminals_[id];
    if (!terminal.literal.empty()) {
        const std::string_view start = text.substr(0, terminal.literal.size());
        const auto agrees = [&](char given, char wanted) {
            return given == wanted || (is_caseless_ && given >= 'a' && given <= 'z' && given - 'a' + 'A' == wanted);
        };
        return std::ranges::equal(start, terminal.literal, agrees) ? start.size() : 0;
    }
    if (re2::StringPiece found; terminal.pattern) {
        return terminal.pattern->Match(text, 0, text.size(), RE2::ANCHOR_START, &found, 1) ? found.size() : 0;
    }
    const std::size_t digits = digits_length(text);
    switch (id) {
        case name:
            return digits == 0 ? word_length(text) : 0;
        case integer:
            return digits;
        case real: {
            const std::size_t fraction =
                digits != 0 && text.substr(digits).starts_with('.') ? digits_length(text.substr(digits + 1)) : 0;
            return fraction == 0 ? 0 : digits + 1 + fraction;
        }
        default:
            return quoted_length(text);
    }
}

std::size_t Lexicon::match(TerminalId id, std::string_view text) const {
    if (id == end || text.empty()) {
        return id == end && text.empty() ? 0 : no_match;
    }
    const std::size_t length = unchecked_match(id, text);
    if (length == 0 || (is_word_byte(text[length - 1]) && word_length(text.substr(length, 4)) != 0)) {
        return no_match;
    }
    return terminals_[id].literal.empty() && reserved_.contains(folded(text.substr(0, length))) ? no_match : length;
}

std::string Lexicon::value_of(TerminalId id, std::string_view written) const {
    const Terminal& terminal = terminals_[id];
    std::string value = id == quoted_string ? without_quotes(written) : std::string(written);
    if (terminal.pattern && terminal.pattern->NumberOfCapturingGroups() != 0) {
        RE2::FullMatch(written, *terminal.pattern, &value);
    }
    return terminal.is_caseless ? boost::to_upper_copy(value, std::locale::classic()) : value;
}

std::string Lexicon::spelling_of(TerminalId id, const std::string& value) const {
    return id == quoted_string ? quoted_text(value, '"')
                               : boost::replace_first_copy(terminals_[id].format, "{}", value);
}

}  // namespace graft::declared
