// A Promela model after parsing: names are resolved, inlines and loops are expanded, and records are split into
// their fields.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/temporal/formula.hpp"
#include "rules/value.hpp"

namespace graft::promela {

/// Positions in the lists of a `Program`.
using VariableId = std::size_t;
using ChannelId = std::size_t;
using ProctypeId = std::size_t;

/// Of processes, and of channels, at one time.
inline constexpr std::int64_t most_alive = 255;

/// Of variables, array elements and fields of messages in one state.
inline constexpr std::int64_t most_cells = 100'000;
/// Throws `InputError` if there are more.
void require_few_cells(std::int64_t cells, const Place& place);

struct Scalar {
    int bits = 8;
    bool is_signed = false;
    bool is_channel = false;
    std::optional<std::size_t> mtype;

    [[nodiscard]] std::int64_t lowest() const { return is_signed ? -modulus() / 2 : 0; }
    [[nodiscard]] std::int64_t highest() const { return lowest() + modulus() - 1; }
    [[nodiscard]] std::int64_t modulus() const { return std::int64_t{1} << bits; }
    [[nodiscard]] std::int64_t truncate(std::int64_t value) const {
        return ((value - lowest()) & (modulus() - 1)) + lowest();
    }
};

struct Expr {
    enum class Kind : std::uint8_t {
        number,
        variable,   ///< The operands are its indices.
        operation,  ///< Truth values are numbers.
        own_pid,
        process_count,
        timeout,
        last_mover,   ///< `_last`
        enabled,      ///< {pid}
        pc_value,     ///< {pid}
        priority_of,  ///< {pid}
        length,       ///< {channel}
        is_empty,
        is_full,
        poll,             ///< {channel, the arguments of a receive...}
        at_label,         ///< {pid}, or {} for the oldest process of `proctype`.
        remote_variable,  ///< {variable, pid} or {variable}
        any_at_label,     ///< Some process is at `label`,
        any_at_prefix,    ///< or at a label that starts so.
        discard,          ///< `_`
        match,            ///< {value}: an argument of a receive that the message must equal.
        temporal,
    };

    Kind kind = Kind::number;
    std::vector<Expr> operands;
    std::int64_t number = 0;
    VariableId variable = 0;
    Operator op = Operator::add;
    temporal::Formula::Kind modality = temporal::Formula::Kind::always;
    ProctypeId proctype = 0;
    std::string label;
    bool is_random = false;  ///< `??`
    int depth = 0;
    Place place;

    static Expr of_number(std::int64_t number, const Place& place) { return {.number = number, .place = place}; }
    /// Throws `InputError` if the result is nested too deeply.
    static Expr of(Kind kind, std::vector<Expr> operands, const Place& place);
    /// Folds constants.
    static Expr of_operation(Operator op, std::vector<Expr> operands, const Place& place);

    [[nodiscard]] bool is(Operator wanted) const { return kind == Kind::operation && op == wanted; }
    /// Whether `test` holds of this expression or of a part.
    [[nodiscard]] bool has(const std::function<bool(const Expr&)>& test) const;
    [[nodiscard]] bool has(Kind wanted) const;
    [[nodiscard]] bool reads(VariableId wanted) const;
    void for_each_part(const std::function<void(const Expr&)>& visit) const;
};

/// C's operator on 32-bit numbers. Empty for a division by zero.
std::optional<std::int64_t> compute(Operator op, const std::vector<std::int64_t>& operands);

/// The comparison that holds exactly where `op` does not. Empty if `op` is no comparison.
std::optional<Operator> opposite_comparison(Operator op);

struct Statement {
    enum class Kind : std::uint8_t {
        condition,   ///< values = {condition}
        otherwise,   ///< `else`
        assignment,  ///< Of each value to its target, in order. With none, `skip`.
        assertion,
        print,
        send,
        receive,
        run,           ///< The values are the arguments; a target, if any, gets the pid.
        set_priority,  ///< values = {pid, priority}
        jump,
        leave,  ///< `break`
        choice,
        loop,
        block,
        atomic,
        d_step,
        unless,  ///< sequences = {main, escape}
    };

