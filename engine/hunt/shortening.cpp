// A hunt's path wanders, and a reduced search's may take steps that have no bearing on the error. Two things help. A
// search among the states near the path, or towards its end, cuts loops and detours. And the path, read as a script of
// steps, can be edited and played again, which drops what a process does in vain while others move in between. Every
// result is a path that was really taken, so a poor guess costs time but never gives a wrong trace.

#include "engine/hunt/shortening.hpp"

#include <bit>
#include <deque>
#include <queue>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "engine/hunt/walker.hpp"
#include "engine/search/sequential.hpp"
#include "engine/space/machine_space.hpp"

namespace graft::engine {
namespace {

// Effort counts steps, and a step of a large state counts as several.
constexpr std::int64_t key_bytes_per_effort = 16;
constexpr std::int64_t most_effort_per_step_in_place = 32;
constexpr std::int64_t effort_for_shortest = 30'000;
constexpr std::int64_t effort_near_path = 150'000;
constexpr std::int64_t steps_towards_end_per_step = 100;
constexpr std::int64_t most_effort_towards_end = 2'000'000;
constexpr std::int64_t effort_for_dropping = 150'000;
constexpr std::int64_t effort_for_grouping = 40'000;
/// The size of a state does not show how long its recipes run. So past the least effort, a phase also has a deadline.
constexpr std::int64_t least_effort = 2000;
constexpr std::chrono::milliseconds longest_phase{250};
constexpr std::uint32_t widest_detour = 8;

/// Tells how much the states of a flat graph differ from one of them.
class Difference {
public:
    Difference(const Program& program, const Limits& limits, std::string_view fixed)
        : fixed_(program, Watchdog(limits), nullptr), other_(program, Watchdog(limits), nullptr) {
        fixed_.load(fixed);
    }

    std::uint64_t to(std::string_view key) {
        other_.load(key);
        const WorkGraph& left = fixed_.workspace().graph;
        const WorkGraph& right = other_.workspace().graph;
        std::uint64_t sum = 0;
        for (CellId cell = 0; cell < left.layout().cells.all().size(); ++cell) {
            const auto [low, high] = std::minmax({left.cell(cell), right.cell(cell)});
            const bool are_numbers = tag_of(low) == Tag::small_integer && tag_of(high) == Tag::small_integer;
            sum += are_numbers ? high - low : std::min<Word>(high - low, 1);
        }
        for (const NodeId node : left.layout().changing_nodes) {
            sum += std::popcount(left.bits(node) ^ right.bits(node));
        }
        return sum;
    }

private:
    Stepper fixed_;
    Stepper other_;
};

class Shortener {
public:
    Shortener(ErrorPath& path, const Machine& machine, const Hunting& hunting, const Limits& limits)
        : path_(path),
          full_(machine),
          options_{.limits = limits},
          end_(hunting.traces > 1 ? std::optional(path.keys.back()) : std::nullopt),
          effort_per_step_(1 + std::ssize(path.keys.back()) / key_bytes_per_effort),
          is_repeatable_(hunting.seed.has_value()),
          walker_(machine.program(), Watchdog(limits)) {}

    bool run() {
        allow(effort_for_shortest);
        const bool is_shortest = search_near_path(std::numeric_limits<std::uint32_t>::max());
        if (!is_shortest) {
            cut_loops();
            search_towards_end();
            edit_script(effort_for_dropping, &Shortener::drop_steps);
            allow(effort_near_path);
            for (std::uint32_t detour = 0; detour <= widest_detour && has_effort_left();) {
                const std::size_t length = path_.keys.size();
                search_near_path(detour);
                detour += detour == 0 || path_.keys.size() == length ? 1 : 0;
            }
            edit_script(effort_for_grouping, &Shortener::group_by_process);
        }
        return is_shortest;
    }

private:
    using Script = std::vector<Walker::Taken>;

    void allow(std::int64_t effort) {
        effort_ = effort;
        hurry_below_ = effort - least_effort;
        deadline_ = Clock::now() + longest_phase;
    }

    [[nodiscard]] bool has_effort_left() const {
        return effort_ > 0 && (is_repeatable_ || effort_ > hurry_below_ || Clock::now() < deadline_);
    }

    void cut_loops() {
        std::unordered_map<std::string_view, std::size_t> last_visit;
        for (std::size_t index = 0; index < path_.keys.size(); ++index) {
            last_visit[path_.keys[index]] = index;
        }
        std::vector<std::string> kept;
        for (std::size_t index = 0; index < path_.keys.size(); ++index) {
            index = last_visit.at(path_.keys[index]);
            kept.push_back(path_.keys[index]);
        }
        path_.keys = std::move(kept);
    }

