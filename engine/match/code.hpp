#pragma once

// The small machine that rules are compiled for. An operation that binds a register tries each candidate in turn
// with the operations after it; one that tests gives up on the current candidate.

#include <algorithm>
#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/containers.hpp"
#include "engine/graph/vocabulary.hpp"

namespace graft::engine {

/// Registers from 0 hold the control variables, then a match. Below 0 are the cells, and below those, constants.
using Register = std::int32_t;
using Address = std::uint32_t;

enum class Opcode : std::uint8_t {
    // Bind `b`, and `c` to the label where there are many.
    scan,     ///< to the nodes of the types in list `index` whose bits fit `set` and `clear`
    each_of,  ///< to the words of list `index`
    out,      ///< to the targets of `a`'s edges
    in,       ///< to the sources of the edges into `a`
    range,    ///< to the integers from `a` to `c`
    look_up,  ///< to the nodes of table `index` under the key `a`; `set` is 1 if no key has two
    any_out,  ///< to the target of each edge of `a`, whatever its label
    any_in,   ///< to the source of each edge into `a`, whatever its label
    path,     ///< to the ends of automaton `index` from `a`
    type_of,  ///< to the type of `a`
    copy,     ///< to `a`
    compute,  ///< to the value of term `index`, or if it has none and `set` is 1, to `undefined`

    // Test.
    require,      ///< Some edge has each label of list `index`.
    has,          ///< `a` has an edge to `b`.
    lacks,        ///< `a` has no edge to `b`.
    bits,         ///< The node `a` has the bits `set`, and none of the bits `clear`.
    is_type,      ///< `a` is a node with a type in set `index`.
    has_tag,      ///< The tag of `a` is in `set`.
    in_list,      ///< `a` is in the sorted list `index`.
    same,         ///< `a` and `b` are one word.
    differ,       ///< They are not.
    within,       ///< `a` is one of the words from `set` to `set + clear`, which may wrap around.
    below,        ///< The word `a` is less than `b + set`.
    holds,        ///< Term `index` is true.
    no_dangling,  ///< Register list `index` names all edges of `a`, as (source, label, target).
    some,         ///< The plan at `sub` succeeds.
    none,         ///< It does not.

    // Branch.
    choice,        ///< Only before linking: one of the instruction's subplans, then the rest.
    fork,          ///< To each address of list `index`. Unless `sub` is 0, flag tables `sub - 1` find the same events.
    jump,          ///< To `sub`.
    if_irregular,  ///< To `sub`, if the graph's cells cannot be relied on.
    switch_word,   ///< To the address, unless 0, in list `index` at `a - set`.
    switch_cells,  ///< To the address in list `index` of each cell in the bit set `sub` that is not at rest.
    switch_type,   ///< To the cases of table `index` that fit the type of `a`,
    switch_edge,   ///< or the targets of its edges,
    switch_label,  ///< or the labels that the graph may have.

    // Gather effects.
    forall,   ///< Over the matches of the plan at `sub`, with aggregates `index`. It needs at least `set`.
              ///< Unless `clear` is 0, the rest of the plan depends only on register list `clear - 1`.
    each,     ///< Ends that plan; `sub` is what each match must satisfy.
    collect,  ///< Ends the plan of `each`; `index` is 1 if it can end in several ways.
    record,   ///< Notes register list `index` for effect `sub`.

    succeed,  ///< Ends the plan of `some` or `none`.
    result,   ///< Ends a function's case, whose value is term `index`.
    emit,     ///< A match of rule code `sub`, for the caller's alternative number `index`.
};

/// Of those that a `forall` names.
constexpr std::size_t most_deciding_registers = 4;

/// Where a label's edges can be.
constexpr std::uint8_t among_static = 1;
constexpr std::uint8_t among_dynamic = 2;
constexpr std::uint8_t among_cells = 4;

/// One operation. The comments at `Opcode` say which operands each one uses.
struct Op {
    Opcode code = Opcode::succeed;
    std::uint8_t among = 0;   ///< Of an operation on edges: where they can be,
    std::uint16_t label = 0;  ///< and their label.
    Register a = 0;           ///< What it reads: the node whose edges it follows, or the word that it tests.
    Register b = 0;           ///< What it binds, or else the second word that it reads.
    Register c = 0;           ///< A second result or a third operand.
    std::uint32_t index = 0;  ///< An entry in one of the pools of `Code`.
    std::uint32_t sub = 0;    ///< The address of a plan that it runs, or the effect or rule that it names.
    std::uint64_t set = 0;    ///< The bits that must be set, or else a constant, such as the lower end of a range.
    std::uint64_t clear = 0;  ///< The bits that must be clear, or else the width of that range.

