// Dead-store elimination for the library's own bookkeeping.
//
// A list keeps its cursor right when it grows, although most programs set the cursor before each use, or never use it.
// The cursor's value then only tells equal states apart. An *update* is a private routine of the library that does
// nothing but compute one attribute. It is skipped if no other read of that attribute can see what it wrote.

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "semantics/scoop/model/adaptations.hpp"

namespace graft::scoop {
namespace {

using Nodes = std::vector<NodeIndex>;

class ProgramText {
public:
    explicit ProgramText(const HostGraph& graph) : graph_(graph), edges_(graph.nodes.size()) {
        for (const HostEdge& edge : graph.edges) {
            edges_[static_cast<std::size_t>(edge.source)].push_back(&edge);
        }
    }

    [[nodiscard]] const std::string& type(NodeIndex node) const { return graph_.node(node).type; }
    [[nodiscard]] Nodes of_type(std::string_view wanted) const {
        Nodes found;
        for (std::size_t index = 0; index < graph_.nodes.size(); ++index) {
            if (graph_.nodes[index].type == wanted) {
                found.push_back(static_cast<NodeIndex>(index));
            }
        }
        return found;
    }
    [[nodiscard]] Nodes all(NodeIndex node, std::initializer_list<std::string_view> labels) const {
        Nodes found;
        for (const HostEdge* edge : edges_[static_cast<std::size_t>(node)]) {
            if (std::holds_alternative<NodeIndex>(edge->target) && std::ranges::count(labels, edge->label) != 0) {
                found.push_back(std::get<NodeIndex>(edge->target));
            }
        }
        return found;
    }
    [[nodiscard]] std::optional<NodeIndex> one(NodeIndex node, std::string_view label) const {
        const Nodes found = all(node, {label});
        return found.empty() ? std::nullopt : std::optional(found.front());
    }
    [[nodiscard]] std::string text(NodeIndex node, std::string_view label) const {
        const std::vector<const HostEdge*>& edges = edges_[static_cast<std::size_t>(node)];
        const auto found = std::ranges::find(edges, label, &HostEdge::label);
        return found == edges.end() ? "" : to_text(std::get<Value>((*found)->target));
    }
    [[nodiscard]] Nodes successors(NodeIndex instruction) const {
        return all(instruction, {"next", "otherwise", "rescue"});
    }
    [[nodiscard]] Nodes instructions_of(NodeIndex routine) const {
        Nodes found = all(routine, {"entry"});
        std::set<NodeIndex> seen(found.begin(), found.end());
        for (std::size_t next = 0; next != found.size();) {
            std::ranges::copy_if(successors(found[next++]), std::back_inserter(found),
                                 [&](NodeIndex node) { return seen.insert(node).second; });
        }
        return found;
    }
    /// The attribute that the routine computes, if it has no other effect.
    [[nodiscard]] std::optional<NodeIndex> computed_attribute(NodeIndex routine) const {
        static const std::set<std::string_view> harmless{"Begin",      "End",     "Return", "Constant",
                                                         "Load",       "Store",   "Read",   "IfLess",
                                                         "Arithmetic", "IfEqual", "IfTrue", "Write"};
        std::set<NodeIndex> written;
        for (const NodeIndex instruction : instructions_of(routine)) {
            if (!harmless.contains(type(instruction))) {
                return {};
            }
            if (type(instruction) == "Write") {
                written.insert(one(instruction, "attribute").value());
            }
        }
        return written.size() == 1 && !one(routine, "result") ? std::optional(*written.begin()) : std::nullopt;
    }

private:
    const HostGraph& graph_;
    std::vector<std::vector<const HostEdge*>> edges_;
};

/// Finds out whether a read of one attribute can see what its updates write.
class UpdateLiveness {
public:
    UpdateLiveness(const ProgramText& program, NodeIndex attribute, const Nodes& updates)
        : program_(program),
          attribute_(attribute),
          class_(program.one(updates.front(), "class")),
          updates_(updates.begin(), updates.end()) {}

    bool is_live() {
        for (const NodeIndex routine : program_.of_type("Routine")) {
            const Nodes instructions = program_.instructions_of(routine);
            for (const NodeIndex call : instructions) {
                const std::optional<NodeIndex> callee = callee_of(call);
                if (callee && program_.text(call, "mode") != "unqualified" && reads_on_entry(*callee) &&
                    !follows_setter(call, instructions)) {
                    return true;
                }
            }
        }
        return is_seen_;
    }

private:
    /// Where the value comes from, at some point of a routine.
    enum class Source : std::uint8_t { caller, assignment, unknown };

