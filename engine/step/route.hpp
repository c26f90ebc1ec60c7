#pragma once

#include <boost/container/small_vector.hpp>

#include "engine/control/control_state.hpp"

namespace graft::engine {

/// An event, copied so that it can be applied again to the graph in which it was found.
struct SavedEvent {
    /// A recipe saves hundreds of events, so the few words of each should need no allocation.
    struct Words : boost::container::small_vector<Word, 16> {
        using small_vector::small_vector;
        operator std::span<const Word>() const { return {data(), size()}; }  // NOLINT(google-explicit-constructor)
    };

    SavedEvent(const EventStack& events, const Event& event)
        : rule(&events.rule_code(event)),
          records(events.records(event).begin(), events.records(event).end()),
          variables(events.variables(event).begin(), events.variables(event).end()) {}

    const RuleCode* rule;
    Words records;
    Words variables;
    NodeId first_created = 0;  ///< Within a recipe: the number of the first node that it has created.
};

/// The moves that make one transition, and the control state after them.
struct Route {
    std::vector<SavedEvent> moves;
    ControlState control;
};

}  // namespace graft::engine
