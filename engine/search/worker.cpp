#include "engine/search/worker.hpp"

#include "base/hash.hpp"

namespace graft::engine {

Worker::Worker(const Program& program, const StateStore& store, const Peaks& peaks, const Watchdog& watchdog,
               RecipeMemo* memo, const ExploreOptions& options)
    : store_(store),
      team_(options.cluster),
      peaks_(peaks),
      stepper_(program, watchdog, memo),
      describer_(stepper_.workspace()),
      measures_(options.measure_phases),
      wants_texts_(options.on_state != nullptr),
      mode_{.with_details = wants_texts_ || (options.outlines != nullptr && options.outlines->with_names)} {
    if (options.outlines != nullptr) {
        outliner_.emplace(stepper_, options.outlines->with_names);
    }
    if (wants_texts_ && !program.grammar.settings.symmetry) {
        namer_.emplace(stepper_, true);
    }
}

void Worker::find_initial_states(Batch& batch) {
    batch_ = &batch;
    batch.parcels.resize(team_.size());
    source_ = no_state;
    stepper_.find_initial_states(*this, {});
}

void Worker::expand(Batch& batch) {
    const Clock::time_point start = Clock::now();
    batch_ = &batch;
    batch.parcels.resize(team_.size());
    stepper_.workspace().clock.start(measures_);
    for (std::size_t index = 0; index < batch.states.size(); ++index) {
        visit(batch.states[index]);
        if (batch.stop) {
            batch.states.resize(index + 1);
        }
    }
    look_up_targets();
    stepper_.workspace().clock.lap(&PhaseTimes::store);
    batch.seconds = std::chrono::duration<double>(Clock::now() - start).count();
}

void Worker::unpack(Batch& batch) {
    batch_ = &batch;
    stepper_.workspace().clock.start(measures_);
    for (RecordReader in(batch.parcel); !in.at_end();) {
        const auto [sender, key] = in.state();
        batch.senders.push_back(sender);
        add_arrow({.hash = hash_bytes(key)}, key);
    }
    look_up_targets();
    stepper_.workspace().clock.lap(&PhaseTimes::store);
}

void Worker::visit(Batch::State& state) {
    source_ = state.ref;
    source_id_ = state.id;
    try {
        stepper_.load(store_.key(state.ref));
        if (outliner_) {
            outliner_->prepare(batch_->newcomers);
            outliner_->add_matches(batch_->matches);
        }
        if (namer_) {
            namer_->note_identities();
        }
        state.may_peak = peaks_.is_exceeded(stepper_.workspace());
        if (batch_->is_at_limit) {
            stepper_.inspect();
        } else {
            stepper_.expand(*this, mode_);
            state.is_expanded = true;
        }
    } catch (const Stopped& stopped) {
        batch_->stop = stopped.reason;
    } catch (const std::bad_alloc&) {
        batch_->stop = StopReason::max_memory;
    }
    const StateReport& report = stepper_.report();
    for (const StateError& error : report.errors) {
        batch_->errors.push_back({error.error, describer_.lasting_message(error)});
    }
    state.is_final = report.is_final;
    state.endless_action = report.endless_action;
    state.arrows_end = batch_->arrows.size();
    state.matches_end = batch_->matches.size();
    state.newcomers_end = batch_->newcomers.size();
    state.errors_end = batch_->errors.size();
}

inline void Worker::add_arrow(Batch::Arrow arrow, std::string_view key) {
    batch_->keys.append(key);
    store_.prefetch_slot(arrow.hash);
    arrow.key_end = batch_->keys.size();
    batch_->arrows.push_back(arrow);
}

bool Worker::accept(const Successor& successor) {
    Batch& batch = *batch_;
    const std::uint64_t hash = hash_bytes(successor.key);
    if (const unsigned owner = team_.owner(hash); owner != team_.rank() && !successor.is_loop) {
        batch.parcels[owner].put_state(source_id_, successor.key);
        batch.arrows.push_back({elsewhere, 0, batch.keys.size(), successor.action, successor.weight});
        return true;
    }
    add_arrow({successor.is_loop ? source_ : no_state, hash, 0, successor.action, successor.weight}, successor.key);
    if (outliner_ && source_ != no_state) {
        batch.sketches.push_back({outliner_->kind_of(successor)});
    }
    if (wants_texts_ && source_ != no_state) {
        const EventStack& events = stepper_.workspace().events;
        const Event& event = *successor.first_event;
        Describer& describer = namer_ ? namer_->describer() : describer_;
        batch.texts.push_back({describer.label(successor),
                               describer.output(events.rule_code(event).rule, events.variables(event)),
                               successor.is_condition});
    }
    return true;
}

void Worker::look_up_targets() {
    constexpr std::size_t lookahead = 12;
    std::vector<Batch::Arrow>& arrows = batch_->arrows;
    for (std::size_t index = 0; index < arrows.size(); ++index) {
        if (index + lookahead < arrows.size()) {
            store_.prefetch_record(arrows[index + lookahead].hash);
        }
        if (arrows[index].target == no_state) {
            arrows[index].target = store_.find(batch_->key(index), arrows[index].hash);
        }
        if (index < batch_->sketches.size() && arrows[index].target != no_state) {
            batch_->sketches[index].target = store_.number(arrows[index].target);
        }
    }
}

}  // namespace graft::engine
