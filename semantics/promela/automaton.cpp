#include "semantics/promela/automaton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <unordered_map>

#include "base/source.hpp"

namespace graft::promela {
namespace {

constexpr std::size_t largest_automaton = 1'000'000;

bool is_marked(const Statement& statement) {
    return std::ranges::any_of(statement.labels, [](const std::string& label) {
        return label.starts_with("end") || label.starts_with("accept") || label.starts_with("progress");
    });
}

/// First a graph with a node for each statement, then the points: the nodes that steps lead to.
class AutomatonBuilder {
public:
    AutomatonBuilder(const Proctype& proctype, const std::set<std::string>& observed, bool may_meet)
        : observed_(observed), may_meet_(may_meet) {
        nodes_.push_back({.kind = Node::Kind::end, .place = proctype.closing_brace});
        start_ = add_sequence(proctype.body, 0, {}, false);
        link_jumps();
        number_as_spin(proctype.body);
        spin_numbers_[nullptr] = ++last_spin_number_;
    }

    Automaton build() {
        point_of(after_jumps(start_).first);
        for (PointId point = 0; point < node_of_point_.size(); ++point) {
            const std::size_t node = node_of_point_[point];
            std::vector<Move> moves;
            offer(node, 0, {}, moves);
            points_[point].moves = std::move(moves);
        }
        for (const auto& [label, node] : labelled_) {
            if (const auto point = points_by_node_.find(after_jumps(node).first); point != points_by_node_.end()) {
                points_[point->second].labels.insert(as_written(label));
            }
        }
        return std::move(points_);
    }

private:
    struct Context {
        bool is_atomic = false;
        const Statement* d_step = nullptr;
        std::optional<std::size_t> loop_exit;
        const Statement* d_step_of_loop = nullptr;
        std::vector<std::size_t> escapes;  ///< The outermost first.
    };
    struct Node {
        enum class Kind : std::uint8_t { step, jump, options, end };

        Kind kind = Kind::step;
        const Statement* statement = nullptr;
        std::size_t next = 0;
        std::vector<std::size_t> options;
        Context context;
        std::vector<std::string> labels;
        bool opens_option = false;
        bool ends_atomic = false;
        Place place;
    };

    std::size_t add_sequence(const std::vector<Statement>& sequence, std::size_t next, const Context& context,
                             bool is_offered, bool ends_atomic = false) {
        for (std::size_t index = sequence.size(); index-- > 0;) {
            const Statement& statement = sequence[index];
            next = add_statement(statement, next, context, is_offered && index == 0,
                                 ends_atomic && index + 1 == sequence.size());
            for (const std::string& label : statement.labels) {
                if (!labelled_.emplace(label, next).second) {
                    throw InputError(statement.place, fmt::format("the label '{}' is used twice", as_written(label)));
                }
                nodes_[next].labels.push_back(as_written(label));
            }
        }
        return next;
    }

    std::size_t add_statement(const Statement& statement, std::size_t next, Context context, bool is_offered,
                              bool is_last) {
        using Kind = Statement::Kind;
        if (statement.kind == Kind::unless) {
            context.escapes.push_back(add_sequence(statement.sequences[1], next, context, true));
            return add_sequence(statement.sequences[0], next, context, true, is_last);
        }
        const std::size_t node = nodes_.size();
        nodes_.push_back({.statement = &statement,
                          .next = next,
                          .context = context,
                          .ends_atomic = is_last,
                          .place = statement.place});
        if (statement.kind == Kind::jump || statement.kind == Kind::leave) {
            const bool is_step = is_offered || is_marked(statement) ||
                                 std::ranges::any_of(statement.labels, [&](const std::string& label) {
                                     return observed_.contains(as_written(label));
                                 });
            nodes_[node].kind = is_step ? Node::Kind::step : Node::Kind::jump;
        }
        if (statement.sequences.empty()) {
            return node;
        }
        nodes_[node].kind = Node::Kind::options;
        if (statement.kind == Kind::choice || statement.kind == Kind::loop) {
            // The `fi` or `od`.
            nodes_.push_back({.kind = Node::Kind::jump,
                              .statement = &statement,
                              .next = next,
                              .context = context,
                              .ends_atomic = is_last,
                              .place = statement.place});
            next = node + 1;
        } else {
            while (nodes_[next].kind == Node::Kind::jump && nodes_[next].statement->kind == Kind::choice) {
                next = nodes_[next].next;
            }
        }
        nodes_[node].ends_atomic = is_last && statement.kind == Kind::d_step;
        const bool is_atomic_alone = statement.kind == Kind::atomic && !context.is_atomic;
        const bool passes_end = statement.kind == Kind::block || statement.kind == Kind::atomic;
        context.is_atomic |= statement.kind == Kind::atomic || statement.kind == Kind::d_step;
        if (statement.kind == Kind::d_step && context.d_step == nullptr) {
            context.d_step = &statement;
        }
        if (statement.kind == Kind::loop) {
            context.loop_exit = std::exchange(next, node);
            context.d_step_of_loop = context.d_step;
        }
        std::vector<std::size_t> options;
        for (const std::vector<Statement>& sequence : statement.sequences) {
            options.push_back(add_sequence(sequence, next, context, true, is_atomic_alone || (is_last && passes_end)));
            nodes_[options.back()].opens_option = statement.kind == Kind::loop || statement.kind == Kind::choice;
        }
        std::stable_partition(options.begin(), options.end(),
                              [&](std::size_t option) { return nodes_[option].statement->kind != Kind::otherwise; });
        nodes_[node].options = std::move(options);
        return node;
    }

