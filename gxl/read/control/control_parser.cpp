#include "gxl/read/control/control_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/parsing/cursor.hpp"
#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/problems.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

/// `a+` and `do a while` are spelt out with two copies of `a`, which nesting multiplies.
constexpr std::size_t most_copied_bytes = 64U << 20U;

std::size_t bytes_in(const std::vector<ControlName>& names) {
    std::size_t bytes = 0;
    for (const ControlName& name : names) {
        bytes += sizeof(name) + name.name.size();
    }
    return bytes;
}

std::size_t bytes_in(const ControlStatement& statement) {
    std::size_t bytes = sizeof(statement) + statement.callee.size() + bytes_in(statement.targets) +
                        (statement.arguments ? bytes_in(*statement.arguments) : 0);
    for (const ControlStatement& child : statement.children) {
        bytes += bytes_in(child);
    }
    return bytes;
}

class ControlParser : TokenCursor {
public:
    ControlParser(const SourceFile& file, const std::string& name)
        : TokenCursor(control_tokens(file), file.place(1, 1)) {
        problems_.add_source(file);
        program_.name = name;
        program_.package = package_of(name);
        program_.main.place = place();
    }

    ControlProgram parse() {
        recovering([&] { package(); });
        while (!at_end()) {
            recovering([&] {
                if (accept("import")) {
                    program_.imports.push_back(qualified_name());
                    expect(";");
                } else if (at("function") || at("recipe")) {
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

    /// After an error, goes on behind the statement or block in which it lies.
    template <typename Action>
    void recovering(const Action& action) {
        const std::size_t start = position();
        try {
            action();
        } catch (const InputError& error) {
            const Diagnostic& flaw = error.diagnostics().front();
            problems_.error({place().file, flaw.line, flaw.column},
                            fmt::format("control program '{}': {}", program_.name, flaw.message));
            const std::size_t failed = position();
            int open = 0;
            for (move_to(start); !at_end();) {
                open += at("{") ? 1 : 0;
                open -= at("}") ? 1 : 0;
                const bool is_last = position() >= failed && open <= 0 && (at(";") || at("}"));
                take();
                if (is_last && !at("else") && !at("or")) {
                    break;
                }
            }
        }
    }

    ControlName name() {
        const Token& token = at(Token::Kind::quoted_name) ? take() : expect(Token::Kind::word, "a name");
        return {token.text, token.place};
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
        return at("node") || at("user") || (at(Token::Kind::keyword) && sort_named(peek().text));
    }

    ControlType type() {
        if (at("user")) {
            throw InputError(place(), "user types are Java code, which is not supported");
        }
        if (!is_at_type()) {
            expected("a type");
        }
        return sort_named(take().text);
    }

    ControlProcedure procedure() {
        ControlProcedure result;
        result.kind = take().text == "recipe" ? Procedure::Kind::recipe : Procedure::Kind::function;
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
                expected("a number");
            }
            result.priority = *priority;
            take();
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
        copied_ += bytes_in(original);
        if (copied_ > most_copied_bytes) {
            throw InputError(place(), "'+' and 'do' are nested too deeply: they expand to more than 64 MB");
        }
        return original;
    }

    ControlStatement block(std::string_view open, std::string_view close) {
        ControlStatement result{.is_block = true, .place = place()};
        expect(open);
        while (!accept(close)) {
            if (at_end()) {
                expected(fmt::format("'{}'", close));
            }
            result.children.push_back(statement());
        }
        return result;
    }

    ControlStatement statement() {
        const Nesting nesting = nest();
        const Place start = place();
        if (at("{")) {
            return block("{", "}");
        }
        if (at("<")) {
            return compound(Kind::atomic, start, block("<", ">"));
        }
        if (accept("alap")) {
            return compound(Kind::alap, start, statement());
        }
        if (at("while") || at("until")) {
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
        if (at("if") || at("try")) {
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
        const Kind kind = at("until") ? Kind::until_do : Kind::while_do;
        expect(kind == Kind::until_do ? "until" : "while");
        return compound(kind, start, condition());
    }

    ControlStatement branches() {
        const Place start = place();
        ControlStatement result =
            take().text == "if" ? compound(Kind::if_else, start, condition()) : compound(Kind::try_else, start);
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
        const Nesting nesting = nest();
        const Place start = place();
        if (accept("#")) {
            return compound(Kind::alap, start, atom());
        }
        ControlStatement body = atom();
        if (accept("+")) {
            ControlStatement again = compound(Kind::star, start, copy_of(body));
            return compound(Kind::sequence, start, std::move(body), std::move(again));
        }
        return accept("*") ? compound(Kind::star, start, std::move(body)) : std::move(body);
    }

    ControlStatement atom() {
        if (accept("(")) {
            ControlStatement inner = alternatives(&ControlParser::repetition);
            expect(")");
            return inner;
        }
        if (!at(",", 1) && !at(":=", 1)) {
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
                if (!at("any") && !at("other")) {
                    expected("'any' or 'other'");
                }
            }
            result.is_group = at("any") || at("other");
            result.callee += result.is_group ? take().text : name().name;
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
        for (int open = 0; open > 0 || (!at(",") && !at(")")); take()) {
            if (at_end() || at(";")) {
                expected("')'");
            }
            open += at("(") ? 1 : 0;
            open -= at(")") ? 1 : 0;
            const bool is_apart =
                peek().follows_space || previous().kind == Token::Kind::quoted_name || at(Token::Kind::quoted_name);
            result.name += is_apart && !result.name.empty() ? " " : "";
            result.name += peek().text;
        }
        return result;
    }

    std::size_t copied_ = 0;
    ControlProgram program_;
    Diagnostics problems_{most_text_errors};
};

}  // namespace

ControlProgram parse_control(const SourceFile& file, const std::string& name) {
    return ControlParser(file, name).parse();
}

}  // namespace graft::groove
