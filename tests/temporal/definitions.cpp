#include "definitions.hpp"

#include <algorithm>
#include <cstdint>

namespace definitions {
namespace {

using Kind = Formula::Kind;
/// Of states, or of positions.
using Set = std::uint64_t;

bool has(Set set, std::size_t member) {
    return (set >> member & 1U) != 0;
}

Set where(std::size_t size, const std::function<bool(std::size_t)>& holds) {
    Set set = 0;
    for (std::size_t member = 0; member < size; ++member) {
        set |= holds(member) ? Set{1} << member : 0;
    }
    return set;
}

Set connective(Kind kind, const std::vector<Set>& parts) {
    switch (kind) {
        case Kind::truth:
            return ~Set{0};
        case Kind::negation:
            return ~parts[0];
        case Kind::conjunction:
            return parts[0] & parts[1];
        case Kind::disjunction:
            return parts[0] | parts[1];
        case Kind::implication:
            return ~parts[0] | parts[1];
        case Kind::equivalence:
            return ~(parts[0] ^ parts[1]);
        default:
            return 0;
    }
}

class Branching {
public:
    explicit Branching(const Kripke& system) : system_(system) {}

    [[nodiscard]] Set states(const Formula& formula) const {
        if (formula.kind == Kind::atom) {
            return where(system_.atoms.size(),
                         [&](std::size_t state) { return system_.atoms[state].contains(formula.atom); });
        }
        const bool is_quantified = formula.kind == Kind::all_paths || formula.kind == Kind::some_path;
        const Formula& inner = is_quantified ? formula.operands[0] : formula;
        std::vector<Set> parts;
        for (const Formula& operand : inner.operands) {
            parts.push_back(states(operand));
        }
        if (!is_quantified) {
            return connective(formula.kind, parts);
        }
        return formula.kind == Kind::some_path ? some(inner.kind, parts.front(), parts.back())
                                               : all(inner.kind, parts.front(), parts.back());
    }

private:
    [[nodiscard]] Set some(Kind kind, Set f, Set g) const {
        switch (kind) {
            case Kind::next:
                return before(g);
            case Kind::eventually:
                return until(~Set{0}, g);
            case Kind::always:
                return always(g);
            case Kind::until:
                return until(f, g);
            case Kind::weak_until:
                return until(f, g) | always(f);
            default:
                return until(g, f & g) | always(g);
        }
    }

    [[nodiscard]] Set all(Kind kind, Set f, Set g) const {
        switch (kind) {
            case Kind::next:
                return ~before(~g);
            case Kind::eventually:
                return ~always(~g);
            case Kind::always:
                return ~until(~Set{0}, ~g);
            case Kind::until:
                return ~(until(~g, ~f & ~g) | always(~g));
            case Kind::weak_until:
                return ~until(~g, ~f & ~g);
            default:
                return ~until(~f, ~g);
        }
    }

    [[nodiscard]] Set before(Set targets) const {
        Set sources = 0;
        for (const Edge& edge : system_.edges) {
            sources |= has(targets, edge.target) ? Set{1} << edge.source : 0;
        }
        return sources;
    }

    [[nodiscard]] Set until(Set f, Set g) const {
        for (std::size_t round = 0; round < system_.atoms.size(); ++round) {
            g |= f & before(g);
        }
        return g;
    }

    /// Tries every set of states as those that a path visits infinitely often.
    [[nodiscard]] Set always(Set f) const {
        const std::size_t size = system_.atoms.size();
        Set ends = 0;
        for (Set set = 1; set < Set{1} << size; ++set) {
            std::vector<int> inside;
            for (std::size_t edge = 0; edge < system_.edges.size(); ++edge) {
                if (has(set, system_.edges[edge].source) && has(set, system_.edges[edge].target)) {
                    inside.push_back(static_cast<int>(edge));
                }
            }
            const Set reached_by_all =
                where(size, [&](std::size_t goal) { return (before(until(set, set & Set{1} << goal)) & set) == set; });
            ends |= (set & f) == set && reached_by_all == set && system_.is_fair(inside) ? set : 0;
        }
        return until(f, ends);
    }

    const Kripke& system_;
};

/// How often the cycle must be passed before every part of the formula repeats with it.
std::size_t past_depth(const Formula& formula) {
    std::size_t depth = 0;
    for (const Formula& operand : formula.operands) {
        depth = std::max(depth, past_depth(operand));
    }
    const std::set past{Kind::previous, Kind::weak_previous, Kind::once, Kind::historically, Kind::since};
    return depth + past.count(formula.kind);
}

class Linear {
public:
    Linear(const Kripke& system, const Path& path, std::size_t laps) : system_(system), edges_(path.prefix) {
        for (std::size_t lap = 0; lap < laps; ++lap) {
            last_lap_ = edges_.size();
            edges_.insert(edges_.end(), path.cycle.begin(), path.cycle.end());
        }
    }

