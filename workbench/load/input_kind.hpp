#pragma once

#include "semantics/front_end/front_end.hpp"

namespace graft {

struct InputKind {
    enum class Notation : std::uint8_t { unknown, rules, groove_grammar, graph, program };

    Notation notation = Notation::unknown;
    const FrontEnd* front_end = nullptr;  ///< Of a program.

    /// Whether the input is `.aut` text, which needs no search to become a transition system.
    [[nodiscard]] bool is_transition_system() const {
        return front_end != nullptr && front_end->formats.front() == "aut";
    }
};

/// By the request's `format`, or else by the input's name, or else by the root element of an `.xml` file. Throws
/// `InputError` for an unknown format, and for an input that is missing or compressed.
InputKind kind_of_input(const ModelRequest& request);

/// A phrase for each kind of input.
std::vector<std::string> input_kinds();
/// A name for each.
std::vector<std::string> format_names();

bool is_graph_file(const std::filesystem::path& path);
bool is_groove_grammar(const std::filesystem::path& path);

}  // namespace graft
