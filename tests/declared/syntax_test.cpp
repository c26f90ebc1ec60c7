#include <doctest/doctest.h>

#include "analysis/isomorphism.hpp"
#include "semantics/declared/language.hpp"
#include "semantics/declared/search/space.hpp"

namespace graft::declared {
namespace {

const std::string expressions = R"g(
    abstract type Expr
    type Number: Expr { value: int }
    type Use: Expr { variable: Variable }
    type Variable { name: string }
    abstract type Binary: Expr { left: Expr, right: Expr }
    type Add: Binary; type Times: Binary; type Power: Binary; type Less: Binary
    type Minus: Expr { operand: Expr }
    type Let: Expr { variable: Variable, body: Expr, is_lazy: flag }
    type Tuple: Expr { first: Item? }
    type Item { value: Expr, next: Item?, colour: Colour? }
    enum Colour { red, green }
    type Program { body: Expr }
    syntax {
        Program = body
        Number = value; Use = @variable; Variable = @name
        Add = left "+" right; Times = left "*" right; Power = left "^" right; Less = left "<" right
        Minus = "-" operand
        Let = "let" is_lazy:"lazy"? variable "in" body
        Tuple = "[" first* by "," "]"
        Item = colour? value
        Expr = "(" _ ")"
        local Variable in Let
        comment "--"; comment "(*" "*)"
    }
)g";
const std::string priorities = "syntax { priority Minus > right Power > left Times > left Add > Less > Let }";

Reading reading_of(const std::string& text) {
    return read_modules({SourceFile("test.graft", text)});
}

Reading example(const std::string& name) {
    return read_modules({SourceFile::read(GRAFT_SOURCE_DIR "/examples/" + name)});
}

std::string errors_of(const std::function<void()>& work) {
    std::string lines;
    try {
        work();
    } catch (const InputError& error) {
        for (const Diagnostic& found : error.diagnostics()) {
            lines += std::to_string(found.line) + ":" + std::to_string(found.column) + ": " + found.message + "\n";
        }
    }
    return lines;
}

std::string errors_in(const Language& language, const std::string& program) {
    return errors_of([&] { static_cast<void>(language.start_graph({"program", program})); });
}

std::string reprinted(const Language& language, const std::string& program) {
    return print_phrase(language.syntax, language.parse({"program", program}));
}

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

}  // namespace

TEST_CASE("priorities group operands, and the printer adds just the brackets that they need") {
    const Language language(reading_of(expressions + priorities));
    CHECK(reprinted(language, "((1 + 2) + (3 * 4))") == "1 + 2 + 3 * 4");
    CHECK(reprinted(language, "1 + (2 + 3)") == "1 + (2 + 3)");
    CHECK(reprinted(language, "(1 ^ 2) ^ (3 ^ 4)") == "(1 ^ 2) ^ 3 ^ 4");
    CHECK(reprinted(language, "(let x in x) + (* c *) 1 -- d") == "(let x in x) + 1");
    CHECK(
        errors_in(language, "1 < 2 < 3").starts_with("1:7: expected '*', '+', '^' or the end of the file, found '<'"));
}

TEST_CASE("an error in a program has its place and cause") {
    const Language language(reading_of(expressions + priorities));
    CHECK(errors_in(language, "let é in\n  [é, é 2]") == "2:9: expected '*', '+', ',', '<', ']' or '^', found '2'\n");
    CHECK(errors_in(language, "let in in 1") == "1:5: expected 'lazy' or a name, found the keyword 'in'\n");
    CHECK(errors_in(language, "1 + (* 2") == "1:5: this comment is never closed\n");
    CHECK(errors_in(language, "(let size in size) + size").starts_with("1:22: there is no Variable 'size'"));
    CHECK(has(errors_in(language, ""), "found the end of the file"));
}

TEST_CASE("an inner declaration hides an outer one") {
    const Language language(reading_of(expressions + priorities));
    const HostGraph graph = language.start_graph({"program", "let x in [x, let x in x]"});
    std::set<NodeIndex> used;
    for (const HostEdge& edge : graph.edges) {
        if (graph.node(edge.source).type == "Use") {
            used.insert(std::get<NodeIndex>(edge.target));
        }
    }
    CHECK(used.size() == 2);
}

