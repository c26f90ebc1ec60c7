#include "engine/space/accesses/failure_reasons.hpp"

#include "base/containers.hpp"

namespace graft::engine {
namespace {

constexpr FactSet always = FactTable::always;

constexpr bool is_known(Word word) {
    return tag_of(word) != Tag::special;
}

StatePart edges_part(NodeId node, const Op* op) {
    return {node, op->label, op->code == Opcode::in ? StatePart::Kind::in : StatePart::Kind::out};
}

}  // namespace

/// The facts that force all of several results, or any of them. It keeps only the reasons that are needed for that.
class FailureReasons::Combination {
public:
    Combination(FailureReasons& owner, bool needs_all)
        : table_(owner.facts_),
          reasons_(owner.reasons_),
          needs_all_(needs_all),
          first_(reasons_.size()),
          next_(first_),
          facts_(needs_all ? always : 0) {}

    /// The reasons since the last call are those of this result. Returns whether further results cannot matter.
    bool add(FactSet facts) {
        if (needs_all_) {
            facts_ &= facts;
            reasons_.resize(facts_ == 0 ? first_ : reasons_.size());
            return facts_ == 0;
        }
        if (facts == always && (facts_ != always || contested(next_, reasons_.size()) < contested(first_, next_))) {
            reasons_.erase(at(first_), at(next_));
        } else if ((facts & ~facts_) == 0) {
            reasons_.resize(next_);
        }
        next_ = reasons_.size();
        facts_ |= facts;
        return facts_ == always && contested(first_, next_) == 0;
    }
    [[nodiscard]] FactSet facts() const { return facts_; }

private:
    [[nodiscard]] std::vector<StatePart>::iterator at(std::size_t index) const {
        return reasons_.begin() + static_cast<std::ptrdiff_t>(index);
    }
    [[nodiscard]] std::ptrdiff_t contested(std::size_t from, std::size_t to) const {
        return std::count_if(at(from), at(to), [&](StatePart part) { return table_.is_about(part); });
    }

