#include "engine/step/stretch_tree.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace graft::engine {
namespace {

constexpr std::size_t most_tree_bytes = std::size_t{32} << 20U;
constexpr std::size_t bytes_per_assumption = 400;
constexpr std::size_t bytes_per_value = 200;

std::size_t table_hash(std::uint32_t parent, Word digest) {
    return scatter(digest + parent * 0x9e3779b97f4a7c15U) >> 32U;
}

}  // namespace

StretchTree::StretchTree(Workspace& workspace, AssumptionCheck check)
    : workspace_(workspace),
      graph_(workspace.graph),
      check_(std::move(check)),
      view_(graph_, workspace.program.constants,
            workspace.program.optimisations.symbolic_values &&
                workspace.program.grammar.settings.algebra != Algebra::point) {
    clear();
}

void StretchTree::clear() {
    nodes_.assign(1, {});
    table_.assign(64, 0);
    table_entries_ = 0;
    computations_.clear();
    assumptions_.clear();
    leaves_.clear();
    words_.assign(1, 0);
    changes_.clear();
    view_.clear_values();
}

void StretchTree::limit_size() {
    const auto bytes_of = [](const auto& items) { return std::span(items).size_bytes(); };
    const std::size_t values = view_.value_count() - workspace_.program.constants.size();
    if (bytes_of(nodes_) + bytes_of(table_) + bytes_of(computations_) + bytes_of(leaves_) + bytes_of(words_) +
            bytes_of(changes_) + bytes_per_assumption * assumptions_.size() + bytes_per_value * values >
        most_tree_bytes) {
        clear();
    }
}

[[gnu::always_inline]] inline bool StretchTree::has_answer(const Node& child, Word digest,
                                                           std::span<const Word> answer) const {
    if (child.digest != digest || words_[child.answer] != answer.size()) {
        return false;
    }
    const Word* known = &words_[child.answer];
    return std::ranges::all_of(answer, [&](Word word) { return word == *++known; });
}

[[gnu::always_inline]] inline StretchTree::TreeId StretchTree::child_for(TreeId parent, Word answer) {
    const TreeId last = nodes_[parent].last_child;
    const Node& child = nodes_[last];
    return last != 0 && child.digest == answer && child.answer == 0 ? last : find_or_add_child(parent, answer, {});
}

[[gnu::always_inline]] inline StretchTree::TreeId StretchTree::child_for(TreeId parent, std::span<const Word> answer) {
    if (answer.size() < 2) {
        return child_for(parent, answer.empty() ? nothing : answer.front());
    }
    Word digest = 0;
    for (const Word word : answer) {
        digest = digest * 0x9e3779b97f4a7c15U + word;
    }
    const TreeId last = nodes_[parent].last_child;
    return last != 0 && has_answer(nodes_[last], digest, answer) ? last : find_or_add_child(parent, digest, answer);
}

StretchTree::TreeId StretchTree::find_or_add_child(TreeId parent, Word digest, std::span<const Word> answer) {
    const TreeId sibling = nodes_[parent].last_child;
    for (std::size_t probe = table_hash(parent, digest); sibling != 0; ++probe) {
        const TreeId child = table_[probe & (table_.size() - 1)];
        if (child == 0) {
            enter_in_table(sibling);
            break;
        }
        if (nodes_[child].parent == parent && has_answer(nodes_[child], digest, answer)) {
            return nodes_[parent].last_child = child;
        }
    }
    const auto child = static_cast<TreeId>(nodes_.size());
    nodes_.push_back({.digest = digest, .parent = parent, .symbols = view_.symbol_count()});
    if (!answer.empty()) {
        nodes_.back().answer = static_cast<std::uint32_t>(words_.size());
        words_.push_back(answer.size());
        words_.insert(words_.end(), answer.begin(), answer.end());
    }
    if (sibling != 0) {
        enter_in_table(child);
    }
    return nodes_[parent].last_child = child;
}

