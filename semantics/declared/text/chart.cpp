#include "semantics/declared/text/chart.hpp"

#include <algorithm>
#include <set>

namespace graft::declared {
namespace {

/// An ambiguous text takes cubic time, so the parser gives up when it has found this many further derivations,
constexpr std::size_t most_other_derivations = 100'000;
/// and this many for each token.
constexpr std::size_t other_derivations_per_token = 8;

class Recogniser {
public:
    Recogniser(const Syntax& syntax, const ParserAutomaton& automaton, const SourceFile& source)
        : syntax_(syntax),
          automaton_(automaton),
          source_(source),
          text_(source.text()),
          matches_(syntax.lexicon.size()),
          predicted_in_(syntax.nonterminals.size()),
          last_in_state_(automaton.states.size(), no_entry) {}

    Chart run() && {
        chart_.set_starts.push_back(0);
        while (chart_.other_derivations.size() <=
               most_other_derivations + other_derivations_per_token * chart_.tokens.size()) {
            const Span after_token = here_;
            move_on(syntax_.lexicon.layout_length(text_.substr(here_.begin)));
            follows_newline_ = here_.line != after_token.line && position() != 0;
            if (syntax_.lexicon.starts_comment(text_.substr(here_.begin))) {
                throw InputError(source_.place(here_.line, here_.column), "this comment is never closed");
            }
            const std::size_t scanned = chart_.entries.size();
            close_set();
            const bool is_at_end = here_.begin == text_.size();
            if (!(is_at_end && accept()) && !scan_newline(after_token) && (is_at_end || !scan())) {
                fail(scanned);
            }
            if (!chart_.roots.empty()) {
                break;
            }
        }
        chart_.tokens.push_back(here_);
        return std::move(chart_);
    }

private:
    struct Match {
        std::uint32_t round = 0;
        std::size_t length = 0;
    };

    [[nodiscard]] std::uint32_t position() const { return static_cast<std::uint32_t>(chart_.tokens.size()); }
    [[nodiscard]] const ParserState& state_of(EntryId entry) const {
        return automaton_.states[chart_.entries[entry].state];
    }

    void move_on(std::size_t bytes) {
        for (const char byte : text_.substr(here_.begin, bytes)) {
            here_.line += byte == '\n' ? 1 : 0;
            here_.column = byte == '\n' ? 1 : here_.column + (starts_character(byte) ? 1 : 0);
        }
        here_.end = here_.begin += static_cast<std::uint32_t>(bytes);
    }

    std::size_t match(TerminalId terminal) {
        if (matches_[terminal].round != round_) {
            matches_[terminal] = {round_, syntax_.lexicon.match(terminal, text_.substr(here_.begin))};
        }
        return matches_[terminal].length;
    }

    [[nodiscard]] bool newline_is(TerminalId terminal) const {
        return follows_newline_ && syntax_.lexicon.allows_newline(terminal);
    }

    void add(StateId state, std::uint32_t origin, Derivation derivation) {
        const auto matches = [&](TerminalId terminal) {
            return match(terminal) != Lexicon::no_match || newline_is(terminal);
        };
        if (!looks_ahead_ || std::ranges::any_of(automaton_.states[state].lookahead, matches)) {
            insert(state, origin, derivation);
        }
    }

    void insert(StateId state, std::uint32_t origin, Derivation derivation) {
        const EntryId first = chart_.set_starts.back();
        for (EntryId other = last_in_state_[state]; other != no_entry && other >= first;
             other = before_in_state_[other - first]) {
            if (chart_.entries[other].origin == origin) {
                if (derivation.previous != no_entry) {
                    chart_.other_derivations.emplace(other, derivation);
                }
                return;
            }
        }
        before_in_state_.push_back(std::exchange(last_in_state_[state], static_cast<EntryId>(chart_.entries.size())));
        chart_.entries.push_back({state, origin, derivation});
    }

    void predict(NonterminalId nonterminal) {
        if (std::exchange(predicted_in_[nonterminal], round_) != round_) {
            for (const ProductionId production : syntax_.nonterminals[nonterminal]) {
                add(production, position(), {});
            }
        }
    }

    void advance(EntryId waiting, EntryId finished) {
        for (const StateId next : state_of(waiting).successors) {
            const Item& item = *automaton_.states[next].item;
            if (item.is_phrase() && automaton_.members[item.nonterminal][state_of(finished).production]) {
                add(next, chart_.entries[waiting].origin, {waiting, finished});
            }
        }
    }

    /// Predicts and completes. An empty phrase meets each item that waits for it once, when the later of the two comes
    /// up.
    void close_set() {
        ++round_;
        empty_phrases_.clear();
        if (position() == 0) {
            predict(0);
        }
        for (EntryId entry = chart_.set_starts.back(); entry < chart_.entries.size(); ++entry) {
            for (const StateId next : state_of(entry).successors) {
                if (const Item& item = *automaton_.states[next].item; item.is_phrase()) {
                    predict(item.nonterminal);
                }
            }
            for (const EntryId finished : empty_phrases_) {
                advance(entry, finished);
            }
            if (state_of(entry).is_final) {
                const std::uint32_t origin = chart_.entries[entry].origin;
                const bool is_empty = origin == position();
                for (EntryId waiting = chart_.set_starts[origin];
                     waiting < (is_empty ? entry + 1 : chart_.set_starts[origin + 1]); ++waiting) {
                    advance(waiting, entry);
                }
                if (is_empty) {
                    empty_phrases_.push_back(entry);
                }
            }
        }
    }

