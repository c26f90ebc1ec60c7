#include <fmt/format.h>

#include <algorithm>

#include "semantics/promela/lowering/translator.hpp"

namespace graft::promela {
namespace {

using Pattern = std::vector<std::optional<Term>>;

std::vector<Term> fields_of(const std::string& slot, std::size_t count) {
    std::vector<Term> fields;
    for (std::size_t field = 0; field < count; ++field) {
        fields.push_back(Term::named(slot + "." + message_field(field)));
    }
    return fields;
}

Term matches(const std::vector<Term>& message, const Pattern& pattern) {
    std::vector<Term> tests;
    for (std::size_t field = 0; field < std::min(message.size(), pattern.size()); ++field) {
        if (pattern[field]) {
            tests.push_back(equal(message[field], *pattern[field]));
        }
    }
    return join(Operator::logical_and, std::move(tests));
}

/// In the order of a dictionary. By halving, so that a long message gives no deep term.
Term is_greater(std::span<const Term> message, std::span<const Term> other) {
    if (message.size() == 1) {
        return apply(Operator::greater, message.front(), other.front());
    }
    const std::size_t half = message.size() / 2;
    std::vector<Term> ties;
    for (std::size_t field = 0; field < half; ++field) {
        ties.push_back(equal(message[field], other[field]));
    }
    return apply(
        Operator::logical_or, is_greater(message.first(half), other.first(half)),
        both(join(Operator::logical_and, std::move(ties)), is_greater(message.subspan(half), other.subspan(half))));
}

std::string assignments_to(const std::string& slot, const std::vector<Term>& message) {
    std::vector<std::string> clauses;
    clauses.reserve(message.size());
    for (const Term& value : message) {
        clauses.push_back(fmt::format("{}.{} := {}", slot, message_field(clauses.size()), value.text));
    }
    return fmt::to_string(fmt::join(clauses, "; "));
}

}  // namespace

/// Whether the variable always names the channel that it was declared with.
bool Translator::is_fixed_channel(const Expr& variable) const {
    return program().variables[variable.variable].channel && !schema_.bounds.is_assigned[variable.variable];
}

Term Translator::channel_id(const Expr& variable, const Term& when) {
    Term id = value(variable, when);
    const std::set<ChannelId> kinds = estimator().channels(variable);
    const auto is_local = [&](ChannelId kind) {
        return program().variables[program().channels[kind].variable].owner.has_value();
    };
    draft_.is_stale |=
        std::ranges::any_of(kinds, [&](ChannelId kind) { return draft_.changed_channels.contains(kind); });
    if (is_fixed_channel(variable)) {
        return id;
    }
    const std::string& name = program().variables[variable.variable].name;
    if (range_of(variable).has(0)) {
        fail_if(both(when, negated(id)), variable.place, fmt::format("the channel {} is not initialised", name));
    }
    if (schema_.bounds.variables[variable.variable].has_plain_numbers || std::ranges::any_of(kinds, is_local)) {
        std::vector<Term> counts;
        counts.reserve(kinds.size());
        for (const ChannelId kind : kinds) {
            counts.push_back(draft_.let(fmt::format("count {{ {0}: {1}; {0}.id == {2} }}", draft_.fresh_name("c"),
                                                    schema_.channel_type(kind), id.text)));
        }
        fail_if(both(when, negated(join(Operator::logical_or, std::move(counts)))), variable.place,
                fmt::format("the channel that {} names does not exist any more", name));
    }
    return id;
}

Translator::Port Translator::open(const Expr& variable, ChannelId kind, const Term& id) {
    const Variable& declared = program().variables[program().channels[kind].variable];
    const bool is_own = declared.owner && is_fixed_channel(variable);
    const std::string type = schema_.channel_type(kind) + (is_own ? " -owner-> " + draft_.mover.node : "");
    const auto [node, is_new] = draft_.node_for(type + " " + id.text, "c");
    if (is_new) {
        draft_.match(fmt::format("{0}: {1}; {0}.id == {2}", node, type, id.text));
        draft_.weigh(id.is_static ? 1 : declared.cells() * (is_own ? 1 : schema_.instances(declared.owner)));
    }
    return {kind, id, node};
}

Pattern Translator::pattern_of(std::span<const Expr> arguments, const Term& when) {
    Pattern pattern;
    for (const Expr& argument : arguments) {
        const bool is_tested = argument.kind == Expr::Kind::match;
        pattern.push_back(is_tested ? std::optional(value(argument.operands.front(), when)) : std::nullopt);
    }
    return pattern;
}

Term Translator::query(const Expr& expr, const Term& when) {
    const Expr& variable = expr.operands.front();
    const Term id = channel_id(variable, when);
    const Pattern pattern = pattern_of(std::span(expr.operands).subspan(1), when);
    // The channels of a process that is being created have no nodes yet.
    const bool is_new = newborn_.contains(variable.variable) && program().variables[variable.variable].channel;
    if (is_new) {
        return Term::of_truth(expr.kind == Expr::Kind::is_empty);
    }
    std::vector<Term> parts;
    for (const ChannelId kind : estimator().channels(variable)) {
        const Channel& declared = program().channels[kind];
        const bool is_sure = is_fixed_channel(variable);
        const std::string node = is_sure ? open(variable, kind, id).node : draft_.fresh_name("c");
        const std::string channel =
            is_sure ? "" : fmt::format("{0}: {1}; {0}.id == {2}; ", node, schema_.channel_type(kind), id.text);
        const Term length = Term::named(node + ".len");
        if (expr.kind == Expr::Kind::is_empty || expr.kind == Expr::Kind::is_full) {
            const bool asks_full = expr.kind == Expr::Kind::is_full;
            const Term holds = equal(length, Term::of(asks_full ? std::max<std::int64_t>(declared.capacity, 1) : 0));
            parts.push_back(is_sure ? holds : draft_.let(fmt::format("count {{ {}{} }}", channel, holds.text)));
        } else if (expr.kind == Expr::Kind::length && is_sure) {
            parts.push_back(length);
        } else {
            const std::string slot = draft_.fresh_name("s");
            const bool is_first_only = expr.kind == Expr::Kind::poll && !expr.is_random;
            const Term counts = both(apply(Operator::less, Term::named(slot + ".index"), length),
                                     matches(fields_of(slot, declared.fields.size()), pattern));
            parts.push_back(
                draft_.let(fmt::format("count {{ {}{}: {} -of-> {}; {}{} }}", channel, slot, schema_.slot_type(kind),
                                       node, is_first_only ? slot + ".index == 0; " : "", counts.text)));
        }
    }
    return join(expr.kind == Expr::Kind::length ? Operator::add : Operator::logical_or, std::move(parts));
}

void Translator::communicate(const Move& move, bool is_guard_only) {
    const Statement& statement = *move.statement;
    const bool sends = statement.kind == Statement::Kind::send;
    const Term id = channel_id(statement.channel, Term::of_truth(true));
    const std::set<ChannelId> kinds = estimator().channels(statement.channel);
    for (const ChannelId kind : kinds) {
        const std::int64_t capacity = program().channels[kind].capacity;
        Translator way = *this;
        if (capacity == 0) {
            if (sends && !point().is_in_d_step) {
                way.offer_rendezvous(move, kinds.size() == 1 ? Port{kind, id} : way.open(statement.channel, kind, id),
                                     is_guard_only);
            }
            continue;
        }
        const Port port = way.open(statement.channel, kind, id);
        way.draft_.require(apply(Operator::not_equal, Term::named(port.node + ".len"), Term::of(sends ? capacity : 0)));
        if (!way.fits(statement, kind)) {
            continue;
        }
        if (!sends) {
            way.receive(statement, port, is_guard_only);
        } else if (!is_guard_only) {
            way.send(statement, port);
        }
        way.finish(move);
    }
    if (draft_.is_stale) {  // With no way at all, the caller would not hear of it.
        draft_.is_impossible = true;
        deliver();
    }
}

bool Translator::fits(const Statement& statement, ChannelId kind) {
    const std::size_t fields = program().channels[kind].fields.size();
    fail_if(Term::of_truth(fields != statement.values.size()), statement.place,
            fmt::format("the number of fields in {} is {}, but the channel has {}", statement.text,
                        statement.values.size(), fields));
    return fields == statement.values.size();
}

std::vector<Term> Translator::message_of(const Statement& send, ChannelId kind) {
    std::vector<Term> message;
    for (const Expr& field : send.values) {
        message.push_back(truncated(value(field), range_of(field), program().channels[kind].fields[message.size()]));
    }
    return message;
}

void Translator::send(const Statement& statement, const Port& port) {
    const std::vector<Term> message = message_of(statement, port.kind);
    observe(statement, port, message);
    const std::string type = schema_.slot_type(port.kind);
    const std::string slot = draft_.fresh_name("s");
    draft_.match(fmt::format("{0}: {1} -of-> {2}; {0}.index {3} {2}.len", slot, type, port.node,
                             statement.is_unordered ? "<=" : "=="));
    if (statement.is_unordered) {
        const std::string other = draft_.fresh_name("s");
        draft_.require(apply(Operator::logical_or, equal(Term::named(slot + ".index"), Term::named(port.node + ".len")),
                             is_greater(fields_of(slot, message.size()), message)));
        draft_.match(fmt::format("not {{ {0}: {1} -of-> {2}; {0}.index < {3}.index; {4} }}", other, type, port.node,
                                 slot, is_greater(fields_of(other, message.size()), message).text));
        draft_.change(
            fmt::format("forall {{ from: {0} -of-> {1}; from.index >= {2}.index; from -next-> to: {0}; {3} }}", type,
                        port.node, slot, assignments_to("to", fields_of("from", message.size()))));
    }
    draft_.change(assignments_to(slot, message));
    draft_.change(fmt::format("{0}.len := {0}.len + 1", port.node));
    draft_.weigh(program().channels[port.kind].capacity);
    draft_.changed_channels.insert(port.kind);
}

void Translator::receive(const Statement& statement, const Port& port, bool is_guard_only) {
    const Pattern pattern = pattern_of(statement.values, Term::of_truth(true));
    const std::int64_t capacity = program().channels[port.kind].capacity;
    const std::string type = schema_.slot_type(port.kind);
    const std::string slot = draft_.fresh_name("s");
    const std::vector<Term> message = fields_of(slot, pattern.size());
    draft_.match(fmt::format("{0}: {1} -of-> {2}; {0}.index {3}", slot, type, port.node,
                             statement.is_unordered ? "< " + port.node + ".len" : "== 0"));
    draft_.require(matches(message, pattern));
    if (is_guard_only) {
        return;
    }
    if (statement.is_unordered) {
        const std::string other = draft_.fresh_name("s");
        draft_.match(fmt::format("not {{ {0}: {1} -of-> {2}; {0}.index < {3}.index; {4} }}", other, type, port.node,
                                 slot, matches(fields_of(other, pattern.size()), pattern).text));
        draft_.weigh(capacity);
    }
    observe(statement, port, message);
    store_message(statement, port.kind, message);
    if (statement.keeps_message) {
        return;
    }
    const std::string last = draft_.fresh_name("s");
    draft_.match(fmt::format("{0}: {1} -of-> {2}; {0}.index == {3}", last, type, port.node, capacity - 1));
    if (capacity > 1) {
        draft_.change(fmt::format("forall {{ to: {0} -of-> {1}; {2}to -next-> from: {0}; {3} }}", type, port.node,
                                  statement.is_unordered ? "to.index >= " + slot + ".index; " : "",
                                  assignments_to("to", fields_of("from", pattern.size()))));
    }
    draft_.change(assignments_to(last, std::vector(pattern.size(), Term::of(0))));
    draft_.change(fmt::format("{0}.len := {0}.len - 1", port.node));
    draft_.changed_channels.insert(port.kind);
}

void Translator::observe(const Statement& statement, const Port& port, const std::vector<Term>& message) {
    const Automaton& monitor = schema_.monitor;
    if (monitor.empty() || statement.keeps_message) {
        return;
    }
    const Term current = draft_.read(global("_event"));
    const auto number = [](PointId point) { return Term::of(static_cast<std::int64_t>(point)); };
    std::vector<Term> channels;
    std::vector<Term> matching;
    std::vector<Term> targets;
    std::vector<Term> last_events;
    for (PointId point = 0; point < monitor.size(); ++point) {
        for (const Move& move : monitor[point].moves) {
            const Statement& event = *move.statement;
            if (event.kind == statement.kind && estimator().channels(event.channel).contains(port.kind)) {
                channels.push_back(equal(value(event.channel), port.id));
                matching.push_back(both(both(equal(current, number(point)), channels.back()),
                                        matches(message, pattern_of(event.values, Term::of_truth(true)))));
                targets.push_back(choose(matching.back(), number(move.target), Term::of(0)));
                last_events.push_back(monitor[move.target].is_closing_brace ? matching.back() : Term::of(0));
            }
        }
    }
    if (channels.empty()) {
        return;
    }
    const Term is_watched = join(Operator::logical_or, std::move(channels));
    const Term ways = draft_.let(join(Operator::add, std::move(matching)).text);
    const std::string& name = program().monitor->name;
    fail_if(apply(Operator::greater, ways, Term::of(1)), statement.place,
            fmt::format("the {} block matches {} in more than one way", name, statement.text));
    if (name == "trace") {
        fail_if(both(is_watched, negated(ways)), statement.place,
                fmt::format("the trace block does not allow {}", statement.text), true);
    } else {
        fail_if(join(Operator::logical_or, std::move(last_events)), statement.place,
                fmt::format("{} completes the notrace block", statement.text), true);
    }
    draft_.write(global("_event"), choose(ways, join(Operator::add, std::move(targets)),
                                          choose(is_watched, number(monitor.size()), current)));
}

void Translator::store_message(const Statement& receive, ChannelId kind, const std::vector<Term>& message) {
    for (std::size_t field = 0; field < message.size(); ++field) {
        assign(receive.values[field], message[field], schema_.bounds.fields[kind][field].range);
    }
}

void Translator::offer_rendezvous(const Move& move, const Port& port, bool is_guard_only) {
    draft_.is_stale |= !draft_.resting.empty() || !draft_.started.empty();
    if (!fits(*move.statement, port.kind)) {
        return;
    }
    const std::vector<Term> message = message_of(*move.statement, port.kind);
    if (draft_.is_stale) {
        return deliver();
    }
    record_mover();
    draft_.resting.push_back({draft_.mover.proctype, draft_.mover.node, move.target});
    for (const auto& [partner, receive] : schema_.receivers(port.kind)) {
        if (partner.proctype != draft_.mover.proctype || schema_.instances(partner.proctype) > 1) {
            Translator(*this).meet(*move.statement, partner, *receive, port, message, is_guard_only);
        }
    }
}

void Translator::meet(const Statement& send, const Actor& partner, const Move& move, const Port& port,
                      const std::vector<Term>& message, bool is_guard_only) {
    const Actor sender = std::exchange(draft_.mover, partner);
    const std::string node = draft_.mover.node = draft_.fresh_name("q");
    draft_.match(fmt::format("{0}: {1}; {0}.pc == {2}{3}", node, schema_.process_type(partner.proctype),
                             schema_.number_of(partner),
                             partner.proctype == sender.proctype ? "; " + node + " != " + sender.node : ""));
    draft_.weigh(schema_.instances(partner.proctype));
    require_provided();
    require_acceptance(*move.statement, port, message);
    if (draft_.is_impossible || is_guard_only) {
        return deliver();
    }
    // Of the receiver's other statements, only an escape that takes the same message comes first.
    for (const std::size_t blocker : move.blockers) {
        if (const Move& other = point().moves[blocker]; other.statement->kind == Statement::Kind::receive) {
            std::vector<Draft> ignored;
            Translator escape(schema_, draft_.branch(), ignored, timeout_);
            escape.require_acceptance(*other.statement, port, message);
            draft_.forbid(escape.draft_);
        }
    }
    introduce(move.labels);
    tell(move.statement->place, move.statement->text);
    if (fits(*move.statement, port.kind)) {
        observe(send, port, message);
        observe(*move.statement, port, message);
        store_message(*move.statement, port.kind, message);
        finish(move);
    }
}

void Translator::require_acceptance(const Statement& receive, const Port& port, const std::vector<Term>& message) {
    draft_.require(equal(value(receive.channel), port.id));
    draft_.require(matches(message, pattern_of(receive.values, Term::of_truth(true))));
}

}  // namespace graft::promela
