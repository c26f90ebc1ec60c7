// Expanded objects. A program that creates none gets no code from here.

#include <algorithm>

#include "base/parsing/nesting.hpp"
#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

/// An expanded object stays one behind a reference type.
bool Compiler::may_be_expanded(const Type& type) {
    return type.base != nullptr && std::ranges::any_of(program_.facts().expanded_types, [&](const ClassType* own) {
               return own->of->conforms_to(*type.base->of);
           });
}

void Compiler::detach(const Operand& operand, const Place& place) {
    if (may_be_expanded(operand.type)) {
        flow_.emit("Detach", place, {{"operand", operand.variable}});
    }
}

/// The copy of an argument belongs to the target's handler, so it passes no locks.
void Compiler::detach_for(const Operand& target, const std::vector<Node>& arguments, const Place& place) {
    if (target.type.is_separate && !program_.facts().expanded_types.empty()) {
        for (const Node argument : arguments) {
            flow_.emit("Detach", place, {{"operand", argument}, {"neighbour", target.variable}});
        }
    }
}

void Compiler::detach_if_foreign(Node variable, const Place& place) {
    if (!program_.facts().expanded_types.empty()) {
        program_.graph().add_flag(flow_.emit("Detach", place, {{"operand", variable}}), "if_foreign");
    }
}

std::vector<std::pair<const Feature*, Type>> Compiler::attributes_of(const ClassType& type) {
    std::vector<std::pair<const Feature*, Type>> attributes;
    for (const auto& [name, feature] : type.of->features) {
        if (feature.text->kind == FeatureText::Kind::attribute) {
            attributes.emplace_back(&feature, type_in({&type}, feature, feature.text->result.value()));
        }
    }
    return attributes;
}

bool Compiler::has_expanded_attribute(const ClassType& type) {
    return std::ranges::any_of(attributes_of(type),
                               [](const auto& attribute) { return attribute.second.is_expanded(); });
}

/// A creation procedure starts with this, so that it happens on the new object's handler.
void Compiler::initialise_attributes(const Place& place) {
    const auto& creators = routine_.type->of->text->creators;
    const bool may_create = routine_.feature->seed()->name == "default_create" ||
                            (creators && std::ranges::count(*creators, routine_.feature->name, &Name::text) != 0);
    if (!may_create || !has_expanded_attribute(*routine_.type)) {
        return;
    }
    const Exits later = flow_.follow(flow_.branch("IfCalled", place, {{"mode", std::string("creation")}}));
    for (const auto& [attribute, type] : attributes_of(*routine_.type)) {
        if (type.is_expanded()) {
            const Node value = default_value(type, attribute->text->name.place).variable;
            flow_.emit("Write", place,
                       {{"attribute", program_.attribute(*routine_.type, *attribute)}, {"operand", value}});
        }
    }
    flow_.open(later);
}

void Compiler::initialise_local(const Operand& local, const Place& place) {
    if (local.type.is_expanded()) {
        store(local.variable, default_value(local.type, place).variable, place);
    }
}

Compiler::Operand Compiler::default_value(const Type& type, const Place& place) {
    if (!type.is_expanded()) {
        return constant(place, 0, type);
    }
    Operand object{program_.add("Variable"), type};
    unless_unsupported([&] { object = create({Term::Kind::creation, place}, &type); });
    return object;
}

/// `=`, which compares expanded objects by `is_equal`.
Fork Compiler::identical(const Operand& left, const Operand& right, const Place& place) {
    const bool is_definition = routine_.feature != nullptr && routine_.feature->name == "_identical";
    if (is_definition || !may_be_expanded(left.type) || !may_be_expanded(right.type)) {
        return equal(left.variable, right.variable, place);
    }
    return is_true(call_helper("_identical", {left.variable, right.variable}, place), place);
}

/// Where no attribute can hold an expanded object, this is false, as comparing the cells has the whole answer.
Fork Compiler::has_identical_attributes(const Term& other) {
    const Place& place = other.place;
    const auto attributes = attributes_of(*routine_.type);
    if (std::ranges::none_of(attributes, [&](const auto& attribute) { return may_be_expanded(attribute.second); })) {
        return {{}, flow_.close()};
    }
    Exits different;
    for (const auto& [attribute, type] : attributes) {
        const Operand own = read_attribute(*attribute, place);
        const Operand theirs = apply(value(other), *attribute, {}, "qualified", place).value();
        different = merged(std::move(different), flow_.follow(identical(own, theirs, place)));
    }
    return {flow_.close(), std::move(different)};
}

bool Compiler::has_local_reference(const ClassType& type, int depth) {
    if (depth > nesting_limit) {
        throw InputError(type.of->text->name.place, "the expanded class " + type.name + " contains itself");
    }
    return std::ranges::any_of(attributes_of(type), [&](const auto& attribute) {
        const Type& own = attribute.second;
        return own.is_expanded() ? has_local_reference(*own.base, depth + 1)
                                 : !own.is_basic() && !own.is_separate && !own.is_missing();
    });
}

/// The copy of such an object would refer to objects of another handler as if they were its own.
void Compiler::check_crossing(const Type& type, const char* role, const char* rule, const Place& place) {
    if (!in_library() && type.is_expanded() && has_local_reference(*type.base)) {
        throw InputError(place, "the expanded type " + type.name() +
                                    " has a reference attribute that is not separate, so it cannot be " + role +
                                    " of a separate call (rule " + rule + ")");
    }
}

}  // namespace graft::eiffel
