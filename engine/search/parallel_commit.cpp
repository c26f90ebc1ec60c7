#include "engine/search/parallel_commit.hpp"

#include <cassert>

namespace graft::engine {

void ParallelCommit::run(std::span<Batch> batches, const std::function<void(Batch&, std::size_t)>& expand) {
    batches_ = batches;
    parts_.resize(batches.size());
    pool_.for_each(batches.size(), [&](std::size_t index) {
        expand(batches[index], index);
        survey(index);
    });
    serial_.start(measures_);
    bool is_stored = false;
    if (const std::optional<StopReason> limit = until_stopped([&] { is_stored = store_new_states(); })) {
        return committer_.stop(*limit);
    }
    for (std::size_t index = 0; index < batches.size(); ++index) {
        if (is_stored && parts_[index].is_plain && !committer_.has_stopped()) {
            committer_.commit_counts(batches[index].states.size(), parts_[index].transitions);
            continue;
        }
        serial_.lap(&PhaseTimes::store);
        committer_.commit(batches[index]);  // It measures itself.
        serial_.start(measures_);
    }
    serial_.lap(&PhaseTimes::store);
}

void ParallelCommit::add_times_to(Exploration& result) const {
    result.serial_seconds += serial_.times().store;
    result.phases.store += serial_.times().store + parallel_seconds_;
}

bool ParallelCommit::store_new_states() {
    std::size_t candidates = 0;
    for (const Part& part : parts_) {
        candidates += part.candidates.size();
    }
    const auto in_parallel = [&](std::size_t count, const std::function<void(std::size_t)>& work) {
        for_each(count, work);
    };
    if (std::ranges::any_of(parts_, &Part::may_stop) || !committer_.make_room(candidates, in_parallel)) {
        return false;
    }
    const auto for_each_batch = [&](void (ParallelCommit::*work)(std::size_t)) {
        for_each(batches_.size(), [&](std::size_t index) { (this->*work)(index); });
    };
    claim_mask_ = std::bit_ceil(2 * candidates + 1) - 1;
    claims_.resize(std::max(claims_.size(), claim_mask_ + 1));
    for_each_batch(&ParallelCommit::claim);
    for_each_batch(&ParallelCommit::count_won);
    std::size_t reserved = 0;
    const std::optional<StopReason> limit = until_stopped([&] {
        for (; reserved < parts_.size(); ++reserved) {
            parts_[reserved].appender = committer_.reserve(parts_[reserved].demand, batches_.front().depth + 1);
        }
    });
    // The states that have room must get their records, also if memory has run out for the others.
    for_each(reserved, [&](std::size_t index) { write_won(index); });
    if (limit) {
        throw Stopped(*limit);
    }
    if (!std::ranges::all_of(parts_, &Part::is_plain)) {
        for_each_batch(&ParallelCommit::copy_from_winners);
    }
    return true;
}

void ParallelCommit::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
    serial_.lap(&PhaseTimes::store);
    pool_.for_each(count, [&](std::size_t index) {
        PhaseClock clock;
        clock.start(measures_);
        work(index);
        clock.lap(&PhaseTimes::store);
        if (measures_) {
            parallel_seconds_ += clock.times().store;
        }
    });
    serial_.start(measures_);
}

