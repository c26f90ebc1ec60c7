#pragma once

// Takes the steps that need no stored state.
//
// A *group* is the transitions at one point of a program counter, or one transition that has no point. In a state where
// its enabled members are invisible and conflict with nothing outside it, and where no step from outside can enable
// another member, it is a stubborn set whatever the other processes do. Its steps are then fused with the step before
// (they are Lipton's left movers). That is decided from tables, so it costs far less than a search for a stubborn set.

#include "engine/flat/reduction/dependence.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

/// What the threads share.
struct TransitionGroups {
    static constexpr std::uint32_t none = ~0U;

    /// A program counter, or a group that has no point.
    struct Process {
        std::optional<CellId> counter;
        Word lowest = 0;
        std::vector<std::uint32_t> groups;  ///< Per value from the lowest.
    };

    explicit TransitionGroups(const FlatTransitions& transitions);

    std::vector<std::vector<TransitionId>> members;
    std::vector<Process> processes;
    std::vector<std::uint32_t> group_of;    ///< Per listed transition.
    std::vector<std::uint32_t> process_of;  ///< Per group.
};

/// One thread's tables. They are filled on demand.
class PrivacyTables {
public:
    struct Member {
        const FlatTransition* transition = nullptr;
        bool is_private = false;           ///< Exact, invisible, and in no conflict outside the group.
        bool has_own_tests = false;        ///< Nothing outside writes what it tests beside its guards.
        std::vector<Guard> own_guards;     ///< Nothing outside can make these true,
        std::vector<Guard> shared_guards;  ///< as it can these.
    };

    PrivacyTables(const FlatTransitions& all, const TransitionGroups& grouped, Dependence& dependence);

    /// The private ones come first. Empty if there is none.
    const std::vector<Member>& members(std::uint32_t group) {
        return members_[group] ? *members_[group] : find_members(group);
    }
    /// The processes in which a write to the field can give rise to a private step.
    const std::vector<std::uint32_t>& woken_by(FieldId field) {
        return woken_[field] ? *woken_[field] : find_woken(field);
    }

    const FlatTransitions& transitions;
    const TransitionGroups& groups;

private:
    const std::vector<Member>& find_members(std::uint32_t group);
    const std::vector<std::uint32_t>& find_woken(FieldId field);
    [[nodiscard]] bool is_caused_from_outside(TriggerId trigger, FieldId field, TransitionId member) const;

    Dependence& dependence_;
    std::vector<std::optional<std::vector<Member>>> members_;
    std::vector<std::optional<std::vector<std::uint32_t>>> woken_;
};

class PrivateSteps {
public:
    class Listener {
    public:
        Listener() = default;
        Listener(const Listener&) = delete;
        Listener& operator=(const Listener&) = delete;
        virtual ~Listener() = default;

        /// Sees the graph after so many private steps. It may edit it, and need not undo that if it is an end.
        virtual void reach(std::size_t steps, bool is_end) = 0;
    };

    PrivateSteps(PrivacyTables& tables, Workspace& workspace);

    /// Takes private steps from the graph, in which these fields have just changed, and shows each state in which they
    /// end. The result depends on nothing else. The caller undoes the edits.
    void run(std::span<const FieldId> changed, Listener& listener, bool shows_all_states);

    /// If set, it gets the fields that a run reads and writes.
    IndexSet* reads = nullptr;

private:
    /// The steps so far. A sum over the fields tells when they have gone round in a circle.
    struct Chain {
        std::size_t next_process = 0;
        std::size_t steps = 0;
        std::uint64_t hash = 0;
        std::uint64_t earlier_hash = 0;
    };
    /// A command that is enabled, with its new values in `values_`.
    struct Choice {
        const Command* command = nullptr;
        std::size_t first_value = 0;
    };

    void follow(Chain chain);
    /// Pushes the group's enabled commands. False if they are no stubborn set, or one of them fails.
    bool find_choices(std::uint32_t group);
    /// Empty if an operation fails.
    std::optional<bool> try_command(const Command& command);
    /// False if the chain must end here.
    bool take(Choice choice, std::uint32_t process, Chain& chain);
    void wake(FieldId field);
    void note_read(FieldId field) const {
        if (reads != nullptr) [[unlikely]] {
            reads->add(field);
        }
    }
    void note_reads(const FieldSet& fields) const {
        if (reads != nullptr) [[unlikely]] {
            std::ranges::for_each(fields, [&](FieldId field) { reads->add(field); });
        }
    }

    PrivacyTables& tables_;
    const GuardedCommands& source_;
    WorkGraph& graph_;
    Evaluator evaluator_;

    // Of the run under way.
    Listener* listener_ = nullptr;
    bool shows_all_states_ = false;
    std::size_t ends_ = 0;
    Stack<std::uint32_t> woken_;
    std::vector<Choice> choices_;
    std::vector<Word> values_;
    std::vector<std::uint32_t> branched_;  ///< The groups at which the current chain has made a choice.
};

}  // namespace graft::engine
