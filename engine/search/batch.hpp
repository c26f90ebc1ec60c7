#pragma once

#include "engine/search/state_store.hpp"
#include "engine/step/outliner.hpp"

namespace graft::engine {

/// The target of an arrow that another process owns. No record is there.
constexpr StateRef elsewhere = 1;

/// Some states to expand, and what came of that. Its memory is used again and again.
struct alignas(64) Batch {
    struct State {
        StateRef ref = no_state;
        StateId id = no_parent;
        std::size_t arrows_end = 0;
        std::size_t errors_end = 0;
        std::size_t matches_end = 0;
        std::size_t newcomers_end = 0;
        bool is_expanded = false;
        bool is_final = false;
        bool may_peak = false;  ///< False only if it sets no record of the gauge.
        std::optional<ActionId> endless_action;
    };
    struct Arrow {
        StateRef target = no_state;  ///< If the store had it already; or `elsewhere`.
        std::uint64_t hash = 0;
        std::size_t key_end = 0;
        ActionId action = 0;
        std::uint32_t weight = 1;
    };
    struct Texts {
        std::string label;
        std::string output;
        bool is_condition = false;
    };
    struct Error {
        ErrorId error = 0;
        std::optional<std::string> message;
    };

    struct Sketch {
        KindRecord* kind = nullptr;
        StateNumber target = 0;  ///< If the store had it already.
    };

    void clear() {
        states.clear();
        arrows.clear();
        keys.clear();
        texts.clear();
        errors.clear();
        sketches.clear();
        matches.clear();
        newcomers.clear();
        std::ranges::for_each(parcels, &RecordWriter::clear);
        senders.clear();
        stop.reset();
    }
    [[nodiscard]] std::string_view key(std::size_t arrow) const {
        const std::size_t begin = arrow == 0 ? 0 : arrows[arrow - 1].key_end;
        return {keys.data() + begin, arrows[arrow].key_end - begin};
    }

    [[nodiscard]] std::span<const Error> errors_of(std::size_t state) const {
        return std::span(errors).first(states[state].errors_end).subspan(state == 0 ? 0 : states[state - 1].errors_end);
    }

    std::vector<State> states;
    std::uint64_t depth = 0;
    /// The states are at the depth limit: they are only inspected for errors.
    bool is_at_limit = false;

    std::vector<Arrow> arrows;
    std::string keys;
    std::vector<Texts> texts;  ///< Per arrow, if labels are wanted.
    std::vector<Error> errors;
    // If outlines are wanted.
    std::vector<Sketch> sketches;  ///< Per arrow.
    std::vector<KindRecord*> matches;
    std::vector<std::string> newcomers;
    // In a cluster.
    std::vector<RecordWriter> parcels;  ///< Per process, the successors that it owns.
    std::string_view parcel;            ///< In place of states, one that has arrived.
    std::vector<StateId> senders;       ///< Per arrow of that parcel.
    /// Why the last state is not expanded and any after it are gone.
    std::optional<StopReason> stop;
    double seconds = 0;
};

}  // namespace graft::engine
