// Remembers stretches of a recipe by what they read, as LTSmin's transition cache does for a vector of slots.
//
// A *stretch* is a sequence of rule applications inside a recipe that offers no choice and reaches all its nodes from
// the control variables, such as the local computation of one process. The same stretch comes up in every state in
// which the part that it reads is the same, whatever the other processes have done.
//
// The memo is a decision tree. Its root asks for the control state, each inner node asks for one `Read`, and the
// answers are in the words of a `LocalView`. A leaf holds the net change of the stretch, so what the stretch creates
// and deletes again costs nothing. The path to a leaf covers all that the stretch read, absences included, and answers
// are compared in full. So a leaf is exactly what the rules would do, up to the order of trusted confluent steps.
//
// A read whose value is new nearly every time, such as a counter's, would make the tree grow and never be of use.
// Stretches then end before it. Where the memo does not pay at all, it is not asked for a while.
#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>

#include "engine/step/local_view.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

/// One thread's.
class StretchMemo {
public:
    explicit StretchMemo(Workspace& workspace);

    struct Stretch {
        std::uint32_t steps = 0;
        /// Not 0 if it ends where the recipe cannot go on: the fewest atomic blocks that are open there.
        std::uint32_t stuck_transience = 0;
        bool changes_graph = false;
    };
    /// Takes the graph and `control` to the end of the stretch that starts there, unless it gets stuck.
    Stretch take(ControlState& control) {
        if (!is_enabled_ || !control.is_in_recipe()) {
            return {};
        }
        std::int32_t& credit = credits_[control.summary().position];
        if (credit < 0) {
            credit = credit == -1 ? trial_credit : credit + 1;
            return {};
        }
        return take(control, credit);
    }

    /// A scheduler picks each process in turn, again and again, and most of them still cannot move. So if the stretch
    /// just taken was stuck, after an event that only picked a node, that is noted until a node that it read changes.
    void note_dead_end(const ControlState& source, const Event& event, const Stretch& stretch);
    /// The `stuck_transience` of such a note, or 0.
    [[nodiscard]] std::uint32_t known_dead_end(const ControlState& source, const Event& event) const {
        const std::span<const Word> record = workspace_.events.records(event);
        const DeadEnd& known = dead_ends_[record[0] & (dead_ends_.size() - 1)];
        const bool holds = known.node == record[0] && known.epoch == graph_.epoch() && known.call == event.call &&
                           known.rule_code == event.rule_code && record.size() == 2 &&
                           known.position == source.summary().position &&
                           std::ranges::equal(known.stack, source.stack()) &&
                           std::ranges::none_of(known.read_nodes,
                                                [&](NodeId node) { return graph_.may_have_changed(node, known.time); });
        return holds ? known.stuck_transience : 0;
    }

private:
    struct DeadEnd {
        static constexpr std::size_t most_words = 12;
        static constexpr std::size_t most_nodes = 24;

        std::uint64_t epoch = 0;
        std::uint64_t time = 0;
        NodeId node = 0;
        PositionId position = 0;
        std::uint32_t call = 0;
        std::uint32_t rule_code = 0;
        std::uint32_t stuck_transience = 0;
        boost::container::static_vector<Word, most_words> stack;
        boost::container::static_vector<NodeId, most_nodes> read_nodes;
    };

    using TreeId = std::uint32_t;
    static constexpr std::int32_t trial_credit = 400'000;

    struct TreeNode {
        enum class Kind : std::uint8_t { vacant, question, leaf };

        // The way here.
        Word digest = 0;  ///< The answer if it is one word, or else its hash.
        std::uint32_t question = 0;
        std::uint32_t answer = 0;  ///< Its start in `words_`, if it has several.
        std::uint32_t answer_size = 0;

        std::uint32_t own = 0;  ///< The number of its question, which no other has ever had, or of its leaf.
        Read read;
        TreeId last_child = 0;
        std::uint32_t visits = 0;
        std::uint16_t children = 0;
        Kind kind = Kind::vacant;
    };

    /// In the words of the view. The nodes that it creates take the next numbers.
    struct Leaf {
        Stretch stretch;
        ControlState::Summary summary;
        std::uint32_t stack = 0;  ///< A range of `words_`,
        std::uint32_t stack_end = 0;
        std::uint32_t changes = 0;  ///< and one of `changes_`.
        std::uint32_t changes_end = 0;
    };

    Stretch take(ControlState& control, std::int32_t& credit);
    /// Follows the answers of the present graph, to a leaf or to a vacant node.
    TreeId descend(const ControlState& control);
    TreeId child_for(TreeId parent, std::span<const Word> answer);
    TreeId add_first_child(TreeId parent, std::span<const Word> answer);
    TreeId find_or_add_child(TreeId parent, std::span<const Word> answer, Word digest);
    [[nodiscard]] bool has_answer(const TreeNode& child, std::span<const Word> answer, Word digest) const;
    void enter_in_table(TreeId child);
    void replay(const Leaf& leaf, ControlState& control);
    void clear();

    // Learning a stretch, in stretch_learning.cpp.
    TreeId learn(TreeId vacant, const ControlState& start);
    /// Runs the rules from `control_`, and leaves the graph and `control_` at the end.
    Stretch run_stretch();
    /// False if the stretch ends before the step.
    bool run_step(Stretch& stretch);
    /// Cuts the log at the first read from `first` on that must not become a question. False if there is none.
    bool drop_unfit_reads(std::size_t first);
    void collect_net_changes(WorkGraph::Mark start);
    Leaf describe_leaf(const Stretch& stretch);

    Workspace& workspace_;
    WorkGraph& graph_;
    bool is_enabled_;
    /// Per position, about how many rule applications the memo has saved there. Below 0, it counts the pause.
    std::vector<std::int32_t> credits_;
    std::vector<DeadEnd> dead_ends_;  ///< By the low bits of the picked node.
    LocalView view_;
    /// The last look-up may have read a node that the view does not list.
    bool has_read_outside_view_ = false;

    std::vector<TreeNode> tree_;  ///< The root comes first.
    std::vector<TreeId> table_;   ///< The other nodes, by their question and answer; 0 is empty.
    std::vector<Leaf> leaves_;
    std::vector<Word> words_;
    std::vector<WorkGraph::Edit> changes_;
    std::uint32_t questions_ = 0;
    std::vector<Word> stack_;

    // While learning.
    ReadLog log_;
    ControlState control_;
    ControlState position_;
    ControlState target_;
    NodeId first_created_ = 0;
    std::optional<Read> excluded_read_;
    std::vector<WorkGraph::Edit> net_changes_;
};

}  // namespace graft::engine
