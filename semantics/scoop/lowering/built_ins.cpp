#include <algorithm>
#include <regex>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {
namespace {

/// With the sizes that a compiler gives the library's classes, as in `ARRAY [INTEGER_32]`.
std::string as_compiled(const std::string& type) {
    static const std::regex integers(R"(\b(INTEGER|NATURAL)\b)");
    static const std::regex texts(R"(\b(STRING|CHARACTER)\b)");
    return std::regex_replace(std::regex_replace(type, integers, "$1_32"), texts, "$1_8");
}

}  // namespace

Compiler::Operand Compiler::text(const std::string& contents, const Place& place) {
    const Type string = universe_.library_type("STRING");
    return {flow_.yield("Literal", place, {{"class", program_.created(*string.base)}, {"text", contents}}), string};
}

/// The argument's type mostly tells how to make its text, which keeps `out` away from the other classes.
void Compiler::print(const Term& argument, const Place& place) {
    Operand shown = known_value(argument);
    if (!shown.type.is_basic()) {
        check_attachment(shown, universe_.library_type("ANY"), argument.place);
    }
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
    program_.link(instruction, {result.type.is_basic() || declared.value.name == "ReadElement"
                                    ? Field{"object", program_.initial(result.type)}
                                    : Field{"class", program_.created(*result.type.base)}});
    return result;
}

/// A TYPE is a basic value: its id.
Compiler::Operand Compiler::type_object(const ClassType& type, const Place& place) {
    std::vector<std::string>& names = program_.found().type_names;
    const auto id = std::ranges::find(names, type.name) - names.begin() + 1;
    if (id > std::ssize(names)) {
        names.push_back(type.name);
    }
    return constant(place, id, universe_.library_type("TYPE"));
}

Compiler::Operand Compiler::type_name(const Place& place) {
    const Operand name = text("", place);
    for (std::int64_t id = 0; const std::string& known : program_.facts().type_names) {
        const Operand self = current(place);
        const Exits other = flow_.follow(equal(self.variable, constant(place, ++id, self.type).variable, place));
        store(name.variable, text(as_compiled(known), place).variable, place);
        flow_.open(other);
    }
    return name;
}

std::optional<Compiler::Operand> Compiler::from_environment(const std::string& name, const Place& place) {
    const Environment& environment = program_.environment();
    if (name == "input") {
        program_.assume("each handler that reads the console gets " + environment.input +
                        ", with the last value repeated (--set input=A,B,... gives others)");
        return text(environment.input, place);
    }
    if (name == "arguments") {
        program_.assume("the command line has " +
                        (environment.arguments.empty() ? "no arguments" : "the arguments " + environment.arguments) +
                        " (--set arguments='A B ...' gives others)");
        return text(environment.arguments, place);
    }
    if (name == "files") {
        // A name follows a file separator. After it comes a group separator and the contents, or a record separator.
        std::string files;
        for (const auto& [file, contents] : environment.files) {
            program_.assume(contents ? "the file " + file + " does not change" : "there is no file " + file);
            files.append(glyph('\x1C')).append(file).append(contents ? glyph('\x1D') + *contents : glyph('\x1E'));
        }
        return text(files + glyph('\x1C'), place);
    }
    return std::nullopt;
}

/// Those with a name in lower case are settled before the program runs.
std::optional<Compiler::Operand> Compiler::built_in(const Feature& feature, std::span<const Term> arguments,
                                                    const Place& place) {
    const std::string& name = feature.text->value.name;
    const bool has_expanded = !program_.facts().expanded_types.empty();
    if (name == "assumption") {
        program_.assume(arguments.front().name);
    } else if (name == "lack") {
        flow_.stop(flow_.close(), place, arguments.front().name);
    } else if (name == "failure") {
        flow_.fail(flow_.close(), place, {arguments[0].name.c_str(), arguments[1].number}, arguments[2].name);
    } else if (name == "raise") {
        flow_.fail(flow_.close(), place, failure::developer, routine_.type->name + " is raised");
    } else if (name == "alphabet") {
        std::string alphabet;
        for (unsigned code = 0; code < 256; ++code) {
            alphabet += glyph(code);
        }
        return text(alphabet, place);
    } else if (name == "class_name") {
        return text(as_compiled(routine_.type->of->name()), place);
    } else if (name == "own_type") {
        return type_object(*routine_.type, place);
    } else if (name == "type_name") {
        return type_name(place);
    } else if (name == "generic_count") {
        return constant(place, std::ssize(routine_.type->generics), integer_);
    } else if (name == "bit_count") {
        return constant(place, routine_.type->range.bits, integer_);
    } else if (name == "identical_attributes") {
        return truth_value(has_identical_attributes(arguments.front()), place);
    } else if ((name == "ExceptionCode" && !program_.facts().has_rescue) || (name == "IsExpanded" && !has_expanded)) {
        return constant(place, 0, type_in({routine_.type}, feature, feature.text->result.value()));
    } else if (const std::optional<Operand> given = from_environment(name, place)) {
        return given;
    } else if (name != "DetachCells" || has_expanded) {
        return primitive(feature, arguments, place);
    }
    return std::nullopt;
}

}  // namespace graft::eiffel
