#pragma once

// Remembers the steps of a flat graph by the fields that they read, as LTSmin's `pins2pins-cache` does.
//
// The commands are split into groups, one for each program counter. Each group has a decision tree. A path through it
// has the fields that the group's commands used in some state, with the recipes that they started there. Its leaf has
// the group's steps, as the bits that each flips in the state vector. If every group has a leaf, the state needs no
// matching and no rewriting. Otherwise the stepper expands it, and the trees learn from the result. The steps and their
// order are the same either way.

#include <atomic>
#include <mutex>

#include "engine/flat/read_tracer.hpp"
#include "engine/flat/reduction/transitions.hpp"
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
        bool is_opaque = false;  ///< It starts a transaction, and the commands that can follow are not known.
        std::vector<CommandId> later_commands;
    };

    struct InnerValues {
        CellId cell = 0;
        std::vector<Word> values;  ///< Sorted.
    };

    GuardedCommands source;
    std::vector<Member> members;  ///< The steps in the order of their events, and then the error rules.
    std::size_t steps = 0;
    std::vector<std::vector<CommandId>> groups;
    /// The later commands are known only where no cell has an inner value. A run that has been through an irregular
    /// graph could leave one behind.
    std::vector<InnerValues> inner_values;
};

/// Works the groups out when the first thread asks for them, which a short search never does.
class SharedCommandGroups {
public:
    /// A caller that has the program's transitions saves the work of finding them.
    explicit SharedCommandGroups(const Program& program, const FlatTransitions* transitions = nullptr)
        : program_(program), transitions_(transitions) {}

    /// Null if the commands do not tell all that decides a state's steps.
    const CommandGroups* get();
    /// Whether some thread has called `get`, so that it costs nothing more.
    [[nodiscard]] bool is_known() const { return is_known_.load(std::memory_order_relaxed); }

private:
    const Program& program_;
    const FlatTransitions* transitions_;
    std::once_flag once_;
    std::atomic<bool> is_known_ = false;
    std::optional<CommandGroups> groups_;
};

/// One thread's trees.
class StepMemo final : SuccessorSink {
public:
    /// Stands in for `Stepper::expand`, and may change the steps. If that takes further fields, it adds them to the set
    /// before it reports the step.
    using Teacher = std::function<void(SuccessorSink&, const Stepper::Mode&, IndexSet& reads)>;

    /// The stepper's graph must be flat.
    StepMemo(SharedCommandGroups& shared, Stepper& stepper, Teacher teacher = {});

    /// Does what `Stepper::expand` does without details.
    void expand(SuccessorSink& sink) { find() ? replay(sink) : stepper_.expand(sink, {}); }

    /// Whether it has all steps of the state that the stepper has loaded. Then there is a step, and no error.
    bool find();
    // After that.
    [[nodiscard]] std::size_t size() const { return found_.size(); }
    [[nodiscard]] std::uint32_t rule_code(std::size_t index) const {
        return groups_->members[found_[index] >> 32U].rule_code;
    }
    /// Drops the other steps. Those of one rule code must stay together.
    void keep(std::span<const std::uint32_t> ascending_indices);
    void replay(SuccessorSink& sink);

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
        std::uint16_t work = 0;  ///< That the stepper would have.
        bool is_last = false;
        bool has_sibling = false;  ///< The next step is another end of the same recipe.
    };
    /// An event of the state that is being learnt.
    struct Lesson {
        std::uint32_t member = 0;
        std::size_t first_step = 0;
        std::size_t steps = 0;
        std::size_t reads_end = 0;  ///< In `seen_reads_`.
    };

    [[nodiscard]] bool is_applicable();
    [[nodiscard]] bool has_inner_value() const;
    [[nodiscard]] std::uint64_t code_of(FieldId field) const;
    /// Fills `found_` and `missed_`. False if some group needs the stepper whatever is learnt.
    bool look_up();
    /// Replays the steps of one recipe from `first` on, and returns the place of the last. Null if the sink is done.
    const std::uint64_t* replay_siblings(const std::uint64_t* first, SuccessorSink& sink);

    /// False if the state has something that the trees cannot hold.
    bool observe_expansion();
    void see_application(const Event& event, const ControlState& source, const ControlState& target);
    void end_lesson();
    bool accept(const Successor& successor) override;
    void learn(std::uint32_t group);
    /// Makes sure that the link at that place leads to a node with a branch for the code, and gives the branch's place.
    std::size_t branch(std::size_t place, FieldId field, std::uint64_t code);
    Link add_leaf(std::uint32_t group);

    SharedCommandGroups& shared_;
    const CommandGroups* groups_ = nullptr;
    Stepper& stepper_;
    Teacher teacher_;
    const WorkGraph& graph_;
    StateVector& vector_;
    std::optional<ReadTracer> tracer_;
    std::uint64_t states_before_start_;
    WorkAccount account_;
    std::uint64_t hits_ = 0;

    /// First each group's root link. A node is its field, its number of branches, and a link for each code below that.
    std::vector<std::uint32_t> nodes_;
    std::vector<Step> steps_;
    std::vector<StateVector::Change> changes_;

    // Of the state under way.
    std::int64_t work_ = 0;
    std::int64_t saved_ = 0;
    Stack<std::uint64_t> found_;  ///< A step's member, above its place in `steps_`.
    std::vector<std::uint32_t> missed_;
    std::vector<std::uint64_t> key_;
    std::vector<std::string> sibling_keys_;
    bool is_learnable_ = false;
    std::uint32_t applications_ = 0;  ///< Since the last step.
    std::vector<Lesson> lessons_;
    std::vector<Step> seen_steps_;
    std::vector<StateVector::Change> seen_changes_;
    std::vector<FieldId> seen_reads_;
    IndexSet reads_;
};

}  // namespace graft::engine