void StretchTree::enter_in_table(TreeId child) {
    if (2 * table_entries_ >= table_.size()) {
        table_entries_ = 0;
        for (const TreeId earlier : std::exchange(table_, std::vector<TreeId>(2 * table_.size()))) {
            if (earlier != 0) {
                enter_in_table(earlier);
            }
        }
    }
    for (std::size_t probe = table_hash(nodes_[child].parent, nodes_[child].digest);; ++probe) {
        if (TreeId& entry = table_[probe & (table_.size() - 1)]; entry == 0 || entry == child) {
            table_entries_ += std::exchange(entry, child) == 0 ? 1 : 0;
            return;
        }
    }
}

Word StretchTree::compute(const Computation& computation) {
    std::array<Word, 3> values{};
    for (std::size_t index = 0; index < computation.arity; ++index) {
        values[index] = view_.word_for(computation.operands[index]);
    }
    if (computation.kind != Computation::Kind::operation) {
        return computation.kind == Computation::Kind::same_word ? boolean_word(values[0] == values[1])
                                                                : view_.describe(values[0]);
    }
    Evaluator& evaluator = workspace_.evaluator;
    const Word result = computation.arity == 2 ? evaluator.apply(computation.op, values[0], values[1])
                                               : evaluator.apply(computation.op, {values.data(), computation.arity});
    return tag_of(result) == Tag::boolean || result == nothing ? result : view_.add_symbol(result);
}

Word StretchTree::check(const Assumption& assumption) {
    const Word node = check_(assumption, view_);
    if (node != nothing) {
        woken_.push_back(node_of(node));
    }
    return view_.describe(node);
}

[[gnu::always_inline]] inline StretchTree::TreeId StretchTree::follow(TreeId at) {
    const Node& node = nodes_[at];
    if (node.kind == Kind::read) [[likely]] {
        return child_for(at, view_.describe(Read{node.operand, node.label, node.part}));
    }
    return child_for(
        at, node.kind == Kind::computation ? compute(computations_[node.operand]) : check(assumptions_[node.operand]));
}

const Stretch* StretchTree::find(const ControlState& start, Word variant) {
    view_.restart();
    woken_.clear();
    const std::span<const Word> stack = start.stack();
    stack_.resize(stack.size() + 2);
    std::ranges::transform(stack, stack_.begin(), [&](Word word) { return view_.describe_input(word); });
    stack_[stack.size()] = start.summary().position;
    stack_.back() = view_.describe(variant);
    TreeId at = child_for(0, stack_);
    while (nodes_[at].kind < Kind::vacant) {
        at = follow(at);
    }
    at_ = at;
    return nodes_[at].kind == Kind::leaf ? &leaves_[nodes_[at].operand].stretch : nullptr;
}

void StretchTree::replay(ControlState& after_last_step, ControlState& after_verdicts) {
    using Change = WorkGraph::Edit::Kind;
    const Leaf& leaf = leaves_[nodes_[at_].operand];
    for (const auto& [kind, number, detail] : std::span(changes_).first(leaf.changes_end).subspan(leaf.changes)) {
        if (kind == Change::node_added) {
            view_.append(graph_.add_node(static_cast<TypeId>(detail)));
            continue;
        }
        const NodeId node = view_.node_numbered(number);
        if (kind == Change::node_removed) {
            graph_.remove_node(node);
        } else if (kind == Change::bits_changed) {
            graph_.change_bits(node, detail);
        } else {
            const Word edge = edge_word(label_of(detail), view_.word_for(end_of(detail)));
            kind == Change::edge_added ? graph_.add_edge(node, edge) : graph_.remove_edge(node, edge);
        }
    }
    restore(leaf.after_last_step, after_last_step);
    if (leaf.stretch.has_verdicts) {
        restore(leaf.after_verdicts, after_verdicts);
    }
}

void StretchTree::restore(const Control& saved, ControlState& control) {
    stack_.resize(saved.stack_end - saved.stack);
    std::transform(words_.begin() + saved.stack, words_.begin() + saved.stack_end, stack_.begin(),
                   [&](Word word) { return view_.word_for(word); });
    control.restore(saved.summary, stack_);
}

