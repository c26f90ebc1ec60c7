#include "analysis/temporal/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/temporal/scanner.hpp"
#include "base/parsing/infix.hpp"

namespace graft::temporal {
namespace {

constexpr std::size_t longest_formula = 20'000;

class FormulaParser {
public:
    FormulaParser(const SourceFile& source, Syntax syntax)
        : scanner_(source, syntax), is_grooves_(syntax == Syntax::groove) {}

    Formula whole() {
        Formula formula = binary(0);
        if (!scanner_.at_end()) {
            scanner_.expected("an operator");
        }
        return formula;
    }

private:
    using Kind = Formula::Kind;

    static Formula placed(Formula formula, Place place) {
        formula.place = std::move(place);
        return formula;
    }

    static constexpr int until_power = 4;

    /// An operator means its own spelling.
    [[nodiscard]] std::optional<InfixOperator<std::string_view>> next_operator() const {
        using enum Grouping;
        constexpr std::array<InfixOperator<std::string_view>, 7> symbols{{{"<->", 0, right, 3},
                                                                          {"->", 1, right, 2},
                                                                          {"<-", 1, right, 2},
                                                                          {"||", 2, any, 2},
                                                                          {"|", 2, any, 1},
                                                                          {"&&", 3, any, 2},
                                                                          {"&", 3, any, 1}}};
        for (const auto& symbol : symbols) {
            if (scanner_.at_symbol(symbol.meaning) && (is_grooves_ || symbol.meaning != "<-")) {
                return symbol;
            }
        }
        const std::string_view word = scanner_.word();
        return is_binary(word) ? std::optional(InfixOperator<std::string_view>{word, until_power, right})
                               : std::nullopt;
    }

    static Formula joined(std::string_view symbol, const Place& place, Formula left, Formula right) {
        constexpr std::string_view first_letters = "<-|&UWRVMS";
        constexpr std::array kinds{Kind::equivalence, Kind::implication, Kind::disjunction, Kind::conjunction,
                                   Kind::until,       Kind::weak_until,  Kind::release,     Kind::release,
                                   Kind::release,     Kind::since};
        if (symbol == "<-") {
            return Formula::of(Kind::implication, std::move(right), std::move(left));
        }
        const Kind kind = kinds.at(first_letters.find(symbol.front()));
        if (left.kind == kind && (kind == Kind::conjunction || kind == Kind::disjunction)) {
            left.operands.push_back(std::move(right));
            return left;
        }
        Formula result = placed(Formula::of(kind, std::move(left), std::move(right)), place);
        return symbol == "M" ? strong_release(std::move(result)) : std::move(result);
    }

    Formula binary(int depth, int loosest = 0) {
        const auto operand = [&](int power) { return binary(depth + 1, power); };
        return with_infixes(
            scanner_, unary(depth), loosest, [&] { return next_operator(); }, operand, joined);
    }

    /// `f M g` is `!(!f W !g)`.
    static Formula strong_release(Formula release) {
        release.kind = Kind::weak_until;
        for (Formula& operand : release.operands) {
            operand = Formula::of(Kind::negation, std::move(operand));
        }
        return Formula::of(Kind::negation, std::move(release));
    }

    Formula unary(int depth) {
        const Place place = scanner_.place();
        check_nesting(depth, place);
        for (const auto& [symbol, kind] :
             {std::pair{"!", Kind::negation}, {"[]", Kind::always}, {"<>", Kind::eventually}}) {
            if (scanner_.take_symbol(symbol)) {
                return placed(Formula::of(kind, unary(depth + 1)), place);
            }
        }
        const std::string_view word = scanner_.word();
        if (word == "true" || word == "false") {
            scanner_.skip_word();
            return {word == "true" ? Kind::truth : Kind::falsity};
        }
        return is_prefix(word) && scanner_.word_has_operand() && !is_left_operand() ? prefixed(word, depth)
                                                                                    : primary(depth);
    }

    /// As `A` is in `A U B`.
    [[nodiscard]] bool is_left_operand() const {
        Scanner ahead = scanner_;
        ahead.skip_word();
        return is_binary(ahead.word()) && ahead.word_has_operand();
    }

