#pragma once

#include "engine/control/control_state.hpp"

namespace graft::engine {

/// An event, copied so that it can be applied again to the graph in which it was found.
struct SavedEvent {
    SavedEvent(const EventStack& events, const Event& event)
        : rule(&events.rule_code(event)),
          records(events.records(event).begin(), events.records(event).end()),
          variables(events.variables(event).begin(), events.variables(event).end()) {}

    const RuleCode* rule;
    std::vector<Word> records;
    std::vector<Word> variables;
};

/// The moves that make one transition, and the control state after them.
struct Route {
    std::vector<SavedEvent> moves;
    ControlState control;
};

}  // namespace graft::engine
