#include "workbench/output/graphviz.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <system_error>

#include "semantics/front_end/front_end.hpp"
#include "workbench/output/outputs.hpp"

namespace graft {
namespace {

/// Beyond this, `dot` can take minutes, and nobody can read the result.
constexpr std::ptrdiff_t most_picture_parts = 1500;

}  // namespace

std::string to_svg(const std::string& dot, const std::filesystem::path& file) {
    if (std::ranges::count(dot, '\n') > most_picture_parts) {
        refuse_file(file, fmt::format("this graph has more than {} nodes and edges; write it as .dot, and lay that out "
                                      "with Graphviz's sfdp",
                                      most_picture_parts));
    }
    const Draft source(file);
    const Draft result(file);
    if (!(std::ofstream(source.path(), std::ios::binary) << dot << std::flush)) {
        refuse_for_errno(file);
    }
    std::array<std::string, 4> words{"dot", "-Tsvg", "-o" + result.path().string(), source.path().string()};
    const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, "dot", nullptr, nullptr, arguments.data(), environ); error != 0) {
        refuse_file(file, fmt::format("SVG needs Graphviz's program dot ({}); install graphviz, or write a .dot file",
                                      std::generic_category().message(error)));
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) {
        refuse_file(file, "Graphviz could not lay out this picture");
    }
    std::ifstream svg(result.path(), std::ios::binary);
    return {std::istreambuf_iterator<char>(svg), {}};
}

}  // namespace graft
