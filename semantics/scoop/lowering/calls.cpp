#include <algorithm>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {
namespace {

/// Whether `x (a)` is a call on `x`, as it is on an agent.
bool takes_parentheses(const Type& type) {
    return type.base != nullptr && (type.is_missing() || type.base->of->find("()") != nullptr);
}

}  // namespace

void check_argument_count(const Feature& feature, std::size_t given, const Place& place) {
    const std::size_t wanted = feature.text->formals.size();
    if (given != wanted) {
        throw InputError(place, "'" + feature.name + "' takes " + std::to_string(wanted) +
                                    (wanted == 1 ? " argument, not " : " arguments, not ") + std::to_string(given));
    }
}

Type Compiler::type_in(const Type& target, const Feature& feature, const TypeText& text) {
    return universe_.resolve(text, {target.base, feature.written_in, feature.text});
}

std::optional<Compiler::Operand> Compiler::call(const Term& term) {
    if (term.kind != Term::Kind::call) {
        return unqualified_call(term);
    }
    const Term& target = term.operands.front();
    if (const Entity* entity = find_entity(target); entity != nullptr && entity->is_cursor) {
        return cursor_query(*entity, term);
    }
    if (target.kind == Term::Kind::type) {
        return call_on_type(term);
    }
    return qualified_call(call_target(target), term.name, std::span(term.operands).subspan(1), term.place);
}

/// `{T}.f` needs no object, so any will do.
std::optional<Compiler::Operand> Compiler::call_on_type(const Term& term) {
    const Place& place = term.place;
    const Type type{universe_.resolve(term.operands.front().type.value(), context_).base};
    const std::span<const Term> arguments = std::span(term.operands).subspan(1);
    // The parser drops the brackets of `({T}).f`, which calls a feature of TYPE.
    if (term.name == "default") {
        return default_value(type, place);
    }
    const Feature* own = type.base->of->find(term.name);
    const bool is_instance_free = own != nullptr && std::ranges::any_of(own->declarations, [](const Feature* version) {
                                      const FeatureText& text = *version->text;
                                      return text.is_instance_free || text.kind == FeatureText::Kind::constant ||
                                             text.kind == FeatureText::Kind::external;
                                  });
    if (!is_instance_free && universe_.find({"TYPE"}, true).find(term.name) != nullptr) {
        return qualified_call(type_object(*type.base, place), term.name, arguments, place);
    }
    const Feature& feature = look_up(*type.base->of, term.name, arguments, place);
    if (type.is_basic()) {
        return call_on_basic(constant(place, 0, type), feature, arguments, place);
    }
    if (feature.text->kind == FeatureText::Kind::constant) {
        check_argument_count(feature, arguments.size(), place);
        return constant_of(type, feature, place);
    }
    if (!is_instance_free && !feature.written_in->text->is_library) {
        throw InputError(place, "'" + feature.name + "' needs an object, as it does not say 'ensure class'");
    }
    const std::vector<Node> operands = actuals(type, feature, arguments, place);
    return apply(new_object(type, place), feature, operands, "unqualified", place);
}

Compiler::Operand Compiler::call_target(const Term& term) {
    if (const Entity* entity = find_entity(term)) {
        called_entities_.push_back(entity->value.variable);
    }
    return value(term);
}

std::optional<Compiler::Operand> Compiler::unqualified_call(const Term& term) {
    const Place& place = term.place;
    if (term.kind == Term::Kind::precursor) {
        return call_precursor(term);
    }
    if (const Entity* entity = find_entity(term)) {
        const Operand operand = entity_value(*entity, place);
        if (!term.operands.empty() && !takes_parentheses(operand.type)) {
            throw InputError(place, "'" + term.name + "' is not a routine, so it takes no arguments");
        }
        return term.operands.empty() ? operand : qualified_call(operand, "()", term.operands, place);
    }
    if (term.name == "result") {
        throw InputError(place, "Result may stand only in a function");
    }
    look_up(*context_.written_in, term.name, term.operands, place);
    return call_feature(std::nullopt, context_.feature(term.name, place), term.operands, place);
}

