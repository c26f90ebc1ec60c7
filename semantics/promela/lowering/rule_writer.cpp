// A rule starts at each control point where a process can stand. Inside an `atomic` or `d_step` it takes in the
// following statements too, for as long as that stays small. Where it must stop early, it leaves the process at a
// position marked "alone", from which only the recipe `exclusive_run` goes on.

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
constexpr std::size_t most_rule_bytes = 32U << 20U;

bool reads_timeout(const Point& point, const Move& move) {
    const auto reads = [](const Move& candidate) {
        return std::ranges::any_of(candidate.statement->values, [](const Expr& value) {
            return value.has([](const Expr& part) { return part.kind == Expr::Kind::timeout; });
        });
    };
    return reads(move) ||
           std::ranges::any_of(move.blockers, [&](std::size_t other) { return reads(point.moves[other]); });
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

std::string RuleWriter::add_condition(const Expr& expr) {
    expr.for_each_part([&](const Expr& part) {
        if (part.kind == Expr::Kind::timeout) {
            throw InputError(part.place, "graft does not support 'timeout' in a claim or formula");
        }
    });
    Draft draft;
    draft.match("g: Globals");
    std::vector<Draft> outcomes;
    Translator(schema_, draft, outcomes).test(expr);
    if (!outcomes.empty() && outcomes.back().fault) {
        throw InputError(expr.place, outcomes.back().fault->message);
    }
    std::string name = fmt::format("atom_{}", ++conditions_);
    append(fmt::format("condition {} {}\n", name, outcomes.empty() ? "{ false }\n" : outcomes.back().body()),
           expr.place);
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
    for (const Automaton& automaton : schema_.automata) {
        for (const Point& point : automaton) {
            has_timeout_ |=
                std::ranges::any_of(point.moves, [&](const Move& move) { return reads_timeout(point, move); });
        }
    }
    // Writing rules lists further positions.
    for (std::size_t done = 0; done != schema_.positions().size();) {
        add_steps(Actor(schema_.positions()[done++]));
    }
    std::ranges::move(schema_.tables(), std::back_inserter(nodes));
    const std::string head = fmt::format("import promela.core\n\n{}\n", schema_.types());
    return {fmt::format("{}{}{}start {{\n    {}\n}}\n", head, rules_, recipes(), fmt::join(nodes, "\n    ")),
            static_cast<int>(std::ranges::count(head, '\n')) + 1, std::move(origins_)};
}

void RuleWriter::add_steps(const Actor& position) {
    Draft draft;
    draft.mover = position;
    draft.mover.node = "p";
    draft.match(fmt::format("p: {}; p.pc == {}; g: Globals", schema_.process_type(position.proctype),
                            schema_.number_of(position)));
    if (schema_.automata[position.proctype][position.point].is_closing_brace) {
        std::vector<Draft> outcomes;
        Translator(schema_, draft, outcomes).remove();
        return add_rule(outcomes.at(0), {position}, false);
    }
    for (const bool timeout : {false, true}) {
        for (Draft& outcome : timeout&& position.is_alone ? std::vector<Draft>() : steps_from(draft, timeout)) {
            extend(std::move(outcome), {position, timeout, {{position.proctype, position.point}}});
        }
    }
}

std::vector<Draft> RuleWriter::steps_from(const Draft& draft, bool timeout) {
    const Point& point = schema_.automata[draft.mover.proctype][draft.mover.point];
    std::vector<Draft> outcomes;
    for (const Move& move : point.moves) {
        if (schema_.bounds.possible_moves.contains(&move) && (!timeout || reads_timeout(point, move))) {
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
    if (draft.fault || !draft.mover.is_alone || draft.texts.size() >= most_statements_in_rule) {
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
        progress.alternatives > most_alternatives) {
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
    const Place& place = schema_.automata[origin.proctype][origin.point].place;
    const std::string name =
        names_.unique(fmt::format("{}_line{}", schema_.program.proctypes[origin.proctype].name, place.line));
    const bool opens = draft.mover.is_alone && !draft.fault;
    if (origin.is_alone) {
        (opens ? continuations_ : closers_).push_back(name);
    } else if (opens) {
        openers_[progress.needs_timeout].push_back(name);
    }
    append(fmt::format("{}rule {} {} by p{}{} {}\n", draft.story, name, quoted_text(label_of(draft), '"'),
                       draft.output.empty() ? "" : " prints " + quoted_text(draft.output, '"'),
                       origin.is_alone || opens ? "" : priority(progress.needs_timeout), draft.body()),
           place);
}

/// A step that needs `timeout` is taken only where there is no other.
std::string RuleWriter::priority(bool needs_timeout) const {
    return has_timeout_ && !needs_timeout ? " priority 1" : "";
}

/// A recipe ends with a step. One that ended by failing to go on would leave its control position in the state.
std::string RuleWriter::recipes() const {
    const auto any_of = [](const std::vector<std::string>& rules) {
        return rules.empty() ? "halt" : fmt::format("any {{ {} }}", fmt::join(rules, ", "));
    };
    const std::string middle = continuations_.empty() ? "" : "    repeat { " + any_of(continuations_) + " }\n";
    std::string text;
    for (const auto& [needs_timeout, openers] : openers_) {
        text += fmt::format("recipe exclusive_run{}{} {{\n    {}\n{}    {}\n}}\n\n", needs_timeout ? "_on_timeout" : "",
                            priority(needs_timeout), any_of(openers), middle, any_of(closers_));
    }
    return text;
}

}  // namespace graft::promela