    /// Spin numbers a statement after those inside it. It spends further numbers on the ends of compound statements,
    /// and on the `skip` that it puts before a marked jump.
    void number_as_spin(const std::vector<Statement>& sequence) {
        using Kind = Statement::Kind;
        for (const Statement& statement : sequence) {
            last_spin_number_ += statement.dropped_skips;
            std::ranges::for_each(statement.sequences, [&](const auto& inner) { number_as_spin(inner); });
            const bool jumps = statement.kind == Kind::jump || statement.kind == Kind::leave;
            last_spin_number_ += jumps && is_marked(statement) ? 1 : 0;
            spin_numbers_[&statement] = ++last_spin_number_;
            last_spin_number_ += statement.kind == Kind::choice || statement.kind == Kind::unless ? 1 : 0;
            last_spin_number_ += statement.kind == Kind::loop ? 2 : 0;
        }
    }

    [[nodiscard]] std::size_t labelled(const Statement& jump) const {
        auto found = labelled_.lower_bound(jump.word);
        if (found == labelled_.end() || (found->first != jump.word && as_written(found->first) != jump.word)) {
            std::vector<std::string> names;
            std::ranges::transform(labelled_, std::back_inserter(names),
                                   [](const auto& entry) { return as_written(entry.first); });
            throw InputError(jump.place,
                             fmt::format("there is no label '{}'{}", jump.word, did_you_mean(jump.word, names)));
        }
        return found->second;
    }

    void link_jumps() {
        for (Node& node : nodes_) {
            const Statement* d_step_of_target = node.context.d_step;
            if (node.statement != nullptr && node.statement->kind == Statement::Kind::jump) {
                node.next = labelled(*node.statement);
                d_step_of_target = nodes_[node.next].context.d_step;
            } else if (node.statement != nullptr && node.statement->kind == Statement::Kind::leave) {
                if (!node.context.loop_exit) {
                    throw InputError(node.place, "this 'break' is not inside a loop");
                }
                node.next = *node.context.loop_exit;
                d_step_of_target = node.context.d_step_of_loop;
            }
            if (d_step_of_target != node.context.d_step) {
                throw InputError(node.place, "a jump must not enter or leave a d_step");
            }
        }
    }

    /// The node that control comes to rest at, and whether it is inside atomic sequences all the way.
    std::pair<std::size_t, bool> after_jumps(std::size_t node) {
        std::vector<std::size_t> way;
        for (; nodes_[node].kind == Node::Kind::jump && !rests_.contains(node); node = nodes_[node].next) {
            if (way.size() > nodes_.size()) {
                throw InputError(nodes_[node].place, "these jumps go round without a statement; add 'skip'");
            }
            way.push_back(node);
        }
        std::pair rest = rests_.contains(node) ? rests_.at(node) : std::pair{node, nodes_[node].context.is_atomic};
        for (; !way.empty(); way.pop_back()) {
            rest.second &= nodes_[way.back()].context.is_atomic;
            rests_[way.back()] = rest;
        }
        return rest;
    }

    /// A rendezvous interrupts the sender's atomic sequence. Spin then has it stand at the jump, `fi` or `od` that
    /// leads out of the sequence or to its last statement, and counts that state.
    std::size_t after_send(const Node& send) {
        std::size_t jump = send.next;
        if (!may_meet_ || !send.context.is_atomic || send.ends_atomic) {
            return jump;
        }
        for (const std::size_t end = after_jumps(jump).first; jump != end; jump = nodes_[jump].next) {
            if (const Node& target = nodes_[nodes_[jump].next]; !target.context.is_atomic || target.ends_atomic) {
                const auto [entry, is_new] = steps_for_jumps_.emplace(jump, nodes_.size());
                if (is_new) {
                    nodes_.emplace_back(nodes_[jump]).kind = Node::Kind::step;
                }
                return entry->second;
            }
        }
        return send.next;
    }

