#include <set>
#include <utility>

#include "semantics/scoop/eiffel/parser.hpp"

namespace graft::eiffel {
namespace {

void parse_else(Tokens& tokens, Instruction& instruction) {
    instruction.has_else = tokens.accept("else");
    if (instruction.has_else) {
        instruction.body = parse_compound(tokens);
    }
}

void parse_conditional(Tokens& tokens, Instruction& instruction) {
    instruction.kind = Instruction::Kind::conditional;
    do {
        Alternative& alternative = instruction.alternatives.emplace_back();
        alternative.terms.push_back(parse_term(tokens));
        tokens.expect("then");
        alternative.body = parse_compound(tokens);
    } while (tokens.accept("elseif"));
    parse_else(tokens, instruction);
}

Term parse_choice(Tokens& tokens) {
    Term low = parse_term(tokens);
    if (!tokens.accept("..")) {
        return low;
    }
    Term range{Term::Kind::binary, low.place, ".."};
    range.operands.push_back(std::move(low));
    range.operands.push_back(parse_term(tokens));
    return range;
}

void parse_inspect(Tokens& tokens, Instruction& instruction) {
    instruction.kind = Instruction::Kind::inspect;
    instruction.terms.push_back(parse_term(tokens));
    while (tokens.accept("when")) {
        Alternative& alternative = instruction.alternatives.emplace_back();
        do {
            alternative.terms.push_back(parse_choice(tokens));
        } while (tokens.accept(","));
        tokens.expect("then");
        alternative.body = parse_compound(tokens);
    }
    parse_else(tokens, instruction);
}

void parse_check(Tokens& tokens, Instruction& instruction) {
    instruction.assertion = parse_assertion(tokens);
    const bool guards = tokens.accept("then");
    instruction.kind = guards ? Instruction::Kind::guarded : Instruction::Kind::check;
    if (guards) {
        instruction.body = parse_compound(tokens);
    }
}

void parse_variant(Tokens& tokens, Loop& loop) {
    if (!loop.variant && tokens.accept("variant")) {
        Assertion clauses = parse_assertion(tokens);
        if (clauses.size() != 1) {
            throw InputError(tokens.place(), "a variant is one integer expression");
        }
        loop.variant = std::move(clauses.front());
    }
}

void parse_loop(Tokens& tokens, Instruction& instruction) {
    instruction.kind = Instruction::Kind::loop;
    Loop& loop = instruction.loop.emplace_back(tokens.accept("across") ? parse_iteration(tokens) : Loop{});
    const std::size_t begin = tokens.position();
    if (tokens.accept("from")) {
        loop.from = parse_compound(tokens);
    }
    if (tokens.accept("invariant")) {
        loop.invariant = parse_assertion(tokens);
    }
    parse_variant(tokens, loop);
    if (!loop.across || tokens.at("until")) {
        tokens.expect("until");
        loop.until = parse_term(tokens);
    }
    tokens.expect("loop");
    instruction.body = parse_compound(tokens);
    parse_variant(tokens, loop);
    if (loop.across) {
        settle_cursor(tokens, begin, loop);
    }
}

void parse_separate(Tokens& tokens, Instruction& instruction) {
    instruction.kind = Instruction::Kind::separate;
    do {
        instruction.terms.push_back(parse_term(tokens));
        tokens.expect("as");
        instruction.names.push_back(tokens.name("a name for the object"));
    } while (tokens.accept(","));
    tokens.expect("do");
    instruction.body = parse_compound(tokens);
}

void parse_creation(Tokens& tokens, Instruction& instruction) {
    instruction.kind = Instruction::Kind::creation;
    Term creation = parse_creation_type(tokens);
    Term target{Term::Kind::name, tokens.place()};
    target.name = tokens.accept("result") ? "result" : tokens.name("the entity to create").text;
    parse_creation_call(tokens, creation);
    instruction.terms.push_back(std::move(target));
    instruction.terms.push_back(std::move(creation));
}

void parse_call_or_assignment(Tokens& tokens, Instruction& instruction) {
    instruction.terms.push_back(parse_chain(tokens));
    if (tokens.at(":=") || tokens.at("?=")) {
        instruction.kind = tokens.take().text == ":=" ? Instruction::Kind::assignment : Instruction::Kind::attempt;
        instruction.terms.push_back(parse_term(tokens));
    } else if (tokens.at("=")) {
        tokens.expected("':='");
    }
}

/// Debugging is off, as in a project that does not ask for it, so this is a conditional without parts.
void skip_debug(Tokens& tokens, Instruction& instruction) {
    instruction.kind = Instruction::Kind::conditional;
    if (tokens.at("(") && tokens.at(Token::Kind::string, 1)) {
        do {
            tokens.take();
            parse_term(tokens);
        } while (tokens.at(","));
        tokens.expect(")");
    }
    parse_compound(tokens);
}

/// Those that have a closing word.
bool parse_structured(Tokens& tokens, Instruction& instruction) {
    const char* closer = "end";
    if (tokens.accept("⟳")) {
        instruction.kind = Instruction::Kind::loop;
        instruction.loop.push_back(parse_symbolic_iteration(tokens));
        instruction.body = parse_compound(tokens);
        closer = "⟲";
    } else if (tokens.accept("if")) {
        parse_conditional(tokens, instruction);
    } else if (tokens.accept("inspect")) {
        parse_inspect(tokens, instruction);
    } else if (tokens.accept("check")) {
        parse_check(tokens, instruction);
    } else if (tokens.at("from") || tokens.at("across")) {
        parse_loop(tokens, instruction);
    } else if (tokens.accept("debug")) {
        skip_debug(tokens, instruction);
    } else if (tokens.accept("separate")) {
        parse_separate(tokens, instruction);
    } else {
        return false;
    }
    instruction.end = tokens.place();
    tokens.expect(closer);
    return true;
}

}  // namespace

Loop parse_iteration(Tokens& tokens) {
    Loop loop{.across = parse_term(tokens), .cursor_is_element = tokens.accept("is")};
    if (!loop.cursor_is_element) {
        tokens.expect("as");
    }
    loop.cursor = tokens.name("a name for the cursor");
    return loop;
}

Loop parse_symbolic_iteration(Tokens& tokens) {
    Loop loop{.cursor = tokens.name("a name for the element"), .cursor_is_element = true};
    tokens.expect(":");
    loop.across = parse_term(tokens);
    tokens.expect("¦");
    return loop;
}

/// Compilers differ on whether the name after `as` is a cursor or the element. A loop that uses the name other
/// than in `name.item` and the like means the element.
void settle_cursor(const Tokens& tokens, std::size_t begin, Loop& loop) {
    std::set<std::string> queries;
    for (std::size_t k = begin; k < tokens.position(); ++k) {
        if (tokens.token(k).is(loop.cursor.text) && !tokens.token(k - 1).is(".") && !tokens.token(k + 1).is(":")) {
            queries.insert(tokens.token(k + 1).is(".") ? tokens.token(k + 2).text : "");
        }
    }
    if (queries.erase("item") + queries.erase("key") + queries.erase("cursor_index") + queries.erase("target_index") >
        0) {
        queries.erase("is_first");
        queries.erase("is_last");
    }
    loop.cursor_is_element = loop.cursor_is_element || !queries.empty();
}

Compound parse_compound(Tokens& tokens) {
    const Nesting nesting = tokens.nest();
    Compound compound;
    while (true) {
        tokens.skip_semicolons();
        Instruction instruction{.place = tokens.place()};
        if (tokens.accept("retry")) {
            instruction.kind = Instruction::Kind::retry;
        } else if (tokens.at("create")) {
            parse_creation(tokens, instruction);
        } else if (!parse_structured(tokens, instruction)) {
            if (!at_term(tokens)) {
                return compound;
            }
            parse_call_or_assignment(tokens, instruction);
        }
        compound.push_back(std::move(instruction));
    }
}

}  // namespace graft::eiffel
