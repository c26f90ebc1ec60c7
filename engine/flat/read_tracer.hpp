#pragma once

// A command's static sets name every element of an array that it indexes by a variable. In one state it uses only a few
// of them. The tracer finds those by running the command's plan one operation at a time.

#include "engine/flat/commands.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

class ReadTracer {
public:
    ReadTracer(const GuardedCommands& commands, Workspace& workspace)
        : source_(commands),
          workspace_(workspace),
          votes_(commands.fields.size()),
          is_ruled_out_(commands.commands.size()) {}

    /// Adds enough fields that the commands do the same in all regular graphs that agree with the present one on
    /// `reads`. Those that they write are among them.
    void trace(std::span<const CommandId> commands, IndexSet& reads);

    /// Grows by about one for each guard and operation.
    std::int64_t work = 0;

private:
    /// A guard that is false.
    struct Failure {
        CommandId command = 0;
        FieldId field = 0;
    };

    /// Adds the command to `passing_`, or its false guards to `failures_`, unless a known field rules it out.
    void sort_by_guards(CommandId id, const IndexSet& reads);
    /// Adds a false guard's field for each command. The field that rules out the most comes first, as a program
    /// counter does, so that few fields are needed and a decision tree starts with the best.
    void rule_out_failures(IndexSet& reads);
    // These are false if they meet something that they cannot follow.
    bool trace_plan(const Command& command, IndexSet& reads);
    bool trace_operation(const Op& op, IndexSet& reads);
    bool trace_effect(const Effect& effect, std::span<const Register> record, IndexSet& reads);
    bool trace_edge(Register source, LabelId label, IndexSet& reads);
    void trace_register(Register source, IndexSet& reads);
    void trace_term(TermId id, IndexSet& reads);

    const GuardedCommands& source_;
    Workspace& workspace_;
    std::vector<CommandId> passing_;
    std::vector<Failure> failures_;
    // All zero between calls.
    std::vector<std::uint32_t> votes_;        ///< Per field.
    std::vector<std::uint8_t> is_ruled_out_;  ///< Per command.
};

}  // namespace graft::engine
