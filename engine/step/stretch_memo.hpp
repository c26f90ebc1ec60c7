// Remembers stretches of a recipe by what they read, as LTSmin's transition cache does for a vector of slots.
//
// A *stretch* is a sequence of rule applications inside a recipe that offers no choice, such as the local computation
// of one process. The same stretch comes up in every state in which the part that it reads is alike, whatever the other
// processes have done. `StretchLearner` finds a stretch out, and `StretchTree` keeps it.
//
// Long stretches that look ahead save the most, but come back less often. Where they do not pay, the memo makes do with
// short ones for a while. Where those do not pay either, it is not asked for a while.
#pragma once

#include <memory>

#include "engine/step/workspace.hpp"

namespace graft::engine {

struct Stretch {
    std::uint32_t steps = 0;
    /// Not 0 if it ends where the recipe cannot go on: the fewest atomic blocks that are open there.
    std::uint32_t stuck_transience = 0;
    bool changes_graph = false;
    /// After its last step, it has also found that some attempts fail.
    bool has_verdicts = false;
    bool is_cut = false;  ///< It ends only because it is long.

    /// Whether the run goes on from somewhere else after it.
    [[nodiscard]] bool leads_on() const { return stuck_transience == 0 && (steps != 0 || has_verdicts); }
};

/// One thread's.
class StretchMemo {
public:
    explicit StretchMemo(Workspace& workspace);
    StretchMemo(const StretchMemo&) = delete;
    StretchMemo& operator=(const StretchMemo&) = delete;
    ~StretchMemo();

    /// Takes the graph and `control` to the last step of the stretch that starts there, unless it gets stuck.
    Stretch take(ControlState& control) {
        if (!is_enabled_ || !control.is_in_recipe()) {
            return {};
        }
        Credits& credits = credits_[control.summary().position];
        if (may_look_ahead_ && is_open(credits.looking_ahead)) {
            return take(control, true, credits.looking_ahead);
        }
        return is_open(credits.plain) ? take(control, false, credits.plain) : Stretch{};
    }
    /// Where the last stretch has left the control program, if it `has_verdicts`.
    [[nodiscard]] const ControlState& after_verdicts() const { return after_verdicts_; }

private:
    static constexpr std::int64_t trial_credit = 1'000'000;
    /// About how many matches and steps the memo has saved. Below 0, each counts its pause.
    struct Credits {
        std::int64_t looking_ahead = trial_credit;
        std::int64_t plain = trial_credit;
    };
    struct Tables;

    static bool is_open(std::int64_t& credit) {
        if (credit < 0) {
            credit = credit == -1 ? trial_credit : credit + 1;
            return false;
        }
        return true;
    }
    Stretch take(ControlState& control, bool looks_ahead, std::int64_t& credit);

    Workspace& workspace_;
    bool is_enabled_;
    bool may_look_ahead_;
    std::vector<Credits> credits_;    ///< Per position.
    std::unique_ptr<Tables> tables_;  ///< Null until the first stretch.
    ControlState after_verdicts_;
};

}  // namespace graft::engine
