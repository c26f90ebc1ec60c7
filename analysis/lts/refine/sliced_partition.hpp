#pragma once

#include "analysis/lts/refine/signature_rounds.hpp"

namespace graft::lts {

using LinkNumber = std::uint32_t;
using SliceNumber = std::uint32_t;
using ConstellationNumber = std::uint32_t;

/// Blocks of states, constellations of blocks, and the transitions sorted by both.
///
/// A link stands for the transitions of one state with one label into one constellation, and a slice lists such links
/// for one block. A bottom state has no inert step. A block of one state cannot split, so its slices are not kept up.
class SlicedPartition {
public:
    struct State {
        BlockNumber block = 0;
        std::uint32_t inert = 0;  ///< Its number of inert steps.
        StateNumber previous = none;
        StateNumber next = none;
    };
    struct Block {
        ConstellationNumber constellation = 0;
        std::uint32_t size = 0;
        StateNumber bottom = none;  ///< The heads of two lists of states, and of one of slices.
        StateNumber upper = none;
        SliceNumber slices = none;
        BlockNumber next = none;  ///< In its constellation.
    };
    struct Link {
        StateNumber state;
        SliceNumber slice;
        std::uint32_t transitions;
        LinkNumber previous;
        LinkNumber next;
    };
    struct Slice {
        BlockNumber block;
        LabelNumber label;
        ConstellationNumber constellation;
        LinkNumber links = none;
        SliceNumber twin = none;  ///< Where links that leave it are going just now.
        SliceNumber previous = none;
        SliceNumber next = none;
    };
    struct Isolation {
        BlockNumber block;
        ConstellationNumber left_behind;
    };

    /// Takes the blocks of the last round, and those of the round before as constellations.
    SlicedPartition(const Lts& lts, LabelNumber silent, SignatureRounds& rounds);

    /// Makes a block that is at most half of its constellation a constellation of its own. Nothing if all are.
    std::optional<Isolation> isolate_block();
    /// Moves a transition into the new constellation that holds its target, and returns the slice that it leaves.
    /// Until `forget_twins`, all must have one label, and `link` is `none` or that of an earlier one of its state.
    SliceNumber redirect(std::uint32_t move, ConstellationNumber constellation, LinkNumber& link);
    /// Makes some states of one block a new block. The twins of the old block's slices are then in the new one.
    BlockNumber split_off(std::span<const StateNumber> part);
    void forget_twins();
    /// After this, the numbers of empty slices may be given to others.
    void recycle_slices();

    /// Silent steps within a constellation tell no states apart yet.
    [[nodiscard]] bool is_mute(const Slice& slice) const {
        return slice.label == silent_ && slice.constellation == blocks[slice.block].constellation;
    }
    [[nodiscard]] bool can_split(StateNumber state) const { return blocks[states[state].block].size > 1; }
    [[nodiscard]] std::span<const LinkNumber> links_of(StateNumber state) const {
        return std::span(link_of_move).subspan(lts_.first[state], lts_.from(state).size());
    }

    std::vector<State> states;
    std::vector<Block> blocks;
    std::vector<Link> links;
    std::vector<Slice> slices;
    std::vector<LinkNumber> link_of_move;
    std::vector<StateNumber> new_bottom_states;

private:
    void slice_transitions(BlockNumber block);
    void join_constellation(BlockNumber block, ConstellationNumber constellation);
    StateNumber& list_of(StateNumber state);
    void lose_inert_step(StateNumber state);
    SliceNumber add_slice(BlockNumber block, LabelNumber label, ConstellationNumber constellation);
    SliceNumber twin_of(SliceNumber slice, BlockNumber block, ConstellationNumber constellation);
    LinkNumber add_link(StateNumber state, SliceNumber slice);
    void take_out(LinkNumber link);

    const Lts& lts_;
    LabelNumber silent_;
    const Arrivals& arrivals_;
    std::vector<BlockNumber> constellations_;    ///< The first block of each.
    std::vector<ConstellationNumber> compound_;  ///< Those with several blocks.
    std::vector<SliceNumber> twinned_;
    std::vector<SliceNumber> emptied_;
    std::vector<SliceNumber> free_slices_;
    std::vector<LinkNumber> free_links_;
    SequenceTable<std::uint64_t> keys_;
};

}  // namespace graft::lts
