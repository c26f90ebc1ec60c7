// Refinement in the manner of Paige and Tarjan, and for silent steps of Groote, Jansen, Keiren and Wijs.
//
// A block is stable if each of its bottom states is in each of its slices that is not mute. Each step takes a small
// block out of its constellation, and restores stability. A block is split by two searches that take turns, one for
// the states that can reach a slice and one for those that cannot, so a split costs what its lighter half weighs.
// The price is some 50 bytes a transition, and little locality.
#include "analysis/lts/refine/chain.hpp"
#include "analysis/lts/refine/signature_rounds.hpp"
#include "analysis/lts/refine/sliced_partition.hpp"

namespace graft::lts {
namespace {

/// A generator, which gives `none` at its end.
auto each_of(std::span<const StateNumber> states) {
    return [states, done = std::size_t{0}]() mutable { return done == states.size() ? none : states[done++]; };
}

class Halver : private SlicedPartition {
public:
    Halver(const Lts& lts, LabelNumber silent, SignatureRounds& rounds, Budget& budget)
        : SlicedPartition(lts, silent, rounds),
          system_(lts),
          silent_label_(silent),
          into_(rounds.arrivals()),
          budget_(budget),
          notes_(lts.states()) {}

    std::vector<BlockNumber> run() {
        while (const std::optional<Isolation> isolation = isolate_block()) {
            stabilise_under(*isolation);
            stabilise_new_bottom_states();
        }
        std::vector<BlockNumber> block_of(states.size());
        std::ranges::transform(states, block_of.begin(), &State::block);
        return block_of;
    }

private:
    struct Note {
        LinkNumber link = none;    ///< Into the new constellation.
        std::uint32_t barred = 0;  ///< How many inert successors are known not to reach the splitter.
        bool reaches = false;
        bool is_marked = false;
        bool has_left = false;  ///< It has no step with this label into the rest of the old constellation.
    };
    /// One of the two searches. A state is charged when it is found, before any work on it.
    struct Half {
        std::vector<StateNumber> found;
        std::size_t done = 0;
        std::size_t cost = 0;
    };
    struct Entering {
        LabelNumber label;
        Arrival arrival;
    };
    /// A new bottom state, and its (label, constellation) pairs in `pairs_`.
    struct Newcomer {
        StateNumber state;
        std::uint32_t size;
        std::size_t start;
    };

    void stabilise_under(Isolation isolation) {
        const ConstellationNumber constellation = blocks[isolation.block].constellation;
        gather_arrivals(isolation.block);
        auto rest = std::span<const Entering>(entering_);
        const auto take_label = [&](LabelNumber label) {
            const auto end = std::ranges::find_if(rest, [&](const Entering& step) { return step.label != label; });
            stabilise_under({rest.begin(), end}, constellation);
            rest = {end, rest.end()};
        };
        if (silent_label_ != none) {
            take_label(silent_label_);
            split_by_silent_exit(isolation.block, isolation.left_behind);
        }
        while (!rest.empty()) {
            take_label(rest.front().label);
        }
    }

    void gather_arrivals(BlockNumber block) {
        entering_.clear();
        const auto gather = [&](StateNumber state) {
            budget_.tick();
            for (const Arrival& arrival : into_.at(state)) {
                if (can_split(arrival.source)) {
                    entering_.push_back({system_.moves[arrival.move].label, arrival});
                }
            }
        };
        for_chain(states, blocks[block].bottom, gather);
        for_chain(states, blocks[block].upper, gather);
        if (!std::ranges::is_sorted(entering_, {}, &Entering::label)) {
            std::ranges::stable_sort(entering_, {}, &Entering::label);
        }
    }

    /// The silent steps from the isolated block to the rest of its old constellation are no longer mute.
    void split_by_silent_exit(BlockNumber block, ConstellationNumber left_behind) {
        if (blocks[block].size == 1) {
            return;
        }
        SliceNumber exit = none;
        for_chain(slices, blocks[block].slices, [&](SliceNumber slice) {
            const bool is_exit = slices[slice].label == silent_label_ && slices[slice].constellation == left_behind;
            exit = is_exit ? slice : exit;
        });
        if (exit != none) {
            split_by_new_slice(exit);
        }
    }

