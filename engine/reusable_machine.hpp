#pragma once

#include <memory>

#include "engine/machine.hpp"

namespace graft {

/// Runs one set of rules on many small start graphs, for which compiling the rules would take longer than running them.
///
/// Compiled rules depend on a start graph only through its *shapes*: which types of nodes it has, and which labels join
/// which types. So they are compiled for the union of some earlier graphs, and again only when a graph has a new shape.
/// The machine finds the same errors and outcomes as an ordinary one, but it does not fold symmetric start nodes.
///
/// It is for one thread.
class ReusableMachine {
public:
    /// Of the optimisations, it uses those that look at no single node of the start graph.
    ReusableMachine(Grammar rules, const Optimisations& enabled);
    ReusableMachine(ReusableMachine&&) noexcept;
    ReusableMachine& operator=(ReusableMachine&&) noexcept;
    ~ReusableMachine();

    /// The graph must have only the grammar's types and labels. The machine of the call before must be out of use.
    const Machine& with_start(HostGraph start);

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

/// For a grammar that is run for a few steps only, where they would cost more than they save.
Optimisations without_optimisations();

}  // namespace graft
