#include "engine/outline.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "engine/search/state_store.hpp"
#include "engine/step/outliner.hpp"
#include "engine/step/run.hpp"

namespace graft {

class OutlineCursor::Parts : private engine::SuccessorSink {
public:
    Parts(const Machine& machine, bool with_names, const Limits& limits)
        : machine_(machine),
          limits_(limits),
          mode_{.with_details = with_names},
          stepper_(machine.program(), engine::Watchdog(limits), nullptr),
          outliner_(stepper_, with_names) {
        stepper_.find_initial_states(*this, {});
        initial_states_ = found_states();
    }

    [[nodiscard]] StateNumber initial_states() const { return initial_states_; }
    [[nodiscard]] StateNumber found_states() const { return static_cast<StateNumber>(states_.size()); }

    const Outline& expand(StateNumber state) {
        source_ = state;
        arcs_.clear();
        newcomers_.clear();
        records_.clear();
        stepper_.load(store_.key(states_[state]));
        outliner_.prepare(newcomers_);
        outliner_.add_matches(records_);
        stepper_.expand(*this, mode_);

        matches_.clear();
        for (engine::KindRecord* record : records_) {
            matches_.push_back(kinds_.number(*record));
        }
        errors_.clear();
        for (const engine::StateError& error : stepper_.report().errors) {
            errors_.emplace_back(machine_.program().error_names[error.error]);
        }
        outline_ = {state,      state < initial_states_, stepper_.report().is_final, errors_, arcs_, matches_,
                    newcomers_, kinds_.kinds()};
        return outline_;
    }

    Finding follow(StateNumber state, std::span<const std::uint32_t> positions) {
        engine::Run run(machine_, limits_);
        const std::string_view start = store_.key(states_[state]);
        Finding finding{.states = 1, .trace = run.follow({&start, 1})};
        engine::Outliner outliner(run.stepper(), mode_.with_details);
        for (const std::uint32_t position : positions) {
            const Outline::Arc arc = expand(state).arcs[position];
            state = arc.target;
            outliner.note_identities();
            const auto is_wanted = [&](const engine::Successor& successor, std::size_t) {
                return !successor.is_loop && successor.key == store_.key(states_[state]) &&
                       kinds_.number(*outliner.kind_of(successor)) == arc.kind;
            };
            finding.trace.steps.push_back(run.follow_step(is_wanted));
        }
        finding.graph = run.describer().graph();
        return finding;
    }

private:
    bool accept(const engine::Successor& successor) override {
        const StateNumber target = successor.is_loop ? *source_ : number_of(successor.key);
        if (source_) {
            arcs_.push_back({target, kinds_.number(*outliner_.kind_of(successor))});
        }
        return true;
    }

    StateNumber number_of(std::string_view key) {
        const std::uint64_t hash = hash_bytes(key);
        const engine::StateRef known = store_.find(key, hash);
        if (known != engine::no_state) {
            return store_.number(known);
        }
        states_.push_back(store_.add(key, hash, engine::no_parent));
        return found_states() - 1;
    }

    Machine machine_;
    Limits limits_;
    engine::Stepper::Mode mode_;
    engine::Stepper stepper_;
    engine::Outliner outliner_;
    engine::KindTable kinds_;
    engine::StateStore store_{true};
    std::vector<engine::StateRef> states_;
    StateNumber initial_states_ = 0;

    // Of the last expansion.
    std::optional<StateNumber> source_;
    std::vector<Outline::Arc> arcs_;
    std::vector<engine::KindRecord*> records_;
    std::vector<KindNumber> matches_;
    std::vector<std::string> newcomers_;
    std::vector<std::string_view> errors_;
    Outline outline_;
};

OutlineCursor::OutlineCursor(const Machine& machine, bool with_names, const Limits& limits)
    : parts_(std::make_unique<Parts>(machine, with_names, limits)) {}

OutlineCursor::~OutlineCursor() = default;

StateNumber OutlineCursor::initial_states() const {
    return parts_->initial_states();
}

StateNumber OutlineCursor::found_states() const {
    return parts_->found_states();
}

const Outline& OutlineCursor::expand(StateNumber state) {
    return parts_->expand(state);
}

Finding OutlineCursor::follow(StateNumber initial, std::span<const std::uint32_t> arcs) {
    return parts_->follow(initial, arcs);
}

}  // namespace graft
