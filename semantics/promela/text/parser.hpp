// Recursive descent. Promela declares before use, so names are resolved on the way.

#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/parsing/cursor.hpp"
#include "semantics/promela/program.hpp"
#include "semantics/promela/text/lexer.hpp"

namespace graft::promela {

class Parser {
public:
    /// Reads the whole model. Like the other members, it throws `InputError`.
    explicit Parser(TokenCursor model);
    void add_atom(TokenCursor atom);
    Program finish() &&;

private:
    using Sequence = std::vector<Statement>;

    /// A type, a declared name, or a member of a record.
    struct Shape {
        std::string name;
        std::int64_t size = 0;  ///< Of an array; otherwise 0.
        std::vector<Shape> members;
        std::int64_t cells = 1;   ///< Of one element.
        std::int64_t weight = 1;  ///< The parts that a copy of this has.
        int depth = 0;
        Scalar type;
        std::vector<Expr> initial;
        std::optional<Channel> channel;
        bool is_hidden = false;
        VariableId variable = 0;
        Place place;
    };
    /// A variable, or a part of one.
    struct Reference {
        const Shape* shape = nullptr;
        std::vector<Expr> indices;
        bool is_whole_array = false;
        Place place;
    };
    struct Inline {
        std::vector<std::string> parameters;
        Tokens body;
    };
    using Scope = std::map<std::string, Shape>;

    // parse_units.cpp
    void name_proctypes();
    void declare_priorities();
    void unit();
    void proctype();
    /// Of `priority N`, or else 1.
    Expr optional_priority();
    void body(Proctype& proctype);
    void inline_definition();
    void claim();
    void monitor();
    /// From an opening brace to the one that closes it, both included.
    Tokens take_braces();
    void check_references() const;
    [[nodiscard]] std::optional<ProctypeId> proctype_named(const std::string& name) const;
    [[nodiscard]] std::set<std::string> labels_of(ProctypeId proctype) const;

    // parse_declarations.cpp
    [[nodiscard]] bool at_declaration() const;
    /// `steps` takes the assignments of a declaration that follows a statement.
    void declaration(Sequence* steps);
    void mtype_values();
    void record_type();
    std::size_t mtype_named(const std::string& name);
    Shape type();
    void spend(std::int64_t parts);
    Shape declarator(Shape shape);
    Channel channel_type();
    const Shape& declare(Shape shape);
    void add_variables(Shape& shape, std::string name, std::vector<std::int64_t> sizes, bool is_hidden = false);
    Statement late_declaration(Shape shape);
    void require_new(const std::string& name, const Place& place) const;
    std::int64_t constant(std::int64_t lowest, std::int64_t highest, std::string_view what);

    // parse_statements.cpp
    Sequence sequence();
    Sequence braces();
    void step(Sequence& into);
    void statement(Sequence& into);
    void unlabelled(Sequence& into);
    Statement options(Statement::Kind kind, std::string_view closer);
    Statement simple_statement();
    Statement starting_with_expression();
    Statement print();
    Statement run();
    Statement set_priority();

    // parse_expansions.cpp
    void for_loop(Sequence& into);
    void select(Sequence& into);
    Statement inline_call(std::optional<Expr> result);
    std::vector<Tokens> inline_arguments();

    // parse_expressions.cpp
    Expr expression();
    Expr binary(int loosest);
    Expr unary();
    Expr primary();
    Expr parenthesised();
    Expr channel_query();
    Expr process_query();
    Expr remote(ProctypeId proctype);
    Expr variable_or_poll();

    // parse_references.cpp
    [[nodiscard]] const Shape* find(const std::string& name) const;
    [[noreturn]] void refuse_name(const Token& name) const;
    Reference reference(const Shape* shape = nullptr);
    [[nodiscard]] static Expr scalar(const Reference& reference);
    void require_channel(const Expr& expr) const;
    /// Appends the reference's numbers: one, or all of a record or array.
    static void spread(const Reference& reference, std::vector<Expr>& into);
    void argument(std::vector<Expr>& into);
    /// `a, b` or `a(b)`.
    std::vector<Expr> message(bool is_received);
    void received_argument(std::vector<Expr>& into);
    const Token& expect_name() { return in_.expect(Token::Kind::word, "a name"); }
    /// Whether the next token, which could also start a statement, belongs to the one before.
    [[nodiscard]] bool goes_on() const { return !in_.peek().starts_line || brackets_ > 0 || in_formula_; }

    Program program_;
    TokenCursor in_;
    std::vector<Scope> scopes_{1};
    std::map<ProctypeId, Scope> remote_scopes_;
    std::map<std::string, Shape> records_;
    std::map<std::string, Inline> inlines_;
    std::map<std::string, std::int64_t> constants_;
    std::map<std::string, ProctypeId> proctype_ids_;
    std::vector<TokenCursor> claims_;

    std::optional<ProctypeId> owner_;
    bool in_claim_ = false;
    bool in_formula_ = false;
    bool in_monitor_ = false;
    std::optional<Token> needs_buffers_;  ///< A word that has no meaning in a model with rendezvous.
    bool has_had_statement_ = false;
    std::vector<std::string> open_inlines_;
    std::optional<Expr> inline_result_;
    std::size_t inline_calls_ = 0;
    std::size_t inlined_tokens_ = 0;
    std::int64_t declared_cells_ = 0;
    std::int64_t declared_parts_ = 0;
    std::int64_t active_processes_ = 0;
    int brackets_ = 0;
};

}  // namespace graft::promela
