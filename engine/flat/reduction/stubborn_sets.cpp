#include "engine/flat/reduction/stubborn_sets.hpp"

#include <bit>
#include <cassert>

namespace graft::engine {
namespace {

constexpr std::size_t most_candidates = 64;

}  // namespace

StubbornSets::StubbornSets(const FlatTransitions& transitions, Dependence& dependence, Workspace& workspace)
    : transitions_(transitions),
      dependence_(dependence),
      graph_(workspace.graph),
      evaluator_(transitions.source.code, workspace.registers, workspace.graph.values(),
                 workspace.program.grammar.settings, workspace.watchdog),
      marks_(transitions.all.size()),
      triggers_(transitions.waiting.size()) {}

inline StubbornSets::Mark& StubbornSets::mark_of(TransitionId id) {
    Mark& mark = marks_[id];
    if (mark.search != search_) {
        mark = {search_};
    }
    return mark;
}

inline bool StubbornSets::can_hold(TriggerId trigger) {
    std::uint32_t& state = triggers_[trigger];
    if (state / 2 != search_) {
        const bool holds =
            trigger < transitions_.guards.size() && transitions_.source.holds(transitions_.guards[trigger], graph_);
        state = 2 * search_ + (holds ? 1 : 0);
    }
    return state % 2 != 0;
}

bool StubbornSets::stays_false(const Condition& condition) {
    const auto is_written = [&](FieldId field) {
        return can_hold(static_cast<TriggerId>(transitions_.guards.size() + field));
    };
    dependence_.work += 2;
    const Word value = std::ranges::any_of(condition.reads, is_written) ? nothing : evaluator_.value(condition.term);
    return value != nothing && !condition.values.contains(value);
}

inline bool StubbornSets::stays_disabled(const FlatTransition& transition) {
    return !transition.tested.empty() && std::ranges::all_of(transition.commands, [&](CommandId id) {
        return std::ranges::any_of(transitions_.command(id).conditions,
                                   [&](const Condition& condition) { return stays_false(condition); });
    });
}

StubbornSets::Members StubbornSets::find(std::vector<TransitionId>& enabled, std::int64_t most_work) {
    if (++search_ == 1U << 31U) {
        std::ranges::fill(marks_, Mark{});
        std::ranges::fill(triggers_, 0);
        search_ = 1;
    }
    last_work_ = dependence_.work + most_work;

    // Those with the fewest conflicts come first and are released last, so they are the likeliest to be kept.
    constexpr std::size_t never = ~std::size_t{0};
    order_.clear();
    for (const TransitionId id : enabled) {
        assert(transitions_[id].is_possible && transitions_[id].has_top_priority);
        const bool is_candidate = !transitions_[id].is_visible && dependence_.work < last_work_;
        order_.emplace_back(is_candidate ? dependence_.conflicts(id).size() : never, id);
    }
    std::ranges::sort(order_);
    std::size_t count = 0;
    for (std::size_t index = 0; index < order_.size(); ++index) {
        enabled[index] = order_[index].second;
        count += order_[index].first != never && count < most_candidates ? 1 : 0;
    }
    dependence_.work += 4 * std::ssize(enabled);
    if (count == 0 || order_.front().first == 0) {
        return count == 0 ? 0 : 1;
    }
    candidates_ = std::span(enabled).first(count);
    for (std::size_t index = 0; index < count; ++index) {
        mark_of(enabled[index]).own = Members{1} << index;
        for (const TransitionId other : dependence_.conflicts(enabled[index])) {
            mark_of(other).blocked |= Members{1} << index;
        }
        dependence_.work += static_cast<std::int64_t>(order_[index].first / 2);
    }
    kept_ = ~Members{0} >> (64 - count);
    kept_for_good_ = 0;
    if (!release(std::span(enabled).subspan(count))) {
        return 0;
    }
    for (std::size_t index = count; index-- != 0 && !std::has_single_bit(kept_) && dependence_.work < last_work_;) {
        if ((kept_ >> index & 1U) != 0 && !release(candidates_.subspan(index, 1))) {
            kept_for_good_ |= Members{1} << index;
        }
    }
    return kept_;
}

inline void StubbornSets::reach(TransitionId id) {
    Mark& mark = mark_of(id);
    if (!mark.is_reached) {
        mark.is_reached = true;
        kept_ &= ~(mark.own | mark.blocked);
        reached_.push(id);
    }
}

bool StubbornSets::release(std::span<const TransitionId> ids) {
    const Members kept_before = kept_;
    reached_.shrink(0);
    caused_.shrink(0);
    std::ranges::for_each(ids, [&](TransitionId id) { reach(id); });
    const auto has_failed = [&] { return kept_ == 0 || (kept_for_good_ & ~kept_) != 0; };
    Members released = ~kept_before;
    std::int64_t work = 0;
    std::size_t next = 0;
    for (; next < reached_.size() && !has_failed() && dependence_.work + work < last_work_; ++next) {
        while (const Members lost = ~(kept_ | released)) {
            released |= lost & -lost;
            reach(candidates_[static_cast<std::size_t>(std::countr_zero(lost))]);
        }
        for (const TriggerId trigger : transitions_[reached_[next]].causes) {
            ++work;
            if (can_hold(trigger)) {
                continue;
            }
            ++triggers_[trigger];
            caused_.push(trigger);
            for (const TransitionId id : transitions_.waiting[trigger]) {
                ++work;
                const Mark& mark = mark_of(id);
                if (!mark.is_reached && mark.own == 0 &&
                    std::ranges::all_of(transitions_[id].needs, [&](TriggerId guard) { return can_hold(guard); }) &&
                    !stays_disabled(transitions_[id])) {
                    reach(id);
                }
            }
        }
    }
    dependence_.work += work + 2 * std::ssize(reached_);
    if (next == reached_.size() && !has_failed()) {
        assert((kept_ | released) == ~Members{0});
        return true;
    }
    std::ranges::for_each(reached_, [&](TransitionId id) { marks_[id].is_reached = false; });
    std::ranges::for_each(caused_, [&](TriggerId trigger) { --triggers_[trigger]; });
    kept_ = kept_before;
    return false;
}

}  // namespace graft::engine