void ParallelCommit::survey(std::size_t index) {
    const Batch& batch = batches_[index];
    Part& part = parts_[index];
    part.candidates.clear();
    part.transitions.clear();
    part.place_of_action.resize(committer_.own_tally().per_action.size());
    part.may_stop = batch.stop || batch.extent == Extent::errors ||
                    (committer_.options().stop_at_first_error && !batch.errors.empty()) ||
                    !StateStore::fits_one_appender(batch.steps.size(), batch.keys.size());
    part.is_plain = batch.errors.empty() && !committer_.store().keeps_numbers();
    for (std::uint32_t source = 0, step = 0; source < batch.states.size(); ++source) {
        const Expansions::State& state = batch.states[source];
        bool has_step = false;
        for (; step < state.steps_end; ++step) {
            const Expansions::Step& taken = batch.steps[step];
            std::uint32_t& place = part.place_of_action[taken.action];
            if (place == 0) {
                part.transitions.emplace_back(taken.action, 0);
                place = static_cast<std::uint32_t>(part.transitions.size());
            }
            part.transitions[place - 1].second += taken.weight;
            has_step |= !taken.is_condition;
            if (batch.targets[step].ref == no_state) {
                part.candidates.push_back({step, source});
            }
        }
        part.may_stop |= state.may_peak;
        part.is_plain &= has_step && !state.is_final && !state.endless_action && !state.unfinished_action;
    }
    for (const auto& [action, count] : part.transitions) {
        part.place_of_action[action] = 0;
    }
}

void ParallelCommit::claim(std::size_t index) {
    const Batch& batch = batches_[index];
    for (Candidate& candidate : parts_[index].candidates) {
        const Claim own = claim_of(index, candidate.step);
        const std::uint64_t hash = batch.targets[candidate.step].hash;
        const auto is_for_same_state = [&](Claim claim) {
            const auto [other, step] = step_of(claim);
            return other.targets[step].hash == hash && other.key(step) == batch.key(candidate.step);
        };
        // The batches do not change in this phase, so the order in which threads see claims does not matter.
        for (candidate.slot = hash & claim_mask_;; candidate.slot = (candidate.slot + 1) & claim_mask_) {
            const std::atomic_ref slot(claims_[candidate.slot]);
            Claim held = slot.load(std::memory_order_relaxed);
            if (held == 0 && slot.compare_exchange_strong(held, own, std::memory_order_relaxed)) {
                break;
            }
            if (is_for_same_state(held)) {
                while (own < held && !slot.compare_exchange_weak(held, own, std::memory_order_relaxed)) {
                }
                break;
            }
        }
    }
}

void ParallelCommit::count_won(std::size_t index) {
    const Batch& batch = batches_[index];
    Part& part = parts_[index];
    part.demand = {};
    for (Candidate& candidate : part.candidates) {
        candidate.winner = claims_[candidate.slot];
        assert(candidate.winner != 0 && candidate.winner <= claim_of(index, candidate.step));
        if (candidate.winner == claim_of(index, candidate.step)) {
            committer_.store().add_to(part.demand, batch.key(candidate.step), batch.sources[candidate.source].id);
        }
    }
}

void ParallelCommit::write_won(std::size_t index) {
    Batch& batch = batches_[index];
    Part& part = parts_[index];
    const auto has_won = [&](const Candidate& candidate) {
        return candidate.winner == claim_of(index, candidate.step);
    };
    for (const Candidate& candidate : part.candidates) {
        if (has_won(candidate)) {
            committer_.store().prefetch_slot(batch.targets[candidate.step].hash);
            claims_[candidate.slot] = 0;
            if (!batch.numbers.empty()) {
                batch.numbers[candidate.step] = static_cast<StateNumber>(part.appender.number());
            }
            batch.targets[candidate.step].ref =
                part.appender.write(batch.key(candidate.step), batch.sources[candidate.source].id);
        }
    }
    // An atomic write waits for its cache line, so these come last, when the lines have had time to arrive.
    for (const Candidate& candidate : part.candidates) {
        if (has_won(candidate)) {
            part.appender.enter(batch.targets[candidate.step].hash, batch.targets[candidate.step].ref);
        }
    }
}

void ParallelCommit::copy_from_winners(std::size_t index) {
    Batch& batch = batches_[index];
    for (const Candidate& candidate : parts_[index].candidates) {
        if (candidate.winner != claim_of(index, candidate.step)) {
            const auto [other, step] = step_of(candidate.winner);
            batch.targets[candidate.step].ref = other.targets[step].ref;
            if (!batch.numbers.empty()) {
                batch.numbers[candidate.step] = other.numbers[step];
            }
        }
    }
}

}  // namespace graft::engine
