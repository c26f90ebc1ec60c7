#include "engine/persist/migration.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <numeric>

#include "engine/persist/saved_search.hpp"
#include "engine/persist/version_1/constants.hpp"
#include "engine/search/packing.hpp"

namespace graft::engine::version_1 {
namespace {

// A state is checked against its parent if it is among the first, if it has a kind of fact or comes from a kind of step
// that few checked states did, and otherwise now and then.
constexpr std::uint64_t first_states_checked = 64;
constexpr unsigned checks_per_kind = 8;
constexpr std::uint64_t states_per_spot_check = 1024;

constexpr unsigned most_constant_bits = 24;
constexpr int most_attempts_per_format = 64;
constexpr int most_reorderings = 2000;

/// The first block. Actions and errors are known by their numbers, and paths are keys.
struct Heading {
    struct Error {
        std::uint64_t states = 0;
        std::set<std::string> messages;
        std::uint64_t depth = 0;
        std::uint64_t first = 0;
        std::vector<std::string> path;

        void serialize(auto& archive) { archive(states, messages, depth, first, path); }
    };

    SavedTotals totals;
    std::vector<std::uint64_t> per_action;
    std::vector<Error> per_error;
    std::set<std::uint32_t> endless_actions;
    std::vector<std::int64_t> peaks;
    std::vector<std::string> pump_path;

    void serialize(auto& archive) {
        archive(totals.processes, totals.states_per_depth, totals.expanded, totals.strays, totals.final_states,
                totals.error_states, per_action, per_error, endless_actions, peaks, pump_path);
    }
};

std::vector<std::string> error_names_of(const Grammar& grammar) {
    std::set<std::string> names{"deadlock", "divergence", "type"};
    for (const Rule& rule : grammar.rules) {
        if (rule.role != Role::step && rule.role != Role::condition && rule.policy != Policy::ignore) {
            names.insert(rule.name);
        }
    }
    return {names.begin(), names.end()};
}

/// One way to read the keys.
class Migration {
public:
    Migration(const Machine& machine, const std::set<std::string>& without, const NameOrder& order)
        : machine_(machine), translator_(machine.program()), format_(machine.program(), without, order) {}

    /// With the constants that are not known yet left open.
    PlainState spelt_facts(std::string_view key) { return read_key(key, format_, constant_bits, translator_); }

    PlainState plain_state(PlainState facts, const Constants& known) const {
        for (Fact& fact : facts) {
            const auto value = is_unknown_constant(fact.target) ? known.find(fact.target) : known.end();
            fact.target = value != known.end() ? value->second : fact.target;
        }
        std::sort(facts.begin(), facts.end());
        PlainState state;
        state.reserve(facts.size());
        find_difference(format_.start_facts, facts, state);
        return state;
    }

    std::string heading(std::string_view block) {
        const Program& program = machine_.program();
        auto old = unpacked<Heading>(std::string(block));
        const std::vector<std::string> error_names = error_names_of(program.grammar);
        if (old.per_action.size() != program.action_count() || old.per_error.size() != error_names.size()) {
            refuse_saved_search();
        }
        SavedTotals& totals = old.totals;
        totals.start_size = start_size_of(program);
        for (ActionId action = 0; action < old.per_action.size(); ++action) {
            totals.transitions[program.action_name(action)] += old.per_action[action];
            if (old.endless_actions.contains(action)) {
                totals.endless_actions.insert(program.action_name(action));
            }
        }
        for (std::size_t error = 0; error < error_names.size(); ++error) {
            if (const Heading::Error& found = old.per_error[error]; found.states != 0) {
                totals.errors[error_names[error]] = {found.states, found.messages, found.depth, path(found.path)};
            }
        }
        totals.peaks = old.peaks;
        for (std::size_t node = 0; node + 1 < old.peaks.size(); ++node) {
            totals.peaks.at(format_.nodes.at(node)) = old.peaks[node];
        }
        totals.pump_path = path(old.pump_path);
        return packed(totals);
    }

