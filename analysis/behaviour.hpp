#pragma once

#include "analysis/lts/equivalence.hpp"
#include "analysis/run.hpp"

namespace graft {

/// What a report says about one input whose behaviour is examined.
struct InputSummary {
    std::string name;
    std::uint64_t states = 0;
    std::uint64_t transitions = 0;
    std::uint64_t ended_by_error = 0;        ///< States that count as dead, as an error rule ends them.
    StopReason stop = StopReason::complete;  ///< Of its exploration.
};

/// A question about the behaviour of some inputs.
struct Inquiry {
    Equivalence under = Equivalence::weak_trace;
    std::vector<InputSummary> inputs;
    std::string observed;                    ///< As in `printed output`.
    StopReason stop = StopReason::complete;  ///< Of the check itself.
    std::vector<Assumption> assumptions;
    std::vector<std::string> warnings;
    double read_cpu_seconds = 0;  ///< To read or explore the inputs.
    double check_cpu_seconds = 0;

    [[nodiscard]] bool explored_all() const;
    [[nodiscard]] bool complete() const { return explored_all() && stop == StopReason::complete; }
};

struct Reduction : Inquiry {
    std::uint64_t states = 0;
    std::uint64_t transitions = 0;

    [[nodiscard]] Verdict verdict() const { return complete() ? Verdict::clean : Verdict::unknown; }
};

/// Whether two inputs are equivalent, or the first is included in the second.
struct EquivalenceCheck : Inquiry {
    bool is_inclusion = false;
    std::optional<Witness> witness;

    [[nodiscard]] Verdict verdict() const;
};

/// Whether each semantics allows all the behaviour of each other one.
struct BehaviourComparison : Inquiry {
    struct Inclusion {
        std::size_t left;
        std::size_t right;
        bool is_known = false;
        std::optional<Witness> witness;
    };

    bool sees_nothing = false;
    std::vector<Inclusion> inclusions;  ///< For each ordered pair of inputs.

    [[nodiscard]] Verdict verdict() const;
};

/// `systems` has one for each input that was explored completely.
BehaviourComparison compare_behaviour(Inquiry inquiry, std::vector<std::optional<Lts>> systems, const Effort& effort);

/// Runs a check, and notes how long it takes and any limit that stops it.
void attempt(Inquiry& inquiry, const std::function<void()>& check);

/// Of all threads since the process began.
double cpu_seconds();

}  // namespace graft
