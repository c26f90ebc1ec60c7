#include "engine/step/stretch_memo.hpp"

#include <algorithm>

#include "engine/step/waiting_nodes.hpp"

namespace graft::engine {
namespace {

/// A deep recursion would make each look-up slow, and its stack seldom comes back.
constexpr std::size_t deepest_remembered_stack = 64;
constexpr std::int64_t most_credit = 1 << 22;
constexpr std::int64_t look_ups_in_a_pause = 2'000'000;

}  // namespace

struct StretchMemo::Tables {
    explicit Tables(Workspace& workspace)
        : waiting(workspace),
          tree(workspace, std::bind_front(&WaitingNodes::find_woken, &waiting)),
          learner(workspace, tree.view()) {}

    WaitingNodes waiting;
    StretchTree tree;
    StretchLearner learner;
};

StretchMemo::StretchMemo(Workspace& workspace)
    : workspace_(workspace),
      // Removals look at the whole graph after each step, and a check of confluence counts the states that get a key.
      is_enabled_(workspace.program.optimisations.stretch_memo && !workspace.program.layout.is_flat &&
                  !workspace.program.footprint.merges && !workspace.can_remove && !workspace.program.checks_confluence),
      may_look_ahead_(workspace.program.optimisations.whole_recipes),
      credits_(workspace.program.automaton->locations.size()),
      after_verdicts_(*workspace.program.automaton) {}

StretchMemo::~StretchMemo() = default;

Stretch StretchMemo::take(ControlState& control, bool looks_ahead, std::int64_t& credit) {
    if (control.stack().size() > deepest_remembered_stack) {
        return {};
    }
    if (!tables_) {
        tables_ = std::make_unique<Tables>(workspace_);
    }
    auto& [waiting, tree, learner] = *tables_;
    const std::uint64_t earlier_work = learner.work() + waiting.learning_work();
    const Stretch* found = tree.find(control, boolean_word(looks_ahead));
    const bool is_new = found == nullptr;
    while (found == nullptr) {
        learner.learn(control, looks_ahead, tree.woken());
        found = tree.add(learner, control);
    }
    const Stretch stretch = *found;
    if (stretch.leads_on()) {
        tree.replay(control, after_verdicts_);
    }

    // A long stretch saves only what short ones would cost. A loop that keeps bringing new ones will not stop doing so.
    const auto work = static_cast<std::int64_t>(learner.work() + waiting.learning_work() - earlier_work);
    const std::int64_t saved = looks_ahead ? stretch.steps / 4 : 2 * stretch.steps;
    credit += stretch.leads_on() || stretch.stuck_transience != 0 ? 2 + saved : -4;
    credit -= work * (stretch.is_cut ? 12 : 2) + (is_new ? 8 : 0);
    credit = credit < 0 ? -look_ups_in_a_pause : std::min(credit, most_credit);
    if (is_new) {
        tree.limit_size();
    }
    workspace_.clock.lap(&PhaseTimes::apply);
    return stretch;
}

}  // namespace graft::engine