    [[nodiscard]] std::vector<bool> positions(const Formula& formula) const {
        std::vector<bool> truth(edges_.size());
        if (formula.kind == Kind::atom || formula.kind == Kind::all_paths || formula.kind == Kind::some_path) {
            const Set states = Branching(system_).states(formula);
            std::transform(edges_.begin(), edges_.end(), truth.begin(),
                           [&](int edge) { return has(states, system_.edges[edge].source); });
            return truth;
        }
        const std::vector<bool> f = formula.operands.empty() ? truth : positions(formula.operands.front());
        const std::vector<bool> g = formula.operands.size() < 2 ? f : positions(formula.operands.back());
        for (std::size_t i = 0; i < edges_.size(); ++i) {
            truth[i] = holds(formula.kind, f, g, i);
        }
        return truth;
    }

private:
    [[nodiscard]] std::size_t after(std::size_t i) const { return i + 1 < edges_.size() ? i + 1 : last_lap_; }

    [[nodiscard]] bool until(const auto& f, const auto& g, std::size_t i) const {
        for (std::size_t steps = 0; steps < edges_.size() && !g(i) && f(i); ++steps) {
            i = after(i);
        }
        return g(i);
    }

    static bool since(const auto& f, const auto& g, std::size_t i) {
        while (i > 0 && !g(i) && f(i)) {
            --i;
        }
        return g(i);
    }

    [[nodiscard]] bool holds(Kind kind, const std::vector<bool>& left, const std::vector<bool>& right,
                             std::size_t i) const {
        const auto any = [](std::size_t) { return true; };
        const auto f = [&](std::size_t j) { return left[j]; };
        const auto g = [&](std::size_t j) { return right[j]; };
        const auto not_f = [&](std::size_t j) { return !left[j]; };
        const auto not_g = [&](std::size_t j) { return !right[j]; };
        switch (kind) {
            case Kind::next:
                return f(after(i));
            case Kind::eventually:
                return until(any, f, i);
            case Kind::always:
                return !until(any, not_f, i);
            case Kind::until:
                return until(f, g, i);
            case Kind::weak_until:
                return until(f, g, i) || !until(any, not_f, i);
            case Kind::release:
                return !until(not_f, not_g, i);
            case Kind::previous:
                return i > 0 && f(i - 1);
            case Kind::weak_previous:
                return i == 0 || f(i - 1);
            case Kind::once:
                return since(any, f, i);
            case Kind::historically:
                return !since(any, not_f, i);
            case Kind::since:
                return since(f, g, i);
            default:
                return has(connective(kind, {f(i) ? 1U : 0U, g(i) ? 1U : 0U}), 0);
        }
    }

    const Kripke& system_;
    std::vector<int> edges_;
    std::size_t last_lap_ = 0;
};

bool any_extension(const Kripke& system, std::vector<int>& edges, std::size_t length,
                   const std::function<bool(const Path&)>& visit) {
    const int state = edges.empty() ? 0 : system.edges[edges.back()].target;
    for (auto start = edges.begin(); start != edges.end(); ++start) {
        if (system.edges[*start].source == state && system.is_fair({start, edges.end()}) &&
            visit({{edges.begin(), start}, {start, edges.end()}})) {
            return true;
        }
    }
    for (std::size_t edge = 0; edge < system.edges.size() && edges.size() < length; ++edge) {
        if (system.edges[edge].source == state) {
            edges.push_back(static_cast<int>(edge));
            if (any_extension(system, edges, length, visit)) {
                return true;
            }
            edges.pop_back();
        }
    }
    return false;
}

}  // namespace

bool Kripke::is_fair(const std::vector<int>& cycle) const {
    return std::ranges::all_of(fair_actions, [&](const FairAction& action) {
        const auto is_taken = [&](int edge) { return action.edges.contains(edge); };
        const auto is_enabled = [&](int edge) {
            return std::ranges::any_of(action.edges, [&](int own) { return edges[own].source == edges[edge].source; });
        };
        const bool is_due =
            action.is_strong ? std::ranges::any_of(cycle, is_enabled) : std::ranges::all_of(cycle, is_enabled);
        return !is_due || std::ranges::any_of(cycle, is_taken);
    });
}

bool holds_in_state(const Kripke& system, const Formula& formula, int state) {
    return has(Branching(system).states(formula), state);
}

bool holds_on_path(const Kripke& system, const Formula& formula, const Path& path) {
    return Linear(system, path, past_depth(formula) + 1).positions(formula).front();
}

bool any_fair_path(const Kripke& system, std::size_t length, const std::function<bool(const Path&)>& visit) {
    std::vector<int> edges;
    return any_extension(system, edges, length, visit);
}

}  // namespace definitions
