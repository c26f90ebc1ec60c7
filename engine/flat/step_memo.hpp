#pragma once

// Remembers the steps of a flat graph by the fields that they read, as LTSmin's `pins2pins-cache` does.
//
// The commands are split into groups, one for each program counter. Each group has a decision tree. A path through it
// reads fields until it knows all that the group's remaining commands can read or write. Its leaf has the group's
// steps, as the bits that each flips in the state vector. If every group has a leaf, the state needs no matching and
// no rewriting. Otherwise the stepper expands it, and the trees learn from the result. The steps and their order are
// the same either way.

#include <mutex>

#include "engine/flat/commands.hpp"
#include "engine/flat/work_account.hpp"
#include "engine/step/stepper.hpp"

namespace graft::engine {

/// The commands of the control program's first position and of the error rules.
struct CommandGroups {
    struct Member {
        std::uint32_t call = 0;
        std::uint32_t rule_code = 0;
        CommandId command = 0;
        std::uint32_t group = 0;
        bool starts_transaction = false;  ///< What follows it can read any field.
    };

    GuardedCommands source;
    std::vector<Member> members;  ///< The steps in the order of their events, and then the error rules.
    std::size_t steps = 0;
    std::vector<std::vector<std::uint32_t>> groups;
};

/// Works the groups out when the first thread asks for them, which a short search never does.
class SharedCommandGroups {
public:
    explicit SharedCommandGroups(const Program& program) : program_(program) {}

    /// Null if the commands do not tell all that decides a state's steps.
    const CommandGroups* get();

private:
    const Program& program_;
    std::once_flag once_;
    std::optional<CommandGroups> groups_;
};

/// One thread's trees.
class StepMemo final : SuccessorSink {
public:
    /// The stepper's graph must be flat.
    StepMemo(SharedCommandGroups& shared, Stepper& stepper);

    /// Does what `Stepper::expand` does without details.
    void expand(SuccessorSink& sink);
    /// How many states it has expanded without the stepper.
    [[nodiscard]] std::uint64_t hits() const { return hits_; }

private:
    /// A place in `nodes_`, or with `leaf_bit` in `steps_`.
    using Link = std::uint32_t;
    static constexpr Link unknown = 0;
    static constexpr Link leaf_bit = 1U << 31U;
    static constexpr Link no_steps = leaf_bit;
    static constexpr Link needs_stepper = leaf_bit + 1;

    /// The steps of a leaf follow each other.
    struct Step {
        std::uint32_t member = 0;
        ActionId action = 0;
        std::uint32_t first_change = 0;
        std::uint32_t changes = 0;
        bool is_last = false;
    };

    [[nodiscard]] bool is_applicable();
    [[nodiscard]] std::uint64_t code_of(FieldId field) const;
    /// Fills `found_` and `missed_`. False if some group needs the stepper whatever is learnt.
    bool look_up();
    void replay(SuccessorSink& sink);
    bool accept(const Successor& successor) override;
    void learn(std::uint32_t group);
    [[nodiscard]] std::optional<FieldId> next_field();
    /// Makes sure that the link at that place leads to a node with a branch for the code, and gives the branch's place.
    std::size_t branch(std::size_t place, FieldId field, std::uint64_t code);
    Link add_leaf(std::uint32_t group);

    SharedCommandGroups& shared_;
    const CommandGroups* groups_ = nullptr;
    Stepper& stepper_;
    const WorkGraph& graph_;
    StateVector& vector_;
    std::uint64_t states_before_start_;
    WorkAccount account_;
    std::uint64_t hits_ = 0;

    /// First each group's root link. A node is its field, its number of branches, and a link for each code below that.
    std::vector<std::uint32_t> nodes_;
    std::vector<Step> steps_;
    std::vector<StateVector::Change> changes_;

    // Of the state under way.
    std::int64_t work_ = 0;
    Stack<std::uint64_t> found_;  ///< A step's member, above its place in `steps_`.
    std::vector<std::uint32_t> missed_;
    std::vector<std::uint64_t> key_;
    SuccessorSink* sink_ = nullptr;
    bool is_learnable_ = false;
    std::vector<Step> seen_steps_;
    std::vector<StateVector::Change> seen_changes_;
    std::vector<std::uint32_t> candidates_;
    FieldSet known_fields_;
};

}  // namespace graft::engine
