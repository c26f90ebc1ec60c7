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
    if (of.text->is_once) {
        throw Unsupported(place, "the once class " + of.name());
    }
    if (of.text->is_deferred) {
        throw InputError(place, "class " + of.name() + " is deferred, so it cannot be created");
    }
    const auto& creators = of.text->creators;
    if (creators ? std::ranges::count(*creators, procedure.name, &Name::text) == 0
                 : procedure.seed()->name != "default_create") {
        if (of.text->is_library && creators && !creators->empty()) {
            throw Unsupported(place, "creating " + of.name() + " with '" + procedure.name + "'");
        }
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
        detach(item, place);
        fill(object, ++position, item.variable, place);
    }
}

Compiler::Operand Compiler::create(const Term& creation, const Type* declared) {
    const Place& place = creation.place;
    const Type type = creation.type ? universe_.resolve(*creation.type, context_) : *declared;
    if (type.is_basic() && (creation.name.empty() || creation.name == "default_create")) {
        return constant(place, 0, type);
    }
    if (creation.is_passive && !type.is_separate) {
        throw InputError(place, "a passive region needs a separate type, not " + type.name());
    }
    const Class& of = *type.base->of;
    const Feature& default_create = universe_.find({"ANY"}, true).feature("default_create", place);
    const Feature& procedure =
        creation.name.empty() ? of.version_of(default_create) : look_up(of, creation.name, creation.operands, place);
    if (of.missing_ancestor != nullptr && procedure.text == default_create.text) {
        throw Unsupported(
            place, type.is_unknown() ? "" : "'default_create' of the missing class " + of.missing_ancestor->name());
    }
    if (procedure.written_in->is("PLAIN_TEXT_FILE") && !creation.operands.empty() &&
        creation.operands.front().kind == Term::Kind::string) {
        program_.found().opened_files.insert(creation.operands.front().name);
    }
    return instantiate(type, procedure, actuals(type, procedure, creation.operands, place), place, creation.is_passive);
}

Compiler::Operand Compiler::instantiate(const Type& type, const Feature& procedure, const std::vector<Node>& arguments,
                                        const Place& place, bool is_passive) {
    const Class& of = *type.base->of;
    const Class& any = universe_.find({"ANY"}, true);
    check_creatable(of, procedure, place);
    if (type.is_expanded()) {
        // Only for its error, if the class contains itself.
        has_local_reference(*type.base);
        if (!of.version_of(any.feature("copy", place)).written_in->is("ANY")) {
            throw Unsupported(place, "the expanded class " + of.name() + ", which redefines 'copy'");
        }
    }
    const Operand object = new_object(type, place);
    if (is_passive) {
        flow_.emit("MakePassive", place, {{"operand", object.variable}});
    }
    for (std::size_t k = 0; of.is("TUPLE") && k < type.base->generics.size(); ++k) {
        fill(object, static_cast<std::int64_t>(k) + 1, default_value(type.base->generics[k], place).variable, place);
    }
    if (type.is_separate || procedure.written_in != &any || of.has_invariant || has_expanded_attribute(*type.base)) {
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
    for (Operand& element : elements) {
        if (element.type.is_basic()) {
            element = attach(element, object.type.base->generics.front(), place);
        }
    }
    fill(object, elements, place);
    const Node size = constant(place, std::ssize(elements), integer_).variable;
    apply(load(object, place), array.feature("_make_manifest", place), {size}, "creation", place);
    return object;
}

Compiler::Operand Compiler::tuple_of(const std::vector<Operand>& items, const Place& place) {
    std::vector<Type> types;
    types.reserve(items.size());
    for (const Operand& item : items) {
        if (item.type.is_basic() && !in_library()) {
            program_.found().boxed_types.insert(item.type.base);
        }
        types.push_back(item.type.base == nullptr ? universe_.library_type("NONE") : item.type);
    }
    const Operand tuple = new_object(universe_.type(universe_.find({"TUPLE"}, true), std::move(types), place), place);
    fill(tuple, items, place);
    return tuple;
}

}  // namespace graft::eiffel
