#include "engine/match/matcher.hpp"

#include <bit>
#include <utility>

namespace graft::engine {

Matcher::Matcher(const Code& code, const WorkGraph& graph, Evaluator& evaluator, EventStack& events, Watchdog& watchdog)
    : code_(code),
      graph_(graph),
      evaluator_(evaluator),
      events_(events),
      watchdog_(watchdog),
      registers_(evaluator.registers()),
      index_(code, graph) {
    evaluator.call = [this](const Term& term) { return call(term); };
}

void Matcher::find(Address plan, Wishes wishes) {
    wishes_ = wishes;
    trail_.clear();
    weight_ = 1;
    ++searches_;
    path_depth_ = universal_depth_ = call_depth_ = 0;
    const std::size_t first = events_.size();
    seeks_failure_ = is_confirming_ = is_in_doubt_ = has_doubtful_match_ = false;
    evaluator_.failure.reset();
    run(&code_.ops[plan]);
    events_.tidy(first);
    if (evaluator_.failure && !failure) [[unlikely]] {
        find_failure(plan);
    }
}

bool Matcher::run_alone(const Op& op) {
    const std::array<Op, 2> plan{op, {.code = Opcode::succeed}};
    seeks_failure_ = is_in_doubt_ = false;
    return run(plan.data());
}

[[gnu::always_inline]] inline bool Matcher::has_edge(const Op* op) const {
    const NodeId source = node_of(registers_[op->a]);
    const Word edge = edge_word(op->label, registers_[op->b]);
    return ((op->among & among_cells) != 0 && end_of(edge) != nothing &&
            graph_.cell(source, op->label) == end_of(edge)) ||
           ((op->among & among_dynamic) != 0 && contains(graph_.out(source), edge)) ||
           ((op->among & among_static) != 0 && contains(graph_.layout().static_out.of(source), edge));
}

bool Matcher::log_reads(const Op* op) {
    const NodeId node = node_of(registers_[op->a]);
    switch (op->code) {
        case Opcode::scan:
            for (const Word type : code_.lists[op->index]) {
                read_log->is_global |= read_log->is_mobile(static_cast<TypeId>(type));
                if (!read_log->is_global && (op->set | op->clear) != 0) {
                    std::ranges::for_each(graph_.nodes_of(static_cast<TypeId>(type)),
                                          [&](NodeId each) { read_log->note_bits(each); });
                }
            }
            break;
        case Opcode::out:
        case Opcode::in:
        case Opcode::has:
        case Opcode::lacks:
            if ((op->among & among_dynamic) != 0) {
                read_log->note_edges(node, op->code == Opcode::in, op->label);
            }
            break;
        case Opcode::switch_edge:
            read_log->note_edges(node, false, op->label);
            break;
        case Opcode::bits:
            read_log->note_bits(node);
            break;
        case Opcode::any_out:
        case Opcode::any_in:
            read_log->note_all_edges(node, op->code == Opcode::any_in);
            break;
        case Opcode::no_dangling:
            read_log->note_all_edges(node, false);
            read_log->note_all_edges(node, true);
            break;
        case Opcode::switch_label:
            read_log->is_global = true;
            break;
        default:
            break;
    }
    return !read_log->is_global;
}

template <bool LogsReads>
// NOLINTNEXTLINE(readability-function-size): one case per operation
bool Matcher::run(const Op* op) {
    Word* const registers = registers_;
    for (bool holds = true; holds; ++op) {
        if constexpr (LogsReads) {
            if (const std::optional<bool> verdict = read_log->intercept ? read_log->intercept(*op) : std::nullopt) {
                holds = *verdict;
                continue;
            }
            if (!log_reads(op)) {
                return true;
            }
        }
        const Word a = registers[op->a];
        switch (op->code) {
            case Opcode::scan:
                return wishes_.resumes_scans ? scan_onwards(op) : scan(op);
            case Opcode::each_of:
                return run_for_each(op, code_.lists[op->index]);
            case Opcode::out:
            case Opcode::in: {
                const bool forwards = op->code == Opcode::out;
                const Layout& layout = graph_.layout();
                Edges edges;
                if ((op->among & among_static) != 0) {
                    edges = with_label((forwards ? layout.static_out : layout.static_in).of(node_of(a)), op->label);
                }
                if (const Word held =
                        (op->among & among_cells) != 0 && forwards ? graph_.cell(node_of(a), op->label) : nothing;
                    held != nothing) {
                    registers[op->b] = held;
                    if (graph_.is_regular()) {
                        break;
                    }
                    if (run(op + 1)) {
                        return true;
                    }
                }
                if ((op->among & among_dynamic) != 0) {
                    if (!edges.empty() && run_for_each(op, edges)) {
                        return true;
                    }
                    edges = with_label(forwards ? graph_.out(node_of(a)) : graph_.in(node_of(a)), op->label);
                }
                if (edges.size() != 1) {
                    return !edges.empty() && run_for_each(op, edges);
                }
                registers[op->b] = end_of(edges.front());
                break;
            }
            case Opcode::range:
                return run_range(op);
            case Opcode::look_up: {
                const std::span<const Case> found = cases_for(code_.tables[op->index], a, op->set != 0);
                if (found.size() != 1) {
                    return run_for_each(op, found);
                }
                registers[op->b] = found.front().address;
                break;
            }
            case Opcode::any_out:
            case Opcode::any_in:
                return run_any_edge(op);
            case Opcode::path:
                return run_path(op);
            case Opcode::type_of:
                registers[op->b] = type_word(graph_.type(node_of(a)));
                break;
            case Opcode::copy:
                registers[op->b] = a;
                break;
            case Opcode::compute:
                registers[op->b] = evaluator_.value(op->index);
                if (registers[op->b] == nothing) {
                    registers[op->b] = undefined;
                    holds = op->set != 0;
                }
                break;
            case Opcode::require:
                // The operations that follow find out the same, by reads that can be logged.
                holds = LogsReads || std::ranges::all_of(code_.lists[op->index], [&](Word label) {
                            return graph_.has_label(static_cast<LabelId>(label));
                        });
                break;
            case Opcode::has:
                holds = has_edge(op);
                break;
            case Opcode::lacks:
                holds = !has_edge(op);
                break;
            case Opcode::bits:
                holds = has_bits(op);
                break;
            case Opcode::is_type:
                holds = is_node(a) && code_.type_sets[op->index].test(graph_.type(node_of(a)));
                break;
            case Opcode::has_tag:
                holds = (tag_bit(tag_of(a)) & op->set) != 0 || a == undefined;
                break;
            case Opcode::in_list:
                holds = std::ranges::binary_search(code_.lists[op->index], a);
                break;
            case Opcode::same:
                holds = a == registers[op->b];
                break;
            case Opcode::differ:
                holds = a != registers[op->b];
                break;
            case Opcode::within:
                holds = is_within(op);
                break;
            case Opcode::below:
                holds = a < registers[op->b] + op->set;
                break;
            case Opcode::holds:
                holds = evaluator_.holds(op->index);
                break;
            case Opcode::no_dangling:
                holds = !leaves_dangling_edge(op);
                break;
            case Opcode::some:
            case Opcode::none:
                if (seeks_failure_) [[unlikely]] {
                    return run_subplan_for_failure(op);
                }
                holds = run(&code_.ops[op->sub]) == (op->code == Opcode::some);
                break;
            case Opcode::choice:
            case Opcode::fork:
                return run_fork(op);
            case Opcode::jump:
                return run(&code_.ops[op->sub]);
            case Opcode::if_irregular:
                if (!graph_.is_regular()) [[unlikely]] {
                    has_met_irregular_graph = true;
                    op = &code_.ops[op->sub] - 1;
                }
                break;
            case Opcode::switch_word: {
                const std::vector<Word>& addresses = code_.lists[op->index];
                if (a - op->set >= addresses.size() || addresses[a - op->set] == 0) {
                    return false;
                }
                op = &code_.ops[addresses[a - op->set] - 1];
                break;
            }
            case Opcode::switch_cells:
                return run_cell_switch(op);
            case Opcode::switch_type:
                return is_node(a) && run_cases(op, graph_.type(node_of(a)));
            case Opcode::switch_edge:
                return run_switch(op);
            case Opcode::switch_label:
                return run_label_switch(op);
            case Opcode::forall:
                return (LogsReads || op->clear == 0 || !is_repeat(op)) && run_forall(op);
            case Opcode::each:
                return is_in_doubt_ ? end_in_doubt() : run_each(op);
            case Opcode::collect:
                return is_in_doubt_ ? !end_in_doubt() : collect(op);
            case Opcode::record:
                return run_record(op);
            case Opcode::succeed:
                return !is_in_doubt_ || end_in_doubt();
            case Opcode::result:
                return note_result(op);
            case Opcode::emit:
                if (seeks_failure_) [[unlikely]] {
                    return note_failure(op);
                }
                events_.push(op->index, op->sub, trail_, registers, wishes_.with_variables);
                return wishes_.first_only;
        }
    }
    return seeks_failure_ && run_past_undefined(op - 1);
}

template bool Matcher::run<false>(const Op* op);
template bool Matcher::run<true>(const Op* op);

[[gnu::always_inline]] inline bool Matcher::run_candidate(const Op* op) {
    if (read_log != nullptr || seeks_failure_) [[unlikely]] {
        return run(op);
    }
    for (;; ++op) {
        bool holds = false;
        if (op->code == Opcode::lacks || op->code == Opcode::has) {
            holds = has_edge(op) == (op->code == Opcode::has);
        } else if (op->code == Opcode::differ) {
            holds = registers_[op->a] != registers_[op->b];
        } else if (op->code == Opcode::bits) {
            holds = has_bits(op);
        } else {
            return run<false>(op);
        }
        if (!holds) {
            return false;
        }
    }
}

bool Matcher::is_repeat(const Op* op) {
    constexpr unsigned hash_bits = 8;
    if (seeks_failure_) {
        return false;
    }
    Arrival arrival{searches_, op};
    std::uint64_t hash = op->sub;
    Word* value = arrival.values.data();
    for (const Register source : code_.register_lists[op->clear - 1]) {
        *value++ = registers_[source];
        hash = (hash + registers_[source]) * 0x9e3779b97f4a7c15U;
    }
    arrivals_.resize(std::size_t{1} << hash_bits);
    return std::exchange(arrivals_[hash >> (64 - hash_bits)], arrival) == arrival;
}

bool Matcher::scan(const Op* op) {
    const std::uint64_t tested = op->set | op->clear;
    for (const Word type : code_.lists[op->index]) {
        const std::vector<NodeId>& nodes = graph_.nodes_of(static_cast<TypeId>(type));
        if (std::size_t start = 0; is_indexed(nodes.size())) [[unlikely]] {
            if (scan_candidates(op, static_cast<TypeId>(type), start)) {
                return true;
            }
            continue;
        }
        watchdog_.tick(1 + std::ssize(nodes) / 16);
        const std::ptrdiff_t stride = wishes_.prefers_new_nodes ? -1 : 1;
        std::ptrdiff_t index = wishes_.prefers_new_nodes ? std::ssize(nodes) - 1 : 0;
        for (std::size_t left = nodes.size(); left != 0; --left, index += stride) {
            const NodeId node = nodes[static_cast<std::size_t>(index)];
            if ((graph_.bits(node) & tested) == op->set) {
                registers_[op->b] = node;
                if (run_candidate(op + 1)) {
                    return true;
                }
            }
        }
    }
    return false;
}

bool Matcher::scan_onwards(const Op* op) {
    watchdog_.tick();
    scan_starts_.resize(code_.ops.size());
    std::size_t& start = scan_starts_[static_cast<std::size_t>(op - code_.ops.data())];
    for (const Word type : code_.lists[op->index]) {
        const std::vector<NodeId>& nodes = graph_.nodes_of(static_cast<TypeId>(type));
        if (is_indexed(nodes.size())) [[unlikely]] {
            if (scan_candidates(op, static_cast<TypeId>(type), start)) {
                return true;
            }
            continue;
        }
        std::size_t index = start < nodes.size() ? start : 0;
        for (std::size_t left = nodes.size(); left != 0; --left, index = index + 1 == nodes.size() ? 0 : index + 1) {
            registers_[op->b] = nodes[index];
            if ((graph_.bits(nodes[index]) & (op->set | op->clear)) == op->set && run(op + 1)) {
                start = index;
                return true;
            }
        }
    }
    return false;
}

/// Most branches of specialised rules fail on bits or cells, which is not worth a call.
[[gnu::always_inline]] inline bool Matcher::run_branch(Word address) {
    const Op* branch = &code_.ops[address];
    if (read_log != nullptr) [[unlikely]] {
        return run<true>(branch);
    }
    while (branch->code == Opcode::within ? is_within(branch) : branch->code == Opcode::bits && has_bits(branch)) {
        ++branch;
    }
    return branch->code != Opcode::within && branch->code != Opcode::bits && run<false>(branch);
}

void Matcher::run_flag_tables(const Op* op) {
    for (const FlagTable& table : code_.flag_tables[op->sub - 1]) {
        std::uint64_t flags = 0;
        for (const auto& [node, rotation, bits] : table.fields) {
            flags |= std::rotl(graph_.bits(node) & bits, static_cast<int>(rotation));
        }
        std::uint64_t open = 0;
        for (auto branch = table.branches.rbegin(); branch != table.branches.rend(); ++branch) {
            open = 2 * open + ((flags & branch->tested) == branch->set ? 1 : 0);
        }
        for (; open != 0; open &= open - 1) {
            const Op* const rest = &code_.ops[table.branches[static_cast<unsigned>(std::countr_zero(open))].rest];
            if (rest->code == Opcode::emit) {
                events_.push(rest->index, rest->sub, trail_, registers_, wishes_.with_variables);
            } else {
                run_candidate(rest);
            }
        }
    }
}

bool Matcher::run_fork(const Op* op) {
    if (op->sub != 0 && read_log == nullptr && !seeks_failure_ && !wishes_.first_only) {
        run_flag_tables(op);
        return false;
    }
    for (const Word address : code_.lists[op->index]) {
        if (run_branch(address)) {
            return true;
        }
    }
    return false;
}

bool Matcher::run_cell_switch(const Op* op) {
    const std::vector<Word>& wanted = code_.lists[op->sub];
    const Word* const addresses = code_.lists[op->index].data();
    for (std::size_t word = 0; word < wanted.size(); ++word) {
        for (std::uint64_t rest = wanted[word] & graph_.busy_cells()[word]; rest != 0; rest &= rest - 1) {
            if (run_branch(addresses[64 * word + static_cast<unsigned>(std::countr_zero(rest))])) {
                return true;
            }
        }
    }
    return false;
}

/// From the back, where taking an edge out of a long list is cheap.
bool Matcher::run_for_each(const Op* op, Edges edges) {
    watchdog_.tick_for(edges.size());
    for (std::size_t index = edges.size(); index-- != 0;) {
        registers_[op->b] = end_of(edges[index]);
        if (run_candidate(op + 1)) {
            return true;
        }
    }
    return false;
}

bool Matcher::run_for_each(const Op* op, std::span<const Case> nodes) {
    return std::ranges::any_of(nodes, [&](const Case& entry) {
        registers_[op->b] = entry.address;
        return run(op + 1);
    });
}

bool Matcher::run_any_edge(const Op* op) {
    watchdog_.tick();
    return graph_.any_edge(node_of(registers_[op->a]), op->code == Opcode::any_in, [&](Word edge) {
        registers_[op->b] = end_of(edge);
        registers_[op->c] = label_word(label_of(edge));
        return run(op + 1);
    });
}

bool Matcher::run_path(const Op* op) {
    if (path_depth_ == path_finders_.size()) {
        path_finders_.push_back(std::make_unique<PathFinder>(code_, graph_));
    }
    PathFinder& finder = *path_finders_[path_depth_++];
    finder.start(op->index, registers_[op->a], registers_, read_log, shares_paths ? searches_ : 0);
    bool stop = false;
    while (!stop && (registers_[op->b] = finder.next_end()) != nothing) {
        stop = run(op + 1);
    }
    if (stop) {
        finder.keep_way();
    }
    watchdog_.tick_for(finder.visits());
    --path_depth_;
    return stop;
}

bool Matcher::run_switch(const Op* op) {
    return graph_.any_edge(node_of(registers_[op->a]), false, op->label,
                           [&](Word edge) { return run_cases(op, end_of(edge)); });
}

bool Matcher::run_label_switch(const Op* op) {
    const std::span<const std::uint64_t> labels = graph_.labels_seen();
    for (std::size_t word = 0; word < labels.size(); ++word) {
        for (std::uint64_t rest = labels[word]; rest != 0; rest &= rest - 1) {
            if (run_cases(op, 64 * word + static_cast<unsigned>(std::countr_zero(rest)))) {
                return true;
            }
        }
    }
    return false;
}

bool Matcher::run_cases(const Op* op, Word key) {
    const std::vector<Case>& table = code_.tables[op->index];
    for (auto next = std::ranges::lower_bound(table, key, {}, &Case::key); next != table.end() && next->key == key;
         ++next) {
        if (run(&code_.ops[next->address])) {
            return true;
        }
    }
    return false;
}

bool Matcher::leaves_dangling_edge(const Op* op) const {
    const Word node = registers_[op->a];
    const std::vector<Register>& matched = code_.register_lists[op->index];
    const auto dangles = [&](Word source, Word edge, Word target) {
        for (std::size_t index = 0; index < matched.size(); index += 3) {
            if (registers_[matched[index]] == source && label_in(registers_[matched[index + 1]]) == label_of(edge) &&
                registers_[matched[index + 2]] == target) {
                return false;
            }
        }
        return is_node(target) || target == nowhere;
    };
    return graph_.any_edge(node_of(node), false, [&](Word edge) { return dangles(node, edge, end_of(edge)); }) ||
           graph_.any_edge(node_of(node), true, [&](Word edge) { return dangles(end_of(edge), edge, node); });
}

bool Matcher::run_record(const Op* op) {
    const std::size_t size = trail_.size();
    for (; op->code == Opcode::record; ++op) {
        for (const Register source : code_.register_lists[op->index]) {
            trail_.push_back(registers_[source]);
        }
        trail_.push_back(op->sub);
    }
    const bool stop = run(op);
    trail_.resize(size);
    return stop;
}

bool Matcher::run_forall(const Op* op) {
    if (universal_depth_ == universals_.size()) {
        universals_.push_back(std::make_unique<Universal>());
    }
    Universal& universal = *universals_[universal_depth_++];
    const std::vector<Fold>& folds = code_.folds[op->index];
    universal.folds = &folds;
    universal.trail_base = trail_.size();
    universal.matches = 0;
    universal.totals.clear();
    for (const Fold& fold : folds) {
        universal.totals.push_back(fold.empty);
    }
    universal.settled.clear();
    universal.choices.clear();

    Universal* const outer = std::exchange(universal_, &universal);
    const bool was_in_doubt = std::exchange(is_in_doubt_, false);
    const bool had_doubtful_match = std::exchange(has_doubtful_match_, false);
    bool holds = !run(&code_.ops[op->sub]) && (universal.matches >= op->set || has_doubtful_match_);
    const bool is_doubtful = std::exchange(has_doubtful_match_, had_doubtful_match);
    is_in_doubt_ = was_in_doubt || is_doubtful;
    universal_ = outer;
    for (std::size_t index = 0; index < folds.size(); ++index) {
        registers_[folds[index].result] = is_doubtful ? undefined : universal.totals[index];
        holds &= is_doubtful || universal.totals[index] != nothing;
    }
    const bool stop = holds && run_combinations(op + 1, universal);
    --universal_depth_;
    is_in_doubt_ = was_in_doubt;
    return stop;
}

/// Goes on once for each way to pick one alternative per match.
bool Matcher::run_combinations(const Op* op, const Universal& universal) {
    make_room(trail_, trail_.size() + universal.settled.size());
    trail_.insert(trail_.end(), universal.settled.begin(), universal.settled.end());
    const std::size_t settled = trail_.size();
    std::vector<std::size_t> picks(universal.choices.size());
    bool stop = false;
    for (bool more = true; more && !stop;) {
        watchdog_.tick_for(settled + picks.size());
        trail_.resize(settled);
        for (std::size_t match = 0; match < picks.size(); ++match) {
            const std::vector<Word>& way = universal.choices[match][picks[match]];
            trail_.insert(trail_.end(), way.begin(), way.end());
        }
        stop = run(op);
        more = false;
        for (std::size_t match = 0; match < picks.size() && !more; ++match) {
            picks[match] = (picks[match] + 1) % universal.choices[match].size();
            more = picks[match] != 0;
        }
    }
    trail_.resize(universal.trail_base);
    return stop;
}

/// True if the match fails what is demanded of it.
bool Matcher::run_each(const Op* op) {
    watchdog_.tick();
    Universal& universal = *universal_;
    for (std::size_t index = 0; index < universal.totals.size(); ++index) {
        const Fold& fold = (*universal.folds)[index];
        Word& total = universal.totals[index];
        const Word operand = registers_[fold.operand];
        total = universal.matches == 0 ? operand : evaluator_.apply(fold.op, total, operand);
        if (total == nothing) {
            return !seeks_failure_ || end_in_doubt();
        }
    }
    ++universal.matches;
    universal.ways.clear();
    if (run(&code_.ops[op->sub])) {
        return false;
    }
    std::vector<std::vector<Word>>& ways = universal.ways;
    std::ranges::sort(ways);
    ways.erase(std::unique(ways.begin(), ways.end()), ways.end());
    if (ways.size() == 1) {
        universal.settled.insert(universal.settled.end(), ways.front().begin(), ways.front().end());
    } else if (!ways.empty()) {
        universal.choices.push_back(ways);
    }
    return ways.empty();
}

bool Matcher::collect(const Op* op) {
    const auto first = trail_.begin() + static_cast<std::ptrdiff_t>(universal_->trail_base);
    if (op->index != 0) {
        universal_->ways.emplace_back(first, trail_.end());
        return false;
    }
    make_room(universal_->settled, universal_->settled.size() + static_cast<std::size_t>(trail_.end() - first));
    std::copy(first, trail_.end(), std::back_inserter(universal_->settled));
    return true;
}

}  // namespace graft::engine
