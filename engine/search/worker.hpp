#pragma once

#include "engine/search/batch.hpp"
#include "engine/search/peaks.hpp"
#include "engine/search/team.hpp"

namespace graft::engine {

/// Expands batches on one thread. It reads the store and changes nothing that is shared.
class Worker : private SuccessorSink {
public:
    Worker(const Program& program, const StateStore& store, const Peaks& peaks, const Watchdog& watchdog,
           RecipeMemo* memo, const ExploreOptions& options);

    /// The initial states become the arrows of a state that is none.
    void find_initial_states(Batch& batch);
    void expand(Batch& batch);
    /// The states in the batch's parcel become its arrows.
    void unpack(Batch& batch);

    [[nodiscard]] const PhaseTimes& times() { return stepper_.workspace().clock.times(); }

private:
    bool accept(const Successor& successor) override;
    void visit(Batch::State& state);
    void add_arrow(Batch::Arrow arrow, std::string_view key);
    void look_up_targets();

    const StateStore& store_;
    const Team team_;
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
    StateId source_id_ = no_parent;
};

}  // namespace graft::engine