    template <typename Visit>
    void for_each_expected(EntryId first, std::size_t end, const Visit& visit) {
        for (EntryId entry = first; entry < end; ++entry) {
            for (const StateId next : state_of(entry).successors) {
                if (const Item& item = *automaton_.states[next].item; !item.is_phrase()) {
                    visit(entry, next, item.terminal);
                }
            }
        }
    }

    /// Reads the line end before the next token as a literal, if that token can follow the literal.
    bool scan_newline(const Span& after_token) {
        const auto matches = [&](TerminalId terminal) { return match(terminal) != Lexicon::no_match; };
        const auto end = static_cast<EntryId>(chart_.entries.size());
        std::vector<std::pair<EntryId, StateId>> moves;
        if (follows_newline_) {
            for_each_expected(chart_.set_starts.back(), end, [&](EntryId entry, StateId next, TerminalId terminal) {
                if (newline_is(terminal) && std::ranges::any_of(automaton_.states[next].lookahead, matches)) {
                    moves.emplace_back(entry, next);
                }
            });
        }
        if (moves.empty()) {
            return false;
        }
        chart_.set_starts.push_back(end);
        before_in_state_.clear();
        for (const auto& [entry, next] : moves) {
            insert(next, chart_.entries[entry].origin, {entry});
        }
        chart_.tokens.push_back(after_token);
        return true;
    }

    bool scan() {
        const EntryId first = chart_.set_starts.back();
        const auto end = static_cast<EntryId>(chart_.entries.size());
        std::size_t longest = 0;
        for_each_expected(first, end, [&](EntryId /*entry*/, StateId /*next*/, TerminalId terminal) {
            longest = match(terminal) == Lexicon::no_match ? longest : std::max(longest, match(terminal));
        });
        if (longest == 0) {
            return false;
        }
        chart_.set_starts.push_back(end);
        before_in_state_.clear();
        for_each_expected(first, end, [&](EntryId entry, StateId next, TerminalId terminal) {
            if (match(terminal) == longest) {
                insert(next, chart_.entries[entry].origin, {entry});
            }
        });
        chart_.tokens.push_back(here_);
        move_on(longest);
        chart_.tokens.back().end = here_.begin;
        return true;
    }

    bool accept() {
        for (EntryId entry = chart_.set_starts.back(); entry < chart_.entries.size(); ++entry) {
            if (state_of(entry).is_final && chart_.entries[entry].origin == 0 &&
                automaton_.members[0][state_of(entry).production]) {
                chart_.roots.push_back(entry);
            }
        }
        return !chart_.roots.empty();
    }

    [[nodiscard]] std::string found_text() const {
        constexpr std::size_t longest_shown = 40;
        const std::string_view rest = text_.substr(here_.begin, longest_shown);
        if (rest.empty()) {
            return syntax_.lexicon.description(Lexicon::end);
        }
        const auto character =
            static_cast<std::size_t>(std::find_if(rest.begin() + 1, rest.end(), starts_character) - rest.begin());
        const std::size_t word = syntax_.lexicon.word_length(rest);
        const bool is_reserved = word != 0 && !(rest.front() >= '0' && rest.front() <= '9') &&
                                 syntax_.lexicon.match(Lexicon::name, rest) == Lexicon::no_match;
        return (is_reserved ? "the keyword '" : "'") + std::string(rest.substr(0, std::max(word, character))) + "'";
    }

    /// Looking ahead has left out items, so the set is closed again to learn all that could have come.
    [[noreturn]] void fail(std::size_t scanned) {
        const Place place = source_.place(here_.line, here_.column);
        chart_.entries.resize(scanned);
        before_in_state_.resize(scanned - chart_.set_starts.back());
        std::ranges::fill(last_in_state_, no_entry);
        looks_ahead_ = false;
        close_set();
        std::set<std::string> expected;
        for_each_expected(chart_.set_starts.back(), chart_.entries.size(),
                          [&](EntryId /*entry*/, StateId /*next*/, TerminalId terminal) {
                              expected.insert(syntax_.lexicon.description(terminal));
                          });
        if (accept()) {
            expected.insert(syntax_.lexicon.description(Lexicon::end));
        }
        std::string listing;
        for (const std::string& description : expected) {
            listing += (listing.empty() ? "" : (description == *expected.rbegin() ? " or " : ", ")) + description;
        }
        throw InputError(place, "expected " + (listing.empty() ? "nothing" : listing) + ", found " + found_text());
    }

    const Syntax& syntax_;
    const ParserAutomaton& automaton_;
    const SourceFile& source_;
    std::string_view text_;
    Chart chart_;
    Span here_{.line = 1, .column = 1};
    bool looks_ahead_ = true;
    bool follows_newline_ = false;  ///< Whether a line has ended since the last token.
    std::uint32_t round_ = 0;  ///< Counts the sets that were closed, so that what is cached for one needs no clearing.
    std::vector<Match> matches_;
    std::vector<std::uint32_t> predicted_in_;
    // The current set's entries of each state, as a linked list.
    std::vector<EntryId> last_in_state_;
    std::vector<EntryId> before_in_state_;
    std::vector<EntryId> empty_phrases_;
};

}  // namespace

Chart recognise(const Syntax& syntax, const ParserAutomaton& automaton, const SourceFile& source) {
    return Recogniser(syntax, automaton, source).run();
}

}  // namespace graft::declared
