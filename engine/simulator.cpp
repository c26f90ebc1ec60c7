#include "engine/simulator.hpp"

#include "engine/step/execution.hpp"

namespace graft {
namespace {

engine::Execution::Choice at_position(std::size_t wanted) {
    return [wanted](const engine::Successor&, std::size_t position) { return position == wanted; };
}

/// Accepts nothing, and counts the transitions that are no condition's loop.
engine::Execution::Choice counting(std::size_t& count) {
    return [&count](const engine::Successor& successor, std::size_t) {
        count += successor.is_condition ? 0 : 1;
        return false;
    };
}

}  // namespace

Simulator::Simulator(const Machine& machine, const Limits& limits)
    : run_(std::make_unique<engine::Execution>(machine, limits)) {
    if (!run_->restart(at_position(0))) {
        throw InputError({}, "the grammar has no initial state");
    }
}

Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

std::size_t Simulator::initial_count() {
    std::size_t count = 0;
    engine::Execution(run_->machine(), run_->stepper().workspace().watchdog.limits()).restart(counting(count));
    return count;
}

void Simulator::restart(std::size_t initial) {
    if (!run_->restart(at_position(initial))) {
        run_->restart(at_position(0));
        throw std::out_of_range("there is no initial state " + std::to_string(initial));
    }
}

std::vector<Step> Simulator::steps() {
    return run_->steps();
}

Step Simulator::take(std::size_t choice) {
    std::optional<Step> step =
        choice >= engine::Execution::direct_choice ? run_->take_directly(choice) : run_->take(at_position(choice));
    if (!step) {
        throw std::out_of_range("there is no step " + std::to_string(choice));
    }
    return std::move(*step);
}

std::optional<Step> Simulator::take_first() {
    engine::Stepper::Mode mode = engine::Execution::keyless;
    mode.first_only = true;
    return run_->take([](const engine::Successor& successor, std::size_t) { return !successor.is_condition; }, mode);
}

std::optional<Step> Simulator::take_random(std::uint64_t random, bool stops_at_error) {
    if (std::optional<Step> step = run_->take_directly_at_random(random)) {
        return step;
    }
    std::size_t count = 0;
    run_->take(counting(count), {.with_keys = false});
    if (count == 0 || (stops_at_error && !run_->stepper().report().errors.empty())) {
        return {};
    }
    std::size_t skipped = random % count;
    return run_->take(
        [&](const engine::Successor& successor, std::size_t) { return !successor.is_condition && skipped-- == 0; });
}

Step Simulator::take_to(std::string_view key) {
    return run_->follow_step([&](const engine::Successor& successor, std::size_t) {
        return !successor.is_condition && successor.key == key;
    });
}

void Simulator::undo() {
    run_->undo();
}

void Simulator::keep_history() {
    run_->keep_history();
}

ControlRounds Simulator::rounds() {
    return run_->rounds();
}

RuleStep Simulator::take_rule_step(std::size_t choice) {
    return run_->take_rule_step(choice);
}

std::size_t Simulator::first_rule_step(std::size_t choice) {
    return run_->first_rule_step(choice);
}

std::vector<Application> Simulator::errors() {
    return run_->errors();
}

bool Simulator::is_final() {
    return run_->report().is_final;
}

HostGraph Simulator::graph() const {
    return run_->renderer().graph();
}

std::string Simulator::key() {
    return std::string(run_->stepper().workspace().key(run_->stepper().control()));
}

HostGraph Simulator::graph_of(std::string_view key) {
    run_->stepper().load_canonically(key);
    return engine::StateRenderer(run_->stepper().workspace()).graph();
}

bool Simulator::matches(std::string_view rule) {
    return run_->stepper().workspace().matches(rule);
}

}  // namespace graft