    /// The version for the attribute's class.
    [[nodiscard]] std::optional<NodeIndex> callee_of(NodeIndex instruction) const {
        for (const NodeIndex feature : program_.all(instruction, {"feature"})) {
            for (const NodeIndex version : program_.all(feature, {"version"})) {
                if (program_.one(version, "class") == class_) {
                    return version;
                }
            }
        }
        return {};
    }
    [[nodiscard]] bool is_access(NodeIndex instruction, std::string_view type) const {
        return program_.type(instruction) == type && program_.one(instruction, "attribute") == attribute_;
    }
    /// It always assigns the attribute, from other values, and does nothing else.
    [[nodiscard]] bool is_setter(NodeIndex routine) const {
        return !updates_.contains(routine) && program_.computed_attribute(routine) == attribute_ &&
               std::ranges::none_of(program_.instructions_of(routine), [&](NodeIndex instruction) {
                   return is_access(instruction, "Read") || program_.successors(instruction).size() > 1;
               });
    }

    /// As in `x.start; x.remove`. The target is an attribute, so it is not separate, and the calls run in that order.
    [[nodiscard]] bool follows_setter(NodeIndex call, const Nodes& instructions) const {
        const auto before = [&](std::optional<NodeIndex> instruction) {
            Nodes found;
            std::ranges::copy_if(instructions, std::back_inserter(found), [&](NodeIndex other) {
                return std::ranges::count(program_.successors(other), instruction) != 0;
            });
            return found.size() == 1 && instruction != instructions.front() ? std::optional(found.front())
                                                                            : std::nullopt;
        };
        const auto target_of = [&](std::optional<NodeIndex> instruction) {
            const std::optional<NodeIndex> read = before(instruction);
            return read && program_.type(*read) == "Read" &&
                           program_.one(*read, "result") == program_.one(*instruction, "target")
                       ? program_.one(*read, "attribute")
                       : std::nullopt;
        };
        const std::optional<NodeIndex> earlier = before(before(call));
        const std::optional<NodeIndex> setter = earlier ? callee_of(*earlier) : std::nullopt;
        return setter && is_setter(*setter) && target_of(call) && target_of(call) == target_of(earlier);
    }

    /// Whether the routine can read the value that the attribute has when it is called. It sets `is_seen_` if it can
    /// read the value after another call, which may have run an update.
    bool reads_on_entry(NodeIndex routine) {
        const auto [known, is_new] = reads_on_entry_.try_emplace(routine, !updates_.contains(routine));
        if (!is_new || updates_.contains(routine)) {
            return known->second;  // A recursive call is taken to read it.
        }
        bool reads = false;
        std::vector<std::pair<NodeIndex, Source>> open{{program_.one(routine, "entry").value(), Source::caller}};
        std::set<std::pair<NodeIndex, Source>> seen;
        while (!open.empty()) {
            auto [instruction, source] = open.back();
            open.pop_back();
            if (!seen.emplace(instruction, source).second) {
                continue;
            }
            const std::optional<NodeIndex> callee = callee_of(instruction);
            const bool is_on_current = callee && program_.text(instruction, "mode") == "unqualified";
            if (is_access(instruction, "Read") || (is_on_current && reads_on_entry(*callee))) {
                reads |= source == Source::caller;
                is_seen_ |= source == Source::unknown;
            }
            if (is_access(instruction, "Write") || (is_on_current && is_setter(*callee))) {
                source = Source::assignment;
            } else if (program_.type(instruction) == "Call" || program_.type(instruction) == "Copy") {
                source = Source::unknown;
            }
            for (const NodeIndex next : program_.successors(instruction)) {
                open.emplace_back(next, next == program_.one(instruction, "rescue") ? Source::unknown : source);
            }
        }
        return known->second = reads;
    }

    const ProgramText& program_;
    NodeIndex attribute_;
    std::optional<NodeIndex> class_;
    std::set<NodeIndex> updates_;
    std::map<NodeIndex, bool> reads_on_entry_;
    bool is_seen_ = false;
};

}  // namespace

void skip_dead_updates(HostGraph& start) {
    const ProgramText program(start);
    if (!program.of_type("Differences").empty()) {  // It reads all attributes.
        return;
    }
    std::map<NodeIndex, Nodes> updates;
    for (const NodeIndex routine : program.of_type("Routine")) {
        if (const auto attribute =
                program.text(routine, "name").starts_with('_') ? program.computed_attribute(routine) : std::nullopt) {
            updates[*attribute].push_back(routine);
        }
    }
    std::map<NodeIndex, NodeIndex> new_entries;
    for (const auto& [attribute, routines] : updates) {
        for (const NodeIndex routine : UpdateLiveness(program, attribute, routines).is_live() ? Nodes() : routines) {
            const Nodes instructions = program.instructions_of(routine);
            const auto end = std::ranges::find(instructions, "Return", [&](NodeIndex at) { return program.type(at); });
            if (end != instructions.end()) {
                new_entries[routine] = *end;
            }
        }
    }
    for (HostEdge& edge : start.edges) {
        if (const auto entry = new_entries.find(edge.source); entry != new_entries.end() && edge.label == "entry") {
            edge.target = entry->second;
        }
    }
}

}  // namespace graft::scoop
