#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/parsing/cursor.hpp"
#include "base/source.hpp"
#include "semantics/pi/program.hpp"

namespace graft::pi {

/// Enters terms into a program, each once.
class TermTable {
public:
    explicit TermTable(Program& program) : program_(program) {}

    /// Closes a sum or a replication whose slots are still the program's.
    Part close(Term term);
    Part call(std::string agent, std::vector<Slot> arguments, const Place& place);

    /// How many times a name has been used or handed on.
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    TermId intern(Term term, std::vector<std::size_t> shape);

    Program& program_;
    std::map<std::pair<std::string, std::vector<std::size_t>>, TermId> known_;
    std::size_t size_ = 0;
};

/// Names and definitions are words. The source must outlive the tokens.
TokenCursor tokens_of(const SourceFile& source);

/// A name starts with a small letter, and a definition with a capital.
inline bool at_name(const TokenCursor& in) {
    return in.at(Token::Kind::word) && in.peek().text.front() >= 'a';
}
inline bool at_definition(const TokenCursor& in) {
    return in.at(Token::Kind::word) && !at_name(in);
}

/// Expects a symbol that ends a process.
inline void expect_closer(TokenCursor& in, std::string_view symbol) {
    in.expect(symbol,
              in.at("+") ? "; a sum has exactly two operands and its own parentheses, as in ((P + Q) + R)" : "");
}

/// Reads processes into a program, and expands the shorthand. Everything here throws `InputError`.
class ProcessReader {
public:
    struct Call {
        Token agent;
        std::size_t arguments = 0;
        std::string_view caller;  ///< Empty outside agents.
        bool is_guarded = false;
    };

    ProcessReader(Program& program, TokenCursor& tokens) : program_(program), tokens_(tokens), terms_(program) {}

    /// The names after `LIST name :=`.
    void read_list(const Token& name);
    /// All after `AGENT name`, up to the semicolon.
    Agent read_agent(const Token& name);
    /// Its free names are shared with the others that are read so.
    Process read_subject();
    /// A call of the agent with its parameters as free names.
    Process subject_calling(const std::string& agent);

    /// The calls read since the last time, which are still to be checked.
    std::vector<Call> take_calls() { return std::exchange(calls_, {}); }

private:
    using Sum = std::list<Branch>;
    /// A sum stays open, as it may turn out to be the operand of another.
    struct Operand {
        std::optional<Sum> sum;
        Process process;
    };

    Operand parallel(Operand first);
    Operand unary();
    Operand restriction();
    Operand call();
    Operand bracketed();
    Operand prefixed();
    void read_prefix(std::vector<Branch>& chain);
    static Sum summand(Operand operand, const Place& first);
    Process closed(Operand operand);
    Part closed(Term term);

    const Token& name();
    std::vector<Token> names();
    std::vector<Token> names_up_to(std::string_view closer);
    Slot declare(std::string_view spelling);
    Slot bind(const Token& name);
    void unbind(std::size_t scope_size);
    Slot meaning(const Token& name);
    void check_size() const;

    Program& program_;
    TokenCursor& tokens_;
    TermTable terms_;
    std::map<std::string, std::vector<std::string>, std::less<>> lists_;
    std::map<std::string, Slot, std::less<>> free_;
    std::map<std::string_view, std::vector<Slot>> bound_;
    std::vector<std::string_view> scope_;
    std::vector<Call> calls_;
    std::string_view agent_;
    std::size_t guards_ = 0;
    std::size_t spliced_ = 0;
};

}  // namespace graft::pi
