#include "engine/step/transaction_search.hpp"

#include <cassert>

#include "engine/canon/small_sort.hpp"
#include "engine/step/byte_arena.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t first_block_bytes = 1U << 15U;
/// A run without choices needs keys only to notice a cycle. It gets its first after this many steps, and the later ones
/// so far apart that they cost about as much as the steps between them.
constexpr std::uint64_t unkeyed_steps = 1024;
constexpr std::uint64_t fewest_steps_between_keys = 16;
/// Remembered stretches put keys far apart, and a circle may then be noticed only after the limit on steps. So a search
/// that reaches the limit is repeated, and then goes step by step after this many.
constexpr std::uint64_t most_steps_in_stretches = 200'000;

/// All orders of a confluent procedure are followed while its states have at most this many alternatives together,
constexpr std::uint64_t most_confluent_choices = 4096;
/// and each at most this many: with n independent steps there are 2^n states.
constexpr std::size_t widest_confluent_choice = 10;
/// The first order is the matcher's, the second is the reverse, and the others are random.
constexpr unsigned sampled_orders = 16;
/// Long runs get fewer orders, since each step of theirs finds all matches.
constexpr std::uint64_t most_sampled_choices = 1'000'000;

std::uint64_t steps_between_keys(const WorkGraph& graph) {
    std::size_t nodes = graph.layout().changing_nodes.size();
    for (TypeId type = 0; type < graph.layout().type_count; ++type) {
        nodes += graph.nodes_of(type).size();
    }
    return fewest_steps_between_keys + (nodes - graph.layout().permanent) / 4;
}

/// Ends that are isomorphic then differ all the same, if their results are different nodes.
bool has_recipe_results(const Grammar& grammar) {
    return std::ranges::any_of(grammar.procedures, [](const Procedure& procedure) {
        return procedure.kind == Procedure::Kind::recipe &&
               std::ranges::count(procedure.parameters, Direction::out, &Parameter::direction) != 0;
    });
}

}  // namespace

TransactionSearch::TransactionSearch(Workspace& workspace, RecipeMemo* memo)
    : workspace_(workspace),
      // Whether a state has too many orders must not depend on what other threads have remembered.
      memo_(workspace.program.checks_confluence ? nullptr : memo),
      stretches_(workspace),
      uses_orbits_(workspace.program.optimisations.match_orbits && !has_recipe_results(workspace.program.grammar)),
      control_(*workspace.program.automaton),
      other_(control_),
      first_block_(first_block_bytes),
      arena_(first_block_.data(), first_block_.size()) {}

TransactionSearch::Outcome TransactionSearch::run(const ControlState& control, bool in_recipe, const Mode& mode) {
    mode_ = mode;
    sample_.reset();
    routes_.clear();
    arena_.release();
    has_changed_graph_ = has_stayed_ = false;
    const WorkGraph::Mark graph_mark = workspace_.graph.mark();
    const EventStack::Mark event_mark = workspace_.events.mark();
    std::optional<Outcome> complete;
    has_late_stretch_ = is_repeated_ = false;
    try {
        complete = search(control, in_recipe);
    } catch (const Stopped& stop) {
        if (stop.reason != StopReason::recipe_steps || !has_late_stretch_) {
            throw;
        }
        workspace_.events.release(event_mark);
        workspace_.graph.undo(graph_mark);
        is_repeated_ = true;
        complete = search(control, in_recipe);
    }
    Outcome outcome = complete ? *complete : compare_sample_of_orders(control, in_recipe);
    outcome.has_changed_graph = has_changed_graph_;
    return outcome;
}

std::optional<TransactionSearch::Outcome> TransactionSearch::search(const ControlState& control, bool in_recipe) {
    stacks_.clear();
    ends_.clear();
    moves_.clear();
    unsettled_.clear();
    if (!known_.empty()) {
        known_.clear();
    }
    confluent_choices_ = 0;
    control_ = control;
    const WorkGraph::Mark graph_mark = workspace_.graph.mark();
    const Stretch stretch = take_stretch(control_, 0);
    if (stretch.stuck_transience != 0) {
        return Outcome{.lowest_transience = stretch.stuck_transience};
    }
    path_.assign(1, {.graph_mark = graph_mark, .steps = stretch.steps, .steps_at_next_key = unkeyed_steps});
    arrive(path_.back(), in_recipe, stretch);
    while (sample_ || confluent_choices_ <= most_confluent_choices) {
        if (advance(path_.back())) {
            continue;
        }
        finish(path_.back());
        if (path_.size() == 1) {
            keep_distinct_ends(0);
            return path_.back().outcome;
        }
        resume(path_[path_.size() - 2], path_.back());
        path_.pop_back();
    }
    workspace_.events.release(path_.front().event_mark);
    workspace_.graph.undo(path_.front().graph_mark);
    return {};
}

