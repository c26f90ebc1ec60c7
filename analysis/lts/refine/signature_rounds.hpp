#pragma once

#include <optional>

#include "analysis/lts/budget.hpp"
#include "analysis/lts/lts.hpp"
#include "analysis/lts/sequence_table.hpp"

namespace graft::lts {

struct Arrival {
    StateNumber source;
    std::uint32_t move;  ///< Its position in `Lts::moves`.
};

/// The transitions into each state.
class Arrivals {
public:
    Arrivals(const Lts& lts, LabelNumber silent);

    [[nodiscard]] std::span<const Arrival> at(StateNumber state) const {
        return between(bounds_[state].first, bounds_[state + 1].first);
    }
    [[nodiscard]] std::span<const Arrival> silent_at(StateNumber state) const {
        return between(bounds_[state].first, bounds_[state].first_visible);
    }
    [[nodiscard]] std::span<const Arrival> visible_at(StateNumber state) const {
        return between(bounds_[state].first_visible, bounds_[state + 1].first);
    }

private:
    struct Bounds {
        std::uint32_t first = 0;
        std::uint32_t first_visible = 0;
    };

    [[nodiscard]] std::span<const Arrival> between(std::uint32_t begin, std::uint32_t end) const {
        return {arrivals_.data() + begin, arrivals_.data() + end};
    }

    std::vector<Bounds> bounds_;
    std::vector<Arrival> arrivals_;
};

using BlockNumber = std::uint32_t;

/// Partition refinement by signatures, for branching bisimilarity, or for strong if no label is silent. Silent steps
/// must lead to lower states.
///
/// A silent step within a block is inert. A state's signature is the set of (label, block) of its other steps, with
/// the new classes of its inert successors; if one of those classes has all the rest, the state joins it. So
/// signatures do not pile up along silent paths. The largest class of a block keeps its number, and a round looks only
/// at the states that can see a changed number. A ladder thus costs constant time a round. Long silent paths and
/// states of high degree can still be looked at again and again, which `is_wasteful` reports.
class SignatureRounds {
public:
    SignatureRounds(const Lts& lts, LabelNumber silent, Budget& budget);

    /// One round. Returns false if it split no block, and the partition is then the bisimilarity.
    bool refine();
    [[nodiscard]] bool is_wasteful() const { return credit_ < 0; }

    [[nodiscard]] const std::vector<BlockNumber>& blocks() const { return block_of_; }
    [[nodiscard]] BlockNumber block_count() const { return static_cast<BlockNumber>(blocks_.size()); }
    [[nodiscard]] std::uint32_t rounds() const { return round_; }
    /// The block that held the states of `block` after an earlier round.
    [[nodiscard]] BlockNumber ancestor(BlockNumber block, std::uint32_t round) const;
    /// The round that parted two different blocks.
    [[nodiscard]] std::uint32_t parting_round(BlockNumber one, BlockNumber other) const;
    const Arrivals& arrivals();

private:
    struct Member {
        StateNumber previous;
        StateNumber next;
    };
    struct Block {
        StateNumber head = none;
        std::uint32_t size = 0;
        BlockNumber parent = 0;
        std::uint32_t born = 0;  ///< The round.
    };
    /// The states of one block that have one signature.
    struct Class {
        BlockNumber block;
        std::uint32_t size;
    };
    /// The classes of one block, in this round.
    struct Split {
        BlockNumber block;
        std::uint32_t clean;  ///< How many states were not looked at.
        std::uint32_t largest;
    };
    struct Draft {
        std::size_t start;
        std::uint32_t size;
        std::uint32_t inert;  ///< How many of the last entries are inert successors.
        std::uint32_t hash;   ///< If none is.
    };

    void find_dirty();
    void follow_arrivals();
    void classify(std::span<const StateNumber> states);
    void draft_signature(StateNumber state, Draft& draft);
    std::uint32_t class_by(Draft draft);
    void choose_largest_classes();
    void split_blocks();
    BlockNumber add_block(BlockNumber parent);
    void move(StateNumber state, BlockNumber to);

    const Lts& lts_;
    LabelNumber silent_;
    Budget& budget_;
    std::optional<Arrivals> arrivals_;
    std::uint32_t round_ = 0;
    std::int64_t credit_;

    std::vector<BlockNumber> block_of_;
    std::vector<Member> members_;
    std::vector<Block> blocks_;
    std::vector<StateNumber> moved_;

    std::vector<StateNumber> dirty_;
    std::vector<std::uint32_t> class_of_;  ///< Of a dirty state, counted from 1. 0 for the others.
    SequenceTable<std::uint64_t> signatures_;
    std::vector<Class> classes_;
    std::vector<Split> splits_;
    std::vector<std::uint32_t> split_of_;  ///< By block.
    std::vector<Draft> drafts_;
    std::vector<std::uint64_t> entries_;
};

/// Finishes what `rounds`, after one round at least, has begun, in near-linear time whatever the system. Returns the
/// block of each state.
std::vector<BlockNumber> refine_by_smaller_halves(const Lts& lts, LabelNumber silent, SignatureRounds& rounds,
                                                  Budget& budget);

}  // namespace graft::lts
