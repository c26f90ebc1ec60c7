// Attaching a value to an entity of another type: conformance, the conversions of numbers, and `convert` clauses.

#include <algorithm>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {
namespace {

constexpr int exact_bits_of_real_32 = 24;

bool includes(const IntegerRange& wide, const IntegerRange& narrow) {
    return wide.is_signed == narrow.is_signed ? wide.bits >= narrow.bits : wide.is_signed && wide.bits > narrow.bits;
}

}  // namespace

std::optional<std::int64_t> value_in(const IntegerRange& range, const Term& integer) {
    if (integer.is_above_int64) {
        return range.bits == 64 && (!range.is_signed || integer.is_bit_pattern) ? std::optional(integer.number)
                                                                                : std::nullopt;
    }
    if (range.has(integer.number)) {
        return integer.number;
    }
    const bool sets_sign_bit = integer.is_bit_pattern && range.is_signed && integer.number < range.span();
    return sets_sign_bit ? std::optional(integer.number - range.span()) : std::nullopt;
}

/// A number converts to a type that has room for all of its type's values, and an integer to any real. A manifest
/// constant converts to any type that has its value.
bool Compiler::converts(const Operand& number, const Type& target, bool trusts_constants) {
    const bool is_constant = number.literal != nullptr && (number.is_manifest || trusts_constants);
    if (target.is_real()) {
        return target.is("REAL_64") || !number.type.is("REAL_64") || is_constant;
    }
    return number.type.is_integer() && (includes(target.base->range, number.type.base->range) ||
                                        (is_constant && value_in(target.base->range, *number.literal)));
}

/// The type in which an operator works: that of the left operand if the right one converts to it, else the reverse.
std::optional<Type> Compiler::balanced(const Operand& left, const Operand& right) {
    for (const bool trusts_constants : {false, true}) {
        if (converts(right, left.type, trusts_constants)) {
            return left.type;
        }
        if (converts(left, right.type, trusts_constants)) {
            return right.type;
        }
    }
    return in_library() ? std::optional(common_type({left, right})) : std::nullopt;
}

/// Widening an integer takes no instruction.
Compiler::Operand Compiler::as_number(const Operand& number, const Type& type, const Place& place) {
    const Term* literal = number.is_manifest ? number.literal : nullptr;
    if (literal != nullptr && literal->kind == Term::Kind::integer && type.is_integer()) {
        const std::optional<std::int64_t> meant = value_in(type.base->range, *literal);
        if (meant && meant != value_in(number.type.base->range, *literal)) {
            forget(number.variable, place);
            return constant(place, *meant, type);
        }
    }
    if (type.is_integer() || type.base == number.type.base) {
        return {number.variable, type};
    }
    const int bits = number.type.base->range.bits;
    const bool is_small = number.literal != nullptr && number.literal->kind == Term::Kind::integer &&
                          !number.literal->is_above_int64 &&
                          IntegerRange{exact_bits_of_real_32}.has(number.literal->number);
    const bool is_exact = is_small || (type.is("REAL_64") ? bits < 64 : bits != 0 && bits < exact_bits_of_real_32);
    if (is_exact) {
        return {number.variable, type};
    }
    const Node real = as_real(number, place);
    return {calculate_real("+", real, constant(place, 0, type).variable, type, place), type};
}

/// The library's "conversion": it keeps as much of the whole part as the type has room for.
Compiler::Operand Compiler::convert(const Operand& value, const Type& type, const Place& place) {
    if (type.is_real()) {
        return as_number({value.variable, value.type}, type, place);
    }
    return {calculate("+", constant(place, 0, type).variable, value.variable, type, place), type};
}

