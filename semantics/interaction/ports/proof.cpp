#include "semantics/interaction/ports/proof.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <ctime>

#include "semantics/interaction/ports/checks.hpp"

namespace graft::interaction {
namespace {

std::vector<std::string> vertex_names(const CommunicationGraph& graph, const std::vector<Index>& vertices) {
    std::vector<std::string> names;
    std::ranges::transform(vertices, std::back_inserter(names), [&](Index vertex) { return graph.vertices[vertex]; });
    return names;
}

void check_tree(const System& system, Proof& proof) {
    const CommunicationGraph graph = protocol_graph(system, proof.communication);
    const TreeDefects defects = tree_defects(graph);
    std::vector<Evidence>& failures = proof.premises[tree_like].failures;
    if (!defects.cycle.empty()) {
        failures.push_back({.subject = graph.vertices[defects.cycle.front()],
                            .reason = "It lies on this cycle:",
                            .details = vertex_names(graph, defects.cycle)});
    }
    if (!defects.islands.empty()) {
        failures.push_back({.subject = graph.vertices.front(),
                            .reason = "No path leads from it to these components, or between them:",
                            .details = vertex_names(graph, {defects.islands.begin() + 1, defects.islands.end()})});
    }
    proof.cycle = defects.cycle;
    proof.components_form_tree = tree_defects(component_graph(system, proof.communication)).empty();
}

void check_connections(const System& system, Proof& proof) {
    for (Index component = 0; component < system.components.size(); ++component) {
        for (Index port = 0; port < system.components[component].ports.size(); ++port) {
            const std::vector<PortId>& partners = proof.communication.partners[component][port];
            if (partners.size() > 1) {
                Evidence evidence{system.name(PortId{component, port}), "It is connected to each of these:"};
                std::ranges::transform(partners, std::back_inserter(evidence.details),
                                       [&](PortId partner) { return system.name(partner); });
                proof.premises[uniquely_connected].failures.push_back(std::move(evidence));
            }
        }
    }
}

double seconds_since(std::clock_t start) {
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

PhaseCost run_phase(std::size_t (*phase)(Checks&), Checks& checks) {
    const std::clock_t start = std::clock();
    const std::size_t count = phase(checks);
    return {seconds_since(start), count};
}

}  // namespace

Premise::Status Premise::status() const {
    if (!failures.empty()) {
        return Status::fails;
    }
    if (!unchecked.empty()) {
        return Status::unchecked;
    }
    return obligations.empty() ? Status::holds : Status::obliged;
}

Proof::Proof(const System& system)
    : communication(system),
      premises{{{"the protocol communication graph is a tree", "not-tree-like"},
                {"every port is connected to at most one other", "not-uniquely-connected"},
                {"every port conforms to its protocol", "not-conform"},
                {"every minimal protocol is free of tau", "not-tau-free"},
                {"no two connected ports can deadlock", "pair-deadlock"},
                {"every state has a solo action or a whole offer", "partial-offer"}}} {}

std::string_view Proof::verdict() const {
    const auto first = [&](Premise::Status status) { return std::ranges::find(premises, status, &Premise::status); };
    if (const auto* failed = first(Premise::Status::fails); failed != premises.end()) {
        return failed->verdict;
    }
    if (first(Premise::Status::unchecked) != premises.end()) {
        return "unknown";
    }
    return first(Premise::Status::obliged) != premises.end() ? "open-obligations" : "proved";
}

Proof check_ports(const System& system, const Effort& effort) {
    const std::clock_t start = std::clock();
    Proof proof(system);
    check_tree(system, proof);
    check_connections(system, proof);
    proof.graphs = {seconds_since(start), 1};

    // The checks run side by side, so each has one thread.
    Checks checks{system, proof, Behaviours({1, effort.limits})};
    const int cores = tbb::this_task_arena::max_concurrency();
    tbb::task_arena(effort.threads == 0 ? cores : std::min(cores, static_cast<int>(effort.threads))).execute([&] {
        proof.components = run_phase(check_components, checks);
        proof.pairs = run_phase(check_pairs, checks);
    });
    proof.stop = checks.stop;
    return proof;
}

System with_derived_protocols(System system, const Proof& proof) {
    for (Index component = 0; component < system.components.size(); ++component) {
        std::vector<Port>& ports = system.components[component].ports;
        for (Index port = 0; port < ports.size(); ++port) {
            if (const std::optional<Index> derived = proof.protocol_of[component][port];
                derived && !ports[port].protocol) {
                ports[port].protocol = proof.protocols[*derived];
            }
        }
    }
    return system;
}

}  // namespace graft::interaction
