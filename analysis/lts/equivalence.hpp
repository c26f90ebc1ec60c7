#pragma once

#include <array>
#include <optional>

#include "analysis/lts/lts.hpp"
#include "analysis/lts/witness.hpp"

namespace graft {

enum class Equivalence : std::uint8_t { strong, branching, divergence_branching, weak, trace, weak_trace, failures };

/// In the order of `Equivalence`.
inline constexpr std::array<std::string_view, 7> equivalence_names{
    "strong", "branching", "divergence-branching", "weak", "trace", "weak-trace", "failures"};

constexpr std::string_view name_of(Equivalence equivalence) {
    return equivalence_names[static_cast<std::size_t>(equivalence)];
}

constexpr bool is_bisimilarity(Equivalence equivalence) {
    return equivalence <= Equivalence::weak;
}

/// What a check may use. Small systems start no thread. At a limit, the functions below throw `Stopped`.
struct Effort {
    unsigned threads = 0;  ///< 0: all cores.
    Limits limits;         ///< `max_states` bounds the sets of states that a check of traces or failures builds.
};

/// Under a bisimilarity, the quotient. Under `trace` and `weak_trace`, the smallest deterministic system; under
/// `failures`, that system with a silent step to a state for each least set of offers.
Lts reduce(const Lts& lts, Equivalence under, const Effort& effort = {});

/// Labels are compared by their text. With several initial states, each must be bisimilar to one on the other side;
/// traces and failures are those of all together.
bool equivalent(const Lts& left, const Lts& right, Equivalence under, const Effort& effort = {});

/// Why the two are not equivalent. Nothing if they are.
std::optional<Witness> difference(const Lts& left, const Lts& right, Equivalence under, const Effort& effort = {});

/// A shortest behaviour that `left` has and `right` lacks, under `trace`, `weak_trace` or `failures`. Nothing if
/// `left` is included in `right`.
std::optional<Witness> excess(const Lts& left, const Lts& right, Equivalence under, const Effort& effort = {});

inline bool included(const Lts& left, const Lts& right, Equivalence under, const Effort& effort = {}) {
    return !excess(left, right, under, effort);
}

}  // namespace graft