    PointId point_of(std::size_t node) {
        const auto [entry, is_new] = points_by_node_.emplace(node, points_.size());
        if (is_new) {
            node_of_point_.push_back(node);
            const Statement* d_step = nodes_[node].context.d_step;
            points_.push_back({.is_closing_brace = nodes_[node].kind == Node::Kind::end,
                               .is_in_d_step = d_step != nullptr,
                               .spin_number = spin_numbers_.at(d_step != nullptr ? d_step : nodes_[node].statement),
                               .place = nodes_[node].place});
        }
        return entry->second;
    }

    static void add_blockers(Move& way, std::size_t first, std::size_t end) {
        for (std::size_t blocker = first; blocker < end; ++blocker) {
            way.blockers.push_back(blocker);
        }
    }

    /// Appends the first statements of a node. `way` has what the constructs around it contribute, among them the
    /// first `known_escapes` escapes.
    void offer(std::size_t index, std::size_t known_escapes, Move way, std::vector<Move>& moves) {
        const Node& node = nodes_[index];
        const std::vector<std::size_t>& escapes = node.context.escapes;
        for (; known_escapes < escapes.size(); ++known_escapes) {
            // A d_step is one step, which only its own escapes interrupt.
            if (nodes_[escapes[known_escapes]].context.d_step == node.context.d_step) {
                const std::size_t first = moves.size();
                offer(escapes[known_escapes], known_escapes, {.blockers = way.blockers}, moves);
                add_blockers(way, first, moves.size());
            }
        }
        way.labels.insert(way.labels.end(), node.labels.begin(), node.labels.end());
        const std::size_t first = moves.size();
        if (node.kind == Node::Kind::step) {
            const auto [target, is_atomic] =
                after_jumps(node.statement->kind == Statement::Kind::send ? after_send(node) : node.next);
            way.statement = node.statement;
            way.target = point_of(target);
            ++points_[way.target].entries;
            way.stays_alone = node.context.is_atomic && is_atomic;
            if (node.statement->kind == Statement::Kind::otherwise) {
                way.blockers.resize(first);
                std::iota(way.blockers.begin(), way.blockers.end(), std::size_t{0});
            }
            size_ += 1 + way.blockers.size();
            if (size_ > largest_automaton) {
                throw InputError(node.place,
                                 fmt::format("this process is too large: its steps, and the statements that "
                                             "come before each in a d_step, an 'unless' or an 'else', are more than {}",
                                             largest_automaton));
            }
            moves.push_back(way);
        }
        for (const std::size_t option : node.options) {
            Move ordered = way;
            add_blockers(ordered, first, node.context.d_step != nullptr ? moves.size() : first);
            offer(option, known_escapes, std::move(ordered), moves);
        }
        // No process rests at the first statement of an option, so Spin takes its labels for those of the next point.
        for (std::size_t move = first; node.opens_option && move < moves.size(); ++move) {
            points_[moves[move].target].labels.insert(node.labels.begin(), node.labels.end());
        }
        if (!node.options.empty() && !nodes_[node.options.front()].opens_option && points_by_node_.contains(index)) {
            const std::vector<std::string>& inner = nodes_[node.options.front()].labels;
            points_[points_by_node_.at(index)].labels.insert(inner.begin(), inner.end());
        }
    }

    const std::set<std::string>& observed_;
    bool may_meet_;
    std::deque<Node> nodes_;
    std::map<std::size_t, std::size_t> steps_for_jumps_;
    std::map<std::size_t, std::pair<std::size_t, bool>> rests_;  ///< What `after_jumps` has found.
    std::unordered_map<const Statement*, int> spin_numbers_;     ///< Null stands for the closing brace.
    int last_spin_number_ = 0;
    std::size_t start_ = 0;
    std::size_t size_ = 0;
    std::map<std::string, std::size_t> labelled_;
    Automaton points_;
    std::vector<std::size_t> node_of_point_;
    std::map<std::size_t, PointId> points_by_node_;
};

}  // namespace

bool Point::has_unconditional_move() const {
    return std::ranges::any_of(moves, [](const Move& move) {
        return move.statement->kind != Statement::Kind::condition && !move.statement->communicates();
    });
}

bool Point::has_label_starting(std::string_view prefix) const {
    return std::ranges::any_of(labels, [&](const std::string& label) { return label.starts_with(prefix); });
}

Automaton automaton_of(const Proctype& claim) {
    return AutomatonBuilder(claim, {}, false).build();
}

std::vector<Automaton> automata_of(const Program& program) {
    std::vector<std::set<std::string>> observed(program.proctypes.size());
    for (const Expr& use : program.label_references) {
        observed[use.proctype].insert(use.label);
    }
    std::vector<Automaton> automata;
    const bool may_meet = std::ranges::count(program.channels, 0, &Channel::capacity) != 0;
    for (const Proctype& proctype : program.proctypes) {
        automata.push_back(AutomatonBuilder(proctype, observed[automata.size()], may_meet).build());
    }
    return automata;
}

}  // namespace graft::promela
