#include "semantics/aut/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "base/parsing/scanner.hpp"
#include "base/source.hpp"

namespace graft {
namespace {

constexpr std::size_t most_flaws = 20;
constexpr std::uint64_t largest_count = UINT32_MAX - 1;
constexpr std::size_t chunk_bytes = std::size_t{1} << 18U;
constexpr std::size_t shortest_transition = std::string_view("(0,a,0)").size();

/// Takes one line apart. Throws `Flaw`.
class AutLine {
public:
    struct Flaw {
        std::size_t offset;
        std::string message;
    };

    explicit AutLine(std::string_view text) : text_(text) { skip_blanks(); }

    [[nodiscard]] bool at_end() const { return at_ == text_.size(); }
    [[nodiscard]] std::size_t offset() const { return at_; }

    void expect(char token, const char* purpose) {
        if (at_end() || text_[at_] != token) {
            refuse(fmt::format("'{}' {}", token, purpose));
        }
        ++at_;
        skip_blanks();
    }

    void expect_des() {
        if (!text_.substr(at_).starts_with("des") && !text_.substr(at_).starts_with("DES")) {
            refuse("the header 'des (initial state, transitions, states)'");
        }
        at_ += 3;
        skip_blanks();
    }

    void expect_end() const {
        if (!at_end()) {
            refuse("the end of the line");
        }
    }

    std::uint32_t number(const char* meaning) {
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        if (error == std::errc::invalid_argument) {
            refuse(meaning);
        }
        if (error != std::errc() || value > largest_count) {
            throw Flaw{at_, fmt::format("this number is too large; the limit is {}", largest_count)};
        }
        at_ = end - text_.data();
        skip_blanks();
        return static_cast<std::uint32_t>(value);
    }

    /// After a state, mCRL2 may go on with a probability and further states.
    void refuse_distribution() const {
        if (!at_end() && is_decimal_digit(text_[at_]) && text_.find('/', at_) != std::string_view::npos) {
            throw Flaw{at_, "probabilistic transition systems are not supported"};
        }
    }

    std::string_view label() { return !at_end() && text_[at_] == '"' ? quoted_label() : bare_label(); }

private:
    static bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

    void skip_blanks() {
        while (!at_end() && is_blank(text_[at_])) {
            ++at_;
        }
    }

    [[noreturn]] void refuse(const std::string& wanted) const {
        throw Flaw{at_, fmt::format("expected {}{}", wanted, at_end() ? ", but the line ends" : "")};
    }

    /// The format has no escapes, so a label that holds quotes ends at the last one.
    std::string_view quoted_label() {
        const std::size_t end = text_.rfind('"');
        if (end == at_) {
            throw Flaw{at_, "this label has no closing quote"};
        }
        const std::string_view label = text_.substr(at_ + 1, end - at_ - 1);
        at_ = end + 1;
        skip_blanks();
        return label;
    }

