// GROOVE's linear strategies follow one path. Where a step leads to a state that the path has passed, they count that
// transition and try the next; they end in a state that has no step to a new one.
//
// Noticing such a return takes a canonical form, which costs as much as the graph is large, while a step costs almost
// nothing. So a large graph or a long path gets one only now and then. A path that ends has then paid next to nothing.
// A path that goes round repeats a sampled state sooner or later, and is walked again with every state checked.

#include <algorithm>
#include <random>
#include <set>
#include <unordered_map>

#include "cli/groove/strategies.hpp"
#include "cli/process/terminal.hpp"
#include "engine/simulator.hpp"
#include "engine/watchdog.hpp"

namespace graft::cli {
namespace {

/// Every state is checked while graphs and paths are at most this size.
constexpr std::size_t small_graph = 500;
constexpr std::size_t short_path = 10'000;
/// Beyond that, the steps between two checks for each element of the graph.
constexpr std::size_t steps_per_element = 8;

/// How a step was picked, which is cheaper to repeat than finding it among all steps.
struct Turn {
    enum class Kind : std::uint8_t { first, random, choice };

    Kind kind = Kind::first;
    std::uint64_t number = 0;

    std::optional<Step> make(Simulator& simulator) const {
        if (kind == Kind::choice) {
            return simulator.take(number);
        }
        return kind == Kind::first ? simulator.take_first() : simulator.take_random(number);
    }
};

class Walker {
public:
    Walker(const Machine& machine, const GeneratorPlan& plan, const Limits& limits, std::uint64_t seed,
           SavedFiles& files, bool checks_every_state)
        : plan_(plan),
          limits_(limits),
          files_(files),
          simulator_(machine, limits),
          random_(seed),
          checks_every_state_(checks_every_state) {
        const Grammar& grammar = machine.grammar();
        for (const Rule& rule : grammar.rules) {
            if (rule.role != Role::step && rule.role != Role::error) {
                conditions_.insert(rule.name);
            }
        }
        plan_next_check(grammar.start.nodes.size() + grammar.start.edges.size(), 0);
    }

    /// Returns false if the path returned to a state without that being noticed in time.
    bool run() {
        const std::optional<StopReason> stop = engine::until_stopped([&] {
            earlier_number(0);
            enter();
            while (!plan_.is_enough(results_.size()) && !is_stopped() && advance() && !missed_a_return_) {
                enter();
            }
        });
        counts_.stop = stop.value_or(counts_.stop);
        return !missed_a_return_;
    }

    Generated report() {
        print(output_);
        counts_.states = moves_.size() + 1;
        counts_.error_states = has_ended_ && !simulator_.errors().empty() ? 1 : 0;
        const bool is_final = has_ended_ && counts_.error_states == 0 && simulator_.is_final();
        counts_.final_states = is_final ? 1 : 0;
        if (is_final && plan_.acceptor.kind == Acceptor::Kind::final) {
            results_.push_back(here());
        }
        for (StateNumber state = 0; state < records_.size(); ++state) {
            std::vector<Transition> transitions;
            for (const auto& [target, label] : records_[state].transitions) {
                transitions.push_back({.target = target, .label = label});
            }
            const bool is_result = std::binary_search(results_.begin(), results_.end(), state);
            files_.add_state(state, {state == 0, records_[state].is_open, is_final && state == here(), is_result},
                             transitions);
        }
        // Graphs are found by walking again, which a limit that has been reached would stop.
        for (const StateNumber state : counts_.complete() ? results_ : std::vector<StateNumber>{}) {
            files_.add_result(state, [&] {
                go_to(state);
                return simulator_.graph();
            });
        }
        return {counts_, results_.size()};
    }

private:
    /// What the saved state space says about a state.
    struct Record {
        bool is_open = true;
        std::vector<std::pair<StateNumber, std::string>> transitions;
    };

    [[nodiscard]] StateNumber here() const { return static_cast<StateNumber>(moves_.size()); }

    [[nodiscard]] bool is_random() const { return plan_.strategy.kind == Strategy::Kind::random; }

    void enter() {
        if (files_.saves_state_space()) {
            records_.emplace_back();
        }
        const Acceptor& acceptor = plan_.acceptor;
        const auto matches = [&](std::string_view rule) { return simulator_.matches(rule); };
        if (acceptor.kind == Acceptor::Kind::any ||
            (acceptor.kind == Acceptor::Kind::formula && holds(acceptor.formula, matches))) {
            results_.push_back(here());
        }
    }

    /// Moves on to a new state, if there is one.
    bool advance() {
        // Listing all steps costs time in the size of the graph, so it waits until something needs it.
        const bool needs_list = !conditions_.empty() || files_.saves_state_space();
        has_ended_ = (needs_list || !advance_at_once()) && !advance_by_list();
        return !has_ended_;
    }