/// The precondition of the library's "checked conversion".
void Compiler::check_range(const Operand& number, const Feature& conversion, const Type& type, const Place& place) {
    if (includes(type.base->range, number.type.base->range)) {
        return;
    }
    const Node kept = convert(load(number, place), type, place).variable;
    Exits lost = flow_.follow(equal(kept, load(number.variable, place), place));
    if (number.type.is("NATURAL_64") || type.is("NATURAL_64")) {
        const Node copy = load(number.variable, place);
        lost = merged(std::move(lost), flow_.follow(less(copy, constant(place, 0, type).variable, place).negated()));
    }
    flow_.fail(std::move(lost), place, failure::precondition,
               "precondition of " + number.type.name() + "." + conversion.name + " is false: the value does not fit");
}

Compiler::Operand Compiler::attach(const Operand& source, const Type& target, const Place& place) {
    if (source.type.is_number() && target.is_number()) {
        if (!in_library() && !converts(source, target, true)) {
            throw InputError(place, "expected " + target.name() + ", found " + source.type.name() +
                                        ", which does not convert to it");
        }
        return as_number(source, target, place);
    }
    if (source.type.base != nullptr && target.base != nullptr && !source.type.base->of->conforms_to(*target.base->of)) {
        if (const std::optional<Operand> converted = convert_by_clause(source, target, place)) {
            return attach(*converted, target, place);
        }
    }
    check_attachment(source, target, place);
    detach(source, place);
    return source;
}

std::optional<Compiler::Operand> Compiler::convert_by_clause(const Operand& source, const Type& target,
                                                             const Place& place) {
    for (const Conversion& conversion : target.base->of->text->conversions) {
        for (const TypeText& text : conversion.is_creation ? conversion.types : std::vector<TypeText>{}) {
            const Type from = universe_.resolve(text, {target.base, target.base->of});
            const bool takes_constant = source.is_manifest && from.is_number() && converts(source, from);
            if (takes_constant || universe_.conforms(*source.type.base, *from.base)) {
                const Feature& procedure = target.base->of->feature(conversion.feature.text, conversion.feature.place);
                check_argument_count(procedure, 1, conversion.feature.place);
                const Operand argument = attach(source, from, place);
                return instantiate({target.base}, procedure, {argument.variable}, place);
            }
        }
    }
    for (const Conversion& conversion : source.type.base->of->text->conversions) {
        for (const TypeText& text : conversion.is_creation ? std::vector<TypeText>{} : conversion.types) {
            if (universe_.resolve(text, {source.type.base, source.type.base->of}).base->of != target.base->of) {
                continue;
            }
            const std::optional<Operand> result = qualified_call(source, conversion.feature.text, {}, place);
            if (!result || !result->type.base->of->conforms_to(*target.base->of)) {
                throw InputError(conversion.feature.place,
                                 "'" + conversion.feature.text + "' is no query of type " + target.base->name);
            }
            return result;
        }
    }
    return std::nullopt;
}

/// Actual generics are not compared, and neither are the sizes of numbers.
void Compiler::check_attachment(const Operand& source, const Type& target, const Place& place) {
    const Type& type = source.type;
    if (in_library() || type.is_unknown() || target.is_unknown()) {
        return;
    }
    const bool is_numeric = type.is_number() && target.is_number() && (type.is_integer() || target.is_real());
    const bool fits = type.base == nullptr
                          ? (!target.is_basic() && !target.is_expanded()) || target.is("TYPE")
                          : is_numeric || (target.base != nullptr && type.base->of->conforms_to(*target.base->of));
    if (!fits && type.base != nullptr && target.base != nullptr &&
        (type.base->of->missing_ancestor != nullptr || target.is_missing())) {
        throw Unsupported(place,
                          "attaching " + type.base->name + " to " + target.base->name + ", as a class is missing");
    }
    if (fits && type.is_basic() && !target.is_basic()) {
        if (!target.is("ANY") || type.is("TYPE")) {
            throw Unsupported(place, "a value of type " + type.name() + " in an entity of type " + target.name());
        }
        program_.found().boxed_types.insert(type.base);
    }
    if (!fits || (type.is_separate && !target.is_separate)) {
        throw InputError(place, "expected " + target.name() + ", found " + type.name());
    }
}

}  // namespace graft::eiffel
