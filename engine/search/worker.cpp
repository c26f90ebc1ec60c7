#include "engine/search/worker.hpp"

#include "base/hash.hpp"

namespace graft::engine {

Worker::Worker(const Committer& committer)
    : store_(committer.store()),
      group_(committer.group()),
      proviso_(committer.proviso()),
      expander_(committer.new_expander()),
      measures_(committer.options().measure_phases) {}

void Worker::add_times_to(PhaseTimes& total) const {
    const PhaseTimes own = expander_->times();
    for (const auto phase :
         {&PhaseTimes::decode, &PhaseTimes::match, &PhaseTimes::apply, &PhaseTimes::canonise, &PhaseTimes::store}) {
        total.*phase += own.*phase + clock_.times().*phase;
    }
    total.inner_applications.resize(std::max(total.inner_applications.size(), own.inner_applications.size()));
    for (std::size_t rule = 0; rule < own.inner_applications.size(); ++rule) {
        total.inner_applications[rule] += own.inner_applications[rule];
    }
}

void Worker::find_initial_states(Batch& batch) {
    expander_->add_initial_states(batch);
    hash_targets(batch, {});
    look_up_targets(batch, 0);
}

void Worker::expand(Batch& batch) {
    const Clock::time_point start = Clock::now();
    const bool looks_up_at_once = proviso_.is_eager();
    for (const OpenState& source : batch.sources) {
        expander_->expand(store_.key(source.ref), batch.extent, batch);
        if (looks_up_at_once) {
            apply_proviso(batch, source);
        } else {
            hash_targets(batch, source);
        }
        if (batch.stop) {
            break;
        }
    }
    clock_.start(measures_);
    if (!looks_up_at_once) {
        look_up_targets(batch, 0);
    }
    if (!group_.is_alone()) {
        address_foreign_targets(batch);
    }
    clock_.lap(&PhaseTimes::store);
    batch.seconds = seconds_since(start);
}

void Worker::apply_proviso(Batch& batch, const OpenState& source) {
    const std::size_t first = batch.targets.size();
    hash_targets(batch, source);
    look_up_targets(batch, first);
    if (batch.states.back().is_reduced && !proviso_.allows(batch)) {
        batch.truncate(batch.states.size() - 1);
        batch.targets.resize(first);
        expander_->expand(store_.key(source.ref), Extent::all, batch);
        hash_targets(batch, source);
        look_up_targets(batch, first);
    }
}

void Worker::unpack(Batch& batch) {
    clock_.start(measures_);
    for (RecordReader in(batch.incoming); !in.at_end();) {
        const auto [sender, key] = in.state();
        batch.senders.push_back(sender);
        batch.add_step({}, key);
    }
    hash_targets(batch, {});
    look_up_targets(batch, 0);
    clock_.lap(&PhaseTimes::store);
}

inline void Worker::hash_targets(Batch& batch, const OpenState& source) {
    for (std::size_t step = batch.targets.size(); step < batch.steps.size(); ++step) {
        const std::uint64_t hash = hash_bytes(batch.key(step));
        const StateRef known = group_.owner(hash) == group_.rank() ? no_state : elsewhere;
        store_.prefetch_slot(hash);
        batch.targets.push_back({batch.steps[step].is_loop ? source.ref : known, hash});
    }
}

void Worker::look_up_targets(Batch& batch, std::size_t first) {
    constexpr std::size_t lookahead = 12;
    std::vector<Batch::Target>& targets = batch.targets;
    batch.numbers.resize(store_.keeps_numbers() ? targets.size() : 0);
    for (std::size_t step = first; step < targets.size(); ++step) {
        if (step + lookahead < targets.size()) {
            store_.prefetch_record(targets[step + lookahead].hash);
        }
        if (targets[step].ref == no_state) {
            targets[step].ref = store_.find(batch.key(step), targets[step].hash);
        }
        if (!batch.numbers.empty() && targets[step].ref != no_state) {
            batch.numbers[step] = store_.number(targets[step].ref);
        }
    }
}

void Worker::address_foreign_targets(Batch& batch) {
    batch.outgoing.resize(group_.size());
    for (std::size_t state = 0, step = 0; state < batch.states.size(); ++state) {
        for (; step < batch.states[state].steps_end; ++step) {
            if (const auto [ref, hash] = batch.targets[step]; ref == elsewhere) {
                batch.outgoing[group_.owner(hash)].put_state(batch.sources[state].id, batch.key(step));
            }
        }
    }
}

}  // namespace graft::engine
