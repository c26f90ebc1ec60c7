#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "engine/state_space.hpp"

namespace graft {

/// Gives each different key a number, from 0 on.
class StateNumbering {
public:
    /// `number` throws `Stopped` at the limit on states or memory.
    explicit StateNumbering(const Limits& limits);
    StateNumbering(const StateNumbering&) = delete;
    StateNumbering& operator=(const StateNumbering&) = delete;
    ~StateNumbering();

    StateNumber number(std::string_view key);
    [[nodiscard]] std::string_view key(StateNumber state) const;
    [[nodiscard]] StateNumber size() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// A search whose caller says which state to expand next. The initial states have the numbers that `explore` gives
/// them. A call that reaches a limit of time or memory throws `Stopped`.
class StateCursor {
public:
    /// The states come with kinds, and with `with_names` with `Detail::names`.
    StateCursor(const Machine& machine, bool with_names, const Limits& limits);
    StateCursor(const StateCursor&) = delete;
    StateCursor& operator=(const StateCursor&) = delete;
    ~StateCursor();

    [[nodiscard]] StateNumber initial_states() const;
    [[nodiscard]] StateNumber found_states() const;
    [[nodiscard]] std::string_view key(StateNumber state) const;
    /// The view lasts until the next call.
    const StateView& expand(StateNumber state);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// The trace through the states with these keys, and its last graph. If `kinds` is not empty, it has the kind of each
/// step, as `with_names` gives it.
Finding follow_path(const Machine& machine, std::span<const std::string> keys, std::span<const StepKind> kinds,
                    bool with_names, const Limits& limits);

}  // namespace graft
