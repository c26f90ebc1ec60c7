#include "analysis/lts/refine/signature_rounds.hpp"

#include "analysis/lts/refine/chain.hpp"

namespace graft::lts {
namespace {

/// Signatures are drafted, in parallel, for this many states at a time.
constexpr std::size_t batch_size = 32768;
/// If more than one state in this many is concerned, a sweep over all is cheaper than jumping about.
constexpr std::size_t sweep_share = 16;
/// A state moves O(log n) times, so a constant times its degree for each move keeps the whole at O(m log n).
constexpr std::int64_t credit_per_move = 16;

std::int64_t most_credit(const Lts& lts) {
    return static_cast<std::int64_t>(lts.moves.size() + lts.states()) + 4096;
}

std::int64_t weight(const Lts& lts, StateNumber state) {
    return static_cast<std::int64_t>(lts.from(state).size()) + 1;
}

}  // namespace

Arrivals::Arrivals(const Lts& lts, LabelNumber silent) : bounds_(lts.first.size()), arrivals_(lts.moves.size()) {
    // Each bound first counts its kind, then marks the end of its range, and is filled back to the start.
    const auto bound_of = [&](const Move& move) -> std::uint32_t& {
        return move.label == silent ? bounds_[move.target].first : bounds_[move.target].first_visible;
    };
    for (const Move& move : lts.moves) {
        ++bound_of(move);
    }
    std::uint32_t total = 0;
    for (Bounds& bounds : bounds_) {
        total = bounds.first += total;
        total = bounds.first_visible += total;
    }
    for (StateNumber source = 0; source < lts.states(); ++source) {
        for (std::uint32_t move = lts.first[source]; move < lts.first[source + 1]; ++move) {
            arrivals_[--bound_of(lts.moves[move])] = {source, move};
        }
    }
}

SignatureRounds::SignatureRounds(const Lts& lts, LabelNumber silent, Budget& budget)
    : lts_(lts),
      silent_(silent),
      budget_(budget),
      credit_(most_credit(lts)),
      block_of_(lts.states()),
      members_(lts.states()),
      class_of_(lts.states()) {
    // What is reserved and never used costs no memory.
    blocks_.reserve(lts.first.size());
    split_of_.reserve(lts.first.size());
    dirty_.reserve(lts.states());
    moved_.reserve(lts.states());
    blocks_.push_back({.size = lts.states()});
    split_of_.push_back(none);
    for (StateNumber state = 0; state < lts.states(); ++state) {
        chain(members_, blocks_[0].head, state);
    }
}

bool SignatureRounds::refine() {
    find_dirty();
    ++round_;
    signatures_.clear(std::min(dirty_.size(), 2 * classes_.size()));
    classes_.clear();
    for (std::size_t done = 0; done < dirty_.size(); done += batch_size) {
        classify(std::span(dirty_).subspan(done, std::min(batch_size, dirty_.size() - done)));
    }
    split_blocks();
    credit_ = std::min(credit_, most_credit(lts_));
    return !moved_.empty();
}

BlockNumber SignatureRounds::ancestor(BlockNumber block, std::uint32_t round) const {
    while (blocks_[block].born > round) {
        block = blocks_[block].parent;
    }
    return block;
}

std::uint32_t SignatureRounds::parting_round(BlockNumber one, BlockNumber other) const {
    std::uint32_t round = 0;
    while (one != other) {
        BlockNumber& younger = one > other ? one : other;
        round = blocks_[younger].born;
        younger = blocks_[younger].parent;
    }
    return round;
}

const Arrivals& SignatureRounds::arrivals() {
    return arrivals_ ? *arrivals_ : arrivals_.emplace(lts_, silent_);
}

void SignatureRounds::find_dirty() {
    dirty_.clear();
    if (round_ > 0 && moved_.size() <= lts_.states() / sweep_share) {
        follow_arrivals();
        return;
    }
    for (StateNumber state = 0; state < lts_.states(); ++state) {
        if (blocks_[block_of_[state]].size > 1) {
            dirty_.push_back(state);
        }
    }
}

/// Finds the states that reach, by inert steps, another step to a moved state. No other state in their blocks has a
/// step to a new block, so none of those can be in a class with them.
void SignatureRounds::follow_arrivals() {
    const Arrivals& into = arrivals();
    const auto soil = [&](StateNumber state) {
        if (class_of_[state] == 0 && blocks_[block_of_[state]].size > 1) {
            class_of_[state] = none;
            dirty_.push_back(state);
            credit_ -= weight(lts_, state) + static_cast<std::int64_t>(into.silent_at(state).size());
        }
    };
    const auto soil_silent_sources = [&](StateNumber state, bool inert) {
        for (const Arrival& arrival : into.silent_at(state)) {
            if ((block_of_[arrival.source] == block_of_[state]) == inert) {
                soil(arrival.source);
            }
        }
    };
    for (const StateNumber state : moved_) {
        soil_silent_sources(state, false);
        for (const Arrival& arrival : into.visible_at(state)) {
            soil(arrival.source);
        }
    }
    for (std::size_t done = 0; done < dirty_.size();) {
        soil_silent_sources(dirty_[done++], true);
    }
    if (dirty_.size() <= lts_.states() / (4 * sweep_share)) {
        make_set(dirty_);
        return;
    }
    dirty_.clear();
    for (StateNumber state = 0; state < lts_.states(); ++state) {
        if (class_of_[state] != 0) {
            dirty_.push_back(state);
        }
    }
}

void SignatureRounds::classify(std::span<const StateNumber> states) {
    drafts_.resize(std::max(drafts_.size(), states.size()));
    std::size_t room = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
        drafts_[i].start = room;
        room += weight(lts_, states[i]);
    }
    entries_.resize(std::max(entries_.size(), room));
    budget_.share(states.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            draft_signature(states[i], drafts_[i]);
        }
    });
    constexpr std::size_t look_ahead = 8;
    for (std::size_t i = 0; i < states.size(); ++i) {
        budget_.tick();
        if (i + look_ahead < states.size()) {
            signatures_.prefetch(drafts_[i + look_ahead].hash);
        }
        const std::uint32_t found = class_by(drafts_[i]);
        if (found == classes_.size()) {
            classes_.push_back({block_of_[states[i]], 0});
        }
        ++classes_[found].size;
        class_of_[states[i]] = found + 1;
    }
}