TransactionSearch::Outcome TransactionSearch::compare_sample_of_orders(const ControlState& control, bool in_recipe) {
    Outcome outcome;
    std::vector<End> all_ends;
    std::uint64_t choices = 0;
    for (unsigned order = 0; order < sampled_orders && choices < most_sampled_choices; ++order) {
        sample_ = order;
        random_.seed(order + 1);
        const Outcome sampled = search(control, in_recipe).value();
        choices += confluent_choices_;
        const std::size_t own_ends = ends_.size();
        ends_.insert(ends_.end(), all_ends.begin(), all_ends.end());
        keep_distinct_ends(0);
        outcome.depends_on_order |= order != 0 && (ends_.size() != own_ends || ends_.size() != all_ends.size());
        outcome.lowest_transience = std::min(outcome.lowest_transience, sampled.lowest_transience);
        outcome.is_cyclic |= sampled.is_cyclic;
        outcome.diverges |= sampled.diverges;
        all_ends = ends_;
    }
    return outcome;
}

void TransactionSearch::shuffle_events(std::size_t first) {
    const std::span<Event> events = workspace_.events.from(first);
    if (sample_ == 1) {
        std::ranges::reverse(events);
    } else {
        std::ranges::shuffle(events, random_);
    }
}

TransactionSearch::Saved TransactionSearch::save(const ControlState& control) {
    const std::size_t begin = stacks_.size();
    stacks_.insert(stacks_.end(), control.stack().begin(), control.stack().end());
    return {control.summary(), begin, stacks_.size()};
}

void TransactionSearch::restore(const Saved& saved, ControlState& control) const {
    control.restore(saved.summary, {stacks_.data() + saved.begin, stacks_.data() + saved.end});
}

inline Stretch TransactionSearch::take_stretch(ControlState& control, std::uint64_t steps) {
    if (mode_.with_routes || (is_repeated_ && steps > most_steps_in_stretches)) {
        return {};
    }
    const Stretch stretch = stretches_.take(control);
    has_changed_graph_ |= stretch.changes_graph;
    has_late_stretch_ |= stretch.steps != 0 && steps > most_steps_in_stretches;
    return stretch;
}

void TransactionSearch::arrive(Visit& visit, bool in_recipe, const Stretch& stretch) {
    workspace_.watchdog.tick();
    if (++visit.steps > workspace_.watchdog.limits().max_recipe_steps) {
        throw Stopped(StopReason::recipe_steps);
    }
    visit.event_mark = workspace_.events.mark();
    visit.next_event = visit.event_mark.events;
    visit.moves = moves_.size();
    visit.arrival = save(control_);
    visit.arrived_in_recipe = in_recipe;
    visit.has_stepped = visit.is_attempting = false;
    if (stretch.has_verdicts) {
        control_ = stretches_.after_verdicts();
        visit.outcome.lowest_transience = control_.transience();
    }
    if (control_.transience() != 0 && workspace_.is_removed(control_.transience())) {
        visit.is_recalled = true;
    } else if (visit.steps >= visit.steps_at_next_key && (control_.is_in_recipe() || !in_recipe)) {
        visit.steps_at_next_key = visit.steps + steps_between_keys(workspace_.graph);
        recall(visit);
    }
}

bool TransactionSearch::advance(Visit& visit) {
    const bool knows_enough =
        visit.finishes_after_leaving || (visit.outcome.lowest_transience == 0 && mode_.first_end_only);
    if (visit.is_recalled || knows_enough) {
        return false;
    }
    if (!visit.is_attempting) {
        return begin_attempt(visit);
    }
    if (!(visit.has_succeeded && follows_one_order())) {
        if (visit.next_event < workspace_.events.size()) {
            descend(visit);
            return true;
        }
        if (visit.has_first_event_only) {
            return find_remaining_events(visit);
        }
    }
    visit.has_stepped |= visit.has_succeeded;
    control_.take_verdict(visit.has_succeeded);
    visit.is_attempting = false;
    return true;
}

