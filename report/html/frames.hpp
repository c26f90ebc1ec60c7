#pragma once

#include <cstdint>
#include <unordered_map>

#include "analysis/static_part.hpp"
#include "engine/simulator.hpp"
#include "report/html/parts.hpp"

namespace graft::html {

struct DescribedState {
    HostGraph graph;
    std::vector<std::string> processes;  ///< As a `ProcessDescriber` gives them.
};

/// Null unless one of the languages describes this grammar's processes.
std::unique_ptr<ProcessDescriber> describer_for(const Grammar& grammar, const std::vector<LanguagePage>& languages);

/// Takes the steps of a known run again, for the states along it.
class Replayer {
public:
    Replayer(const Machine& machine, const PageScope& scope)
        : grammar_(machine.grammar()), languages_(scope.languages), simulator_(machine, scope.limits) {}

    void restart(std::size_t initial);
    void take(std::size_t choice, bool is_single_rule = false);
    void replay(const Trace& trace);
    [[nodiscard]] DescribedState state() const;

private:
    const Grammar& grammar_;
    const std::vector<LanguagePage>& languages_;
    Simulator simulator_;
    std::unique_ptr<ProcessDescriber> describer_;
};

/// A sequence of states in little space. Each node, edge and description of a process is listed once, and a frame
/// names those that come or go. The static part stands apart.
class TraceFrames {
public:
    TraceFrames(const Machine& machine, std::size_t budget) : static_part_(machine), budget_(budget) {}

    void add(const DescribedState& state);
    [[nodiscard]] bool is_over_budget() const { return nodes_.bytes + edges_.bytes + processes_.bytes > budget_; }

    /// Takes the static part from `graph`. If that is large, only what lies nearest to the rest is kept.
    [[nodiscard]] Json finish(const HostGraph& graph) &&;

private:
    using Numbers = std::vector<std::uint32_t>;

    struct Track {
        std::unordered_map<std::string, std::uint32_t> numbers;
        Json items = Json::array();
        Numbers present;
        Json changes = Json::array();
        std::size_t bytes = 0;

        /// `make` is asked for the item if the key is new.
        template <class Make>
        std::uint32_t number(std::string key, const Make& make);
        void advance(Numbers next);
        Json finish() &&;
    };

    std::uint32_t number(const HostGraph& graph, NodeIndex node);
    std::uint32_t number(const HostGraph& graph, const HostEdge& edge);
    /// The static nodes, by their distance from those that the frames mention.
    [[nodiscard]] std::vector<NodeIndex> nearest_first(const HostGraph& graph,
                                                       const std::vector<std::vector<const HostEdge*>>& edges) const;

    StaticPart static_part_;
    std::size_t budget_;
    Track nodes_;
    Track edges_;
    Track processes_;
};

}  // namespace graft::html
