#include "graft/gxl/read/control_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graft/gxl/read/aspect_label.hpp"
#include "graft/gxl/read/control_tokens.hpp"
#include "graft/gxl/read/problems.hpp"
#include "graft/gxl/read/text.hpp"

namespace graft::groove {

namespace {

/// `a+` and `do a while` are spelt out with two copies of `a`, which nesting multiplies.
constexpr std::size_t max_copied_statements = 200'000;

std::size_t statement_count(const ControlStatement& statement) {
    std::size_t count = 1;
    for (const ControlStatement& child : statement.children) {
        count += statement_count(child);
    }
    return count;
}

class ControlParser {
public:
    ControlParser(const SourceFile& file, const std::string& name) : file_(file), tokens_(control_tokens(file)) {
        problems_.add_source(file);
        program_.name = name;
        program_.package = package_of(name);
        program_.main.place = place();
    }

    ControlProgram parse() {
        recovering([&] { package(); });
        while (peek().kind != ControlToken::Kind::end) {
            recovering([&] {
                if (accept("import")) {
                    program_.imports.push_back(qualified_name());
                    expect(";");
                } else if (is_at("function") || is_at("recipe")) {
                    program_.procedures.push_back(procedure());
                } else {
                    program_.main.children.push_back(statement());
                }
            });
        }
        problems_.throw_if_any();
        return std::move(program_);
    }

private:
    using Kind = Statement::Kind;

    [[nodiscard]] const ControlToken& peek(std::size_t ahead = 0) const {
        return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
    }
    [[nodiscard]] Place place() const { return file_.place_at(peek().offset); }
    [[nodiscard]] bool is_at(std::string_view text, std::size_t ahead = 0) const {
        return peek(ahead).kind != ControlToken::Kind::name && peek(ahead).text == text;
    }

    bool accept(std::string_view text) {
        const bool found = is_at(text);
        at_ += found ? 1 : 0;
        return found;
    }

    [[noreturn]] void fail(std::string_view expected) const {
        throw Malformed(peek().kind == ControlToken::Kind::end
                            ? fmt::format("expected {} before the end of the file", expected)
                            : fmt::format("expected {} before '{}'", expected, peek().text));
    }

    void expect(std::string_view text) {
        if (!accept(text)) {
            fail(fmt::format("'{}'", text));
        }
    }

    /// After an error, goes on behind the statement or block in which it lies.
    template <typename Action>
    void recovering(const Action& action) {
        const std::size_t start = at_;
        try {
            action();
        } catch (const Malformed& error) {
            problems_.error(place(), fmt::format("control program '{}': {}", program_.name, error.what()));
            const std::size_t failed = at_;
            int open = 0;
            for (at_ = start; peek().kind != ControlToken::Kind::end;) {
                open += is_at("{") ? 1 : 0;
                open -= is_at("}") ? 1 : 0;
                const bool is_last = at_ >= failed && open <= 0 && (is_at(";") || is_at("}"));
                ++at_;
                if (is_last && !is_at("else") && !is_at("or")) {
                    break;
                }
            }
        }
    }

    ControlName name() {
        if (peek().kind != ControlToken::Kind::name) {
            fail("a name");
        }
        ControlName result{std::string(peek().text), place()};
        ++at_;
        return result;
    }

    ControlName qualified_name() {
        ControlName result = name();
        while (accept(".")) {
            result.name += "." + name().name;
        }
        return result;
    }

    void package() {
        const Place start = place();
        std::string declared;
        if (accept("package")) {
            declared = qualified_name().name + ".";
            expect(";");
        }
        if (declared != program_.package) {
            problems_.error(
                start,
                fmt::format("control program '{}': its package must be declared as that of its folder", program_.name));
        }
    }

    [[nodiscard]] bool is_at_type() const {
        return is_at("node") || is_at("user") ||
               (peek().kind == ControlToken::Kind::keyword && sort_named(peek().text));
    }

    ControlType type() {
        if (is_at("user")) {
            throw Malformed("user types are Java code, which is not supported");
        }
        if (!is_at_type()) {
            fail("a type");
        }
        return sort_named(tokens_[at_++].text);
    }

    ControlProcedure procedure() {
        ControlProcedure result;
        result.kind = tokens_[at_++].text == "recipe" ? Procedure::Kind::recipe : Procedure::Kind::function;
        result.name = name();
        result.name.name.insert(0, program_.package);
        expect("(");
        while (!accept(")")) {
            if (!result.parameters.empty()) {
                expect(",");
            }
            const Direction direction = accept("out") ? Direction::out : Direction::in;
            const ControlType parameter_type = type();
            result.parameters.push_back({name(), parameter_type, direction});
        }
        if (result.kind == Procedure::Kind::recipe && accept("priority")) {
            const std::optional<int> priority = to_number<int>(peek().text);
            if (!priority) {
                fail("a number");
            }
            result.priority = *priority;
            ++at_;
        }
        result.body = block("{", "}");
        return result;
    }

    template <typename... Children>
    static ControlStatement compound(Kind kind, const Place& where, Children... children) {
        ControlStatement result{.kind = kind, .place = where};
        (result.children.push_back(std::move(children)), ...);
        return result;
    }

    ControlStatement copy_of(const ControlStatement& original) {
        copied_ += statement_count(original);
        if (copied_ > max_copied_statements) {
            throw Malformed("'+' and 'do' are nested too deeply");
        }
        return original;
    }

    ControlStatement block(std::string_view open, std::string_view close) {
        ControlStatement result{.is_block = true, .place = place()};
        expect(open);
        while (!accept(close)) {
            if (peek().kind == ControlToken::Kind::end) {
                fail(fmt::format("'{}'", close));
            }
            result.children.push_back(statement());
        }
        return result;
    }

