#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

Compiler::Iteration Compiler::start_across(const Term& range, const Name& cursor, bool is_element) {
    Iteration iteration{cursor.text, {.is_cursor = !is_element}};
    if (!unless_unsupported([&] { open_cursor(iteration, range); })) {
        // No run comes to the body, but it is still checked.
        iteration = {cursor.text, {{program_.add("Variable"), universe_.unknown_type()}}, program_.add("Variable")};
    }
    declare(cursor, iteration.cursor);
    return iteration;
}

/// The cursor is an index, unless the structure makes a cursor object of its own.
void Compiler::open_cursor(Iteration& iteration, const Term& range) {
    if (range.kind == Term::Kind::binary && range.name == "|..|") {
        iteration.cursor.value = {integer(range.operands[0]), integer_};
        iteration.range = integer(range.operands[1]);
        return;
    }
    const Operand structure = call_target(range);
    check_callable(structure, "new_cursor", range.place);
    const Class& of = *structure.type.base->of;
    if (!of.descends_from(universe_.find({"ITERABLE"}, true))) {
        if (of.missing_ancestor != nullptr) {
            throw Unsupported(range.place, structure.type.is_unknown() ? "" : "'across' on class " + of.name());
        }
        throw InputError(range.place, "'across' needs an ITERABLE, not " + structure.type.name());
    }
    const Feature& new_cursor = of.version_of(universe_.find({"ITERABLE"}, true).feature("new_cursor", {}));
    if (new_cursor.written_in->is("_INDEXED")) {
        iteration.cursor.value = qualified_call(load(structure, range.place), "_lower", {}, range.place).value();
        iteration.cursor.structure = structure;
        iteration.range = structure.variable;
    } else {
        iteration.cursor = {.value = call_on_object(structure, new_cursor, {}, range.place).value(),
                            .stands_for_item = !iteration.cursor.is_cursor};
    }
}

Fork Compiler::has_next(const Iteration& iteration, const Place& place) {
    if (!iteration.range) {
        return is_true(qualified_call(load(iteration.cursor.value, place), "after", {}, place).value(), place)
            .negated();
    }
    const std::optional<Operand>& structure = iteration.cursor.structure;
    const Node upper = structure ? qualified_call(load(*structure, place), "_upper", {}, place).value().variable
                                 : load(*iteration.range, place);
    return less(upper, load(iteration.cursor.value.variable, place), place).negated();
}

void Compiler::advance(const Iteration& iteration, const Place& place) {
    if (!iteration.range) {
        qualified_call(load(iteration.cursor.value, place), "forth", {}, place);
        return;
    }
    const Node index = iteration.cursor.value.variable;
    const Node copy = load(index, place);
    store(index, calculate("+", copy, constant(place, 1, integer_).variable, {}, place), place);
}

void Compiler::drop(const Iteration& iteration, const Place& place) {
    forget(iteration.cursor.value.variable, place);
    if (iteration.range) {
        forget(*iteration.range, place);
    }
}

/// `some` is `all` with the condition and the outcome negated.
Fork Compiler::quantifier(const Term& term) {
    const Place& place = term.place;
    const auto for_all = [&](Fork fork) { return term.kind == Term::Kind::for_all ? fork : std::move(fork).negated(); };
    const Iteration iteration = start_across(term.operands[0], {term.name, place}, term.number != 0);
    const Node head = flow_.emit("Lap", place);
    Fork outcome{flow_.follow(has_next(iteration, place)), {}};
    outcome.no = flow_.follow(for_all(condition(term.operands[1])));
    advance(iteration, place);
    flow_.jump(head);
    for (Exits* exits : {&outcome.yes, &outcome.no}) {
        flow_.open(*exits);
        drop(iteration, place);
        *exits = flow_.close();
    }
    scope_.erase(iteration.name);
    return for_all(std::move(outcome));
}

Compiler::Operand Compiler::entity_value(const Entity& entity, const Place& place) {
    if (entity.stands_for_item) {
        return qualified_call(load(entity.value, place), "item", {}, place).value();
    }
    return entity.structure ? cursor_query(entity, {Term::Kind::call, place, "item"}) : load(entity.value, place);
}

Compiler::Operand Compiler::cursor_query(const Entity& cursor, const Term& call) {
    const Place& place = call.place;
    if (!cursor.structure) {
        if (call.name != "item") {
            throw Unsupported(place, "'" + call.name + "' on the cursor of an interval");
        }
        return load(cursor.value, place);
    }
    if (call.name == "target_index") {
        return load(cursor.value, place);
    }
    const Operand structure = load(*cursor.structure, place);
    if (call.name != "item" && structure.type.base->of->find("_" + call.name) == nullptr) {
        throw Unsupported(place, "'" + call.name + "' on the cursor of " + structure.type.name());
    }
    const Feature& query = structure.type.base->of->feature(call.name == "item" ? "_at" : "_" + call.name, place);
    return apply(structure, query, {load(cursor.value.variable, place)}, "qualified", place).value();
}

}  // namespace graft::eiffel
