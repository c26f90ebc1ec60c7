#include <cmath>
#include <cstdint>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

/// An integer is an INTEGER, or else of the first 64-bit type that has it. A real is a REAL_64.
Compiler::Operand Compiler::literal(const Term& term) {
    const Place& place = term.place;
    Operand operand;
    if (term.kind == Term::Kind::real) {
        const std::optional<Value> parsed = parse_machine_number(term.name, Sort::real);
        const double number = parsed ? std::get<double>(*parsed) : HUGE_VAL;
        if (!std::isfinite(number)) {
            throw InputError(place, "'" + term.name + "' is not a real number of 64 bits");
        }
        operand = {flow_.yield("RealConstant", place, {{"value", number}}), universe_.library_type("REAL_64")};
    } else if (term.kind == Term::Kind::integer) {
        Type type = integer_;
        for (const char* wider : {"INTEGER_64", "NATURAL_64"}) {
            type = value_in(type.base->range, term) ? type : universe_.library_type(wider);
        }
        operand = constant(place, value_in(type.base->range, term).value(), type);
    } else if (term.number > UINT8_MAX) {
        throw Unsupported(place, "a character with a code above 255");
    } else {
        return constant(place, term.number,
                        term.kind == Term::Kind::boolean ? boolean_ : universe_.library_type("CHARACTER"));
    }
    operand.literal = &term;
    operand.is_manifest = true;
    return term.type ? attach(operand, universe_.resolve(*term.type, context_), place) : operand;
}

/// The result is of the kind of `left`, and wraps if `type` is an integer type of fewer than 64 bits.
Node Compiler::calculate(const std::string& op, Node left, Node right, const Type& type, const Place& place) {
    const bool wraps = type.is_integer() && type.base->range.bits < 64;
    return flow_.yield("Arithmetic", place,
                       {{"operator", op},
                        {"left", left},
                        {"right", right},
                        {"wraps", wraps},
                        {"low", wraps ? type.base->range.low() : 0},
                        {"span", wraps ? type.base->range.span() : 1}});
}

Node Compiler::calculate_real(const std::string& op, Node left, Node right, const Type& type, const Place& place) {
    const Node result = program_.add("Variable");
    const Fork fits =
        flow_.branch("RealArithmetic", place, {{"operator", op}, {"left", left}, {"right", right}, {"result", result}});
    if (type.is("REAL_32")) {
        program_.graph().add_flag(fits.no.front().first, "single");
    }
    flow_.stop(flow_.follow(fits), place, "an infinite real number");
    return result;
}

Node Compiler::as_real(const Operand& number, const Place& place) {
    return number.type.is("NATURAL_64") ? call_helper("_unsigned_real", {number.variable}, place).variable
                                        : number.variable;
}

Fork Compiler::is_below(const Operand& left, const Operand& right, const Place& place) {
    if (left.type.is_real() || right.type.is_real()) {
        const Node first = as_real(left, place);
        return flow_.branch("IfRealLess", place, {{"left", first}, {"right", as_real(right, place)}});
    }
    if (left.type.is("NATURAL_64") || right.type.is("NATURAL_64")) {
        return is_true(call_helper("_unsigned_less", {left.variable, right.variable}, place), place);
    }
    return less(left.variable, right.variable, place);
}

Compiler::Operand Compiler::arithmetic(const Term& term) {
    const Place& place = term.place;
    const std::string& op = term.name;
    const bool is_unary = term.kind == Term::Kind::unary;
    Operand left = call_target(term.operands.front());
    if (op == "|..|" && left.type.is_integer()) {
        const Node low = attach(left, integer_, place).variable;
        const Type interval = universe_.library_type("INTEGER_INTERVAL");
        return instantiate(interval, interval.base->of->feature("make", place), {low, integer(term.operands.back())},
                           place);
    }
    const bool is_bitwise = !is_unary && left.type.is_integer() && (op == "&" || op == "|");
    const bool is_integer_division = left.type.is_integer() && (op == "//" || op == "\\\\");
    if (!left.type.is_number() ||
        (!is_bitwise && !is_integer_division && op != "+" && op != "-" && op != "*" && op != "/")) {
        return operator_call(left, term);
    }
    Operand right = is_unary ? std::exchange(left, constant(place, 0, left.type)) : known_value(term.operands.back());
    if (!right.type.is_number()) {
        if (right.type.base != nullptr && convert_by_clause(left, right.type, place)) {
            throw Unsupported(place, "converting the left operand of '" + op + "' to " + right.type.name());
        }
        right = attach(right, left.type, term.operands.back().place);
    }
    const std::optional<Type> common = balanced(left, right);
    if (!common || ((is_bitwise || is_integer_division) && !common->is_integer())) {
        throw InputError(place, "'" + op + "' does not apply to " + left.type.name() + " and " + right.type.name());
    }
    const Type type = op == "/" && common->is_integer() ? universe_.library_type("REAL_64") : *common;
    left = as_number(left, type, place);
    right = as_number(right, type, place);
    if (is_bitwise) {
        const Feature& operation = type.base->of->feature(op, place);
        return apply({host(place).variable, type}, operation, {right.variable, left.variable}, "unqualified", place,
                     program_.bound(*type.base, &operation, routine_.host))
            .value();
    }
    if (is_integer_division || op == "/") {
        check_divisor(term.operands.back(), right.variable, place);
    }
    if (is_integer_division && type.is("NATURAL_64")) {
        const char* helper = op == "//" ? "_unsigned_quotient" : "_unsigned_remainder";
        return {call_helper(helper, {left.variable, right.variable}, place).variable, type};
    }
    if (is_integer_division) {
        return {flow_.yield("Division", place,
                            {{"remainder", op != "//"}, {"left", left.variable}, {"right", right.variable}}),
                type};
    }
    return {type.is_real() ? calculate_real(op, left.variable, right.variable, type, place)
                           : calculate(op, left.variable, right.variable, type, place),
            type};
}

void Compiler::check_divisor(const Term& divisor, Node value, const Place& place) {
    if (divisor.kind != Term::Kind::integer || divisor.number == 0) {
        const Node copy = load(value, place);
        Exits zero = flow_.follow(equal(copy, constant(place, 0, integer_).variable, place).negated());
        flow_.fail(std::move(zero), place, failure::division, "division by zero");
    }
}

}  // namespace graft::eiffel
