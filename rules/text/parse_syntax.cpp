// The blocks `syntax { ... }` and `search { ... }`.

#include "rules/text/parser.hpp"
#include "rules/text/words.hpp"

namespace graft::text {
namespace {

class ProductionParser {
public:
    /// The production goes on over the lines that are indented further than `column`.
    ProductionParser(Cursor& in, int column) : in_(in), column_(column) {}

    SyntaxItem choice() {
        const Nesting nesting = in_.nest();
        SyntaxItem result{.kind = SyntaxItem::Kind::choice, .place = in_.place()};
        do {
            result.parts.push_back(sequence());
        } while (goes_on() && in_.accept("|"));
        return result.parts.size() == 1 ? std::move(result.parts.front()) : std::move(result);
    }

private:
    [[nodiscard]] bool goes_on() const { return !in_.peek().starts_line || in_.place().column > column_; }

    SyntaxItem sequence() {
        SyntaxItem result{.place = in_.place()};
        do {
            result.parts.push_back(repetition());
        } while (goes_on() &&
                 (in_.at(Token::Kind::string) || in_.at_name() || in_.at("@") || in_.at("(") || in_.at("_")));
        return result;
    }

    SyntaxItem repetition() {
        SyntaxItem item = primary();
        if (!in_.continues("?") && !in_.continues("*") && !in_.continues("+")) {
            return item;
        }
        const std::string mark = in_.take().text;
        SyntaxItem result{.kind = SyntaxItem::Kind::repeat,
                          .may_be_absent = mark != "+",
                          .may_repeat = mark != "?",
                          .place = item.place};
        result.parts.push_back(std::move(item));
        if (result.may_repeat && in_.continues("by") && in_.at(Token::Kind::string, 1)) {
            in_.take();
            result.parts.push_back(primary());
        }
        return result;
    }

    SyntaxItem primary() {
        if (in_.accept("(")) {
            SyntaxItem inner = choice();
            in_.expect(")");
            return inner;
        }
        SyntaxItem item{.kind = SyntaxItem::Kind::word, .place = in_.place()};
        if (in_.at(Token::Kind::string)) {
            item.kind = SyntaxItem::Kind::literal;
            item.text = in_.take().text;
        } else if (in_.accept("_")) {
            item.kind = SyntaxItem::Kind::inner;
        } else if (in_.accept("@")) {
            name(item);
        } else {
            field(item);
        }
        return item;
    }

    void name(SyntaxItem& item) {
        item.kind = SyntaxItem::Kind::name;
        if (in_.at_name() && !in_.peek().follows_space) {
            item.field = in_.take().text;
        }
        if (in_.accept_on_line(":")) {
            item.form = in_.name("a token or a type");
        }
        if (in_.accept_on_line("in")) {
            item.qualifier = in_.name("a field");
        }
    }

    void field(SyntaxItem& item) {
        item.field = in_.name("a field, a token or a text in quotes");
        if (in_.accept_on_line(".")) {
            item.kind = SyntaxItem::Kind::row;
            item.column = in_.name("a field");
            in_.expect("by");
            item.text = in_.expect(Token::Kind::string, "the text between two columns").text;
        } else if (in_.accept_on_line(":")) {
            if (in_.at(Token::Kind::string)) {
                item.text = in_.take().text;
            } else {
                item.form = in_.name("a token, a type or a text in quotes");
            }
        }
    }

