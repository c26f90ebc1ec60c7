// Prints a tree by the productions that read it. Blanks follow the habits of most languages, and the elements of a
// list without a separator get a line each. Blanks and line ends in a literal override that.

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <utility>

#include "base/parsing/nesting.hpp"
#include "semantics/declared/text/tree.hpp"

namespace graft::declared {
namespace {

constexpr std::size_t indentation = 4;
/// Stands before the text that separates a table's columns, until they are aligned.
constexpr char column_mark = '\0';

/// Pads the cells of neighbouring lines that have column marks to the same widths.
std::string with_aligned_columns(const std::string& text) {
    std::vector<std::string> lines;
    boost::split(lines, text, boost::is_any_of("\n"));
    const auto mark_in = [](const std::string& line) { return line.find(column_mark); };
    const auto has_mark = [&](const std::string& line) { return mark_in(line) != std::string::npos; };
    for (auto first = lines.begin(); (first = std::find_if(first, lines.end(), has_mark)) != lines.end();) {
        const std::span table(first, std::find_if_not(first, lines.end(), has_mark));
        const std::size_t width = mark_in(*std::ranges::max_element(table, {}, mark_in));
        for (std::string& line : table) {
            line.replace(mark_in(line), 1, width - mark_in(line), ' ');
        }
    }
    return boost::join(lines, "\n");
}

class ProgramPrinter {
public:
    ProgramPrinter(const Syntax& syntax, const SyntaxTree& tree, bool breaks_lines)
        : syntax_(syntax), tree_(tree), breaks_lines_(breaks_lines), printed_(tree.size()) {}

    std::string run() && {
        print_phrase(0);
        return breaks_lines_ ? with_aligned_columns(text_ + "\n") : text_;
    }

private:
    enum class Gap : std::uint8_t { usual, none, blank, line };

    void want(Gap gap) { gap_ = std::max(gap_, gap == Gap::line && !breaks_lines_ ? Gap::blank : gap); }

    void lay_out(std::string_view blanks) {
        const std::size_t last_break = blanks.rfind('\n');
        if (last_break != std::string_view::npos) {
            asked_break_ = blanks.substr(blanks.find('\n') + 1);
        }
        if (!blanks.empty()) {
            want(last_break == std::string_view::npos ? Gap::blank : Gap::line);
        }
    }

    [[nodiscard]] bool usually_has_blank(std::string_view next) const {
        const bool is_call = follows_name_ && (next == "(" || next == "[");
        return !is_call && std::string_view("([$@.").find(text_.back()) == std::string_view::npos &&
               !(next.size() == 1 && std::string_view(",;:.)]").find(next.front()) != std::string_view::npos);
    }

    /// Whether two tokens would run together into a word or the start of a comment.
    [[nodiscard]] bool needs_blank(std::string_view next) const {
        const std::string joint = text_.substr(last_token_) + std::string(next);
        const std::size_t before = text_.size() - last_token_;
        return syntax_.lexicon.word_length(joint) > before || syntax_.lexicon.starts_comment(joint);
    }

    void write(std::string_view text, bool is_name = false, bool is_column_separator = false) {
        const std::string word = boost::trim_copy(std::string(text), std::locale::classic());
        lay_out(text.substr(0, word.empty() ? text.size() : text.find(word)));
        if (word.empty()) {
            return;
        }
        if (gap_ == Gap::line && !text_.empty()) {
            text_ += "\n" + asked_break_ + std::string(margin_, ' ');
        } else if (!text_.empty() &&
                   (gap_ == Gap::blank || (gap_ == Gap::usual && usually_has_blank(word)) || needs_blank(word))) {
            text_ += ' ';
        }
        if (is_column_separator && breaks_lines_) {
            text_ += gap_ == Gap::line ? std::string{' ', column_mark} : std::string{column_mark};
        }
        last_token_ = text_.size();
        text_ += word;
        gap_ = Gap::usual;
        asked_break_.clear();
        follows_name_ = is_name;
        lay_out(text.substr(text.find(word) + word.size()));
    }

    void print_phrase(PhraseId phrase) {
        if (++nesting_ > 2 * nesting_limit) {
            write("...");
        } else {
            print(syntax_.productions[tree_[phrase].production].body, phrase);
        }
        --nesting_;
    }

    [[nodiscard]] const Filler* next_filler(PhraseId phrase) const {
        return printed_[phrase] < tree_[phrase].fillers.size() ? &tree_[phrase].fillers[printed_[phrase]] : nullptr;
    }

    /// Whether the item is where the next thing to print was read.
    [[nodiscard]] bool is_due(const Item& item, PhraseId phrase) const {
        if (item.kind == Item::Kind::row) {
            return std::ranges::any_of(column_heads(tree_[phrase], item),
                                       [&](PhraseId head) { return is_due(item.parts.front(), head); });
        }
        const Filler* next = next_filler(phrase);
        return (next != nullptr && next->item == &item) ||
               std::ranges::any_of(item.parts, [&](const Item& part) { return is_due(part, phrase); });
    }