    auto operator<=>(const Op&) const = default;
};

/// Of linked code: the first operation from here on that branches or ends the plan.
inline const Op* end_of_sequence(const Op* op) {
    while (op->code <= Opcode::none || op->code == Opcode::forall || op->code == Opcode::record) {
        ++op;
    }
    return op;
}

struct Case {
    Word key = 0;
    Address address = 0;

    auto operator<=>(const Case&) const = default;
};

/// The entries of a sorted table for a key. If its keys are distinct, they are likely to be consecutive as well.
inline std::span<const Case> cases_for(std::span<const Case> table, Word key, bool has_distinct_keys) {
    if (const Word place = has_distinct_keys ? key - table.front().key : table.size();
        place < table.size() && table[place].key == key) {
        return table.subspan(place, 1);
    }
    return {std::ranges::lower_bound(table, key, {}, &Case::key), std::ranges::upper_bound(table, key, {}, &Case::key)};
}

using TermId = std::uint32_t;

/// An expression over registers. For a call, `source` is the function; the first operand is the first argument, and the
/// second a term like this one with the other arguments.
struct Term {
    std::uint8_t arity = 0;  ///< 0 for the register `source`.
    Operator op = Operator::add;
    Register source = 0;
    std::array<TermId, 3> operands{};

    auto operator<=>(const Term&) const = default;
};

struct Fold {
    Operator op = Operator::add;
    Word empty = nothing;  ///< The result if there is no match.
    Register operand = 0;
    Register result = 0;

    auto operator<=>(const Fold&) const = default;
};

/// A nondeterministic automaton over the graph. It starts in state 0 and accepts in state 1.
struct PathAutomaton {
    struct Move {
        enum class Kind : std::uint8_t { free, forwards, backwards, flag, type };

        Kind kind = Kind::free;
        std::uint32_t to = 0;
        std::uint32_t words = 0;  ///< The list of labels or types that it takes,
        bool has_variable = false;
        Register variable = 0;  ///< and the one among them that this register holds.

        auto operator<=>(const Move&) const = default;
    };

    std::vector<std::vector<Move>> moves;  ///< Per state.

    bool operator<(const PathAutomaton& other) const { return moves < other.moves; }
};

/// An effect's operand: from 0, a word of its record; below 0, the node that the rule's variable `~slot` created.
using Slot = std::int32_t;

/// What one match of one level does. Its record is `width` words and then the effect's number.
struct Effect {
    struct EdgeChange {
        Slot source = 0;
        Slot target = 0;
        bool is_flag = false;
        bool has_label_slot = false;
        Slot label_slot = 0;
        LabelId label = 0;
    };
    struct NodeCreation {
        VariableId variable = 0;
        TypeId type = 0;
        std::optional<Slot> type_slot;
    };

    std::uint32_t width = 0;
    std::vector<EdgeChange> erased_edges;
    std::vector<EdgeChange> created_edges;
    std::vector<NodeCreation> created_nodes;
    std::vector<std::pair<Slot, Slot>> mergers;
    std::vector<Slot> erased_nodes;
};

/// All that an event does, where the places that it changes are known at load time.
struct KnownChanges {
    struct OfFlags {
        NodeId node = 0;
        std::uint64_t clear = 0;
        std::uint64_t set = 0;
    };
    struct OfCell {
        std::uint32_t cell = 0;
        std::optional<std::uint32_t> word;  ///< Where the event's records have the new value, if there is one.
        bool replaces = false;
    };

