#include "behaviour.hpp"

#include <algorithm>
#include <map>

#include "engine/watchdog.hpp"

namespace graft::flat_tests {
namespace {

constexpr std::size_t most_states = 2500;
constexpr std::size_t most_changes = 4;

class Searcher {
public:
    Searcher(const StateSpace& space, bool has_proviso)
        : space_(space),
          full_(state_space(space.machine())),
          has_proviso_(has_proviso),
          expander_(space.expander({.detail = {.kinds = true}}, watchdog_)),
          full_expander_(full_->expander({}, watchdog_)) {}

    std::optional<Search> run() {
        Expansions initial;
        expander_->add_initial_states(initial);
        visit(std::string(initial.key(0)));
        if (states_.size() > most_states) {
            return {};
        }
        add_runs({0}, "", 0);
        return Search{found_, states_.size()};
    }

private:
    struct State {
        std::string atoms;
        std::vector<std::size_t> next;
        bool is_open = true;
    };

    static std::vector<std::string> targets(const Expansions& out) {
        std::vector<std::string> keys;
        for (std::size_t step = 0; step < out.steps.size(); ++step) {
            if (!out.steps[step].is_loop) {
                keys.emplace_back(out.key(step));
            }
        }
        return keys;
    }

    std::size_t visit(const std::string& key) {
        const auto [entry, is_new] = numbers_.try_emplace(key, states_.size());
        if (!is_new || states_.size() > most_states) {
            return entry->second;
        }
        const std::size_t number = entry->second;
        states_.emplace_back();
        path_.push_back(key);
        Expansions out;
        expander_->expand(key, Extent::reduced, out);
        const auto closes_cycle = [&](const std::string& target) {
            return numbers_.contains(target) && numbers_[target] < states_.size() && states_[numbers_[target]].is_open;
        };
        if (has_proviso_ && out.states[0].is_reduced && std::ranges::any_of(targets(out), closes_cycle)) {
            out = {};
            expander_->expand(key, Extent::all, out);
        }
        for (const engine::KindRecord* match : out.watched) {
            states_[number].atoms += match->kind.action.substr(0, match->kind.role == StepKind::Role::match ? 1 : 0);
        }
        for (const Expansions::Error& error : out.errors) {
            const std::string& name = space_.error_name(error.error);
            // The engine's own errors give one example of what is wrong in a state.
            const bool is_example = name == "type" || name == "arithmetic";
            if (found_.errors.insert(name + ": " + (is_example ? "" : error.message.value_or(""))).second) {
                found_.has_real_paths &= is_real(space_.machine_path(path_), error.error);
            }
        }
        for (const std::string& target : targets(out)) {
            const std::size_t next = visit(target);
            states_[number].next.push_back(next);
        }
        states_[number].is_open = false;
        path_.pop_back();
        return number;
    }

    bool is_real(const std::vector<std::string>& path, std::uint32_t error) {
        Expansions out;
        for (std::size_t index = 0; index < path.size(); ++index) {
            if (index != 0 && std::ranges::count(targets(out), path[index]) == 0) {
                return false;
            }
            out = {};
            full_expander_->expand(path[index], Extent::all, out);
        }
        return std::ranges::count(out.errors, error, &Expansions::Error::error) != 0;
    }

    /// For states that all have the same atoms.
    void add_runs(std::set<std::size_t> alike, std::string run, std::size_t changes) {
        const std::string atoms = states_[*alike.begin()].atoms;
        run += "{" + atoms + "}";
        found_.runs.insert(run);
        std::map<std::string, std::set<std::size_t>> changed;
        for (std::vector<std::size_t> open(alike.begin(), alike.end()); !open.empty();) {
            const State& state = states_[open.back()];
            open.pop_back();
            if (state.next.empty()) {
                found_.runs.insert(run + " ends");
            }
            for (const std::size_t next : state.next) {
                if (states_[next].atoms != atoms) {
                    changed[states_[next].atoms].insert(next);
                } else if (alike.insert(next).second) {
                    open.push_back(next);
                }
            }
        }
        const auto must_leave = [&](std::size_t state) {
            return std::ranges::none_of(states_[state].next, [&](std::size_t next) { return alike.contains(next); });
        };
        for (std::size_t before = 0; before != alike.size();) {
            before = alike.size();
            for (auto state = alike.begin(); state != alike.end();) {
                state = must_leave(*state) ? alike.erase(state) : std::next(state);
            }
        }
        if (!alike.empty()) {
            found_.runs.insert(run + " for ever");
        }
        for (const auto& [other, states] : changes < most_changes ? changed : decltype(changed){}) {
            add_runs(states, run, changes + 1);
        }
    }

    const StateSpace& space_;
    std::unique_ptr<StateSpace> full_;
    bool has_proviso_;
    engine::Watchdog watchdog_{Limits{}};
    std::unique_ptr<Expander> expander_;
    std::unique_ptr<Expander> full_expander_;
    std::map<std::string, std::size_t> numbers_;
    std::vector<State> states_;
    std::vector<std::string> path_;
    Behaviour found_;
};

}  // namespace

std::optional<Search> search(const StateSpace& space, bool has_proviso) {
    return Searcher(space, has_proviso).run();
}

}  // namespace graft::flat_tests
