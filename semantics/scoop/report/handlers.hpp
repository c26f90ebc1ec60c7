#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/trace.hpp"

namespace graft::scoop {

/// An edge of the waits-for graph. `phrase` ends with the name of `handler`.
struct Wait {
    std::string handler;
    std::string phrase;
};

/// A handler as a programmer thinks of it. Other handlers go by the names that traces give them.
struct HandlerState {
    struct Call {
        std::string routine;
        std::string place;
    };

    /// A private subqueue, or one request of a shared queue.
    struct InboxItem {
        bool is_subqueue = false;
        std::string owner;  ///< Of a subqueue that is still open.
        std::vector<std::string> requests;
    };

    std::string node;
    std::string name;
    std::vector<Call> stack;  ///< From the top down.
    std::vector<InboxItem> inbox;
    std::vector<std::string> fields;  ///< `count = 3`, of the object for which it was made.
    std::string locked_by;
    std::vector<std::string> watches;  ///< It sleeps on a wait condition until one of these changes.
    std::vector<Wait> waits;
};

/// Describes the handlers along one run.
class HandlerWatch {
public:
    /// Call it for each step from the start on, since a handler's name depends on those before it.
    void follow(const Step& step);
    [[nodiscard]] std::vector<HandlerState> handlers(const HostGraph& graph) const;

private:
    std::vector<std::pair<std::string, std::string>> created_;  ///< The nodes of a handler and of its class.
};

}  // namespace graft::scoop