    /// Puts a phrase in brackets if priorities keep it from standing there bare.
    void print_child(const Item& item, PhraseId child) {
        const std::vector<ProductionId>& allowed = syntax_.nonterminals[item.nonterminal];
        const auto encloses = [&](ProductionId id) {
            return syntax_.productions[id].is_bracket &&
                   syntax_.hierarchy.is_subtype(syntax_.productions[tree_[child].production].type,
                                                syntax_.productions[id].type);
        };
        const auto bracket = std::ranges::find_if(allowed, encloses);
        if (std::ranges::binary_search(allowed, tree_[child].production)) {
            print_phrase(child);
        } else if (bracket != allowed.end()) {
            print(syntax_.productions[*bracket].body, child);
        } else {  // The language cannot say this, but a reader can still see what is meant.
            write("(");
            print_phrase(child);
            write(")");
        }
    }

    void print_repetition(const Item& item, PhraseId phrase) {
        const Item& element = item.parts.front();
        bool has_phrases = false;
        for_each_item(element, [&](const Item& part) { has_phrases |= part.is_phrase(); });
        const bool has_lines = item.may_repeat && item.parts.size() == 1 && has_phrases && begins_with_phrase(element);
        const std::size_t line = text_.rfind('\n') + 1;
        const std::size_t line_margin = std::min(text_.find_first_not_of(' ', line), text_.size()) - line;
        const bool indents = has_lines && (text_.ends_with('{') || phrase != 0 || line_margin != 0);
        const std::size_t outer_margin = std::exchange(margin_, indents ? line_margin + indentation : margin_);
        std::size_t count = 0;
        for (; (count == 0 && !item.may_be_absent) || (is_due(element, phrase) && (count == 0 || item.may_repeat));
             ++count) {
            if (count != 0 && item.parts.size() > 1) {
                write(item.parts.back().text, false, heads_columns(element, phrase));
            }
            if (has_lines) {
                want(Gap::line);
            }
            print(element, phrase);
        }
        margin_ = outer_margin;
        if (has_lines && count != 0) {
            want(Gap::line);
        }
    }

    /// Not so in `("," argument)*`, which belongs on one line.
    static bool begins_with_phrase(const Item& item) {
        return item.is_phrase() || (!item.parts.empty() && begins_with_phrase(item.parts.front()));
    }

    [[nodiscard]] bool heads_columns(const Item& element, PhraseId phrase) const {
        bool found = false;
        for_each_item(syntax_.productions[tree_[phrase].production].body,
                      [&](const Item& item) { found |= item.kind == Item::Kind::row && item.field == element.field; });
        return found;
    }

    void print_row(const Item& row, PhraseId table) {
        const std::vector<PhraseId> heads = column_heads(tree_[table], row);
        for (const PhraseId& head : heads) {
            if (&head != heads.data()) {
                write(row.parts.back().text, false, true);
            }
            print(row.parts.front(), head);
        }
    }

    void print_filler(const Item& item, PhraseId phrase) {
        if (!is_due(item, phrase)) {
            return;
        }
        const Filler& filler = tree_[phrase].fillers[printed_[phrase]++];
        if (item.kind == Item::Kind::child) {
            print_child(item, filler.child);
        } else if (item.kind == Item::Kind::constant) {
            write(item.text);
        } else {
            write(syntax_.lexicon.spelling_of(item.terminal, to_text(filler.value)), item.kind != Item::Kind::value);
        }
    }

    void print(const Item& item, PhraseId phrase) {
        switch (item.kind) {
            case Item::Kind::layout:
                return item.text.empty() ? want(Gap::none) : lay_out(item.text);
            case Item::Kind::literal:
                return write(item.text);
            case Item::Kind::token:
                return write(syntax_.lexicon.spelling_of(item.terminal, item.terminal == Lexicon::integer ? "0" : "x"));
            case Item::Kind::inner:
                return print_phrase(phrase);
            case Item::Kind::row:
                return print_row(item, phrase);
            case Item::Kind::sequence:
                return static_cast<void>(
                    std::ranges::for_each(item.parts, [&](const Item& part) { print(part, phrase); }));
            case Item::Kind::choice: {
                const auto due =
                    std::ranges::find_if(item.parts, [&](const Item& part) { return is_due(part, phrase); });
                const auto plain = std::ranges::find_if(item.parts, may_fill_nothing);
                return print(due != item.parts.end() ? *due : (plain != item.parts.end() ? *plain : item.parts.front()),
                             phrase);
            }
            case Item::Kind::repeat:
                return print_repetition(item, phrase);
            default:
                return print_filler(item, phrase);
        }
    }

    static bool may_fill_nothing(const Item& item) {
        return item.kind == Item::Kind::choice
                   ? std::ranges::any_of(item.parts, may_fill_nothing)
                   : item.may_be_absent || (!item.fills_node() && std::ranges::all_of(item.parts, may_fill_nothing));
    }

    const Syntax& syntax_;
    const SyntaxTree& tree_;
    bool breaks_lines_;
    std::vector<std::size_t> printed_;  ///< Per phrase, how many of its fillers.
    std::string text_;
    std::size_t last_token_ = 0;
    Gap gap_ = Gap::usual;
    bool follows_name_ = false;
    std::size_t margin_ = 0;
    std::string asked_break_;  ///< The further line ends and blanks that a literal wants after the next line end.
    int nesting_ = 0;
};

}  // namespace

std::string print_program(const Syntax& syntax, const SyntaxTree& tree) {
    return ProgramPrinter(syntax, tree, true).run();
}

std::string print_phrase(const Syntax& syntax, const SyntaxTree& tree) {
    return ProgramPrinter(syntax, tree, false).run();
}

}  // namespace graft::declared
