#include "engine/cursor.hpp"

#include "base/hash.hpp"
#include "engine/search/sequential.hpp"
#include "engine/space/machine_space.hpp"
#include "engine/step/execution.hpp"

namespace graft {

struct StateNumbering::Parts {
    engine::Watchdog watchdog;
    engine::StateStore store{true};
    std::vector<engine::StateRef> states;
};

StateNumbering::StateNumbering(const Limits& limits) : parts_(new Parts{engine::Watchdog(limits)}) {}

StateNumbering::~StateNumbering() = default;

StateNumber StateNumbering::number(std::string_view key) {
    auto& [watchdog, store, states] = *parts_;
    const std::uint64_t hash = hash_bytes(key);
    if (const engine::StateRef known = store.find(key, hash); known != engine::no_state) {
        return store.number(known);
    }
    if (size() >= std::min<std::uint64_t>(watchdog.limits().max_states.value_or(UINT64_MAX), UINT32_MAX)) {
        throw Stopped(StopReason::max_states);
    }
    if (const std::uint64_t growth = store.imminent_growth(); growth != 0) {
        watchdog.check(growth);
    }
    states.push_back(store.add(key, hash, engine::no_parent));
    return size() - 1;
}

std::string_view StateNumbering::key(StateNumber state) const {
    return parts_->store.key(parts_->states[state]);
}

StateNumber StateNumbering::size() const {
    return static_cast<StateNumber>(parts_->states.size());
}

struct StateCursor::Parts {
    Parts(const Machine& machine, bool with_names, const Limits& limits)
        : space(machine),
          options{.limits = limits,
                  .detail = {.kinds = true, .names = with_names},
                  .on_state = [this](const StateView& state) {
                      view = state;
                      return true;
                  }} {
        options.limits.max_states = options.limits.max_depth = std::nullopt;
        take_in(search.emplace(space, options).start());
        initial_states = static_cast<StateNumber>(states.size());
    }

    void take_in(std::span<const engine::SequentialSearch::Found> found) {
        if (const std::optional<StopReason> reason = search->committer().stop_reason()) {
            throw Stopped(*reason);
        }
        states.insert(states.end(), found.begin(), found.end());
    }

    engine::MachineSpace space;
    ExploreOptions options;
    std::optional<engine::SequentialSearch> search;
    std::vector<engine::SequentialSearch::Found> states;
    StateNumber initial_states = 0;
    StateView view;
};

StateCursor::StateCursor(const Machine& machine, bool with_names, const Limits& limits)
    : parts_(std::make_unique<Parts>(machine, with_names, limits)) {}

StateCursor::~StateCursor() = default;

StateNumber StateCursor::initial_states() const {
    return parts_->initial_states;
}

StateNumber StateCursor::found_states() const {
    return static_cast<StateNumber>(parts_->states.size());
}

std::string_view StateCursor::key(StateNumber state) const {
    return parts_->search->committer().store().key(parts_->states[state].state.ref);
}

const StateView& StateCursor::expand(StateNumber state) {
    parts_->take_in(parts_->search->expand(parts_->states[state]));
    return parts_->view;
}

Finding follow_path(const Machine& machine, std::span<const std::string> keys, std::span<const StepKind> kinds,
                    bool with_names, const Limits& limits) {
    engine::Execution run(machine, limits);
    const std::string_view start = keys.front();
    Finding finding{.states = 1, .trace = run.follow({&start, 1})};
    engine::StepClassifier classifier(run.stepper(), with_names);
    for (std::size_t step = 0; step + 1 < keys.size(); ++step) {
        classifier.note_identities();
        finding.trace.steps.push_back(run.follow_step([&](const engine::Successor& successor, std::size_t) {
            return !successor.is_loop && successor.key == keys[step + 1] &&
                   (kinds.empty() || classifier.kind_of(successor)->kind == kinds[step]);
        }));
    }
    finding.graph = run.renderer().graph();
    return finding;
}

}  // namespace graft