TEST_CASE("an ambiguity shows both readings of the shortest stretch that has two") {
    const Language language(reading_of(expressions));
    const std::string message = errors_in(language, "[7, 1 + 2 + 3]");
    CHECK(message.starts_with("1:5: this text can be read in two ways"));
    CHECK(has(message, "(1 + 2) + 3    as Add (test.graft:"));
    CHECK(has(message, "1 + (2 + 3)"));
    std::string sum = "1";
    for (int term = 0; term < 2000; ++term) {
        sum += " + 1";
    }
    CHECK(has(errors_in(language, sum), "two ways"));
}

TEST_CASE("all flaws of a syntax are reported together") {
    const auto flaws = [](const std::string& text) {
        return errors_of([&] { const Language language(reading_of(text)); });
    };
    const std::string several =
        flaws("type A { b: B, n: int }\ntype B\nsyntax { A = c n*\nC = \"c\"\ntoken T = \"(\" }");
    for (const char* part :
         {"'A' has no field 'c'", "'n' holds one thing", "unknown type 'C'", "is no regular expression"}) {
        CHECK_MESSAGE(has(several, part), several);
    }
    CHECK(has(flaws("type A { a: A }\nsyntax { A = a \"!\"?; A = \"a\" }"), "nothing but itself"));
    CHECK(has(flaws("type A { b: B* }\ntype B\nsyntax { A = b*; B = \"b\"? }"), "a list of things that can be empty"));
    CHECK(has(flaws("type A { b: B }\ntype B\nsyntax { A = @b }"), "have no names"));
}

TEST_CASE("long chains to the left and to the right need neither stack nor quadratic time") {
    const Language language(reading_of(expressions + priorities));
    constexpr std::size_t operators = 10'000;
    for (const char* link : {"1 + ", "1 ^ "}) {
        std::string program;
        for (std::size_t count = 0; count < operators; ++count) {
            program += link;
        }
        CHECK(language.parse({"program", program + "1"}).size() == 2 * operators + 2);
    }
}

TEST_CASE("a printed random program reads back as the same graph, and so does its term") {
    Reading actors = example("actors/fifo.graft");
    auto unlimited = std::make_shared<ConcreteSyntax>(*actors.syntax);
    unlimited->search_hints.clear();
    actors.syntax = unlimited;
    for (const Reading& reading : {reading_of(expressions + priorities), actors, example("litmus/sc.graft")}) {
        const Language language(reading);
        const ProgramSpace space(*reading.syntax, reading.grammar.types);
        Choices choices(1);
        int checked = 0;
        for (unsigned attempt = 0; checked < 60 && attempt < 100'000; ++attempt) {
            const std::optional<SyntaxTree> tree = space.generate(4 + attempt % 16, choices);
            std::vector<HostGraph> graphs;
            if (!tree || !errors_of([&] { graphs.push_back(program_graph(space.syntax, *tree)); }).empty()) {
                continue;
            }
            const std::string text = print_program(space.syntax, *tree);
            INFO(text);
            graphs.push_back(program_graph(language.syntax, language.parse({"program", text})));
            const std::vector<std::string> keys = isomorphism_keys(graphs, {});
            REQUIRE(keys[0] == keys[1]);
            if (graphs[0].nodes[0].type != "Test") {
                REQUIRE(print_program(language.syntax, term_tree(language.syntax, graphs[1], NodeIndex{}).value()) ==
                        text);
            }
            ++checked;
        }
        CHECK(checked == 60);
    }
}

TEST_CASE("a line end stands for a separator or a terminator, but not within a phrase or before a closing bracket") {
    const std::string comma = "\nsyntax { newline \",\" }";
    const Language lists(reading_of(expressions + priorities + comma));
    CHECK(reprinted(lists, "[\n1 -- one\r\n\n2 +\n3\n* 4,\n5\n]\n") == "[1, 2 + 3 * 4, 5]");
    CHECK(has(errors_in(lists, "[1 2]"), "1:4: expected"));
    CHECK(has(errors_in(Language(reading_of(expressions + priorities)), "[1\n2]"), "2:1: expected"));
    const std::string rows = R"g(type Rows { first: Row }; type Row { n: int, next: Row? }
                                 syntax { Rows = first+; Row = n "," })g";
    CHECK(reprinted(Language(reading_of(rows + comma)), "1\n2, 3\n") == "1, 2, 3,");
    CHECK(has(errors_of([&] { const Language unused(reading_of(rows + "\nsyntax { newline \";\" }")); }),
              "no production has the text ';'"));
}

}  // namespace graft::declared