/// Turns the facts of a run into questions below a vacant node. The questions that lead there may have been another
/// stretch's, and are not asked again.
class StretchTree::PathWriter {
public:
    PathWriter(StretchTree& tree, const StretchLearner& learner, const ControlState& start)
        : tree_(tree),
          view_(tree.view_),
          learner_(learner),
          run_(learner.run()),
          symbols_(run_.symbols().size(), nothing) {
        for (TreeId child = tree_.at_; tree_.nodes_[child].parent != 0; child = tree_.nodes_[child].parent) {
            note_question(child);
        }
        for (std::size_t index = 0, count = 0; index < start.stack().size(); ++index) {
            variables_.push_back(view_.becomes_symbol(start.stack()[index]) ? symbol_word(count++) : nothing);
            if (variables_.back() != nothing && run_.is_concrete_variable(index)) {
                ask_for_value(variables_.back());
            }
        }
    }

    /// False if an assumption is broken.
    bool write_facts() {
        return std::ranges::all_of(run_.facts, [&](const SymbolicRun::Fact& fact) {
            if (fact.kind == SymbolicRun::Fact::Kind::assumption) {
                return ask(learner_.assumption(fact.index));
            }
            fact.kind == SymbolicRun::Fact::Kind::read ? ask(fact.read) : describe(symbol_word(fact.index));
            return true;
        });
    }

    void write_leaf() {
        Leaf leaf{.stretch = learner_.stretch()};
        if (leaf.stretch.leads_on()) {
            // The first pass may ask more questions, which would change the numbers of the created nodes.
            const std::size_t changes = tree_.changes_.size();
            const std::size_t questions = tree_.nodes_.size();
            describe_effect(leaf);
            if (tree_.nodes_.size() != questions) {
                tree_.changes_.resize(changes);
                describe_effect(leaf);
            }
        }
        Node& node = tree_.nodes_[tree_.at_];
        node.kind = Kind::leaf;
        node.operand = static_cast<std::uint32_t>(tree_.leaves_.size());
        tree_.leaves_.push_back(leaf);
    }

private:
    /// Gives the symbol that the answer has brought, or `nothing`.
    Word note_question(TreeId child) {
        const Node& asked = tree_.nodes_[tree_.nodes_[child].parent];
        const Word symbol = tree_.nodes_[child].symbols != asked.symbols ? symbol_word(asked.symbols) : nothing;
        if (asked.kind == Kind::read) {
            reads_.emplace(place_of({asked.operand, asked.label, asked.part}), symbol);
        } else if (asked.kind == Kind::computation) {
            computations_.emplace(tree_.computations_[asked.operand], symbol);
        }
        return symbol;
    }

    Word append(Kind kind, std::size_t operand, Read read = {}) {
        Node& node = tree_.nodes_[tree_.at_];
        assert(node.kind == Kind::vacant);
        node.kind = kind;
        node.operand = static_cast<std::uint32_t>(operand);
        node.label = read.label;
        node.part = read.part;
        tree_.at_ = tree_.follow(tree_.at_);
        return note_question(tree_.at_);
    }

    Word ask(Read read) {
        const Read numbered{number_of(read.node), read.label, read.part};
        const auto known = reads_.find(place_of(numbered));
        const Word symbol = known != reads_.end() ? known->second : append(Kind::read, numbered.node, numbered);
        if (symbol != nothing && run_.is_concrete(read)) {
            ask_for_value(symbol);
        }
        return symbol;
    }

    Word ask(const Computation& computation) {
        if (const auto known = computations_.find(computation); known != computations_.end()) {
            return known->second;
        }
        tree_.computations_.push_back(computation);
        return append(Kind::computation, tree_.computations_.size() - 1);
    }

    void ask_for_value(Word symbol) { ask({.kind = Computation::Kind::own_value, .arity = 1, .operands = {symbol}}); }