    std::vector<OfFlags> flags;
    std::vector<OfCell> cells;
};

/// A rule as compiled for one way of calling it.
struct RuleCode {
    std::uint32_t rule = 0;
    std::uint32_t top_effect = 0;
    std::vector<Register> top_record;
    /// The records of inner levels that every event has, each followed by its effect's number.
    std::vector<Register> inner_records;
    std::optional<KnownChanges> known_changes;
    std::vector<Slot> parameters;
    /// Per variable of the rule, where a match of the top level leaves it, or a register that holds nothing.
    std::vector<Register> variables;
    bool removes_nodes = false;
    /// Different matches can make the same event.
    bool may_repeat = false;
    /// The top record alone decides what the event does.
    bool top_record_decides = true;
};

struct FunctionCode {
    Word name = nothing;
    std::size_t parameters = 0;
    Register registers = 0;  ///< How many its cases use.
    std::vector<Address> cases;
    std::vector<Address> failure_cases;  ///< For those whose clauses can fail: plans as for `Matcher::find_failure`.
};

/// The branches of a fork that start by testing flags of known nodes. Those flags are gathered into one word, so that
/// each branch takes one comparison.
struct FlagTable {
    static constexpr std::size_t most_branches = 64;

    struct Field {
        NodeId node = 0;
        unsigned rotation = 0;  ///< To the left, from its place among the node's bits to that in the word.
        std::uint64_t bits = 0;
    };
    struct Branch {
        std::uint64_t tested = 0;
        std::uint64_t set = 0;
        Address rest = 0;
    };

    std::vector<Field> fields;
    std::vector<Branch> branches;
};

struct Instruction;
using Plan = std::vector<Instruction>;

/// A table of the permanent nodes of some types, by the value of an attribute that never changes.
struct NodeTable {
    std::uint32_t table = 0;
    double nodes_per_key = 0;
};

struct Code {
    std::vector<Op> ops;
    Register cells = 0;
    Pool<Word> constants;
    Pool<std::vector<Word>> lists;
    Pool<std::vector<Register>> register_lists;
    Pool<TypeSet> type_sets;
    Pool<Term> terms;
    Pool<std::vector<Fold>> folds;
    Pool<PathAutomaton> automata;
    std::vector<std::vector<Case>> tables;
    std::vector<std::vector<FlagTable>> flag_tables;
    std::map<std::pair<LabelId, TypeSet>, std::optional<NodeTable>> node_tables;
    /// Of a flat graph: for each linked plan, and each of its calls, the residual plans that it was made from.
    std::map<Address, std::vector<std::shared_ptr<const std::vector<Plan>>>> residuals;
    std::vector<Effect> effects;
    std::vector<RuleCode> rules;
    std::vector<FunctionCode> functions;
    std::map<std::string, Register> function_numbers;
    /// For a linked plan in which an operation can fail: the plan that finds out whether that kept a rule from
    /// applying.
    std::map<Address, Address> failure_plans;
    Register registers = 0;
    std::size_t most_rule_variables = 0;

    [[nodiscard]] bool is_constant(Register source) const { return source < -cells; }
    [[nodiscard]] Word constant_in(Register source) const { return constants[~(source + cells)]; }
    Register constant(Word word) { return ~static_cast<Register>(constants.add(word)) - cells; }
    [[nodiscard]] std::uint32_t cell_in(Register source) const { return source + cells; }
    [[nodiscard]] Register register_of(std::uint32_t cell) const { return static_cast<Register>(cell) - cells; }
};

/// An operation before linking, with the plans that it calls.
struct Instruction {
    Op op;
    std::vector<std::vector<Instruction>> subplans;

    bool operator==(const Instruction&) const = default;
};

inline bool tries_candidates(const Instruction& instruction) {
    if (instruction.op.code == Opcode::look_up) {
        return instruction.op.set == 0;
    }
    return instruction.op.code <= Opcode::path || instruction.op.code == Opcode::choice;
}

/// The test that holds where the plan, which has no end yet, finds nothing.
Instruction negation_of(Plan plan);

}  // namespace graft::engine