/// The arguments of a call that is unsupported are evaluated all the same, so that what they lack is noted too.
const Feature& Compiler::look_up(const Class& of, const std::string& name, std::span<const Term> arguments,
                                 const Place& place, int count) {
    try {
        const Feature& feature = of.feature(name, place, count);
        if (of.text->is_missing) {
            throw Unsupported(place, of.name() == unknown_class ? "" : "a call on the missing class " + of.name());
        }
        if (feature.text->kind == FeatureText::Kind::built_in && feature.text->value.name == "unsupported") {
            throw Unsupported(place, "the feature '" + feature.text->name.text + "' of class " +
                                         feature.written_in->name() + ", which graft's library lacks");
        }
        return feature;
    } catch (const Unsupported&) {
        values(arguments);
        throw;
    }
}

std::optional<Compiler::Operand> Compiler::call_precursor(const Term& term) {
    std::map<const FeatureText*, const Feature*> candidates;
    if (routine_.feature != nullptr) {
        for (const auto& [parent, version] : routine_.feature->precursors) {
            if (!version->is_deferred && (!term.type || parent == &universe_.find(term.type->name, in_library()))) {
                candidates.emplace(version->text, version);
            }
        }
    }
    if (candidates.empty() && context_.written_in->is_abridged) {
        throw Unsupported(term.place,
                          "a precursor that class " + context_.written_in->name() + " inherits and graft lacks");
    }
    if (candidates.size() != 1) {
        throw InputError(term.place, candidates.empty()
                                         ? "Precursor may stand only in a redefinition of an effective routine"
                                         : "several parents have this routine; name one, as in Precursor {PARENT}");
    }
    const Feature& feature = *candidates.begin()->second;
    const std::vector<Node> arguments = actuals({routine_.type}, feature, term.operands, term.place);
    return apply(current(term.place), feature, arguments, "unqualified", term.place,
                 program_.bound(*routine_.type, &feature));
}

/// Without a target, the call is unqualified.
std::optional<Compiler::Operand> Compiler::call_feature(const std::optional<Operand>& target, const Feature& feature,
                                                        std::span<const Term> arguments, const Place& place) {
    const FeatureText& text = *feature.text;
    const Type owner = target ? target->type : Type{routine_.type};
    if (!arguments.empty() && text.formals.empty() && text.result &&
        takes_parentheses(type_in(owner, feature, *text.result))) {
        return qualified_call(call_feature(target, feature, {}, place).value(), "()", arguments, place);
    }
    if (!target) {
        return call_on_current(feature, arguments, place);
    }
    return owner.is_basic() ? call_on_basic(*target, feature, arguments, place)
                            : call_on_object(*target, feature, arguments, place);
}

Compiler::Operand Compiler::constant_of(const Type& owner, const Feature& feature, const Place& place) {
    const Term& written = program_.use_constant(feature);
    Term value = written;
    value.place = place;
    value.type.reset();
    const Type declared = type_in(owner, feature, feature.text->result.value());
    const Node variable = attach(literal(value), declared, feature.text->value.place).variable;
    return {variable, declared, false, written.is_bit_pattern ? nullptr : &written};
}

/// An attribute with a body gets its value from it when it is first read, if it must not be void.
Compiler::Operand Compiler::read_attribute(const Feature& attribute, const Place& place) {
    const FeatureText& text = *attribute.text;
    const Type type = type_in({routine_.type}, attribute, text.result.value());
    const Node node = program_.attribute(*routine_.type, attribute);
    if (!text.initialiser.empty() && !text.result.value().is_detachable && !type.is_basic() && !type.is_expanded()) {
        const Node value = flow_.yield("Read", place, {{"attribute", node}});
        const Exits is_set = flow_.follow(equal(value, constant(place, 0, {}).variable, place));
        const Feature& body = routine_.type->of->version_of(attribute.written_in->feature(text.initialiser, place));
        const Node initial = apply(current(place), body, {}, "unqualified", place).value().variable;
        flow_.emit("Write", place, {{"attribute", node}, {"operand", initial}});
        flow_.open(is_set);
    }
    return {flow_.yield("Read", place, {{"attribute", node}}), type};
}

std::optional<Compiler::Operand> Compiler::call_on_current(const Feature& feature, std::span<const Term> arguments,
                                                           const Place& place) {
    if (feature.text->formals.empty() || feature.written_in->text->is_library) {
        check_argument_count(feature, arguments.size(), place);
    }
    const Type self{routine_.type};
    const bool is_conversion = feature.text->value.name.ends_with("conversion");
    if (feature.text->kind == FeatureText::Kind::built_in && !is_conversion) {
        return built_in(feature, arguments, place);
    }
    if (self_) {
        return call_on_basic(current(place), feature, arguments, place);
    }
    if (feature.text->kind == FeatureText::Kind::attribute) {
        return read_attribute(feature, place);
    }
    if (feature.text->kind == FeatureText::Kind::constant) {
        return constant_of(self, feature, place);
    }
    if (feature.written_in->is("ANY") && feature.text->name.text == "print") {
        print(arguments.front(), place);
        return std::nullopt;
    }
    const std::vector<Node> operands = actuals(self, feature, arguments, place);
    return apply(current(place), feature, operands, "unqualified", place);
}

