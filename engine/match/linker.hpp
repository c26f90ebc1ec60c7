#pragma once

#include "engine/flat/specialiser.hpp"
#include "engine/match/planner.hpp"

namespace graft::engine {

/// Turns sets of rule calls into code. Plans that begin alike share that part, and where they part on a node's type,
/// an attribute's value or a label, one look-up picks the plans that can go on.
class Linker {
public:
    Linker(PlanContext& context, const Optimisations& optimisations)
        : context_(context),
          share_plans_(optimisations.shared_plans),
          budget_(optimisations.specialised_rules ? specialisation_budget(context.layout) : 0) {}

    /// The code that finds the matches of all the calls. Each match names its call by position.
    Address link(const std::vector<RuleCall>& calls);
    /// Must come before any rule that calls one.
    void link_functions();

private:
    /// What is left of one plan.
    struct Rest {
        std::span<const Instruction> instructions;
        std::uint32_t call = 0;
    };
    using Group = std::vector<Rest>;
    struct Plans {
        Plan generic;
        std::shared_ptr<const std::vector<Plan>> specialised;
    };

    Address link(Group group, std::optional<Address> continuation = {});
    void link_failure_plan(Address plan, const std::vector<RuleCall>& calls);
    void link_subplans(Address address, const Instruction& instruction);
    void link_branches(Address address, const Group& group);
    Address link_with_cells(const Group& generic, Group specialised);
    Address link_word_switch(const std::vector<Group>& groups);
    Address link_switch(const std::vector<Group>& groups);
    Address link_label_switch(const std::vector<Group>& groups);
    Address append_cell_switch(const std::map<CellId, std::vector<Word>>& branches);
    Address append_switch(Op op, std::vector<Case> table);
    Address append(const Op& op);

    PlanContext& context_;
    bool share_plans_;
    std::size_t budget_;
    std::map<RuleCall, Plans> plans_;
    std::map<std::vector<RuleCall>, Address> linked_;
};

}  // namespace graft::engine
