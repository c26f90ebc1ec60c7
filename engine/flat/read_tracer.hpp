#pragma once

// A command's static sets name every element of an array that it indexes by a variable. In one state it uses only a few
// of them. The tracer finds those by running the command's plan one operation at a time.

#include "engine/flat/commands.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

class ReadTracer {
public:
    ReadTracer(const GuardedCommands& commands, Workspace& workspace) : source_(commands), workspace_(workspace) {}

    /// Adds enough fields that the command does the same in all regular graphs that agree with the present one on
    /// `reads`. Those that it writes are among them.
    void trace(const Command& command, IndexSet& reads);

    /// Grows by about one for each guard and operation.
    std::int64_t work = 0;

private:
    /// Whether a guard is false. Then one such guard's field is all that it adds.
    bool trace_guards(const Command& command, IndexSet& reads);
    // These are false if they meet something that they cannot follow.
    bool trace_plan(const Command& command, IndexSet& reads);
    bool trace_operation(const Op& op, IndexSet& reads);
    bool trace_effect(const Effect& effect, std::span<const Register> record, IndexSet& reads);
    bool trace_edge(Register source, LabelId label, IndexSet& reads);
    void trace_register(Register source, IndexSet& reads);
    void trace_term(TermId id, IndexSet& reads);

    const GuardedCommands& source_;
    Workspace& workspace_;
};

}  // namespace graft::engine
