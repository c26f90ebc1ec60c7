#pragma once

#include <string>
#include <utility>
#include <vector>

#include "semantics/scoop/lowering/program_graph.hpp"

namespace graft::eiffel {

/// Edges of a flow graph that do not lead anywhere yet.
using Exits = std::vector<std::pair<Node, const char*>>;

/// The two ways out of a condition.
struct Fork {
    Exits yes;
    Exits no;

    Fork negated() && { return {std::move(no), std::move(yes)}; }
};

Exits merged(Exits first, const Exits& second);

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
    void fail(Exits exits, const Place& place, const std::string& kind, const std::string& text);

    /// Leads the open exits back to an earlier instruction.
    void jump(Node instruction);
    void open(const Exits& exits) { open_ = merged(std::move(open_), exits); }
    Exits close() { return std::exchange(open_, {}); }
    /// Goes on where the condition holds, and returns the other exits.
    Exits follow(Fork fork);

private:
    ProgramGraph& program_;
    Exits open_;
};

}  // namespace graft::eiffel