    Kind kind = Kind::assignment;
    std::vector<Expr> targets;
    std::vector<Expr> values;
    Expr channel;
    bool is_unordered = false;   ///< `??` or `!!`
    bool keeps_message = false;  ///< `?<...>`
    ProctypeId proctype = 0;
    std::string word;  ///< The label of a jump, or the format of a print.
    std::vector<std::vector<Statement>> sequences;
    std::vector<std::string> labels;  ///< Those of an inline end in `'` and a number for each call.
    std::string text;
    int dropped_skips = 0;  ///< Directly before it. They are no steps, but `pc_value` counts them.
    Place place;

    /// The variables that the statement itself assigns.
    [[nodiscard]] std::vector<const Expr*> written() const;
    /// Whether the statement itself reads the variable.
    [[nodiscard]] bool reads(VariableId variable) const;
    [[nodiscard]] bool communicates() const { return kind == Kind::send || kind == Kind::receive; }
};

/// A number, or an array of numbers with any number of dimensions.
struct Variable {
    std::string name;  ///< With `[]` for each dimension: `ring.slot[].from`.
    Scalar type;
    std::vector<std::int64_t> sizes;
    std::optional<ProctypeId> owner;
    std::vector<Expr> initial;         ///< None, one for all cells, or one for each value of the last index.
    std::optional<ChannelId> channel;  ///< If set, each cell starts with a new channel of that kind.
    Place place;
    bool is_hidden = false;

    [[nodiscard]] std::int64_t cells() const;
    [[nodiscard]] std::string name_of_cell(std::int64_t cell) const;
};

/// `[capacity] of { fields }`
struct Channel {
    std::int64_t capacity = 0;
    std::vector<Scalar> fields;
    VariableId variable = 0;
};

struct Proctype {
    std::string name;
    std::int64_t active = 0;
    std::int64_t first_pid = 0;
    std::vector<VariableId> locals;  ///< The parameters first.
    std::size_t parameters = 0;      ///< Counted in variables.
    /// The local `_priority`, in a model that uses priorities. It counts as the first parameter.
    std::optional<VariableId> priority;
    std::optional<Expr> provided;
    bool is_deterministic = false;  ///< `D_proctype`
    std::vector<Statement> body;
    Place place;
    Place closing_brace;
};

struct Mtype {
    std::string name;                 ///< Empty for the plain `mtype`.
    std::vector<std::string> values;  ///< From 1 on.
};

struct LtlBlock {
    std::string name;
    std::string text;
    Expr formula;
};

struct Program {
    std::vector<Variable> variables;
    std::vector<VariableId> globals;
    std::vector<Channel> channels;
    std::vector<Mtype> mtypes{{}};
    std::vector<Proctype> proctypes;
    std::vector<Proctype> never_claims;
    std::optional<Proctype> monitor;  ///< The block that is named `trace` or `notrace`.
    std::vector<LtlBlock> ltl_blocks;
    /// One for each atom of the user's formulas; empty where that is no expression of the model.
    std::vector<std::optional<Expr>> atoms;
    std::vector<Expr> label_references;  ///< Each `P@label`, wherever it stands.
    bool reads_last_mover = false;
    bool reads_timeout = false;

    [[nodiscard]] bool has_priorities() const { return proctypes.front().priority.has_value(); }
};

/// Visits the statements and all that they contain.
void for_each_statement(const std::vector<Statement>& sequence, const std::function<void(const Statement&)>& visit);

/// A name as the user wrote it, without what tells its copies apart.
std::string as_written(const std::string& name);

/// `model.pml:12`
std::string short_place(const Place& place);

}  // namespace graft::promela
