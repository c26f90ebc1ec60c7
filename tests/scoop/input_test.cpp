#include <doctest/doctest.h>

#include "support.hpp"

namespace graft::scoop::test {
namespace {

void says(const std::string& message, const std::string& part) {
    INFO(message, " lacks ", part);
    CHECK(message.find(part) != std::string::npos);
}

void refused(const std::string& make, const std::string& features, const std::string& cause) {
    says(refusal_of(Folder(application(make, features)).path()), cause);
}

TEST_CASE("an error has its file, line, column and cause") {
    refused("do\n  mak", "", "program.e:3:3: error: unknown feature 'mak' of class APPLICATION; did you mean 'make'?");
    refused("do make (1)", "", "program.e:2:9: error: 'make' takes 0 arguments, not 1");
    refused("local x: separate APPLICATION do x.make", "",
            "program.e:2:41: error: the separate target of 'make' is not controlled");
    refused("do if True make end", "", "program.e:2:17: error: expected 'then', found 'make'");
    refused("local i: INTEGER do i := True", "", "expected INTEGER, found BOOLEAN");
    refused("do (agent make).call (1, 2)", "", "this agent has 0 open operand(s), not 2");
    refused("do print (\"open)", "", "does not end on its line");
}

TEST_CASE("all routines are checked, called or not, and all errors are reported at once") {
    const std::string message = refusal_of(
        Folder(application("do first", "unused do second end end class OTHER feature f do third end")).path());
    for (const char* name : {"'first'", "'second'", "'third'"}) {
        says(message, name);
    }
}

TEST_CASE("no separate object can pass for a local one") {
    refused("local a: APPLICATION; b: separate APPLICATION do a := b", "",
            "expected APPLICATION, found separate APPLICATION");
    refused("do", "f (x: separate APPLICATION) do x.g (Current) end  g (y: APPLICATION) do end",
            "must be declared separate");
    refused("do", "other: separate APPLICATION  f (x: separate APPLICATION) do x.other.make end", "not controlled");
}

TEST_CASE("input that nests without end is refused") {
    refused("do print (" + std::string(100'000, '(') + "1", "", "nested more than");
    refused("do", "end class A inherit B end class B inherit A", "inherits from itself");
    refused("do", "a: like b  b: like a", "depends on itself");
    refused("local c: C [INTEGER] do create c; c.f",
            "end class C [G] feature f local d: C [C [G]] do create d; d.f end", "nested more than");
}

TEST_CASE("letter case, a byte order mark, CRLF and notes make no difference") {
    CHECK(answer_of(
              "\xEF\xBB\xBFNote a: \"[\r\n \"é\" end\r\n ]\"\r\nCLASS application CREATE Make FEATURE {NONE} -- é\r\n"
              "Size: integer = 2\r\nmake DO Check SIZE = 3 End END\r\nx: INTEGER note b: \"c\" END\r\n") == "check");
}

TEST_CASE("an .ecf names the root and the folders") {
    const Folder folder;
    const auto configuration = [&](const std::string& location) {
        return folder.write(
            "p.ecf", "<system>\n<target name='t'><root class='main' feature='GO'/>\n<cluster name='c' location='" +
                         location + "' recursive='true'/></target></system>");
    };
    folder.write("src/deep/any_name.e", "class MAIN create go feature go do check False end end end");
    folder.write("src/EIFGENs/stale.e", "not Eiffel");
    folder.write("src/draft.e", "class DRAFT feature f do unknown := end end");
    folder.write("other.e", "not Eiffel");
    CHECK(Run(load_program(configuration(".\\src\\"))).answer() == "check");
    CHECK(Run(load_program(folder.path())).answer() == "check");
    folder.write("src/deep/any_name.e", "class MAIN create go feature d: DRAFT go do end end");
    says(refusal_of(configuration("src")), "draft.e:1:37");
    says(refusal_of(configuration("gone")), "p.ecf:3:1: error: the cluster's folder 'gone' does not exist");
    says(refusal_of(folder.write("p.ecf", "<system>\n<target></system>")), "p.ecf:2:");
    says(refusal_of(folder.path() / "missing.ecf"), "missing.ecf");
}

TEST_CASE("constants can be overridden") {
    const Folder folder(application("local o: OTHER do create o; check n + o.m.to_integer_32 /= 12 end",
                                    "n: INTEGER = 1 end class OTHER feature m: NATURAL = 2"));
    CHECK(Run(load_program(folder.path())).answer() == "");
    CHECK(Run(load_program(folder.path(), {{"N", "-8"}, {"other.M", "20"}})).answer() == "check");
    says(refusal_of(folder.path(), {{"k", "1"}}), "class APPLICATION has no such constant; it has n");
    says(refusal_of(folder.path(), {{"m", "1"}}), "did you mean OTHER.m?");
    says(refusal_of(folder.path(), {{"n", "many"}}), "'many' is not a literal of type INTEGER");
    says(refusal_of(folder.path(), {{"OTHER.m", "-1"}}), "not a literal of type NATURAL");
}

}  // namespace
}  // namespace graft::scoop::test
