#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "semantics/scoop/lowering/program_graph.hpp"

namespace graft::eiffel {

/// Edges of a flow graph that do not lead anywhere yet.
using Exit = std::pair<Node, const char*>;
using Exits = std::vector<Exit>;

/// The two ways out of a condition.
struct Fork {
    Exits yes;
    Exits no;

    Fork negated() && { return {std::move(no), std::move(yes)}; }
};

Exits merged(Exits first, const Exits& second);

/// The name of an error, and the code that EiffelBase gives its exception.
struct Failure {
    const char* kind;
    std::int64_t code;
};

namespace failure {
inline constexpr Failure precondition{"precondition", 3};
inline constexpr Failure postcondition{"postcondition", 4};
inline constexpr Failure division{"precondition", 5};
inline constexpr Failure invariant{"invariant", 6};
inline constexpr Failure check{"check", 7};
inline constexpr Failure inspect{"check", 9};
inline constexpr Failure variant{"check", 10};
inline constexpr Failure loop_invariant{"check", 11};
inline constexpr Failure developer{"exception", 24};
}  // namespace failure

/// Writes one routine's flow graph in the order of its text: each instruction is where the open exits lead.
class Flow {
public:
    Flow(ProgramGraph& program, Node routine) : program_(program), open_{{routine, "entry"}} {}

    Node emit(const char* type, const Place& place, Fields fields = {});
    /// Emits an instruction with a result, and returns that.
    Node yield(const char* type, const Place& place, Fields fields = {});
    /// Emits a branch and leaves no exit open.
    Fork branch(const char* type, const Place& place, Fields fields = {});
    /// Leads `exits` to a `Fail`. The open exits stay open.
    void fail(Exits exits, const Place& place, const Failure& failure, const std::string& text);
    /// Likewise to an `Unsupported`.
    void stop(Exits exits, const Place& place, const std::string& construct);
    /// An instruction to which no exit leads yet.
    Node add(const char* type, const Place& place, Fields fields = {});
    /// An exception in the instructions from here on goes to this `Rescue`, or without one to the caller.
    void cover(std::optional<Node> rescue) { rescue_ = rescue; }
    /// Closes and returns all exits that lead nowhere yet and are open, or belong to nodes from `first` on.
    Exits abandon(Node first);

    /// Leads the open exits back to an earlier instruction.
    void jump(Node instruction);
    void open(const Exits& exits) { open_ = merged(std::move(open_), exits); }
    Exits close() { return std::exchange(open_, {}); }
    /// Goes on where the condition holds, and returns the other exits.
    Exits follow(Fork fork);

private:
    ProgramGraph& program_;
    Exits open_;
    std::set<Exit> unlinked_;
    std::optional<Node> rescue_;
};

}  // namespace graft::eiffel
