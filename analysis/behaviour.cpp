#include "analysis/behaviour.hpp"

#include <algorithm>
#include <ctime>

#include "engine/watchdog.hpp"

namespace graft {

bool Inquiry::explored_all() const {
    return std::ranges::all_of(inputs, [](const InputSummary& one) { return one.stop == StopReason::complete; });
}

Verdict EquivalenceCheck::verdict() const {
    if (!complete()) {
        return Verdict::unknown;
    }
    return witness ? Verdict::finding : Verdict::clean;
}

Verdict BehaviourComparison::verdict() const {
    if (std::ranges::any_of(inclusions, [](const Inclusion& inclusion) { return inclusion.witness.has_value(); })) {
        return Verdict::finding;
    }
    return !inclusions.empty() && std::ranges::all_of(inclusions, &Inclusion::is_known) ? Verdict::clean
                                                                                        : Verdict::unknown;
}

BehaviourComparison compare_behaviour(Inquiry inquiry, std::vector<std::optional<Lts>> systems, const Effort& effort) {
    BehaviourComparison result{std::move(inquiry)};
    const auto shows_something = [](const std::optional<Lts>& lts) {
        return lts && std::ranges::any_of(lts->moves, [](const Move& move) { return move.label != tau; });
    };
    const bool sees_something = std::ranges::any_of(systems, shows_something);
    result.sees_nothing = !sees_something && result.explored_all();
    // Each system takes part in several checks, so it is reduced once beforehand.
    const Equivalence finer =
        result.under == Equivalence::trace ? Equivalence::strong : Equivalence::divergence_branching;
    for (std::optional<Lts>& lts : systems) {
        if (lts) {
            attempt(result, [&] { lts = reduce(*lts, finer, effort); });
        }
    }
    for (std::size_t left = 0; left < systems.size(); ++left) {
        for (std::size_t right = 0; right < systems.size(); ++right) {
            if (left == right) {
                continue;
            }
            BehaviourComparison::Inclusion inclusion{left, right};
            const std::optional<Lts>& one = systems[left];
            const std::optional<Lts>& other = systems[right];
            if (sees_something && one && other) {
                attempt(result, [&] {
                    inclusion.witness = excess(*one, *other, result.under, effort);
                    inclusion.is_known = true;
                });
            }
            result.inclusions.push_back(std::move(inclusion));
        }
    }
    return result;
}

void attempt(Inquiry& inquiry, const std::function<void()>& check) {
    const double start = cpu_seconds();
    inquiry.stop = engine::until_stopped(check).value_or(inquiry.stop);
    inquiry.check_cpu_seconds += cpu_seconds() - start;
}

double cpu_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

}  // namespace graft