    /// Breadth first, leaving the path for at most so many states in a row. False if it did not get to the error.
    bool search_near_path(std::uint32_t detour) {
        const std::unordered_set<std::string_view> on_path(path_.keys.begin(), path_.keys.end());
        SequentialSearch search(full_, options_);
        const Committer& committer = search.committer();
        std::deque<std::pair<SequentialSearch::Found, std::uint32_t>> queue;
        const auto enqueue = [&](std::span<const SequentialSearch::Found> found, std::uint32_t steps_off_path) {
            for (const SequentialSearch::Found& state : found) {
                const std::uint32_t off = on_path.contains(committer.store().key(state.state.ref)) ? 0 : steps_off_path;
                if (off <= detour) {
                    queue.emplace_back(state, off);
                }
            }
        };
        for (enqueue(search.start(), 1); !queue.empty() && has_effort_left() && !committer.has_stopped();
             queue.pop_front()) {
            const auto [state, steps_off_path] = queue.front();
            enqueue(search.expand(state), steps_off_path + 1);
            if (ends_path(state, search)) {
                return true;
            }
        }
        return false;
    }

    /// Best first, by how little a state differs from the path's last (Edelkamp et al., trail-directed search, 2001).
    /// That undoes the rounds which each part of a large system has made while others moved.
    void search_towards_end() {
        if (!full_.machine().program().layout.is_flat) {
            return;
        }
        allow(
            std::min(steps_towards_end_per_step * effort_per_step_ * std::ssize(path_.keys), most_effort_towards_end));
        SequentialSearch search(full_, options_);
        const Committer& committer = search.committer();
        Difference difference(full_.machine().program(), options_.limits, path_.keys.back());
        std::vector<SequentialSearch::Found> states;
        using Entry = std::tuple<std::uint64_t, std::uint64_t, std::size_t>;  // Distance, depth, place in `states`.
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
        const auto enqueue = [&](std::span<const SequentialSearch::Found> found) {
            for (const SequentialSearch::Found& state : found) {
                if (state.depth + 1 < path_.keys.size()) {
                    open.emplace(difference.to(committer.store().key(state.state.ref)), state.depth, states.size());
                    states.push_back(state);
                }
            }
        };
        for (enqueue(search.start()); !open.empty() && has_effort_left() && !committer.has_stopped();) {
            const SequentialSearch::Found state = states[std::get<2>(open.top())];
            open.pop();
            enqueue(search.expand(state));
            if (ends_path(state, search)) {
                return;
            }
        }
    }

    /// Counts the effort for the state that has just been expanded. If it has the error, the way to it replaces a
    /// longer path.
    bool ends_path(const SequentialSearch::Found& state, const SequentialSearch& search) {
        const Committer& committer = search.committer();
        effort_ -= effort_per_step_ * (1 + std::ssize(search.last().steps));
        const bool has_error = std::ranges::count(search.last().errors, path_.error, &Expansions::Error::error) != 0 &&
                               (!end_ || *end_ == committer.store().key(state.state.ref));
        if (has_error && state.depth < path_.keys.size()) {
            path_.keys = committer.group().path_to(state.state.id, committer.store());
        }
        return has_error;
    }

    void edit_script(std::int64_t effort, void (Shortener::*edit)()) {
        allow(effort);
        if (!read_script()) {
            return;
        }
        has_edited_ = false;
        (this->*edit)();
        std::vector<std::string> keys;
        if (const std::optional<Script> taken = has_edited_ ? play(script_, &keys) : std::nullopt) {
            for (std::size_t step = 0; step < taken->size(); ++step) {
                path_.hints.note(keys[step + 1], (*taken)[step].event);
            }
            path_.keys = std::move(keys);
        }
    }

    void restart() {
        walker_.restart([&](std::string_view key) { return key == path_.keys.front(); });
    }

    /// The process that has just moved is the likeliest to move again, so its steps are tried first.
    bool read_script() {
        restart();
        script_.clear();
        const Walker::Priority stays = [&](const StepIdentity& step) {
            return !script_.empty() && step.owner == script_.back().identity.owner ? 1 : 0;
        };
        for (std::size_t next = 1; next < path_.keys.size() && has_effort_left(); ++next) {
            const Walker::Choice is_next = [&](std::string_view key) {
                effort_ -= std::min(effort_per_step_, most_effort_per_step_in_place);
                return key == path_.keys[next];
            };
            const std::optional<Walker::Taken> taken =
                walker_.take(stays, is_next, path_.hints.event_to(path_.keys[next]));
            if (!taken) {
                return false;
            }
            script_.push_back(*taken);
        }
        return script_.size() + 1 == path_.keys.size();
    }

