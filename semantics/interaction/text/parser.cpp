#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "base/parsing/infix.hpp"
#include "base/parsing/scanner.hpp"
#include "semantics/interaction/text/syntax.hpp"

namespace graft::interaction::syntax {
namespace {

std::vector<Token> tokenise(const SourceFile& source) {
    constexpr std::array<std::string_view, 10> keywords{"param", "component", "interaction", "port", "protocol",
                                                        "init",  "for",       "in",          "if",   "else"};
    TextScanner in(source.text(), source.place(1, 1));
    while (in.skip_to_token()) {
        if (in.at("#")) {
            in.take_line();
        } else if (!in.take_while(is_decimal_digit).empty()) {
            in.add(Token::Kind::integer);
        } else if (!in.take_while(is_word_byte).empty()) {
            in.add(std::ranges::count(keywords, in.written()) != 0 ? Token::Kind::keyword : Token::Kind::word);
        } else if (in.take_one_of({"->", "..", "==", "!=", "<=", ">="}) ||
                   in.take_character().find_first_of("{}[]().,=<>+-*/%") == 0) {
            in.add(Token::Kind::symbol);
        } else {
            in.add(Token::Kind::invalid, fmt::format("unexpected character '{}'; a name has ASCII letters, digits and "
                                                     "_, and a comment starts with #",
                                                     in.written()));
            break;
        }
    }
    return std::move(in.tokens());
}

using Sign = InfixOperator<Operation::Kind>;

/// Comparisons have the power 0.
std::optional<Sign> sign_at(const TokenCursor& in) {
    using enum Operation::Kind;
    static const std::unordered_map<std::string_view, Sign> signs{
        {"==", {equal}},      {"!=", {not_equal}},     {"<", {less}},     {"<=", {less_equal}},
        {">", {greater}},     {">=", {greater_equal}}, {"+", {add, 1}},   {"-", {subtract, 1}},
        {"*", {multiply, 2}}, {"/", {divide, 2}},      {"%", {modulo, 2}}};
    const auto found = signs.find(in.peek().text);
    return found == signs.end() ? std::nullopt : std::optional(found->second);
}

Formula applied(Operation::Kind kind, const Place& place, Formula left, const Formula& right) {
    left.insert(left.end(), right.begin(), right.end());
    left.push_back({kind, 0, place});
    return left;
}

class Parser {
public:
    explicit Parser(const SourceFile& source) : tokens_(tokenise(source), source.place(1, 1)) {}

    File file() {
        File file;
        while (tokens_.accept("param")) {
            const Token& name = tokens_.expect(Token::Kind::word, "the parameter's name");
            if (!positions_[name.written].empty()) {
                throw InputError(name.place, fmt::format("the parameter '{}' is declared twice", name.written));
            }
            tokens_.expect("=");
            file.parameters.push_back({name.written, formula()});
            declare(name.written);
        }
        while (!tokens_.at_end()) {
            file.items.push_back(item(&Parser::top));
        }
        return file;
    }

private:
    using Reader = void (Parser::*)(Item&);

    void declare(std::string_view variable) {
        positions_[variable].push_back(static_cast<std::int64_t>(variables_.size()));
        variables_.emplace_back(variable);
    }

    std::vector<Item> block(Reader reader) {
        const Nesting nesting = tokens_.nest();
        std::vector<Item> items;
        tokens_.expect("{");
        while (!tokens_.accept("}")) {
            items.push_back(item(reader));
        }
        return items;
    }

    Item item(Reader reader) {
        Item item{.place = tokens_.place()};
        if (tokens_.accept("for")) {
            loop(item, reader);
        } else if (tokens_.accept("if")) {
            item.kind = Item::Kind::choice;
            item.formulas = {comparison()};
            item.body = block(reader);
            if (tokens_.accept("else")) {
                item.otherwise = block(reader);
            }
        } else {
            (this->*reader)(item);
        }
        tokens_.accept(",");
        return item;
    }

    void loop(Item& item, Reader reader) {
        const std::string_view variable = tokens_.expect(Token::Kind::word, "the loop's variable").written;
        tokens_.expect("in");
        item.formulas.push_back(formula());
        tokens_.expect("..");
        item.formulas.push_back(formula());
        declare(variable);
        item.body = block(reader);
        positions_[variable].pop_back();
        variables_.pop_back();
    }

