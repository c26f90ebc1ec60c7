#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/run.hpp"
#include "base/source.hpp"
#include "semantics/front_end/front_end.hpp"
#include "semantics/pi/equivalence.hpp"
#include "semantics/pi/evidence.hpp"
#include "semantics/pi/program.hpp"

namespace graft::pi {

/// Without `Limits::max_states`, the searches of one test together stop once they have come upon this many states.
/// A state counts each time, and a large one several times.
constexpr std::uint64_t default_state_limit = 2'000'000;

struct TestRequest {
    std::vector<Equivalence> equivalences;
    std::optional<SourceFile> game;  ///< The user's own, in their place.
    std::vector<Assignment> assignments;
    bool takes_shortcuts = true;
    bool wants_relation = false;
    unsigned threads = 0;
    Limits limits;  ///< `max_states` bounds each search by itself.
    Optimisations optimisations;
};

struct Answer {
    std::string name;
    std::optional<Equivalence> equivalence;  ///< Nothing for the user's own game.
    std::optional<bool> holds;
    std::string implied_by;                  ///< The answer from which this one follows, if it does.
    std::uint64_t states = 0;                ///< The positions of the search that decided it, or of the largest.
    StopReason stop = StopReason::complete;  ///< Why there is no answer.
    bool took_shortcuts = false;
    std::optional<Strategy> strategy;
    std::optional<Relation> relation;
};

struct TestResult {
    std::vector<Answer> answers;  ///< In the order of the request.

    [[nodiscard]] Verdict verdict() const;
};

/// Compares the program's two subjects. Throws `InputError`.
TestResult decide(const Program& program, const TestRequest& request);

}  // namespace graft::pi