    /// Up to the first comma outside brackets.
    std::string_view bare_label() {
        const std::size_t start = at_;
        std::size_t depth = 0;
        for (; !at_end() && (depth > 0 || (text_[at_] != ',' && text_[at_] != ')')); ++at_) {
            if (text_[at_] == '"' && depth == 0) {
                throw Flaw{at_, "this quote is in a label that does not start with one"};
            }
            depth = depth + (text_[at_] == '(' ? 1 : 0) - (text_[at_] == ')' ? 1 : 0);
        }
        std::string_view label = text_.substr(start, at_ - start);
        while (!label.empty() && is_blank(label.back())) {
            label.remove_suffix(1);
        }
        if (label.empty()) {
            refuse("a label");
        }
        return label;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

class AutReader {
public:
    AutReader(const std::filesystem::path& file, const Relabelling& relabelling, bool i_is_visible)
        : file_(file), builder_([this, &relabelling, i_is_visible](std::string_view label) {
              const bool is_silent = label == "i" && !i_is_visible;
              is_from_cadp_ = is_from_cadp_ || is_silent || label.find(" !") != std::string_view::npos;
              const std::string_view action = label == "i()" ? "i" : label;
              return is_silent ? "tau" : relabelling ? relabelling(action) : std::string(action);
          }) {}

    Lts read() {
        std::ifstream in(file_, std::ios::binary);
        if (!in || std::filesystem::is_directory(file_)) {
            SourceFile::read(file_);  // It says why.
        }
        std::string text;
        while (in) {
            const std::size_t kept = text.size();
            if (kept > most_text_bytes) {
                const std::string limit = std::to_string(most_text_bytes >> 20U);
                throw InputError(std::vector<Diagnostic>{
                    {file_.string(), static_cast<int>(line_ + 1), 1, "the line is longer than " + limit + " MB"}});
            }
            const std::size_t wanted = std::max(chunk_bytes, kept);
            text.resize(kept + wanted);
            in.read(&text[kept], static_cast<std::streamsize>(wanted));
            text.resize(kept + in.gcount());
            if (text.find('\0', kept) != std::string::npos) {
                const SourceFile binary(file_.string(), text);  // Likewise.
            }
            text.erase(0, read_lines(in ? text : text += "\n\n"));
        }
        check_totals(in.bad());
        Lts lts = builder_.build();
        lts.spells_tau_as_i = is_from_cadp_ && !has_tau_;
        return lts;
    }

private:
    /// Returns the length of the whole lines. The last byte ends no line yet, as it may be half of a CRLF.
    std::size_t read_lines(std::string_view text) {
        std::size_t start = line_ == 0 && text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
        const bool has_returns = text.find('\r') != std::string_view::npos;
        const auto is_line_end = [](char byte) { return byte == '\n' || byte == '\r'; };
        while (true) {
            const std::size_t end = has_returns ? std::find_if(&text[start], text.end(), is_line_end) - text.begin()
                                                : text.find('\n', start);
            if (end >= text.size() - 1) {
                return start;
            }
            read_line(text.substr(start, end - start));
            start = end + (text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
            if (start == text.size()) {
                return start;
            }
        }
    }

    void read_line(std::string_view text) {
        ++line_;
        try {
            if (AutLine line(text); !line.at_end()) {
                has_header_ ? read_transition(line) : read_header(line, text);
            }
        } catch (const AutLine::Flaw& flaw) {
            flaws_.push_back(located(text, flaw));
            if (!has_header_ || flaws_.size() == most_flaws) {
                throw InputError(flaws_);
            }
        }
    }

    [[nodiscard]] Diagnostic located(std::string_view text, const AutLine::Flaw& flaw) const {
        constexpr std::size_t longest_shown = 500;
        const auto column = 1 + std::ranges::count_if(text.substr(0, flaw.offset), starts_character);
        return {file_.string(), static_cast<int>(line_), static_cast<int>(column), flaw.message,
                std::string(text.size() > longest_shown ? "" : text)};
    }

    void read_header(AutLine& line, std::string_view text) {
        line.expect_des();
        line.expect('(', "after des");
        const std::size_t initial_at = line.offset();
        const StateNumber initial = line.number("the initial state's number");
        line.refuse_distribution();
        line.expect(',', "after the initial state");
        wrong_count_ = located(text, {line.offset()});
        announced_ = line.number("the number of transitions");
        line.expect(',', "after the number of transitions");
        states_ = line.number("the number of states");
        line.expect(')', "after the number of states");
        line.expect_end();
        builder_.add_initial(in_range(initial, initial_at));
        std::error_code unknown_size;
        const std::uintmax_t bytes = std::filesystem::file_size(file_, unknown_size);
        builder_.reserve(unknown_size ? 0 : std::min<std::uintmax_t>(announced_, bytes / shortest_transition));
        has_header_ = true;
    }

    void read_transition(AutLine& line) {
        const auto state = [&](const char* meaning) {
            const std::size_t offset = line.offset();
            return in_range(line.number(meaning), offset);
        };
        ++transitions_;
        line.expect('(', "to start a transition (source, label, target)");
        const StateNumber source = state("the source state's number");
        line.expect(',', "after the source state");
        const std::string_view label = line.label();
        line.expect(',', "and the target state after the label");
        const StateNumber target = state("the target state's number; a label with a comma needs double quotes");
        line.refuse_distribution();
        line.expect(')', "after the target state");
        line.expect_end();
        has_tau_ = has_tau_ || label == "tau";
        builder_.add(source, builder_.label(label), target);
    }

    [[nodiscard]] StateNumber in_range(StateNumber state, std::size_t offset) const {
        if (state >= states_) {
            throw AutLine::Flaw{
                offset, fmt::format("there is no state {}: the header says that there are {}, numbered from 0", state,
                                    states_)};
        }
        return state;
    }

    void check_totals(bool read_failed) {
        if (read_failed) {
            flaws_.push_back({file_.string(), 0, 0, "cannot read the file to its end"});
        } else if (!has_header_) {
            flaws_.push_back(
                {file_.string(), 1, 1, "the file is empty; expected 'des (initial state, transitions, states)'"});
        } else if (flaws_.empty() && transitions_ != announced_) {
            wrong_count_.message = fmt::format("the header gives the number of transitions as {}, but the file has {}",
                                               announced_, transitions_);
            flaws_.push_back(wrong_count_);
        }
        if (!flaws_.empty()) {
            throw InputError(flaws_);
        }
    }

    const std::filesystem::path& file_;
    LtsBuilder builder_;
    std::vector<Diagnostic> flaws_;
    Diagnostic wrong_count_;
    std::uint64_t line_ = 0;
    bool has_header_ = false;
    bool has_tau_ = false;
    bool is_from_cadp_ = false;  ///< It has a silent `i`, or a gate with an offer.
    StateNumber states_ = 0;
    std::uint64_t announced_ = 0;
    std::uint64_t transitions_ = 0;
};

}  // namespace

Lts read_aut(const std::filesystem::path& file, const Relabelling& relabelling, bool i_is_visible) {
    return AutReader(file, relabelling, i_is_visible).read();
}

}  // namespace graft
