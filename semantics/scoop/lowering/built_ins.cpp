#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

Compiler::Operand Compiler::text(const std::string& contents, const Place& place) {
    const Type string = universe_.library_type("STRING");
    return {flow_.yield("Literal", place, {{"class", program_.created(*string.base)}, {"text", contents}}), string};
}

/// The argument's type mostly tells how to make its text, which keeps `out` away from the other classes.
void Compiler::print(const Term& argument, const Place& place) {
    Operand shown = value_for(argument, universe_.library_type("ANY"));
    if (shown.type.is_basic()) {
        shown = qualified_call(shown, "out", {}, place).value();
    } else if (!shown.type.is("STRING")) {
        shown = call_helper("_text_of", {shown.variable}, place);
    } else if (argument.kind != Term::Kind::string && argument.kind != Term::Kind::binary) {
        const Node copy = load(shown.variable, place);
        const Exits attached = flow_.follow(equal(copy, constant(place, 0, {}).variable, place));
        store(shown.variable, text("", place).variable, place);
        flow_.open(attached);
    }
    flow_.emit("Print", place, {{"operand", shown.variable}});
}

/// A library feature `external "Join"` is an instruction of that type, with a field for each formal.
std::optional<Compiler::Operand> Compiler::primitive(const Feature& feature, std::span<const Term> arguments,
                                                     const Place& place) {
    const FeatureText& declared = *feature.text;
    const std::vector<Node> operands = actuals({routine_.type}, feature, arguments, place);
    const Node instruction = flow_.emit(declared.value.name.c_str(), place);
    for (std::size_t k = 0; k < operands.size(); ++k) {
        program_.link(instruction, {{declared.formals[k].name.text.c_str(), operands[k]}});
    }
    if (!declared.result) {
        return std::nullopt;
    }
    const Operand result{program_.add("Variable"), type_in({routine_.type}, feature, *declared.result)};
    program_.link(instruction, {{"result", result.variable}});
    if (declared.value.name != "ReadElement") {
        program_.link(instruction, {result.type.is_basic() ? Field{"object", program_.initial(result.type)}
                                                           : Field{"class", program_.created(*result.type.base)}});
    }
    return result;
}

/// Those with a name in lower case are settled before the program runs.
std::optional<Compiler::Operand> Compiler::built_in(const Feature& feature, std::span<const Term> arguments,
                                                    const Place& place) {
    const std::string& name = feature.text->value.name;
    if (name == "assumption") {
        program_.link(program_.root(), {{"assumes", arguments.front().name}});
        return std::nullopt;
    }
    if (name == "input") {
        program_.link(program_.root(),
                      {{"assumes", "each handler that reads the console gets " + program_.environment().input +
                                       ", with the last value repeated (--set input=A,B,... gives others)"}});
        return text(program_.environment().input, place);
    }
    if (name == "arguments") {
        const std::string& arguments = program_.environment().arguments;
        program_.link(
            program_.root(),
            {{"assumes", "the command line has " + (arguments.empty() ? "no arguments" : "the arguments " + arguments) +
                             " (--set arguments='A B ...' gives others)"}});
        return text(arguments, place);
    }
    if (name == "alphabet") {
        std::string alphabet;
        for (unsigned code = 0; code < 256; ++code) {
            alphabet += glyph(code);
        }
        return text(alphabet, place);
    }
    if (name == "class_name") {
        return text(routine_.type->of->name(), place);
    }
    if (name == "generic_count") {
        return constant(place, std::ssize(routine_.type->generics), integer_);
    }
    return primitive(feature, arguments, place);
}

}  // namespace graft::eiffel