bool TransactionSearch::begin_attempt(Visit& visit) {
    const std::uint32_t transience = control_.transience();
    if (transience == 0 && workspace_.is_removed(0)) {
        return false;
    }
    visit.outcome.lowest_transience = std::min(visit.outcome.lowest_transience, transience);
    if (!visit.has_left_recipe && !control_.is_in_recipe()) {
        visit.has_left_recipe = true;
        if (const std::span<const Word> results = control_.recipe_results();
            visit.arrived_in_recipe && !results.empty()) {
            Word* const copy = std::pmr::polymorphic_allocator<Word>(&arena_).allocate(results.size());
            visit.results = {copy, std::ranges::copy(results, copy).out};
        }
    }
    visit.finishes_after_leaving |= transience == 0;
    if (transience == 0 || control_.location().status != Status::trial) {
        return false;
    }

    const bool one_will_do = follows_one_order() || mode_.first_end_only;
    const bool is_checked = control_.confluence() == Confluence::checked && !mode_.first_end_only;
    const bool is_shuffled = is_checked && sample_.value_or(0) != 0;
    workspace_.events.release(visit.event_mark);
    workspace_.match(control_, {.first_only = one_will_do && !is_shuffled,
                                .with_variables = mode_.with_routes,
                                .resumes_scans = mode_.first_end_only,
                                .prefers_new_nodes = workspace_.may_reorder(control_)});
    const std::size_t events = workspace_.events.size() - visit.event_mark.events;
    visit.next_event = visit.event_mark.events;
    visit.is_attempting = true;
    visit.has_succeeded = false;
    visit.has_first_event_only = one_will_do && !is_shuffled && events != 0;
    if (is_checked && events > 1) {
        confluent_choices_ += sample_ || events <= widest_confluent_choice ? events : most_confluent_choices + 1;
    }
    if (is_shuffled) {
        shuffle_events(visit.next_event);
        return true;
    }
    if (events + (visit.has_stepped && !one_will_do ? 1 : 0) >= 2 && recall(visit)) {
        return false;
    }
    if (events >= MatchOrbits::fewest_events && uses_orbits_ && !is_checked && !mode_.with_routes && !mode_.may_stay &&
        workspace_.canoniser.has_met_symmetry()) {
        orbits_.keep_one_of_each(workspace_, control_, visit.next_event);
    }
    return true;
}

/// The one event that was looked for has failed.
bool TransactionSearch::find_remaining_events(Visit& visit) {
    visit.has_first_event_only = false;
    workspace_.match(control_, {.with_variables = mode_.with_routes});
    return follows_one_order() || workspace_.events.size() - visit.next_event < 2 || !recall(visit);
}

void TransactionSearch::descend(Visit& visit) {
    EventStack& events = workspace_.events;
    const Event event = events[visit.next_event++];
    const Event& first = events[visit.event_mark.events];
    if (visit.next_event - 1 != visit.event_mark.events && event.call == first.call &&
        std::ranges::equal(events.records(event), events.records(first))) {
        return;  // Found a second time by `find_remaining_events`.
    }
    const Location& location = control_.location();
    const bool in_recipe = control_.is_in_recipe() || location.steps[event.call].enters_recipe();
    const WorkGraph::Mark graph_mark = workspace_.graph.mark();
    const std::size_t first_move = moves_.size();
    if (mode_.with_routes) {
        moves_.emplace_back(events, event).first_created = workspace_.graph.node_bound();
    }
    workspace_.apply(event, control_, other_);
    visit.has_stepped |= !follows_one_order();
    has_changed_graph_ |= workspace_.graph.mark() != graph_mark;

    // As in a tail call: if this state has nothing left to try, the next one replaces it on the path.
    const bool is_last_event =
        follows_one_order() || (visit.next_event == events.size() && !visit.has_first_event_only);
    const bool is_sure = other_.transience() <= control_.transience() && !workspace_.can_remove;
    const Stretch stretch = take_stretch(other_, visit.steps);
    if (stretch.stuck_transience != 0) {
        visit.has_succeeded |= stretch.stuck_transience <= control_.transience();
        visit.outcome.lowest_transience = std::min(visit.outcome.lowest_transience, stretch.stuck_transience);
        workspace_.graph.undo(graph_mark);
        return;
    }
    if (is_last_event && is_sure && location.ends_on_success && control_.is_in_recipe() && !visit.is_keyed &&
        !visit.outcome.is_cyclic && visit.outcome.lowest_transience >= control_.transience()) {
        events.release(visit.event_mark);
        stacks_.resize(visit.arrival.begin);
        visit.outcome.lowest_transience = never;
        visit.steps += stretch.steps;
        std::swap(control_, other_);
        arrive(visit, in_recipe, stretch);
        return;
    }
    visit.is_on_last_step = is_last_event && location.ends_on_success;
    visit.current = save(control_);
    std::swap(control_, other_);
    path_.push_back({.graph_mark = graph_mark,
                     .first_end = ends_.size(),
                     .first_move = first_move,
                     .steps = visit.steps + stretch.steps,
                     .steps_at_next_key = visit.steps_at_next_key});
    arrive(path_.back(), in_recipe, stretch);
}

