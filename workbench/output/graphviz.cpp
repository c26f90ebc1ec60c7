#include "workbench/output/graphviz.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/subprocess.hpp"
#include "semantics/front_end/front_end.hpp"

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
    ProcessResult layout = run_program({"dot", "-Tsvg"}, dot);
    if (!layout.succeeded) {
        refuse_file(file, layout.was_started
                              ? "Graphviz could not lay out this picture: " +
                                    layout.messages.substr(0, layout.messages.find('\n'))
                              : "SVG needs Graphviz's program dot; install graphviz, or write a .dot file");
    }
    return std::move(layout.output);
}

}  // namespace graft