    /// Reads `KEYWORD name { ... }`, if the keyword comes next.
    bool named_block(Item& item, std::string_view keyword, Item::Kind kind, Reader reader) {
        if (!tokens_.accept(keyword)) {
            return false;
        }
        item.kind = kind;
        item.names = {name(fmt::format("the {}'s name", keyword))};
        item.body = block(reader);
        return true;
    }

    void top(Item& item) {
        if (tokens_.accept("interaction")) {
            item.kind = Item::Kind::interaction;
            item.body = block(&Parser::member);
        } else if (tokens_.at("param")) {
            throw InputError(item.place, "parameters come first in the file");
        } else if (!named_block(item, "component", Item::Kind::component, &Parser::part)) {
            tokens_.expected("'component' or 'interaction'");
        }
    }

    void member(Item& item) {
        item.kind = Item::Kind::member;
        item.names.push_back(name("COMPONENT.ACTION or '}'"));
        tokens_.expect(".");
        item.names.push_back(name("an action"));
    }

    void part(Item& item) {
        if (!named_block(item, "port", Item::Kind::port, &Parser::action) &&
            !named_block(item, "protocol", Item::Kind::protocol, &Parser::move)) {
            move(item);
        }
    }

    void action(Item& item) {
        item.kind = Item::Kind::action;
        item.names = {name("an action or '}'")};
    }

    void move(Item& item) {
        if (tokens_.accept("init")) {
            item.kind = Item::Kind::init;
            item.names = {name("a state")};
            return;
        }
        item.kind = Item::Kind::move;
        item.names.push_back(name("'init', a step such as 's -a-> t', or '}'"));
        if (!tokens_.accept("-")) {
            tokens_.expected(fmt::format("'-ACTION->' after the state '{}'", item.names.front().stem));
        }
        item.names.push_back(name("an action"));
        tokens_.expect("->");
        item.names.push_back(name("a state"));
    }

    Name name(std::string_view what) {
        const Token& stem = tokens_.expect(Token::Kind::word, what);
        Name name{stem.written, {}, stem.place};
        while (tokens_.accept("[")) {
            name.indices.push_back(formula());
            tokens_.expect("]");
        }
        return name;
    }

    Formula comparison() {
        Formula left = formula();
        const std::optional<Sign> sign = sign_at(tokens_);
        if (!sign) {
            tokens_.expected("==, !=, <, <=, > or >=");
        }
        const Place& place = tokens_.take().place;
        return applied(sign->meaning, place, std::move(left), formula());
    }

    Formula formula(int loosest = 1) {
        const auto operand = [&](int power) { return formula(power); };
        return with_infixes(
            tokens_, atom(), loosest, [&] { return sign_at(tokens_); }, operand, applied);
    }

    Formula atom() {
        const Nesting nesting = tokens_.nest();
        const Place& place = tokens_.place();
        if (tokens_.accept("-")) {
            return applied(Operation::Kind::subtract, place, {{Operation::Kind::number, 0, place}}, atom());
        }
        if (tokens_.accept("(")) {
            Formula inner = formula();
            tokens_.expect(")");
            return inner;
        }
        if (tokens_.at(Token::Kind::integer)) {
            return {{Operation::Kind::number, tokens_.take().number(), place}};
        }
        return {{Operation::Kind::variable, variable(tokens_.expect(Token::Kind::word, "a number")), place}};
    }

    std::int64_t variable(const Token& token) {
        const std::vector<std::int64_t>& positions = positions_[token.written];
        if (positions.empty()) {
            throw InputError(
                token.place,
                fmt::format("unknown variable '{}': it is no earlier parameter, nor that of an enclosing loop{}",
                            token.written, did_you_mean(token.written, variables_)));
        }
        return positions.back();
    }

    TokenCursor tokens_;
    std::vector<std::string> variables_;
    std::unordered_map<std::string_view, std::vector<std::int64_t>> positions_;
};

}  // namespace

File parse(const SourceFile& source) {
    File file;
    showing_lines({source}, [&] { file = Parser(source).file(); });
    return file;
}

}  // namespace graft::interaction::syntax