void TransactionSearch::finish(Visit& visit) {
    // A state outside recipes is an end only if a recipe led to it. So it is added after `remember`, which must not
    // keep it.
    const bool is_inner = visit.arrival.summary.recipes != 0;
    const bool is_end = visit.arrived_in_recipe && visit.has_left_recipe &&
                        (is_inner ? visit.finishes_after_leaving : visit.outcome.lowest_transience == 0);
    has_stayed_ = has_stayed_ || (is_end && mode_.may_stay && can_stay_at(visit));
    if (is_end && is_inner && !visit.is_recalled) {
        add_own_end(visit);
    }
    if (visit.is_keyed && !visit.is_recalled) {
        settle_cycles(visit);
        remember(visit);
    }
    if (is_end && !is_inner) {
        add_own_end(visit);
    }
    workspace_.events.release(visit.event_mark);
    if (!has_stayed_) {
        workspace_.graph.undo(visit.graph_mark);
        moves_.erase(moves_.begin() + static_cast<std::ptrdiff_t>(visit.first_move), moves_.end());
    }
    workspace_.clock.lap(&PhaseTimes::apply);
}

/// The search must not need the graph again on its way back.
bool TransactionSearch::can_stay_at(const Visit& end) const {
    assert(memo_ == nullptr);  // It would keep the end, which has no key.
    const auto is_done = [&](const Visit& earlier) {
        return !earlier.has_left_recipe && (mode_.first_end_only || earlier.is_on_last_step);
    };
    return !sample_ && confluent_choices_ == 0 && ends_.empty() && !end.is_recalled &&
           end.outcome.lowest_transience == 0 && std::all_of(path_.begin(), path_.end() - 1, is_done);
}

void TransactionSearch::resume(Visit& parent, const Visit& child) {
    restore(parent.current, control_);
    stacks_.resize(parent.current.begin);
    if (!control_.is_in_recipe()) {  // Those are the ends of a later recipe.
        ends_.resize(child.first_end);
        parent.finishes_after_leaving |= child.outcome.lowest_transience == 0;
    }
    parent.lowest_number = std::min(parent.lowest_number, child.lowest_number);
    parent.has_succeeded |= child.outcome.lowest_transience <= control_.transience();
    parent.outcome.lowest_transience = std::min(parent.outcome.lowest_transience, child.outcome.lowest_transience);
    parent.outcome.is_cyclic |= child.outcome.is_cyclic;
    parent.outcome.diverges |= child.outcome.diverges && control_.is_in_recipe();
}