    const FactTable& table_;
    std::vector<StatePart>& reasons_;
    bool needs_all_;
    std::size_t first_;
    std::size_t next_;
    FactSet facts_;
};

FailureReasons::FailureReasons(Workspace& workspace, AccessLog& log, FactTable& facts)
    : code_(workspace.program.code),
      graph_(workspace.graph),
      evaluator_(workspace.evaluator),
      registers_(evaluator_.registers()),
      log_(log),
      facts_(facts) {
    log.is_dead_end = [this](const Op& op) { return is_dead_end(op); };
}

bool FailureReasons::add(Address plan, std::vector<StatePart>& reads) {
    return force_failure(&code_.ops[plan], false, reads) == always;
}

FactSet FailureReasons::find_blockers(Address plan, std::vector<StatePart>& reads) {
    return force_failure(&code_.ops[plan], true, reads);
}

FactSet FailureReasons::force_failure(const Op* plan, bool uses_facts, std::vector<StatePart>& reads) {
    reasons_.clear();
    uses_facts_ = uses_facts;
    is_forcing_ = true;
    // It evaluates terms that the matcher may never come to.
    const std::optional<Arithmetic::Failure> failure = evaluator_.failure;
    const FactSet facts = force(plan, false);
    evaluator_.failure = failure;
    is_forcing_ = false;
    append(reads, reasons_);
    return facts;
}

bool FailureReasons::is_dead_end(const Op& op) {
    const bool reads_edges =
        op.code == Opcode::out || op.code == Opcode::in || op.code == Opcode::has || op.code == Opcode::lacks;
    if ((!reads_edges && op.code != Opcode::bits) || is_forcing_ || !is_node(registers_[op.a])) {
        return false;
    }
    const NodeId node = node_of(registers_[op.a]);
    if (!facts_.is_about(reads_edges ? edges_part(node, &op) : StatePart{node, 0, StatePart::Kind::flags})) {
        return false;
    }
    std::vector<StatePart> reads;
    log_.take_reads(reads);
    const bool fails = force_failure(&op, false, reads) == always;
    log_.put_back(reads);
    return fails;
}

FactSet FailureReasons::force(const Op* op, bool to_hold) {
    switch (op->code) {
        case Opcode::emit:
        case Opcode::succeed:
            return to_hold ? always : 0;
        case Opcode::require:
        case Opcode::record:
            return force(op + 1, to_hold);
        case Opcode::jump:
            return force(&code_.ops[op->sub], to_hold);
        case Opcode::copy:
            registers_[op->b] = registers_[op->a];
            return force(op + 1, to_hold);
        case Opcode::fork: {
            Combination ways(*this, !to_hold);
            std::ranges::any_of(code_.lists[op->index],
                                [&](Word way) { return ways.add(force(&code_.ops[way], to_hold)); });
            return ways.facts();
        }
        case Opcode::out:
        case Opcode::in:
        case Opcode::switch_edge:
            return force_edges(op, to_hold);
        case Opcode::path:
            return force_path(op, to_hold);
        case Opcode::scan:
            return force_scan(op, to_hold);
        case Opcode::switch_type: {
            const Word node = registers_[op->a];
            return !is_node(node) ? 0 : force_cases(op, graph_.type(node_of(node)), to_hold);
        }
        case Opcode::compute: {
            // Its reads must stay whichever way the rest goes.
            const std::size_t first = reasons_.size();
            registers_[op->b] = value(op->index);
            const FactSet rest = to_hold && !is_known(registers_[op->b]) ? 0 : force(op + 1, to_hold);
            reasons_.resize(rest == 0 ? first : reasons_.size());
            return rest;
        }
        case Opcode::any_out:
        case Opcode::any_in:
            registers_[op->c] = nothing;
            [[fallthrough]];
        case Opcode::each_of:
        case Opcode::range:
        case Opcode::look_up:
        case Opcode::type_of:
            registers_[op->b] = nothing;
            return to_hold ? 0 : force(op + 1, false);
        default:
            break;
    }
    if (op->code > Opcode::none) {
        return 0;
    }
    Combination sequence(*this, to_hold);
    if (!sequence.add(force_test(op, to_hold))) {
        sequence.add(force(op + 1, to_hold));
    }
    return sequence.facts();
}

FactSet FailureReasons::force_edges(const Op* op, bool to_hold) {
    if (!is_node(registers_[op->a])) {
        return to_hold ? 0 : force_with_end(op, nothing, false);
    }
    const StatePart part = edges_part(node_of(registers_[op->a]), op);
    if (!facts_.is_about(part)) {
        return force_edges_by_reading(op, to_hold);
    }
    const std::size_t first = reasons_.size();
    Combination any(*this, false);
    if (!to_hold && any.add(force_with_end(op, nothing, false))) {
        return always;
    }
    if (!uses_facts_) {
        any.add(force_edges_by_reading(op, to_hold));
        return any.facts();
    }
    facts_.for_each_fact(part, [&](const FactTable::Statement& statement, FactSet fact) {
        const FactSet if_absent = to_hold ? 0 : always;
        const std::size_t known = reasons_.size();
        const FactSet forced = fact & (statement.is_present ? force_with_end(op, statement.value, to_hold) : if_absent);
        reasons_.resize(forced == 0 ? known : reasons_.size());
        any.add(forced);
    });
    // Facts are better than a read of the edges, unless knowing their ends leads to further facts.
    const std::size_t own = reasons_.size();
    const FactSet by_reading = force_edges_by_reading(op, to_hold);
    if ((by_reading & ~any.facts()) == 0 || (by_reading == always && any.facts() != 0)) {
        reasons_.resize(own);
        return any.facts();
    }
    reasons_.erase(reasons_.begin() + static_cast<std::ptrdiff_t>(first),
                   reasons_.begin() + static_cast<std::ptrdiff_t>(own));
    return by_reading;
}

FactSet FailureReasons::force_edges_by_reading(const Op* op, bool to_hold) {
    const NodeId node = node_of(registers_[op->a]);
    const std::size_t first = reasons_.size();
    log_.add_edge_read(node, op->code == Opcode::in, op->label, reasons_);
    Combination ways(*this, !to_hold);
    graph_.any_edge(node, op->code == Opcode::in, op->label,
                    [&](Word edge) { return ways.add(force_with_end(op, end_of(edge), to_hold)); });
    reasons_.resize(ways.facts() == 0 ? first : reasons_.size());
    return ways.facts();
}

FactSet FailureReasons::force_with_end(const Op* op, Word end, bool to_hold) {
    if (op->code == Opcode::switch_edge) {
        return end == nothing ? 0 : force_cases(op, end, to_hold);
    }
    registers_[op->b] = end;
    return force(op + 1, to_hold);
}

FactSet FailureReasons::force_path(const Op* op, bool to_hold) {
    const auto has_variable = [](const std::vector<PathAutomaton::Move>& moves) {
        return std::ranges::any_of(moves, &PathAutomaton::Move::has_variable);
    };
    const Word from = registers_[op->a];
    Combination any(*this, false);
    if ((!to_hold && any.add(force_with_end(op, nothing, false))) || facts_.empty() || !is_node(from) ||
        std::ranges::any_of(code_.automata[op->index].moves, has_variable)) {
        return any.facts();
    }
    Combination ways(*this, !to_hold);
    std::vector<StatePart> followed;
    std::ranges::any_of(log_.path_ends(*op, from, followed),
                        [&](Word end) { return ways.add(force_with_end(op, end, to_hold)); });
    if (ways.facts() != 0) {
        append(reasons_, followed);
    }
    any.add(ways.facts());
    return any.facts();
}

FactSet FailureReasons::force_scan(const Op* op, bool to_hold) {
    const std::size_t first = reasons_.size();
    log_.add_scan_read(*op, reasons_);
    const std::array<Op, 2> way{Op{.code = Opcode::bits, .a = op->b, .set = op->set, .clear = op->clear},
                                Op{.code = Opcode::jump, .sub = static_cast<Address>(op + 1 - code_.ops.data())}};
    Combination ways(*this, !to_hold);
    std::ranges::any_of(code_.lists[op->index], [&](Word type) {
        return std::ranges::any_of(graph_.nodes_of(static_cast<TypeId>(type)), [&](NodeId node) {
            registers_[op->b] = node;
            return ways.add(force(way.data(), to_hold));
        });
    });
    reasons_.resize(ways.facts() == 0 ? first : reasons_.size());
    return ways.facts();
}

FactSet FailureReasons::force_cases(const Op* op, Word key, bool to_hold) {
    Combination ways(*this, !to_hold);
    std::ranges::any_of(cases_for(code_.tables[op->index], key, false),
                        [&](const Case& way) { return ways.add(force(&code_.ops[way.address], to_hold)); });
    return ways.facts();
}

FactSet FailureReasons::force_test(const Op* op, bool to_hold) {
    if (op->code == Opcode::some || op->code == Opcode::none) {
        return force(&code_.ops[op->sub], to_hold == (op->code == Opcode::some));
    }
    if (const FactSet facts = uses_facts_ ? force_test_by_facts(op, to_hold) : 0; facts != 0) {
        return facts;
    }
    const std::size_t first = reasons_.size();
    if (test(op) == to_hold) {
        return always;
    }
    reasons_.resize(first);
    return 0;
}

FactSet FailureReasons::force_test_by_facts(const Op* op, bool to_hold) {
    const bool is_of_edge = op->code == Opcode::has || op->code == Opcode::lacks;
    if ((!is_of_edge && op->code != Opcode::bits) || !is_node(registers_[op->a])) {
        return 0;
    }
    const NodeId node = node_of(registers_[op->a]);
    const auto result_under = [&](const FactTable::Statement& statement) -> std::optional<bool> {
        if (is_of_edge) {
            const Word end = registers_[op->b];
            const bool is_told = is_known(end) && (!statement.is_present || statement.value != nothing);
            return is_told ? std::optional((statement.value == end) == (op->code == Opcode::has)) : std::nullopt;
        }
        const std::uint64_t bit = graph_.layout().labels[statement.label].bit;
        if (((statement.is_present ? op->clear : op->set) & bit) != 0) {
            return false;
        }
        return (op->set | op->clear) == bit ? std::optional(true) : std::nullopt;
    };
    FactSet facts = 0;
    facts_.for_each_fact(is_of_edge ? edges_part(node, op) : StatePart{node, 0, StatePart::Kind::flags},
                         [&](const FactTable::Statement& statement, FactSet fact) {
                             facts |= result_under(statement) == to_hold ? fact : 0;
                         });
    return facts;
}

std::optional<bool> FailureReasons::test(const Op* op) {
    if (op->code == Opcode::holds) {
        const Word truth = value(op->index);
        return is_known(truth) ? std::optional(evaluator_.is_true(truth)) : std::nullopt;
    }
    const Word a = registers_[op->a];
    const auto knows_both = [&] { return is_known(a) && is_known(registers_[op->b]); };
    const bool needs_node = op->code == Opcode::has || op->code == Opcode::lacks || op->code == Opcode::bits;
    if (needs_node ? !is_node(a) : !is_known(a)) {
        return {};
    }
    switch (op->code) {
        case Opcode::has:
        case Opcode::lacks: {
            // `nowhere` is the end of a flag.
            const Word end = registers_[op->b];
            if (!knows_both() && end != nowhere) {
                return {};
            }
            end == a ? log_.add_loop_read(node_of(a), op->label, reasons_)
                     : log_.add_edge_read(node_of(a), false, op->label, reasons_);
            return graph_.any_edge(node_of(a), false, op->label, [&](Word edge) { return end_of(edge) == end; }) ==
                   (op->code == Opcode::has);
        }
        case Opcode::bits:
            if ((op->set | op->clear) != 0) {
                log_.add_flags_read(node_of(a), reasons_);
            }
            return (graph_.bits(node_of(a)) & (op->set | op->clear)) == op->set;
        case Opcode::is_type:
            return is_node(a) && code_.type_sets[op->index].test(graph_.type(node_of(a)));
        case Opcode::has_tag:
            return (tag_bit(tag_of(a)) & op->set) != 0;
        case Opcode::same:
        case Opcode::differ:
            return knows_both() ? std::optional((a == registers_[op->b]) == (op->code == Opcode::same)) : std::nullopt;
        default:
            return {};
    }
}

Word FailureReasons::value(TermId term) {
    if (!has_known_inputs(term)) {
        return nothing;
    }
    const Word result = evaluator_.value(term);
    log_.take_reads(reasons_);
    return result;
}

bool FailureReasons::has_known_inputs(TermId id) const {
    const Term& term = code_.terms[id];
    return term.arity == 0 ? is_known(registers_[term.source])
                           : std::all_of(term.operands.begin(), term.operands.begin() + term.arity,
                                         [&](TermId operand) { return has_known_inputs(operand); });
}

}  // namespace graft::engine