    [[nodiscard]] bool is_binary(std::string_view word) const {
        return word.size() == 1 &&
               std::string_view(is_grooves_ ? "UWRM" : "UWRVS").find(word) != std::string_view::npos;
    }

    /// One operator, or several future ones and path quantifiers in a row.
    [[nodiscard]] bool is_prefix(std::string_view word) const {
        const std::string_view letters = word.size() == 1 && !is_grooves_ ? prefix_letters : "XFGAE";
        return !word.empty() && word.find_first_not_of(letters) == std::string_view::npos;
    }

    Formula prefixed(std::string_view word, int depth) {
        constexpr std::array kinds{Kind::next,          Kind::eventually, Kind::always,
                                   Kind::all_paths,     Kind::some_path,  Kind::previous,
                                   Kind::weak_previous, Kind::once,       Kind::historically};
        const Place place = scanner_.place();
        scanner_.skip_word();
        depth += static_cast<int>(word.size());
        Formula formula = is_grooves_ && word.size() == 1 ? binary(depth, until_power) : unary(depth);
        for (; !word.empty(); word.remove_suffix(1)) {
            formula = placed(quantified(kinds.at(prefix_letters.find(word.back())), std::move(formula)), place);
        }
        return formula;
    }

    /// A path quantifier moves inside the negation that `M` brings, or that the user wrote.
    static Formula quantified(Kind kind, Formula operand) {
        const bool is_quantifier = kind == Kind::all_paths || kind == Kind::some_path;
        if (!is_quantifier || operand.kind != Kind::negation || operand.operands.front().kind != Kind::weak_until) {
            return Formula::of(kind, std::move(operand));
        }
        const Kind dual = kind == Kind::all_paths ? Kind::some_path : Kind::all_paths;
        return Formula::of(Kind::negation, Formula::of(dual, std::move(operand.operands.front())));
    }

    Formula primary(int depth) {
        if (std::optional<Formula> atom = scanner_.take_atom()) {
            return std::move(*atom);
        }
        for (const auto& [open, close] : {std::pair{"(", ")"}, {"[", "]"}}) {
            if (scanner_.take_symbol(open)) {
                Formula inner = binary(depth + 1);
                if (!scanner_.take_symbol(close)) {
                    scanner_.expected(fmt::format("an operator or '{}'", close));
                }
                return inner;
            }
        }
        scanner_.expected("a formula");
    }

    static constexpr std::string_view prefix_letters = "XFGAEYZOH";

    Scanner scanner_;
    bool is_grooves_;
};

void require_logic(const Formula& formula, Logic logic, bool is_quantified) {
    const bool is_quantifier = formula.kind == Formula::Kind::all_paths || formula.kind == Formula::Kind::some_path;
    if (logic == Logic::ltl && is_quantifier) {
        throw InputError(formula.place, "LTL has no path quantifiers; A and E belong to CTL");
    }
    if (logic == Logic::ctl && is_past(formula.kind)) {
        throw InputError(formula.place, "CTL has no past operators; they belong to LTL");
    }
    if (logic == Logic::ctl && is_future(formula.kind) && !is_quantified) {
        throw InputError(formula.place,
                         "in CTL, A or E stands directly before each temporal operator, as in AG f or "
                         "E[f U g]");
    }
    if (is_quantifier && !is_future(formula.operands.front().kind)) {
        throw InputError(formula.place, "A and E need one temporal operator, as in AG f or E[(f & g) U h]");
    }
    for (const Formula& operand : formula.operands) {
        require_logic(operand, logic, is_quantifier);
    }
}

}  // namespace

bool is_future(Formula::Kind kind) {
    using enum Formula::Kind;
    return kind == next || kind == eventually || kind == always || kind == until || kind == weak_until ||
           kind == release;
}

bool is_past(Formula::Kind kind) {
    using enum Formula::Kind;
    return kind == previous || kind == weak_previous || kind == once || kind == historically || kind == since;
}

Formula parse_formula(const SourceFile& source, Logic logic, Syntax syntax) {
    if (source.text().size() > longest_formula) {
        throw InputError(source.place(), fmt::format("a formula has at most {} characters", longest_formula));
    }
    Formula formula = FormulaParser(source, syntax).whole();
    require_logic(formula, logic, false);
    return formula;
}

}  // namespace graft::temporal
