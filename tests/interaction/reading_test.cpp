#include <doctest/doctest.h>

#include "support.hpp"

namespace graft::interaction::testing {
namespace {

const std::string ticker = "component c { port p { a } init s s -a-> s }\ninteraction { c.a }\n";

/// `^` in the text marks the place of the one error.
void check_refusal(std::string text, const std::string& cause) {
    CAPTURE(text);
    const std::size_t offset = text.find('^');
    text.erase(offset, 1);
    const Place place = SourceFile("test.is", text).place_at(offset);
    try {
        system_of(text);
        FAIL("it was accepted");
    } catch (const InputError& error) {
        CAPTURE(std::string(error.what()));
        REQUIRE(error.diagnostics().size() == 1);
        const Diagnostic& found = error.diagnostics().front();
        CHECK(found.message.find(cause) != std::string::npos);
        CHECK(std::pair(found.line, found.column) == std::pair(place.line, place.column));
    }
}

std::string with_part(const std::string& part) {
    return "component c {\n  port p { a } init s\n  " + part + "\n}\ninteraction { c.a }\n";
}

std::string state_named(const std::string& head, const std::string& name, const std::vector<Assignment>& values = {}) {
    return system_of(head + " component c { init " + name + " }", values).components[0].behaviour.states[0];
}

std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int time = 0; time < times; ++time) {
        all += text;
    }
    return all;
}

TEST_CASE("each error of the format has its place and cause") {
    check_refusal("^# nothing\n", "no component");
    check_refusal("param n = 1\nparam ^n = 2\n" + ticker, "parameter 'n' is declared twice");
    check_refusal(ticker + "component ^c { init s }", "component 'c' is declared twice");
    check_refusal("for i in 1..9 { component ^c[i % 2] { init s } }", "component 'c[1]' is declared twice");
    check_refusal(with_part("port ^p { a }"), "port 'p' of 'c' is declared twice");
    check_refusal(with_part("protocol p { init x } protocol ^p { init x }"), "protocol of 'c:p' is declared twice");
    check_refusal("param n = ^m\nparam m = 1\n" + ticker, "unknown variable 'm'");
    check_refusal("for i in 1..2 { }\ncomponent c[^i] { init s }", "unknown variable 'i'");
    check_refusal("param n = 1 ^/ 0\n" + ticker, "division by zero");
    check_refusal("for i in 0..1 { component c[5 ^% (1 - i)] { init s } }", "division by zero");
    check_refusal("component ^c { port p { a } s -a-> s } interaction { c.a }", "has no 'init'");
    check_refusal("component ^c { port p { a } } interaction { c.a }", "has no 'init'");
    check_refusal("component ^c { port p { a } port q { b } protocol p { init x } }", "protocol for its port 'q'");
    check_refusal(with_part("protocol ^p { x -a-> x }"), "protocol of 'c:p' has no 'init'");
    check_refusal(with_part("port ^q { for i in 1..0 { b } }"), "empty alphabet");
    check_refusal(with_part("port q { ^tau }"), "cannot be named 'tau'");
    check_refusal(with_part("port q { ^a }"), "in two ports, 'p' and 'q'");
    check_refusal(with_part("protocol ^q { init x }"), "unknown port");
    check_refusal(with_part("s -^b-> s"), "'b' is in no port");
    check_refusal(with_part("s -^tau-> s"), "in protocols only");
    check_refusal(with_part("port q { b } protocol p { init x x -^b-> x }"), "outside the alphabet of 'c:p'");
    check_refusal(ticker + "^interaction { }", "is empty");
    check_refusal(ticker + "interaction { c.^b }", "unknown action 'c.b'");
    check_refusal(ticker + "interaction { ^d.a }", "no component 'd'");
    check_refusal(with_part("port q { b }") + "interaction { c.a, ^c.b }", "two actions of 'c'");
    check_refusal(with_part("port q { ^b }"), "'c.b' is in no interaction");
    CHECK_THROWS_WITH(system_of(ticker, {{"n", "1"}}), doctest::Contains("no parameter 'n'"));
    CHECK_THROWS_WITH(system_of("param n = 1 " + ticker, {{"n", "1x"}}), doctest::Contains("integer"));
}

