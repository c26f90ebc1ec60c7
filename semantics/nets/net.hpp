#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/source.hpp"
#include "rules/model/host_graph.hpp"

namespace graft::nets {

// A search has fewer than 2^32 states, so within these limits no run of it takes a place to 2^63 tokens.
inline constexpr std::int64_t most_initial_tokens = 1'000'000'000'000'000'000;
inline constexpr std::int64_t heaviest_arc = 1'000'000'000;

struct Named {
    std::string id;
    std::string name;  ///< For display; empty if it is the id.

    [[nodiscard]] const std::string& shown() const { return name.empty() ? id : name; }
};

struct NetPlace : Named {
    std::int64_t tokens = 0;
    std::optional<std::int64_t> capacity;
};

/// All the arcs between one transition and one place.
struct Arc {
    std::size_t place = 0;
    std::int64_t takes = 0;
    std::int64_t gives = 0;
    std::optional<std::int64_t> inhibits_at;  ///< So many tokens or more disable the transition.
    bool resets = false;                      ///< The place is emptied before it gets what the arc gives.
};

struct NetTransition : Named {
    std::vector<Arc> arcs;
    bool is_silent = false;
    std::int64_t priority = 0;  ///< It fires only if none with a higher one is enabled.
};

/// The tokens of the marked places, by their positions in the net.
using Marking = std::map<std::size_t, std::int64_t>;

/// A marked place/transition net.
struct Net {
    std::vector<NetPlace> places;
    std::vector<NetTransition> transitions;
    std::vector<Marking> final_markings;

    [[nodiscard]] bool has_priorities() const;
    /// Whether it has more than `nets.graft` knows, and so needs `nets.extended.graft`.
    [[nodiscard]] bool is_extended() const;
};

/// In the types of the shipped modules. Places and transitions are named by their ids.
HostGraph graph_of(const Net& net);
/// The inverse, as far as the graph has that shape.
Net net_of(const HostGraph& graph);

/// Finds places or transitions by their ids, or else by a name that only one has. They must outlive it.
template <typename Node>
class Directory {
public:
    explicit Directory(const std::vector<Node>& nodes) {
        for (const Node& node : nodes) {
            if (const auto [entry, is_new] = nodes_.emplace(node.shown(), &node); !is_new) {
                entry->second = nullptr;
            }
        }
        for (const Node& node : nodes) {
            nodes_[node.id] = &node;
        }
    }

    /// Null if there is none.
    [[nodiscard]] const Node* find(std::string_view word) const {
        const auto found = nodes_.find(word);
        return found == nodes_.end() ? nullptr : found->second;
    }
    [[nodiscard]] std::vector<std::string> words() const {
        std::vector<std::string> words;
        for (const auto& [word, node] : nodes_) {
            if (node != nullptr) {
                words.emplace_back(word);
            }
        }
        return words;
    }

private:
    std::unordered_map<std::string_view, const Node*> nodes_;
};

/// Reads the place/transition net with that id, or else the only net, of a PNML file (ISO/IEC 15909-2).
/// Throws `InputError`, also for anything that could change how the net fires and is not understood.
Net read_pnml(const SourceFile& file, const std::string& id = {});

/// A whole number from `least` to `most`, in decimal.
std::optional<std::int64_t> parse_count(std::string_view text, std::int64_t least, std::int64_t most);

}  // namespace graft::nets
