#include "../target.hpp"
#include "semantics/declared/language.hpp"

namespace graft::fuzz {

/// The input has a module with a syntax as the file `language`, and a `program`. What is read is also printed.
const Target syntax_target("syntax", [](std::string_view bytes) {
    Files files = split_files(bytes);
    Reading reading = read_modules({SourceFile("language.graft", files["language"])});
    if (reading.syntax == nullptr) {
        throw InputError({}, "there is no syntax");
    }
    const declared::Language language(std::move(reading));
    const SourceFile program("program", files["program"]);
    const declared::SyntaxTree tree = language.parse(program);
    const HostGraph graph = declared::program_graph(language.syntax, tree, &program);
    if (const auto term = declared::term_tree(language.syntax, graph, NodeIndex{})) {
        declared::print_phrase(language.syntax, *term);
    }
    static_cast<void>(language.parse({"printed", declared::print_program(language.syntax, tree)}));
});

}  // namespace graft::fuzz
