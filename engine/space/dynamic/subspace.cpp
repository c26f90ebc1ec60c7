#include "engine/space/dynamic/subspace.hpp"

#include <algorithm>
#include <set>

namespace graft::engine {
namespace {

class RestrictedExpander final : public Expander {
public:
    RestrictedExpander(std::unique_ptr<Expander> full, const Subspace& subspace)
        : full_(std::move(full)), subspace_(subspace) {}

    void add_initial_states(Expansions& out) override { full_->add_initial_states(out); }
    [[nodiscard]] PhaseTimes times() const override { return full_->times(); }

    void expand(std::string_view key, Extent extent, Expansions& out) override {
        const std::size_t first = out.steps.size();
        full_->expand(key, extent, out);
        if (!out.states.back().is_expanded) {
            return;
        }
        const std::uint32_t source = number(key);
        if (source == UINT32_MAX) {
            throw ReductionFailed("an initial state depends on the order of its parts");
        }
        const Subspace::State& state = subspace_.states[source];
        std::set<std::uint32_t> found;
        std::vector<std::pair<std::size_t, std::string>> kept;
        for (std::size_t step = first; step < out.steps.size(); ++step) {
            if (!out.steps[step].is_condition) {
                const std::uint32_t target = number(out.key(step));
                if (state.is_reduced && std::ranges::count(state.targets, target) == 0) {
                    out.kinds.empty() ? void() : out.watched.push_back(out.kinds[step]);
                    continue;
                }
                found.insert(target);
            }
            kept.emplace_back(step, out.key(step));
        }
        if (found != std::set(state.targets.begin(), state.targets.end())) {
            throw ReductionFailed("the result of a step depends on the order of its parts");
        }
        if (first + kept.size() != out.steps.size()) {
            keep_only(kept, first, out);
        }
    }

private:
    /// Beyond all numbers for a state that the subspace lacks.
    [[nodiscard]] std::uint32_t number(std::string_view key) const {
        const auto found = subspace_.numbers.find(std::string(key));
        return found != subspace_.numbers.end() ? found->second : UINT32_MAX;
    }

    static void keep_only(const std::vector<std::pair<std::size_t, std::string>>& kept, std::size_t first,
                          Expansions& out) {
        const auto compact = [&](auto& items) {
            for (std::size_t index = 0; index < kept.size() && !items.empty(); ++index) {
                std::swap(items[first + index], items[kept[index].first]);
            }
            items.resize(items.empty() ? 0 : first + kept.size());
        };
        compact(out.steps);
        compact(out.texts);
        compact(out.kinds);
        out.keys.resize(first == 0 ? 0 : out.steps[first - 1].key_end);
        for (std::size_t index = 0; index < kept.size(); ++index) {
            out.keys.append(kept[index].second);
            out.steps[first + index].key_end = out.keys.size();
        }
        Expansions::State& state = out.states.back();
        state.is_reduced = true;
        state.steps_end = out.steps.size();
        state.watched_end = out.watched.size();
    }

    std::unique_ptr<Expander> full_;
    const Subspace& subspace_;
};

class RestrictedSpace final : public StateSpace {
public:
    RestrictedSpace(const StateSpace& full, Subspace subspace)
        : StateSpace(full.machine()), full_(full), subspace_(std::move(subspace)) {}

    [[nodiscard]] std::unique_ptr<Expander> expander(const Request& request, const Watchdog& watchdog) const override {
        return std::make_unique<RestrictedExpander>(full_.expander(request, watchdog), subspace_);
    }

private:
    const StateSpace& full_;
    Subspace subspace_;
};

}  // namespace

std::unique_ptr<StateSpace> restricted_space(const StateSpace& full, Subspace subspace) {
    return std::make_unique<RestrictedSpace>(full, std::move(subspace));
}

}  // namespace graft::engine
