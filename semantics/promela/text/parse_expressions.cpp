#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include "base/parsing/infix.hpp"
#include "semantics/promela/text/parser.hpp"

namespace graft::promela {
namespace {

using Modality = temporal::Formula::Kind;

using BinaryMeaning = std::variant<Operator, Modality>;
using BinaryOperator = InfixOperator<BinaryMeaning>;

constexpr int implication_level = 1;
constexpr int until_level = 4;

std::optional<BinaryOperator> binary_operator_at(const TokenCursor& in, bool in_formula) {
    using enum Operator;
    using enum Grouping;
    static const std::map<std::string, BinaryOperator> of_c{{"||", {logical_or, 2, any}}, {"&&", {logical_and, 3, any}},
                                                            {"|", {bit_or, 5, any}},      {"^", {bit_xor, 6, any}},
                                                            {"&", {bit_and, 7, any}},     {"==", {equal, 8}},
                                                            {"!=", {not_equal, 8}},       {"<", {less, 9}},
                                                            {"<=", {less_equal, 9}},      {">", {greater, 9}},
                                                            {">=", {greater_equal, 9}},   {"<<", {shift_left, 10}},
                                                            {">>", {shift_right, 10}},    {"+", {add, 11, any}},
                                                            {"-", {subtract, 11}},        {"*", {multiply, 12}},
                                                            {"/", {divide, 12}},          {"%", {modulo, 12}}};
    static const std::map<std::string, Modality> of_ltl{{"->", Modality::implication},
                                                        {"implies", Modality::implication},
                                                        {"equivalent", Modality::equivalence},
                                                        {"U", Modality::until},
                                                        {"until", Modality::until},
                                                        {"stronguntil", Modality::until},
                                                        {"W", Modality::weak_until},
                                                        {"weakuntil", Modality::weak_until},
                                                        {"V", Modality::release},
                                                        {"release", Modality::release},
                                                        {"S", Modality::since}};
    const std::string& text = in.peek().text;
    if (in_formula && text == "<" && in.at("->", 1)) {
        return BinaryOperator{Modality::equivalence, implication_level, left, 2};
    }
    if (const auto found = of_ltl.find(text); in_formula && found != of_ltl.end()) {
        const bool is_logical = found->second == Modality::implication || found->second == Modality::equivalence;
        return BinaryOperator{found->second, is_logical ? implication_level : until_level};
    }
    const auto found = of_c.find(text == "/\\" ? "&&" : (text == "\\/" ? "||" : text));
    return found == of_c.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Modality> unary_modality_at(const TokenCursor& in) {
    static const std::map<std::string, Modality> words{
        {"[]", Modality::always},     {"always", Modality::always},
        {"<>", Modality::eventually}, {"eventually", Modality::eventually},
        {"X", Modality::next},        {"next", Modality::next},
        {"Y", Modality::previous},    {"Z", Modality::weak_previous},
        {"O", Modality::once},        {"H", Modality::historically}};
    const auto found = words.find(in.peek().text + (in.peek().kind == Token::Kind::symbol ? in.peek(1).text : ""));
    return found == words.end() ? std::nullopt : std::optional(found->second);
}

template <typename... Operands>
std::vector<Expr> operands_of(Operands... operands) {
    std::vector<Expr> all;
    (all.push_back(std::move(operands)), ...);
    return all;
}

Expr temporal_of(Modality modality, std::vector<Expr> operands, const Place& place) {
    Expr expr = Expr::of(Expr::Kind::temporal, std::move(operands), place);
    expr.modality = modality;
    return expr;
}

Expr not_of(Expr operand, const Place& place) {
    return Expr::of_operation(Operator::logical_not, operands_of(std::move(operand)), place);
}

Expr binary_of(BinaryMeaning meaning, const Place& place, Expr left, Expr right) {
    std::vector<Expr> operands = operands_of(std::move(left), std::move(right));
    const Operator* op = std::get_if<Operator>(&meaning);
    return op != nullptr ? Expr::of_operation(*op, std::move(operands), place)
                         : temporal_of(std::get<Modality>(meaning), std::move(operands), place);
}

}  // namespace

Expr Parser::expression() {
    return binary(0);
}

Expr Parser::binary(int loosest) {
    const auto next_operator = [&] {
        return in_.at("-") && !goes_on() ? std::nullopt : binary_operator_at(in_, in_formula_);
    };
    const auto operand = [&](int power) { return binary(power); };
    return with_infixes(in_, unary(), loosest, next_operator, operand, binary_of);
}

Expr Parser::unary() {
    const Nesting nesting = in_.nest();
    const Token first = in_.peek();
    const bool is_name = find(first.text) != nullptr || constants_.contains(first.text) || proctype_named(first.text);
    if (const auto modality = in_formula_ && !is_name ? unary_modality_at(in_) : std::nullopt) {
        if (in_.take().kind == Token::Kind::symbol) {
            in_.take();
        }
        return temporal_of(*modality, operands_of(unary()), first.place);
    }
    if (in_.accept("!")) {
        return not_of(unary(), first.place);
    }
    if (in_.accept("!!")) {
        return not_of(not_of(unary(), first.place), first.place);
    }
    if (in_.accept("-")) {
        return Expr::of_operation(Operator::subtract, operands_of(Expr::of_number(0, first.place), unary()),
                                  first.place);
    }
    if (in_.accept("~")) {
        return Expr::of_operation(Operator::subtract, operands_of(Expr::of_number(-1, first.place), unary()),
                                  first.place);
    }
    return primary();
}

Expr Parser::primary() {
    const Token first = in_.peek();
    const std::string& word = first.text;
    if (first.kind == Token::Kind::integer) {
        return Expr::of_number(in_.take().number(), first.place);
    }
    if (in_.accept("true") || in_.accept("skip") || in_.accept("false")) {
        return Expr::of_number(word == "false" ? 0 : 1, first.place);
    }
    if (in_.at("(")) {
        return parenthesised();
    }
    if (in_.accept("_pid") || in_.accept("timeout")) {
        if (!owner_ && word == "_pid") {
            throw InputError(first.place, "'_pid' has a meaning inside a process only");
        }
        program_.reads_timeout |= word == "timeout";
        return Expr::of(word == "_pid" ? Expr::Kind::own_pid : Expr::Kind::timeout, {}, first.place);
    }
    if (in_.accept("_nr_pr")) {
        return Expr::of(Expr::Kind::process_count, {}, first.place);
    }
    if (in_.accept("_last")) {
        program_.reads_last_mover = true;
        return Expr::of(Expr::Kind::last_mover, {}, first.place);
    }
    if (word == "enabled" || word == "pc_value" || word == "get_priority") {
        return process_query();
    }
    if (in_.accept("np_")) {
        return not_of({.kind = Expr::Kind::any_at_prefix, .label = "progress", .place = first.place}, first.place);
    }
    if (word == "len" || word == "empty" || word == "nempty" || word == "full" || word == "nfull") {
        return channel_query();
    }
    if (word == "run") {
        throw InputError(first.place, "'run' stands alone, or alone on the right of an assignment");
    }
    if (const auto proctype = proctype_named(word); proctype && (find(word) == nullptr || in_.at("@", 1))) {
        return remote(*proctype);
    }
    if (constants_.contains(word)) {
        return Expr::of_number(constants_.at(in_.take().text), first.place);
    }
    if (!in_.at(Token::Kind::word)) {
        in_.expected("an expression");
    }
    return variable_or_poll();
}

Expr Parser::parenthesised() {
    const Place place = in_.take().place;
    ++brackets_;
    Expr inner = expression();
    std::vector<Expr> parts;
    if (in_.accept("->")) {
        parts = operands_of(std::move(inner));
        parts.push_back(expression());
    } else if (in_.at(":") && inner.kind == Expr::Kind::temporal && inner.modality == Modality::implication) {
        parts = std::move(inner.operands);
    } else {
        --brackets_;
        in_.expect(")");
        return inner;
    }
    in_.expect(":");
    parts.push_back(expression());
    --brackets_;
    in_.expect(")");
    return Expr::of_operation(Operator::if_then_else, std::move(parts), place);
}

Expr Parser::channel_query() {
    const Token word = in_.take();
    in_.expect("(");
    Expr channel = scalar(reference());
    require_channel(channel);
    in_.expect(")");
    const Expr::Kind kind = word.text == "len"
                                ? Expr::Kind::length
                                : (word.text.ends_with("full") ? Expr::Kind::is_full : Expr::Kind::is_empty);
    Expr query = Expr::of(kind, operands_of(std::move(channel)), word.place);
    return word.text.starts_with('n') ? not_of(std::move(query), word.place) : query;
}

/// `enabled(pid)`, `pc_value(pid)` or `get_priority(pid)`.
Expr Parser::process_query() {
    const Token word = in_.take();
    if (!in_.at("(")) {
        in_.expected("'('");
    }
    if (word.text == "enabled") {
        needs_buffers_ = word;
    }
    const Expr::Kind kind = word.text == "enabled"
                                ? Expr::Kind::enabled
                                : (word.text == "pc_value" ? Expr::Kind::pc_value : Expr::Kind::priority_of);
    return Expr::of(kind, operands_of(parenthesised()), word.place);
}

/// `P@label`, `P[pid]@label`, `P:x` or `P[pid]:x`.
Expr Parser::remote(ProctypeId proctype) {
    const Token name = in_.take();
    std::vector<Expr> operands;
    if (in_.accept("[")) {
        operands.push_back(expression());
        in_.expect("]");
    }
    const bool is_label = in_.accept("@");
    if (!is_label) {
        if (!in_.accept(":")) {
            in_.expected("'@' and a label");
        }
        const Scope& locals = owner_ == proctype ? scopes_[1] : remote_scopes_[proctype];
        if (!locals.contains(in_.peek().text)) {
            in_.expected(fmt::format("a variable that '{}' has declared", name.text));
        }
        operands.insert(operands.begin(), scalar(reference(&locals.at(in_.peek().text))));
    }
    Expr expr =
        Expr::of(is_label ? Expr::Kind::at_label : Expr::Kind::remote_variable, std::move(operands), name.place);
    expr.proctype = proctype;
    if (is_label) {
        expr.label = expect_name().text;
        program_.label_references.push_back(expr);
    }
    return expr;
}

Expr Parser::variable_or_poll() {
    Expr variable = scalar(reference());
    if (!(in_.at("?") || in_.at("??")) || !in_.at("[", 1)) {
        return variable;
    }
    require_channel(variable);
    const Token symbol = in_.take();
    in_.take();
    ++brackets_;
    std::vector<Expr> operands = message(true);
    --brackets_;
    in_.expect("]");
    operands.insert(operands.begin(), std::move(variable));
    Expr poll = Expr::of(Expr::Kind::poll, std::move(operands), symbol.place);
    poll.is_random = symbol.text == "??";
    return poll;
}

}  // namespace graft::promela
