#include "engine/step/stretch_memo.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

namespace graft::engine {
namespace {

/// With more than this, the memo starts afresh. It then has about 20 MB.
constexpr std::size_t most_memo_items = 400'000;
/// A deep recursion would make each look-up slow, and its stack seldom comes back.
constexpr std::size_t deepest_remembered_stack = 64;
constexpr std::int32_t most_credit = 1 << 20;
constexpr std::int32_t look_ups_in_a_pause = 2'000'000;

/// A read is taken for a counter's if it has had this many different values, and each only a few times.
constexpr std::uint32_t fewest_counter_values = 16;
constexpr std::uint32_t most_visits_per_counter_value = 6;

TypeSet mobile_types_of(const Program& program) {
    TypeSet types(program.layout.type_count);
    for (const TypeId type : program.format->mobile_types) {
        types.set(type);
    }
    return types;
}

std::size_t table_hash(std::uint32_t question, Word digest) {
    return scatter(digest + question * 0x9e3779b97f4a7c15U) >> 32U;
}

}  // namespace

StretchMemo::StretchMemo(Workspace& workspace)
    : workspace_(workspace),
      graph_(workspace.graph),
      // Removals look at the whole graph after each step, and a check of confluence counts the states that get a key.
      is_enabled_(workspace.program.optimisations.stretch_memo && !workspace.program.layout.is_flat &&
                  !workspace.program.footprint.merges && !workspace.can_remove && !workspace.program.checks_confluence),
      credits_(workspace.program.automaton->locations.size(), trial_credit),
      dead_ends_(is_enabled_ && !workspace.program.automaton->sites.empty() ? 1024 : 1),
      view_(graph_, workspace.program.constants),
      log_(workspace.program.layout, mobile_types_of(workspace.program)),
      control_(*workspace.program.automaton),
      position_(control_),
      target_(control_) {
    clear();
}

void StretchMemo::clear() {
    tree_.assign(1, {.kind = TreeNode::Kind::question});
    table_.assign(64, 0);
    leaves_.clear();
    words_.clear();
    changes_.clear();
    view_.clear_values();
    questions_ = 1;
}

StretchMemo::Stretch StretchMemo::take(ControlState& control, std::int32_t& credit) {
    if (control.stack().size() > deepest_remembered_stack) {
        return {};
    }
    excluded_read_.reset();
    TreeId found = descend(control);
    const bool is_new = tree_[found].kind == TreeNode::Kind::vacant;
    if (is_new) {
        found = learn(found, control);
    }
    const Leaf& leaf = leaves_[tree_[found].own];
    const Stretch stretch = leaf.stretch;
    if (stretch.steps != 0 && stretch.stuck_transience == 0) {
        replay(leaf, control);
    }

    has_read_outside_view_ |= is_new;
    const auto steps = static_cast<std::int32_t>(stretch.steps);
    credit += is_new ? -8 - 2 * steps : (steps == 0 && stretch.stuck_transience == 0 ? -4 : std::max(steps - 1, 1));
    credit = credit < 0 ? -look_ups_in_a_pause : std::min(credit, most_credit);
    if (is_new && tree_.size() + changes_.size() / 3 + words_.size() / 6 + view_.value_count() > most_memo_items) {
        clear();
    }
    workspace_.clock.lap(&PhaseTimes::apply);
    return stretch;
}

[[gnu::always_inline]] inline bool StretchMemo::has_answer(const TreeNode& child, std::span<const Word> answer,
                                                           Word digest) const {
    return child.digest == digest && child.answer_size == answer.size() &&
           (answer.size() < 2 || std::equal(answer.begin(), answer.end(), words_.begin() + child.answer));
}

[[gnu::always_inline]] inline StretchMemo::TreeId StretchMemo::child_for(TreeId parent, std::span<const Word> answer) {
    Word digest = 0;
    for (const Word word : answer) {
        digest = digest * 0x9e3779b97f4a7c15U + word;
    }
    const TreeId last = tree_[parent].last_child;
    return last != 0 && has_answer(tree_[last], answer, digest) ? last : find_or_add_child(parent, answer, digest);
}

StretchMemo::TreeId StretchMemo::add_first_child(TreeId parent, std::span<const Word> answer) {
    assert(tree_[parent].last_child == 0);
    return child_for(parent, answer);
}

StretchMemo::TreeId StretchMemo::find_or_add_child(TreeId parent, std::span<const Word> answer, Word digest) {
    const std::uint32_t question = tree_[parent].own;
    for (std::size_t probe = table_hash(question, digest); table_[probe & (table_.size() - 1)] != 0; ++probe) {
        const TreeId child = table_[probe & (table_.size() - 1)];
        if (tree_[child].question == question && has_answer(tree_[child], answer, digest)) {
            return tree_[parent].last_child = child;
        }
    }

    TreeNode& asked = tree_[parent];
    const bool is_value = parent != 0 && asked.read.part == Read::Part::out && answer.size() == 1 &&
                          !is_node(end_of(digest)) && tag_of(end_of(digest)) != Tag::label;
    asked.children += is_value && asked.children != std::numeric_limits<std::uint16_t>::max() ? 1 : 0;
    if (is_value && asked.children >= fewest_counter_values &&
        asked.visits < most_visits_per_counter_value * asked.children) {
        excluded_read_ = {view_.node_numbered(asked.read.node), asked.read.label, asked.read.part};
        asked.kind = TreeNode::Kind::vacant;
        return parent;
    }

    const auto child = static_cast<TreeId>(tree_.size());
    asked.last_child = child;
    tree_.push_back({.digest = digest,
                     .question = question,
                     .answer = static_cast<std::uint32_t>(words_.size()),
                     .answer_size = static_cast<std::uint32_t>(answer.size())});
    if (answer.size() > 1) {
        words_.insert(words_.end(), answer.begin(), answer.end());
    }
    if (2 * tree_.size() > table_.size()) {
        table_.assign(2 * table_.size(), 0);
        for (TreeId earlier = 1; earlier < child; ++earlier) {
            enter_in_table(earlier);
        }
    }
    enter_in_table(child);
    return child;
}

void StretchMemo::enter_in_table(TreeId child) {
    std::size_t probe = table_hash(tree_[child].question, tree_[child].digest);
    while (table_[probe & (table_.size() - 1)] != 0) {
        ++probe;
    }
    table_[probe & (table_.size() - 1)] = child;
}

StretchMemo::TreeId StretchMemo::descend(const ControlState& control) {
    view_.restart();
    const std::span<const Word> stack = control.stack();
    stack_.resize(stack.size() + 1);
    std::ranges::transform(stack, stack_.begin(), [&](Word word) { return view_.describe(word); });
    stack_.back() = control.summary().position;
    TreeId at = child_for(0, stack_);
    has_read_outside_view_ = false;
    while (tree_[at].kind == TreeNode::Kind::question) {
        tree_[at].visits += tree_[at].visits != ~0U ? 1 : 0;
        has_read_outside_view_ |= tree_[at].read.node < graph_.layout().permanent;
        at = child_for(at, view_.describe(tree_[at].read));
    }
    return at;
}

void StretchMemo::note_dead_end(const ControlState& source, const Event& event, const Stretch& stretch) {
    const std::span<const Word> stack = source.stack();
    const std::span<const Word> record = workspace_.events.records(event);
    const std::span<const NodeId> nodes = view_.nodes();
    // A function in an argument of the step may have read more of the graph.
    if (!workspace_.program.code.functions.empty() || record.size() != 2 || !is_node(record[0]) ||
        has_read_outside_view_ || stretch.changes_graph || stack.size() > DeadEnd::most_words ||
        nodes.size() > DeadEnd::most_nodes ||
        std::ranges::any_of(stack, [&](Word word) { return graph_.values().is_local(word); })) {
        return;
    }
    DeadEnd& known = dead_ends_[record[0] & (dead_ends_.size() - 1)];
    known.epoch = graph_.epoch();
    known.time = graph_.now();
    known.node = node_of(record[0]);
    known.position = source.summary().position;
    known.call = event.call;
    known.rule_code = event.rule_code;
    known.stuck_transience = stretch.stuck_transience;
    known.stack.assign(stack.begin(), stack.end());
    known.read_nodes.assign(nodes.begin(), nodes.end());
}

void StretchMemo::replay(const Leaf& leaf, ControlState& control) {
    using Kind = WorkGraph::Edit::Kind;
    for (const auto& [kind, number, detail] : std::span(changes_).first(leaf.changes_end).subspan(leaf.changes)) {
        if (kind == Kind::node_added) {
            view_.append(graph_.add_node(static_cast<TypeId>(detail)));
            continue;
        }
        const NodeId node = view_.node_numbered(number);
        if (kind == Kind::node_removed) {
            graph_.remove_node(node);
        } else if (kind == Kind::bits_changed) {
            graph_.change_bits(node, detail);
        } else {
            const Word edge = edge_word(label_of(detail), view_.word_for(end_of(detail)));
            kind == Kind::edge_added ? graph_.add_edge(node, edge) : graph_.remove_edge(node, edge);
        }
    }
    stack_.resize(leaf.stack_end - leaf.stack);
    std::transform(words_.begin() + leaf.stack, words_.begin() + leaf.stack_end, stack_.begin(),
                   [&](Word word) { return view_.word_for(word); });
    control.restore(leaf.summary, stack_);
}

}  // namespace graft::engine
