// What can still be read and written from a state on, and who has to move for that.

#pragma once

#include <array>
#include <boost/dynamic_bitset.hpp>
#include <span>

#include "engine/accesses.hpp"

namespace graft::engine {

/// Some of a state's attempts, by position.
using AttemptSet = boost::dynamic_bitset<>;

/// What a run needs. To forget some of it errs on the safe side.
struct Needs {
    std::uint64_t movers = 0;  ///< A bit for each agent that takes part, among the first 64.
    FactSet blockers = 0;      ///< Each of these facts is false at some point of the run.

    [[nodiscard]] bool include(Needs other) const {
        return (other.movers & ~movers) == 0 && (other.blockers & ~blockers) == 0;
    }
    bool operator==(const Needs&) const = default;
};

/// An attempt that some run makes reads or writes a part.
class FutureAccess {
public:
    static constexpr std::uint32_t no_observer = 0xffff;

    FutureAccess(StatePart part, bool is_write, std::uint32_t observer, Needs needed)
        : needs(needed),
          key_(std::uint64_t{part.node} << 40U | std::uint64_t{part.label} << 24U |
               static_cast<std::uint64_t>(part.kind) << 20U | std::uint64_t{is_write} << 16U | observer) {}

    [[nodiscard]] StatePart part() const {
        return {static_cast<std::uint32_t>(key_ >> 40U), static_cast<std::uint16_t>(key_ >> 24U),
                static_cast<StatePart::Kind>(key_ >> 20U & 15U)};
    }
    [[nodiscard]] bool is_write() const { return (key_ >> 16U & 1U) != 0; }
    /// The position of the agent that makes the attempt, if it is an observer that the state has.
    [[nodiscard]] std::uint32_t observer() const { return key_ & no_observer; }
    /// All but `needs`.
    [[nodiscard]] std::uint64_t key() const { return key_; }

    bool operator==(const FutureAccess&) const = default;

    Needs needs;

private:
    std::uint64_t key_;
};

/// For each access, the least needs.
using Future = std::vector<FutureAccess>;

constexpr std::uint64_t mover_bit(std::size_t attempt) {
    return attempt < 64 ? std::uint64_t{1} << attempt : 0;
}

/// Carries the future of a step's target back to its source.
class StepBack {
public:
    StepBack(const Accesses& source, std::size_t step, std::span<const Accesses::Agent> target_agents,
             std::span<const PartFact> target_facts);

    /// Adds the runs that begin with the step, which that attempt takes.
    void add_runs_with_step(const Future& later, std::size_t attempt, Future& future) const;
    /// Adds the runs in which no agent of a persistent set takes part. They are the same after one of its steps.
    void add_runs_without(const Future& later, const AttemptSet& set, Future& future) const;

private:
    static constexpr std::uint32_t is_new = FutureAccess::no_observer;

    [[nodiscard]] std::optional<FutureAccess> before(const FutureAccess& access) const;

    const Accesses& source_;
    const Accesses::Origins& origins_;
    std::vector<FactSet> facts_;           ///< For each of the target, its bit in the source, if it has one.
    std::vector<std::uint32_t> attempts_;  ///< For each of the target, the one of the source, or `is_new`.
};

/// The facts of the state that stay true through all of these runs. A run cannot make one false if it needs that one,
/// or another of them, to be false first.
FactSet lasting_facts(const Accesses& state, const Future& runs);

/// Keeps only the least needs, and few for one access.
class FutureMinimiser {
public:
    /// The result is in no particular order, but equal inputs give equal results.
    void minimise(const Future& gathered, Future& result);

private:
    struct Slot {
        std::uint32_t stamp = 0;
        std::uint32_t entry = 0;
    };
    static constexpr std::size_t most_sets = 6;
    struct Entry {
        FutureAccess access;
        std::size_t size = 0;
        std::array<Needs, most_sets> sets{};

        void add(Needs needs);
    };

    std::vector<Slot> table_;
    std::vector<Entry> entries_;
    std::uint32_t stamp_ = 0;
};

}  // namespace graft::engine
