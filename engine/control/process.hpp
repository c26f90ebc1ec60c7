#pragma once

// Control programs as terms of a process algebra. A term is final, dead, or makes an *attempt*: it tries some calls,
// and then goes on as one term if any of them succeeded and as another if none did. The terms that a program can
// reach are its positions. Positions are part of the state, so which terms are equal decides the state count, and
// the algebra is the one that GROOVE's counts rest on.

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "rules/grammar.hpp"

namespace graft::engine {

/// Rules are numbered first, then procedures.
using ActionId = std::uint32_t;
using CallId = std::uint32_t;
using ProcessId = std::uint32_t;

struct Call {
    ActionId callee = 0;
    std::vector<Argument> arguments;  ///< One per parameter.
};

enum class Status : std::uint8_t { trial, final, dead };

/// A call and what follows it.
struct Hop {
    CallId call = 0;
    std::uint32_t transience = 0;  ///< How many atomic blocks it enters.
    ProcessId next = 0;

    auto operator<=>(const Hop&) const = default;
};

/// The way to a rule: through the procedures that call it, outermost first.
using Derivation = std::vector<Hop>;

struct ProcessAttempt {
    std::vector<Derivation> derivations;
    ProcessId on_success = 0;
    ProcessId on_failure = 0;
};

class ProcessAlgebra {
public:
    /// Throws `InputError` for a call that does not fit its callee.
    explicit ProcessAlgebra(const Grammar& grammar);

    ProcessId translate(const Statement& statement);
    [[nodiscard]] ProcessId body(std::size_t procedure) const { return bodies_[procedure]; }
    ProcessId dead(std::uint32_t transience = 0);

    [[nodiscard]] const Call& call(CallId id) const { return calls_[id]; }
    [[nodiscard]] Status status(ProcessId id) const { return facts_[id].status; }
    /// How many atomic blocks the term is in the middle of.
    [[nodiscard]] std::uint32_t transience(ProcessId id) const { return facts_[id].transience; }
    /// Whether the term offers to end, whatever its calls do.
    [[nodiscard]] bool will_succeed(ProcessId id) const;
    /// Of a term whose status is `trial`.
    const ProcessAttempt& attempt(ProcessId id);

private:
    enum class Kind : std::uint8_t {
        done,
        dead,
        call,
        sequence,
        choice,
        branch,
        loop,
        until,
        star,
        atom,
        transit,
        body
    };

    struct Shape {
        Kind kind = Kind::done;
        std::array<std::uint32_t, 4> parts{};

        auto operator<=>(const Shape&) const = default;
    };
    struct Facts {
        Shape shape;
        Status status = Status::trial;
        std::uint32_t transience = 0;
        bool is_atomic = false;
        bool is_being_derived = false;
        std::optional<ProcessAttempt> attempt;
    };

    ProcessId make(const Shape& shape, Status status, std::uint32_t transience, bool is_atomic);
    ProcessId done();
    ProcessId call_of(const Statement& statement);
    ProcessId sequence(ProcessId first, ProcessId second);
    ProcessId choice(ProcessId left, ProcessId right);
    ProcessId choice(std::span<const ProcessId> alternatives);
    ProcessId group(const Statement& statement);
    /// `also` is offered beside `then` if the condition succeeds.
    ProcessId branch(ProcessId condition, ProcessId then, ProcessId also, ProcessId otherwise);
    ProcessId loop(ProcessId condition, ProcessId body);
    ProcessId until(ProcessId condition, ProcessId body);
    ProcessId star(ProcessId body);
    ProcessId atom(ProcessId body);
    ProcessId transit(ProcessId body);
    ProcessId inside(ProcessId body, CallId caller);

    [[nodiscard]] bool is_final(ProcessId id) const { return status(id) == Status::final; }
    [[nodiscard]] bool is_dead(ProcessId id) const { return status(id) == Status::dead; }
    [[nodiscard]] bool is_trial(ProcessId id) const { return status(id) == Status::trial; }
    [[nodiscard]] bool is_atomic(ProcessId id) const { return facts_[id].is_atomic; }

    [[nodiscard]] ActionId action_named(const Statement& call) const;

    ProcessAttempt derive(ProcessId id);
    ProcessAttempt derive_choice(ProcessId left, ProcessId right);
    ProcessAttempt derive_inside(ProcessId body, CallId caller);
    /// The attempt of `id`, with `wrap` applied to every term that can follow.
    ProcessAttempt continued(ProcessId id, const auto& wrap);

    const Grammar& grammar_;
    std::unordered_map<std::string, ActionId> actions_;
    std::vector<Call> calls_;
    std::multimap<ActionId, CallId> calls_by_callee_;
    std::deque<Facts> facts_;
    std::map<Shape, ProcessId> ids_;
    std::vector<ProcessId> bodies_;
};

}  // namespace graft::engine
