#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/model/host_graph.hpp"

namespace graft::pi {

/// Writes the states along one run in PiET's syntax. A name keeps its spelling for as long as it lives.
class Notation {
public:
    /// With `keeps_free_names`, the graphs come from a replay, in which a free name's node is called as the name is.
    explicit Notation(bool keeps_free_names = true) : keeps_free_names_(keeps_free_names) {}

    /// Moves on to the next state.
    void look_at(const HostGraph& graph);

    /// `side` is `left` or `right`.
    [[nodiscard]] std::string process(std::string_view side) const;
    /// A thread, a side, or a name of this state or the last; by what its node is called. Empty for any other node.
    [[nodiscard]] std::string text_of_node(const std::string& node) const;
    /// A step's label, with spellings for its name nodes, and for `*` the name that the step has made.
    [[nodiscard]] std::string spelled_out(std::string_view label) const;
    /// Whether the state is a position in the middle of a round.
    [[nodiscard]] bool is_mid_round() const { return is_mid_round_; }

private:
    struct Thread {
        std::string node;
        std::string side;
        std::string term;  ///< Its number.
        std::string text;
        std::vector<std::string> spellings;
        std::map<std::size_t, std::string> names;  ///< Their nodes, by slot.
        bool is_spare = false;
    };

    void read_threads(const HostGraph& graph);
    void spell_names(const HostGraph& graph);
    [[nodiscard]] std::string text(const Thread& thread) const;

    bool keeps_free_names_;
    std::vector<Thread> threads_;
    std::set<std::string> private_;
    std::map<std::string, std::string> sides_;
    std::map<std::string, std::string> spelled_;
    std::map<std::string, std::string> spelled_before_;
    std::set<std::string> free_names_;
    /// By term and slot, what the threads call the names that their next steps bind; as of this state and the last.
    std::map<std::pair<std::string, std::size_t>, std::string> binders_;
    std::map<std::pair<std::string, std::size_t>, std::string> binders_before_;
    std::string newest_;
    bool is_mid_round_ = false;
};

/// How many states of this size a report can afford to write out.
std::size_t affordable_states(const HostGraph& graph);

}  // namespace graft::pi
