#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "semantics/front_end/graph_fields.hpp"

namespace graft::scoop {

/// A state's graph, for reading by node names. Whatever is missing reads as empty, so that a graph from a changed
/// module can be described as far as it goes.
class Configuration {
public:
    /// The graph must outlive this.
    explicit Configuration(const HostGraph& graph);

    /// The names of the nodes, or the values, that `label` leads to.
    [[nodiscard]] std::vector<std::string> all(const std::string& node, std::string_view label) const;
    /// Follows the first edge of each label in turn.
    [[nodiscard]] std::string get(std::string node, std::initializer_list<std::string_view> labels) const;
    [[nodiscard]] bool has(const std::string& node, std::string_view label) const { return !all(node, label).empty(); }
    [[nodiscard]] std::string type(const std::string& node) const;
    [[nodiscard]] std::vector<std::string> of_type(std::string_view type) const;

    /// Calls a handler after the class for which it was made: `FORK#1`, `FORK#2`, ...
    void name_handler(const std::string& handler, const std::string& class_node);
    /// A node in the program's terms.
    [[nodiscard]] std::string name(const std::string& node) const;
    /// The text, with each `Handler#n` in it replaced by that handler's name.
    [[nodiscard]] std::string with_names(std::string text) const;
    /// Where a frame stands, or for a frame of the library, where the program called it.
    [[nodiscard]] std::string place(std::string frame) const;

private:
    GraphFields graph_;
    std::unordered_map<std::string, NodeIndex> nodes_;
    std::map<std::string, std::string> handler_names_;
    std::map<std::string, int> handlers_per_class_;
};

bool is_in_library(std::string_view place);

/// Whether it makes the handler `s` for an object of class `c`.
bool makes_handler(const Application& application);

/// An edge of the waits-for graph. `phrase` ends with the name of `handler`.
struct Wait {
    std::string handler;
    std::string phrase;
};

/// This knows the shipped models. Under another model it may find fewer edges than the rules do.
std::vector<Wait> waits_of(const Configuration& state, const std::string& handler);

/// What a handler with work left is waiting for, a line for each.
std::string explain_stuck(const Configuration& configuration);

/// The cycle of waiting through `handler`, as one sentence.
std::string explain_deadlock(const Configuration& configuration, const std::string& handler);

/// `message`, and then the calls that led to the handler's top frame.
std::string explain_failure(const Configuration& configuration, const std::string& handler, const std::string& message);

/// The handlers that stand at the head of a loop, a line for each.
std::string explain_divergence(const Configuration& configuration);

}  // namespace graft::scoop
