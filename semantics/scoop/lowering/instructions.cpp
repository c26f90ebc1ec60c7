#include <algorithm>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

void Compiler::compile(const Compound& compound) {
    for (const Instruction& instruction : compound) {
        unless_unsupported([&] { compile(instruction); });
    }
}

void Compiler::compile(const Instruction& instruction) {
    const std::vector<Term>& terms = instruction.terms;
    switch (instruction.kind) {
        case Instruction::Kind::assignment:
            compile_assignment(terms[0], terms[1]);
            break;
        case Instruction::Kind::attempt:
            compile_attempt(terms[0], terms[1]);
            break;
        case Instruction::Kind::retry:
            compile_retry(instruction.place);
            break;
        case Instruction::Kind::call:
            compile_call(terms[0]);
            break;
        case Instruction::Kind::creation: {
            const Type declared = type_of_writable(terms[0]);
            const Operand created = create(terms[1], &declared);
            check_attachment(created, declared, instruction.place);
            assign(terms[0], created.variable);
            break;
        }
        case Instruction::Kind::conditional:
            compile_alternatives(instruction, [&](const Term& term) { return condition(term); });
            break;
        case Instruction::Kind::inspect:
            compile_inspect(instruction);
            break;
        case Instruction::Kind::check:
            if_monitored(instruction.place, [&] { demand(instruction.assertion, failure::check, "check"); });
            break;
        case Instruction::Kind::guarded:
            demand(instruction.assertion, failure::check, "check");
            compile(instruction.body);
            break;
        case Instruction::Kind::loop:
            compile_loop(instruction);
            break;
        case Instruction::Kind::separate:
            compile_separate(instruction);
            break;
    }
}

Type Compiler::type_of_writable(const Term& target) {
    if (const Entity* entity = find_entity(target)) {
        if (entity->is_writable) {
            return entity->value.type;
        }
    } else if (target.kind == Term::Kind::name && target.operands.empty() && target.name != "result") {
        const Feature& feature = context_.feature(target.name, target.place);
        if (feature.text->kind == FeatureText::Kind::attribute) {
            return type_in({routine_.type}, feature, feature.text->result.value());
        }
    }
    throw InputError(target.place, "only a local, a variable attribute or a function's Result can be assigned to");
}

void Compiler::assign(const Term& target, Node value) {
    const Entity* entity = find_entity(target);
    if (entity == nullptr) {
        const Node attribute = program_.attribute(*routine_.type, context_.feature(target.name, target.place));
        flow_.emit("Write", target.place, {{"attribute", attribute}, {"operand", value}});
        return;
    }
    store(entity->value.variable, value, target.place);
    if (target.name == "result" && once_result_) {
        remember_once(target.place);
    }
}

void Compiler::compile_assignment(const Term& target, const Term& source) {
    if (target.kind == Term::Kind::call) {
        compile_assigner_call(target, source);
    } else {
        assign(target, value_for(source, type_of_writable(target)).variable);
    }
}

/// If the source does not conform, a reference becomes void, and any other target stays as it is.
void Compiler::compile_attempt(const Term& target, const Term& source) {
    const Type wanted = type_of_writable(target);
    const Operand tested = value(source);
    const Exits other = flow_.follow(is_instance(load(tested, target.place), wanted, target.place));
    const Operand copy = load(tested, target.place);
    detach(copy, target.place);
    assign(target, copy.variable);
    const Exits done = flow_.close();
    flow_.open(other);
    if (!wanted.is_basic() && !wanted.is_expanded()) {
        assign(target, constant(target.place, 0, {}).variable);
    }
    flow_.open(done);
    forget(tested.variable, target.place);
}

/// `a [i] := e` is `a.put (e, i)`.
void Compiler::compile_assigner_call(const Term& target, const Term& source) {
    const Operand object = call_target(target.operands.front());
    check_callable(object, target.name, target.place);
    const Class& of = *object.type.base->of;
    const std::vector<std::string>& labels = object.type.base->labels;
    if (const auto label = std::ranges::find(labels, target.name); label != labels.end()) {
        const std::int64_t position = label - labels.begin();
        const Operand given = value_for(source, object.type.base->generics[static_cast<std::size_t>(position)]);
        const Node item = given.variable;
        if (object.type.is_separate) {
            check_crossing(given.type, "an argument", "VUAR(4)", source.place);
        }
        apply(object, of.feature("put", target.place), {item, constant(target.place, position + 1, integer_).variable},
              "qualified", target.place);
        return;
    }
    const std::vector<const Feature*>& versions = of.feature(target.name, target.place).declarations;
    const auto query =
        std::ranges::find_if(versions, [](const Feature* version) { return !version->text->assigner.empty(); });
    if (query == versions.end() && versions.front()->written_in->text->is_library) {
        throw Unsupported(target.place, "assigning to '" + target.name + "' of class " + of.name());
    }
    if (query == versions.end()) {
        throw InputError(target.place,
                         "'" + target.name + "' of class " + of.name() + " cannot be assigned to from outside");
    }
    const Feature& command = of.version_of((*query)->written_in->feature((*query)->text->assigner, target.place));
    std::vector<Term> arguments = target.operands;
    arguments.front() = source;
    qualified_call(object, command.name, arguments, target.place);
}

