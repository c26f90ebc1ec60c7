#include "rules/text/parser.hpp"
#include "rules/text/words.hpp"

namespace graft::text {
namespace {

Term parse_argument(Cursor& in) {
    if (!in.at("out") || !in.at_name(NameUse::variable, 1)) {
        return parse_expression(in);
    }
    in.take();
    Term argument = parse_name(in, "a variable", NameUse::variable);
    argument.kind = Term::Kind::out;
    return argument;
}

StatementSyntax parse_call(Cursor& in) {
    StatementSyntax call{.kind = Statement::Kind::call};
    if (in.accept("merged")) {
        call.steps = Statement::Steps::merged;
    } else if (in.accept("unmerged")) {
        call.steps = Statement::Steps::unmerged;
    }
    call.place = in.place();
    call.callee = in.name("a statement", NameUse::action);
    if (in.accept_on_line("(")) {
        in.list([&] { call.arguments.push_back(parse_argument(in)); }, ")");
    }
    return call;
}

/// In the head of `if`, `while` or `until`, the brace after `any` opens the body unless another follows the group.
bool at_group_members(const Cursor& in, bool is_condition) {
    if (!in.continues("{")) {
        return false;
    }
    std::size_t end = 1;
    while (is_condition && !in.at("}", end) && !in.at("{", end) && !in.at(Token::Kind::end, end)) {
        ++end;
    }
    return !is_condition || (in.at("}", end) && (in.continues("{", end + 1) || in.continues("then", end + 1) ||
                                                 in.continues("do", end + 1) || in.continues("or", end + 1)));
}

StatementSyntax parse_statement(Cursor& in, bool is_condition);

StatementSyntax parse_choice(Cursor& in, bool is_condition) {
    StatementSyntax choice{.kind = Statement::Kind::choice, .place = in.place()};
    do {
        choice.children.push_back(parse_statement(in, is_condition));
    } while (in.accept("or"));
    if (choice.children.size() == 1) {
        return std::move(choice.children.front());
    }
    return choice;
}

StatementSyntax parse_compound(Cursor& in, Statement::Kind kind) {
    StatementSyntax statement{.kind = kind, .place = in.place()};
    in.take();
    if (kind == Statement::Kind::if_else || kind == Statement::Kind::while_do || kind == Statement::Kind::until_do) {
        statement.children.push_back(parse_choice(in, true));
        in.accept(kind == Statement::Kind::if_else ? "then" : "do");
    }
    statement.children.push_back(parse_statements(in));
    if (kind == Statement::Kind::if_else || kind == Statement::Kind::try_else) {
        statement.children.push_back(in.accept("else") ? parse_statement(in, false) : StatementSyntax{});
    }
    return statement;
}

StatementSyntax parse_statement(Cursor& in, bool is_condition) {
    if (in.at("{")) {
        return parse_statements(in);
    }
    const Nesting nesting = in.nest();
    StatementSyntax statement{.place = in.place()};
    if (const auto kind = compound_words.meaning(in.peek().text); kind && in.at(Token::Kind::word)) {
        return parse_compound(in, *kind);
    }
    if (in.accept("any")) {
        statement.kind = Statement::Kind::group;
        statement.is_default_group = !at_group_members(in, is_condition);
        if (!statement.is_default_group) {
            in.block([&] { statement.children.push_back(parse_call(in)); }, ",");
        }
    } else if (in.accept("halt")) {
        statement.kind = Statement::Kind::halt;
    } else if (!in.accept("skip")) {
        return parse_call(in);
    }
    return statement;
}

}  // namespace

StatementSyntax parse_control_statement(Cursor& in) {
    return parse_choice(in, false);
}

StatementSyntax parse_statements(Cursor& in) {
    StatementSyntax sequence{.place = in.place()};
    in.block([&] { sequence.children.push_back(parse_choice(in, false)); });
    if (sequence.children.size() == 1) {
        return std::move(sequence.children.front());
    }
    return sequence;
}

}  // namespace graft::text