    ControlStatement statement() {
        const NestingGuard guard(depth_);
        const Place start = place();
        if (is_at("{")) {
            return block("{", "}");
        }
        if (is_at("<")) {
            return compound(Kind::atomic, start, block("<", ">"));
        }
        if (accept("alap")) {
            return compound(Kind::alap, start, statement());
        }
        if (is_at("while") || is_at("until")) {
            ControlStatement loop = loop_head();
            loop.children.push_back(statement());
            return loop;
        }
        if (accept("do")) {
            ControlStatement body = statement();
            ControlStatement loop = loop_head();
            loop.children.push_back(copy_of(body));
            return compound(Kind::sequence, start, std::move(body), std::move(loop));
        }
        if (is_at("if") || is_at("try")) {
            return branches();
        }
        if (accept("choice")) {
            ControlStatement result = compound(Kind::choice, start, statement());
            while (accept("or")) {
                result.children.push_back(statement());
            }
            return result;
        }
        if (accept("halt")) {
            accept(";");
            return compound(Kind::halt, start);
        }
        ControlStatement result = is_at_type() ? declaration() : alternatives(&ControlParser::repetition);
        expect(";");
        return result;
    }

    ControlStatement loop_head() {
        const Place start = place();
        const Kind kind = is_at("until") ? Kind::until_do : Kind::while_do;
        expect(kind == Kind::until_do ? "until" : "while");
        return compound(kind, start, condition());
    }

    ControlStatement branches() {
        const Place start = place();
        ControlStatement result =
            tokens_[at_++].text == "if" ? compound(Kind::if_else, start, condition()) : compound(Kind::try_else, start);
        result.children.push_back(statement());
        result.children.push_back(accept("else") ? statement() : compound(Kind::sequence, start));
        return result;
    }

    ControlStatement condition() {
        expect("(");
        ControlStatement result = alternatives(&ControlParser::condition_atom);
        expect(")");
        return result;
    }

    ControlStatement condition_atom() { return accept("true") ? compound(Kind::sequence, place()) : call(); }

    ControlStatement alternatives(ControlStatement (ControlParser::*operand)()) {
        ControlStatement result = compound(Kind::choice, place());
        do {
            result.children.push_back((this->*operand)());
        } while (accept("|"));
        return result.children.size() == 1 ? std::move(result.children.front()) : std::move(result);
    }

    ControlStatement repetition() {
        const NestingGuard guard(depth_);
        const Place start = place();
        if (accept("#")) {
            return compound(Kind::alap, start, atom());
        }
        ControlStatement body = atom();
        if (accept("+")) {
            ControlStatement again = compound(Kind::star, start, copy_of(body));
            return compound(Kind::sequence, start, std::move(body), std::move(again));
        }
        return accept("*") ? compound(Kind::star, start, std::move(body)) : body;
    }

    ControlStatement atom() {
        if (accept("(")) {
            ControlStatement inner = alternatives(&ControlParser::repetition);
            expect(")");
            return inner;
        }
        if (!is_at(",", 1) && !is_at(":=", 1)) {
            return call();
        }
        std::vector<ControlName> targets = names();
        expect(":=");
        ControlStatement result = call();
        result.targets = std::move(targets);
        return result;
    }

    std::vector<ControlName> names() {
        std::vector<ControlName> result;
        do {
            result.push_back(name());
        } while (accept(","));
        return result;
    }

    ControlStatement declaration() {
        const Place start = place();
        const ControlType declared = type();
        std::vector<ControlName> targets = names();
        ControlStatement result = accept(":=") ? call() : compound(Kind::sequence, start);
        result.declares = declared;
        result.targets = std::move(targets);
        return result;
    }

    ControlStatement call() {
        ControlStatement result = compound(Kind::call, place());
        for (;;) {
            if (accept("*")) {
                expect(".");
                result.callee += "*.";
                if (!is_at("any") && !is_at("other")) {
                    fail("'any' or 'other'");
                }
            }
            result.is_group = is_at("any") || is_at("other");
            result.callee += result.is_group ? std::string(tokens_[at_++].text) : name().name;
            if (result.is_group || !accept(".")) {
                break;
            }
            result.callee += '.';
        }
        if (accept("(")) {
            result.arguments.emplace();
            while (!accept(")")) {
                if (!result.arguments->empty()) {
                    expect(",");
                }
                result.arguments->push_back(argument());
            }
        }
        return result;
    }

    /// An argument is a data expression, which has its own parser; this finds its text, less any comments.
    ControlName argument() {
        ControlName result{"", place()};
        std::size_t end = peek().offset;
        for (int open = 0; open > 0 || (!is_at(",") && !is_at(")")); ++at_) {
            if (peek().kind == ControlToken::Kind::end || is_at(";")) {
                fail("')'");
            }
            open += is_at("(") ? 1 : 0;
            open -= is_at(")") ? 1 : 0;
            result.name += peek().offset == end ? "" : " ";
            result.name += peek().text;
            end = peek().offset + peek().text.size();
        }
        return result;
    }

    const SourceFile& file_;
    std::vector<ControlToken> tokens_;
    std::size_t at_ = 0;
    int depth_ = 0;
    std::size_t copied_ = 0;
    ControlProgram program_;
    Diagnostics problems_;
};

}  // namespace

ControlProgram parse_control(const SourceFile& file, const std::string& name) {
    return ControlParser(file, name).parse();
}

}  // namespace graft::groove