/// In rising order: the state's block, the pairs of its steps that are not inert, and its inert successors.
void SignatureRounds::draft_signature(StateNumber state, Draft& draft) {
    const BlockNumber own = block_of_[state];
    std::uint64_t* const begin = &entries_[draft.start];
    std::uint64_t* end = begin;
    *end++ = own;
    draft.inert = 0;
    for (const Move& move : lts_.from(state)) {
        const BlockNumber block = block_of_[move.target];
        const bool is_inert = move.label == silent_ && block == own;
        *end++ = is_inert ? pair_of(none, move.target) : pair_of(move.label + 1, block);
        draft.inert += is_inert ? 1 : 0;
    }
    end = sort_distinct(begin + 1, end);
    draft.size = static_cast<std::uint32_t>(end - begin);
    draft.hash = draft.inert == 0 ? SequenceTable<std::uint64_t>::hash_of({begin, end}) : 0;
}

std::uint32_t SignatureRounds::class_by(Draft draft) {
    std::uint64_t* const begin = &entries_[draft.start];
    std::uint64_t* end = begin + draft.size;
    if (draft.inert == 0) {
        return signatures_.insert({begin, end}, draft.hash).first;
    }
    for (std::uint64_t& entry : std::span(end - draft.inert, end)) {
        entry = pair_of(none, class_of_[static_cast<StateNumber>(entry)]);
    }
    end = sort_distinct(end - draft.inert, end);
    // Only the latest of the successors' classes can have steps to all the others.
    if (const auto latest = static_cast<std::uint32_t>(end[-1]); latest != 0) {
        const std::span<const std::uint64_t> offered = signatures_[latest - 1];
        const auto is_offered = [&](std::uint64_t entry) { return std::ranges::binary_search(offered, entry); };
        if (std::all_of(begin + 1, end - 1, is_offered)) {
            return latest - 1;
        }
    }
    return signatures_.insert({begin, end}).first;
}

void SignatureRounds::choose_largest_classes() {
    splits_.clear();
    for (std::uint32_t number = 0; number < classes_.size(); ++number) {
        const Class& part = classes_[number];
        if (split_of_[part.block] == none) {
            split_of_[part.block] = static_cast<std::uint32_t>(splits_.size());
            splits_.push_back({part.block, blocks_[part.block].size, number});
        }
        Split& split = splits_[split_of_[part.block]];
        split.clean -= part.size;
        split.largest = part.size > classes_[split.largest].size ? number : split.largest;
    }
}

void SignatureRounds::split_blocks() {
    choose_largest_classes();
    moved_.clear();
    for (Split& split : splits_) {
        if (split.clean >= classes_[split.largest].size) {
            split.largest = none;
        } else if (split.clean > 0) {
            const BlockNumber rest = add_block(split.block);
            for_chain(members_, blocks_[split.block].head, [&](StateNumber state) {
                if (class_of_[state] == 0) {
                    move(state, rest);
                }
            });
        }
    }
    for (std::uint32_t number = 0; number < classes_.size(); ++number) {
        BlockNumber& block = classes_[number].block;
        block = splits_[split_of_[block]].largest == number ? block : add_block(block);
    }
    for (const StateNumber state : dirty_) {
        const BlockNumber block = classes_[std::exchange(class_of_[state], 0) - 1].block;
        if (block != block_of_[state]) {
            move(state, block);
        }
    }
    for (const Split& split : splits_) {
        split_of_[split.block] = none;
    }
}

BlockNumber SignatureRounds::add_block(BlockNumber parent) {
    blocks_.push_back({.parent = parent, .born = round_});
    split_of_.push_back(none);
    return block_count() - 1;
}

void SignatureRounds::move(StateNumber state, BlockNumber to) {
    Block& from = blocks_[std::exchange(block_of_[state], to)];
    unchain(members_, from.head, state);
    --from.size;
    chain(members_, blocks_[to].head, state);
    ++blocks_[to].size;
    moved_.push_back(state);
    credit_ += credit_per_move * weight(lts_, state);
}

}  // namespace graft::lts