    bool ask(Assumption assumption) {
        for (std::vector<NodeId>* nodes : {&assumption.tried, &assumption.removed}) {
            std::ranges::for_each(*nodes, [&](NodeId& node) { node = number_of(node); });
        }
        std::ranges::for_each(assumption.written, [&](Read& part) { part.node = number_of(part.node); });
        const std::size_t woken = tree_.woken_.size();
        tree_.assumptions_.push_back(std::move(assumption));
        append(Kind::assumption, tree_.assumptions_.size() - 1);
        return tree_.woken_.size() == woken;
    }

    NodeId number_of(NodeId node) {
        if (!view_.has_number(node)) {
            ask(learner_.way_to(node));
        }
        return view_.number_of(node);
    }

    Word describe(Word word) {
        if (is_node(word)) {
            assert(!run_.is_created(node_of(word)) || std::ranges::binary_search(created_, word));
            return run_.is_created(node_of(word))
                       ? view_.next_number() + (std::ranges::lower_bound(created_, word) - created_.begin())
                       : number_of(node_of(word));
        }
        if (!is_symbol(word)) {
            return view_.describe(word);
        }
        const SymbolicRun::Symbol& symbol = run_.symbols()[symbol_in(word)];
        Word& described = symbols_[symbol_in(word)];
        if (described == nothing && symbol.origin == SymbolicRun::Symbol::Origin::computation) {
            Computation computation = symbol.computation;
            std::for_each_n(computation.operands.begin(), computation.arity,
                            [&](Word& operand) { operand = describe(operand); });
            described = ask(computation);
        } else if (described == nothing) {
            described = symbol.origin == SymbolicRun::Symbol::Origin::variable ? variables_[symbol.read.node]
                                                                               : ask(symbol.read);
            assert(is_symbol(described));
        }
        return described;
    }

    void describe_effect(Leaf& leaf) {
        using Change = WorkGraph::Edit::Kind;
        created_.clear();
        leaf.changes = static_cast<std::uint32_t>(tree_.changes_.size());
        for (WorkGraph::Edit change : learner_.changes()) {
            if (change.kind == Change::node_added) {
                created_.push_back(change.node);
            } else if (change.kind == Change::edge_added || change.kind == Change::edge_removed) {
                change.detail = edge_word(label_of(change.detail), describe(end_of(change.detail)));
            }
            change.node = node_of(describe(change.node));
            tree_.changes_.push_back(change);
        }
        leaf.changes_end = static_cast<std::uint32_t>(tree_.changes_.size());
        leaf.after_last_step = describe(learner_.after_last_step());
        if (leaf.stretch.has_verdicts) {
            leaf.after_verdicts = describe(learner_.after_verdicts());
        }
    }

    Control describe(const ControlState& control) {
        std::vector<Word> stack(control.stack().begin(), control.stack().end());
        std::ranges::for_each(stack, [&](Word& word) { word = describe(word); });
        const auto begin = static_cast<std::uint32_t>(tree_.words_.size());
        tree_.words_.insert(tree_.words_.end(), stack.begin(), stack.end());
        return {control.summary(), begin, static_cast<std::uint32_t>(tree_.words_.size())};
    }

    StretchTree& tree_;
    LocalView& view_;
    const StretchLearner& learner_;
    const SymbolicRun& run_;
    // The view's symbol, or `nothing`, for each
    std::unordered_map<Word, Word> reads_;      ///< read that was asked,
    std::map<Computation, Word> computations_;  ///< computation that was asked,
    std::vector<Word> variables_;               ///< place in the control stack,
    std::vector<Word> symbols_;                 ///< and symbol of the run.
    std::vector<NodeId> created_;
};

const Stretch* StretchTree::add(const StretchLearner& learner, const ControlState& start) {
    PathWriter writer(*this, learner, start);
    if (!writer.write_facts()) {
        return nullptr;
    }
    writer.write_leaf();
    return &leaves_.back().stretch;
}

}  // namespace graft::engine
