#include <algorithm>

#include "graft/semantics/scoop/eiffel/tokens.hpp"
#include "graft/semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {
namespace {

void check_argument_count(const Feature& feature, std::size_t given, const Place& place) {
    const std::size_t wanted = feature.text->formals.size();
    if (given != wanted) {
        throw InputError(place, "'" + feature.name + "' takes " + std::to_string(wanted) +
                                    (wanted == 1 ? " argument, not " : " arguments, not ") + std::to_string(given));
    }
}

void check_creatable(const Class& of, const Feature& procedure, const Place& place) {
    for (const auto& [name, feature] : of.features) {
        if (feature.text->kind == FeatureText::Kind::deferred && !of.text->is_deferred) {
            throw InputError(of.text->name.place,
                             "class " + of.name() + " does not implement the deferred feature '" + name + "'");
        }
    }
    if (of.text->is_deferred) {
        throw InputError(place, "class " + of.name() + " is deferred, so it cannot be created");
    }
    const auto& creators = of.text->creators;
    if (creators ? std::ranges::count(*creators, procedure.name, &Name::text) == 0
                 : procedure.seed->name.text != "default_create") {
        throw InputError(place, "'" + procedure.name + "' is not a creation procedure of class " + of.name());
    }
}

}  // namespace

Type Compiler::type_in(const Type& target, const Feature& feature, const TypeText& text) {
    return universe_.resolve(text, {target.base, feature.written_in, feature.text});
}

std::optional<Compiler::Operand> Compiler::call(const Term& term) {
    if (term.kind != Term::Kind::call) {
        return unqualified_call(term);
    }
    const Term& target = term.operands.front();
    const Entity* entity = find_entity(target);
    if (entity != nullptr && entity->cursor_of != nullptr && !entity->cursor_of->cursor_is_element) {
        return entity_value(*entity, term.place);
    }
    return qualified_call(call_target(target), term.name, std::span(term.operands).subspan(1), term.place);
}

Compiler::Operand Compiler::call_target(const Term& term) {
    if (const Entity* entity = find_entity(term)) {
        called_entities_.push_back(entity->value.variable);
    }
    return value(term);
}

std::optional<Compiler::Operand> Compiler::unqualified_call(const Term& term) {
    const Place& place = term.place;
    if (const Entity* entity = find_entity(term)) {
        if (!term.operands.empty()) {
            throw InputError(place, "'" + term.name + "' is not a routine, so it takes no arguments");
        }
        return entity_value(*entity, place);
    }
    const bool is_precursor = term.kind == Term::Kind::precursor;
    if (term.name == "result" || (is_precursor && (job_.feature == nullptr || job_.feature->precursor == nullptr))) {
        throw InputError(
            place, is_precursor ? "Precursor may stand only in a redefinition" : "Result may stand only in a function");
    }
    const Feature& feature = is_precursor ? *job_.feature->precursor : context_.feature(term.name, place);
    check_argument_count(feature, term.operands.size(), place);
    const Type self{job_.type};
    switch (feature.text->kind) {
        case FeatureText::Kind::attribute: {
            const Feature& own = *job_.type->of->by_seed.at(feature.seed);
            return Operand{flow_.yield("Read", place, {{"attribute", program_.attribute(*job_.type, own)}}),
                           type_in(self, feature, feature.text->result.value())};
        }
        case FeatureText::Kind::constant:
            return constant(place, universe_.value_of(*feature.text),
                            type_in(self, feature, feature.text->result.value()));
        case FeatureText::Kind::built_in:
            return built_in(feature, term.operands, place);
        default:
            break;
    }
    const std::vector<Node> arguments = actuals(self, feature, term.operands, place);
    return apply(current(place), feature, arguments, "unqualified", place,
                 is_precursor ? std::optional(program_.bound(*job_.type, &feature)) : std::nullopt);
}

std::optional<Compiler::Operand> Compiler::built_in(const Feature& feature, std::span<const Term> arguments,
                                                    const Place& place) {
    const std::vector<Node> operands = actuals({job_.type}, feature, arguments, place);
    if (feature.name == "_element") {
        return Operand{flow_.yield("ReadElement", place, {{"index", operands[0]}}), universe_.library_type("ANY")};
    }
    if (feature.name == "_set_element") {
        flow_.emit("WriteElement", place, {{"operand", operands[0]}, {"index", operands[1]}});
    } else {
        flow_.emit("RemoveElement", place, {{"index", operands[0]}});
    }
    return std::nullopt;
}

void Compiler::check_callable(const Operand& target, const std::string& name, const Place& place) const {
    if (target.type.base == nullptr) {
        throw InputError(place, "Void has no feature '" + name + "'");
    }
    if (target.type.is_separate && !target.is_controlled) {
        throw InputError(place, "the separate target of '" + name +
                                    "' is not controlled; pass it to a routine as a separate argument, or use "
                                    "'separate ... as ... do ... end'");
    }
}

