#include "analysis/structure/certificates.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <map>

#include "base/containers.hpp"

namespace graft::structure {
namespace {

/// A product of two 64-bit numbers has 126 bits, so fewer than 2^32 of them add up without overflow.
using Exact = boost::multiprecision::int256_t;

/// The values that the cube leaves to the counters that it names.
std::map<CounterId, Interval> intervals_of(const Cube& cube, const CounterSystem& system) {
    std::map<CounterId, Interval> intervals;
    for (const Bound& bound : cube) {
        Interval& interval = intervals.try_emplace(bound.counter, system.domains[bound.counter]).first->second;
        interval = interval & bound.values();
    }
    return intervals;
}

/// Unit propagation with two watched literals a clause.
class Propagator {
public:
    Propagator(int variables, const Tick& tick)
        : is_true_(2 * static_cast<std::size_t>(variables) + 2), watchers_(is_true_.size()), tick_(tick) {}

    void add(Clause clause) {
        sort_distinct(clause);
        std::erase_if(clause, [&](int literal) { return holds(-literal); });
        if (clause.size() > 1) {
            watchers_[index_of(clause[0])].push_back(clauses_.size());
            watchers_[index_of(clause[1])].push_back(clauses_.size());
            clauses_.push_back(std::move(clause));
        } else {
            is_refuted_ = is_refuted_ || clause.empty() || !assume(clause.front());
        }
    }

    bool implies(const Clause& clause) {
        const std::size_t settled = trail_.size();
        const bool follows = is_refuted_ || std::ranges::any_of(clause, [&](int literal) { return !assume(-literal); });
        for (; trail_.size() > settled; trail_.pop_back()) {
            is_true_[index_of(trail_.back())] = false;
        }
        return follows;
    }

private:
    static std::size_t index_of(int literal) {
        return 2 * static_cast<std::size_t>(std::abs(literal)) + (literal < 0 ? 1 : 0);
    }
    [[nodiscard]] bool holds(int literal) const { return is_true_[index_of(literal)]; }

    /// These three are false after a conflict.
    bool set(int literal) {
        if (!holds(literal) && !holds(-literal)) {
            is_true_[index_of(literal)] = true;
            trail_.push_back(literal);
        }
        return holds(literal);
    }

    bool assume(int literal) {
        std::size_t next = trail_.size();
        bool is_consistent = set(literal);
        for (; is_consistent && next < trail_.size(); ++next) {
            is_consistent = visit_watchers(-trail_[next]);
        }
        return is_consistent;
    }

    bool visit_watchers(int falsified) {
        bool is_consistent = true;
        tick_(4 * watchers_[index_of(falsified)].size());
        std::erase_if(watchers_[index_of(falsified)], [&](std::size_t number) {
            Clause& clause = clauses_[number];
            if (clause[0] == falsified) {
                std::swap(clause[0], clause[1]);
            }
            const auto open = std::find_if(clause.begin() + 2, clause.end(), [&](int other) { return !holds(-other); });
            if (open == clause.end()) {
                is_consistent = is_consistent && set(clause[0]);
                return false;
            }
            std::swap(clause[1], *open);
            watchers_[index_of(clause[1])].push_back(number);
            return true;
        });
        return is_consistent;
    }

    std::vector<bool> is_true_;
    std::vector<std::vector<std::size_t>> watchers_;
    std::vector<Clause> clauses_;
    std::vector<int> trail_;
    bool is_refuted_ = false;
    const Tick& tick_;
};

}  // namespace

bool CertificateChecker::excludes(const Invariant& invariant, const Cube& cube) const {
    const std::map<CounterId, Interval> intervals = intervals_of(cube, system_);
    std::map<const Command*, Exact> increases;
    Exact least_excess = 0;
    for (const auto& [counter, factor] : invariant) {
        const auto found = intervals.find(counter);
        const Interval& values = found == intervals.end() ? system_.domains[counter] : found->second;
        const std::int64_t end = factor > 0 ? values.low : values.high;
        if (std::abs(end) >= infinity) {
            return false;
        }
        least_excess += (Exact(end) - system_.initial[counter]) * factor;
        for (const Command* command : users_[counter]) {
            const Access& access = *std::ranges::find(command->accesses, counter, &Access::counter);
            if (!access.offset) {
                return false;
            }
            if (*access.offset != 0) {
                increases[command] += Exact(*access.offset) * factor;
            }
        }
    }
    return least_excess > 0 && std::ranges::all_of(increases, [](const auto& entry) { return entry.second <= 0; });
}

bool CertificateChecker::is_never_entered(const Cube& cube) const {
    const std::map<CounterId, Interval> intervals = intervals_of(cube, system_);
    const auto may_enter = [&](const Command* command) {
        bool may_start_outside = false;
        for (const Access& access : command->accesses) {
            if (const auto found = intervals.find(access.counter); found != intervals.end()) {
                const Interval& domain = system_.domains[access.counter];
                const Interval after = access.after(domain) & found->second;
                if (after.is_empty()) {
                    return false;
                }
                const Interval before = access.offset ? after + -*access.offset : access.guard & domain;
                may_start_outside = may_start_outside || (before & found->second) != before;
            }
        }
        return may_start_outside;
    };
    return std::ranges::any_of(
               cube, [&](const Bound& bound) { return !bound.values().contains(system_.initial[bound.counter]); }) &&
           std::ranges::none_of(
               cube, [&](const Bound& bound) { return std::ranges::any_of(users_[bound.counter], may_enter); });
}

bool is_refutation(std::span<const ProofStep> steps, int variables, const Tick& tick) {
    Propagator propagator(variables, tick);
    for (const auto& [clause, is_given] : steps) {
        if (!is_given && !propagator.implies(clause)) {
            return false;
        }
        propagator.add(clause);
    }
    return propagator.implies({});
}

}  // namespace graft::structure
