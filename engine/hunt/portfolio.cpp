#include "engine/hunt/portfolio.hpp"

#include <malloc.h>

#include "rules/model/default_control.hpp"
#include "rules/model/traversal.hpp"

namespace graft::engine {
namespace {

/// A system this small is searched whole before any hunt, so that its report is the same every time.
constexpr std::uint64_t transitions_before_hunting = 2000;

// How long the hunts run for each second of the complete search.
constexpr double share_at_first = 1;
constexpr double share_per_open_state = 0.35;
constexpr double most_open_per_expanded = 3;
constexpr double least_share = 0.02;
constexpr double share_without_hope = 10;
constexpr double first_seconds = 0.004;

constexpr std::uint64_t episodes_at_full_share = 128;

constexpr double shortest_slice = 0.0005;
constexpr double longest_slice = 0.02;
/// Without a timeout, hunts on their own run as long as the complete search has, and at least this long.
constexpr double least_seconds_alone = 2;
constexpr std::chrono::milliseconds time_between_memory_checks{5};
constexpr double least_seconds_per_work = 0.5e-6;
/// The key of a flat graph is patched. Any other is written whole, and a step costs as much again.
constexpr double seconds_per_key_byte = 60e-9;
constexpr double seconds_per_flat_key_byte = 1e-9;

double seconds_per_work(const Program& program, std::size_t key_bytes) {
    return least_seconds_per_work +
           static_cast<double>(key_bytes) * (program.layout.is_flat ? seconds_per_flat_key_byte : seconds_per_key_byte);
}

/// Roughly. A hunt that needs a machine of its own waits until each other one has had this long.
double seconds_to_compile(const Program& program) {
    return 1e-6 * static_cast<double>(program.start.edges.size() + 100 * program.action_count());
}

/// The rules and recipes that can be steps of their own.
std::set<std::string> actions_of(const Grammar& grammar) {
    std::map<std::string_view, const Procedure*> functions;
    for (const Procedure& procedure : grammar.procedures) {
        if (procedure.kind != Procedure::Kind::recipe) {
            functions.emplace(procedure.name, &procedure);
        }
    }
    const Statement main = grammar.main ? grammar.main->body : default_group(grammar);
    std::set<std::string> called;
    for (std::vector<const Statement*> pending{&main}; !pending.empty();) {
        const Statement& body = *pending.back();
        pending.pop_back();
        for_each_statement(body, [&](const Statement& statement) {
            if (statement.kind == Statement::Kind::call && called.insert(statement.callee).second &&
                functions.contains(statement.callee)) {
                pending.push_back(&functions.at(statement.callee)->body);
            }
        });
    }
    std::erase_if(called, [&](const std::string& name) { return functions.contains(name); });
    return called;
}

}  // namespace

Portfolio::Portfolio(const StateSpace& full, const ExploreOptions& options, LazyPool& pool)
    : options_(options),
      pool_(pool),
      watchdog_(options.limits),
      hunts_watchdog_(watchdog_),
      context_{full, options.limits, hunts_watchdog_, is_wanted_, is_unfired_, options.hunting.distance} {
    const Program& program = full.machine().program();
    for (const std::string& error : program.error_names) {
        is_wanted_.push_back(error != unsupported_error);
    }
    // Processes cannot tell each other of a find, and a bound on depth asks about short runs only. Where nodes are
    // numbered, only the search for fair cycles knows their numbers.
    if ((!program.optimisations.hunting && !options.hunting.is_alone) || options.cluster != nullptr ||
        options.limits.max_depth || !program.numbered_types.empty() || options.hunting.strategies.empty()) {
        return;
    }
    threads_ = pool.threads();
    std::uint64_t seed = options.hunting.seed.value_or(0);
    const auto add = [&](auto make, auto kind) {
        seed = scatter(seed + 1);
        entries_.push_back({[this, make, kind, seed] { return make(context_, kind, seed); }});
    };
    while (entries_.size() < threads_) {
        for (const HuntStrategy strategy : options.hunting.strategies) {
            using enum FrontierKind;
            if (strategy == HuntStrategy::random) {
                for (const Priorities priorities : {Priorities::phases, Priorities::sites, Priorities::processes,
                                                    Priorities::rarity, Priorities::none}) {
                    add(random_walks, priorities);
                }
            } else if (strategy == HuntStrategy::depth_first) {
                add(guided_search, stack);
            } else if (!context_.distance.empty()) {
                add(guided_search, distance);
            } else {
                for (const FrontierKind kind : {fewest_steps, narrow_beam, wide_beam, rarest_action}) {
                    add(guided_search, kind);
                }
                add(guided_search, distance);
                entries_.back().cost = seconds_to_compile(program);
            }
        }
    }
}

double Portfolio::share(const Tally& complete, double complete_cost) const {
    const auto expanded = static_cast<double>(complete.expanded);
    const double open = static_cast<double>(complete.states()) - expanded;
    // Even the states that are open now would take longer than there is time for. A saved search is not in vain.
    const std::optional<double> timeout = options_.limits.timeout;
    if (timeout && !options_.hunting.seed && options_.archive == nullptr &&
        open / expanded * complete_cost > *timeout - seconds_since(start_)) {
        return share_without_hope;
    }
    if (complete_cost < first_seconds) {
        return share_at_first;
    }
    // The more of its states are open, the farther a search is from its end. One that does end has few open states
    // for most of its time, and should lose little to the hunts.
    const double ratio = std::min(open / expanded, most_open_per_expanded);
    return least_share + share_per_open_state * ratio * std::min(ratio * ratio, 1.0);
}

void Portfolio::keep_pace(const Tally& complete) {
    const Program& program = context_.space.machine().program();
    const double cost = options_.hunting.seed ? seconds_per_work(program, key_bytes_) *
                                                    static_cast<double>(complete.expanded + complete.transitions())
                                              : seconds_since(start_) - spent_;
    if (cost - complete_cost_ < shortest_slice || complete.transitions() < transitions_before_hunting) {
        return;
    }
    if (const std::optional<std::uint64_t> limit = options_.limits.max_memory;
        limit && !is_paused_ && Clock::now() > next_memory_check_) {
        next_memory_check_ = Clock::now() + time_between_memory_checks;
        // The last of the memory may be what the complete search needs for its verdict.
        is_paused_ = resident_bytes() > *limit - *limit / 4;
        if (is_paused_) {
            release_memory();
        }
    }
    if (is_paused_) {
        complete_cost_ = cost;
        return;
    }
    due_ += share(complete, cost) * (cost - std::exchange(complete_cost_, cost));
    for (ErrorId error = 0; error < is_wanted_.size() && options_.hunting.seeks_each_error; ++error) {
        is_wanted_[error] = is_wanted_[error] && complete.per_error[error].states == 0;
    }
    list_actions();
    for (ActionId action = 0; action < is_unfired_.size(); ++action) {
        is_unfired_[action] = is_unfired_[action] && complete.per_action[action] == 0;
    }
    while (due_ - spent_ >= shortest_slice && !is_over()) {
        run_slice(std::min(due_ - spent_, longest_slice));
    }
}

std::optional<StopReason> Portfolio::run_alone() {
    const Limits& limits = options_.limits;
    list_actions();
    const bool counts_states = options_.hunting.is_alone && limits.max_states;
    due_ = limits.timeout || counts_states ? std::numeric_limits<double>::infinity()
                                           : spent_ + std::max(complete_cost_, least_seconds_alone);
    for (double slice = shortest_slice; spent_ < due_; slice = std::min(slice * 1.1, longest_slice)) {
        if (watchdog_.reached() == StopReason::max_memory) {
            release_memory();
        }
        if (is_over()) {
            break;
        }
        if (counts_states && states() >= *limits.max_states) {
            return StopReason::max_states;
        }
        run_slice(slice);
    }
    return watchdog_.reached();
}

bool Portfolio::has_enough() const {
    return !options_.hunting.seeks_each_error && found_.size() >= options_.hunting.traces;
}

bool Portfolio::is_over() {
    // A search that has seen every state leaves nothing for the others to find.
    return has_enough() || entries_.empty() || std::ranges::any_of(entries_, &Entry::is_exhausted) ||
           watchdog_.reached();
}

void Portfolio::run_slice(double cost) {
    const Clock::time_point start = Clock::now();
    const std::size_t width = spent_ < first_seconds && !pool_.is_started() ? 1 : threads_;
    std::ranges::stable_sort(entries_, {}, &Entry::cost);
    if (width == 1) {
        run(entries_.front(), cost);
    } else {
        pool_.get().for_each(width, [&](std::size_t index) { run(entries_[index], cost); });
    }
    spent_ += options_.hunting.seed ? entries_.front().last_cost : seconds_since(start);
    for (Entry& entry : entries_) {
        if (entry.hunt && entry.hunt->log.has_retired) {
            entry.cost = std::numeric_limits<double>::max();
        }
    }
    for (const Entry& entry : std::span(entries_).first(width)) {
        key_bytes_ = std::max(key_bytes_, entry.hunt ? entry.hunt->log.key_bytes : 0);
        for (ActionId action = 0; entry.hunt && action < is_unfired_.size(); ++action) {
            is_unfired_[action] = is_unfired_[action] && !entry.hunt->log.fired[action];
        }
    }
    collect_finds();
}

void Portfolio::run(Entry& entry, double cost) {
    const Program& program = context_.space.machine().program();
    const Clock::time_point start = Clock::now();
    const std::uint64_t work = entry.hunt ? entry.hunt->log.work : 0;
    double used = 0;
    // The search itself notices a limit that holds for all. One that only this hunt has met just ends its episode.
    const std::optional<StopReason> limit = until_stopped([&] {
        entry.hunt = entry.hunt ? std::move(entry.hunt) : entry.make();
        const HuntLog& log = entry.hunt->log;
        for (std::uint64_t measured = work;
             used < cost && log.found.empty() && !entry.is_exhausted && !log.has_retired;) {
            entry.is_exhausted = !entry.hunt->advance();
            // Reading the clock takes as long as a cheap step, so it waits until some work is done.
            if (constexpr std::uint64_t work_per_reading = 16; log.work >= measured + work_per_reading) {
                measured = log.work;
                used = options_.hunting.seed
                           ? seconds_per_work(program, log.key_bytes) * static_cast<double>(log.work - work)
                           : seconds_since(start);
            }
        }
    });
    entry.last_cost = limit ? std::max(cost, options_.hunting.seed ? 0 : seconds_since(start)) : used;
    // One more episode is the less likely to find anything, the more there have been.
    const std::uint64_t episodes = entry.hunt ? entry.hunt->log.episodes : 0;
    entry.cost += entry.last_cost * static_cast<double>(1 + std::bit_width(episodes / episodes_at_full_share));
}

void Portfolio::release_memory() {
    for (Entry& entry : entries_) {
        if (entry.hunt) {
            entry.hunt->release_memory();
        }
    }
    malloc_trim(0);
}

void Portfolio::list_actions() {
    const Program& program = context_.space.machine().program();
    if (is_unfired_.empty()) {
        const std::set<std::string> actions = actions_of(program.grammar);
        for (ActionId action = 0; action < program.action_count(); ++action) {
            is_unfired_.push_back(actions.contains(program.action_name(action)));
        }
    }
}

void Portfolio::collect_finds() {
    for (Entry& entry : entries_) {
        for (ErrorPath& path : entry.hunt ? std::exchange(entry.hunt->log.found, {}) : std::vector<ErrorPath>()) {
            const auto has_same_end = [&](const ErrorPath& other) {
                return other.error == path.error && other.keys.back() == path.keys.back();
            };
            if (is_wanted_[path.error] && !has_enough() && std::ranges::none_of(found_, has_same_end)) {
                is_wanted_[path.error] = !options_.hunting.seeks_each_error;
                found_.push_back(std::move(path));
            }
        }
    }
}

std::uint64_t Portfolio::states() const {
    std::uint64_t sum = 0;
    for (const Entry& entry : entries_) {
        sum += entry.hunt ? entry.hunt->log.states : 0;
    }
    return sum;
}

void Portfolio::conclude(Exploration& result) {
    const StateSpace& full = context_.space;
    result.hunted.states = states();
    if (result.hunted.states == 0) {
        return;
    }
    std::set<std::string> unfired;
    for (ActionId action = 0; action < is_unfired_.size(); ++action) {
        if (is_unfired_[action] && !result.actions.contains(full.action_name(action))) {
            unfired.insert(full.action_name(action));
        }
    }
    for (const Entry& entry : entries_) {
        result.hunted.depth = std::max(result.hunted.depth, entry.hunt ? entry.hunt->log.depth : 0);
    }
    result.hunted.unfired = {unfired.begin(), unfired.end()};
    entries_.clear();
    // Of several traces, some might end in the same state as the search's own, so the two are not mixed.
    const bool replaces = options_.hunting.traces > 1 && found_.size() > result.errors.size();
    if (replaces) {
        result.errors.clear();
    }
    for (ErrorPath& path : found_) {
        if (replaces || (options_.hunting.traces == 1 &&
                         std::ranges::count(result.errors, full.error_name(path.error), &Finding::rule) == 0)) {
            add_finding(result, finding_of(full.machine(), std::move(path), true, options_));
        }
    }
}

}  // namespace graft::engine
