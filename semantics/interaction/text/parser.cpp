#include <fmt/core.h>

#include <charconv>
#include <initializer_list>
#include <optional>
#include <unordered_map>
#include <utility>

#include "graft/semantics/interaction/text/syntax.hpp"
#include "graft/semantics/interaction/text/tokens.hpp"

namespace graft::interaction::syntax {
namespace {

class Parser {
public:
    explicit Parser(const SourceFile& source) : tokens_(source) {}

    File file() {
        File file;
        while (tokens_.accept("param")) {
            const Token name = tokens_.expect_identifier("the parameter's name");
            if (!positions_[name.text].empty()) {
                tokens_.fail(name.offset, fmt::format("the parameter '{}' is declared twice", name.text));
            }
            tokens_.expect("=");
            file.parameters.push_back({name.text, formula()});
            declare(name.text);
        }
        while (tokens_.next().kind != Token::Kind::end) {
            file.items.push_back(item(&Parser::top));
        }
        return file;
    }

private:
    using Reader = void (Parser::*)(Item&);
    using Sign = std::pair<std::string_view, Operation::Kind>;

    void declare(std::string_view variable) {
        positions_[variable].push_back(static_cast<std::int64_t>(variables_.size()));
        variables_.emplace_back(variable);
    }

    void nested(const auto& read) {
        if (++depth_ > deepest_nesting) {
            tokens_.fail(tokens_.next().offset, fmt::format("this is nested more than {} deep", deepest_nesting));
        }
        read();
        --depth_;
    }

    std::vector<Item> block(Reader reader) {
        std::vector<Item> items;
        nested([&] {
            tokens_.expect("{");
            while (!tokens_.accept("}")) {
                items.push_back(item(reader));
            }
        });
        return items;
    }

    Item item(Reader reader) {
        Item item{.offset = tokens_.next().offset};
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
        const std::string_view variable = tokens_.expect_identifier("the loop's variable").text;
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
        } else if (tokens_.next().text == "param") {
            tokens_.fail(item.offset, "parameters come first in the file");
        } else if (!named_block(item, "component", Item::Kind::component, &Parser::part)) {
            tokens_.fail_expecting("'component' or 'interaction'");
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
            tokens_.fail_expecting(fmt::format("'-ACTION->' after the state '{}'", item.names.front().stem));
        }
        item.names.push_back(name("an action"));
        tokens_.expect("->");
        item.names.push_back(name("a state"));
    }

    Name name(std::string_view what) {
        const Token stem = tokens_.expect_identifier(what);
        Name name{stem.text, {}, stem.offset};
        while (tokens_.accept("[")) {
            name.indices.push_back(formula());
            tokens_.expect("]");
        }
        return name;
    }

    std::optional<Operation> accept_sign(std::initializer_list<Sign> signs) {
        const std::size_t offset = tokens_.next().offset;
        for (const auto& [text, kind] : signs) {
            if (tokens_.accept(text)) {
                return Operation{kind, 0, offset};
            }
        }
        return {};
    }

    Formula comparison() {
        using enum Operation::Kind;
        Formula code = formula();
        const std::optional<Operation> sign = accept_sign(
            {{"==", equal}, {"!=", not_equal}, {"<", less}, {"<=", less_equal}, {">", greater}, {">=", greater_equal}});
        if (!sign) {
            tokens_.fail_expecting("==, !=, <, <=, > or >=");
        }
        sum(code);
        code.push_back(*sign);
        return code;
    }

    Formula formula() {
        Formula code;
        sum(code);
        return code;
    }

    void chain(Formula& code, void (Parser::*operand)(Formula&), std::initializer_list<Sign> signs) {
        (this->*operand)(code);
        while (const std::optional<Operation> sign = accept_sign(signs)) {
            (this->*operand)(code);
            code.push_back(*sign);
        }
    }

    void sum(Formula& code) {
        using enum Operation::Kind;
        chain(code, &Parser::product, {{"+", add}, {"-", subtract}});
    }

    void product(Formula& code) {
        using enum Operation::Kind;
        chain(code, &Parser::atom, {{"*", multiply}, {"/", divide}, {"%", modulo}});
    }

    void atom(Formula& code) {
        const std::size_t offset = tokens_.next().offset;
        if (tokens_.accept("-")) {
            code.push_back({Operation::Kind::number, 0, offset});
            nested([&] { atom(code); });
            code.push_back({Operation::Kind::subtract, 0, offset});
        } else if (tokens_.accept("(")) {
            nested([&] { sum(code); });
            tokens_.expect(")");
        } else if (tokens_.next().kind == Token::Kind::number) {
            code.push_back({Operation::Kind::number, number(tokens_.take()), offset});
        } else {
            code.push_back({Operation::Kind::variable, variable(tokens_.expect_identifier("a number")), offset});
        }
    }

    [[nodiscard]] std::int64_t number(const Token& token) const {
        std::int64_t value = 0;
        if (std::from_chars(token.text.data(), token.text.data() + token.text.size(), value).ec != std::errc{}) {
            tokens_.fail(token.offset, "this number does not fit 64 bits");
        }
        return value;
    }

    std::int64_t variable(const Token& token) {
        const std::vector<std::int64_t>& positions = positions_[token.text];
        if (positions.empty()) {
            tokens_.fail(
                token.offset,
                fmt::format("unknown variable '{}': it is no earlier parameter, nor that of an enclosing loop{}",
                            token.text, did_you_mean(token.text, variables_)));
        }
        return positions.back();
    }

    Tokens tokens_;
    std::vector<std::string> variables_;
    std::unordered_map<std::string_view, std::vector<std::int64_t>> positions_;
    int depth_ = 0;
};

}  // namespace

File parse(const SourceFile& source) {
    return Parser(source).file();
}

}  // namespace graft::interaction::syntax