    bool is_at_error() { return std::ranges::count(walker_.errors(), path_.error, &StateError::error) != 0; }

    /// Takes the steps that are possible when their turn comes. Returns them, if they get to the error.
    std::optional<Script> play(const Script& script, std::vector<std::string>* keys = nullptr) {
        restart();
        Script taken;
        std::string key(walker_.key());
        for (std::size_t next = 0; next <= script.size(); ++next) {
            effort_ -= std::min(effort_per_step_, most_effort_per_step_in_place);
            const std::optional<Walker::Taken> step =
                walker_.take_again(next < script.size() ? std::optional(script[next]) : std::nullopt);
            const bool is_done = is_at_error() && (!end_ || key == *end_);
            if (keys != nullptr && (step || is_done)) {
                keys->push_back(key);
            }
            if (is_done) {
                return taken;
            }
            if (step) {
                taken.push_back(*step);
                key = keys != nullptr || end_ ? walker_.key() : "";
            }
        }
        return {};
    }

    bool try_script(const Script& candidate) {
        std::optional<Script> taken = has_effort_left() ? play(candidate) : std::nullopt;
        if (taken) {
            script_ = std::move(*taken);
            has_edited_ = true;
        }
        return taken.has_value();
    }

    /// Drops the steps in a range, or only those of one process there.
    bool try_without(std::size_t first, std::size_t end, std::optional<Word> owner) {
        Script candidate;
        for (std::size_t index = 0; index < script_.size(); ++index) {
            if (index < first || index >= end || (owner && script_[index].identity.owner != *owner)) {
                candidate.push_back(script_[index]);
            }
        }
        return candidate.size() < script_.size() && try_script(candidate);
    }

    void drop_steps() {
        for (std::size_t length = script_.size() + 1; script_.size() < length && has_effort_left();) {
            length = script_.size();
            drop_rounds_of_processes();
            for (std::size_t chunk = std::bit_floor(script_.size()); chunk != 0 && has_effort_left(); chunk /= 2) {
                for (std::size_t end = script_.size(); end != 0 && has_effort_left();
                     end = std::min(end - std::min(end, chunk), script_.size())) {
                    try_without(end - std::min(end, chunk), end, std::nullopt);
                }
            }
        }
    }

    /// A process may not be needed at all. If it takes the same step twice, it may have gone round in between.
    void drop_rounds_of_processes() {
        std::set<Word> tried_whole;
        std::set<std::uint64_t> tried;
        for (std::size_t first = 0; first < script_.size() && has_effort_left();) {
            const StepIdentity step = script_[first].identity;
            if (step.owner != nothing && tried_whole.insert(step.owner).second &&
                try_without(first, script_.size(), step.owner)) {
                continue;
            }
            std::size_t last = script_.size() - 1;
            for (; script_[last].identity.site != step.site || script_[last].identity.owner != step.owner; --last) {
            }
            if (last == first || !tried.insert(scatter(step.site) + step.owner).second ||
                !try_without(first, last, step.owner)) {
                ++first;
            }
        }
    }

    /// Where another process takes over, tries to bring forward the next steps of the one that has just moved.
    void group_by_process() {
        for (std::size_t next = 1; next < script_.size() && has_effort_left(); ++next) {
            const Word owner = script_[next - 1].identity.owner;
            Script candidate = script_;
            const auto here = candidate.begin() + static_cast<std::ptrdiff_t>(next);
            const auto is_own = [&](const Walker::Taken& step) { return step.identity.owner == owner; };
            const auto own = std::find_if(here, candidate.end(), is_own);
            if (own != here && own != candidate.end()) {
                std::rotate(here, own, std::find_if_not(own, candidate.end(), is_own));
                try_script(candidate);
            }
        }
    }

    ErrorPath& path_;
    MachineSpace full_;
    ExploreOptions options_;
    std::optional<std::string> end_;
    std::int64_t effort_per_step_;
    std::int64_t effort_ = 0;
    std::int64_t hurry_below_ = 0;
    Clock::time_point deadline_;
    bool is_repeatable_;
    Walker walker_;
    Script script_;
    bool has_edited_ = false;
};

}  // namespace

bool shorten(ErrorPath& path, const Machine& machine, const Hunting& hunting, const Limits& limits) {
    bool is_shortest = false;
    // The path is whole at all times, so one that a limit has interrupted is still right.
    until_stopped([&] { is_shortest = Shortener(path, machine, hunting, limits).run(); });
    return is_shortest;
}

}  // namespace graft::engine
