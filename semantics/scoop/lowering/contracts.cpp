#include <algorithm>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

void Compiler::if_monitored(const Place& place, const std::function<void()>& compile_assertions) {
    const Exits skipped = flow_.follow(flow_.branch("IfMonitored", place));
    compile_assertions();
    flow_.open(skipped);
}

Fork Compiler::clause(const Clause& clause) {
    called_entities_.clear();
    in_assertion_ = true;
    Fork fork = condition(clause.condition);
    in_assertion_ = false;
    assume(clause.condition, true);
    return fork;
}

std::string Compiler::describe(const std::string& noun, const Clause& clause) const {
    const std::string owner =
        routine_.type->of->name() + (routine_.feature == nullptr ? "" : "." + routine_.feature->name);
    return noun + " '" + (clause.tag.empty() ? "" : clause.tag + ": ") + clause.text + "' of " + owner;
}

void Compiler::demand(const Assertion& assertion, const Failure& failure, const std::string& noun) {
    for (const Clause& demanded : assertion) {
        Exits broken = flow_.follow(clause(demanded));
        flow_.fail(std::move(broken), demanded.condition.place, failure, describe(noun, demanded) + " is false");
    }
}

void Compiler::check_invariant(bool on_entry, const Place& place) {
    if (!routine_.type->of->has_invariant) {
        return;
    }
    Fork called = flow_.branch("IfCalled", place, {{"mode", std::string(on_entry ? "qualified" : "unqualified")}});
    const Exits skipped = flow_.follow(on_entry ? std::move(called) : std::move(called).negated());
    if_monitored(place, [&] {
        emit_call(program_.bound(*routine_.type, nullptr), current(place).variable, {}, "unqualified", place,
                  std::nullopt);
    });
    flow_.open(skipped);
}

Fork Compiler::if_any_fresh(const std::vector<Node>& formals, Node block, const Place& place) {
    Exits fresh;
    for (const Node formal : formals) {
        const Fork fork = flow_.branch("IfFresh", place, {{"block", block}, {"variable", formal}});
        fresh = merged(std::move(fresh), fork.yes);
        flow_.open(fork.no);
    }
    return {std::move(fresh), flow_.close()};
}

void Compiler::check_precondition(std::optional<Block> block) {
    std::vector<const Feature*> alternatives = versions();
    const auto is_unconditional = [](const Feature* version) {
        // After `require else`, a precursor that graft lacks may have a precondition that holds.
        return version->precursors.empty() && (!version->text->precondition || (version->text->weakens_precondition &&
                                                                                version->written_in->is_abridged));
    };
    if (std::ranges::any_of(alternatives, is_unconditional)) {
        return;
    }
    std::erase_if(alternatives, [](const Feature* version) { return !version->text->precondition; });
    if (std::ranges::any_of(alternatives,
                            [](const Feature* version) { return version->text->precondition->empty(); })) {
        return;
    }

    // The library's preconditions are always evaluated: the rules on elements rely on them.
    const Place& place = routine_.feature->text->name.place;
    Exits satisfied;
    if (!alternatives.back()->written_in->text->is_library) {
        Fork monitored = flow_.branch("IfMonitored", place);
        flow_.open(monitored.no);
        satisfied = block ? flow_.follow(if_any_fresh(separate_formals_, block->enter, place)) : flow_.close();
        flow_.open(monitored.yes);
    }
    if (block && alternatives.size() > 1) {
        block->may_wait = add_local("", boolean_);
        store(*block->may_wait, constant(place, 0, boolean_).variable, place);
    }
    for (const Feature* version : alternatives) {
        read_as(*version);
        const Exits failed =
            check_alternative(version->text->precondition.value(), block, version == alternatives.back());
        satisfied = merged(std::move(satisfied), flow_.close());
        flow_.open(failed);
    }
    flow_.open(satisfied);
}

/// Returns the exits to the next alternative. After a false clause of the last, the handler waits or fails.
Exits Compiler::check_alternative(const Assertion& alternative, const std::optional<Block>& block, bool is_last) {
    Exits failed;
    for (const Clause& required : alternative) {
        const Place& place = required.condition.place;
        const Fork holds = clause(required);
        std::vector<Node> targets = separate_formals_;
        std::erase_if(targets, [&](Node formal) { return std::ranges::count(called_entities_, formal) == 0; });
        flow_.open(holds.no);
        Fork waits = if_any_fresh(targets, block ? block->enter : Node{}, place);
        if (block && block->may_wait && is_last) {
            flow_.open(waits.no);
            Fork earlier = flow_.branch("IfTrue", place, {{"operand", load(*block->may_wait, place)}});
            waits = {merged(std::move(waits.yes), earlier.yes), std::move(earlier.no)};
        }
        if (block && !waits.yes.empty()) {
            flow_.open(waits.yes);
            if (is_last) {
                flow_.emit("Wait", place, {{"block", block->enter}, {"text", "'" + required.text + "'"}});
                flow_.jump(block->want);
            } else {
                store(block->may_wait.value(), constant(place, 1, boolean_).variable, place);
            }
        }
        if (is_last) {
            flow_.fail(std::move(waits.no), place, failure::precondition,
                       describe("precondition", required) + " is false");
        } else {
            failed = merged(merged(std::move(failed), waits.no), flow_.close());
        }
        flow_.open(holds.yes);
    }
    return failed;
}

void Compiler::save_old_values() {
    for (const Feature* version : versions()) {
        read_as(*version);
        for (const Clause& ensured : version->text->postcondition) {
            save_old_values(ensured.condition);
        }
    }
}

void Compiler::save_old_values(const Term& term) {
    if (term.kind != Term::Kind::old) {
        for (const Term& operand : term.operands) {
            save_old_values(operand);
        }
        return;
    }
    if_monitored(term.place, [&] {
        in_assertion_ = true;
        Operand saved = value(term.operands.front());
        in_assertion_ = false;
        detach(saved, term.place);
        const Node variable = add_local("", saved.type);
        store(variable, std::exchange(saved.variable, variable), term.place);
        old_values_[&term] = saved;
    });
}

void Compiler::check_postcondition() {
    for (const Feature* version : versions()) {
        const Assertion& assertion = version->text->postcondition;
        if (!assertion.empty()) {
            read_as(*version);
            if_monitored(assertion.front().condition.place,
                         [&] { demand(assertion, failure::postcondition, "postcondition"); });
        }
    }
}

/// `previous` is negative before the first iteration.
void Compiler::check_variant(const Clause& variant, Node previous) {
    const Place& place = variant.condition.place;
    const std::string subject = describe("loop variant", variant);
    const auto is_negative = [&](Node variable) {
        const Node copy = load(variable, place);
        return less(copy, constant(place, 0, integer_).variable, place);
    };
    in_assertion_ = true;
    const Node now = integer(variant.condition);
    in_assertion_ = false;
    flow_.fail(flow_.follow(is_negative(now).negated()), place, failure::variant, subject + " is negative");
    const Exits first = flow_.follow(is_negative(previous).negated());
    const Node copy = load(now, place);
    flow_.fail(flow_.follow(less(copy, load(previous, place), place)), place, failure::variant,
               subject + " did not decrease");
    flow_.open(first);
    store(previous, now, place);
}

}  // namespace graft::eiffel
