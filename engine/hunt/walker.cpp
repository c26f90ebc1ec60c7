#include "engine/hunt/walker.hpp"

#include <algorithm>
#include <numeric>

namespace graft::engine {
namespace {

constexpr std::size_t most_edges_read = 24;

/// The node that the rule names with `by`, or else the first parameter if that is a node.
Word process_of(const Rule& rule, std::span<const Word> variables) {
    if (rule.owner) {
        return variables[*rule.owner];
    }
    const Word first = rule.parameters.empty() ? nothing : variables[rule.parameters.front().variable];
    return is_node(first) && rule.variables[rule.parameters.front().variable].kind == Variable::Kind::node ? first
                                                                                                           : nothing;
}

/// A hash of the permanent nodes that a created node refers to, directly or through another created one. For a process,
/// those say where it is in its program.
std::uint64_t permanent_neighbours(const Workspace& workspace, NodeId node, bool goes_on = true) {
    std::uint64_t sum = 0;
    std::size_t read = 0;
    workspace.graph.any_edge(node, false, [&](Word edge) {
        const Word end = end_of(edge);
        if (is_node(end) && end < workspace.program.layout.permanent) {
            sum += scatter(edge);
        } else if (is_node(end) && end < workspace.graph.node_bound() && end != node && goes_on) {
            sum += permanent_neighbours(workspace, static_cast<NodeId>(end), false) * (2 * label_of(edge) + 1);
        }
        return ++read == most_edges_read;
    });
    return sum;
}

StepIdentity identify(const Workspace& workspace, const Event& event) {
    const ActionId rule = workspace.events.rule_code(event).rule;
    const std::span<const Word> variables = workspace.events.variables(event);
    const Rule& declared = workspace.program.grammar.rules[rule];
    StepIdentity identity{rule, process_of(declared, variables), scatter(rule + 1)};
    identity.nodes = identity.site;
    for (std::size_t index = 0; index < variables.size(); ++index) {
        const Word word = variables[index];
        if (declared.variables[index].kind == Variable::Kind::node && is_node(word)) {
            identity.nodes = scatter(identity.nodes + word);
            if (word < workspace.program.layout.permanent && word != identity.owner) {
                identity.site = scatter(identity.site + word);
            }
        }
    }
    if (identity.owner >= workspace.program.layout.permanent && identity.owner < workspace.graph.node_bound()) {
        identity.site += permanent_neighbours(workspace, static_cast<NodeId>(identity.owner));
    }
    return identity;
}

}  // namespace

Walker::Walker(const Program& program, const Watchdog& watchdog)
    : stepper_(program, watchdog, nullptr),
      can_steps_fail_(stepper_.workspace().can_remove || !program.automaton->sites.empty() ||
                      std::ranges::any_of(program.automaton->locations, &Location::transience)),
      target_(stepper_.control()) {}

bool Walker::restart(const Choice& choice) {
    process_numbers_.clear();
    begin_step(nullptr, &choice, std::nullopt);
    stepper_.find_initial_states(*this, {.with_details = true, .with_routes = true});
    return end_step().has_value();
}

std::optional<Walker::Taken> Walker::take_first(const Priority& priority) {
    begin_step(&priority, nullptr, 0);
    return step({.with_keys = false, .first_only = true});
}

std::optional<Walker::Taken> Walker::take(const Priority& priority, const Choice& choice,
                                          std::optional<std::uint32_t> likely_event) {
    begin_step(&priority, &choice, std::nullopt);
    likely_event_ = likely_event;
    return step({});
}

std::optional<Walker::Taken> Walker::take_result(const Priority& priority, std::size_t ordinal) {
    begin_step(&priority, nullptr, ordinal);
    return step({.with_keys = false});
}

std::optional<Walker::Taken> Walker::take_again(const std::optional<Taken>& earlier) {
    const Priority likeness = [&](const StepIdentity& step) -> std::uint64_t {
        if (!earlier || step.site != earlier->identity.site || step.owner != earlier->identity.owner) {
            return 0;
        }
        return step.nodes == earlier->identity.nodes ? 2 : 1;
    };
    return take_result(likeness, earlier ? earlier->ordinal : 0);
}

void Walker::begin_step(const Priority* priority, const Choice* choice, std::optional<std::size_t> ordinal) {
    priority_ = priority;
    choice_ = choice;
    wanted_ordinal_ = ordinal;
    likely_event_.reset();
    current_event_.reset();
    candidates_.clear();
    taken_.reset();
    lacks_route_ = is_declined_ = false;
}

std::optional<Walker::Taken> Walker::step(Stepper::Mode mode) {
    mode.with_details = mode.may_stay = true;
    mode.chooser = this;
    stepper_.expand(*this, mode);
    if (std::exchange(lacks_route_, false)) {
        likely_event_ = current_.event;
        mode.with_routes = true;
        stepper_.expand(*this, mode);
    }
    if (is_declined_) {
        stepper_.workspace().graph.undo(0);
    }
    return end_step();
}

std::optional<Walker::Taken> Walker::end_step() {
    if (taken_) {
        for (const SavedEvent& move : moves_) {
            stepper_.workspace().rewriter.apply(*move.rule, move.records);
        }
        stepper_.control() = target_;
    }
    return taken_;
}

Word Walker::process_number(Word node) {
    const NodeId permanent = stepper_.workspace().program.layout.permanent;
    if (node == nothing || node < permanent) {
        return node;
    }
    return process_numbers_.try_emplace(node, permanent + process_numbers_.size()).first->second;
}

std::span<const std::uint32_t> Walker::choose(Workspace& workspace, std::size_t first) {
    // The type graph has been tested. The log will hold just this step's edits, which is all that the next test needs.
    workspace.graph.commit();
    candidates_.clear();
    for (std::size_t index = first; index < workspace.events.size(); ++index) {
        const Event& event = workspace.events[index];
        StepIdentity identity = identify(workspace, event);
        identity.owner = process_number(identity.owner);
        candidates_.push_back({event.begin, identity, (*priority_)(identity)});
    }
    work_ += candidates_.size();
    order_.resize(candidates_.size());
    std::iota(order_.begin(), order_.end(), 0);
    const auto rank_of = [&](std::uint32_t index) {
        return std::tuple(index == likely_event_, candidates_[index].priority, ~index);
    };
    if (can_steps_fail_ || choice_ != nullptr) {
        std::ranges::sort(order_, std::greater(), rank_of);
    } else if (!order_.empty()) {
        std::iter_swap(order_.begin(), std::ranges::max_element(order_, {}, rank_of));
    }
    current_event_.reset();
    return order_;
}

bool Walker::accept(const Successor& successor) {
    if (successor.is_loop) {
        return true;
    }
    const Event* const event = successor.first_event;
    if (event != nullptr && current_event_ == event->begin) {
        ++current_.ordinal;
    } else {
        current_event_ = event != nullptr ? event->begin : 0;
        // By now the graph is the successor's, so the step's identity cannot be worked out again.
        const auto candidate = std::ranges::find(candidates_, *current_event_, &Candidate::event);
        const bool is_known = event != nullptr && !successor.is_condition && candidate != candidates_.end();
        current_ = {is_known ? candidate->identity : StepIdentity{}, 0, successor.action,
                    static_cast<std::uint32_t>(candidate - candidates_.begin())};
        // A step that is not wanted is tried all the same, since the control program must know if one succeeds.
        if (wanted_ordinal_ && is_known && candidate->priority == 0) {
            is_declined_ = true;
            return false;
        }
    }
    const bool is_chosen = wanted_ordinal_
                               ? current_.ordinal == std::min<std::size_t>(*wanted_ordinal_, successor.results - 1)
                               : (*choice_)(successor.key);
    if (!is_chosen) {
        return true;
    }
    lacks_route_ = successor.control == nullptr;
    if (!lacks_route_) {
        taken_ = current_;
        target_ = *successor.control;
        moves_.clear();
        if (event != nullptr && !successor.is_in_graph) {
            moves_.emplace_back(stepper_.workspace().events, *event);
        }
        if (const Route* rest = successor.rest_of_recipe; rest != nullptr && !successor.is_in_graph) {
            moves_.insert(moves_.end(), rest->moves.begin(), rest->moves.end());
        }
    }
    return false;
}

}  // namespace graft::engine
