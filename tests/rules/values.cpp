#include <doctest/doctest.h>

#include <random>
#include <vector>

#include "rules/value.hpp"

namespace graft {
namespace {

std::string result(Operator op, std::vector<Value> operands, Algebra algebra, Reals reals = Reals::exact) {
    for (Value& operand : operands) {
        operand = in_algebra(operand, algebra);
    }
    const std::optional<Value> value = evaluate(op, operands, algebra, reals);
    return value ? to_text(*value) : "undefined";
}

Value whole(std::string_view digits) {
    return parse_number(digits, Sort::integer).value();
}

Value decimal(std::string_view digits) {
    return parse_number(digits, Sort::real).value();
}

TEST_CASE("integers wrap at the algebra's width") {
    CHECK(result(Operator::add, {whole("2147483647"), whole("1")}, Algebra::int32) == "-2147483648");
    CHECK(result(Operator::add, {whole("2147483647"), whole("1")}, Algebra::int64) == "2147483648");
    CHECK(result(Operator::divide, {whole("-9223372036854775808"), whole("-1")}, Algebra::int64) ==
          "-9223372036854775808");
    CHECK(result(Operator::divide, {whole("-9223372036854775808"), whole("-1")}, Algebra::big) ==
          "9223372036854775808");
    CHECK(result(Operator::absolute, {whole("-2147483648")}, Algebra::int32) == "-2147483648");
    CHECK(result(Operator::modulo, {whole("-7"), whole("2")}, Algebra::int32) == "-1");
    CHECK(result(Operator::modulo, {whole("1"), whole("0")}, Algebra::big) == "undefined");
    CHECK(result(Operator::shift_left, {whole("1"), whole("70")}, Algebra::big) == "1180591620717411303424");
    CHECK(result(Operator::shift_right, {whole("-5"), whole("1")}, Algebra::big) == "-3");
    CHECK(to_text(in_algebra(whole("18446744073709551617"), Algebra::int32)) == "1");
    CHECK(whole("0100000000000000000000") == whole("100000000000000000000"));
}

TEST_CASE("reals are spelt, compared and truncated as in GROOVE") {
    CHECK(to_text(100.0) == "100.0");
    CHECK(to_text(1e7) == "1.0E7");
    CHECK(to_text(0.00012) == "1.2E-4");
    CHECK(result(Operator::add, {0.1, 0.2}, Algebra::int32) == "0.30000000000000004");
    CHECK(result(Operator::equal, {0.1 + 0.2, 0.3}, Algebra::int32, Reals::tolerant) == "true");
    CHECK(result(Operator::equal, {0.1 + 0.2, 0.3}, Algebra::int32) == "false");
    CHECK(result(Operator::greater, {0.1 + 0.2, 0.3}, Algebra::int32, Reals::tolerant) == "false");
    CHECK(result(Operator::divide, {1.0, 0.0}, Algebra::int32) == "undefined");
    CHECK(result(Operator::to_int, {-1e30}, Algebra::int32) == "-2147483648");
    CHECK(result(Operator::to_int, {1e30}, Algebra::int64) == "9223372036854775807");
}

TEST_CASE("big reals are decimals that keep their scale") {
    CHECK(result(Operator::add, {decimal("0.1"), decimal("0.2")}, Algebra::big) == "0.3");
    CHECK(result(Operator::multiply, {decimal("1.5"), decimal("2.0")}, Algebra::big) == "3.00");
    CHECK(result(Operator::divide, {decimal("1.0"), decimal("8.0")}, Algebra::big) == "0.125");
    CHECK(result(Operator::divide, {decimal("1.0"), decimal("3.0")}, Algebra::big) == "undefined");
    CHECK(result(Operator::equal, {decimal("1.0"), decimal("1.00")}, Algebra::big) == "true");
    CHECK(to_text(in_algebra(decimal("0.00000001"), Algebra::big)) == "1E-8");
    CHECK(in_algebra(decimal("1.50"), Algebra::int32) == Value(1.5));
}

TEST_CASE("strings count UTF-16 units and convert leniently") {
    const std::string word = "né😀s";
    CHECK(result(Operator::length, {word}, Algebra::int32) == "5");
    CHECK(result(Operator::substring, {word, whole("1"), whole("4")}, Algebra::int32) == "é😀");
    CHECK(result(Operator::suffix, {word, whole("6")}, Algebra::int32).empty());
    CHECK(result(Operator::index_of, {word, std::string("s")}, Algebra::int32) == "4");
    CHECK(result(Operator::to_int, {std::string("3000000000")}, Algebra::int32) == "0");
    CHECK(result(Operator::to_int, {std::string("+12")}, Algebra::int32) == "12");
    CHECK(result(Operator::to_real, {std::string(" 2.5f ")}, Algebra::int32) == "2.5");
    CHECK(result(Operator::is_real, {std::string("two")}, Algebra::int32) == "false");
    CHECK(to_literal(std::string("a\"\\\n")) == R"("a\"\\\n")");
}

TEST_CASE("every test holds in the point algebra") {
    CHECK(result(Operator::less, {whole("2"), whole("1")}, Algebra::point) == "true");
    CHECK(result(Operator::divide, {whole("2"), whole("0")}, Algebra::point) == "0");
}

TEST_CASE("unbounded arithmetic, cut to 64 bits, is wrapping arithmetic") {
    std::mt19937_64 random(1);
    for (int round = 0; round < 300; ++round) {
        const std::vector<Value> operands{static_cast<std::int64_t>(random()) >> (random() % 64),
                                          static_cast<std::int64_t>(random() | 1U) >> (random() % 8)};
        for (const Operator op : {Operator::add, Operator::subtract, Operator::multiply, Operator::divide,
                                  Operator::modulo, Operator::bit_and, Operator::bit_xor, Operator::less}) {
            const Value exact = evaluate(op, operands, Algebra::big).value();
            CHECK(to_text(in_algebra(exact, Algebra::int64)) == result(op, operands, Algebra::int64));
        }
    }
}

}  // namespace
}  // namespace graft
