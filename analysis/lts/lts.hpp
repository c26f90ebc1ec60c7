#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/explore.hpp"

namespace graft {

using LabelNumber = std::uint32_t;

/// The silent label. It is written `tau`.
inline constexpr LabelNumber tau = 0;

struct Move {
    LabelNumber label = tau;
    StateNumber target = 0;

    bool operator==(const Move&) const = default;
    /// By label and then target, without a branch.
    std::strong_ordering operator<=>(const Move& other) const {
        return (std::uint64_t{label} << 32U | target) <=> (std::uint64_t{other.label} << 32U | other.target);
    }
};

/// A labelled transition system, at 8 bytes a transition and 4 a state.
struct Lts {
    std::vector<std::string> labels{"tau"};  ///< All different.
    std::vector<StateNumber> initial;        ///< Sorted.
    std::vector<std::uint32_t> first{0};     ///< Where the moves of each state start, and where the last ones end.
    std::vector<Move> moves;                 ///< Those of one state are sorted and different, so tau comes first.
    bool spells_tau_as_i = false;  ///< Its file spelt the silent label so, and it is written back the same way.

    [[nodiscard]] StateNumber states() const { return static_cast<StateNumber>(first.size() - 1); }
    [[nodiscard]] std::span<const Move> from(StateNumber state) const {
        return {moves.data() + first[state], moves.data() + first[state + 1]};
    }
    [[nodiscard]] std::span<const Move> from(StateNumber state, LabelNumber label) const;

    /// Adds a state whose moves are those appended to `moves` since the last call, in any order and with repeats.
    void close_state();
};

/// What a label is observed as; `tau` hides it. It is asked once about each visible label. Empty: as itself.
using Relabelling = std::function<std::string(std::string_view label)>;

/// Collects transitions in any order.
class LtsBuilder {
public:
    explicit LtsBuilder(Relabelling relabelling = {});
    ~LtsBuilder();

    LabelNumber label(std::string_view text);
    void add_initial(StateNumber state);
    void add(StateNumber source, LabelNumber label, StateNumber target);
    void reserve(std::size_t transitions);

    /// The part that the initial states reach, numbered breadth first. The builder is spent afterwards.
    Lts build();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

Lts relabel(const Lts& lts, const Relabelling& relabelling);

}  // namespace graft
