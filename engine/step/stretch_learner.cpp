#include "engine/step/stretch_learner.hpp"

#include <algorithm>
#include <boost/scope_exit.hpp>
#include <cassert>
#include <set>

namespace graft::engine {
namespace {

// A stretch of so many steps ends at the next landmark. Each branch in a loop doubles the number of its stretches.
constexpr std::uint32_t usual_steps_looking_ahead = 768;
constexpr std::uint32_t usual_plain_steps = 40;
// In matches and steps.
constexpr std::uint64_t most_work_for_stretch = 6000;
constexpr std::uint64_t most_work_for_attempt = 24;
constexpr std::size_t deepest_look_ahead = 4;

using Edit = WorkGraph::Edit;

bool is_edge_edit(const Edit& edit) {
    return edit.kind == Edit::Kind::edge_added || edit.kind == Edit::Kind::edge_removed;
}

/// Calls `visit` on each part of a node that the edit changes.
template <typename Visit>
void for_each_written_part(const Edit& edit, const Visit& visit) {
    if (edit.kind == Edit::Kind::bits_changed) {
        visit(Read{edit.node, 0, Read::Part::bits});
    } else if (is_edge_edit(edit)) {
        const auto label = static_cast<std::uint16_t>(label_of(edit.detail));
        visit(Read{edit.node, label, Read::Part::out});
        if (is_node(end_of(edit.detail))) {
            visit(Read{node_of(edit.detail), label, Read::Part::in});
        }
    }
}

/// The state in which a recipe ends has the control variables of its last step. If that can be the step that is chosen
/// here, the order of the steps shows in the state, however confluent they are.
bool may_end_with_last_choice(ControlState position) {
    const auto binds = [](const ControlStep::Frame& frame) {
        return std::ranges::any_of(frame.assignments, &ControlStep::Assignment::is_parameter);
    };
    if (std::ranges::none_of(position.location().steps,
                             [&](const ControlStep& step) { return std::ranges::any_of(step.frames, binds); })) {
        return false;
    }
    while (position.is_in_recipe() && position.location().status == Status::trial) {
        position.take_verdict(false);
    }
    return !position.is_in_recipe();
}

}  // namespace

StretchLearner::StretchLearner(Workspace& workspace, const LocalView& view)
    : workspace_(workspace),
      graph_(workspace.graph),
      run_(workspace, view),
      now_{ControlState(*workspace.program.automaton), ControlState(*workspace.program.automaton)},
      target_(now_.arrival),
      end_(now_) {}

const FirstScans& StretchLearner::scans_at(const ControlState& position) {
    const Address plan = position.location().plan;
    return scans_.try_emplace(plan, workspace_.program, plan).first->second;
}

template <typename Search>
void StretchLearner::run_until_unspoilt(const ControlState& start, std::uint64_t most_work, const Search& search) {
    for (unsigned repetition = 0; repetition == 0 || run_.is_spoilt(); ++repetition) {
        now_ = {start, start, 0, start.transience()};
        run_.begin(now_.position, repetition);
        BOOST_SCOPE_EXIT_ALL(&) {
            run_.end();
        };
        now_.arrival = now_.position;
        work_limit_ = work_ + most_work;
        depth_ = 0;
        stretch_ = {};
        assumptions_.clear();
        changes_.clear();
        search();
    }
}

void StretchLearner::learn(const ControlState& start, bool looks_ahead, std::span<const NodeId> woken) {
    looks_ahead_ = looks_ahead;
    woken_ = woken;
    run_until_unspoilt(start, most_work_for_stretch, [&] {
        touched_.clear();
        moved_.clear();
        ways_.clear();
        for (const Word word : start.stack()) {
            if (is_node(word) && ways_.try_emplace(node_of(word)).second) {
                moved_.push_back(node_of(word));
                touched_.push_back(node_of(word));
            }
        }
        std::ranges::copy_if(woken, std::back_inserter(touched_),
                             [&](NodeId node) { return ways_.try_emplace(node).second; });
        touched_mark_ = graph_.mark();
        next_touched_ = 0;
        landmark_ = 0;
        keep_end();

        if (go_on(0) == Verdict::failure) {
            stretch_.steps = now_.steps;
            stretch_.stuck_transience = now_.lowest_transience;
        } else {
            stretch_.steps = end_.steps;
            stretch_.has_verdicts = end_.has_verdicts;
            graph_.undo(end_mark_);
            // What kept a stretch from starting must not keep it from starting in other graphs.
            run_.facts.resize(stretch_.leads_on() ? end_facts_ : run_.facts.size());
            changes_ = net_changes();
        }
        stretch_.changes_graph |= graph_.mark() != run_.start();
    });
}

void StretchLearner::learn_attempt(const ControlState& position, NodeId candidate) {
    looks_ahead_ = true;
    run_until_unspoilt(position, most_work_for_attempt, [&] {
        const bool fails = attempt(&scans_at(position), candidate) == Verdict::failure && !stretch_.changes_graph;
        stretch_ = {.stuck_transience = fails ? position.transience() : 0};
    });
}

StretchLearner::Verdict StretchLearner::go_on(std::uint32_t transience) {
    for (ControlState& position = now_.position; position.is_in_recipe();) {
        now_.lowest_transience = std::min(now_.lowest_transience, position.transience());
        if (position.transience() <= transience) {
            return Verdict::success;
        }
        if (position.location().status != Status::trial) {
            return Verdict::failure;
        }
        const bool tries_touched_nodes = looks_ahead_ && transience == 0 && workspace_.may_reorder(position) &&
                                         !scans_at(position).ops.empty() && !may_end_with_last_choice(position);
        const Verdict verdict = tries_touched_nodes ? try_touched_nodes(scans_at(position)) : attempt(nullptr, nothing);
        if (verdict == Verdict::unknown) {
            break;
        }
        if (verdict == Verdict::failure) {
            position.take_verdict(false);
            now_.has_verdicts = true;
        }
        if (transience == 0 && (verdict == Verdict::success || tries_touched_nodes) && position.is_in_recipe() &&
            position.transience() <= now_.lowest_transience) {
            keep_end();
            if (is_long_enough()) {
                break;
            }
        }
    }
    return Verdict::unknown;
}

void StretchLearner::keep_end() {
    end_ = now_;
    end_mark_ = graph_.mark();
    end_facts_ = run_.facts.size();
}

/// A long loop is cut where it applies one particular rule. So its stretches start at few places, and come back.
bool StretchLearner::is_long_enough() {
    const std::uint32_t usual = looks_ahead_ ? usual_steps_looking_ahead : usual_plain_steps;
    if (now_.steps >= usual) {
        return stretch_.is_cut = last_rule_ == landmark_ || now_.steps >= 2 * usual;
    }
    landmark_ = now_.steps < usual / 4 ? 0 : std::max(landmark_, last_rule_);
    return false;
}

/// Only the attempt that succeeds is a fact. Which others were made before it is a matter of order.
StretchLearner::Verdict StretchLearner::try_touched_nodes(const FirstScans& scans) {
    find_touched_nodes();
    const auto first_fact = static_cast<std::ptrdiff_t>(run_.facts.size());
    std::vector<FailedAttempt> failed;
    bool is_open = false;
    for (std::size_t left = touched_.size(); left != 0; --left) {
        const NodeId node = touched_[next_touched_ = (next_touched_ + 1) % touched_.size()];
        if (!graph_.is_alive(node) || !scans.types.test(graph_.type(node))) {
            continue;
        }
        const std::size_t begin = run_.facts.size();
        const Verdict verdict = attempt(&scans, node);
        if (verdict == Verdict::success) {
            moved_.push_back(node);
            run_.facts.erase(run_.facts.begin() + first_fact, run_.facts.begin() + static_cast<std::ptrdiff_t>(begin));
            return verdict;
        }
        is_open |= verdict == Verdict::unknown;
        failed.push_back({node, begin, run_.facts.size()});
    }
    if (is_open || !may_assume()) {
        run_.facts.resize(static_cast<std::size_t>(first_fact));
        return Verdict::unknown;
    }
    assume_others_fail(failed);
    // Some of the position's rules may scan nothing.
    const std::size_t assumption = run_.facts.size() - 1;
    const Verdict verdict = attempt(&scans, nothing);
    if (verdict != Verdict::failure) {
        run_.facts.erase(run_.facts.begin() + first_fact,
                         run_.facts.begin() + static_cast<std::ptrdiff_t>(assumption) + 1);
    }
    return verdict;
}

/// If the verdict is no success, the graph and `now_` are as before.
StretchLearner::Verdict StretchLearner::attempt(const FirstScans* scans, Word candidate) {
    EventStack& events = workspace_.events;
    const EventStack::Mark mark = events.mark();
    const bool is_trusted = now_.position.confluence() == Confluence::trusted;
    const bool may_step =
        now_.position.location().ends_on_success && now_.position.transience() == now_.lowest_transience;
    Verdict verdict = Verdict::failure;
    // The first event mostly succeeds, so the others are looked for only when it has failed.
    for (const bool first_only : {true, false}) {
        if (first_only && !is_trusted) {
            continue;
        }
        workspace_.watchdog.tick();
        const Matcher::Wishes wishes{.first_only = first_only,
                                     .prefers_new_nodes = workspace_.may_reorder(now_.position)};
        const bool is_known = ++work_ < work_limit_ && !run_.is_spoilt() &&  //
                              run_.match(now_.position, wishes, scans, candidate);
        const std::size_t count = events.size() - mark.events;
        if (!is_known || (count != 0 && !may_step) || (count > 1 && !is_trusted)) {
            verdict = Verdict::unknown;
        }
        const bool is_tried_already = is_trusted && !first_only && count == 1;
        for (std::size_t index = 0; index < count && verdict == Verdict::failure && !is_tried_already; ++index) {
            verdict = try_event(events[mark.events + index]);
        }
        events.release(mark);
        if (verdict != Verdict::failure || count == 0) {
            break;
        }
    }
    return verdict;
}

StretchLearner::Verdict StretchLearner::try_event(Event event) {
    ++work_;
    const WorkGraph::Mark mark = graph_.mark();
    const std::uint32_t transience = now_.position.transience();
    const auto step = [&] {
        now_.arrival = now_.position = target_;
        now_.lowest_transience = target_.transience();
        now_.has_verdicts = false;
        ++now_.steps;
        last_rule_ = workspace_.events.rule_code(event).rule;
    };
    Verdict verdict = Verdict::unknown;
    if (run_.apply(event, now_.position, target_) && target_.is_in_recipe()) {
        if (target_.transience() <= transience) {
            step();
            return Verdict::success;
        }
        if (looks_ahead_ && depth_ < deepest_look_ahead) {
            Point before = now_;
            step();
            ++depth_;
            verdict = go_on(transience);
            --depth_;
            if (verdict == Verdict::success) {
                return verdict;
            }
            now_ = std::move(before);
        }
    }
    stretch_.changes_graph |= verdict == Verdict::failure && graph_.mark() != mark;
    graph_.undo(mark);
    return verdict;
}

void StretchLearner::find_touched_nodes() {
    const auto touch = [&](NodeId node, Read way) {
        if (node >= graph_.layout().permanent && ways_.try_emplace(node, way).second) {
            touched_.push_back(node);
        }
    };
    for (const Edit& edit : graph_.edits_since(std::exchange(touched_mark_, graph_.mark()))) {
        if (is_edge_edit(edit) && is_node(end_of(edit.detail))) {
            const auto label = static_cast<std::uint16_t>(label_of(edit.detail));
            touch(edit.node, {node_of(edit.detail), label, Read::Part::in});
            touch(node_of(edit.detail), {edit.node, label, Read::Part::out});
        } else {
            touch(edit.node, {});
        }
    }
}

/// An assumption costs an attempt with each node, once per state. That pays where the attempts are expensive.
bool StretchLearner::may_assume() const {
    const auto opens_block = [&](const ControlStep::Frame& frame) {
        return frame.site && workspace_.program.automaton->sites[*frame.site].transience != 0;
    };
    const auto varies = [&](Word word) { return is_node(word) || is_symbol(word) || graph_.values().is_local(word); };
    return std::ranges::none_of(now_.position.stack(), varies) &&
           std::ranges::any_of(now_.position.location().steps,
                               [&](const ControlStep& step) { return std::ranges::any_of(step.frames, opens_block); });
}

/// An attempt that has read nothing that the stretch changed is left to the assumption, and is no fact.
void StretchLearner::assume_others_fail(std::span<const FailedAttempt> failed) {
    Assumption assumption{now_.position.summary(), {now_.position.stack().begin(), now_.position.stack().end()}};
    for (const Edit& edit : net_changes()) {
        if (edit.kind == Edit::Kind::node_removed) {
            assumption.removed.push_back(edit.node);
        }
        for_each_written_part(edit, [&](Read part) {
            const bool is_followed = part.part != Read::Part::in || part.node >= graph_.layout().permanent ||
                                     graph_.layout().labels[part.label].followed_backwards;
            if (!run_.is_created(part.node) && is_followed) {
                assumption.written.push_back(part);
            }
        });
    }
    std::ranges::sort(assumption.written);
    assumption.written.erase(std::unique(assumption.written.begin(), assumption.written.end()),
                             assumption.written.end());

    std::vector<SymbolicRun::Fact>& facts = run_.facts;
    const auto is_changed = [&](const SymbolicRun::Fact& fact) {
        return fact.kind == SymbolicRun::Fact::Kind::read &&
               (fact.read.part > Read::Part::bits || std::ranges::binary_search(assumption.written, fact.read));
    };
    const auto has_moved = [&](NodeId node) { return std::ranges::count(moved_, node) != 0; };
    assumption.tried.assign(woken_.begin(), woken_.end());
    for (auto attempt = failed.rbegin(); attempt != failed.rend(); ++attempt) {
        const auto begin = facts.begin() + static_cast<std::ptrdiff_t>(attempt->facts_begin);
        const auto end = facts.begin() + static_cast<std::ptrdiff_t>(attempt->facts_end);
        if (run_.is_created(attempt->node) || std::ranges::count(woken_, attempt->node) != 0) {
            continue;
        }
        if (std::any_of(begin, end, is_changed) || has_moved(attempt->node)) {
            assumption.tried.push_back(attempt->node);
        } else {
            facts.erase(begin, end);
        }
    }
    facts.push_back(
        {.kind = SymbolicRun::Fact::Kind::assumption, .index = static_cast<std::uint32_t>(assumptions_.size())});
    assumptions_.push_back(std::move(assumption));
}

std::vector<Edit> StretchLearner::net_changes() const {
    const auto is_left = [&](Word word) { return !is_node(word) || graph_.is_alive(node_of(word)); };
    std::vector<Edit> changes;
    std::vector<Edit> edges;
    std::set<NodeId> with_new_bits;
    for (const Edit& edit : graph_.edits_since(run_.start())) {
        if (edit.kind == Edit::Kind::bits_changed && is_left(edit.node)) {
            with_new_bits.insert(edit.node);
        } else if (edit.kind == Edit::Kind::node_added && is_left(edit.node)) {
            changes.push_back({edit.kind, edit.node, graph_.type(edit.node)});
        } else if (edit.kind == Edit::Kind::node_removed && !run_.is_created(edit.node)) {
            changes.push_back(edit);
        } else if (is_edge_edit(edit) && is_left(edit.node) && is_left(end_of(edit.detail))) {
            edges.push_back(edit);
        }
    }
    // The edits of one edge alternate, so an even number of them cancel out.
    const auto edge_of = [](const Edit& edit) { return std::pair(edit.node, edit.detail); };
    std::ranges::stable_sort(edges, {}, edge_of);
    const auto first_edge = std::ssize(changes);
    for (std::size_t index = 0; index < edges.size(); ++index) {
        if (index + 1 < edges.size() && edge_of(edges[index]) == edge_of(edges[index + 1])) {
            ++index;
        } else {
            changes.push_back(edges[index]);
        }
    }
    // A symbol that is removed and one that is added may have the same value.
    std::stable_partition(changes.begin() + first_edge, changes.end(),
                          [](const Edit& edit) { return edit.kind == Edit::Kind::edge_removed; });
    for (const NodeId node : with_new_bits) {
        changes.push_back({Edit::Kind::bits_changed, node, graph_.bits(node)});
    }
    return changes;
}

}  // namespace graft::engine