    /// The steps have one label.
    void stabilise_under(std::span<const Entering> steps, ConstellationNumber constellation) {
        recycle_slices();
        splitters_.clear();
        for (const auto& [label, arrival] : steps) {
            if (!can_split(arrival.source)) {
                continue;
            }
            const Link& old = links[link_of_move[arrival.move]];
            const bool is_first = slices[old.slice].twin == none;
            notes_[arrival.source].has_left = old.transitions == 1;
            const SliceNumber slice = redirect(arrival.move, constellation, notes_[arrival.source].link);
            if (is_first) {
                splitters_.emplace_back(slices[slice].twin, slice);
            }
        }
        for (const Entering& step : steps) {
            notes_[step.arrival.source].link = none;
        }
        for (const auto& [fresh, old] : splitters_) {
            if (!is_mute(slices[fresh])) {
                const BlockNumber reaching = split_by_new_slice(fresh);
                split_by_old_slice(reaching == slices[old].block ? old : slices[old].twin);
            }
        }
    }

    /// Returns the block of the states that reach the slice. Its sources stay in `marked_`.
    BlockNumber split_by_new_slice(SliceNumber slice) {
        marked_.clear();
        for_chain(links, slices[slice].links, [&](LinkNumber link) {
            marked_.push_back(links[link].state);
            notes_[links[link].state].is_marked = true;
        });
        const auto is_marked = [&](StateNumber state) { return notes_[state].is_marked; };
        const auto unmarked_bottom = [&, state = blocks[slices[slice].block].bottom]() mutable {
            while (state != none && is_marked(state)) {
                state = states[state].next;
            }
            return state == none ? none : std::exchange(state, states[state].next);
        };
        split(slices[slice].block, each_of(marked_), unmarked_bottom, is_marked);
        for (const StateNumber state : marked_) {
            notes_[state].is_marked = false;
        }
        return states[marked_.front()].block;
    }

    /// All bottom states of its block are in `marked_`.
    void split_by_old_slice(SliceNumber slice) {
        if (slice == none || slices[slice].links == none || is_mute(slices[slice]) || !can_split(marked_.front())) {
            return;
        }
        std::erase_if(marked_, [&](StateNumber state) { return states[state].inert != 0 || !notes_[state].has_left; });
        const auto sources = [&, link = slices[slice].links]() mutable {
            return link == none ? none : links[std::exchange(link, links[link].next)].state;
        };
        split(slices[slice].block, sources, each_of(marked_), [&](StateNumber state) {
            return std::ranges::any_of(links_of(state), [&](LinkNumber link) { return links[link].slice == slice; });
        });
    }

    /// A new bottom state may lack some of its block's slices. Those with the fewest go first, so that no other bottom
    /// state has only a part of theirs.
    void stabilise_new_bottom_states() {
        pairs_.clear();
        for (queue_newcomers(); !newcomers_.empty(); queue_newcomers()) {
            const Newcomer least = newcomers_.front();
            alike_.clear();
            while (!newcomers_.empty() && !comes_later(newcomers_.front(), least)) {
                alike_.push_back(newcomers_.front().state);
                std::ranges::pop_heap(newcomers_, [&](const auto& a, const auto& b) { return comes_later(a, b); });
                newcomers_.pop_back();
            }
            std::ranges::sort(alike_, {}, [&](StateNumber state) { return states[state].block; });
            for (auto begin = alike_.begin(); begin != alike_.end();) {
                const auto is_elsewhere = [&](StateNumber state) {
                    return states[state].block != states[*begin].block;
                };
                const auto end = std::find_if(begin, alike_.end(), is_elsewhere);
                split_by_slices_beyond(pairs_of(least), {begin, end});
                begin = end;
            }
            recycle_slices();
        }
    }

    void queue_newcomers() {
        for (const StateNumber state : new_bottom_states) {
            if (!can_split(state)) {
                continue;
            }
            const std::size_t start = pairs_.size();
            for (const LinkNumber link : links_of(state)) {
                if (const Slice& slice = slices[links[link].slice]; !is_mute(slice)) {
                    pairs_.push_back(pair_of(slice.label, slice.constellation));
                }
            }
            make_set(pairs_, start);
            newcomers_.push_back({state, static_cast<std::uint32_t>(pairs_.size() - start), start});
            std::ranges::push_heap(newcomers_, [&](const auto& a, const auto& b) { return comes_later(a, b); });
        }
        new_bottom_states.clear();
    }

    [[nodiscard]] std::span<const std::uint64_t> pairs_of(const Newcomer& newcomer) const {
        return std::span(pairs_).subspan(newcomer.start, newcomer.size);
    }

    [[nodiscard]] bool comes_later(const Newcomer& one, const Newcomer& other) const {
        return one.size != other.size ? one.size > other.size
                                      : std::ranges::lexicographical_compare(pairs_of(other), pairs_of(one));
    }

