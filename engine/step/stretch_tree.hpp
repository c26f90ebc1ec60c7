// A decision tree of stretches.
//
// The root asks for the control state. An inner node asks for one `Read`, for the result of one `Computation`, or for a
// node that breaks an `Assumption`. The answers are in the words of a `LocalView`, and are compared in full. A leaf
// holds the net change of the stretch, so what the stretch creates and deletes again costs nothing. The path to a leaf
// covers all the facts of its stretch, absences included. So a leaf is exactly what the rules would do, up to the order
// of trusted confluent steps.
#pragma once

#include <functional>

#include "engine/step/stretch_learner.hpp"

namespace graft::engine {

class StretchTree {
public:
    /// For an assumption in the view's words: a node of the graph that may break it, or `nothing`.
    using AssumptionCheck = std::function<Word(const Assumption&, const LocalView&)>;

    StretchTree(Workspace& workspace, AssumptionCheck check);

    /// Follows the answers of the present graph. Stretches with different `variant`s are kept apart; it may be a node.
    /// Null if the stretch is not known.
    const Stretch* find(const ControlState& start, Word variant);
    /// After `find` has failed: adds what `learner` has found out. Null if an assumption of that is broken, and the
    /// stretch must be learnt again with the new `woken` node.
    const Stretch* add(const StretchLearner& learner, const ControlState& start);

    // About the stretch that was last found or added.
    void replay(ControlState& after_last_step, ControlState& after_verdicts);
    [[nodiscard]] std::span<const NodeId> woken() const { return woken_; }
    /// Calls `visit` on each read of the graph that has led to it.
    template <typename Visit>
    void for_each_read(const Visit& visit) const {
        for (TreeId at = nodes_[at_].parent; at != 0; at = nodes_[at].parent) {
            if (const Node& node = nodes_[at]; node.kind == Kind::read) {
                visit(Read{view_.node_numbered(node.operand), node.label, node.part});
            }
        }
    }
    [[nodiscard]] const LocalView& view() const { return view_; }

    /// Starts afresh if it has grown too large.
    void limit_size();

private:
    using TreeId = std::uint32_t;
    enum class Kind : std::uint8_t { read, computation, assumption, vacant, leaf };

    struct Node {
        // The way here.
        Word digest = 0;  ///< The answer if it is one word, or else its hash.
        TreeId parent = 0;
        std::uint32_t answer = 0;  ///< If it has several words: where their number and they stand in `words_`.

        TreeId last_child = 0;
        std::uint32_t operand = 0;  ///< The node that is read, or the number of the computation, assumption or leaf.
        std::uint32_t symbols = 0;  ///< How many the view has on arrival.
        std::uint16_t label = 0;
        Read::Part part = Read::Part::out;
        Kind kind = Kind::vacant;
    };
    struct Control {
        ControlState::Summary summary;
        std::uint32_t stack = 0;  ///< A range of `words_`.
        std::uint32_t stack_end = 0;
    };
    /// In the words of the view. The nodes that it creates take the next numbers.
    struct Leaf {
        Stretch stretch;
        Control after_last_step;
        Control after_verdicts;
        std::uint32_t changes = 0;  ///< A range of `changes_`.
        std::uint32_t changes_end = 0;
    };
    class PathWriter;

    /// Answers the question at `at`, and gives the child for that answer, which may be new.
    TreeId follow(TreeId at);
    Word compute(const Computation& computation);
    Word check(const Assumption& assumption);
    TreeId child_for(TreeId parent, Word answer);
    TreeId child_for(TreeId parent, std::span<const Word> answer);
    /// `answer` is empty if the digest is the answer.
    TreeId find_or_add_child(TreeId parent, Word digest, std::span<const Word> answer);
    [[nodiscard]] bool has_answer(const Node& child, Word digest, std::span<const Word> answer) const;
    void enter_in_table(TreeId child);
    void restore(const Control& saved, ControlState& control);
    void clear();

    Workspace& workspace_;
    WorkGraph& graph_;
    AssumptionCheck check_;
    LocalView view_;
    TreeId at_ = 0;
    std::vector<NodeId> woken_;
    std::vector<Word> stack_;

    std::vector<Node> nodes_;    ///< The root comes first.
    std::vector<TreeId> table_;  ///< The nodes that have siblings, by their parent and answer; 0 is empty.
    std::size_t table_entries_ = 0;
    std::vector<Computation> computations_;
    std::vector<Assumption> assumptions_;
    std::vector<Leaf> leaves_;
    std::vector<Word> words_;
    std::vector<WorkGraph::Edit> changes_;
};

}  // namespace graft::engine
