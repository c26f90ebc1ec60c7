#include "semantics/pi/text/process_reader.hpp"

#include <fmt/core.h>

#include <array>
#include <iterator>

#include "base/parsing/scanner.hpp"

namespace graft::pi {
namespace {

/// More than in other languages, since a choice after a prefix nests.
constexpr int deepest_process = 1000;
constexpr std::size_t most_name_uses = 1'000'000;

template <class Item>
void append(std::vector<Item>& items, std::vector<Item>& more) {
    items.insert(items.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

bool starts_prefix(const TokenCursor& tokens) {
    return at_name(tokens) || tokens.at("_t") || tokens.at("[");
}

}  // namespace

TokenCursor tokens_of(const SourceFile& source) {
    constexpr std::array<std::string_view, 6> fixed_words{"AGENT", "LIST", "TEST", "WITH", "_t", "0"};
    TextScanner in(source.text(), source.place(1, 1));
    while (in.skip_to_token() && (in.tokens().empty() || in.tokens().back().kind != Token::Kind::invalid)) {
        if (in.at("(*")) {
            if (!in.take_comment("*)")) {
                in.add(Token::Kind::invalid, "this comment is never closed with *)");
            }
        } else if (const std::string_view word = in.take_while(is_word_byte); !word.empty()) {
            if (std::ranges::count(fixed_words, word) != 0) {
                in.add(Token::Kind::symbol);
            } else if (word.front() == '_' || is_decimal_digit(word.front())) {
                in.add(Token::Kind::invalid,
                       fmt::format("'{}' is no name: a name starts with a letter, and tau is _t", word));
            } else {
                in.add(Token::Kind::word);
            }
        } else if (in.take_one_of({":=", ";;"}) || in.take_character().find_first_of("()[]<>,.;|+!^=#") == 0) {
            in.add(Token::Kind::symbol);
        } else {
            in.add(Token::Kind::invalid, fmt::format("'{}' has no meaning outside a comment", in.written()));
        }
    }
    return {std::move(in.tokens()), source.place(1, 1)};
}

void ProcessReader::read_list(const Token& name) {
    std::vector<std::string> members;
    for (const Token& member : names()) {
        members.emplace_back(member.written);
    }
    lists_.emplace(name.written, std::move(members));
}

Agent ProcessReader::read_agent(const Token& name) {
    Agent agent{.place = name.place};
    agent_ = name.written;
    tokens_.expect("(");
    for (const Token& parameter : names_up_to(")")) {
        if (!bound_[parameter.written].empty()) {
            throw InputError(parameter.place,
                             fmt::format("{} has the parameter '{}' twice", name.written, parameter.written));
        }
        agent.parameters.push_back(bind(parameter));
    }
    tokens_.expect(":=");
    agent.body = closed(parallel(unary()));
    unbind(0);
    agent_ = {};
    return agent;
}

Process ProcessReader::read_subject() {
    return closed(parallel(unary()));
}

Process ProcessReader::subject_calling(const std::string& agent) {
    std::vector<Slot> arguments;
    for (const Slot parameter : program_.agents.at(agent).parameters) {
        const std::string spelling = program_.spellings[parameter];
        arguments.push_back(meaning({.written = spelling}));
    }
    return {.parts = {terms_.call(agent, std::move(arguments), program_.agents.at(agent).place)}};
}

ProcessReader::Operand ProcessReader::parallel(Operand first) {
    if (!tokens_.at("|")) {
        return first;
    }
    Process all = closed(std::move(first));
    while (tokens_.accept("|")) {
        Process next = closed(unary());
        append(all.restricted, next.restricted);
        append(all.parts, next.parts);
    }
    return {.process = std::move(all)};
}

ProcessReader::Operand ProcessReader::unary() {
    if (starts_prefix(tokens_)) {
        return prefixed();
    }
    const Nesting nesting = tokens_.nest(deepest_process);
    Operand operand;
    if (tokens_.accept("0")) {
        operand.sum.emplace();
    } else if (tokens_.accept("!")) {
        if (Process body = closed(unary()); !body.parts.empty()) {
            operand.process.parts = {closed(Term{.kind = Term::Kind::replication, .body = std::move(body)})};
        }
    } else if (tokens_.accept("^")) {
        operand = restriction();
    } else if (tokens_.accept("(")) {
        operand = bracketed();
    } else if (at_definition(tokens_)) {
        operand = call();
    } else {
        tokens_.expected("a process");
    }
    return operand;
}

ProcessReader::Operand ProcessReader::restriction() {
    const std::size_t outer = scope_.size();
    Process process;
    for (const Token& name : names()) {
        process.restricted.push_back(bind(name));
    }
    tokens_.accept(".");
    Process inner = closed(unary());
    unbind(outer);
    append(process.restricted, inner.restricted);
    process.parts = std::move(inner.parts);
    return {.process = std::move(process)};
}

ProcessReader::Operand ProcessReader::call() {
    const Token agent = tokens_.take();
    std::vector<Slot> arguments;
    if (tokens_.at("(") || tokens_.at("[")) {
        for (const Token& name : names_up_to(tokens_.take().text == "(" ? ")" : "]")) {
            arguments.push_back(meaning(name));
        }
    }
    calls_.push_back({agent, arguments.size(), agent_, guards_ != 0});
    return {.process = {.parts = {terms_.call(std::string(agent.written), std::move(arguments), agent.place)}}};
}

/// A sum of many operands has as many brackets, so those that follow `(` or `+` take no stack.
ProcessReader::Operand ProcessReader::bracketed() {
    struct Bracket {
        Place operand;
        std::optional<Sum> left;
    };
    std::vector<Bracket> open{{tokens_.place()}};
    while (true) {
        while (tokens_.accept("(")) {
            open.push_back({tokens_.place()});
        }
        Operand operand = parallel(unary());
        while (open.back().left || !tokens_.accept("+")) {
            if (std::optional<Sum>& left = open.back().left) {
                left->splice(left->end(), summand(std::move(operand), open.back().operand));
                operand = {.sum = std::move(left)};
            }
            expect_closer(tokens_, ")");
            open.pop_back();
            if (open.empty()) {
                return operand;
            }
            operand = parallel(std::move(operand));
        }
        open.back() = {tokens_.place(), summand(std::move(operand), open.back().operand)};
    }
}

ProcessReader::Sum ProcessReader::summand(Operand operand, const Place& first) {
    if (!operand.sum) {
        throw InputError(first, "an operand of + must be 0, a prefixed process or a sum; not a call, |, ^ or !");
    }
    return std::move(*operand.sum);
}

/// A run of prefixes takes no stack, however long it is.
ProcessReader::Operand ProcessReader::prefixed() {
    const std::size_t outer = scope_.size();
    std::vector<Branch> chain;
    bool goes_on = false;
    do {
        read_prefix(chain);
        goes_on = tokens_.accept(".");
    } while (goes_on && starts_prefix(tokens_));
    if (goes_on) {
        ++guards_;
        chain.back().then = closed(unary());
        --guards_;
    }
    unbind(outer);
    while (true) {
        Operand last{.sum = Sum()};
        last.sum->push_back(std::move(chain.back()));
        chain.pop_back();
        if (chain.empty()) {
            return last;
        }
        chain.back().then.parts = closed(std::move(last)).parts;
    }
}

void ProcessReader::read_prefix(std::vector<Branch>& chain) {
    std::vector<NameTest> tests;
    while (tokens_.accept("[")) {
        NameTest& test = tests.emplace_back();
        test.left = meaning(name());
        if (!tokens_.at("=") && !tokens_.at("#")) {
            tokens_.expected("'=' or '#'");
        }
        test.is_match = tokens_.take().text == "=";
        test.right = meaning(name());
        tokens_.expect("]");
    }
    if (!starts_prefix(tokens_)) {
        tokens_.expected("a prefix", "; a match guards a prefix, and no other process");
    }
    const std::size_t first = chain.size();
    if (tokens_.accept("_t")) {
        chain.push_back({.tests = std::move(tests)});
        return;
    }

    Slot channel = meaning(tokens_.take());
    if (!tokens_.at("(") && !tokens_.at("<")) {
        tokens_.expected("'(' or '<' after a channel");
    }
    const bool is_input = tokens_.take().text == "(";
    const Branch::Kind kind = is_input ? Branch::Kind::input : Branch::Kind::output;
    const std::vector<Token> objects = names_up_to(is_input ? ")" : ">");
    if (objects.size() != 1) {  // They go over a private link.
        const Slot link = declare("w");
        if (!is_input) {
            chain.push_back({.then = {.restricted = {link}}});
        }
        chain.push_back({kind, std::exchange(channel, link), link});
    }
    for (const Token& object : objects) {
        chain.push_back({kind, channel, is_input ? bind(object) : meaning(object)});
    }
    chain[first].tests = std::move(tests);
}

Process ProcessReader::closed(Operand operand) {
    if (operand.sum && !operand.sum->empty()) {
        return {.parts = {closed(Term{
                    .branches = {std::move_iterator(operand.sum->begin()), std::move_iterator(operand.sum->end())}})}};
    }
    return std::move(operand.process);
}

Part ProcessReader::closed(Term term) {
    check_size();
    term.place = tokens_.previous().place;
    return terms_.close(std::move(term));
}

const Token& ProcessReader::name() {
    if (!at_name(tokens_)) {
        tokens_.expected("a name");
    }
    return tokens_.take();
}

std::vector<Token> ProcessReader::names() {
    std::vector<Token> found;
    do {
        if (!at_definition(tokens_)) {
            found.push_back(name());
            continue;
        }
        const auto list = lists_.find(tokens_.peek().text);
        if (list == lists_.end()) {
            throw InputError(
                tokens_.place(),
                fmt::format("there is no LIST {} before this; a name starts with a small letter", tokens_.peek().text));
        }
        spliced_ += list->second.size();
        check_size();
        const Place& place = tokens_.take().place;
        for (const std::string& member : list->second) {
            found.push_back({.written = member, .place = place});
        }
    } while (tokens_.accept(","));
    return found;
}

std::vector<Token> ProcessReader::names_up_to(std::string_view closer) {
    std::vector<Token> found = tokens_.at(closer) ? std::vector<Token>() : names();
    tokens_.expect(closer);
    return found;
}

Slot ProcessReader::declare(std::string_view spelling) {
    program_.spellings.emplace_back(spelling);
    return static_cast<Slot>(program_.spellings.size() - 1);
}

Slot ProcessReader::bind(const Token& name) {
    scope_.push_back(name.written);
    return bound_[name.written].emplace_back(declare(name.written));
}

void ProcessReader::unbind(std::size_t scope_size) {
    for (; scope_.size() > scope_size; scope_.pop_back()) {
        bound_[scope_.back()].pop_back();
    }
    if (scope_.empty()) {  // Its keys point into the text, which may be the next to go.
        bound_.clear();
    }
}

Slot ProcessReader::meaning(const Token& name) {
    if (const auto binders = bound_.find(name.written); binders != bound_.end() && !binders->second.empty()) {
        return binders->second.back();
    }
    if (!agent_.empty()) {
        throw InputError(name.place,
                         fmt::format("'{}' is free in {}, but is not among its parameters", name.written, agent_));
    }
    const auto [place, is_new] = free_.try_emplace(std::string(name.written));
    if (is_new) {
        place->second = declare(name.written);
    }
    return place->second;
}

void ProcessReader::check_size() const {
    if (terms_.size() + spliced_ > most_name_uses) {
        throw InputError(tokens_.place(),
                         fmt::format("the text is too large: with its lists and shorthand expanded, names are used or "
                                     "handed on more than {} times",
                                     most_name_uses));
    }
}

}  // namespace graft::pi