std::optional<Compiler::Operand> Compiler::qualified_call(Operand target, const std::string& name,
                                                          std::span<const Term> arguments, const Place& place) {
    check_callable(target, name, place);
    if (target.type.is_basic()) {
        return call_on_basic(target, name, arguments, place);
    }
    const Feature& feature = target.type.base->of->feature(name, place);
    if (target.type.base->of->parent == nullptr) {
        // A basic value in an entity of type ANY has the features of ANY, so a plain object can stand in for it.
        const Exits object = flow_.follow(flow_.branch("IfBasic", place, {{"operand", load(target.variable, place)}}));
        store(target.variable, flow_.yield("New", place, {{"class", program_.created(*target.type.base)}}), place);
        flow_.open(object);
    }
    return apply(target, feature, actuals(target.type, feature, arguments, place), "qualified", place);
}

std::optional<Compiler::Operand> Compiler::call_on_basic(const Operand& target, const std::string& name,
                                                         std::span<const Term> arguments, const Place& place) {
    const Feature& feature = target.type.base->of->feature(name, place);
    std::vector<Node> operands = actuals(target.type, feature, arguments, place);
    if (feature.text->kind == FeatureText::Kind::built_in) {
        return Operand{target.variable, type_in(target.type, feature, feature.text->result.value())};
    }
    const auto helper = job_.type->of->features.find("_" + name);
    if (helper == job_.type->of->features.end()) {
        refuse(place, "'" + name + "' on a value of type " + target.type.name());
    }
    operands.insert(operands.begin(), target.variable);
    return apply(current(place), helper->second, operands, "unqualified", place);
}

Node Compiler::actual(const Type& target, const Feature& feature, std::size_t position, const Term& argument) {
    Type formal = type_in(target, feature, feature.text->formals[position].type);
    // The library neither keeps nor calls a text that it is given.
    const std::string& declared = feature.text->formals[position].type.name.text;
    formal.is_separate =
        formal.is_separate || (feature.written_in->text->is_library && (declared == "ANY" || declared == "STRING"));
    const Operand operand = value_for(argument, formal);
    if (target.is_separate && !formal.is_separate && operand.type.base != nullptr && !operand.type.is_basic()) {
        throw InputError(argument.place, "the target of '" + feature.name + "' is separate, so its argument '" +
                                             feature.text->formals[position].name.text + "' must be declared separate");
    }
    return operand.variable;
}

std::vector<Node> Compiler::actuals(const Type& target, const Feature& feature, std::span<const Term> arguments,
                                    const Place& place) {
    check_argument_count(feature, arguments.size(), place);
    std::vector<Node> operands;
    operands.reserve(arguments.size());
    for (const Term& argument : arguments) {
        operands.push_back(actual(target, feature, operands.size(), argument));
    }
    return operands;
}

void Compiler::emit_call(Node feature, Node target, const std::vector<Node>& arguments, const char* mode,
                         const Place& place, std::optional<Node> result) {
    const Node call = flow_.emit(
        "Call", place,
        {{"feature", feature}, {"target", target}, {"mode", std::string(mode)}, {"in_assertion", in_assertion_}});
    std::int64_t position = 0;
    for (const Node argument : arguments) {
        program_.link(argument, {{"position", ++position}});
        program_.link(call, {{"argument", argument}});
    }
    if (result) {
        program_.link(call, {{"result", *result}});
    }
}

std::optional<Compiler::Operand> Compiler::apply(const Operand& target, const Feature& feature,
                                                 const std::vector<Node>& arguments, const char* mode,
                                                 const Place& place, std::optional<Node> bound) {
    const Node callee = bound ? *bound : program_.called(feature);
    // Every cycle of calls has one to a feature that was first called no later than its caller.
    const std::optional<Node> caller = job_.feature == nullptr ? std::nullopt : program_.if_called(*job_.feature);
    if (caller && callee <= *caller && !feature.written_in->text->is_library &&
        feature.text->kind != FeatureText::Kind::attribute) {
        flow_.emit("Lap", place);
    }
    std::optional<Operand> result;
    if (feature.text->result) {
        result = {program_.add("Variable"), type_in(target.type, feature, *feature.text->result)};
        // What is not separate to a separate target is on the target's handler, and so is held too.
        result->is_controlled = target.type.is_separate && !result->type.is_separate && !result->type.is_basic();
        result->type.is_separate = result->type.is_separate || result->is_controlled;
    }
    emit_call(callee, target.variable, arguments, mode, place, result ? std::optional(result->variable) : std::nullopt);
    return result;
}