    bool advance_at_once() {
        const Turn move = is_random() ? Turn{Turn::Kind::random, random_()} : Turn{};
        const std::optional<Step> step = move.make(simulator_);
        const StateNumber next = here() + 1;
        if (!step || settle(move) != next) {
            return false;
        }
        count(*step, next - 1, next);
        return true;
    }

    bool advance_by_list() {
        const StateNumber source = here();
        std::vector<std::size_t> untried = survey();
        while (here() == source && !untried.empty()) {
            const auto picked =
                untried.begin() + static_cast<std::ptrdiff_t>(is_random() ? random_() % untried.size() : 0);
            const Step step = simulator_.take(*picked);
            count(step, source, settle({Turn::Kind::choice, *picked}));
            untried.erase(picked);
        }
        if (files_.saves_state_space()) {
            records_[source].is_open = !untried.empty();
        }
        return here() != source;
    }

    /// Counts the loops of conditions, and returns the other steps.
    std::vector<std::size_t> survey() {
        std::vector<std::size_t> choices;
        for (const Step& step : simulator_.steps()) {
            if (conditions_.contains(step.action)) {
                count(step, here(), here());
            } else {
                choices.push_back(step.choice);
            }
        }
        return choices;
    }

    /// Keeps the move just made, or takes it back if it led to an earlier state. Returns where it led.
    StateNumber settle(const Turn& move) {
        const std::optional<StateNumber> earlier = earlier_number(here() + 1);
        missed_a_return_ = earlier && has_skipped_;
        if (earlier && !missed_a_return_) {
            simulator_.undo();
            return *earlier;
        }
        moves_.push_back(move);
        position_ = here();
        return here();
    }

    void count(const Step& step, StateNumber source, StateNumber target) {
        ++counts_.transitions;
        if (files_.saves_state_space()) {
            records_[source].transitions.emplace_back(target, step.label);
        }
        if (plan_.acceptor.kind == Acceptor::Kind::action && step.action == plan_.acceptor.action &&
            (results_.empty() || results_.back() != source)) {
            results_.push_back(source);
        }
        for (const Application& application : step.applications) {
            output_ += application.output;
        }
    }

    /// The number of the simulator's state if it is known to have one; otherwise it is to have `number`.
    std::optional<StateNumber> earlier_number(StateNumber number) {
        if (number < next_check_) {
            has_skipped_ = true;
            return std::nullopt;
        }
        const auto [entry, is_new] = numbers_.try_emplace(simulator_.key(), number);
        if (!is_new) {
            return entry->second;
        }
        plan_next_check(entry->first.size(), number);
        return std::nullopt;
    }

    void plan_next_check(std::size_t graph_size, std::size_t steps) {
        const bool is_cheap = checks_every_state_ || (graph_size <= small_graph && steps <= short_path);
        next_check_ = is_cheap ? steps : steps + steps_per_element * std::max(graph_size, small_graph);
    }

    void go_to(StateNumber state) {
        if (state < position_) {
            simulator_.restart();
            position_ = 0;
        }
        for (; position_ < state; ++position_) {
            moves_[position_].make(simulator_);
        }
    }

    bool is_stopped() {
        const bool is_full = limits_.max_states && here() + 1 >= *limits_.max_states;
        counts_.stop = is_full ? StopReason::max_states : watchdog_.reached().value_or(StopReason::complete);
        return !counts_.complete();
    }

    const GeneratorPlan& plan_;
    const Limits& limits_;
    SavedFiles& files_;
    std::set<std::string> conditions_;
    engine::Watchdog watchdog_{limits_};

    Simulator simulator_;
    std::mt19937_64 random_;
    std::vector<Turn> moves_;
    StateNumber position_ = 0;  ///< The state that the simulator is in.
    bool has_ended_ = false;

    bool checks_every_state_;
    std::unordered_map<std::string, StateNumber> numbers_;
    std::size_t next_check_ = 0;
    bool has_skipped_ = false;
    bool missed_a_return_ = false;

    Exploration counts_;
    std::vector<StateNumber> results_;
    std::vector<Record> records_;
    std::string output_;
};

}  // namespace

Generated generate_by_walk(const Machine& machine, const GeneratorPlan& plan, const Limits& limits, std::uint64_t seed,
                           SavedFiles& files) {
    for (const bool checks_every_state : {false, true}) {
        Walker walk(machine, plan, limits, seed, files, checks_every_state);
        if (walk.run()) {
            return walk.report();
        }
    }
    throw std::logic_error("a walk that checks every state missed a return");
}

}  // namespace graft::cli