    /// `seeds` are the bottom states of one block that have just these pairs.
    void split_by_slices_beyond(std::span<const std::uint64_t> pairs, std::span<const StateNumber> seeds) {
        if (!can_split(seeds.front())) {
            return;
        }
        const BlockNumber block = states[seeds.front()].block;
        const auto is_beyond = [&](const Slice& slice) {
            return !is_mute(slice) && !std::ranges::binary_search(pairs, pair_of(slice.label, slice.constellation));
        };
        const auto sources = [&, slice = blocks[block].slices, link = none]() mutable {
            for (; link == none && slice != none; slice = slices[slice].next) {
                link = is_beyond(slices[slice]) ? slices[slice].links : none;
            }
            return link == none ? none : links[std::exchange(link, links[link].next)].state;
        };
        split(block, sources, each_of(seeds), [&](StateNumber state) {
            return std::ranges::any_of(links_of(state),
                                       [&](LinkNumber link) { return is_beyond(slices[links[link].slice]); });
        });
    }

    /// Parts the states that reach a source by inert steps from those that do not. The generators give the sources,
    /// and the bottom states that are no sources.
    void split(BlockNumber block, auto next_source, auto next_barred_bottom, const auto& is_source) {
        forget_twins();
        budget_.tick();
        bool goes_on = true;
        bool is_barred_turn = true;
        while (goes_on) {
            // The search for sources starts, since without any the barred bottom states need not all be known.
            is_barred_turn = barred_.cost < reaching_.cost;
            goes_on = is_barred_turn ? extend_barred(block, next_barred_bottom, is_source)
                                     : extend_reaching(block, next_source);
        }
        std::erase(barred_.found, none);
        const std::vector<StateNumber>& part = (is_barred_turn ? barred_ : reaching_).found;
        if (!part.empty() && part.size() < blocks[block].size) {
            split_off(part);
        }
        for (const StateNumber state : reaching_.found) {
            notes_[state].reaches = false;
        }
        for (const StateNumber state : counted_) {
            notes_[state].barred = 0;
        }
        counted_.clear();
        for (Half* half : {&barred_, &reaching_}) {
            half->found.clear();
            half->done = half->cost = 0;
        }
    }

    bool extend_reaching(BlockNumber block, auto& next_source) {
        const auto reach = [&](StateNumber state) {
            if (!std::exchange(notes_[state].reaches, true)) {
                add(reaching_, state);
            }
        };
        if (reaching_.done == reaching_.found.size()) {
            const StateNumber source = next_source();
            if (source != none) {
                reach(source);
            }
            return source != none;
        }
        for (const Arrival& arrival : into_.silent_at(reaching_.found[reaching_.done++])) {
            if (states[arrival.source].block == block) {
                reach(arrival.source);
            }
        }
        return true;
    }

    bool extend_barred(BlockNumber block, auto& next_bottom, const auto& is_source) {
        if (barred_.done == barred_.found.size()) {
            const StateNumber bottom = next_bottom();
            if (bottom != none) {
                add(barred_, bottom);
            }
            return bottom != none;
        }
        StateNumber& state = barred_.found[barred_.done++];
        // A source that gets this far becomes a bottom state, so it is examined in vain only once.
        if (states[state].inert != 0 && is_source(state)) {
            state = none;
            return true;
        }
        for (const Arrival& arrival : into_.silent_at(state)) {
            if (states[arrival.source].block != block) {
                continue;
            }
            const std::uint32_t barred = ++notes_[arrival.source].barred;
            if (barred == 1) {
                counted_.push_back(arrival.source);
            }
            if (barred == states[arrival.source].inert) {
                add(barred_, arrival.source);
            }
        }
        return true;
    }

    void add(Half& half, StateNumber state) {
        half.found.push_back(state);
        half.cost += 1 + system_.from(state).size() + into_.silent_at(state).size();
    }

    const Lts& system_;
    LabelNumber silent_label_;
    const Arrivals& into_;
    Budget& budget_;
    std::vector<Note> notes_;
    std::vector<Entering> entering_;
    std::vector<std::pair<SliceNumber, SliceNumber>> splitters_;
    std::vector<StateNumber> marked_;
    Half reaching_;
    Half barred_;
    std::vector<StateNumber> counted_;
    std::vector<Newcomer> newcomers_;  ///< A heap.
    std::vector<std::uint64_t> pairs_;
    std::vector<StateNumber> alike_;
};

}  // namespace

std::vector<BlockNumber> refine_by_smaller_halves(const Lts& lts, LabelNumber silent, SignatureRounds& rounds,
                                                  Budget& budget) {
    return Halver(lts, silent, rounds, budget).run();
}

}  // namespace graft::lts
