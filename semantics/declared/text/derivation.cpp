// From a chart to the one tree that it holds, or to a report that it holds several.

#include <fmt/core.h>

#include <algorithm>

#include "semantics/declared/text/chart.hpp"

namespace graft::declared {
namespace {

/// One item of a production as it was read, from the token `first` up to the token `end`.
struct Piece {
    const ParserState* state = nullptr;
    EntryId previous = no_entry;
    EntryId child = no_entry;
    std::uint32_t first = 0;
    std::uint32_t end = 0;
};
using Pieces = std::vector<Piece>;

class TreeBuilder {
public:
    TreeBuilder(const Syntax& syntax, const ParserAutomaton& automaton, const SourceFile& source)
        : syntax_(syntax), automaton_(automaton), source_(source), chart_(recognise(syntax, automaton, source)) {}

    SyntaxTree run() && {
        const auto end = static_cast<std::uint32_t>(chart_.tokens.size() - 1);
        if (chart_.roots.empty()) {
            for (const auto& [entry, derivation] : chart_.other_derivations) {
                note_ambiguity(entry,
                               static_cast<std::uint32_t>(std::ranges::upper_bound(chart_.set_starts, entry) -
                                                          chart_.set_starts.begin() - 1),
                               derivation);
            }
            refuse_ambiguity();
            throw InputError(place_of(chart_.tokens.back()),
                             "the syntax leaves too many ways to read the text up to here");
        }
        if (chart_.roots.size() > 1) {
            ambiguity_ = {Pieces{{.child = chart_.roots[0], .end = end}},
                          Pieces{{.child = chart_.roots[1], .end = end}}};
        }
        add_phrase({.child = chart_.roots.front(), .end = end}, no_phrase);
        for (PhraseId next = 0; next < tree_.size(); ++next) {
            fill(next);
        }
        refuse_ambiguity();
        problems_.throw_if_any();
        return std::move(tree_);
    }

private:
    [[nodiscard]] Place place_of(const Span& span) const { return source_.place(span.line, span.column); }
    [[nodiscard]] ProductionId production_of(EntryId entry) const {
        return automaton_.states[chart_.entries[entry].state].production;
    }

    [[nodiscard]] Span span_of(const Piece& piece) const {
        Span span = chart_.tokens[piece.first];
        span.end = piece.first == piece.end ? span.begin : chart_.tokens[piece.end - 1].end;
        return span;
    }

    [[nodiscard]] std::string_view text_of(const Piece& piece) const {
        const Span span = span_of(piece);
        return source_.text().substr(span.begin, span.end - span.begin);
    }

    [[nodiscard]] Piece last_piece(EntryId entry, std::uint32_t end, Derivation derivation) const {
        return {&automaton_.states[chart_.entries[entry].state], derivation.previous, derivation.child,
                derivation.child == no_entry ? end - 1 : chart_.entries[derivation.child].origin, end};
    }

    /// What a finished entry has read, by its first derivation.
    Pieces pieces_of(const Piece& phrase) {
        Pieces pieces;
        std::uint32_t end = phrase.end;
        for (EntryId entry = phrase.child; chart_.entries[entry].derivation.previous != no_entry;
             entry = pieces.back().previous) {
            for (auto [other, last] = chart_.other_derivations.equal_range(entry); other != last; ++other) {
                note_ambiguity(entry, end, other->second);
            }
            end = pieces.emplace_back(last_piece(entry, end, chart_.entries[entry].derivation)).first;
        }
        std::ranges::reverse(pieces);
        return pieces;
    }

    /// Follows two derivations back until they meet. They may differ only in literals, and then make the same tree.
    void note_ambiguity(EntryId entry, std::uint32_t end, Derivation other) {
        std::array readings{Pieces{last_piece(entry, end, chart_.entries[entry].derivation)},
                            Pieces{last_piece(entry, end, other)}};
        while (readings[0].back().previous != readings[1].back().previous) {
            Pieces& later = readings[readings[0].back().previous > readings[1].back().previous ? 0 : 1];
            const EntryId previous = later.back().previous;
            later.push_back(last_piece(previous, later.back().first, chart_.entries[previous].derivation));
        }
        const auto meaning = [](const Pieces& pieces) {
            std::vector<std::tuple<std::string_view, Item::Kind, EntryId, std::uint32_t>> fillers;
            for (const Piece& piece : pieces) {
                if (piece.state->item->fills_node()) {
                    fillers.emplace_back(piece.state->item->field, piece.state->item->kind, piece.child, piece.first);
                }
            }
            return fillers;
        };
        const auto length = [](const Pieces& pieces) {
            return std::pair(pieces.back().end - pieces.front().first, pieces.front().first);
        };
        std::ranges::for_each(readings, std::ranges::reverse);
        if (meaning(readings[0]) != meaning(readings[1]) &&
            (!ambiguity_ || length(readings[0]) < length(ambiguity_->front()))) {
            ambiguity_ = std::move(readings);
        }
    }

