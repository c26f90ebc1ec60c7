// Strongly connected components, by Tarjan's algorithm on a stack of its own, so that a long path cannot overflow the
// call stack. It takes four bytes a node beside the stacks.

#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace graft {

/// Finds the strongly connected components of a graph whose nodes are numbered from 0, or of a part of that graph.
class ComponentFinder {
public:
    using Node = std::uint32_t;
    /// Where the enumeration of one node's edges stands. It starts at zero, and only the caller reads it.
    struct EdgePosition {
        std::uint32_t group = 0;
        std::uint32_t edge = 0;
    };

    explicit ComponentFinder(std::size_t nodes) : index_(nodes, outside) {}

    /// `next(node, position)` returns the target of the node's next edge, or nothing after the last.
    /// `visit(nodes, has_cycle)` sees each component after all those that it leads to.
    void split_all(const auto& next, const auto& visit) {
        std::ranges::fill(index_, unvisited);
        for (Node root = 0; root < index_.size(); ++root) {
            search_from(root, next, visit);
        }
    }

    /// The same within a region: edges that leave it are ignored.
    void split(std::span<const Node> region, const auto& next, const auto& visit) {
        for (const Node node : region) {
            index_[node] = unvisited;
        }
        for (const Node root : region) {
            search_from(root, next, visit);
        }
    }

    /// During a call of `visit`: whether the node belongs to that component.
    [[nodiscard]] bool is_in_component(Node node) const { return index_[node] >= first_ && index_[node] < unvisited; }

private:
    // An index is one of these, or the node's position on the stack.
    static constexpr std::uint32_t outside = ~0U;
    static constexpr std::uint32_t unvisited = outside - 1;

    struct Frame {
        Node node = 0;
        std::uint32_t lowest = outside;  ///< The least index that the node is known to reach by one edge or more.
        EdgePosition position;
    };

    void enter(Node node) {
        index_[node] = static_cast<std::uint32_t>(stack_.size());
        stack_.push_back(node);
        frames_.push_back({node});
    }

    void search_from(Node root, const auto& next, const auto& visit) {
        if (index_[root] == unvisited) {
            enter(root);
        }
        while (!frames_.empty()) {
            Frame& frame = frames_.back();
            std::optional<Node> target;
            while ((target = next(frame.node, frame.position)) && index_[*target] != unvisited) {
                frame.lowest = std::min(frame.lowest, index_[*target]);
            }
            target ? enter(*target) : leave(visit);
        }
    }

    void leave(const auto& visit) {
        const Frame frame = frames_.back();
        frames_.pop_back();
        if (frame.lowest < index_[frame.node]) {
            assert(!frames_.empty());
            frames_.back().lowest = std::min(frames_.back().lowest, frame.lowest);
            return;
        }
        first_ = index_[frame.node];
        const std::span<const Node> component = std::span(stack_).subspan(first_);
        visit(component, frame.lowest == first_);
        for (const Node node : component) {
            index_[node] = outside;
        }
        stack_.resize(first_);
    }

    std::vector<std::uint32_t> index_;
    std::vector<Node> stack_;
    std::vector<Frame> frames_;
    std::uint32_t first_ = 0;  ///< The index of the first node of the component that is being visited.
};

}  // namespace graft
