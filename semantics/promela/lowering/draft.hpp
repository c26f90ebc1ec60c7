#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "semantics/promela/automaton.hpp"
#include "semantics/promela/lowering/term.hpp"

namespace graft::promela {

/// A process in a rule.
struct Actor {
    ProctypeId proctype = 0;
    std::string node;
    PointId point = 0;
    bool is_alone = false;  ///< In the middle of an exclusive run.
};

struct Fault {
    bool is_assertion = false;
    std::string place;
    std::string message;

    auto operator<=>(const Fault&) const = default;
};

/// A field of one of the rule's nodes.
struct Location {
    std::string node;
    std::string field;
    std::string array;  ///< For a cell: nodes that agree in this are the same if their indices are.
    Term index;
    bool is_static = false;
};

/// A rule that is being written. Its effects all happen at once, so a later statement of the same rule reads what
/// earlier ones have written from here.
class Draft {
public:
    std::string fresh_name(std::string_view stem);
    void match(std::string clause) { clauses_.push_back({std::move(clause), {}}); }
    void require(const Term& condition);
    void change(std::string clause) { effects_.push_back(std::move(clause)); }
    /// A name for the value.
    Term let(const std::string& value);

    /// The node that `key` stands for, and whether it is still to be matched.
    std::pair<std::string, bool> node_for(const std::string& key, std::string_view stem);
    Term read(const Location& location);
    void write(const Location& location, const Term& value);
    /// Takes back what was written to a global variable with that field or type of cells.
    void discard_writes(const std::string& home);
    [[nodiscard]] bool has_written() const { return !writes_.empty() || !effects_.empty(); }

    /// The state picks one of so many nodes.
    void weigh(std::int64_t choices) { weight = std::min(weight, most_cells) * std::max<std::int64_t>(choices, 1); }
    /// The same for an element of an array. Indices that differ only by a constant make one choice.
    void weigh_index(const Term& index, std::int64_t cells);

    /// A copy without clauses, in which to write something for `forbid`.
    [[nodiscard]] Draft branch();
    /// What the branch has matched must not match.
    void forbid(const Draft& branch);
    /// Whether what one of the branches has matched does match.
    Term any_holds(const std::vector<Draft>& branches);

    [[nodiscard]] bool is_unconditional() const { return tests_.empty(); }
    /// The clauses that match, without the effects.
    [[nodiscard]] std::string guard() const;
    [[nodiscard]] std::string body() const;
    [[nodiscard]] std::size_t clauses() const { return clauses_.size() + writes_.size() + effects_.size(); }

    Actor mover;
    std::vector<Actor> resting;  ///< Those that have moved before it.
    std::optional<Fault> fault;

    std::vector<std::string> cast;   ///< For the label: the processes, each with the labels that it passes.
    std::vector<std::string> texts;  ///< For the label: the statements.
    std::string story;               ///< For traces: the documentation, a line for each statement.
    std::string output;              ///< A template.

    bool is_impossible = false;
    /// Among how many combinations of nodes the state decides.
    std::int64_t weight = 1;
    /// Changes that `read` does not see. A statement that depends on them sets `is_stale`.
    std::set<ChannelId> changed_channels;
    std::set<ProctypeId> started;
    bool is_stale = false;

private:
    struct Clause {
        std::string text;
        std::optional<Term> test;
    };
    struct Write {
        Location location;
        Term value;
    };

    /// Takes over the branch's names and staleness. The result is its condition, if it has only tests.
    std::optional<Term> absorb(const Draft& branch);

    std::vector<Clause> clauses_;
    std::set<std::string> tests_;        ///< The texts of the clauses that are tests.
    std::set<std::string> index_bases_;  ///< The indices that have been weighed, without their constant offsets.
    std::vector<Write> writes_;
    std::vector<std::string> effects_;
    std::map<std::string, std::string> nodes_;
    int names_ = 0;
};

}  // namespace graft::promela