    /// Brackets show how the tokens are grouped.
    std::string reading_text(Pieces pieces) {
        const bool is_one_phrase = pieces.size() == 1 && pieces.front().child != no_entry;
        const Form& production =
            syntax_.productions[is_one_phrase ? production_of(pieces.front().child) : pieces.front().state->production];
        std::string fields;
        for (const Piece& piece : pieces) {
            if (piece.state != nullptr && !piece.state->item->field.empty() && fields.size() < longest_excerpt) {
                fields += (fields.empty() ? ", for " : ", ") + piece.state->item->field;
            }
        }
        std::string text;
        for (const Piece& piece : is_one_phrase ? pieces_of(pieces.front()) : pieces) {
            const std::string part = excerpt(text_of(piece));
            text += (text.empty() ? "" : " ") + (piece.end - piece.first == 1 ? part : "(" + part + ")");
        }
        return fmt::format("\n    {}    as {} ({}:{}){}", text, production.type, *production.place.file,
                           production.place.line, fields);
    }

    void refuse_ambiguity() {
        if (const auto readings = ambiguity_) {
            const std::string first = reading_text(readings->front());
            throw InputError(place_of(span_of(readings->front().front())),
                             "this text can be read in two ways:" + first + reading_text(readings->back()));
        }
    }

    PhraseId add_phrase(Piece piece, PhraseId parent) {
        while (syntax_.productions[production_of(piece.child)].is_bracket) {
            const Pieces inside = pieces_of(piece);
            piece = *std::ranges::find_if(inside, [](const Piece& part) { return part.child != no_entry; });
        }
        tree_.push_back({production_of(piece.child), parent, span_of(piece)});
        sources_.push_back(piece);
        return static_cast<PhraseId>(tree_.size() - 1);
    }

    Value value_of(const Piece& piece) {
        const Item& item = *piece.state->item;
        if (item.kind == Item::Kind::constant) {
            return item.constant.value_or(true);
        }
        std::string text = syntax_.lexicon.value_of(item.terminal, text_of(piece));
        if (item.sort == Sort::string) {
            return text;
        }
        constexpr std::size_t most_digits = 10'000;
        const std::optional<Value> number = text.size() <= most_digits ? parse_number(text, item.sort) : std::nullopt;
        if (!number) {
            problems_.error(place_of(span_of(piece)), "this is not a number that graft can read");
        }
        return number.value_or(std::int64_t{0});
    }

    /// Gives each entry to the head of its column.
    void fill_row(PhraseId table, std::span<const Piece> pieces) {
        const std::vector<PhraseId> heads = column_heads(tree_[table], *pieces.front().state->row);
        const auto columns = 1 + static_cast<std::size_t>(std::ranges::count(pieces, no_entry, &Piece::child));
        if (columns != heads.size()) {
            return problems_.error(place_of(span_of(pieces.front())),
                                   fmt::format("this row has {} columns, but the table has {}", columns, heads.size()));
        }
        std::size_t column = 0;
        for (const Piece& piece : pieces) {
            if (piece.child == no_entry) {
                ++column;
            } else {
                const PhraseId entry = add_phrase(piece, heads[column]);
                tree_[heads[column]].fillers.push_back({piece.state->item, entry, {}, span_of(piece)});
            }
        }
    }

    void fill(PhraseId phrase) {
        const std::vector<Filler> column_entries = std::exchange(tree_[phrase].fillers, {});
        const Pieces pieces = pieces_of(sources_[phrase]);
        for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
            if (const Item* row = piece->state->row) {
                const auto end =
                    std::find_if(piece, pieces.end(), [&](const Piece& next) { return next.state->row != row; });
                fill_row(phrase, {piece, end});
                piece = end - 1;
            } else if (const Item* item = piece->state->item; item->fills_node()) {
                Filler filler{item, item->is_phrase() ? add_phrase(*piece, phrase) : no_phrase,
                              item->is_phrase() ? Value() : value_of(*piece), span_of(*piece)};
                tree_[phrase].fillers.push_back(std::move(filler));
            }
        }
        std::ranges::copy(column_entries, std::back_inserter(tree_[phrase].fillers));
    }

    const Syntax& syntax_;
    const ParserAutomaton& automaton_;
    const SourceFile& source_;
    Chart chart_;
    SyntaxTree tree_;
    Pieces sources_;  ///< Per phrase.
    std::optional<std::array<Pieces, 2>> ambiguity_;
    Diagnostics problems_{most_text_errors};
};

}  // namespace

SyntaxTree parse_program(const Syntax& syntax, const ParserAutomaton& automaton, const SourceFile& source) {
    SyntaxTree tree;
    showing_lines({source}, [&] { tree = TreeBuilder(syntax, automaton, source).run(); });
    return tree;
}

}  // namespace graft::declared
