// How `StretchMemo` finds out a stretch that it does not know: it runs the rules with a log of their reads, takes the
// net change from the graph's undo log, and undoes it all.

#include <algorithm>
#include <boost/container/flat_set.hpp>
#include <boost/scope_exit.hpp>
#include <cassert>
#include <set>

#include "engine/step/stretch_memo.hpp"

namespace graft::engine {
namespace {

constexpr std::uint32_t longest_stretch = 1024;
/// Describing a longer list would cost more than most steps do.
constexpr std::size_t longest_remembered_list = 48;

using Edit = WorkGraph::Edit;

}  // namespace

StretchMemo::TreeId StretchMemo::learn(TreeId vacant, const ControlState& start) {
    const WorkGraph::Mark mark = graph_.mark();
    first_created_ = graph_.node_bound();
    control_ = start;
    log_.reads.clear();
    const Stretch stretch = run_stretch();
    collect_net_changes(mark);
    graph_.undo(mark);

    // The questions that lead here may have been another stretch's. Those that are missing are added below them.
    boost::container::flat_set<Word> asked;
    const auto is_new = [&](Read read) {
        return asked.insert(Word{read.node} << 32U | Word{read.label} << 8U | static_cast<Word>(read.part)).second;
    };
    view_.restart();
    std::ranges::for_each(start.stack(), [&](Word word) { view_.describe(word); });
    for (TreeId at = tree_[0].last_child; at != vacant; at = tree_[at].last_child) {
        is_new(tree_[at].read);
        view_.describe(tree_[at].read);
    }
    for (Read read : log_.reads) {
        if (read.node >= first_created_) {
            continue;
        }
        read.node = view_.number_of(read.node);
        if (is_new(read)) {
            TreeNode& node = tree_[vacant];
            node.kind = TreeNode::Kind::question;
            node.own = questions_++;
            node.read = read;
            node.last_child = node.visits = node.children = 0;
            vacant = add_first_child(vacant, view_.describe(read));
        }
    }
    tree_[vacant].kind = TreeNode::Kind::leaf;
    tree_[vacant].own = static_cast<std::uint32_t>(leaves_.size());
    leaves_.push_back(describe_leaf(stretch));
    return vacant;
}

StretchMemo::Stretch StretchMemo::run_stretch() {
    Matcher& matcher = workspace_.matcher;
    matcher.read_log = &log_;
    BOOST_SCOPE_EXIT_ALL(&) {
        matcher.read_log = nullptr;
    };
    const WorkGraph::Mark start = graph_.mark();
    const EventStack::Mark events = workspace_.events.mark();
    Stretch stretch;
    for (bool goes_on = true; goes_on && stretch.steps < longest_stretch;) {
        const std::size_t reads = log_.reads.size();
        const WorkGraph::Mark mark = graph_.mark();
        log_.is_global = false;
        goes_on = run_step(stretch);
        workspace_.events.release(events);
        if (!goes_on && stretch.stuck_transience == 0) {
            // What kept a stretch from starting must not keep it from starting in other graphs.
            log_.reads.resize(stretch.steps == 0 ? log_.reads.size() : reads);
            graph_.undo(mark);
        }
    }
    stretch.changes_graph = graph_.mark() != start;
    return stretch;
}

/// The steps of a stretch are those that `TransactionSearch::descend` would take in place.
bool StretchMemo::run_step(Stretch& stretch) {
    workspace_.watchdog.tick();
    const std::size_t first_event = workspace_.events.size();
    std::uint32_t lowest_transience = control_.transience();
    for (position_ = control_; workspace_.events.size() == first_event;) {
        lowest_transience = std::min(lowest_transience, position_.transience());
        if (!position_.is_in_recipe()) {
            return false;
        }
        if (position_.location().status != Status::trial) {
            stretch.stuck_transience = lowest_transience;
            return false;
        }
        const std::size_t first_read = log_.reads.size();
        workspace_.match(position_, {.first_only = position_.confluence() == Confluence::trusted,
                                     .prefers_new_nodes = workspace_.may_reorder(position_)});
        if (drop_unfit_reads(first_read) || log_.is_global || workspace_.evaluator.failure) {
            return false;
        }
        if (workspace_.events.size() == first_event) {
            position_.take_verdict(false);
        }
    }
    if (workspace_.events.size() > first_event + 1 || !position_.location().ends_on_success ||
        lowest_transience < position_.transience()) {
        return false;
    }
    const Event event = workspace_.events[first_event];
    workspace_.apply(event, position_, target_);
    if (log_.is_global || workspace_.evaluator.failure || !target_.is_in_recipe() ||
        target_.transience() > position_.transience()) {
        return false;
    }
    std::swap(control_, target_);
    ++stretch.steps;
    return true;
}

bool StretchMemo::drop_unfit_reads(std::size_t first) {
    const auto unfit =
        std::find_if(log_.reads.begin() + static_cast<std::ptrdiff_t>(first), log_.reads.end(), [&](const Read& read) {
            return read == excluded_read_ ||
                   (graph_.out(read.node).size() + graph_.in(read.node).size() > longest_remembered_list &&
                    read.part != Read::Part::bits && view_.edges_of(read).size() > longest_remembered_list);
        });
    const bool has_unfit = unfit != log_.reads.end();
    log_.reads.erase(unfit, log_.reads.end());
    return has_unfit;
}

/// Deleting a node or an edge, and adding an edge, mean the same in any graph, so they need no read. But the log has
/// only the outcome of a change of bits, and an edge that was there already is no change here.
void StretchMemo::collect_net_changes(WorkGraph::Mark start) {
    const auto is_left = [&](Word word) { return !is_node(word) || graph_.is_alive(node_of(word)); };
    std::vector<Edit> edges;
    std::set<NodeId> with_new_bits;
    net_changes_.clear();
    for (const Edit& edit : graph_.edits_since(start)) {
        const bool is_old = edit.node < first_created_;
        if (edit.kind == Edit::Kind::edge_present) {
            log_.note_edges(edit.node, false, label_of(edit.detail));
        } else if (edit.kind == Edit::Kind::bits_changed && is_left(edit.node)) {
            log_.note_bits(edit.node);
            with_new_bits.insert(edit.node);
        } else if (edit.kind == Edit::Kind::node_added && is_left(edit.node)) {
            net_changes_.push_back({edit.kind, edit.node, graph_.type(edit.node)});
        } else if (edit.kind == Edit::Kind::node_removed && is_old) {
            net_changes_.push_back(edit);
        } else if ((edit.kind == Edit::Kind::edge_added || edit.kind == Edit::Kind::edge_removed) &&
                   is_left(edit.node) && is_left(end_of(edit.detail))) {
            edges.push_back(edit);
        }
    }
    // The edits of one edge alternate, so an even number of them cancel out.
    const auto place_of = [](const Edit& edit) { return std::pair(edit.node, edit.detail); };
    std::ranges::stable_sort(edges, {}, place_of);
    for (std::size_t index = 0; index < edges.size(); ++index) {
        if (index + 1 < edges.size() && place_of(edges[index]) == place_of(edges[index + 1])) {
            ++index;
        } else {
            net_changes_.push_back(edges[index]);
        }
    }
    for (const NodeId node : with_new_bits) {
        net_changes_.push_back({Edit::Kind::bits_changed, node, graph_.bits(node)});
    }
}

StretchMemo::Leaf StretchMemo::describe_leaf(const Stretch& stretch) {
    Leaf leaf{.stretch = stretch};
    if (stretch.steps == 0 || stretch.stuck_transience != 0) {
        return leaf;
    }
    std::vector<NodeId> created;
    const auto describe = [&](Word word) -> Word {
        if (!is_node(word)) {
            return view_.describe(word);
        }
        assert(word < first_created_ || std::ranges::binary_search(created, word));
        return word < first_created_
                   ? view_.number_of(node_of(word))
                   : view_.next_number() + (std::ranges::lower_bound(created, word) - created.begin());
    };
    leaf.changes = static_cast<std::uint32_t>(changes_.size());
    for (Edit change : net_changes_) {
        if (change.kind == Edit::Kind::node_added) {
            created.push_back(change.node);
        } else if (change.kind == Edit::Kind::edge_added || change.kind == Edit::Kind::edge_removed) {
            change.detail = edge_word(label_of(change.detail), describe(end_of(change.detail)));
        }
        change.node = node_of(describe(change.node));
        changes_.push_back(change);
    }
    leaf.changes_end = static_cast<std::uint32_t>(changes_.size());
    leaf.summary = control_.summary();
    leaf.stack = static_cast<std::uint32_t>(words_.size());
    std::ranges::transform(control_.stack(), std::back_inserter(words_), describe);
    leaf.stack_end = static_cast<std::uint32_t>(words_.size());
    return leaf;
}

}  // namespace graft::engine
