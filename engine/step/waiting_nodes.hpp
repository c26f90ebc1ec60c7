// Checks the `Assumption`s of stretches.
//
// A scheduler picks each process in turn, and most of them cannot move. What each such attempt reads is found out once
// per graph, and is filed under the nodes that it read. A stretch can only wake the processes whose reads it changes,
// so checking an assumption costs the size of the stretch's change.
#pragma once

#include "engine/step/stretch_tree.hpp"

namespace graft::engine {

class WaitingNodes {
public:
    explicit WaitingNodes(Workspace& workspace);

    /// A node that the stretch has not tried, and with which a step may succeed after the stretch; or `nothing`.
    /// The graph is the one before the stretch, and the assumption is in the words of `view`.
    Word find_woken(const Assumption& assumption, const LocalView& view);

    [[nodiscard]] std::uint64_t learning_work() const { return learner_.work(); }

private:
    /// One read of an attempt that fails.
    struct Watch {
        NodeId waiter = 0;
        std::uint32_t next = 0;  ///< Of the same node; 0 ends the list.
        std::uint16_t label = 0;
        std::optional<Read::Part> part;  ///< Without any, the attempt has only come across the node.
    };
    /// The attempts at one position of the control program.
    struct Attempts {
        ControlState position;
        std::vector<TypeId> types;
        std::optional<std::uint64_t> epoch;  ///< Of the graph, if they were made while its log was empty.
        std::vector<NodeId> may_succeed;
        std::vector<std::uint32_t> first_watch;  ///< Per node.
        std::vector<NodeId> watched_nodes;
        Stack<Watch> watches;
    };

    Attempts& attempts_for(const Assumption& assumption);
    void make_attempts(Attempts& attempts);

    Workspace& workspace_;
    StretchTree tree_;
    StretchLearner learner_;
    std::vector<Attempts> positions_;
};

}  // namespace graft::engine
