// The statements that stand for others: `for`, `select` and the calls of inlines.

#include <fmt/core.h>

#include <algorithm>

#include "semantics/promela/text/parser.hpp"

namespace graft::promela {
namespace {

constexpr std::size_t most_inlined_tokens = 1'000'000;
constexpr std::int64_t widest_one_step_select = 32;

/// An expression with its source text.
struct Phrase {
    Expr expr;
    std::string text;

    static Phrase of_number(std::int64_t number, const Place& place) {
        return {Expr::of_number(number, place), std::to_string(number)};
    }
};

Statement assignment_of(const Phrase& target, const Phrase& value, const Place& place) {
    return {.targets = {target.expr}, .values = {value.expr}, .text = target.text + " = " + value.text, .place = place};
}

/// `counter = from; do :: counter OP to -> body; counter++ :: [else ->] break od`
void add_counting_loop(const Phrase& counter, const Phrase& from, Operator op, const Phrase& to,
                       std::vector<Statement> body, const Place& place, std::vector<Statement>& into) {
    using Kind = Statement::Kind;
    std::vector<Statement> exit{{.kind = Kind::leave, .text = "break", .place = place}};
    if (!body.empty()) {
        exit.insert(exit.begin(), {.kind = Kind::otherwise, .text = "else", .place = place});
    }
    body.insert(body.begin(),
                {.kind = Kind::condition,
                 .values = {Expr::of_operation(op, {counter.expr, to.expr}, place)},
                 .text = fmt::format("{} {} {}", counter.text, op == Operator::less ? "<" : "<=", to.text),
                 .place = place});
    body.push_back({.targets = {counter.expr},
                    .values = {Expr::of_operation(Operator::add, {counter.expr, Expr::of_number(1, place)}, place)},
                    .text = counter.text + "++",
                    .place = place});
    into.push_back(assignment_of(counter, from, place));
    into.push_back({.kind = Kind::loop, .text = "}", .place = place});
    into.back().sequences.push_back(std::move(body));
    into.back().sequences.push_back(std::move(exit));
}

void add_suffix(std::vector<Statement>& sequence, const std::set<std::string>& labels, const std::string& suffix) {
    for (Statement& statement : sequence) {
        for (std::string& label : statement.labels) {
            label += labels.contains(label) ? suffix : "";
        }
        if (statement.kind == Statement::Kind::jump && labels.contains(statement.word)) {
            statement.word += suffix;
        }
        for (std::vector<Statement>& inner : statement.sequences) {
            add_suffix(inner, labels, suffix);
        }
    }
}

/// Each call of an inline has labels of its own.
void make_labels_local(std::vector<Statement>& body, std::size_t call) {
    std::set<std::string> labels;
    for_each_statement(body, [&](const Statement& statement) {
        std::ranges::copy_if(statement.labels, std::inserter(labels, labels.end()),
                             [](const std::string& label) { return as_written(label) == label; });
    });
    add_suffix(body, labels, fmt::format("'{}", call));
}

}  // namespace

void Parser::for_loop(Sequence& into) {
    const Place place = in_.take().place;
    in_.expect("(");
    ++brackets_;
    std::size_t start = in_.position();
    const Reference running = reference();
    Phrase counter{{}, in_.text_since(start)};
    Phrase from = Phrase::of_number(0, place);
    Phrase to;
    Sequence body;
    if (in_.accept(":")) {
        for (Phrase* bound : {&from, &to}) {
            in_.accept("..");
            start = in_.position();
            *bound = {expression(), in_.text_since(start)};
        }
    } else {
        in_.expect("in");
        start = in_.position();
        const Reference range = reference();
        const std::string text = in_.text_since(start);
        if (range.is_whole_array) {
            to = Phrase::of_number(range.shape->size - 1, place);
        } else if (range.shape->type.is_channel && !running.shape->members.empty()) {
            // Each message is received and sent again.
            for (const auto kind : {Statement::Kind::receive, Statement::Kind::send}) {
                body.push_back({.kind = kind, .channel = scalar(range), .place = place});
                body.back().text = text + (kind == Statement::Kind::send ? "!" : "?") + counter.text;
                spread(running, body.back().values);
            }
            const std::string name = "_count";
            const Shape& count = scopes_.back().contains(name)
                                     ? scopes_.back().at(name)
                                     : declare({.name = name, .type = {16, true}, .place = place});
            counter = {scalar({&count, {}, false, place}), name};
            to = {Expr::of(Expr::Kind::length, {scalar(range)}, place), "len(" + text + ")"};
        } else {
            throw InputError(range.place, "'for' runs over the indices of an array, or with a record over a channel");
        }
    }
    --brackets_;
    in_.expect(")");
    in_.accept(";");
    const bool is_over_channel = !body.empty();
    if (!is_over_channel) {
        counter.expr = scalar(running);
    }
    std::ranges::move(braces(), std::back_inserter(body));
    add_counting_loop(counter, from, is_over_channel ? Operator::less : Operator::less_equal, to, std::move(body),
                      place, into);
}

void Parser::select(Sequence& into) {
    const Place place = in_.take().place;
    in_.expect("(");
    // Spin's one-step form is a matter of spelling.
    const bool is_plain = open_inlines_.empty() && in_.at(":", 1) && in_.peek().text.find('_') == std::string::npos &&
                          in_.at(Token::Kind::integer, 2) && in_.at("..", 3) && in_.at(Token::Kind::integer, 4) &&
                          in_.at(")", 5);
    ++brackets_;
    const auto phrase = [&](std::string_view closer) {
        const std::size_t start = in_.position();
        Phrase parsed{closer == ":" ? scalar(reference()) : expression(), in_.text_since(start)};
        in_.expect(closer);
        return parsed;
    };
    const Phrase chosen = phrase(":");
    const Phrase from = phrase("..");
    const Phrase to = phrase(")");
    --brackets_;
    if (!is_plain || to.expr.number - from.expr.number > widest_one_step_select) {
        return add_counting_loop(chosen, from, Operator::less, to, {}, place, into);
    }
    if (to.expr.number < from.expr.number) {
        throw InputError(place, "the range of this 'select' is empty");
    }
    into.push_back({.kind = Statement::Kind::choice, .place = place});
    for (std::int64_t value = from.expr.number; value <= to.expr.number; ++value) {
        into.back().sequences.push_back({assignment_of(chosen, Phrase::of_number(value, place), place)});
    }
}

std::vector<Tokens> Parser::inline_arguments() {
    in_.expect("(");
    std::vector<Tokens> arguments(in_.at(")") ? 0 : 1);
    for (int open = 0; open > 0 || !in_.accept(")");) {
        if (in_.at_end()) {
            in_.expected("')'");
        }
        open += (in_.at("(") ? 1 : 0) - (in_.at(")") ? 1 : 0);
        if (open == 0 && in_.accept(",")) {
            arguments.emplace_back();
        } else {
            arguments.back().push_back(in_.take());
        }
    }
    return arguments;
}

Statement Parser::inline_call(std::optional<Expr> result) {
    const Token name = in_.take();
    const Inline& called = inlines_.at(name.text);
    const std::vector<Tokens> arguments = inline_arguments();
    if (arguments.size() != called.parameters.size()) {
        throw InputError(name.place, fmt::format("the number of arguments is {}, but '{}' takes {}", arguments.size(),
                                                 name.text, called.parameters.size()));
    }
    if (std::ranges::count(open_inlines_, name.text) != 0) {
        throw InputError(name.place, fmt::format("the inline '{}' calls itself", name.text));
    }
    Tokens body;
    for (const Token& token : called.body) {
        const auto parameter = std::ranges::find(called.parameters, token.text);
        if (parameter == called.parameters.end() || body.back().text == ".") {
            body.push_back(token);
        } else {
            const std::size_t first = body.size();
            for (Token part : arguments[static_cast<std::size_t>(parameter - called.parameters.begin())]) {
                part.starts_line = body.size() == first && token.starts_line;
                part.follows_space = body.size() == first ? token.follows_space : part.follows_space;
                part.place = token.place;
                body.push_back(std::move(part));
            }
        }
        if (inlined_tokens_ + body.size() > most_inlined_tokens) {
            throw InputError(name.place, fmt::format("the inlines expand to more than {} tokens", most_inlined_tokens));
        }
    }
    inlined_tokens_ += body.size();

    TokenCursor caller = std::exchange(in_, in_.inner(std::move(body)));
    std::swap(inline_result_, result);
    open_inlines_.push_back(name.text);
    Statement block{.kind = Statement::Kind::block};
    block.sequences.push_back(braces());
    open_inlines_.pop_back();
    std::swap(inline_result_, result);
    in_ = std::move(caller);
    make_labels_local(block.sequences.front(), ++inline_calls_);
    return block;
}

}  // namespace graft::promela
