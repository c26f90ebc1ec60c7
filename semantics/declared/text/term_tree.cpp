// Reads a term back from a graph that rules have rewritten, by finding for each node a production that fits its fields.

#include <algorithm>
#include <deque>

#include "semantics/declared/text/tree.hpp"

namespace graft::declared {
namespace {

/// Shared parts are printed once for each use, and a cycle for ever.
constexpr std::size_t most_phrases_in_term = 2000;

class TermReader {
public:
    TermReader(const Syntax& syntax, const HostGraph& graph)
        : syntax_(syntax), graph_(graph), edges_(graph.nodes.size()) {
        for (const HostEdge& edge : graph.edges) {
            edges_[static_cast<std::size_t>(edge.source)].push_back(&edge);
        }
    }

    std::optional<SyntaxTree> run(NodeIndex root) && {
        nodes_.push_back(root);
        tree_.emplace_back();
        for (PhraseId next = 0; next < tree_.size(); ++next) {
            if (tree_.size() > most_phrases_in_term || !read_phrase(next)) {
                return {};
            }
        }
        return std::move(tree_);
    }

private:
    using Target = decltype(HostEdge::target);

    /// A production that is being fitted to a node.
    struct Attempt {
        NodeIndex node{};
        std::map<std::string, std::deque<Target>> left;
        std::vector<std::pair<const Item*, Target>> taken;
    };

    [[nodiscard]] std::deque<Target> targets(NodeIndex node, std::string_view label) const {
        std::deque<Target> found;
        for (const HostEdge* edge : edges_[static_cast<std::size_t>(node)]) {
            if (edge->label == label) {
                found.push_back(edge->target);
            }
        }
        return found;
    }

    [[nodiscard]] std::deque<Target> values_for(const Item& item, NodeIndex node) const {
        std::deque<Target> found = targets(node, item.field);
        for (std::size_t index = 0; item.is_chained && index < found.size() && index < most_phrases_in_term; ++index) {
            std::ranges::copy(targets(std::get<NodeIndex>(found[index]), successor_field), std::back_inserter(found));
        }
        return found;
    }

    [[nodiscard]] Value name_of_node(NodeIndex node) const {
        const auto type = syntax_.named_types.find(graph_.node(node).type);
        const std::deque<Target> stored =
            type == syntax_.named_types.end() ? std::deque<Target>{} : targets(node, type->second.name->field);
        return stored.empty() ? graph_.node(node).name : to_text(std::get<Value>(stored.front()));
    }

    bool take(const Item& item, Attempt& attempt) const {
        if (item.kind == Item::Kind::own_name && item.field.empty()) {
            attempt.taken.emplace_back(&item, name_of_node(attempt.node));
            return true;
        }
        std::deque<Target>& left = attempt.left[item.field];
        const auto* node = left.empty() ? nullptr : std::get_if<NodeIndex>(&left.front());
        if (left.empty() || (item.constant && left.front() != Target(*item.constant)) ||
            (node != nullptr && !syntax_.hierarchy.is_subtype(graph_.node(*node).type, item.type))) {
            return false;
        }
        attempt.taken.emplace_back(&item, left.front());
        left.pop_front();
        return true;
    }

    /// Takes as many values as it can, and changes the attempt only if the item fits.
    bool fit(const Item& item, Attempt& attempt) const {
        if (item.fills_node()) {
            return take(item, attempt);
        }
        const auto takes_some = [&](const Item& part) {
            const std::size_t before = attempt.taken.size();
            return fit(part, attempt) && attempt.taken.size() != before;
        };
        const auto fits = [&](const Item& part) { return fit(part, attempt); };
        if (item.kind == Item::Kind::choice) {
            return std::ranges::any_of(item.parts, takes_some) || std::ranges::any_of(item.parts, fits);
        }
        if (item.kind == Item::Kind::repeat) {
            const bool has_one = fits(item.parts.front());
            while (has_one && item.may_repeat && takes_some(item.parts.front())) {
            }
            return has_one || item.may_be_absent;
        }
        const Attempt before = attempt;
        if (item.kind != Item::Kind::row && !std::ranges::all_of(item.parts, fits)) {
            attempt = before;
            return false;
        }
        return true;
    }

    /// The production that shows most of the node's fields.
    bool read_phrase(PhraseId phrase) {
        std::optional<Attempt> best;
        for (ProductionId id = 0; id < syntax_.productions.size(); ++id) {
            const Form& production = syntax_.productions[id];
            if (production.is_bracket || production.type != graph_.node(nodes_[phrase]).type) {
                continue;
            }
            Attempt attempt{nodes_[phrase]};
            for_each_item(production.body, [&](const Item& item) {
                attempt.left[item.field] =
                    item.fills_node() ? values_for(item, attempt.node) : attempt.left[item.field];
            });
            if (fit(production.body, attempt) && (!best || attempt.taken.size() > best->taken.size())) {
                best = std::move(attempt);
                tree_[phrase].production = id;
            }
        }
        if (!best) {
            return false;
        }
        for (const auto& [item, target] : best->taken) {
            Filler filler{item};
            if (item->kind == Item::Kind::child) {
                filler.child = static_cast<PhraseId>(tree_.size());
                tree_.push_back({.parent = phrase});
                nodes_.push_back(std::get<NodeIndex>(target));
            } else if (!std::holds_alternative<Flag>(target)) {
                filler.value = item->kind == Item::Kind::reference ? name_of_node(std::get<NodeIndex>(target))
                                                                   : std::get<Value>(target);
            }
            tree_[phrase].fillers.push_back(std::move(filler));
        }
        return true;
    }

    const Syntax& syntax_;
    const HostGraph& graph_;
    std::vector<std::vector<const HostEdge*>> edges_;
    SyntaxTree tree_;
    std::vector<NodeIndex> nodes_;  ///< Per phrase.
};

}  // namespace

std::optional<SyntaxTree> term_tree(const Syntax& syntax, const HostGraph& graph, NodeIndex root) {
    return TermReader(syntax, graph).run(root);
}

}  // namespace graft::declared
