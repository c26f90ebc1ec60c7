#include "workbench/output/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/subprocess.hpp"
#include "engine/watchdog.hpp"
#include "gxl/write/write.hpp"
#include "report/dot/dot.hpp"
#include "semantics/front_end/front_end.hpp"

namespace graft {
namespace {

/// Beyond this, `dot` can take minutes, and nobody can read the result.
constexpr std::ptrdiff_t most_picture_parts = 1500;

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

}  // namespace

void require_format(const std::filesystem::path& file, const std::string& extensions) {
    const std::vector<std::string> known = split(extensions, ' ');
    const std::string extension = extension_of(file);
    if (std::find(known.begin(), known.end(), extension) == known.end()) {
        refuse_file(file, fmt::format("{}; the formats here are {}",
                                      extension.empty() ? "the name has no extension to pick a format"
                                                        : fmt::format("cannot write {} files", extension),
                                      extensions));
    }
}

void require_whole_state_space(const std::filesystem::path& file, const std::vector<std::string>& labels) {
    if (std::ranges::count(labels, open_mark) != 0) {
        refuse_file(file, fmt::format("this is only the part of a state space that a stopped search saw, so no verdict "
                                      "can rest on it; its loops {} mark the states that were not expanded",
                                      open_mark));
    }
}

std::filesystem::path instantiate(const std::filesystem::path& pattern, const std::string& filling) {
    return pattern.parent_path() /
           boost::replace_all_copy(pattern.filename().string(), "#", boost::replace_all_copy(filling, "/", "_"));
}

bool is_picture_file(const std::filesystem::path& file) {
    return extension_of(file) == ".dot" || extension_of(file) == ".svg";
}

std::string picture_text(const Outputs& outputs, const std::filesystem::path& file, const std::string& dot) {
    return extension_of(file) == ".svg" ? to_svg(dot, outputs.check(file)) : dot;
}

std::string graph_file_text(const Outputs& outputs, const std::filesystem::path& file, const HostGraph& graph) {
    const std::string name = file.stem().string();
    return is_picture_file(file) ? picture_text(outputs, file, write_dot(graph, name)) : write_gst(graph, name);
}

void write_picture(Outputs& outputs, const std::filesystem::path& file, const std::string& dot) {
    outputs.write(file, picture_text(outputs, file, dot));
}

void write_graph(Outputs& outputs, const std::filesystem::path& file, const HostGraph& graph) {
    outputs.write(file, graph_file_text(outputs, file, graph));
}

void write_lts(Outputs& outputs, const std::filesystem::path& file, const Lts& lts, const Limits& limits) {
    engine::Watchdog watchdog(limits);
    const Lts ordered = relabel(lts, {});
    const MarkLabels marks{.initial = extension_of(file) == ".aut" ? "" : "$start",
                           .silent = lts.spells_tau_as_i ? "i" : "tau"};
    StateSpaceFile space(outputs, file, file.stem().string(), marks, AutQuotes::always);
    for (StateNumber state = 0; state < ordered.states(); ++state) {
        watchdog.tick();
        space.writer().state(state, {.is_initial = state < ordered.initial.size()});
        for (const Move& move : ordered.from(state)) {
            space.writer().transition(state, ordered.labels[move.label], move.target);
        }
    }
    space.publish();
}

StateSpaceFile::StateSpaceFile(Outputs& outputs, const std::filesystem::path& file, const std::string& name,
                               const MarkLabels& labels, AutQuotes quotes)
    : stream_(outputs, file) {
    const std::string extension = extension_of(file);
    if (extension == ".aut") {
        writer_ = aut_writer(stream_.out(), labels, quotes);
    } else if (extension == ".dot") {
        writer_ = dot_writer(stream_.out(), name);
    } else {
        writer_ = gxl_writer(stream_.out(), name, labels);
    }
}

void StateSpaceFile::publish() {
    writer_->finish();
    stream_.publish();
}

}  // namespace graft
