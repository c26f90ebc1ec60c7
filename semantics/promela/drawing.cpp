#include <fmt/format.h>

#include "report/dot/dot.hpp"
#include "semantics/promela/automaton.hpp"
#include "semantics/promela/front_end.hpp"

namespace graft::promela {
namespace {

std::string cluster_of(const std::string& title, const Automaton& automaton, std::size_t number) {
    std::string dot = fmt::format(
        "  subgraph cluster_{0} {{\n    label={1};\n    p{0}_start [shape=point];\n    p{0}_start -> p{0}_0;\n", number,
        dot_string(title));
    std::vector<bool> is_inner(automaton.size());
    for (const Point& point : automaton) {
        for (const Move& move : point.moves) {
            is_inner[move.target] = is_inner[move.target] || move.stays_alone;
        }
    }
    for (PointId id = 0; id < automaton.size(); ++id) {
        const Point& point = automaton[id];
        const std::string label = fmt::format("{}{}line {}", fmt::join(point.labels, ", "),
                                              point.labels.empty() ? "" : "\n", point.place.line);
        dot += fmt::format("    p{}_{} [label={}{}{}];\n", number, id, dot_string(label),
                           point.is_closing_brace || point.has_label_starting("end") ? ", peripheries=2" : "",
                           is_inner[id] ? ", style=dashed" : "");
        for (const Move& move : point.moves) {
            dot += fmt::format("    p{0}_{1} -> p{0}_{2} [label={3}];\n", number, id, move.target,
                               dot_string(" " + move.statement->text + " "));
        }
    }
    return dot + "  }\n";
}

}  // namespace

std::string drawing_of(const Program& program, const std::string& name) {
    std::string dot = fmt::format("digraph {} {{\n", dot_string(name));
    std::size_t number = 0;
    for (const Automaton& automaton : automata_of(program)) {
        dot += cluster_of(program.proctypes[number].name, automaton, number);
        ++number;
    }
    for (const Proctype& claim : program.never_claims) {
        dot += cluster_of(claim.name, automaton_of(claim), number++);
    }
    return dot + "}\n";
}

}  // namespace graft::promela
