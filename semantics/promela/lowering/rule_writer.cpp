// A rule starts at each control point where a process can stand. Inside an `atomic` or `d_step` it takes in the
// following statements too, for as long as that stays small. Where it must stop early, it leaves the process at a
// position marked "alone", from which only the recipe `exclusive_run` goes on. In a model with priorities, every
// step is a recipe, which ends by finding the top priority.

#include "semantics/promela/lowering/rule_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "semantics/promela/lowering/translator.hpp"

namespace graft::promela {
namespace {

constexpr std::size_t most_statements_in_rule = 48;
constexpr std::size_t most_alternatives = 16;
constexpr std::int64_t heaviest_rule = 128;
constexpr std::size_t most_statements_in_label = 4;
/// Long rules run faster, but they copy a statement for each way to it, and their start for each way to go on. Once the
/// rules are so large, the time to load them matters more, and only a few clauses may still be copied.
constexpr std::size_t most_bytes_with_copies = 1536U << 10U;
constexpr std::size_t most_copied_clauses = 6;
constexpr std::size_t most_rule_bytes = 32U << 20U;

std::string any_of_rules(const std::vector<std::string>& rules) {
    return rules.empty() ? "halt" : fmt::format("any {{ {} }}", fmt::join(rules, ", "));
}

std::string label_of(const Draft& draft) {
    std::vector<std::string> texts = draft.texts;
    if (texts.size() > most_statements_in_label) {
        texts.resize(most_statements_in_label);
        texts.back() = "...";
    }
    return fmt::format("{}: {}", fmt::join(draft.cast, ", "), template_text(fmt::to_string(fmt::join(texts, "; "))));
}

}  // namespace

std::string RuleWriter::add_condition(const Expr& expr, std::vector<std::string>* undefined) {
    expr.for_each_part([&](const Expr& part) {
        if (part.kind == Expr::Kind::timeout) {
            throw InputError(part.place, "graft does not support 'timeout' in a claim or formula");
        }
    });
    Draft draft;
    draft.match("g: Globals");
    std::vector<Draft> outcomes;
    Translator(schema_, draft, outcomes).test(expr);
    std::string name = fmt::format("atom_{}", ++conditions_);
    std::string body = "{ false }\n";
    for (const Draft& outcome : outcomes) {
        if (!outcome.fault) {
            body = outcome.body();
        } else if (outcome.is_unconditional()) {
            throw InputError(expr.place, outcome.fault->message);
        } else if (undefined != nullptr) {
            undefined->push_back(names_.unique(name + "_undefined"));
            append(fmt::format("condition {} {}\n", undefined->back(), outcome.body()), expr.place);
        } else {
            const std::string label = fmt::format("{}: in a formula, {}", outcome.fault->place, outcome.fault->message);
            append(fmt::format("error {} {} {}\n", outcome.fault->is_assertion ? "assertion" : "runtime_error",
                               quoted_text(template_text(label), '"'), outcome.body()),
                   expr.place);
        }
    }
    append(fmt::format("condition {} {}\n", name, body), expr.place);
    return name;
}

void RuleWriter::append(const std::string& rule, const Place& origin) {
    origins_.emplace(lines_, origin);
    lines_ += static_cast<int>(std::ranges::count(rule, '\n'));
    rules_ += rule;
    if (rules_.size() > most_rule_bytes) {
        throw InputError(origin, fmt::format("the rules of this model take more than {} MB", most_rule_bytes >> 20U));
    }
}

std::optional<Place> WrittenRules::origin_of(int line) const {
    const auto after = origins.upper_bound(line - first_line);
    return after == origins.begin() ? std::nullopt : std::optional(std::prev(after)->second);
}

WrittenRules RuleWriter::finish() && {
    std::vector<Draft> faults;
    std::vector<std::string> nodes = Translator(schema_, {}, faults).start_nodes();
    for (ProctypeId proctype = 0; schema_.program.has_priorities() && proctype < schema_.automata.size(); ++proctype) {
        add_priority_tests(proctype);
    }
    add_monitor_end();
    // Writing rules lists further positions.
    for (std::size_t done = 0; done != schema_.positions().size();) {
        add_steps(Actor(schema_.positions()[done++]));
    }
    std::ranges::move(schema_.tables(), std::back_inserter(nodes));
    const std::string head = fmt::format("import promela.core\n\n{}\n", schema_.types());
    return {fmt::format("{}{}{}start {{\n    {}\n}}\n", head, rules_, recipes(), fmt::join(nodes, "\n    ")),
            static_cast<int>(std::ranges::count(head, '\n')) + 1, std::move(origins_)};
}

Draft RuleWriter::draft_at(const Actor& position) {
    Draft draft;
    draft.mover = position;
    draft.mover.node = "p";
    draft.match(fmt::format("p: {}; p.pc == {}; g: Globals", schema_.process_type(position.proctype),
                            schema_.number_of(position)));
    return draft;
}

/// Whether `timeout` can have a say in the move or, without one, in whether the process may move at all.
bool RuleWriter::reads_timeout(const Actor& position, const Move* move) const {
    const auto depends = [](const Expr& value) {
        return value.has(Expr::Kind::timeout) || value.has(Expr::Kind::enabled);
    };
    const auto reads = [&](const Move& candidate) { return std::ranges::any_of(candidate.statement->values, depends); };
    const std::optional<Expr>& provided = schema_.program.proctypes[position.proctype].provided;
    const Point& point = schema_.automata[position.proctype][position.point];
    const bool in_move =
        move != nullptr && (reads(*move) || std::ranges::any_of(move->blockers, [&](std::size_t other) {
                                return reads(point.moves[other]);
                            }));
    return schema_.program.reads_timeout && (in_move || (provided && depends(*provided)));
}

void RuleWriter::add_steps(const Actor& position) {
    const Draft draft = draft_at(position);
    for (const bool timeout : {false, true}) {
        const Progress progress{position, timeout, {{position.proctype, position.point}}};
        std::vector<Draft> outcomes;
        if (!schema_.automata[position.proctype][position.point].is_closing_brace) {
            outcomes = timeout && position.is_alone ? std::vector<Draft>() : steps_from(draft, timeout);
            std::ranges::for_each(outcomes, [&](Draft& outcome) { extend(std::move(outcome), progress); });
        } else if (!timeout || reads_timeout(position, nullptr)) {
            Translator(schema_, draft, outcomes, timeout).remove();
            std::ranges::for_each(outcomes, [&](Draft& outcome) { add_rule(std::move(outcome), progress, false); });
        }
    }
}

/// After each statement, these rules raise `_top_priority` to the highest priority of a process that can move.
void RuleWriter::add_priority_tests(ProctypeId proctype) {
    for (const PointId point : schema_.resting_points(proctype)) {
        const Actor position{proctype, "", point};
        const std::vector<Move>& moves = schema_.automata[proctype][point].moves;
        const bool may_time_out = reads_timeout(position, nullptr) || std::ranges::any_of(moves, [&](const Move& move) {
                                      return reads_timeout(position, &move);
                                  });
        for (const bool timeout : {false, true}) {
            std::vector<Draft> guards;
            if (!timeout || may_time_out) {
                Translator translator(schema_, draft_at(position), guards, timeout);
                translator.require_provided();
                translator.be_enabled();
            }
            for (const Draft& guard : guards) {
                append(fmt::format("rule {} {{\n    {}\n    p._priority > g._top_priority\n    g._top_priority := "
                                   "p._priority\n}}\n\n",
                                   first_rules_[timeout].priority_tests.emplace_back(name_at(position, "_can_move")),
                                   guard.guard()),
                       schema_.automata[proctype][point].place);
            }
        }
    }
}

/// As in Spin, a `trace` or `notrace` block must be at a valid end if the processes that are left cannot move.
void RuleWriter::add_monitor_end() {
    for (PointId id = 0; id < schema_.monitor.size(); ++id) {
        if (const Point& point = schema_.monitor[id]; !point.is_valid_end()) {
            const std::string label =
                fmt::format("the {} block waits at {}", schema_.program.monitor->name, short_place(point.place));
            append(fmt::format("error invalid_end {} when stuck {{ g: Globals; g._nr_pr != 0; g._event == {} }}\n\n",
                               quoted_text(template_text(label), '"'), id),
                   point.place);
        }
    }
}

std::vector<Draft> RuleWriter::steps_from(const Draft& draft, bool timeout) {
    const Point& point = schema_.automata[draft.mover.proctype][draft.mover.point];
    std::vector<Draft> outcomes;
    for (const Move& move : point.moves) {
        if (schema_.bounds.possible_moves.contains(&move) && (!timeout || reads_timeout(draft.mover, &move))) {
            Translator(schema_, draft, outcomes, timeout).take(move);
        }
    }
    if (draft.mover.is_alone) {
        Translator(schema_, draft, outcomes).block();
    }
    return outcomes;
}

void RuleWriter::extend(Draft draft, Progress progress) {
    if (draft.is_impossible) {
        return;
    }
    draft.is_stale = false;
    const bool avoids_copies = rules_.size() > most_bytes_with_copies;
    if (draft.fault || !draft.mover.is_alone || draft.texts.size() >= most_statements_in_rule ||
        (avoids_copies && schema_.automata[draft.mover.proctype][draft.mover.point].entries > 1)) {
        return add_rule(std::move(draft), progress);
    }
    std::vector<Draft> outcomes = steps_from(draft, false);
    const auto ways =
        static_cast<std::size_t>(std::ranges::count_if(outcomes, [](const Draft& way) { return !way.fault; }));
    const bool is_repeated = !progress.passed.emplace(draft.mover.proctype, draft.mover.point).second;
    progress.alternatives *= std::max<std::size_t>(ways, 1);
    const auto is_unfit = [&](const Draft& outcome) {
        return outcome.is_stale || outcome.weight > std::max(draft.weight, heaviest_rule);
    };
    if (std::ranges::any_of(outcomes, is_unfit) || (is_repeated && ways > 1) ||
        progress.alternatives > most_alternatives ||
        (avoids_copies && outcomes.size() > 1 && draft.clauses() > most_copied_clauses)) {
        return add_rule(std::move(draft), progress);
    }
    for (Draft& outcome : outcomes) {
        extend(std::move(outcome), progress);
    }
}

void RuleWriter::add_rule(Draft draft, const Progress& progress, bool moves) {
    const auto set_pc = [&](const Actor& actor, int pc) { draft.write({actor.node, "pc"}, Term::of(pc)); };
    for (const Actor& actor : draft.resting) {
        set_pc(actor, schema_.number_of(actor));
    }
    if (draft.fault) {
        set_pc(draft.mover, schema_.number_of_failure(draft.mover.proctype));
        draft.write({"g", "_fault"}, Term::of(schema_.number_of(*draft.fault)));
    } else if (moves) {
        set_pc(draft.mover, schema_.number_of(draft.mover));
    }

    const Actor& origin = progress.origin;
    const bool opens = draft.mover.is_alone && !draft.fault;
    for (const VariableId id : schema_.bounds.scratch) {
        const bool is_array = !schema_.program.variables[id].sizes.empty();  // Then nothing reads it.
        if (!opens || is_array) {
            draft.discard_writes(schema_.home_of(id));
        }
        if (!opens && !is_array && origin.is_alone) {
            draft.write({"g", schema_.home_of(id)}, Term::of(0));
        }
    }
    const bool has_priorities = schema_.program.has_priorities();
    if (has_priorities) {
        draft.write({"g", "_top_priority"}, Term::of(0));
    }

    const std::string name = name_at(origin);
    if (origin.is_alone) {
        (opens ? continuations_ : closers_).push_back(name);
    } else if (opens || has_priorities) {
        FirstRules& first = first_rules_[progress.needs_timeout];
        (opens ? first.openers : first.whole_steps).push_back(name);
    }
    append(
        fmt::format("{}rule {} {} by p{}{} {}\n", draft.story, name, quoted_text(label_of(draft), '"'),
                    draft.output.empty() ? "" : " prints " + quoted_text(draft.output, '"'),
                    origin.is_alone || opens || has_priorities ? "" : priority(progress.needs_timeout), draft.body()),
        schema_.automata[origin.proctype][origin.point].place);
}

std::string RuleWriter::name_at(const Actor& position, std::string_view suffix) {
    return names_.unique(fmt::format("{}_line{}{}", schema_.program.proctypes[position.proctype].name,
                                     schema_.automata[position.proctype][position.point].place.line, suffix));
}

/// A step that needs `timeout` is taken only where there is no other.
std::string RuleWriter::priority(bool needs_timeout) const {
    return schema_.program.reads_timeout && !needs_timeout ? " priority 1" : "";
}

/// A recipe ends with a step. One that ended by failing to go on would leave its control position in the state.
std::string RuleWriter::recipes() const {
    const bool has_priorities = schema_.program.has_priorities();
    const std::string_view before_statement = has_priorities ? "    find_top_priority\n" : "";
    const std::string_view after_step = has_priorities ? "    schedule\n" : "";
    std::string text = has_priorities ? scheduler() : "";
    for (const bool timeout : {false, true}) {
        const FirstRules& first = first_rules_[timeout];
        const auto add_recipe = [&](std::string_view name, const std::string& body) {
            text += fmt::format("recipe {}{}{} {{\n    {}\n{}}}\n\n", name, timeout ? "_on_timeout" : "",
                                priority(timeout), body, after_step);
        };
        if (has_priorities) {
            add_recipe("step", any_of_rules(first.whole_steps));
        }
        if (!first.openers.empty()) {
            const std::string middle =
                continuations_.empty()
                    ? ""
                    : fmt::format("    repeat {{\n    {}\n{}    }}\n", any_of_rules(continuations_), before_statement);
            add_recipe("exclusive_run", fmt::format("{}\n{}{}    {}", any_of_rules(first.openers), before_statement,
                                                    middle, any_of_rules(closers_)));
        }
    }
    return text;
}

/// If no process can move, the top priority is that of the processes that wait for `timeout`.
std::string RuleWriter::scheduler() const {
    return fmt::format(R"(function priority_test {{ {} }}
function find_top_priority {{ loop {{ priority_test }} }}
rule scheduled {{ :Globals }}
recipe schedule {{
    if priority_test {{ find_top_priority }} else {{ loop {{ {} }} }}
    scheduled
}}
initial schedule

)",
                       any_of_rules(first_rules_[0].priority_tests), any_of_rules(first_rules_[1].priority_tests));
}

}  // namespace graft::promela
