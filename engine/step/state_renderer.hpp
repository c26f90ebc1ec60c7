#pragma once

#include "engine/step/stepper.hpp"
#include "engine/trace.hpp"

namespace graft::engine {

/// Puts the working graph, its steps and its errors into the grammar's own words.
class StateRenderer {
public:
    explicit StateRenderer(Workspace& workspace) : workspace_(workspace), program_(workspace.program) {}
    /// Leaves the naming of nodes to the caller.
    StateRenderer(Workspace& workspace, std::function<std::string(NodeId)> namer)
        : workspace_(workspace), program_(workspace.program), namer_(std::move(namer)) {
        choose_start_names();
    }

    /// Names the nodes added since the last call, in order. Nodes without a name are shown by number.
    void name_new_nodes();
    /// Forgets the names of the nodes from `bound` on.
    void forget_names(NodeId bound);

    [[nodiscard]] HostGraph graph() const;
    /// `nothing` is a node without a name.
    [[nodiscard]] std::variant<NodeName, Value> node_or_value(Word word) const;
    [[nodiscard]] std::string label(const Successor& successor);
    [[nodiscard]] std::string label(ActionId action, ActionId first_rule, std::span<const Word> variables,
                                    std::span<const Word> arguments);
    /// As a label shows it between the brackets.
    [[nodiscard]] std::string argument(Word word) const;
    /// Whether a start node has a name that no other node has.
    [[nodiscard]] bool keeps_name(NodeId start_node) const { return keeps_name_[start_node]; }
    [[nodiscard]] std::string output(ActionId rule, std::span<const Word> variables);
    [[nodiscard]] Application application(ActionId rule, std::span<const Word> variables);
    [[nodiscard]] Application application(const StateError& error);
    /// The error's message if it has one that names no node.
    [[nodiscard]] std::optional<std::string> lasting_message(const StateError& error);

private:
    struct Name {
        TypeId type = 0;
        std::uint64_t ordinal = 0;  ///< Among the nodes of its type; 0 for a start node that keeps its own name.
    };

    [[nodiscard]] std::string name(NodeId node) const;
    [[nodiscard]] std::string text(Word word) const;
    void spell(Word word);
    [[nodiscard]] Value value(Word word) const;
    [[nodiscard]] std::string text(std::span<const TermId> parts, std::span<const Word> variables);
    void choose_start_names();

    Workspace& workspace_;
    const Program& program_;
    std::function<std::string(NodeId)> namer_;
    std::string spelling_;
    std::vector<Name> names_;
    std::vector<std::uint64_t> named_per_type_;
    std::vector<bool> keeps_name_;
};

}  // namespace graft::engine
