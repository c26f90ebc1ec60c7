#include <doctest/doctest.h>
#include <sys/stat.h>

#include <fstream>
#include <iterator>

#include "fixture.hpp"
#include "rules/printer.hpp"

namespace graft::test {

namespace {

Files clean_files() {
    return drawn({{"system.properties", "grammarVersion=3.11\nstartGraph=début\ncontrolProgram=main\n"},
                  {"main.gcp", "// Eats.\nalap pack.eat;\n"},
                  {"début.gst", "a[type:Café] a[let:name=\"é\"] a-likes->b"},
                  {"pack/eat.gpr", "n[type:Café] n-del:likes->m"}});
}

std::string text_of(const std::filesystem::path& path) {
    return print_grammar(read_gps(path).grammar);
}

std::string clean_text() {
    return text_of(Folder().write("cafe.gps", clean_files()));
}

Files under(const std::string& folder, const Files& files) {
    Files moved;
    for (const auto& [path, content] : files) {
        moved[folder + path] = content;
    }
    return moved;
}

/// Changes the bytes that lie `offset` after each `marker` in a file.
void patch(const std::filesystem::path& path, const std::string& marker, std::size_t offset, const std::string& bytes) {
    std::ifstream in(path, std::ios::binary);
    std::string content(std::istreambuf_iterator<char>(in), {});
    for (std::size_t at = content.find(marker); at != std::string::npos; at = content.find(marker, at + 1)) {
        content.replace(at + offset, bytes.size(), bytes);
    }
    std::ofstream(path, std::ios::binary) << content;
}

}  // namespace

TEST_CASE("a grammar reads the same however it is stored") {
    REQUIRE(contains(clean_text(), "likes"));
    const Folder folder;
    Files files = clean_files();

    SUBCASE("in a path with spaces and accents, and a slash at its end") {
        CHECK(text_of(folder.write("mes règles/cafe.gps", files) / "") == clean_text());
    }
    SUBCASE("with CRLF and byte-order marks") {
        for (auto& [path, content] : files) {
            std::string changed = "\xEF\xBB\xBF";
            for (const char c : content) {
                changed += c == '\n' ? "\r\n" : std::string(1, c);
            }
            content = changed;
        }
        CHECK(text_of(folder.write("cafe.gps", files)) == clean_text());
    }
    SUBCASE("with a rule folder that is a link") {
        const std::filesystem::path shared = folder.write("shared", {{"eat.gpr", files["pack/eat.gpr"]}});
        files.erase("pack/eat.gpr");
        const std::filesystem::path grammar = folder.write("cafe.gps", files);
        std::filesystem::create_directory_symlink(shared, grammar / "pack");
        CHECK(text_of(grammar) == clean_text());
    }
    SUBCASE("among stray files") {
        files.insert({{"notes.txt", "x"},
                      {"pack/._eat.gpr", "junk"},
                      {".svn/old.gpr", "junk"},
                      {"pack/eat.gpr.gl", "junk"},
                      {"unused.gst", "junk"},
                      {"unused.gcp", "junk"},
                      {"query.pro", "junk"}});
        CHECK(text_of(folder.write("cafe.gps", files)) == clean_text());
    }
    SUBCASE("with escapes, obsolete keys and a merge conflict in its properties") {
        files["system.properties"] =
            "<<<<<<< .mine\n#Mon\n=======\n! Tue\n>>>>>>> .r5\nenableControl=false\nmatchInjective=\n"
            "  startGraph : d\\u00e9\\\n    but  \ncontrolProgram main";
        CHECK(text_of(folder.write("cafe.gps", files)) == clean_text());
    }
    SUBCASE("with its properties in a file named after it") {
        files["cafe.properties"] = files.extract("system.properties").mapped();
        CHECK(text_of(folder.write("cafe.gps", files)) == clean_text());
    }
    SUBCASE("zipped with its folder") {
        files = under("some/cafe.gps/", files);
        files.insert({{"__MACOSX/some/cafe.gps/._main.gcp", "junk"}, {"README", "x"}});
        CHECK(text_of(folder.zip("download.zip", files)) == clean_text());
    }
    SUBCASE("zipped without it") {
        CHECK(text_of(folder.zip("cafe.gps.zip", files)) == clean_text());
    }
}

TEST_CASE("a path that holds no grammar is refused with the cause") {
    const Folder folder;
    CHECK(contains(errors_at(folder.write("empty.gps", {})), "not a GROOVE grammar"));
    CHECK(contains(errors_at(folder.write("a", {}) / "missing.gps"), "No such file"));
    CHECK(contains(errors_at(folder.write("a", {{"text.gps", std::string(100, 'x')}}) / "text.gps"), "Not a zip"));
    CHECK(contains(errors_at(folder.zip("two.zip", {{"a.gps/r.gpr", "x"}, {"b.gps/r.gpr", "x"}})), "several grammars"));
}

TEST_CASE("an archive that is too large or damaged is refused") {
    const std::string directory_entry = "PK\x01\x02";
    const Folder folder;
    const std::filesystem::path archive = folder.zip("cafe.zip", clean_files());
    SUBCASE("by its declared size") {
        patch(archive, directory_entry, 27, "\x7F");
        CHECK(contains(errors_at(archive), "more than 1 GiB"));
    }
    SUBCASE("by how much it would grow") {
        patch(archive, directory_entry, 27, "\x01");
        CHECK(contains(errors_at(archive), "more than 200 times its size"));
    }
    SUBCASE("by a declared size that is too small") {
        patch(archive, directory_entry, 24, std::string("\x01\0", 2));
        CHECK(contains(errors_at(archive), "damaged"));
    }
    SUBCASE("by its checksum") {
        patch(archive, directory_entry, 16, "bad!");
        CHECK(contains(errors_at(archive), "damaged"));
    }
}

TEST_CASE("nothing outside a grammar is read by its name") {
    const Folder folder;
    folder.write("other", drawn({{"start.gst", "n[]"}}));
    for (const char* entry : {"../r.gpr", "/r.gpr", "a/../../r.gpr", "..\\r.gpr"}) {
        std::filesystem::remove(folder.write("", {}) / "a.zip");
        CHECK(contains(errors_at(folder.zip("a.zip", {{entry, "x"}})), "lies outside the archive's folder"));
    }
    CHECK(contains(errors_at(folder.write("a.gps", {{"system.properties", "startGraph=../other/start"}})),
                   "has no start graph '../other/start'"));
}

TEST_CASE("a folder that cannot be read to its end, or in only one way, is refused") {
    const Folder folder;
    const std::filesystem::path grammar = folder.write("cafe.gps", clean_files());
    SUBCASE("for a loop of links") {
        std::filesystem::create_directory_symlink("..", grammar / "pack/again");
        CHECK(contains(errors_at(grammar), "again:0:0: a link leads back"));
    }
    SUBCASE("for a pipe") {
        REQUIRE(mkfifo((grammar / "wait.gpr").c_str(), S_IRWXU) == 0);
        CHECK(contains(errors_at(grammar), "wait.gpr:0:0: this is a pipe"));
    }
    SUBCASE("for its size") {
        std::filesystem::resize_file(grammar / "pack/eat.gpr", std::uintmax_t{2} << 30U);
        CHECK(contains(errors_at(grammar), "larger than 1 GB"));
    }
    SUBCASE("for two files with one name") {
        std::filesystem::copy(grammar / "pack/eat.gpr", grammar / "pack.eat.gpr");
        CHECK(contains(errors_at(grammar), "pack.eat.gpr and pack/eat.gpr have the same qualified name"));
    }
}

TEST_CASE("a lone graph keeps its ids, types, flags and values, and drops layout and remarks") {
    const Folder folder;
    const std::string gxl = R"(<?xml version="1.0"?><g:gxl xmlns:g="urn:gxl"><g:graph role="graph">
        <g:edge from="a" to="v"><g:attr name="layout"><g:string>1 2</g:string></g:attr>
            <g:attr name="label"><g:string>size</g:string></g:attr></g:edge>
        <g:node id="a"><g:attr name="layout"><g:string>1 2 3 4</g:string></g:attr></g:node>
        <g:node id="v"/><g:node id="r"/>
        <g:edge from="v" to="v"><g:attr name="label"><g:string>real:-1.5E2</g:string></g:attr></g:edge>
        <g:edge from="r" to="r"><g:attr name="label"><g:string>rem:</g:string></g:attr></g:edge>
        <g:edge from="r" to="a"><g:attr name="label"><g:string>Note: this</g:string></g:attr></g:edge>
        <g:edge from="a" to="a"><g:attr name="label"><g:string>id:box</g:string></g:attr></g:edge>
        <g:edge from="a" to="a"><g:attr name="label"><g:string>type:Box</g:string></g:attr></g:edge>
        <g:edge from="a" to="a"><g:attr name="label"><g:string>flag:open</g:string></g:attr></g:edge>
        <g:edge from="a" to="a"><g:attr name="label"><g:string>let:s = <![CDATA["<\"&"]]></g:string></g:attr></g:edge>
        </g:graph></g:gxl>)";
    const HostGraph graph = read_host_graph(folder.write("a", {{"box.gxl", gxl}}) / "box.gxl");
    REQUIRE(graph.nodes.size() == 1);
    CHECK(graph.nodes[0].name == "box");
    CHECK(graph.nodes[0].type == "Box");
    REQUIRE(graph.edges.size() == 3);
    CHECK(in_algebra(std::get<Value>(graph.edges[0].target), Algebra::int32) == Value(-150.0));
    CHECK(std::holds_alternative<Flag>(graph.edges[1].target));
    CHECK(std::get<std::string>(std::get<Value>(graph.edges[2].target)) == "<\"&");
}

}  // namespace graft::test