TEST_CASE("a slip in the syntax says what was expected") {
    check_refusal("component c { init s^\n\n", "found the end of the text");
    check_refusal("component c { init ^in }", "found the keyword 'in'");
    check_refusal("component c { init s s ^-> t }", "'-ACTION->'");
    check_refusal("component caf^é { init s }", "unexpected character 'é'");
    check_refusal(ticker + "^param n = 1", "parameters come first");
    check_refusal("if 1 ^= 1 { }", "==");
}

TEST_CASE("input past a limit is refused") {
    check_refusal("param n = ^99999999999999999999", "64 bits");
    check_refusal("param n = 9223372036854775807 ^+ 1", "64 bits");
    check_refusal("^for i in -9223372036854775807..9223372036854775807 { }", "too large");
    CHECK_THROWS_WITH(system_of("for i in 1..15000000 { component c[i] { init s } }"), doctest::Contains("too large"));
    check_refusal("for i in 1..9999 { ^for j in 1..9999999 { } }", "too large");
    for (const std::string& deep : {"param n = " + repeated("(", 100'000), "param n = " + repeated("-", 100'000),
                                    repeated("if 1 < 2 { ", 100'000)}) {
        CHECK_THROWS_WITH(system_of(deep), doctest::Contains("nested more than 200 deep"));
    }
    CHECK(state_named("", "s[0" + repeated("+1", 100'000) + "]") == "s[100000]");
}

TEST_CASE("all the errors of a file are reported at once") {
    try {
        system_of("component c { port p { } }\ninteraction { d.a }");
        FAIL("it was accepted");
    } catch (const InputError& error) {
        CHECK(error.diagnostics().size() == 3);
    }
}

TEST_CASE("expressions") {
    CHECK(state_named("", "s[(0-1) % 5][1 % -5][-7 / 2][7 / -2][-6 / -2]") == "s[4][-4][-4][-4][3]");
    CHECK(state_named("", "s[10 - 3 - 2][2 + 3 * 4][--1][24 / 4 / 2][007]") == "s[5][14][1][3][7]");
    CHECK(state_named("param n = 1 / 0 param m = n + 1", "n[m]", {{"n", "-5"}}) == "n[-4]");
    const System shadowed = system_of("param i = 2 component c { for i in i..i+1 { init s[i] } init t[i] }");
    CHECK(shadowed.components[0].behaviour.states == std::vector<std::string>{"s[2]", "s[3]", "t[2]"});
    const System compared = system_of(R"(component c { for i in 1..3 {
        if i == 2 { init eq[i] } if i != 2 { init ne[i] } if i < 2 { init lt[i] } else { init ge[i] }
        if i <= 2 { init le[i] } if i > 2 { init gt[i] } if i >= 3 { init last[i] } } })");
    CHECK(compared.components[0].behaviour.states == std::vector<std::string>{"ne[1]", "lt[1]", "le[1]", "eq[2]",
                                                                              "ge[2]", "le[2]", "ne[3]", "ge[3]",
                                                                              "gt[3]", "last[3]"});
}

TEST_CASE("order, repeats, commas and the way a file is saved do not matter") {
    const std::string clean = print_system(system_of(ticker));
    CHECK(print_system(system_of("\xEF\xBB\xBF# é\r\ninteraction{c.a,c.a,},interaction{c.a}\r\n"
                                 "component\tc{s-a->s,s-a->s,init s,init s,port p{a a}}")) == clean);
    CHECK(print_system(system_of(clean)) == clean);
}

}  // namespace
}  // namespace graft::interaction::testing
