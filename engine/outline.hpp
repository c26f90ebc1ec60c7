// States in outline: numbers only, at little more than the cost of counting them. This is what a model checker needs.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/explore.hpp"

namespace graft {

/// All that an outline tells about a transition, or about a match of a watched rule.
///
/// A node has a name only where that name means the same node in every state. So with symmetry, it is `_`. Without,
/// a start node has its own name, and a node of a numbered type is `Type#N`.
struct StepKind {
    enum class Role : std::uint8_t { step, condition_loop, match };

    Role role = Role::step;
    std::string action;
    // With `OutlineWishes::with_names`.
    std::string label;
    std::vector<std::string> arguments;
    std::string owner;

    auto operator<=>(const StepKind&) const = default;
};

using KindNumber = std::uint32_t;

/// An expanded state. Nothing here outlives the next one.
struct Outline {
    struct Arc {
        StateNumber target = 0;
        KindNumber kind = 0;
    };

    StateNumber number = 0;
    bool is_initial = false;
    bool is_final = false;
    std::span<const std::string_view> errors;
    std::span<const Arc> arcs;  ///< The same in every search with equal wishes. One may stand for symmetric others.
    std::span<const KindNumber> matches;
    std::span<const std::string> newcomers;  ///< The numbered nodes that the step to this state has created.
    std::span<const StepKind> kinds;         ///< All so far, by number.
};

struct OutlineWishes {
    bool with_names = false;
    /// Sees each expanded state, like `ExploreOptions::on_state`.
    std::function<bool(const Outline&)> see;
};

/// Outlines states in the caller's order, on the caller's thread. The initial states have the numbers that `explore`
/// gives them. A call that reaches a limit of time or memory throws `Stopped`.
class OutlineCursor {
public:
    OutlineCursor(const Machine& machine, bool with_names, const Limits& limits);
    OutlineCursor(const OutlineCursor&) = delete;
    OutlineCursor& operator=(const OutlineCursor&) = delete;
    ~OutlineCursor();

    [[nodiscard]] StateNumber initial_states() const;
    [[nodiscard]] StateNumber found_states() const;
    const Outline& expand(StateNumber state);
    /// The trace that takes the arcs at these positions, and its last graph.
    Finding follow(StateNumber initial, std::span<const std::uint32_t> arcs);

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace graft