bool TransactionSearch::recall(Visit& visit) {
    if (visit.is_keyed) {
        return false;
    }
    visit.is_keyed = true;
    restore(visit.arrival, other_);
    const std::string_view key = workspace_.key(other_);
    const RecipeMemo::Entry* const shared = memo_ != nullptr && !mode_.with_routes ? memo_->find(key) : nullptr;
    const auto known = shared != nullptr ? known_.end() : known_.find(key);
    workspace_.clock.lap(&PhaseTimes::store);
    if (shared == nullptr && known == known_.end()) {
        visit.key = copy_into(arena_, key);
        unsettled_.push_back(visit.key);
        visit.number = static_cast<std::uint32_t>(unsettled_.size());
        known_[visit.key] = {.number = visit.number, .place_on_path = path_.size() - 1};
        return false;
    }

    // The search of that state may not be over, but its run has at most as many blocks open as it had on arrival.
    std::uint32_t lowest = other_.transience();
    if (shared != nullptr) {
        lowest = shared->lowest_transience;
        has_changed_graph_ |= shared->has_changed_graph;
        for (const std::string_view end : shared->ends) {
            ends_.push_back({end});
        }
    } else {
        lowest = std::min(lowest, known->second.outcome.lowest_transience);
        if (const std::optional<std::size_t> place = known->second.place_on_path) {
            lowest = std::min(lowest, path_[*place].outcome.lowest_transience);
        }
        if (known->second.number != 0) {
            visit.lowest_number = std::min(visit.lowest_number, known->second.number);
        }
        visit.outcome.is_cyclic |= known->second.outcome.is_cyclic;
        visit.outcome.diverges |= known->second.outcome.diverges && other_.is_in_recipe();
        ends_.insert(ends_.end(), known->second.ends.begin(), known->second.ends.end());
    }
    visit.outcome.lowest_transience = std::min(visit.outcome.lowest_transience, lowest);
    visit.is_recalled = true;
    return true;
}

void TransactionSearch::settle_cycles(Visit& visit) {
    if (visit.lowest_number < visit.number) {
        return;
    }
    for (; unsettled_.size() > visit.number; unsettled_.pop_back()) {
        known_.erase(unsettled_.back());
    }
    unsettled_.pop_back();
    visit.number = 0;
    visit.lowest_number = never;
}

void TransactionSearch::remember(Visit& visit) {
    keep_distinct_ends(visit.first_end);
    const std::span<const End> ends = std::span(ends_).subspan(visit.first_end);
    // The outcome of a state on a cycle depends on where the cycle was entered, and results name this thread's words.
    // An arithmetic failure must be met again from each state that leads to it.
    if (memo_ != nullptr && !mode_.with_routes && !mode_.restart && !visit.outcome.is_cyclic &&
        !workspace_.matcher.failure && std::ranges::all_of(ends, [](const End& end) { return end.results.empty(); })) {
        keys_.clear();
        std::ranges::transform(ends, std::back_inserter(keys_), &End::key);
        if (memo_->add(visit.key, {visit.outcome.lowest_transience, keys_, has_changed_graph_})) {
            known_.erase(visit.key);
            workspace_.clock.lap(&PhaseTimes::store);
            return;
        }
    }
    known_[visit.key] = {visit.outcome, {ends.begin(), ends.end()}, visit.number};
}

void TransactionSearch::add_own_end(const Visit& visit) {
    mode_.restart ? other_.reset(*mode_.restart) : restore(visit.arrival, other_);
    End end{.results = visit.results};
    if (has_stayed_) {
        moves_.erase(moves_.begin() + static_cast<std::ptrdiff_t>(visit.moves), moves_.end());
        end.route = &routes_.emplace_back(Route{std::move(moves_), other_});
        ends_.push_back(end);
        return;
    }
    if (!mode_.first_end_only) {
        end.key = copy_into(arena_, workspace_.key(other_));
    }
    if (mode_.with_routes) {
        end.route = &routes_.emplace_back(
            Route{{moves_.begin(), moves_.begin() + static_cast<std::ptrdiff_t>(visit.moves)}, other_});
    }
    ends_.push_back(end);
}

void TransactionSearch::keep_distinct_ends(std::size_t first) {
    const auto begin = ends_.begin() + static_cast<std::ptrdiff_t>(first);
    small_sort(ends_.data() + first, ends_.data() + ends_.size(), [](const End& left, const End& right) {
        const auto order = left.key <=> right.key;
        return order != 0 ? order < 0 : std::ranges::lexicographical_compare(left.results, right.results);
    });
    const auto are_same = [](const End& left, const End& right) {
        return left.key == right.key && std::ranges::equal(left.results, right.results);
    };
    ends_.erase(std::unique(begin, ends_.end(), are_same), ends_.end());
}

}  // namespace graft::engine