/// Calls a function of the library's ANY.
Compiler::Operand Compiler::call_helper(const std::string& name, const std::vector<Node>& arguments,
                                        const Place& place) {
    return apply(host(place), routine_.host->of->feature(name, place), arguments, "unqualified", place).value();
}

Compiler::Operand Compiler::operator_call(const Operand& target, const Term& term) {
    if (const auto result = qualified_call(target, term.name, std::span(term.operands).subspan(1), term.place)) {
        return *result;
    }
    throw InputError(term.place, "'" + term.name + "' is a procedure, so it has no value");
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
    const ClassType& type = *target.type.base;
    if (const auto label = std::ranges::find(type.labels, name); label != type.labels.end() && arguments.empty()) {
        const std::int64_t position = label - type.labels.begin();
        const Node item = apply(target, type.of->feature("item", place),
                                {constant(place, position + 1, integer_).variable}, "qualified", place)
                              .value()
                              .variable;
        if (target.type.is_separate) {
            check_crossing(type.generics[static_cast<std::size_t>(position)], "the result", "VUER", place);
        }
        return seen_from(target, {item, type.generics[static_cast<std::size_t>(position)]});
    }
    const int count = name == "()" || name == "[]" ? -1 : static_cast<int>(arguments.size());
    return call_feature(target, look_up(*type.of, name, arguments, place, count), arguments, place);
}

std::optional<Compiler::Operand> Compiler::call_on_object(const Operand& target, const Feature& feature,
                                                          std::span<const Term> arguments, const Place& place) {
    std::vector<Node> operands = actuals(target.type, feature, arguments, place);
    if (!target.type.is("ANY") || in_library()) {
        return apply(target, feature, operands, "qualified", place);
    }
    // An entity of type ANY may hold a basic value. Where that matters, ANY has a function for both cases.
    const Exits object = flow_.follow(flow_.branch("IfBasic", place, {{"operand", load(target.variable, place)}}));
    if (const std::string helper = "_basic_" + feature.name; target.type.base->of->features.contains(helper)) {
        operands.push_back(target.variable);
        const Node own = call_helper(helper, copies(operands, place), place).variable;
        for (const Node operand : operands) {
            forget(operand, place);
        }
        operands.pop_back();
        const Exits basic = flow_.close();
        flow_.open(object);
        Operand result = apply(target, feature, operands, "qualified", place).value();
        flow_.emit("Load", place, {{"variable", result.variable}, {"result", own}});
        forget(std::exchange(result.variable, own), place);
        flow_.open(basic);
        return result;
    }
    if (feature.name == "generator" || feature.name == "generating_type" || feature.name == "same_type") {
        flow_.stop(flow_.close(), place, "'" + feature.name + "' on a basic value in an entity of type ANY");
    } else {
        store(target.variable, new_object({target.type.base}, place).variable, place);
    }
    flow_.open(object);
    return apply(target, feature, operands, "qualified", place);
}

std::vector<Node> Compiler::copies(std::vector<Node> variables, const Place& place) {
    for (Node& variable : variables) {
        variable = load(variable, place);
    }
    return variables;
}

std::optional<Compiler::Operand> Compiler::call_on_basic(const Operand& target, const Feature& feature,
                                                         std::span<const Term> arguments, const Place& place) {
    std::vector<Node> operands = actuals(target.type, feature, arguments, place);
    if (feature.text->kind == FeatureText::Kind::built_in) {
        const Type type = type_in(target.type, feature, feature.text->result.value());
        if (feature.text->value.name == "checked conversion") {
            check_range(target, feature, type, place);
        }
        return convert(target, type, place);
    }
    if (feature.text->kind == FeatureText::Kind::constant) {
        forget(target.variable, place);
        return constant_of(target.type, feature, place);
    }
    if (feature.written_in->is("ANY") && feature.name != "do_nothing" && feature.name != "generator" &&
        feature.name != "generating_type" && feature.name != "default") {
        throw Unsupported(place, "'" + feature.name + "' on a value of type " + target.type.name());
    }
    operands.push_back(target.variable);
    return apply({host(place).variable, target.type}, feature, operands, "unqualified", place,
                 program_.bound(*target.type.base, &feature, routine_.host));
}

