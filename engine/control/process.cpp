#include "engine/control/process.hpp"

#include <algorithm>
#include <utility>

namespace graft::engine {

ProcessAlgebra::ProcessAlgebra(const Grammar& grammar) : grammar_(grammar) {
    ActionId next = 0;
    for (const Rule& rule : grammar.rules) {
        // An error rule may share its name with others, and is never called.
        rule.role == Role::error ? actions_.try_emplace(rule.name, next++)
                                 : actions_.insert_or_assign(rule.name, next++);
    }
    for (const Procedure& procedure : grammar.procedures) {
        actions_[procedure.name] = next++;
    }
    for (const Procedure& procedure : grammar.procedures) {
        bodies_.push_back(translate(procedure.body));
    }
}

ProcessId ProcessAlgebra::translate(const Statement& statement) {
    if (statement.kind == Statement::Kind::group) {
        return group(statement);
    }
    std::vector<ProcessId> parts;
    for (const Statement& child : statement.children) {
        parts.push_back(translate(child));
    }
    switch (statement.kind) {
        case Statement::Kind::sequence: {
            ProcessId all = done();
            for (const ProcessId part : parts) {
                all = sequence(all, part);
            }
            return all;
        }
        case Statement::Kind::call:
            return call_of(statement);
        case Statement::Kind::choice:
            return choice(parts);
        case Statement::Kind::try_else:
            return branch(parts.at(0), done(), dead(), parts.at(1));
        case Statement::Kind::if_else:
            return will_succeed(parts.at(0)) ? sequence(parts[0], parts.at(1))
                                             : branch(parts[0], parts.at(1), dead(), parts.at(2));
        case Statement::Kind::while_do:
            return loop(parts.at(0), parts.at(1));
        case Statement::Kind::until_do:
            return until(parts.at(0), parts.at(1));
        case Statement::Kind::alap:
            return loop(parts.at(0), done());
        case Statement::Kind::star:
            return star(parts.at(0));
        case Statement::Kind::atomic:
            return atom(parts.at(0));
        default:
            return dead();
    }
}

ActionId ProcessAlgebra::action_named(const Statement& call) const {
    const auto action = actions_.find(call.callee);
    if (action == actions_.end()) {
        throw InputError(call.place, "no rule or procedure is named " + call.callee);
    }
    if (call.steps != Statement::Steps::all) {
        throw InputError(call.place, "the merged steps of the call of " + call.callee + " have not been resolved");
    }
    return action->second;
}

ProcessId ProcessAlgebra::call_of(const Statement& statement) {
    Call call{action_named(statement), statement.arguments};
    const std::size_t rules = grammar_.rules.size();
    const std::size_t arity = call.callee < rules ? grammar_.rules[call.callee].parameters.size()
                                                  : grammar_.procedures[call.callee - rules].parameters.size();
    if (!call.arguments.empty() && call.arguments.size() != arity) {
        throw InputError(statement.place, statement.callee + " takes " + std::to_string(arity) + " arguments");
    }
    call.arguments.resize(arity);
    const auto [first, last] = calls_by_callee_.equal_range(call.callee);
    auto known =
        std::find_if(first, last, [&](const auto& entry) { return calls_[entry.second].arguments == call.arguments; });
    if (known == last) {
        known = calls_by_callee_.emplace(call.callee, calls_.size());
        calls_.push_back(call);
    }
    const bool is_function =
        call.callee >= rules && grammar_.procedures[call.callee - rules].kind == Procedure::Kind::function;
    return make({Kind::call, {known->second}}, Status::trial, 0, !is_function);
}

ProcessId ProcessAlgebra::group(const Statement& statement) {
    std::map<int, std::vector<ProcessId>> by_priority;
    for (const Statement& call : statement.children) {
        const ActionId callee = action_named(call);
        const std::size_t rules = grammar_.rules.size();
        by_priority[callee < rules ? grammar_.rules[callee].priority : grammar_.procedures[callee - rules].priority]
            .push_back(call_of(call));
    }
    ProcessId lower = dead();
    for (const auto& [priority, calls] : by_priority) {
        lower = branch(choice(calls), done(), dead(), lower);
    }
    return lower;
}

ProcessId ProcessAlgebra::make(const Shape& shape, Status status, std::uint32_t transience, bool is_atomic) {
    const auto [place, is_new] = ids_.try_emplace(shape, facts_.size());
    if (is_new) {
        facts_.push_back({shape, status, transience, is_atomic});
    }
    return place->second;
}

ProcessId ProcessAlgebra::done() {
    return make({Kind::done}, Status::final, 0, true);
}

ProcessId ProcessAlgebra::dead(std::uint32_t transience) {
    return make({Kind::dead, {transience}}, Status::dead, transience, true);
}

ProcessId ProcessAlgebra::sequence(ProcessId first, ProcessId second) {
    if (is_final(first)) {
        return second;
    }
    if (is_dead(first) || is_final(second)) {
        return first;
    }
    return make({Kind::sequence, {first, second}}, Status::trial, transience(first), false);
}

ProcessId ProcessAlgebra::choice(ProcessId left, ProcessId right) {
    if (is_dead(left) || is_dead(right)) {
        return is_dead(left) ? right : left;
    }
    if (is_final(right) && is_trial(left) && will_succeed(left)) {
        return left;
    }
    return make({Kind::choice, {left, right}}, is_trial(left) || is_trial(right) ? Status::trial : Status::final, 0,
                is_atomic(left) && is_atomic(right));
}

ProcessId ProcessAlgebra::choice(std::span<const ProcessId> alternatives) {
    constexpr std::size_t longest_chain = 32;  // Beyond it, a balanced term keeps the cost near linear.
    if (alternatives.size() > longest_chain) {
        const ProcessId left = choice(alternatives.first(alternatives.size() / 2));
        return choice(left, choice(alternatives.subspan(alternatives.size() / 2)));
    }
    ProcessId any = dead();
    for (const ProcessId alternative : alternatives) {
        any = choice(any, alternative);
    }
    return any;
}

ProcessId ProcessAlgebra::branch(ProcessId condition, ProcessId then, ProcessId also, ProcessId otherwise) {
    if (!is_trial(condition)) {
        return is_dead(condition) ? otherwise : choice(then, also);
    }
    if (is_dead(also) && is_dead(otherwise)) {
        return sequence(condition, then);
    }
    return make({Kind::branch, {condition, then, also, otherwise}}, Status::trial, 0, false);
}

ProcessId ProcessAlgebra::loop(ProcessId condition, ProcessId body) {
    if (is_dead(condition)) {
        return done();
    }
    const bool tries = is_trial(condition) || is_trial(body);
    return make({Kind::loop, {condition, body}}, tries ? Status::trial : Status::dead, 0, !tries);
}

ProcessId ProcessAlgebra::until(ProcessId condition, ProcessId body) {
    if (!is_trial(condition)) {
        return is_final(condition) ? done() : dead();
    }
    return make({Kind::until, {condition, body}}, Status::trial, 0, false);
}

ProcessId ProcessAlgebra::star(ProcessId body) {
    return is_trial(body) ? make({Kind::star, {body}}, Status::trial, 0, false) : done();
}

ProcessId ProcessAlgebra::atom(ProcessId body) {
    return is_atomic(body) ? body : make({Kind::atom, {body}}, status(body), 0, true);
}

ProcessId ProcessAlgebra::transit(ProcessId body) {
    if (!is_trial(body)) {
        return is_final(body) ? done() : dead(transience(body) + 1);
    }
    return make({Kind::transit, {body}}, Status::trial, transience(body) + 1, is_atomic(body));
}

ProcessId ProcessAlgebra::inside(ProcessId body, CallId caller) {
    if (!is_trial(body)) {
        return is_final(body) ? done() : dead(transience(body));
    }
    return make({Kind::body, {body, caller}}, Status::trial, transience(body), is_atomic(body));
}

bool ProcessAlgebra::will_succeed(ProcessId id) const {
    // A call never says so here: the bodies of procedures may not be known yet.
    const auto& [kind, parts] = facts_[id].shape;
    return is_final(id) || (kind == Kind::choice && (will_succeed(parts[0]) || will_succeed(parts[1])));
}

const ProcessAttempt& ProcessAlgebra::attempt(ProcessId id) {
    Facts& facts = facts_[id];
    if (!facts.attempt) {
        if (std::exchange(facts.is_being_derived, true)) {
            throw InputError({}, "a procedure can call itself before it applies any rule");
        }
        facts.attempt = derive(id);
    }
    return *facts.attempt;
}

ProcessAttempt ProcessAlgebra::continued(ProcessId id, const auto& wrap) {
    ProcessAttempt result = attempt(id);
    for (Derivation& derivation : result.derivations) {
        derivation.front().next = wrap(derivation.front().next);
    }
    result.on_success = wrap(result.on_success);
    result.on_failure = wrap(result.on_failure);
    return result;
}

ProcessAttempt ProcessAlgebra::derive(ProcessId id) {
    const std::array<std::uint32_t, 4> parts = facts_[id].shape.parts;
    const ProcessId first = parts[0];
    const ProcessId second = parts[1];
    const auto followed_by = [&](ProcessId rest) {
        return [this, rest](ProcessId next) { return sequence(next, rest); };
    };
    ProcessAttempt result;
    switch (facts_[id].shape.kind) {
        case Kind::call:
            if (const ActionId callee = calls_[first].callee; callee >= grammar_.rules.size()) {
                return derive_inside(bodies_.at(callee - grammar_.rules.size()), first);
            }
            return {{{{first, 0, done()}}}, dead(), dead()};
        case Kind::body:
            return derive_inside(first, second);
        case Kind::sequence:
            return continued(first, followed_by(second));
        case Kind::choice:
            return derive_choice(first, second);
        case Kind::branch:
            result = continued(first, followed_by(second));
            result.on_success = choice(result.on_success, parts[2]);
            result.on_failure = branch(attempt(first).on_failure, second, parts[2], parts[3]);
            return result;
        case Kind::loop:
            if (is_final(first)) {
                return continued(second, followed_by(id));
            }
            result = continued(first, [&](ProcessId next) { return sequence(sequence(next, second), id); });
            result.on_failure = branch(attempt(first).on_failure, sequence(second, id), dead(), done());
            return result;
        case Kind::until:
            result = attempt(first);
            result.on_failure = branch(result.on_failure, done(), dead(), sequence(second, id));
            return result;
        case Kind::star:
            result = continued(first, followed_by(id));
            for (ProcessId* rest : {&result.on_success, &result.on_failure}) {
                *rest = *rest == id ? done() : choice(*rest, done());  // A round without a step offers nothing new.
            }
            return result;
        case Kind::atom:
            result = continued(first, [&](ProcessId next) { return transit(next); });
            for (Derivation& derivation : result.derivations) {
                ++derivation.front().transience;
            }
            result.on_success = atom(attempt(first).on_success);
            result.on_failure = atom(attempt(first).on_failure);
            return result;
        default:
            return continued(first, [&](ProcessId next) { return transit(next); });
    }
}

ProcessAttempt ProcessAlgebra::derive_inside(ProcessId body, CallId caller) {
    if (!is_trial(body)) {
        return {{}, inside(body, caller), inside(body, caller)};
    }
    ProcessAttempt result = attempt(body);
    for (Derivation& derivation : result.derivations) {
        derivation.insert(derivation.begin(), {caller, 0, done()});
    }
    result.on_success = inside(result.on_success, caller);
    result.on_failure = inside(result.on_failure, caller);
    return result;
}

/// Alternatives whose verdict does not matter are tried together; the others one after the other.
ProcessAttempt ProcessAlgebra::derive_choice(ProcessId left, ProcessId right) {
    const auto ignores_verdict = [&](ProcessId id) {
        return is_trial(id) && attempt(id).on_success == attempt(id).on_failure;
    };
    if (ignores_verdict(left) && ignores_verdict(right)) {
        ProcessAttempt both = attempt(left);
        const ProcessAttempt& other = attempt(right);
        both.derivations.insert(both.derivations.end(), other.derivations.begin(), other.derivations.end());
        both.on_success = both.on_failure = choice(both.on_success, other.on_success);
        return both;
    }
    const bool right_first = ignores_verdict(right) || !is_trial(left);
    ProcessAttempt result = attempt(right_first ? right : left);
    for (ProcessId* rest : {&result.on_success, &result.on_failure}) {
        *rest = right_first ? choice(left, *rest) : choice(*rest, right);
    }
    return result;
}

}  // namespace graft::engine
