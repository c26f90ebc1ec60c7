#include "report/dot/picture.hpp"

#include <fmt/core.h>

#include <array>

#include "base/source.hpp"
#include "base/utf8.hpp"
#include "report/dot/dot.hpp"

namespace graft {
namespace {

struct Pen {
    const char* colour;
    const char* fill;
    const char* line;
    double width;
};

const Pen& pen_of(Ink ink) {
    static constexpr std::array<Pen, 5> pens{{
        {"#000000", "#f3f3f3", "solid", 1},
        {"#0000ff", "#c8f0ff", "dashed", 1},
        {"#00a000", "#eaf9ea", "solid", 2.2},
        {"#ff0000", "#fff0f0", "dashed", 2.2},
        {"#a52a2a", "#ffffff", "dotted", 1.2},
    }};
    return pens.at(static_cast<std::size_t>(ink));
}

/// The text with each character spelt by `spell`. Graphviz reads no token of more than 16 KB and lays out no label that
/// is wider than 65,535 points, so `line_break` comes after each `longest_line` characters.
template <class Spell>
std::string spelt_in_lines(std::string_view text, std::string_view line_break, const Spell& spell) {
    constexpr std::size_t longest_line = 1000;
    std::string spelling;
    std::size_t characters = 0;
    for (const char byte : as_xml_characters(text)) {  // Graphviz copies the text into SVG.
        if (starts_character(byte) && characters++ == longest_line) {
            spelling += line_break;
            characters = 1;
        }
        spelling += spell(byte);
    }
    return spelling;
}

std::string plain_spelling(char byte) {
    return byte == '\\' ? "\\\\" : std::string(1, static_cast<unsigned char>(byte) < ' ' ? ' ' : byte);
}

/// Text within one of Graphviz's HTML-like labels.
std::string label_markup(std::string_view text) {
    return spelt_in_lines(text, "<br/>", [](char byte) {
        const bool is_markup = std::string_view("<>&\"]").find(byte) != std::string_view::npos;
        return is_markup ? fmt::format("&#{};", static_cast<int>(byte)) : plain_spelling(byte);
    });
}

/// Graphviz refuses an element that is empty.
std::string within_tag(const char* tag, const std::string& markup, bool is_wanted = true) {
    return markup.empty() || !is_wanted ? markup : fmt::format("<{0}>{1}</{0}>", tag, markup);
}

std::string box_markup(const Picture::Box& box) {
    const bool has_both = !box.name.empty() && !box.type.empty();
    const std::string title = within_tag("b", label_markup(box.name + (has_both ? " : " : "") + box.type));
    std::string rows;
    if (!title.empty() || box.rows.empty()) {
        rows = fmt::format("<tr><td>{}</td></tr>", within_tag("i", title, box.is_abstract));
    }
    for (const Picture::Row& row : box.rows) {
        rows += fmt::format(R"(<tr><td align="left"><font color="{}">{}</font></td></tr>)", pen_of(row.ink).colour,
                            within_tag("i", label_markup(row.text.empty() ? " " : row.text), row.is_italic));
    }
    return fmt::format(R"(<<table border="0" cellspacing="0" cellpadding="1">{}</table>>)", rows);
}

}  // namespace

std::string dot_string(std::string_view text) {
    const auto spell = [](char byte) -> std::string {
        // Graphviz reads entities even in plain strings.
        return byte == '"' ? "\\\"" : byte == '&' ? "&amp;" : byte == '\n' ? "\\n" : plain_spelling(byte);
    };
    return '"' + spelt_in_lines(text, R"(\n" + ")", spell) + '"';
}

Picture::Picture(std::string_view name, std::string_view caption)
    : text_(fmt::format(
          "digraph {} {{\n"
          "  graph [fontname=Helvetica, fontsize=12, nodesep=0.4, ranksep=0.35, labelloc=t, label={}];\n"
          "  node [fontname=Helvetica, fontsize=11, shape=box, width=0.3, height=0.3, margin=\"0.08,0.04\"];\n"
          "  edge [fontname=Helvetica, fontsize=10, arrowhead=vee, arrowsize=0.7];\n",
          dot_string(name), dot_string(caption))) {}

void Picture::box(std::size_t number, const Box& box) {
    const Pen& pen = pen_of(box.ink);
    const std::string frame =
        box.has_frame
            ? fmt::format(R"(style="rounded,filled,{0}", color="{1}", fontcolor="{1}", fillcolor="{2}", penwidth={3})",
                          box.is_abstract ? "dashed" : pen.line, pen.colour, pen.fill, pen.width)
            : "shape=plain";
    text_ += fmt::format("  n{} [label={}, {}];\n", number, box_markup(box), frame);
}

void Picture::arrow(std::size_t source, std::size_t target, std::string_view label, Ink ink,
                    std::string_view attributes) {
    const Pen& pen = pen_of(ink);
    const std::string stroke = ink == Ink::plain
                                   ? ""
                                   : fmt::format(R"(, color="{0}", fontcolor="{0}", style={1}, penwidth={2})",
                                                 pen.colour, pen.line, pen.width);
    // Graphviz sets a label right against its line.
    text_ += fmt::format("  n{} -> n{} [label={}{}{}];\n", source, target, dot_string(fmt::format(" {} ", label)),
                         stroke, attributes);
}

void Picture::open_group(std::string_view label, Ink ink) {
    text_ += fmt::format(
        "  subgraph cluster_{0} {{\n"
        "  graph [label={1}, labeljust=l, style=\"rounded,dotted\", penwidth=1.4, color=\"{2}\", fontcolor=\"{2}\"];\n",
        ++groups_, dot_string(label), pen_of(ink).colour);
}

}  // namespace graft
