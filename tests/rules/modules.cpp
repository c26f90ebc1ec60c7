#include <fstream>
#include <random>

#include "support.hpp"

namespace graft::testing {
namespace {

const SourceFile core("core.graft", R"(module lib.core
param limit = 2
param bound = limit * 2
type Counter { n: int }
open pattern may_grow(c: Counter)
open rule grow(in c: Counter) { may_grow(c); c.n := c.n + 1 }
rule find(out c: Counter) {}
recipe step { find(out c); grow(c) }
error big { c: Counter; c.n > bound }
start { :Counter { n = 0 } }
start late { :Counter { n = 1 } }
)");

ReadOptions with_core() {
    return {
        .resolver = [](const std::string& name) { return name == "lib.core" ? std::optional(core) : std::nullopt; }};
}

const std::string bounded = "import lib.core\npattern may_grow(c) { c.n < bound }\n";

TEST_CASE("a module fills and overrides another's points") {
    CHECK(explored(read(bounded, with_core())).states == 5);
    CHECK(explored(read(bounded + "override rule grow(c) { may_grow(c); c.n := c.n + 2 }", with_core())).states == 3);
    CHECK(explored(read(bounded + "override param limit = 1", with_core())).states == 3);
    CHECK(explored(read(bounded + "override error big { :Counter { n = 1 } }", with_core())).states == 2);
    CHECK(explored(read(bounded + R"(
        extend type Counter { done: flag }
        rule finish(in c: Counter) { not c.done; + c.done }
        function grow(c) { finish(c) })",
                        with_core()))
              .states == 2);
}

TEST_CASE("faults of modules") {
    CHECK(errors_in("import lib.core", with_core()) ==
          "5:14: no module fills the open point 'may_grow'; import one that does, or give it to --semantics\n");
    CHECK(errors_in("import lib.core; pattern may_gorw {}", with_core()).ends_with("did you mean 'may_gorw'?\n"));
    CHECK(errors_in("import lib.cor", with_core()).starts_with("1:8: cannot find the module 'lib.cor'"));
    CHECK(errors_in(bounded + "rule find {}", with_core()) ==
          "3:6: 'find' is already defined, at core.graft:7; write 'override' to replace it\n");
    CHECK(errors_in(bounded + "override rule gorw(c) {}", with_core()) ==
          "3:15: there is nothing for 'gorw' to override; did you mean 'grow'?\n");
    CHECK(errors_in(bounded + "rule grow {}", with_core())
              .starts_with("3:6: 'grow' has 0 parameters, but the open point"));
    CHECK(errors_in(bounded + "rule grow(out c) {}", with_core()).find("goes the other way") != std::string::npos);
}

TEST_CASE("overrides and start graphs are chosen from outside") {
    ReadOptions options = with_core();
    options.overrides = {{"limit", "3"}, {"algebra", "int32"}, {"other", "1"}};
    options.start = "late";
    const Reading reading = read_modules({SourceFile("a.graft", bounded)}, options);
    CHECK(explored(reading.grammar).states == 6);
    CHECK(reading.grammar.settings.algebra == Algebra::int32);
    CHECK(reading.used_overrides == std::set<std::string>{"algebra", "limit"});
    options.overrides = {{"limit", "many"}};
    options.start = "early";
    CHECK(errors_in(bounded, options) ==
          "2:7: cannot set 'limit' to 'many': its sort is int\n"
          "0:0: the grammar has no start graph 'early'; it has 'late'\n");
}

TEST_CASE("further roots add to a grammar, wherever that came from") {
    const SourceFile watch("watch.graft", "error three { :Counter { n = 3 } }");
    const Reading merged = read_modules({SourceFile("a.graft", bounded), watch}, with_core());
    CHECK(merged.grammar.name == "a");
    CHECK(merged.modules.front().name == "lib.core");
    CHECK(merged.modules.back().root == 1);
    CHECK(*merged.grammar.rules.back().place.file == "watch.graft");
    CHECK(explored(merged.grammar).errors.at(0).rule == "three");
    CHECK(explored(add_modules(read(bounded, with_core()), {watch}).grammar).states == 4);
    const SourceFile faster("faster.graft", "override rule grow(in c: Counter) { c.n := 9 }");
    CHECK(explored(add_modules(read(bounded, with_core()), {faster}).grammar).states == 2);
}

TEST_CASE("files beside the importer are read once, even in a cycle") {
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("graft modules " + std::to_string(std::random_device()()));
    std::filesystem::create_directories(folder / "lib");
    std::ofstream(folder / "main.graft") << "import lib.types\nimport \"lib/../lib/types.graft\"\nrule r { :A }";
    std::ofstream(folder / "lib/types.graft") << "import \"../main.graft\"\ntype A";
    CHECK(read_modules({SourceFile::read(folder / "main.graft")}).modules.size() == 2);
    std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace graft::testing