    Cursor& in_;
    int column_;
};

TokenDefinition parse_token(Cursor& in) {
    TokenDefinition token{.place = in.place()};
    token.name = in.name("the token's name");
    in.expect("=");
    token.pattern = in.expect(Token::Kind::string, "a regular expression in quotes").text;
    token.is_caseless = in.accept_on_line("caseless");
    if (in.accept_on_line("as")) {
        token.format = in.expect(Token::Kind::string, "a text in quotes").text;
    }
    return token;
}

std::pair<std::string, std::string> parse_comment_marks(Cursor& in) {
    const Token& start = in.expect(Token::Kind::string, "the text that starts a comment");
    if (start.text.empty()) {
        throw InputError(start.place, "a comment must start with some text");
    }
    return {start.text, in.at(Token::Kind::string) && !in.peek().starts_line ? in.take().text : ""};
}

std::vector<PriorityLevel> parse_priorities(Cursor& in) {
    std::vector<PriorityLevel> chain;
    do {
        PriorityLevel& level = chain.emplace_back(PriorityLevel{.place = in.place()});
        if ((in.at("left") || in.at("right")) && in.at_name(NameUse::type, 1) && !in.peek(1).starts_line) {
            level.associativity = in.take().text == "left" ? Associativity::left : Associativity::right;
        }
        do {
            level.types.push_back(in.name("a type", NameUse::type));
        } while (in.accept_on_line(","));
    } while (in.accept(">"));
    return chain;
}

void parse_name_scopes(Cursor& in, bool is_implicit, std::vector<NameScope>& scopes) {
    do {
        NameScope scope{.is_implicit = is_implicit, .place = in.place()};
        scope.type = in.name("a type", NameUse::type);
        if (!is_implicit || in.continues("in")) {
            in.expect("in");
            scope.scope = in.name("a type", NameUse::type);
        }
        scopes.push_back(std::move(scope));
    } while (in.accept_on_line(","));
}

void parse_syntax_line(Cursor& in, ConcreteSyntax& syntax) {
    const Place place = in.place();
    if (in.at("=", 1)) {
        std::string type = in.name("a type", NameUse::type);
        in.take();
        SyntaxItem body = ProductionParser(in, place.column).choice();
        syntax.productions.push_back({std::move(type), std::move(body), place});
    } else if (in.accept("token")) {
        syntax.tokens.push_back(parse_token(in));
    } else if (in.accept("comment")) {
        syntax.comments.push_back(parse_comment_marks(in));
    } else if (in.accept("newline")) {
        syntax.newline_texts.emplace_back(in.expect(Token::Kind::string, "the text that a line end stands for").text,
                                          place);
    } else if (in.accept("priority")) {
        syntax.priorities.push_back(parse_priorities(in));
    } else if (in.at("implicit") || in.at("local")) {
        parse_name_scopes(in, in.take().text == "implicit", syntax.scopes);
    } else if (in.accept("caseless")) {
        syntax.is_caseless = true;
    } else {
        in.expected(
            "a production such as 'Add = left \"+\" right', or token, comment, newline, caseless, priority, implicit "
            "or local");
    }
}

std::vector<Value> parse_hint_values(Cursor& in) {
    std::vector<Value> values;
    do {
        if (in.at(Token::Kind::string) || in.at_name()) {
            values.emplace_back(in.take().text);
        } else {
            const int sign = in.accept("-") ? -1 : 1;
            values.emplace_back(sign * in.expect(Token::Kind::integer, "a number or a string").number());
        }
    } while (in.accept_on_line(","));
    return values;
}

void parse_search_line(Cursor& in, Declaration& search) {
    const Place place = in.place();
    if (in.accept("forbid")) {
        Declaration filter{.kind = Declaration::Kind::rule, .place = place, .has_body = true};
        filter.rule.role = Role::error;
        filter.name = in.name("the filter's name");
        filter.terms = parse_clauses(in);
        return search.parts.push_back(std::move(filter));
    }
    std::vector<SearchHint>& hints = search.syntax->search_hints;
    if (in.at("template") || in.at("file")) {
        std::string word = in.take().text;
        return hints.push_back({.word = std::move(word), .values = parse_hint_values(in), .place = place});
    }
    const bool has_values = in.at("names") || in.at("values") || in.at("length");
    if (!has_values && !in.at("size") && !in.at("without") && !in.at("fresh")) {
        in.expected("size, without, names, values, fresh, length, template, file or forbid");
    }
    const std::string word = in.take().text;
    do {
        SearchHint hint{.word = word, .place = in.place()};
        hint.type = in.name("a type", NameUse::type);
        hint.field = in.accept_on_line(".") ? in.name("a field") : "";
        if (has_values) {
            in.expect("=");
            hint.values = parse_hint_values(in);
        }
        hints.push_back(std::move(hint));
    } while (in.accept_on_line(","));
}

}  // namespace

void parse_syntax_block(Cursor& in, Declaration& declaration) {
    declaration.syntax = std::make_shared<ConcreteSyntax>();
    in.block([&] {
        declaration.kind == Declaration::Kind::syntax ? parse_syntax_line(in, *declaration.syntax)
                                                      : parse_search_line(in, declaration);
    });
}

}  // namespace graft::text