Node Compiler::actual(const Type& target, const Feature& feature, std::size_t position, const Term& argument) {
    const Type formal = type_in(target, feature, feature.text->formals[position].type);
    Operand operand = value(argument, &formal);
    if (position + 1 == feature.text->formals.size() && formal.is("TUPLE") && operand.type.base != nullptr &&
        !operand.type.is("TUPLE") && !operand.type.is_missing() && !in_library()) {
        operand = tuple_of({operand}, argument.place);
    }
    if (feature.text->kind != FeatureText::Kind::built_in) {
        operand = attach(operand, formal, argument.place);
    }
    arguments_[operand.variable] = operand;
    if (target.is_separate) {
        check_crossing(operand.type, "an argument", "VUAR(4)", argument.place);
    }
    if (!in_library() && target.is_separate && !formal.is_separate && operand.type.base != nullptr &&
        !operand.type.is_basic() && !operand.type.is_expanded() && !operand.type.is_unknown()) {
        throw InputError(argument.place, "the target of '" + feature.name + "' is separate, so its argument '" +
                                             feature.text->formals[position].name.text + "' must be declared separate");
    }
    return operand.variable;
}

std::vector<Node> Compiler::actuals(const Type& target, const Feature& feature, std::span<const Term> arguments,
                                    const Place& place) {
    const std::vector<Declaration>& formals = feature.text->formals;
    if (feature.written_in->text->is_library && formals.size() == 1 && formals.front().name.text == "_operands") {
        return {agent_operands(target, arguments, place)};
    }
    // The items of a tuple that is the last argument need no brackets.
    if (!formals.empty() && arguments.size() != formals.size() && arguments.size() + 1 >= formals.size() &&
        type_in(target, feature, formals.back().type).is("TUPLE")) {
        const auto items = arguments.begin() + std::ssize(formals) - 1;
        std::vector<Term> bracketed(arguments.begin(), items);
        bracketed.push_back({Term::Kind::tuple, place, {}, 0, {items, arguments.end()}});
        arguments = made_terms_.emplace_back(std::move(bracketed));
    }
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
    const std::optional<Node> caller =
        routine_.feature == nullptr ? std::nullopt : program_.if_called(*routine_.feature);
    if (caller && callee <= *caller && !feature.written_in->text->is_library &&
        feature.text->kind != FeatureText::Kind::attribute) {
        flow_.emit("Lap", place);
    }
    std::optional<Operand> result;
    if (feature.text->result) {
        result = result_of(target, feature, arguments);
    }
    detach_for(target, arguments, place);
    emit_call(callee, target.variable, arguments, mode, place, result ? std::optional(result->variable) : std::nullopt);
    if (result && target.type.is_separate && !result->type.is_basic()) {
        check_crossing(result->type, "the result", "VUER", place);
        detach_if_foreign(result->variable, place);
    }
    return result;
}

/// A result that is anchored to an argument is typed, and controlled, as the actual argument is.
Compiler::Operand Compiler::result_of(const Operand& target, const Feature& feature,
                                      const std::vector<Node>& arguments) {
    const TypeText& declared = feature.text->result.value();
    const Operand result{program_.add("Variable"), type_in(target.type, feature, declared)};
    const std::vector<Declaration>& formals = feature.text->formals;
    for (std::size_t k = 0; k < formals.size() && declared.is_anchored && declared.labels.empty(); ++k) {
        const auto given = arguments_.find(arguments[k]);
        if (formals[k].name.text == declared.name.text && !declared.is_separate && given != arguments_.end() &&
            given->second.type.base != nullptr && !given->second.type.is_basic()) {
            const Operand like{result.variable, given->second.type, given->second.is_controlled};
            return like.type.is_separate ? like : seen_from(target, like);
        }
    }
    return seen_from(target, result);
}

/// What is not separate to a separate target is on the target's handler, and so is held too.
Compiler::Operand Compiler::seen_from(const Operand& target, Operand result) {
    result.is_controlled =
        target.type.is_separate && !result.type.is_separate && !result.type.is_basic() && !result.type.is_expanded();
    result.type.is_separate = result.type.is_separate || result.is_controlled;
    return result;
}

}  // namespace graft::eiffel
