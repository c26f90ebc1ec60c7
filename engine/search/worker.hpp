#pragma once

#include "graft/engine/search/peaks.hpp"
#include "graft/engine/search/state_store.hpp"
#include "graft/engine/step/outliner.hpp"

namespace graft::engine {

/// Some states to expand, and what came of that. Its memory is used again and again.
struct alignas(64) Batch {
    struct State {
        StateRef ref = no_state;
        std::size_t arrows_end = 0;
        std::size_t errors_end = 0;
        std::size_t matches_end = 0;
        std::size_t newcomers_end = 0;
        bool is_expanded = false;
        bool is_final = false;
        bool may_peak = false;  ///< False only if it sets no record of the gauge.
        std::optional<ActionId> endless_action;
    };
    struct Arrow {
        StateRef target = no_state;  ///< If the store had it already.
        std::uint64_t hash = 0;
        std::size_t key_end = 0;
        ActionId action = 0;
        std::uint32_t weight = 1;
    };
    struct Texts {
        std::string label;
        std::string output;
        bool is_condition = false;
    };
    struct Error {
        ErrorId error = 0;
        std::optional<std::string> message;
    };

    struct Sketch {
        KindRecord* kind = nullptr;
        StateNumber target = 0;  ///< If the store had it already.
    };

    void clear();
    [[nodiscard]] std::string_view key(std::size_t arrow) const {
        const std::size_t begin = arrow == 0 ? 0 : arrows[arrow - 1].key_end;
        return {keys.data() + begin, arrows[arrow].key_end - begin};
    }

    std::vector<State> states;
    std::uint64_t depth = 0;
    /// The states are at the depth limit: they are only inspected for errors.
    bool is_at_limit = false;

    std::vector<Arrow> arrows;
    std::string keys;
    std::vector<Texts> texts;  ///< Per arrow, if labels are wanted.
    std::vector<Error> errors;
    // If outlines are wanted.
    std::vector<Sketch> sketches;  ///< Per arrow.
    std::vector<KindRecord*> matches;
    std::vector<std::string> newcomers;
    /// Why the last state is not expanded and any after it are gone.
    std::optional<StopReason> stop;
    double seconds = 0;
};

/// Expands batches on one thread. It reads the store and changes nothing that is shared.
class Worker : private SuccessorSink {
public:
    Worker(const Program& program, const StateStore& store, const Peaks& peaks, const Watchdog& watchdog,
           RecipeMemo* memo, const ExploreOptions& options);

    /// The initial states become the arrows of a state that is none.
    void find_initial_states(Batch& batch);
    void expand(Batch& batch);

    [[nodiscard]] const PhaseTimes& times() { return stepper_.workspace().clock.times(); }

private:
    bool accept(const Successor& successor) override;
    void visit(Batch::State& state);
    void look_up_targets();

    const StateStore& store_;
    const Peaks& peaks_;
    Stepper stepper_;
    Describer describer_;
    std::optional<Outliner> outliner_;
    std::optional<Outliner> namer_;  ///< For labels, where nodes are told apart.
    bool measures_;
    bool wants_texts_;
    Stepper::Mode mode_;
    Batch* batch_ = nullptr;
    StateRef source_ = no_state;
};

}  // namespace graft::engine
