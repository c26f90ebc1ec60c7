#include <fmt/core.h>

#include <algorithm>

#include "semantics/promela/text/parser.hpp"

namespace graft::promela {
namespace {

bool ends_sequence(const TokenCursor& in) {
    return in.at("}") || in.at("::") || in.at("fi") || in.at("od") || in.at_end();
}

bool skip_separators(TokenCursor& in) {
    const std::size_t start = in.position();
    while (in.accept(";") || in.accept("->")) {
    }
    return in.position() != start;
}

/// `run`, in any number of parentheses: how many.
std::optional<std::size_t> parentheses_before_run(const TokenCursor& in) {
    std::size_t count = 0;
    while (in.at("(", count)) {
        ++count;
    }
    return in.at("run", count) ? std::optional(count) : std::nullopt;
}

bool is_skip(const Statement& statement) {
    std::string text = statement.text;
    std::erase_if(text, [](char letter) { return letter == '(' || letter == ')' || letter == ' '; });
    return text == "skip" || text == "true" || text == "1";
}

/// Spin leaves out a `skip` in the middle of an option, if it follows another or a `printf` and neither has a label.
std::vector<Statement> without_idle_skips(std::vector<Statement> option) {
    std::vector<Statement> kept;
    bool follows_idle = false;
    int dropped = 0;
    for (Statement& statement : option) {
        const bool skips = statement.labels.empty() && is_skip(statement);
        const bool is_dropped = skips && follows_idle && &statement != &option.back();
        follows_idle = skips || (statement.labels.empty() && statement.kind == Statement::Kind::print);
        if (is_dropped) {
            ++dropped;
        } else {
            statement.dropped_skips = std::exchange(dropped, 0);
            kept.push_back(std::move(statement));
        }
    }
    return kept;
}

}  // namespace

Parser::Sequence Parser::sequence() {
    Sequence statements;
    for (skip_separators(in_); !ends_sequence(in_);) {
        step(statements);
        const bool needs_none = in_.peek().starts_line || in_.previous().text == "}" || in_.previous().text == "else";
        if (!skip_separators(in_) && !needs_none && !ends_sequence(in_)) {
            in_.expected("';'");
        }
    }
    return statements;
}

Parser::Sequence Parser::braces() {
    in_.expect("{");
    scopes_.emplace_back();
    Sequence statements = sequence();
    scopes_.pop_back();
    if (statements.empty()) {
        in_.expected("a statement");
    }
    in_.expect("}");
    return statements;
}

void Parser::step(Sequence& into) {
    if (at_declaration()) {
        return declaration(has_had_statement_ ? &into : nullptr);
    }
    if (in_.accept("xr") || in_.accept("xs")) {
        do {
            reference();
        } while (in_.accept(","));
        return;
    }
    has_had_statement_ = true;
    Sequence main;
    statement(main);
    while (in_.at("unless")) {
        const Place place = in_.take().place;
        Statement guarded{.kind = Statement::Kind::unless, .sequences = {std::exchange(main, {}), {}}, .place = place};
        statement(guarded.sequences.back());
        for (Sequence& side : guarded.sequences) {
            // These braces are no block.
            if (Statement& first = side.front(); side.size() == 1 && first.kind == Statement::Kind::block) {
                Sequence inner = std::move(first.sequences.front());
                inner.front().labels.insert(inner.front().labels.end(), first.labels.begin(), first.labels.end());
                side = std::move(inner);
            }
        }
        main.push_back(std::move(guarded));
        if (in_.at("unless")) {
            throw InputError(in_.place(), "put the 'unless' before this one in braces");
        }
    }
    std::ranges::move(main, std::back_inserter(into));
}

void Parser::statement(Sequence& into) {
    const Nesting nesting = in_.nest();
    std::vector<std::string> labels;
    const Place place = in_.place();
    const auto is_remote_variable = [&] {
        const auto scope = remote_scopes_.find(proctype_named(in_.peek().text).value_or(program_.proctypes.size()));
        return scope != remote_scopes_.end() && scope->second.contains(in_.peek(2).text);
    };
    while (in_.at(Token::Kind::word) && in_.at(":", 1) && !is_remote_variable()) {
        labels.push_back(in_.take().text);
        in_.take();
    }
    const std::size_t first = into.size();
    if (labels.empty() || !(ends_sequence(in_) || in_.at(";") || at_declaration())) {
        unlabelled(into);
    } else if (at_declaration()) {
        declaration(&into);
    }
    if (into.size() == first) {
        into.push_back({.text = "skip", .place = place});
    }
    into[first].labels = std::move(labels);
}

void Parser::unlabelled(Sequence& into) {
    using Kind = Statement::Kind;
    const Place place = in_.place();
    const std::size_t start = in_.position();
    if (in_.at("for")) {
        return for_loop(into);
    }
    if (in_.at("select")) {
        return select(into);
    }
    Statement parsed;
    if (in_.accept("if")) {
        parsed = options(Kind::choice, "fi");
    } else if (in_.accept("do")) {
        parsed = options(Kind::loop, "od");
    } else if (in_.at("{") || in_.at("atomic") || in_.at("d_step")) {
        parsed.kind = in_.accept("atomic") ? Kind::atomic : (in_.accept("d_step") ? Kind::d_step : Kind::block);
        parsed.sequences.push_back(braces());
    } else if (inlines_.contains(in_.peek().text)) {
        parsed = inline_call({});
    } else {
        parsed = simple_statement();
        parsed.text = in_.text_since(start);
    }
    parsed.place = place;
    into.push_back(std::move(parsed));
}

Statement Parser::options(Statement::Kind kind, std::string_view closer) {
    Statement parsed{.kind = kind, .text = std::string(closer)};
    bool has_else = false;
    in_.expect("::");
    do {
        const Sequence& option = parsed.sequences.emplace_back(in_claim_ ? sequence() : without_idle_skips(sequence()));
        if (option.empty()) {
            in_.expected("a statement");
        }
        if (option.front().kind == Statement::Kind::otherwise && std::exchange(has_else, true)) {
            throw InputError(option.front().place, "there is an 'else' among these options already");
        }
    } while (in_.accept("::"));
    in_.expect(closer);
    return parsed;
}

Statement Parser::simple_statement() {
    using Kind = Statement::Kind;
    if (in_.accept("skip")) {
        return {};
    }
    if (in_.accept("else")) {
        return {.kind = Kind::otherwise};
    }
    if (in_.accept("break")) {
        return {.kind = Kind::leave};
    }
    if (in_.accept("goto")) {
        return {.kind = Kind::jump, .word = expect_name().text};
    }
    if (in_.accept("assert")) {
        return {.kind = Kind::assertion, .values = {expression()}};
    }
    if (in_.at("return")) {
        if (const Place place = in_.take().place; !inline_result_) {
            throw InputError(place, "'return' stands in an inline that is called as in 'x = name(...)'");
        }
        return {.targets = {*inline_result_}, .values = {expression()}};
    }
    if (in_.accept("set_priority")) {
        return set_priority();
    }
    if (in_.at("printf") || in_.at("printm")) {
        return print();
    }
    return parentheses_before_run(in_) ? run() : starting_with_expression();
}

Statement Parser::starting_with_expression() {
    using Kind = Statement::Kind;
    const Place place = in_.place();
    Expr first = in_.accept("_") ? Expr{.kind = Expr::Kind::discard, .place = place} : expression();
    if (first.kind == Expr::Kind::discard || (first.kind == Expr::Kind::variable && in_.at("="))) {
        in_.expect("=");
        if (inlines_.contains(in_.peek().text)) {
            return inline_call(std::move(first));
        }
        Statement parsed = parentheses_before_run(in_) ? run() : Statement{.values = {expression()}};
        parsed.targets.push_back(std::move(first));
        return parsed;
    }
    if (first.kind == Expr::Kind::variable && (in_.at("++") || in_.at("--"))) {
        const Operator op = in_.take().text == "++" ? Operator::add : Operator::subtract;
        return {.targets = {first}, .values = {Expr::of_operation(op, {first, Expr::of_number(1, place)}, place)}};
    }
    const bool sends = (in_.at("!") || in_.at("!!")) && goes_on();
    if (first.kind != Expr::Kind::variable || !(sends || in_.at("?") || in_.at("??"))) {
        if (in_.at("=")) {
            throw InputError(place, "only a variable can be assigned");
        }
        return {.kind = Kind::condition, .values = {std::move(first)}};
    }
    require_channel(first);
    Statement parsed{.kind = sends ? Kind::send : Kind::receive, .channel = std::move(first)};
    parsed.is_unordered = in_.take().text.size() == 2;
    parsed.keeps_message = !sends && in_.accept("<");
    parsed.values = message(!sends || in_monitor_);
    if (parsed.keeps_message) {
        in_.expect(">");
    }
    return parsed;
}

Statement Parser::print() {
    Statement parsed{.kind = Statement::Kind::print, .word = "%e"};
    const bool has_format = in_.take().text == "printf";
    in_.expect("(");
    ++brackets_;
    if (!has_format) {
        parsed.values.push_back(expression());
    } else if (in_.at(Token::Kind::string)) {
        parsed.word = unquoted(in_.take().text);
    } else {
        in_.expected("a string");
    }
    while (has_format && in_.accept(",")) {
        parsed.values.push_back(expression());
    }
    --brackets_;
    in_.expect(")");
    return parsed;
}

Statement Parser::run() {
    const std::size_t parentheses = parentheses_before_run(in_).value();
    for (std::size_t count = 0; count <= parentheses; ++count) {
        in_.take();
    }
    const Token name = expect_name();
    const std::optional<ProctypeId> started = proctype_named(name.text);
    if (!started) {
        std::vector<std::string> names;
        std::ranges::transform(program_.proctypes, std::back_inserter(names), &Proctype::name);
        throw InputError(name.place,
                         fmt::format("there is no proctype '{}'{}", name.text, did_you_mean(name.text, names)));
    }
    Statement parsed{.kind = Statement::Kind::run, .proctype = *started};
    in_.expect("(");
    ++brackets_;
    while (!in_.at(")")) {
        if (!parsed.values.empty()) {
            in_.expect(",");
        }
        argument(parsed.values);
    }
    --brackets_;
    in_.expect(")");
    if (program_.has_priorities()) {
        parsed.values.insert(parsed.values.begin(), optional_priority());
    }
    for (std::size_t count = 0; count < parentheses; ++count) {
        in_.expect(")");
    }
    return parsed;
}

Statement Parser::set_priority() {
    Statement parsed{.kind = Statement::Kind::set_priority};
    in_.expect("(");
    ++brackets_;
    for (const std::string_view closer : {",", ")"}) {
        parsed.values.push_back(expression());
        in_.expect(closer);
    }
    --brackets_;
    return parsed;
}

}  // namespace graft::promela
