#include <algorithm>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

Fork Compiler::object_test(const Term& term) {
    const Place& place = term.place;
    Operand tested = value(term.operands.front());
    const Type wanted = term.type ? universe_.resolve(*term.type, context_) : tested.type;
    if (!term.name.empty()) {
        const Node local = add_local(term.name, wanted);
        detach(tested, place);
        store(local, tested.variable, place);
        if (scope_.contains(term.name)) {
            throw InputError(place, "the name '" + term.name + "' is already in use here");
        }
        test_locals_[term.name] = tests_[&term] = {{local, wanted, tested.is_controlled}};
        tested.variable = load(local, place);
    }
    return term.type ? is_instance(tested, wanted, place)
                     : equal(tested.variable, constant(place, 0, {}).variable, place).negated();
}

Fork Compiler::is_kind(Node tested, Node kind, const Place& place) {
    return flow_.branch("IfKind", place, {{"operand", tested}, {"kind", kind}});
}

Fork Compiler::is_instance(const Operand& tested, const Type& wanted, const Place& place) {
    if (wanted.is_missing()) {
        throw Unsupported(place, wanted.is_unknown() ? "" : "a test for the missing class " + wanted.base->name);
    }
    if (tested.type.is_basic() && tested.type.base->of->descends_from(*wanted.base->of)) {
        return equal(tested.variable, constant(place, 0, {}).variable, place).negated();
    }
    const bool may_be_basic = tested.type.is("ANY");
    if (may_be_basic && (wanted.is("BOOLEAN") || wanted.is("CHARACTER"))) {
        return is_kind(tested.variable, program_.initial(wanted), place);
    }
    if (may_be_basic && wanted.is_basic()) {
        return is_boxed_number(tested.variable, wanted, place);
    }
    Exits basic;
    const auto conforms = [&](const ClassType* boxed) { return boxed->of->descends_from(*wanted.base->of); };
    if (may_be_basic && (wanted.is("ANY") || std::ranges::any_of(program_.facts().boxed_types, conforms))) {
        const Exits object = flow_.follow(flow_.branch("IfBasic", place, {{"operand", load(tested.variable, place)}}));
        forget(tested.variable, place);
        basic = flow_.close();
        if (!wanted.is("ANY")) {
            stop(std::exchange(basic, {}), {place, "a basic value in an entity of type " + wanted.name()});
        }
        flow_.open(object);
    }
    Fork fork =
        flow_.branch("IfInstance", place, {{"operand", tested.variable}, {"must_be_local", !wanted.is_separate}});
    program_.accept_instances(fork.yes.front().first, *wanted.base);
    fork.yes = merged(std::move(fork.yes), basic);
    return fork;
}

/// A number does not carry its type. But mostly the program puts numbers of only one type into entities of type ANY.
/// In the library, the test is for any number.
Fork Compiler::is_boxed_number(Node tested, const Type& wanted, const Place& place) {
    Exits others = flow_.follow(flow_.branch("IfBasic", place, {{"operand", load(tested, place)}}));
    for (const char* name : {"BOOLEAN", "CHARACTER"}) {
        const Node kind = program_.initial(universe_.library_type(name));
        others = merged(std::move(others), flow_.follow(is_kind(load(tested, place), kind, place).negated()));
    }
    Fork fork{flow_.close(), std::move(others)};
    const std::set<const ClassType*>& boxed = program_.facts().boxed_types;
    const auto is_other_number = [&](const ClassType* type) {
        return type != wanted.base && !type->of->is("BOOLEAN") && !type->of->is("CHARACTER");
    };
    if (!in_library() && !boxed.contains(wanted.base)) {
        fork.no = merged(std::move(fork.no), std::exchange(fork.yes, {}));
    } else if (!in_library() && std::ranges::any_of(boxed, is_other_number)) {
        stop(std::exchange(fork.yes, {}),
             {place, "a test for " + wanted.name() + " where numbers of several types stand in entities of type ANY"});
    }
    for (Exits* exits : {&fork.yes, &fork.no}) {
        flow_.open(*exits);
        forget(tested, place);
        *exits = flow_.close();
    }
    return fork;
}

}  // namespace graft::eiffel