Compiler::Operand Compiler::create(const Term& creation, const Type* declared) {
    const Place& place = creation.place;
    const Type type = creation.type ? universe_.resolve(*creation.type, context_) : *declared;
    if (type.is_basic() && creation.name.empty()) {
        return constant(place, 0, type);
    }
    const Class& of = *type.base->of;
    const Feature& default_create = universe_.find({"ANY"}, true).feature("default_create", place);
    const Feature& procedure =
        creation.name.empty() ? *of.by_seed.at(default_create.seed) : of.feature(creation.name, place);
    check_creatable(of, procedure, place);
    const std::vector<Node> arguments = actuals(type, procedure, creation.operands, place);
    const Operand object{
        flow_.yield(type.is_separate ? "NewSeparate" : "New", place, {{"class", program_.created(*type.base)}}), type};
    if (type.is_separate || procedure.text != default_create.text || of.has_invariant()) {
        apply(load(object, place), procedure, arguments, "creation", place);
    }
    return object;
}

Compiler::Operand Compiler::manifest_array(const Term& term, const Type* wanted) {
    const Place& place = term.place;
    const Class& array = universe_.find({"ARRAY"}, true);
    const bool is_typed = wanted != nullptr && wanted->base != nullptr && wanted->base->of == &array;
    std::vector<Operand> elements;
    elements.reserve(term.operands.size());
    for (const Term& element : term.operands) {
        elements.push_back(is_typed ? value_for(element, wanted->base->generics.front()) : value(element));
    }
    const Type type = is_typed ? Type{wanted->base} : universe_.type(array, {common_type(elements)}, place);
    const Operand object{flow_.yield("New", place, {{"class", program_.created(*type.base)}}), type};
    const Node size = constant(place, std::ssize(elements), integer_).variable;
    apply(load(object, place), array.feature("_make_manifest", place), {size}, "creation", place);
    std::int64_t index = 0;
    for (const Operand& element : elements) {
        const Node position = constant(place, ++index, integer_).variable;
        apply(load(object, place), array.feature("put", place), {element.variable, position}, "qualified", place);
    }
    return object;
}

Type Compiler::common_type(const std::vector<Operand>& operands) {
    Type common;
    for (const Operand& operand : operands) {
        const ClassType* base = operand.type.base;
        if (common.base == nullptr || (base != nullptr && universe_.conforms(*common.base, *base))) {
            common.base = base;
        } else if (base != nullptr && !universe_.conforms(*base, *common.base)) {
            common.base = universe_.library_type("ANY").base;
        }
        common.is_separate = common.is_separate || operand.type.is_separate;
    }
    return common.base == nullptr ? universe_.library_type("ANY") : common;
}

Compiler::Operand Compiler::agent(const Term& term) {
    const Place& place = term.place;
    const Term& call = term.operands.front();
    const bool is_qualified = call.kind == Term::Kind::call;
    const Operand target = is_qualified ? value(call.operands.front()) : current(place);
    if (target.type.base == nullptr || target.type.is_separate || target.type.is_basic()) {
        refuse(place, "an agent on a target of type " + target.type.name());
    }
    const Feature& feature =
        is_qualified ? target.type.base->of->feature(call.name, call.place) : context_.feature(call.name, call.place);
    const std::span<const Term> arguments = std::span(call.operands).subspan(is_qualified ? 1 : 0);
    if (!arguments.empty()) {
        check_argument_count(feature, arguments.size(), call.place);
    }

    AgentSite site{&feature, {}, place};
    std::vector<std::pair<std::int64_t, Node>> closed{{0, target.variable}};
    Type open = universe_.library_type("ANY");
    for (std::size_t k = 0; k < feature.text->formals.size(); ++k) {
        site.is_open.push_back(arguments.empty() || arguments[k].kind == Term::Kind::placeholder);
        if (site.is_open.back()) {
            open = type_in(target.type, feature, feature.text->formals[k].type);
        } else {
            closed.emplace_back(k + 1, actual(target.type, feature, k, arguments[k]));
        }
    }
    if (feature.text->result || std::ranges::count(site.is_open, true) > 1) {
        refuse(place, feature.text->result ? "an agent on a query" : "an agent with several open arguments");
    }

    const ClassType& type = program_.agent_type(*universe_.library_type("PROCEDURE", {open}).base, std::move(site));
    const Operand object{flow_.yield("New", place, {{"class", program_.created(type)}}), {&type}};
    for (const auto& [position, variable] : closed) {
        const Node index = constant(place, position, integer_).variable;
        apply(load(object, place), type.of->feature("_close", place), {variable, index}, "qualified", place);
    }
    return object;
}

}  // namespace graft::eiffel