    std::string states(std::string_view block) {
        RecordReader in(block);
        RecordWriter out;
        BlockHeading::read(in).write(out);
        for (StateWriter writer(translator_); !in.at_end();) {
            const auto [parent, key] = in.state();
            out.put_state(parent, writer.write(plain_state(spelt_facts(key), constants)));
        }
        return std::move(out.bytes());
    }

    [[nodiscard]] const KeyFormat& format() const { return format_; }
    [[nodiscard]] StateTranslator& translator() { return translator_; }

    unsigned constant_bits = 0;
    Constants constants;

private:
    SavedPath path(const std::vector<std::string>& keys) {
        StateWriter writer(translator_);
        SavedPath states;
        for (const std::string& key : keys) {
            states.emplace_back(writer.write(plain_state(spelt_facts(key), constants)));
        }
        return states;
    }

    Machine machine_;
    StateTranslator translator_;
    KeyFormat format_;
};

/// Where several successors could be the one that a key means, says which to take. `next` moves on to the next
/// combination of such choices.
class Choices {
public:
    std::size_t choose(std::size_t count) {
        if (made_ == choices_.size()) {
            choices_.emplace_back(0, count);
        }
        return choices_[made_++].first;
    }
    bool next() {
        choices_.resize(std::exchange(made_, 0));
        while (!choices_.empty() && ++choices_.back().first == choices_.back().second) {
            choices_.pop_back();
        }
        return !choices_.empty();
    }

private:
    std::vector<std::pair<std::size_t, std::size_t>> choices_;
    std::size_t made_ = 0;
};

/// Tries a migration on a search, and finds its constants on the way. Throws `InputError` if it does not fit.
class Trial : private SuccessorSink {
public:
    Trial(Migration& migration, Choices& choices)
        : migration_(migration),
          choices_(choices),
          program_(migration.translator().program()),
          stepper_(program_, Watchdog({}), nullptr) {
        migration.constants.clear();
    }

    void run(const Version1Search& search) {
        std::optional<Heading> heading;
        search.read_blocks([&](std::string_view block) {
            if (heading) {
                check_block(block, Partitioning(heading->totals.processes));
            } else {
                heading = unpacked<Heading>(std::string(block));
            }
        });
        const std::vector<std::string> error_names = error_names_of(program_.grammar);
        for (std::size_t error = 0; heading && error < heading->per_error.size(); ++error) {
            check_path(heading->per_error[error].path, error < error_names.size() ? error_names[error] : "");
        }
        check_path(heading ? heading->pump_path : std::vector<std::string>(), "");
    }

    std::uint64_t states_passed = 0;
    /// The width of constants may be to blame for a failure.
    bool has_met_constant = false;

private:
    /// The keys that one process had at the last two depths.
    struct Part {
        std::deque<std::pair<std::uint64_t, std::string>> keys;
        std::uint64_t first = 0;
    };

    void check_block(std::string_view block, const Partitioning& processes) {
        RecordReader in(block);
        const BlockHeading heading = BlockHeading::read(in);
        Part& own = parts_[heading.process];
        for (; !own.keys.empty() && own.keys.front().first + 1 < heading.depth; ++own.first) {
            own.keys.pop_front();
        }
        while (!in.at_end()) {
            const auto [parent, key] = in.state();
            const Part& part = heading.depth == 0 ? own : parts_[processes.owner_of(parent)];
            if (heading.depth != 0 && processes.number_of(parent) - part.first >= part.keys.size()) {
                refuse_saved_search();
            }
            check(key, heading.depth == 0 ? nullptr : &part.keys[processes.number_of(parent) - part.first].second);
            own.keys.emplace_back(heading.depth, key);
        }
    }

    void check_path(const std::vector<std::string>& keys, const std::string& error) {
        for (std::size_t step = 0; step < keys.size(); ++step) {
            check(keys[step], step == 0 ? nullptr : &keys[step - 1], true);
        }
        if (!keys.empty() && !error.empty()) {
            expand(&keys.back());
            if (std::ranges::count(stepper_.report().errors, program_.error_named(error), &StateError::error) == 0) {
                refuse_saved_search();
            }
        }
    }

