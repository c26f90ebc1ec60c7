#include <algorithm>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {
namespace {

void check_creatable(const Class& of, const Feature& procedure, const Place& place) {
    for (const auto& [name, feature] : of.features) {
        if (feature.is_deferred && !of.text->is_deferred) {
            throw InputError(of.text->name.place,
                             "class " + of.name() + " does not implement the deferred feature '" + name + "'");
        }
    }
    if (of.text->is_deferred) {
        throw InputError(place, "class " + of.name() + " is deferred, so it cannot be created");
    }
    const auto& creators = of.text->creators;
    if (creators ? std::ranges::count(*creators, procedure.name, &Name::text) == 0
                 : procedure.seed()->name != "default_create") {
        throw InputError(place, "'" + procedure.name + "' is not a creation procedure of class " + of.name());
    }
}

}  // namespace

Compiler::Operand Compiler::new_object(const Type& type, const Place& place) {
    return {flow_.yield(type.is_separate ? "NewSeparate" : "New", place, {{"class", program_.created(*type.base)}}),
            type};
}

void Compiler::fill(const Operand& object, std::int64_t position, Node value, const Place& place) {
    flow_.emit("Fill", place, {{"target", object.variable}, {"position", position}, {"operand", value}});
}

void Compiler::fill(const Operand& object, const std::vector<Operand>& items, const Place& place) {
    for (std::int64_t position = 0; const Operand& item : items) {
        fill(object, ++position, item.variable, place);
    }
}

Compiler::Operand Compiler::create(const Term& creation, const Type* declared) {
    const Place& place = creation.place;
    const Type type = creation.type ? universe_.resolve(*creation.type, context_) : *declared;
    if (type.is_basic() && (creation.name.empty() || creation.name == "default_create")) {
        return constant(place, 0, type);
    }
    const Class& of = *type.base->of;
    const Feature& default_create = universe_.find({"ANY"}, true).feature("default_create", place);
    const Feature& procedure = creation.name.empty() ? of.version_of(default_create) : of.feature(creation.name, place);
    check_creatable(of, procedure, place);
    const std::vector<Node> arguments = actuals(type, procedure, creation.operands, place);
    const Operand object = new_object(type, place);
    for (std::size_t k = 0; of.is("TUPLE") && k < type.base->generics.size(); ++k) {
        fill(object, static_cast<std::int64_t>(k) + 1, constant(place, 0, type.base->generics[k]).variable, place);
    }
    if (type.is_separate || procedure.text != default_create.text || of.has_invariant) {
        apply(load(object, place), procedure, arguments, "creation", place);
    }
    return object;
}

std::vector<Compiler::Operand> Compiler::values(std::span<const Term> terms) {
    std::vector<Operand> operands;
    operands.reserve(terms.size());
    for (const Term& term : terms) {
        operands.push_back(value(term));
    }
    return operands;
}

Compiler::Operand Compiler::manifest_array(const Term& term, const Type* wanted) {
    const Place& place = term.place;
    const Type given = term.type ? universe_.resolve(*term.type, context_) : wanted != nullptr ? *wanted : Type{};
    std::vector<Operand> elements;
    elements.reserve(term.operands.size());
    for (const Term& element : term.operands) {
        elements.push_back(given.is("ARRAY") ? value_for(element, given.base->generics.front()) : value(element));
    }
    const Class& array = universe_.find({"ARRAY"}, true);
    const Operand object =
        new_object(given.is("ARRAY") ? Type{given.base} : universe_.type(array, {common_type(elements)}, place), place);
    fill(object, elements, place);
    const Node size = constant(place, std::ssize(elements), integer_).variable;
    apply(load(object, place), array.feature("_make_manifest", place), {size}, "creation", place);
    return object;
}

Compiler::Operand Compiler::tuple_of(const std::vector<Operand>& items, const Place& place) {
    std::vector<Type> types;
    types.reserve(items.size());
    for (const Operand& item : items) {
        types.push_back(item.type.base == nullptr ? universe_.library_type("NONE") : item.type);
    }
    const Operand tuple = new_object(universe_.type(universe_.find({"TUPLE"}, true), std::move(types), place), place);
    fill(tuple, items, place);
    return tuple;
}

}  // namespace graft::eiffel
