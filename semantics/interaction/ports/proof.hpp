#pragma once

// Deadlock-freedom from port protocols, after Lambertz and Majster-Cederbaum (arXiv 1010.5565). No check looks at
// more than one component or two protocols. Checks that differ only in names are made once.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/lts/equivalence.hpp"
#include "semantics/interaction/ports/communication.hpp"

namespace graft::interaction {

/// Why a premise fails in one place.
struct Evidence {
    std::string subject;               ///< A component, a port, or two ports.
    std::string reason;                ///< A sentence.
    std::vector<std::string> trace;    ///< The steps that lead there.
    std::vector<std::string> details;  ///< A line each.
    std::vector<std::string> alike;    ///< Other subjects that fail in the same way, but for their names.
};

struct Premise {
    enum class Status : std::uint8_t { holds, fails, unchecked, obliged };

    std::string_view statement;
    std::string_view verdict;  ///< If it is the first that fails.
    std::vector<Evidence> failures;
    std::vector<std::string> unchecked;    ///< The subjects at which a limit was reached.
    std::vector<std::string> obligations;  ///< What the builder of a grey box must see to.

    [[nodiscard]] Status status() const;
};

/// How two connected ports fit. An answer is missing where a limit was reached.
struct Fit {
    std::optional<std::uint64_t> states;  ///< Of their port behaviour.
    std::optional<bool> has_deadlock;
    std::optional<bool> left_is_neutral;  ///< For the right one.
    std::optional<bool> right_is_neutral;
    std::optional<bool> are_compatible;
};

/// The processor time of a phase, on all threads, and how many different checks it made.
struct PhaseCost {
    double seconds = 0;
    std::size_t checks = 0;
};

struct Proof {
    explicit Proof(const System& system);

    Communication communication;
    std::array<Premise, 6> premises;
    std::vector<Index> cycle;  ///< In the protocol graph.
    bool components_form_tree = false;
    std::vector<Fit> fits;  ///< One for each link, unless the links are abridged.
    StopReason stop = StopReason::complete;
    PhaseCost graphs;
    PhaseCost components;
    PhaseCost pairs;

    /// The different minimal protocols, and by component and port which is whose, unless a limit was reached.
    std::vector<Automaton> protocols;
    std::vector<std::vector<std::optional<Index>>> protocol_of;

    /// `proved`; the verdict of the first premise that fails; or else `unknown` or `open-obligations`.
    [[nodiscard]] std::string_view verdict() const;
    [[nodiscard]] bool is_proved() const { return verdict() == "proved"; }
};

/// Checks all six premises. The limits hold for each small search by itself, but time for all together.
Proof check_ports(const System& system, const Effort& effort = {});

/// The system with its minimal protocol on each port that had none.
System with_derived_protocols(System system, const Proof& proof);

}  // namespace graft::interaction
