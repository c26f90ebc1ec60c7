#include "gxl/read/labels/term.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/parsing/infix.hpp"
#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/problems.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

/// The meaning is the operator's name.
using Operation = std::pair<std::string_view, InfixOperator<std::string_view>>;

// `!` binds more weakly than a comparison: `!a == b` is `!(a == b)`.
constexpr int not_strength = 3;
constexpr int unary_strength = 8;
// clang-format off
constexpr std::array<Operation, 13> infix_operators{{
    {"|", {"or", 1}}, {"&", {"and", 2}}, {"==", {"eq", 4}}, {"!=", {"neq", 4}},
    {"<=", {"le", 5}}, {">=", {"ge", 5}}, {"<", {"lt", 5}}, {">", {"gt", 5}},
    {"+", {"+", 6}}, {"-", {"sub", 6}}, {"*", {"mul", 7}}, {"/", {"div", 7}}, {"%", {"mod", 7}},
}};
constexpr std::array<Operation, 5> prefix_operators{{
    {"!", {"not", not_strength}}, {"-", {"neg", unary_strength}}, {"(int)", {"toInt", unary_strength}},
    {"(real)", {"toReal", unary_strength}}, {"(string)", {"toString", unary_strength}},
}};
// clang-format on

/// The length of the number that `text` starts with, sign included; 0 if there is none.
std::size_t number_length(std::string_view text) {
    std::size_t at = 0;
    const auto skip_one = [&](std::string_view any) {
        const bool found = at < text.size() && any.find(text[at]) != std::string_view::npos;
        at += found ? 1 : 0;
        return found;
    };
    const auto skip_digits = [&] {
        const std::size_t start = at;
        at = std::min(text.find_first_not_of("0123456789", at), text.size());
        return at > start;
    };
    skip_one("+-");
    const bool whole = skip_digits();
    const bool fraction = skip_one(".") && skip_digits();
    if (!whole && !fraction) {
        return 0;
    }
    const std::size_t mantissa = at;
    if (!skip_one("eE")) {
        return mantissa;
    }
    skip_one("+-");
    return skip_digits() ? at : mantissa;
}

Sort number_sort(std::string_view digits) {
    return digits.find_first_of(".eE") == std::string_view::npos ? Sort::integer : Sort::real;
}

Value number_value(Sort sort, std::string_view digits) {
    constexpr std::size_t most_digits = 10'000;  // Reading them takes quadratic time.
    if (digits.size() > most_digits) {
        throw Malformed(fmt::format("the number has more than {} digits", most_digits));
    }
    std::optional<Value> value = parse_number(digits, sort);
    if (!value) {
        throw Malformed(fmt::format("the number {:.40} is out of range", digits));
    }
    return std::move(*value);
}

Term constant_term(Value value) {
    Term term;
    term.constant = std::move(value);
    return term;
}

Term name_term(std::string_view name) {
    Term term;
    term.kind = Term::Kind::name;
    term.name = name;
    return term;
}

void add_operand(Term& call, Term operand) {
    // A set operator over a list becomes a chain of binary ones.
    call.height = std::max(call.height + (call.operands.size() > 1 ? 1 : 0), operand.height + 1);
    NestingGuard::check(call.height);
    call.operands.push_back(std::move(operand));
}

template <typename... Terms>
Term call_term(std::string_view name, Terms... operands) {
    Term call = name_term(name);
    call.kind = Term::Kind::call;
    (add_operand(call, std::move(operands)), ...);
    return call;
}

class TermParser {
public:
    explicit TermParser(std::string_view text) : scanner_(text) {}

    Term whole() {
        Term term = expression(0);
        scanner_.expect_end();
        return term;
    }

    /// Takes `name =`, if that is how the text starts.
    std::optional<std::string_view> assigned_name() {
        Scanner ahead = scanner_;
        const std::string_view name = ahead.word();
        if (!is_identifier(name) || name == "true" || name == "false" || ahead.accept("==") || !ahead.accept("=")) {
            return std::nullopt;
        }
        scanner_ = ahead;
        return name;
    }

private:
    Term expression(int loosest) {
        const auto next_operator = [&]() -> std::optional<InfixOperator<std::string_view>> {
            for (const auto& [symbol, op] : infix_operators) {
                if (scanner_.rest().starts_with(symbol)) {
                    return {{op.meaning, op.power, Grouping::left, symbol.size()}};
                }
            }
            return {};
        };
        const auto join = [](std::string_view name, const Place&, Term left, Term right) {
            return call_term(name, std::move(left), std::move(right));
        };
        return with_infixes(
            scanner_, operand(), loosest, next_operator, [&](int power) { return expression(power); }, join);
    }

    Term operand() {
        const NestingGuard guard(depth_);
        const std::string_view rest = scanner_.rest();
        if (const std::size_t length = number_length(rest); length > 0) {
            const std::string_view digits = scanner_.take(length);
            return constant_term(number_value(number_sort(digits), digits));
        }
        if (rest.starts_with('"') || rest.starts_with('\'')) {
            return constant_term(scanner_.quoted());
        }
        for (const auto& [symbol, op] : prefix_operators) {
            if (scanner_.accept(symbol)) {
                return call_term(op.meaning, expression(op.power + 1));
            }
        }
        if (scanner_.accept("(")) {
            Term inner = expression(0);
            scanner_.expect(")");
            return inner;
        }
        return named();
    }

    Term named() {
        const std::string_view name = identifier();
        if (name == "true" || name == "false") {
            return constant_term(name == "true");
        }
        if (const auto sort = sort_named(name); sort && scanner_.accept(":")) {
            Term term = operand();
            term.prefix = sort;
            return term;
        }
        if (scanner_.accept("(")) {
            Term call = call_term(name);
            do {
                add_operand(call, expression(0));
            } while (scanner_.accept(","));
            scanner_.expect(")");
            return call;
        }
        if (!scanner_.accept(".")) {
            return name_term(name);
        }
        Term field = name_term(identifier());
        field.owner = name;
        return field;
    }

    std::string_view identifier() {
        const std::string_view name = scanner_.word();
        if (name.empty()) {
            scanner_.fail("a name or value");
        }
        return name;
    }

    Scanner scanner_;
    int depth_ = 0;
};

}  // namespace

Term parse_term(std::string_view text) {
    return TermParser(text).whole();
}

Term parse_test(std::string_view text) {
    TermParser parser(text);
    const auto field = parser.assigned_name();
    return field ? call_term("eq", name_term(*field), parser.whole()) : parser.whole();
}

Assignment parse_assignment(std::string_view text) {
    TermParser parser(text);
    const auto field = parser.assigned_name();
    if (!field) {
        throw Malformed("expected 'let:FIELD = VALUE'");
    }
    return {std::string(*field), parser.whole()};
}

Value parse_constant(Sort sort, std::string_view text) {
    text = trimmed(text);
    if (sort == Sort::string) {
        if (!text.starts_with('"') && !text.starts_with('\'')) {
            return std::string(text);
        }
        Scanner scanner(text);
        std::string content = scanner.quoted();
        scanner.expect_end();
        return content;
    }
    if (sort == Sort::boolean) {
        if (text == "true" || text == "false") {
            return text == "true";
        }
    } else if (!text.empty() && number_length(text) == text.size() &&
               (sort == Sort::real || number_sort(text) == sort)) {
        return number_value(sort, text);
    }
    throw Malformed(fmt::format("'{}' is not a constant of sort {}", text, name_of(sort)));
}

}  // namespace graft::groove
