#pragma once

#include "engine/search/committer.hpp"

namespace graft::engine {

/// Expands batches on one thread and looks up their successors. It changes nothing that is shared.
class Worker {
public:
    explicit Worker(const Committer& committer);

    /// The initial states become the steps of a batch without sources. Throws `Stopped` at a limit.
    void find_initial_states(Batch& batch);
    void expand(Batch& batch);
    /// The states in the batch's incoming message become its steps.
    void unpack(Batch& batch);

    void add_times_to(PhaseTimes& total) const;

private:
    /// Of the steps that have no target yet.
    void hash_targets(Batch& batch, const OpenState& source);
    void look_up_targets(Batch& batch, std::size_t first);
    void apply_proviso(Batch& batch, const OpenState& source);
    void address_foreign_targets(Batch& batch);

    const StateStore& store_;
    const ProcessGroup& group_;
    const CycleProviso& proviso_;
    std::unique_ptr<Expander> expander_;
    bool measures_;
    PhaseClock clock_;
};

}  // namespace graft::engine
