#include "semantics/aut/front_end.hpp"

#include "semantics/aut/reader.hpp"

namespace graft::aut {
namespace {

const ModuleLibrary& library() {
    static const ModuleLibrary modules(embedded, {{"aut", "a token that walks along a transition system"}});
    return modules;
}

HostGraph graph_of(const Lts& lts) {
    HostGraph graph;
    for (StateNumber state = 0; state < lts.states(); ++state) {
        graph.add_node("State");
    }
    for (StateNumber state = 0; state < lts.states(); ++state) {
        for (const Move& move : lts.from(state)) {
            const NodeIndex step = graph.add_node("Step");
            graph.add_edge(NodeIndex{state}, "leaves", step);
            graph.add_attribute(step, "label", lts.labels[move.label]);
            graph.add_edge(step, "target", NodeIndex{move.target});
        }
    }
    graph.add_edge(graph.add_node("Token"), "at", NodeIndex{lts.initial.front()});
    return graph;
}

LoadedModel load(const ModelRequest& request) {
    if (request.start_graph || !request.semantics.empty() || !request.start.empty() || !request.assignments.empty()) {
        refuse_file(request.input, "a transition system takes no --semantics, --start or --set");
    }
    std::vector roots{library().source("aut")};
    library().add_sources(request.with, roots);
    Grammar grammar = library().read(roots).grammar;
    grammar.name = request.input.stem().string();
    const Lts lts = read_aut(request.input);
    grammar.start = graph_of(lts);
    LoadedModel model{std::move(grammar)};
    model.vocabulary.atoms_are = "label";
    for (const std::string& label : lts.labels) {
        model.vocabulary.action_names.push_back(label);
        model.vocabulary.action_names.push_back(label.substr(0, label.find('(')));
    }
    return model;
}

}  // namespace

FrontEnd front_end() {
    return {.formats = {"aut"},
            .inputs = "a labelled transition system (X.aut)",
            .reads = has_extension({".aut"}),
            .load = load,
            .modules = library().modules()};
}

}  // namespace graft::aut
