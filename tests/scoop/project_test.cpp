// Project files, and what a project uses and graft lacks.

#include <doctest/doctest.h>

#include "claims.hpp"

namespace graft::scoop::test {
namespace {

/// The root checks that GEAR is the class whose `n` is 1.
struct GearProject {
    GearProject() {
        folder.write("application.e", application("local g: GEAR do create g; check g.n = 1 end"));
        folder.write("right/gear.e", "class GEAR feature n: INTEGER = 1 end");
        folder.write("wrong/gear.e", "class GEAR feature n: INTEGER = 2 end");
    }

    [[nodiscard]] std::filesystem::path with(const std::string& groups, const std::string& targets = "") const {
        return folder.write("p.ecf", "<system>" + targets +
                                         "<target name='t'><root class='APPLICATION' feature='make'/>"
                                         "<cluster name='top' location='.'/>" +
                                         groups + "</target></system>");
    }
    [[nodiscard]] std::string answer(const std::string& groups) const {
        return Run(load_program(with(groups))).answer();
    }

    Folder folder;
};

TEST_CASE("an .ecf's conditions, variables, file rules, overrides and mappings pick the classes") {
    const GearProject project;
    const auto only_if = [](const std::string& condition) {
        return "<variable name='mode' value='Fast'/><cluster name='w' location='wrong'/>"
               "<override name='r' location='right'><condition>" +
               condition + "</condition></override>";
    };
    for (const char* holds :
         {"<platform value='macintosh unix'/><concurrency excluded_value='none'/>",
          "<dotnet value='true'/></condition><condition><custom name='mode' value='Fast'/>",
          "<custom name='mode' value='f*' match='wildcard' /></condition><condition>"
          "<custom name='graft_unset' excluded_value='x'/><version type='compiler' min='7.3.0.0'/>"}) {
        CHECK_MESSAGE(project.answer(only_if(holds)) == "", holds);
    }
    for (const char* fails : {"<platform value='unix'/><build value='finalize'/>", "<custom name='mode' value='fast'/>",
                              "<version type='compiler' max='7.3.0.0'/>"}) {
        CHECK_MESSAGE(project.answer(only_if(fails)) == "check", fails);
    }
    CHECK(project.answer("<variable name='A' value='ri${b}'/><variable name='B' value='ght'/>"
                         "<cluster name='c' location='$ECF_CONFIG_PATH\\$A'/>") == "");
    CHECK(project.answer("<file_rule><exclude>^/(right|wrong)$</exclude><include>ight</include></file_rule>"
                         "<cluster name='all' location='.' recursive='true'/>") == "");
    project.folder.write("other.e", "class OTHER feature n: INTEGER = 3 end");
    CHECK(project.answer("<mapping old_name='gear' new_name='OTHER'/><cluster name='c' location='right'/>") == "check");
    CHECK(refusal_of(project.with("<file_rule><exclude>(</exclude></file_rule>")).find("regular expression") !=
          std::string::npos);
    CHECK(refusal_of(project.with("<cluster name='c' location='$GRAFT_UNSET/x'/>")).find("variables") !=
          std::string::npos);
}

TEST_CASE("a library is read if its source is at hand") {
    const GearProject project;
    project.folder.write("right/gears.ecf",
                         "<system name='gears' library_target='l'><target name='l'><cluster name='c' location='.'/>"
                         "<library name='self' location='gears.ecf'/></target></system>");
    project.folder.write("moved.ecf", "<redirection location='right/gears.ecf'/>");
    CHECK(project.answer("<library name='g' location='moved.ecf'/>") == "");
    CHECK(project.answer("<library name='g' location='$GRAFT_UNSET/gears.ecf'/>") == "unsupported");
}

TEST_CASE("the first target that can be built is taken, unless another is named") {
    const GearProject project;
    const auto path =
        project.with("<cluster name='gears' location='right'/>",
                     "<target name='base' abstract='true' extends='t'/>"
                     "<target name='first' extends='base'><cluster name='gears' location='wrong'/></target>");
    const Run first(load_program(path));
    CHECK(first.answer() == "check");
    CHECK(first.assumes("the target is first"));
    CHECK(Run(load_program(path, {{"target", "T"}})).answer() == "");
    CHECK(refusal_of(path, {{"target", "base"}}).find("the project has first, t") != std::string::npos);
    CHECK(refusal_of(project.with("", "<target name='a' extends='a'/>")).find("extends itself") != std::string::npos);
}

TEST_CASE("what graft lacks matters only to a run that reaches it") {
    const std::string features = R"(native: INTEGER external "C inline" alias "return 1;" end
        socket: SOCKET  heir: HEIR end class HEIR inherit WIDGET redefine draw end create make feature
        make do end  draw do Precursor end  hide do set_visible (False) end)";
    for (const std::string lack :
         {"print (native)", "create socket.make (80)", "print ((\"a\").mirrored.count + 1)", "print ($n)", "heir.hide",
          "heir.draw", "across socket as c loop print (c.item) end", "if attached socket.peer as p then p.close end",
          "print (deep_twin)", "print (attached {SOCKET} heir)", "n := inspect n when 0 then 1 else 2 end"}) {
        const auto run = [&](const char* condition) {
            const std::string make =
                "local n: INTEGER do create heir.make; if n " + std::string(condition) + " then " + lack + " end";
            return Run(load_program(Folder(application(make, features)).path()));
        };
        INFO(lack);
        CHECK(run("> 0").answer() == "");
        CHECK(run("= 0").answer() == "unsupported");
    }
    CHECK(error_of("do check False and then native > 0 end", features) == "check");
    CHECK(error_of("local r: DOUBLE do r := 1.0e300 * 1.0e300") == "unsupported");
}

TEST_CASE("a finding on one handler stands, whatever another reaches") {
    CHECK(error_of("do create a.make; check False end",
                   "a: separate OTHER end class OTHER create make feature make external \"C\" end") ==
          "check,unsupported");
}

TEST_CASE("all that a project lacks is listed once, reached or not") {
    const Folder folder(application(
        "do", "f local s: SOCKET do\ns.send (($s).out, g); s.send (1, 2) end\ng: INTEGER external \"C\" end"));
    CHECK(assemble(load_program(folder.path())).unsupported ==
          std::vector<std::string>{
              "program.e:3: the class SOCKET, which is neither in the program nor in graft's library",
              "program.e:4: an address ('$')", "program.e:4: the feature 'send' of class SOCKET, which is missing",
              "program.e:5: the external routine 'g' of class APPLICATION"});
}

TEST_CASE("a stub supplies or replaces a class, and may return any of several values") {
    const Folder program(
        application("local s: SENSOR do create s; check s.reading /= limit end",
                    "limit: INTEGER = 3 end class SENSOR feature reading: INTEGER external \"C\" end"));
    const Folder stubs("class SENSOR feature reading: INTEGER do Result := {CHOICE}.integer (-1, 3) end end");
    const auto answer = [&](const char* limit) {
        return Run(load_program(program.path(), {{"limit", limit}}, {stubs.path()})).answer();
    };
    CHECK(answer("-1") == "check");
    CHECK(answer("3") == "check");
    CHECK(answer("4") == "");
}

TEST_CASE("a file that the command line names can be read") {
    const Folder folder(
        "class APPLICATION inherit ARGUMENTS create make feature make local f: PLAIN_TEXT_FILE do "
        "create f.make_open_read (argument (1)); f.read_line; f.read_integer; f.read_integer; "
        "check f.last_string /~ \"size\" or f.last_integer /= -7 end end end");
    folder.write("sizes.in", "size\r\n 12\n-7\n");
    CHECK(Run(load_program(folder.path(), {{"arguments", "sizes.in"}})).answer() == "check");
    CHECK(Run(load_program(folder.path(), {{"arguments", "absent.in"}})).answer() == "unsupported");
}

TEST_CASE("a file whose name is written where it is opened is read, or raises an exception") {
    const Folder folder(
        application("local f: PLAIN_TEXT_FILE do create f.make_open_read (\"size.in\"); f.read_integer; check "
                    "f.last_integer = 0 end"));
    const Run absent(load_program(folder.path(), {}));
    CHECK(absent.answer() == "exception");
    CHECK(absent.assumes("there is no file size.in"));
    folder.write("size.in", "3");
    CHECK(Run(load_program(folder.path(), {})).answer() == "check");
    folder.write("size.in", std::string(100'000, '0'));
    CHECK(Run(load_program(folder.path(), {})).answer() == "unsupported");
}

TEST_CASE("--set changes the integer at a place") {
    const Folder folder("class APPLICATION create make feature make do check\n10 =\n1 + 2 end end end");
    const auto answer = [&](const Overrides& overrides) {
        return Run(load_program(folder.path(), overrides)).answer();
    };
    CHECK(answer({}) == "check");
    CHECK(answer({{"program.e:2", "3"}}) == "");
    CHECK(answer({{"program.e:3:5", "9"}}) == "");
    CHECK(refusal_of(folder.path(), {{"program.e:3", "9"}}).find("program.e:3:5") != std::string::npos);
    CHECK(refusal_of(folder.path(), {{"gram.e:2", "3"}}).find("no integer is written there") != std::string::npos);
    CHECK(refusal_of(folder.path(), {{"program.e:2", "3 + 1"}}).find("only an integer") != std::string::npos);
}

TEST_CASE("a missing parent supplies what the others undefine") {
    CHECK(answer_of(application("local b: B do create b.make",
                                "end class A end class B inherit ABSENT A undefine copy end create make "
                                "feature make do end")) == "");
}

}  // namespace
}  // namespace graft::scoop::test
