#pragma once

#include <map>

#include "engine/machine.hpp"
#include "engine/trace.hpp"

namespace graft::debug {

using Image = std::variant<NodeName, Value>;
/// What some of a rule's variables stand for. A label is given as a string.
using Match = std::map<VariableId, Image>;

/// `kant`, `3`, `"text"`
std::string to_string(const Image& image);

/// For a pattern that is matched once, on one graph: any would cost more to prepare than it saves.
Optimisations no_optimisations();

/// Asks the engine whether patterns match one graph. Each question is a grammar of one rule, so the answers are those
/// of the matcher that explores.
class Probe {
public:
    Probe(const Grammar& grammar, HostGraph graph, const Limits& limits);

    /// One match that agrees with `fixed`, where the pattern's variables are those of `rule`. It need not declare
    /// them. If it deletes nodes, they must leave no edge dangling.
    [[nodiscard]] std::optional<Match> find(const Rule& rule, Level pattern, const Match& fixed, bool injective) const;

    [[nodiscard]] const HostGraph& graph() const { return graph_; }
    [[nodiscard]] std::optional<NodeIndex> node_named(const std::string& name) const;

private:
    HostGraph graph_;
    std::map<std::string, NodeIndex> nodes_;
    Grammar blank_;
    Limits limits_;
};

}  // namespace graft::debug
