// Writes statements and expressions into a draft. Where a statement can go several ways (another kind of channel,
// another partner, a fault), the translator is copied, and each copy ends in a draft of its own.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "semantics/promela/lowering/schema.hpp"

namespace graft::promela {

class Translator {
public:
    /// `outcomes` takes the finished drafts. The draft's mover is the process that evaluates, if it has a node.
    Translator(Schema& schema, Draft draft, std::vector<Draft>& outcomes, bool timeout = false)
        : schema_(schema), draft_(std::move(draft)), outcomes_(outcomes), timeout_(timeout) {}

    // statements.cpp
    /// The mover takes one move of its point.
    void take(const Move& move);
    /// The mover cannot take any.
    void block();
    /// The outcomes only say when the mover has an executable statement, or can be removed.
    void be_enabled();
    /// Goes on only where the mover's `provided` clause holds.
    void require_provided();
    /// Only matches the states where the expression is true.
    void test(const Expr& expr);

    // processes.cpp
    /// The mover, at its closing brace, is removed.
    void remove();
    /// The nodes of the start graph, for the globals and the processes.
    std::vector<std::string> start_nodes();

private:
    /// A channel that a statement has matched.
    struct Port {
        ChannelId kind = 0;
        Term id;
        std::string node;
    };

    [[nodiscard]] const Program& program() const { return schema_.program; }
    [[nodiscard]] const Point& point() const { return schema_.automata[draft_.mover.proctype][draft_.mover.point]; }
    [[nodiscard]] Estimator estimator() const;

    // statements.cpp
    /// With `is_guard_only`, the outcomes only say when the move is executable.
    void execute(const Move& move, bool is_guard_only);
    /// Branches that say when a move of the mover's point is executable.
    [[nodiscard]] std::vector<Draft> guards_of(const Move& move);
    void exclude(const Move& move);
    void require_determinism(const Move& move);
    /// Whether neither its `provided` clause nor a process of higher priority keeps the mover from moving.
    Term may_move();
    void record_mover();
    void tell(const Place& place, std::string text);
    void introduce(const std::vector<std::string>& labels);
    void print(const Statement& statement);
    void finish(const Move& move);
    void deliver();

    // expressions.cpp
    /// `when` is the condition under which C would evaluate the expression.
    Term value(const Expr& expr, const Term& when = Term::of_truth(true));
    Term operation(const Expr& expr, const Term& when);
    void require(const Expr& expr);
    void assign(const Expr& target, const Term& value, const Interval& range);
    /// Ends a copy of the draft in a fault where the condition holds, and goes on where it does not.
    void fail_if(const Term& condition, const Place& place, std::string message, bool is_assertion = false);
    /// Wherever the expression is evaluated.
    [[nodiscard]] Interval range_of(const Expr& expr) const;
    Term cell_index(const Expr& variable, const Term& when);
    Location locate(const Expr& variable, const Term& when);
    [[nodiscard]] static Location global(std::string field) { return {.node = "g", .field = std::move(field)}; }
    [[nodiscard]] Term own_pid() const;

    // other_processes.cpp
    Term remote(const Expr& expr, const Term& when);
    Term count_at(ProctypeId proctype, const Expr& query, const std::string& selection);
    /// Sums a value of `node` over the live processes of a proctype that pass the clauses.
    Term sum_over(ProctypeId proctype, const std::string& node, const std::string& clauses, const std::string& summand);
    /// The proctypes that the process with that pid may have.
    [[nodiscard]] std::vector<ProctypeId> proctypes_for(const Expr& pid) const;
    Term is_mover(const Term& pid) const;
    Term enabled(const Expr& query, const Term& pid, const Term& when);
    Term pc_value(const Expr& query, const Term& pid);
    void set_priority(const Statement& statement);

    // channels.cpp
    [[nodiscard]] bool is_fixed_channel(const Expr& variable) const;
    Term channel_id(const Expr& variable, const Term& when);
    Port open(const Expr& variable, ChannelId kind, const Term& id);
    Term query(const Expr& expr, const Term& when);
    /// For each field the value that it must have, if any.
    std::vector<std::optional<Term>> pattern_of(std::span<const Expr> arguments, const Term& when);
    void communicate(const Move& move, bool is_guard_only);
    [[nodiscard]] bool fits(const Statement& statement, ChannelId kind);
    std::vector<Term> message_of(const Statement& send, ChannelId kind);
    void send(const Statement& statement, const Port& port);
    void receive(const Statement& statement, const Port& port, bool is_guard_only);
    /// Shows a send or receive to the `trace` or `notrace` block.
    void observe(const Statement& statement, const Port& port, const std::vector<Term>& message);
    void store_message(const Statement& receive, ChannelId kind, const std::vector<Term>& message);
    void offer_rendezvous(const Move& move, const Port& port, bool is_guard_only);
    void meet(const Statement& send, const Actor& partner, const Move& move, const Port& port,
              const std::vector<Term>& message, bool is_guard_only);
    void require_acceptance(const Statement& receive, const Port& port, const std::vector<Term>& message);

    // processes.cpp
    /// Adds the initial values to `newborn_`. `last_channel` counts on.
    void initialise(const std::vector<VariableId>& variables, Term& last_channel);
    Term read_newborn(const Expr& variable, const Term& when);
    void run(const Statement& statement);
    /// Only the process with the highest pid can be removed.
    void require_youngest();
    void fill(const std::string& node, const Valuation& values);
    void clear(const std::string& node, const std::vector<VariableId>& variables);
    [[nodiscard]] std::vector<std::string> process_nodes(const std::string& node, ProctypeId proctype, const Term& rank,
                                                         const Term& pid, int pc, const Valuation& values) const;

    Schema& schema_;
    Draft draft_;
    std::vector<Draft>& outcomes_;
    bool timeout_;
    std::set<ProctypeId> asked_;  ///< Those whose guards are being written for an `enabled`.
    /// While initial values are evaluated: the variables that have no node yet, and the pid of their process.
    Valuation newborn_;
    std::optional<std::pair<ProctypeId, Term>> newborn_pid_;
};

/// Text that stands for itself in a rule's label or output.
std::string template_text(std::string_view text);

}  // namespace graft::promela
