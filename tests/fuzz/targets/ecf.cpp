#include "../target.hpp"
#include "semantics/scoop/eiffel/project.hpp"

namespace graft::fuzz {

const Target ecf_target("ecf", [](std::string_view bytes) {
    // A cluster may be anywhere, so a mutation could send the reader through the whole disk.
    std::string confined(bytes);
    for (std::size_t at = 0; at + 1 < confined.size(); ++at) {
        const std::string_view pair = std::string_view(confined).substr(at, 2);
        if (pair == ".." || pair == "&#" || (pair[0] == '$' && pair[1] != '|') || pair == "\"\\" || pair == "'/" ||
            pair == "'\\" || (pair == "\"/" && confined[at + 2] != '>')) {
            confined[at + 1] = '_';
        }
    }
    static const std::filesystem::path folder =
        as_folder("project", {{"application.e", "class APPLICATION feature a: A end"}, {"src/a.e", "class A end"}});
    eiffel::read_project(as_file("project/input.ecf", confined));
});

}  // namespace graft::fuzz