void Compiler::compile_call(const Term& call) {
    const bool is_call =
        call.kind == Term::Kind::name || call.kind == Term::Kind::call || call.kind == Term::Kind::precursor;
    if (!is_call || this->call(call)) {
        throw InputError(call.place, "this has a value, so it cannot stand as an instruction");
    }
}

void Compiler::compile_alternatives(const Instruction& instruction, const std::function<Fork(const Term&)>& test) {
    Exits done;
    for (const Alternative& alternative : instruction.alternatives) {
        Exits chosen;
        for (const Term& term : alternative.terms) {
            chosen = merged(std::move(chosen), flow_.follow(test(term).negated()));
        }
        const Exits others = flow_.close();
        flow_.open(chosen);
        assume(alternative.terms.front(), true);
        compile(alternative.body);
        assume(alternative.terms.front(), false);
        done = merged(std::move(done), flow_.close());
        flow_.open(others);
    }
    if (instruction.kind == Instruction::Kind::inspect && !instruction.has_else) {
        flow_.fail(flow_.close(), instruction.place, failure::inspect, "no 'when' part of this 'inspect' matches");
    }
    compile(instruction.body);
    flow_.open(done);
}

void Compiler::compile_inspect(const Instruction& instruction) {
    const Operand subject = value(instruction.terms.front());
    const auto compare = [&](const Term& term, auto relation) {
        const Node copy = load(subject.variable, term.place);
        return relation(copy, value_for(term, subject.type).variable, term.place);
    };
    compile_alternatives(instruction, [&](const Term& term) -> Fork {
        if (term.kind != Term::Kind::binary || term.name != "..") {
            return compare(term, [&](Node a, Node b, const Place& at) { return equal(a, b, at); });
        }
        const Exits below = flow_.follow(
            compare(term.operands[0], [&](Node a, Node b, const Place& at) { return less(a, b, at).negated(); }));
        Fork above = compare(term.operands[1], [&](Node a, Node b, const Place& at) { return less(b, a, at); });
        return {std::move(above.no), merged(below, above.yes)};
    });
    forget(subject.variable, instruction.end);
}

void Compiler::compile_loop(const Instruction& instruction) {
    const Loop& loop = instruction.loop.front();
    const Place& place = instruction.place;
    const std::optional<Iteration> across =
        loop.across ? std::optional(start_across(*loop.across, loop.cursor, loop.cursor_is_element)) : std::nullopt;
    compile(loop.from);
    const Node variant = loop.variant ? constant(place, -1, integer_).variable : Node{};

    const Node head = flow_.emit("Lap", place);
    if (!loop.invariant.empty() || loop.variant) {
        if_monitored(place, [&] {
            demand(loop.invariant, failure::loop_invariant, "loop invariant");
            if (loop.variant) {
                check_variant(*loop.variant, variant);
            }
        });
    }
    Exits done = across ? flow_.follow(has_next(*across, place)) : Exits{};
    if (loop.until) {
        done = merged(std::move(done), flow_.follow(condition(*loop.until).negated()));
        assume(*loop.until, false);
    }
    compile(instruction.body);
    if (across) {
        advance(*across, place);
    }
    flow_.jump(head);

    flow_.open(done);
    if (loop.variant) {
        forget(variant, instruction.end);
    }
    if (across) {
        drop(*across, instruction.end);
        scope_.erase(loop.cursor.text);
    }
}

void Compiler::compile_separate(const Instruction& instruction) {
    std::vector<Operand> values;
    std::vector<Node> variables;
    for (const Term& term : instruction.terms) {
        values.push_back(value(term));
        variables.push_back(values.back().variable);
        // Generics and heirs may make a type that is separate as written stand for one that is not.
        const Type& type = values.back().type;
        if (!type.is_separate && !type.is_missing() && context_.written_in == routine_.type->of &&
            routine_.type->generics.empty()) {
            throw InputError(term.place,
                             "'separate ... as' needs a separate type, not " + type.name() + " (rule V1SE)");
        }
    }
    for (std::size_t k = 0; k < values.size(); ++k) {
        program_.link(variables[k], {{"name", instruction.names[k].text}});
        declare(instruction.names[k], {{variables[k], values[k].type, true}});
    }
    const Node block = enter_block(variables, instruction.place).enter;
    compile(instruction.body);
    flow_.emit("Leave", instruction.end, {{"block", block}});
    for (std::size_t k = 0; k < values.size(); ++k) {
        forget(variables[k], instruction.end);
        scope_.erase(instruction.names[k].text);
    }
}

}  // namespace graft::eiffel
