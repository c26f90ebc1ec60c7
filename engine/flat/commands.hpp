#pragma once

// A flat graph's rules as guarded commands over a vector of fields.
//
// The specialiser leaves one residual plan for each place where a rule can apply, and the linker makes the matcher's
// code from those plans. A command is the same plan as plain data, for the analyses: what it tests, what it assigns,
// and which fields it can read and write. The sets are safe over-estimates. Commands describe regular graphs: what
// follows an update that is not safe, and leaves its cell's range, is beyond them.

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "base/containers.hpp"
#include "engine/flat/cells.hpp"
#include "engine/graph/work_graph.hpp"
#include "engine/match/code.hpp"

namespace graft::engine {

struct Program;

/// The first fields are the cells, under their own numbers.
using FieldId = std::uint32_t;
using CommandId = std::uint32_t;
/// Sorted, and without repetition.
using FieldSet = std::vector<FieldId>;

/// As the values of a field or term, this stands for all integers, however large.
inline constexpr WordRange any_integer{integer_word(-small_integer_bias), 2 * small_integer_bias - 1};
inline constexpr WordRange any_word{0, ~Word{0}};

/// A part of the state: the edges of one label that leave one node.
struct Field {
    enum class Kind : std::uint8_t {
        cell,
        flag,   ///< A bit, whose value is a boolean.
        edges,  ///< A set of edges. It has no value, and no guard tests it.
    };

    Kind kind = Kind::cell;
    NodeId node = 0;
    std::uint64_t bit = 0;
    /// Never wraps around. For an optional cell it reaches up to `nothing`.
    WordRange values = any_word;
    /// An integer without a declared range that only gets constants and small offsets, so that it cannot overflow.
    bool is_unbounded_counter = false;
    /// For a cell that only gets constants from a narrow range, as a program counter does: that range.
    std::optional<WordRange> enumerated;
    /// How like a program counter it is: the share of its readers, in 1/1024, that need one value and assign another.
    std::uint32_t moves = 0;
};

/// The field has one of these values.
struct Guard {
    FieldId field = 0;
    WordRange values;

    auto operator<=>(const Guard&) const = default;
};

/// The term has one of these values.
struct Condition {
    TermId term = 0;
    WordRange values;
    bool is_defined = false;  ///< In every state where the guards hold.
    FieldSet reads;
};

struct Update {
    enum class Kind : std::uint8_t {
        constant,  ///< The field gets `values.lowest`.
        offset,    ///< It grows by `offset`,
        rotation,  ///< or does so modulo `modulus`.
        term,
    };

    FieldId field = 0;
    Kind kind = Kind::constant;
    WordRange values;  ///< Those that the field can get.
    TermId term = 0;   ///< The new value, unless that is a constant.
    std::int64_t offset = 0;
    std::int64_t modulus = 0;
    FieldSet reads;
    /// The value is always defined, and the cell admits it.
    bool is_safe = true;
};

struct Command {
    std::uint32_t rule = 0;
    std::uint32_t rule_code = 0;  ///< As in its events.
    const Plan* plan = nullptr;   ///< The residual plan that it was read from.
    /// Sorted. A field's first guard is the least range around its values, and any others exclude parts of that.
    std::vector<Guard> guards;
    std::vector<Condition> conditions;
    /// Sorted by field. They all read the state from before the step.
    std::vector<Update> updates;
    /// The command applies, in one way, exactly if its guards and conditions hold and its updates are defined; and it
    /// does no more than those. Otherwise the guards are only necessary, and the updates only part of the effect.
    bool is_exact = true;

    FieldSet tested;  ///< What decides whether it applies, where its guards hold.
    FieldSet reads;   ///< That, and what the guards and updates read.
    FieldSet writes;
    FieldSet shown;  ///< What its label, arguments and owner read.

    [[nodiscard]] const Update* update_of(FieldId field) const {
        const auto found = std::ranges::lower_bound(updates, field, {}, &Update::field);
        return found != updates.end() && found->field == field ? &*found : nullptr;
    }
    [[nodiscard]] const Guard* guard_of(FieldId field) const {
        const auto found = std::ranges::lower_bound(guards, field, {}, &Guard::field);
        return found != guards.end() && found->field == field ? &*found : nullptr;
    }
    /// The one value that the guards leave to the field.
    [[nodiscard]] std::optional<Word> value_of(FieldId field) const {
        const Guard* guard = guard_of(field);
        return guard != nullptr && guard->values.span == 0 ? std::optional(guard->values.lowest) : std::nullopt;
    }
};

struct GuardedCommands {
    /// A command, as one of the calls of a linked plan.
    struct Call {
        std::uint32_t call = 0;
        CommandId command = 0;
    };

    std::vector<Field> fields;
    std::vector<Command> commands;
    /// For the address of each linked plan: a control location's, a rule set's or a watched rule's.
    std::map<Address, std::vector<Call>> of_plan;
    /// Only the terms and constants. Terms read cells and constants, so they work on a workspace's registers.
    Code code;

    [[nodiscard]] Word value(FieldId id, const WorkGraph& graph) const {
        return id < static_cast<FieldId>(code.cells)
                   ? graph.cell(id)
                   : boolean_word((graph.bits(fields[id].node) & fields[id].bit) != 0);
    }
    [[nodiscard]] bool holds(const Guard& guard, const WorkGraph& graph) const {
        return guard.values.contains(value(guard.field, graph));
    }
    /// The values that the field can have where the command applies.
    [[nodiscard]] WordRange values_before(const Command& command, FieldId field) const {
        const Guard* guard = command.guard_of(field);
        return guard != nullptr ? guard->values : fields[field].values;
    }
    /// Whether the command can make a guard true that was false.
    [[nodiscard]] bool may_enable(const Command& command, const Guard& guard) const;
    /// Among the command's tests for one value of an enumerated cell, that of the likeliest program counter.
    [[nodiscard]] std::optional<Guard> point_of(const Command& command) const;
};

/// Empty if the graph is not flat, or if the sets would be too large to list.
std::optional<GuardedCommands> guarded_commands(const Program& program);

inline bool has(const FieldSet& fields, FieldId field) {
    return std::ranges::binary_search(fields, field);
}
bool overlap(const FieldSet& left, const FieldSet& right);
/// Whether two sorted lists of guards cannot all hold in one state.
bool exclude_each_other(const std::vector<Guard>& left, const std::vector<Guard>& right);

struct TermBounds {
    WordRange values = any_word;
    bool is_defined = false;  ///< In every state.
};

/// Interval arithmetic on a term over cells, in the states where the command's guards hold.
TermBounds bounds_of(TermId id, const Command& command, const GuardedCommands& all, Algebra algebra);

}  // namespace graft::engine
