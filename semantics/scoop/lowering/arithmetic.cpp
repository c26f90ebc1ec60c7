#include <cmath>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {
namespace {

/// An integer literal takes the type of the other operand, if it is one of its values.
bool adapts(const Term& term, const Type& other) {
    return term.kind == Term::Kind::integer && !term.type && other.is_integer() && other.base->range.has(term.number);
}

}  // namespace

Compiler::Operand Compiler::literal(const Term& term) {
    const Place& place = term.place;
    if (term.kind == Term::Kind::real) {
        const std::optional<Value> parsed = parse_number(term.name, Sort::real);
        const double number = parsed ? std::get<double>(in_algebra(*parsed, Algebra::int64)) : HUGE_VAL;
        if (!std::isfinite(number)) {
            throw InputError(place, "'" + term.name + "' is not a real number of 64 bits");
        }
        return {flow_.yield("RealConstant", place, {{"value", number}}), universe_.library_type("REAL")};
    }
    const char* natural_type = term.kind == Term::Kind::boolean        ? "BOOLEAN"
                               : term.kind == Term::Kind::character    ? "CHARACTER"
                               : integer_.base->range.has(term.number) ? "INTEGER"
                                                                       : "INTEGER_64";
    Operand operand = constant(place, term.number, universe_.library_type(natural_type));
    if (term.type) {
        const Type given = universe_.resolve(*term.type, context_);
        check_attachment(operand, given, place);
        operand.type = given;
    }
    return operand;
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

/// Keeps the number of a value, so a real loses its fraction.
Compiler::Operand Compiler::convert(Node value, const Type& type, const Place& place) {
    return {type.is("REAL") ? value : calculate("+", constant(place, 0, type).variable, value, type, place), type};
}

Node Compiler::as_real(const Operand& number, const Place& place) {
    return number.type.is("NATURAL_64") ? call_helper("_unsigned_real", {number.variable}, place).variable
                                        : number.variable;
}

Fork Compiler::is_below(const Operand& left, const Operand& right, const Place& place) {
    if (left.type.is("REAL") || right.type.is("REAL")) {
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
    if (op == "|..|") {
        return create({Term::Kind::creation, place, "make", 0, term.operands, TypeText{{"INTEGER_INTERVAL", place}}},
                      nullptr);
    }
    Operand left = call_target(term.operands.front());
    if (!left.type.is_number() || op == "^" || op == "@" || op == "&" || op.starts_with('|')) {
        return operator_call(left, term);
    }
    const bool is_unary = term.kind == Term::Kind::unary;
    const Operand right = is_unary ? std::exchange(left, constant(place, 0, left.type)) : value(term.operands.back());
    if (!right.type.is_number()) {
        check_attachment(right, left.type, term.operands.back().place);
    }
    const Type type = op == "/"                                   ? universe_.library_type("REAL")
                      : adapts(term.operands.back(), left.type)   ? left.type
                      : adapts(term.operands.front(), right.type) ? right.type
                                                                  : common_type({left, right});
    const bool is_integer_division = op == "//" || op == "\\\\";
    if (is_integer_division || op == "/") {
        check_divisor(term.operands.back(), right.variable, place);
    }
    if (is_integer_division) {
        check_attachment({{}, type}, integer_, place);
        if (type.is("NATURAL_64")) {
            const char* helper = op == "//" ? "_unsigned_quotient" : "_unsigned_remainder";
            return {call_helper(helper, {left.variable, right.variable}, place).variable, type};
        }
        return {flow_.yield("Division", place,
                            {{"remainder", op != "//"}, {"left", left.variable}, {"right", right.variable}}),
                type};
    }
    if (type.is("REAL")) {
        const Node first = as_real(left, place);
        const Node second = as_real(right, place);
        const Node result = program_.add("Variable");
        const Fork fits = flow_.branch("RealArithmetic", place,
                                       {{"operator", op}, {"left", first}, {"right", second}, {"result", result}});
        flow_.fail(flow_.follow(fits), place, "precondition", "a real number overflows");
        return {result, type};
    }
    return {calculate(op, left.variable, right.variable, type, place), type};
}

void Compiler::check_divisor(const Term& divisor, Node value, const Place& place) {
    if (divisor.kind != Term::Kind::integer || divisor.number == 0) {
        const Node copy = load(value, place);
        Exits zero = flow_.follow(equal(copy, constant(place, 0, integer_).variable, place).negated());
        flow_.fail(std::move(zero), place, "precondition", "division by zero");
    }
}

}  // namespace graft::eiffel