    void check(std::string_view key, const std::string* parent, bool is_due = false) {
        const PlainState facts = spelt_facts(key);
        const PlainState state = migration_.plain_state(facts, migration_.constants);
        is_due |= states_passed < first_states_checked || states_passed % states_per_spot_check == 0;
        find_difference(previous_, state, changes_);
        previous_ = state;
        for (const Fact& fact : changes_) {
            const bool is_symbol =
                fact.is_type() || (fact.node == Fact::control && fact.label == 0) ||
                (is_in_table(fact.target) && !migration_.translator().values().is_local(fact.target));
            is_due |= is_rare(scatter(scatter(fact.label) + (is_symbol ? fact.target : 0)) + (fact.is_removed ? 1 : 0));
        }
        if (migration_.format().is_flat && parent != nullptr) {
            is_due |= is_rare(kind_of_step(*parent, state));
        }
        if (std::ranges::any_of(state, is_unknown_constant, &Fact::target)) {
            expand(parent);
            learn(facts, state);
        } else if (is_due) {
            expand(parent);
            if (std::ranges::count(successors_, migration_.translator().key(state)) == 0) {
                refuse_saved_search();
            }
        }
        ++states_passed;
    }

    bool is_rare(std::uint64_t kind) { return checks_[kind]++ < checks_per_kind; }

    /// A hash of the labels that change.
    std::uint64_t kind_of_step(const std::string& parent, const PlainState& state) {
        if (parent != parent_.first) {
            parent_ = {parent, migration_.plain_state(spelt_facts(parent), migration_.constants)};
        }
        find_difference(parent_.second, state, changes_);
        std::set<LabelId> labels;
        std::ranges::for_each(changes_, [&](const Fact& fact) { labels.insert(fact.label); });
        return std::accumulate(labels.begin(), labels.end(), Word{0},
                               [](Word hash, LabelId label) { return scatter(hash + label); });
    }

    PlainState spelt_facts(std::string_view key) {
        // A key that cannot be read may have a constant of another width.
        const bool had_met_constant = std::exchange(has_met_constant, true);
        PlainState facts = migration_.spelt_facts(key);
        has_met_constant = had_met_constant || std::ranges::any_of(facts, is_unknown_constant, &Fact::target);
        return facts;
    }

    void learn(const PlainState& facts, const PlainState& state) {
        StateTranslator& translator = migration_.translator();
        const PlainState whole = all_facts(state);
        std::vector<Constants> fits;
        for (const std::string& key : successors_) {
            const std::optional<Constants> guess =
                match_constants(whole, all_facts(translator.changes_to(key, true)), migration_.constants);
            if (guess && std::ranges::count(fits, *guess) == 0 &&
                translator.key(migration_.plain_state(facts, *guess)) == key) {
                fits.push_back(*guess);
            }
        }
        if (fits.empty()) {
            refuse_saved_search();
        }
        migration_.constants = fits[choices_.choose(fits.size())];
    }

    /// The edges and types of the start graph, as the state changes them.
    [[nodiscard]] PlainState all_facts(const PlainState& state) const {
        PlainState start;
        for (const auto& [source, edge] : program_.start.edges) {
            start.push_back({source, label_of(edge), end_of(edge)});
        }
        for (NodeId node = 0; node < program_.start.types.size(); ++node) {
            start.push_back({node, Fact::type_label, program_.start.types[node]});
        }
        std::sort(start.begin(), start.end());
        PlainState facts;
        find_difference(start, state, facts);
        std::erase_if(facts, [](const Fact& fact) { return fact.is_removed; });
        return facts;
    }

