#include <fmt/format.h>

#include <algorithm>

#include "base/source.hpp"
#include "semantics/promela/lowering/translator.hpp"

namespace graft::promela {
namespace {

/// The word for a number from `first` on, by halving.
std::string word_for(const std::string& number, std::span<const std::string> words, std::int64_t first) {
    if (words.size() == 1) {
        return quoted_text(words.front(), '"');
    }
    const std::size_t half = words.size() / 2;
    const std::int64_t middle = first + static_cast<std::int64_t>(half);
    return fmt::format("(if {} < {} then {} else {})", number, middle, word_for(number, words.first(half), first),
                       word_for(number, words.subspan(half), middle));
}

/// A template for the number's word, or else for the number.
std::string spelt(const Term& number, const std::vector<std::string>& words, std::int64_t first) {
    const Interval known{first, first + std::ssize(words) - 1};
    if (number.constant) {
        return known.has(*number.constant) ? template_text(words[static_cast<std::size_t>(*number.constant - first)])
                                           : std::to_string(*number.constant);
    }
    if (words.empty()) {
        return "{" + number.text + "}";
    }
    const std::string operand = "(" + number.text + ")";
    return fmt::format("{{if {0} < {1} or {0} > {2} then to_string{0} else {3}}}", operand, known.low, known.high,
                       word_for(operand, words, first));
}

std::vector<std::string> characters_from_tab() {
    std::vector<std::string> characters;
    for (char letter = '\t'; letter <= '~'; ++letter) {
        characters.emplace_back(1, letter >= ' ' || letter <= '\n' ? letter : '?');
    }
    return characters;
}

}  // namespace

std::string template_text(std::string_view text) {
    std::string doubled;
    for (const char letter : text) {
        doubled.append(letter == '{' || letter == '}' ? 2 : 1, letter);
    }
    return doubled;
}

Estimator Translator::estimator() const {
    return {program(), schema_.bounds, newborn_pid_ ? newborn_pid_->first : draft_.mover.proctype};
}

void Translator::take(const Move& move) {
    draft_.require(may_move());
    for (const std::size_t blocker : move.blockers) {
        exclude(point().moves[blocker]);
    }
    if (draft_.cast.empty()) {
        introduce(move.labels);
    }
    tell(move.statement->place, move.statement->text);
    require_determinism(move);
    execute(move, false);
}

void Translator::block() {
    const Term is_allowed = may_move();
    Translator held_up = *this;
    held_up.draft_.require(negated(is_allowed));
    held_up.draft_.mover.is_alone = false;
    if (!is_allowed.is_nonzero()) {
        held_up.deliver();
    }
    draft_.require(is_allowed);
    for (const Move& move : point().moves) {
        exclude(move);
    }
    draft_.mover.is_alone = false;
    if (point().is_in_d_step) {
        fail_if(Term::of_truth(true), point().place, "a d_step blocks after its first statement");
    }
    deliver();
}

void Translator::be_enabled() {
    if (point().is_closing_brace) {
        require_youngest();
    }
    if (point().is_closing_brace || point().has_unconditional_move()) {
        return deliver();
    }
    for (const Move& move : point().moves) {
        if (schema_.bounds.possible_moves.contains(&move)) {
            Translator(*this).execute(move, true);
        }
    }
}

void Translator::require_provided() {
    if (const std::optional<Expr>& clause = program().proctypes[draft_.mover.proctype].provided) {
        require(*clause);
    }
}

Term Translator::may_move() {
    const Proctype& proctype = program().proctypes[draft_.mover.proctype];
    if (point().is_in_d_step) {
        return Term::of_truth(true);
    }
    Term is_provided = proctype.provided ? as_truth(value(*proctype.provided)) : Term::of_truth(true);
    if (!proctype.priority) {
        return is_provided;
    }
    // The top priority is found anew between two rules.
    draft_.is_stale |= !draft_.texts.empty();
    const Term priority = draft_.read({draft_.mover.node, schema_.home_of(*proctype.priority)});
    return both(is_provided, apply(Operator::greater_equal, priority, draft_.read(global("_top_priority"))));
}

void Translator::test(const Expr& expr) {
    require(expr);
    deliver();
}

std::vector<Draft> Translator::guards_of(const Move& move) {
    std::vector<Draft> ways;
    if (schema_.bounds.possible_moves.contains(&move) && !draft_.is_impossible) {
        Translator(schema_, draft_.branch(), ways, timeout_).execute(move, true);
    }
    return ways;
}

void Translator::exclude(const Move& move) {
    for (const Draft& way : guards_of(move)) {
        draft_.forbid(way);
    }
}

void Translator::require_determinism(const Move& move) {
    if (!program().proctypes[draft_.mover.proctype].is_deterministic || &move == &point().moves.front() ||
        move.statement->kind == Statement::Kind::otherwise) {
        return;
    }
    std::vector<Term> rivals;
    for (const Move& other : std::span(point().moves.data(), &move)) {
        if (other.statement->kind != Statement::Kind::otherwise) {
            rivals.push_back(draft_.any_holds(guards_of(other)));
        }
    }
    fail_if(both(draft_.any_holds(guards_of(move)), join(Operator::logical_or, std::move(rivals))),
            move.statement->place, "a D_proctype has more than one executable statement");
}

void Translator::execute(const Move& move, bool is_guard_only) {
    using Kind = Statement::Kind;
    const Statement& statement = *move.statement;
    if (statement.communicates()) {
        return communicate(move, is_guard_only);
    }
    if (statement.kind == Kind::condition) {
        require(statement.values.front());
    } else if (is_guard_only) {
        // The others are always executable.
    } else if (statement.kind == Kind::assertion) {
        fail_if(negated(value(statement.values.front())), statement.place, statement.text + " fails", true);
    } else if (statement.kind == Kind::print) {
        print(statement);
    } else if (statement.kind == Kind::run) {
        run(statement);
    } else if (statement.kind == Kind::set_priority) {
        set_priority(statement);
    } else {
        for (std::size_t index = 0; index < statement.targets.size(); ++index) {
            assign(statement.targets[index], value(statement.values[index]), range_of(statement.values[index]));
        }
    }
    finish(move);
}

void Translator::introduce(const std::vector<std::string>& labels) {
    std::set<std::string> all = point().labels;
    all.insert(labels.begin(), labels.end());
    draft_.cast.push_back(fmt::format("{}[{{{}.pid}}]{}{}", program().proctypes[draft_.mover.proctype].name,
                                      draft_.mover.node, all.empty() ? "" : "@", fmt::join(all, "@")));
}

void Translator::tell(const Place& place, std::string text) {
    // Macros can make a statement many pages long, and each rule that takes it would hold a copy.
    constexpr std::size_t longest_text = 400;
    if (text.size() > longest_text) {
        text.erase(std::find_if(text.begin() + longest_text, text.end(), starts_character), text.end());
        text += " ...";
    }
    std::string line = fmt::format("{} | {} | {}", draft_.mover.node, short_place(place), text);
    std::ranges::replace_if(
        line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    draft_.story += "/// " + line + "\n";
    draft_.texts.push_back(std::move(text));
}

void Translator::print(const Statement& statement) {
    const std::string& format = statement.word;
    std::vector<Term> values;
    for (const Expr& argument : statement.values) {
        values.push_back(as_number(value(argument)));
    }
    std::size_t used = 0;
    for (std::size_t at = 0; at < format.size(); ++at) {
        const std::size_t letter = format.find_first_not_of("-+ #.0123456789l", at + 1);
        if (format[at] != '%' || letter == std::string::npos || format[letter] == '%' || used == values.size()) {
            draft_.output += template_text(format.substr(at, 1));
            at += format.compare(at, 2, "%%") == 0 ? 1U : 0U;
            continue;
        }
        at = letter;
        const Expr& argument = statement.values[used];
        const Term& number = values[used++];
        if (format[letter] == 'e') {
            const bool is_variable = argument.kind == Expr::Kind::variable;
            const std::size_t mtype = is_variable ? program().variables[argument.variable].type.mtype.value_or(0) : 0;
            draft_.output += spelt(number, program().mtypes[mtype].values, 1);
        } else {
            draft_.output += spelt(number, format[letter] == 'c' ? characters_from_tab() : Mtype().values, '\t');
        }
    }
}

void Translator::record_mover() {
    if (program().reads_last_mover) {
        draft_.write(global("_last"), own_pid());
    }
}

void Translator::finish(const Move& move) {
    draft_.mover.point = move.target;
    if (!point().is_in_d_step) {
        record_mover();
    }
    draft_.mover.is_alone = move.stays_alone;
    deliver();
}

void Translator::deliver() {
    constexpr std::size_t most_outcomes = 100'000;
    // Whether a stale draft is impossible is not known.
    if (!draft_.is_impossible || draft_.is_stale) {
        if (outcomes_.size() == most_outcomes) {
            throw InputError(point().place,
                             fmt::format("this statement can be taken in more than {} ways", most_outcomes));
        }
        outcomes_.push_back(std::move(draft_));
    }
}

}  // namespace graft::promela
