#include "workbench/load/input_kind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/xml.hpp"
#include "workbench/load/front_ends.hpp"

namespace graft {
namespace {

using Notation = InputKind::Notation;

InputKind kind_named(std::string_view format) {
    for (const FrontEnd& front_end : front_ends()) {
        if (std::ranges::count(front_end.formats, format) != 0) {
            return {Notation::program, &front_end};
        }
    }
    if (format == "gxl" || format == "gst") {
        return {Notation::graph};
    }
    return {format == "graft" ? Notation::rules : format == "gps" ? Notation::groove_grammar : Notation::unknown};
}

void refuse_if_compressed(const std::filesystem::path& file) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> signatures{
        {{"\x1f\x8b", "gzip"}, {"BZh91AY", "bzip2"}, {"\xfd\x37zXZ", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"}}};
    std::string start(8, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    for (const auto& [signature, program] : signatures) {
        if (start.starts_with(signature)) {
            refuse_file(file, fmt::format("this file is compressed with {0}; unpack it first, with {0} -d", program));
        }
    }
}

std::string root_element_of(const std::filesystem::path& file) {
    pugi::xml_document document;
    document.load_file(file.c_str(), pugi::parse_minimal);  // The reader of the format reports what is malformed.
    return std::string(xml::name_of(document.document_element()));
}

}  // namespace

InputKind kind_of_input(const ModelRequest& request) {
    const std::filesystem::path& input = request.input;
    if (!std::filesystem::exists(input)) {
        refuse_file(input, "no such file or folder");
    }
    const bool is_file = std::filesystem::is_regular_file(input);  // A pipe can be read only once.
    if (is_file) {
        refuse_if_compressed(input);
    }
    if (!request.format.empty()) {
        const InputKind kind = kind_named(request.format);
        if (kind.notation == Notation::unknown) {
            refuse_usage(
                fmt::format("--format takes one of {}; not '{}'", fmt::join(format_names(), ", "), request.format));
        }
        return kind;
    }
    if (is_groove_grammar(input) || is_graph_file(input) || extension_of(input) == ".graft") {
        return kind_named(is_groove_grammar(input) ? "gps" : extension_of(input).substr(1));
    }
    for (const FrontEnd& front_end : front_ends()) {
        if (front_end.reads && front_end.reads(input)) {
            return {Notation::program, &front_end};
        }
    }
    return is_file && extension_of(input) == ".xml" ? kind_named(root_element_of(input)) : InputKind();
}

std::vector<std::string> input_kinds() {
    std::vector<std::string> kinds{"a grammar in text (X.graft)", "a GROOVE grammar (X.gps, a folder or a zip file)",
                                   "a start graph (X.gst, X.gxl), with --semantics"};
    std::ranges::transform(front_ends(), std::back_inserter(kinds), &FrontEnd::inputs);
    kinds.emplace_back("a program in any language, with a --semantics that declares its syntax");
    return kinds;
}

std::vector<std::string> format_names() {
    std::vector<std::string> names{"graft", "gps", "gxl"};
    std::ranges::for_each(front_ends(), [&](const FrontEnd& front_end) { names.push_back(front_end.formats.front()); });
    return names;
}

bool is_graph_file(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gst" || extension == ".gxl";
}

bool is_groove_grammar(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gps" || extension == ".zip" || extension == ".jar" ||
           (std::filesystem::is_directory(path) && extension_of(std::filesystem::canonical(path)) == ".gps");
}

}  // namespace graft
