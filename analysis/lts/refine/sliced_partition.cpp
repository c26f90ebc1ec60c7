#include "analysis/lts/refine/sliced_partition.hpp"

#include "analysis/lts/refine/chain.hpp"

namespace graft::lts {
namespace {

template <class Item>
std::uint32_t allocate(std::vector<Item>& items, std::vector<std::uint32_t>& free, const Item& item) {
    if (free.empty()) {
        items.push_back(item);
        return static_cast<std::uint32_t>(items.size() - 1);
    }
    const std::uint32_t number = free.back();
    free.pop_back();
    items[number] = item;
    return number;
}

}  // namespace

SlicedPartition::SlicedPartition(const Lts& lts, LabelNumber silent, SignatureRounds& rounds)
    : states(lts.states()),
      link_of_move(lts.moves.size(), none),
      lts_(lts),
      silent_(silent),
      arrivals_(rounds.arrivals()),
      constellations_(rounds.block_count(), none) {
    blocks.reserve(lts.states());
    links.reserve(lts.moves.size() + 1);
    slices.reserve(lts.moves.size());
    blocks.resize(rounds.block_count());
    for (BlockNumber block = 0; block < blocks.size(); ++block) {
        join_constellation(block, rounds.ancestor(block, rounds.rounds() - 1));
    }
    for (StateNumber state = 0; state < lts.states(); ++state) {
        const BlockNumber block = states[state].block = rounds.blocks()[state];
        for (const Move& move : lts.from(state, silent)) {
            states[state].inert += rounds.blocks()[move.target] == block ? 1 : 0;
        }
        chain(states, list_of(state), state);
        ++blocks[block].size;
    }
    for (BlockNumber block = 0; block < blocks.size(); ++block) {
        if (blocks[block].size > 1) {
            slice_transitions(block);
        }
    }
}

void SlicedPartition::slice_transitions(BlockNumber block) {
    keys_.clear(0);
    const auto first_slice = static_cast<SliceNumber>(slices.size());
    const auto link_up = [&](StateNumber state) {
        for (std::uint32_t move = lts_.first[state]; move < lts_.first[state + 1]; ++move) {
            const LabelNumber label = lts_.moves[move].label;
            const ConstellationNumber constellation = blocks[states[lts_.moves[move].target].block].constellation;
            const std::uint64_t key = pair_of(label, constellation);
            const auto [number, is_new] = keys_.insert({&key, 1});
            const SliceNumber slice = is_new ? add_slice(block, label, constellation) : first_slice + number;
            const LinkNumber latest = slices[slice].links;
            link_of_move[move] = latest != none && links[latest].state == state ? latest : add_link(state, slice);
            ++links[link_of_move[move]].transitions;
        }
    };
    for_chain(states, blocks[block].bottom, link_up);
    for_chain(states, blocks[block].upper, link_up);
}

std::optional<SlicedPartition::Isolation> SlicedPartition::isolate_block() {
    if (compound_.empty()) {
        return std::nullopt;
    }
    const ConstellationNumber old = compound_.back();
    BlockNumber& first = constellations_[old];
    BlockNumber& second = blocks[first].next;
    BlockNumber& smaller = blocks[first].size <= blocks[second].size ? first : second;
    const BlockNumber block = std::exchange(smaller, blocks[smaller].next);
    if (blocks[first].next == none) {
        compound_.pop_back();
    }
    constellations_.push_back(none);
    join_constellation(block, static_cast<ConstellationNumber>(constellations_.size() - 1));
    return Isolation{block, old};
}

SliceNumber SlicedPartition::redirect(std::uint32_t move, ConstellationNumber constellation, LinkNumber& link) {
    const LinkNumber old = link_of_move[move];
    const SliceNumber slice = links[old].slice;
    if (link == none) {
        link = add_link(links[old].state, twin_of(slice, slices[slice].block, constellation));
    }
    link_of_move[move] = link;
    ++links[link].transitions;
    if (--links[old].transitions == 0) {
        take_out(old);
        free_links_.push_back(old);
    }
    return slice;
}

BlockNumber SlicedPartition::split_off(std::span<const StateNumber> part) {
    const BlockNumber old = states[part.front()].block;
    const auto block = static_cast<BlockNumber>(blocks.size());
    blocks.push_back({.size = static_cast<std::uint32_t>(part.size())});
    blocks[old].size -= blocks[block].size;
    join_constellation(block, blocks[old].constellation);
    for (const StateNumber state : part) {
        unchain(states, list_of(state), state);
        states[state].block = block;
        chain(states, list_of(state), state);
    }
    for (const StateNumber state : part) {
        for (const LinkNumber link : links_of(state)) {
            const SliceNumber slice = links[link].slice;
            if (slice == none || slices[slice].block != old) {
                continue;
            }
            take_out(link);
            links[link].slice = part.size() == 1 ? none : twin_of(slice, block, slices[slice].constellation);
            if (part.size() > 1) {
                chain(links, slices[links[link].slice].links, link);
            }
        }
        for (const Move& move : lts_.from(state, silent_)) {
            if (states[move.target].block == old) {
                lose_inert_step(state);
            }
        }
        for (const Arrival& arrival : arrivals_.silent_at(state)) {
            if (states[arrival.source].block == old) {
                lose_inert_step(arrival.source);
            }
        }
    }
    return block;
}

void SlicedPartition::forget_twins() {
    for (const SliceNumber slice : twinned_) {
        slices[slice].twin = none;
    }
    twinned_.clear();
}

void SlicedPartition::recycle_slices() {
    forget_twins();
    free_slices_.insert(free_slices_.end(), emptied_.begin(), emptied_.end());
    emptied_.clear();
}

void SlicedPartition::join_constellation(BlockNumber block, ConstellationNumber constellation) {
    BlockNumber& first = constellations_[constellation];
    if (first != none && blocks[first].next == none) {
        compound_.push_back(constellation);
    }
    blocks[block].constellation = constellation;
    blocks[block].next = std::exchange(first, block);
}

StateNumber& SlicedPartition::list_of(StateNumber state) {
    Block& block = blocks[states[state].block];
    return states[state].inert == 0 ? block.bottom : block.upper;
}

void SlicedPartition::lose_inert_step(StateNumber state) {
    if (--states[state].inert == 0) {
        Block& block = blocks[states[state].block];
        unchain(states, block.upper, state);
        chain(states, block.bottom, state);
        new_bottom_states.push_back(state);
    }
}

SliceNumber SlicedPartition::add_slice(BlockNumber block, LabelNumber label, ConstellationNumber constellation) {
    const SliceNumber slice = allocate(slices, free_slices_, {block, label, constellation});
    chain(slices, blocks[block].slices, slice);
    return slice;
}

SliceNumber SlicedPartition::twin_of(SliceNumber slice, BlockNumber block, ConstellationNumber constellation) {
    if (slices[slice].twin == none) {
        const SliceNumber twin = add_slice(block, slices[slice].label, constellation);
        slices[slice].twin = twin;
        twinned_.push_back(slice);
    }
    return slices[slice].twin;
}

LinkNumber SlicedPartition::add_link(StateNumber state, SliceNumber slice) {
    const LinkNumber link = allocate(links, free_links_, {state, slice});
    chain(links, slices[slice].links, link);
    return link;
}

void SlicedPartition::take_out(LinkNumber link) {
    const SliceNumber slice = links[link].slice;
    unchain(links, slices[slice].links, link);
    if (slices[slice].links == none) {
        unchain(slices, blocks[slices[slice].block].slices, slice);
        emptied_.push_back(slice);
    }
}

}  // namespace graft::lts