    /// Without a parent, the successors are the initial states.
    void expand(const std::string* parent) {
        if (parent != nullptr && *parent == expanded_) {
            return;
        }
        successors_.clear();
        expanded_.reset();
        if (parent == nullptr) {
            return stepper_.find_initial_states(*this, {});
        }
        stepper_.load_canonically(
            migration_.translator().key(migration_.plain_state(spelt_facts(*parent), migration_.constants)));
        stepper_.expand(*this, {});
        expanded_ = *parent;
    }

    bool accept(const Successor& successor) override {
        if (!successor.is_loop) {
            successors_.emplace_back(successor.key);
        }
        return true;
    }

    Migration& migration_;
    Choices& choices_;
    const Program& program_;
    Stepper stepper_;
    std::map<std::uint64_t, Part> parts_;
    std::pair<std::string, PlainState> parent_;
    PlainState previous_;
    PlainState changes_;
    std::unordered_map<std::uint64_t, std::uint64_t> checks_;  ///< By a hash of the kind of fact or step.
    std::optional<std::string> expanded_;
    std::vector<std::string> successors_;
};

constexpr std::uint64_t all_states = UINT64_MAX;

/// Looks for the constants. Returns how many states the best attempt could read, or `all_states`.
std::uint64_t try_migration(Migration& migration, const Version1Search& search) {
    std::uint64_t most_passed = 0;
    for (migration.constant_bits = 0; migration.constant_bits <= most_constant_bits; ++migration.constant_bits) {
        Choices choices;
        for (int attempt = 0; attempt == 0 || (attempt < most_attempts_per_format && choices.next()); ++attempt) {
            Trial trial(migration, choices);
            try {
                trial.run(search);
                return all_states;
            } catch (const InputError&) {
                most_passed = std::max(most_passed, trial.states_passed);
                if (!trial.has_met_constant) {
                    return most_passed;
                }
            }
        }
    }
    return most_passed;
}

/// The orders that differ from the format's in the place of one label.
std::vector<NameOrder> neighbours_of(const KeyFormat& format) {
    std::vector<NameOrder> orders;
    for (const std::vector<std::size_t>& run : format.guessed_runs) {
        for (std::size_t pair = 0; pair < run.size() * run.size() && orders.size() < most_reorderings; ++pair) {
            const std::size_t from = pair / run.size();
            const std::size_t to = pair % run.size();
            if (to != from && to + 1 != from) {
                NameOrder& order = orders.emplace_back(format.names);
                order.erase(order.begin() + static_cast<std::ptrdiff_t>(run[from]));
                order.insert(order.begin() + static_cast<std::ptrdiff_t>(run[to]), format.names[run[from]]);
            }
        }
    }
    return orders;
}

/// Tries the given orders, and then climbs from the best towards orders under which more states can be read.
std::shared_ptr<Migration> find_migration(const Machine& machine, const Version1Search& search) {
    std::shared_ptr<Migration> best;
    std::uint64_t most_passed = 0;
    int tries = 0;
    for (std::vector<NameOrder> orders = search.orders; !orders.empty();) {
        const std::shared_ptr<Migration> earlier = best;
        for (const NameOrder& order : orders) {
            const auto migration = std::make_shared<Migration>(machine, search.without, order);
            const std::uint64_t passed = try_migration(*migration, search);
            if (passed == all_states || ++tries == most_reorderings) {
                return passed == all_states ? migration : nullptr;
            }
            if (!best || passed > most_passed) {
                best = migration;
                most_passed = passed;
            }
        }
        orders = best == earlier ? std::vector<NameOrder>() : neighbours_of(best->format());
    }
    return nullptr;
}

}  // namespace
}  // namespace graft::engine::version_1

namespace graft {

std::optional<BlockMigration> migrate_version_1(const Machine& machine, const Version1Search& search) {
    const std::shared_ptr<engine::version_1::Migration> migration = engine::version_1::find_migration(machine, search);
    if (!migration) {
        return {};
    }
    return [migration](std::string_view block, bool is_first) {
        return is_first ? migration->heading(block) : migration->states(block);
    };
}

}  // namespace graft
