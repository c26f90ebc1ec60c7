// What the steps of a state read and write, as `Detail::accesses` reports it.
//
// The matches of a rule are split among *agents*. An agent is a node: the one that the rule names with `by`, or else
// its first node that rules can change. Its *attempt* is the search for all its steps. An attempt that finds none has
// reads too, since they are why it has none. Error rules and watched rules are *observers*, whose attempts only read.
//
// An attempt has the same result in every graph that agrees with this one on what it read.
//
// An agent that waits for a lock or a message reads a part, but cannot race with the step that frees or fills it. To
// tell that, an attempt has *blockers*: facts about one part each, such as "this queue is empty". It has no step in any
// graph in which a blocker is true, provided that the graph agrees with this one on the attempt's *context*.

#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

namespace graft {

/// A part of a state that can be read or written.
struct StatePart {
    enum class Kind : std::uint8_t {
        out,        ///< The edges with the label that leave the node.
        flags,      ///< Those of the node.
        existence,  ///< Whether the node is there.
        control,    ///< Where the control program stands. It has no node.
        loop,       ///< The edge with the label from the node to itself.
        in,         ///< The edges with the label that enter the node.
        all_out,
        all_in,
        instances,  ///< Which nodes have the type in `label`. It has no node.
    };
    static constexpr std::uint32_t no_node = (1U << 24U) - 1;

    std::uint32_t node = no_node;
    std::uint16_t label = 0;
    Kind kind = Kind::out;

    auto operator<=>(const StatePart&) const = default;
};

/// Something that is true or false of one part.
struct PartFact {
    StatePart part;
    std::uint32_t statement = 0;  ///< What it says. One expander gives equal statements the same number in all states.

    auto operator<=>(const PartFact&) const = default;
};

/// A bit for each of some facts of one state.
using FactSet = std::uint64_t;

template <typename Visit>
void for_each_bit(std::uint64_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(static_cast<std::size_t>(std::countr_zero(bits)));
    }
}

/// Of one state. Nodes are numbered as in the graph that its key stands for.
struct Accesses {
    static constexpr std::size_t most_facts = 64;

    struct Agent {
        std::uint32_t observer = 0;  ///< 0 for one that takes steps.
        std::uint32_t node = StatePart::no_node;

        auto operator<=>(const Agent&) const = default;
    };
    struct Attempt {
        Agent agent;
        /// Both are sorted, and name only nodes that the state has. What a step overwrites counts as read, so two
        /// attempts commute unless one writes what the other reads.
        std::vector<StatePart> reads;
        std::vector<StatePart> writes;
        FactSet blockers = 0;
        std::vector<StatePart> context;  ///< If it has blockers. It is sorted, and among the reads.
        /// Its steps, counted from the state's first.
        std::uint32_t first_step = 0;
        std::uint32_t steps = 0;
        /// One of its steps changes something that is to be preserved, or which steps have priority.
        bool is_visible = false;
        /// It has one step, and the grammar's author has promised that this commutes with all others.
        bool is_promised = false;
        /// The same for attempts of any state that do the same kind of thing.
        std::uint64_t signature = 0;
    };
    /// Which node of this state each node of a step's target is.
    struct Origins {
        std::uint32_t first = 0;           ///< Those below it keep their numbers.
        std::vector<std::uint32_t> nodes;  ///< `no_node` for a new one.

        /// Empty for a node that the step has created.
        [[nodiscard]] std::optional<std::uint32_t> of(std::uint32_t node) const {
            if (node < first || node == StatePart::no_node) {
                return node;
            }
            return nodes[node - first] == StatePart::no_node ? std::nullopt : std::optional(nodes[node - first]);
        }
        bool operator==(const Origins&) const = default;
    };

    /// Sorted by agent. With `Extent::reduced`, they end at the first that is promised and not visible.
    std::vector<Attempt> attempts;
    std::vector<Origins> origins;  ///< Per step.
    std::vector<PartFact> facts;   ///< Sorted.
    FactSet true_facts = 0;
    /// It has a kind of blocker that the states before it were not tested for.
    bool has_new_statement = false;

    /// 0 for one that is not listed.
    [[nodiscard]] FactSet bit_of(const PartFact& fact) const {
        const auto found = std::ranges::lower_bound(facts, fact);
        return found != facts.end() && *found == fact ? FactSet{1} << (found - facts.begin()) : 0;
    }
};

/// Thrown where the accesses of a state cannot be told. The text says why.
class Untraceable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Whether two sorted lists share a part.
inline bool overlap(const std::vector<StatePart>& left, const std::vector<StatePart>& right) {
    for (auto one = left.begin(), other = right.begin(); one != left.end() && other != right.end();) {
        if (*one == *other) {
            return true;
        }
        *one < *other ? ++one : ++other;
    }
    return false;
}

}  // namespace graft
