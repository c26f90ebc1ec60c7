#include <fmt/core.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "semantics/declared/text/tree.hpp"

namespace graft::declared {
namespace {

std::string on_one_line(std::string_view text) {
    std::string line;
    for (const char byte : text) {
        const bool is_blank = static_cast<unsigned char>(byte) <= ' ';
        if (!is_blank || !line.ends_with(' ')) {
            line += is_blank ? ' ' : byte;
        }
    }
    return line;
}

class GraphBuilder {
public:
    GraphBuilder(const Syntax& syntax, const SyntaxTree& tree, const SourceFile* source)
        : syntax_(syntax),
          tree_(tree),
          source_(source),
          file_(source != nullptr ? std::filesystem::path(source->name()).filename().string() : "") {}

    HostGraph run() && {
        graph_.nodes.reserve(tree_.size());
        for (const Phrase& phrase : tree_) {
            graph_.add_node(syntax_.productions[phrase.production].type);
        }
        for (PhraseId id = 0; id < tree_.size(); ++id) {
            add_own_fields(id);
        }
        for (PhraseId id = 0; id < tree_.size(); ++id) {
            add_references(id);
        }
        problems_.throw_if_any();
        return std::move(graph_);
    }

private:
    /// A named type, the node whose scope holds the name, and the name.
    using Key = std::tuple<const NamedType*, PhraseId, std::string>;

    [[nodiscard]] Place place_of(const Span& span) const {
        return source_ != nullptr ? source_->place(span.line, span.column) : Place{};
    }

    /// The nearest phrase, from this one outwards, that has names of that type to itself; `no_phrase` for the program.
    PhraseId enclosing_scope(const NamedType& type, PhraseId phrase) {
        const std::string& scope = type.scope.scope;
        if (scope.empty() || phrase == no_phrase) {
            return no_phrase;
        }
        std::vector<PhraseId>& nearest = nearest_scopes_[scope];
        for (auto id = static_cast<PhraseId>(nearest.size()); id < tree_.size(); ++id) {
            const PhraseId parent = tree_[id].parent;
            nearest.push_back(syntax_.hierarchy.is_subtype(graph_.nodes[id].type, scope)
                                  ? id
                                  : (parent == no_phrase ? no_phrase : nearest[parent]));
        }
        return nearest[phrase];
    }

    /// Two nodes of the same name would both be shown by number, so the later one gets a prime.
    void give_name(NodeIndex node, PhraseId scope, std::string name) {
        if (source_ != nullptr && scope != no_phrase && given_names_.contains(graph_.nodes[scope].name)) {
            name = graph_.nodes[scope].name + "." + name;
        }
        constexpr int most_primes = 3;
        for (int primes = 0; primes < most_primes && source_ != nullptr && !given_names_.insert(name).second;
             ++primes) {
            name += "'";
        }
        graph_.nodes[static_cast<std::size_t>(node)].name = std::move(name);
    }

    void declare(PhraseId id, const Filler& filler) {
        const NamedType& type = syntax_.named_types.at(graph_.nodes[id].type);
        const PhraseId scope = enclosing_scope(type, tree_[id].parent);
        const std::string name = to_text(filler.value);
        if (const auto [entry, is_new] = declared_.try_emplace({&type, scope, name}, NodeIndex{id}); !is_new) {
            problems_.error(place_of(filler.span),
                            fmt::format("the {} '{}' is already declared, in line {}", graph_.nodes[id].type, name,
                                        tree_[static_cast<PhraseId>(entry->second)].span.line));
        }
        give_name(NodeIndex{id}, scope,
                  filler.item->field.empty() ? name : syntax_.lexicon.spelling_of(filler.item->terminal, name));
    }

    /// A phrase may have the text and place of its parent, so it is then numbered: `1 + 2 (p.sum:1:1/2)`.
    void name_after_text(PhraseId id) {
        const auto& [production, parent, span, fillers] = tree_[id];
        std::string text = excerpt(source_->text().substr(span.begin, span.end - span.begin));
        for (std::size_t at = text.find('#'); at != std::string::npos; at = text.find('#', at)) {
            text.replace(at, 1, "♯");  // The engine keeps `#` for the names that it makes up.
        }
        const std::string stem = fmt::format("{} ({}:{}:{}", text, file_, span.line, span.column);
        const bool repeats = parent != no_phrase && graph_.nodes[parent].name.starts_with(stem);
        repeats_.push_back(repeats ? repeats_[parent] + 1 : 1);
        graph_.nodes[id].name = stem + (repeats ? fmt::format("/{})", repeats_.back()) : ")");
    }

    void add_own_fields(PhraseId id) {
        const Phrase& phrase = tree_[id];
        if (source_ != nullptr) {
            name_after_text(id);
        }
        std::map<std::string_view, PhraseId> list_ends;
        for (const Filler& filler : phrase.fillers) {
            const Item& item = *filler.item;
            if (item.kind == Item::Kind::own_name) {
                declare(id, filler);
            }
            if (item.kind == Item::Kind::child) {
                const PhraseId before =
                    item.is_chained ? std::exchange(list_ends.try_emplace(item.field, id).first->second, filler.child)
                                    : id;
                graph_.add_edge(NodeIndex{before}, before == id ? item.field : std::string(successor_field),
                                NodeIndex{filler.child});
            } else if (item.kind == Item::Kind::constant && !item.constant) {
                graph_.add_flag(NodeIndex{id}, item.field);
            } else if (item.kind != Item::Kind::reference && !item.field.empty()) {
                graph_.add_attribute(NodeIndex{id}, item.field, filler.value);
            }
        }
    }

    NodeIndex create(const std::string& type_name, const NamedType& type, PhraseId scope, const std::string& name) {
        const NodeIndex node = graph_.add_node(type_name);
        give_name(node, scope, name);
        if (!type.name->field.empty()) {
            graph_.add_attribute(
                node, type.name->field,
                type.name->sort == Sort::string ? name : parse_number(name, Sort::integer).value_or(name));
        }
        if (scope != no_phrase) {
            list_in_scope(NodeIndex{scope}, node);
        }
        return declared_[{&type, scope, name}] = node;
    }

    /// A scope's field `part T*` gets each `T` that a mention creates in that scope.
    void list_in_scope(NodeIndex scope, NodeIndex node) {
        for (const EdgeType& field : syntax_.types.edges) {
            const auto* target = std::get_if<std::string>(&field.target);
            if (target != nullptr && *target == graph_.node(node).type && field.is_containment &&
                !field.outgoing.upper && syntax_.hierarchy.is_subtype(graph_.node(scope).type, field.source)) {
                graph_.add_edge(scope, field.label, node);
            }
        }
    }

    /// An inner scope hides an outer. With a qualifier, only that scope is searched.
    std::optional<NodeIndex> resolve(PhraseId user, const Filler& filler, std::optional<PhraseId> qualifier) {
        const auto& name = std::get<std::string>(filler.value);
        const auto [entry, is_new] = candidates_.try_emplace(filler.item);
        if (is_new) {
            entry->second = syntax_.named_subtypes(filler.item->type);
        }
        std::vector<NodeIndex> found;
        const std::string* implicit = nullptr;
        for (const std::string& type_name : entry->second) {
            const NamedType& type = syntax_.named_types.at(type_name);
            implicit = type.scope.is_implicit && implicit == nullptr ? &type_name : implicit;
            for (PhraseId scope = qualifier.value_or(enclosing_scope(type, user));;
                 scope = enclosing_scope(type, tree_[scope].parent)) {
                const auto known = declared_.find({&type, scope, name});
                if (known != declared_.end()) {
                    found.push_back(known->second);
                }
                if (known != declared_.end() || scope == no_phrase || qualifier || type.scope.is_implicit) {
                    break;
                }
            }
        }
        if (found.empty() && implicit != nullptr) {
            const NamedType& type = syntax_.named_types.at(*implicit);
            return create(*implicit, type, qualifier.value_or(enclosing_scope(type, user)), name);
        }
        if (found.size() != 1) {
            problems_.error(place_of(filler.span),
                            found.empty() ? fmt::format("there is no {} '{}'{}", filler.item->type, name,
                                                        suggestion(entry->second, name))
                                          : fmt::format("'{}' may mean a {} or a {}", name, graph_.node(found[0]).type,
                                                        graph_.node(found[1]).type));
            return {};
        }
        return found.front();
    }

    [[nodiscard]] std::string suggestion(const std::vector<std::string>& types, const std::string& wanted) const {
        std::vector<std::string> names;
        for (const auto& [key, node] : declared_) {
            if (std::ranges::count(types, graph_.node(node).type) != 0 && std::get<std::string>(key) != wanted) {
                names.push_back(std::get<std::string>(key));
            }
        }
        std::ranges::sort(names);
        return did_you_mean(wanted, names);
    }

    void add_references(PhraseId id) {
        std::map<std::string_view, PhraseId> targets;
        for (const bool is_qualified : {false, true}) {
            for (const Filler& filler : tree_[id].fillers) {
                const Item& item = *filler.item;
                if (item.kind != Item::Kind::reference || item.qualifier.empty() == is_qualified) {
                    continue;
                }
                const auto scope = targets.find(item.qualifier);
                if (const auto target =
                        resolve(id, filler, scope == targets.end() ? std::nullopt : std::optional(scope->second))) {
                    graph_.add_edge(NodeIndex{id}, item.field, *target);
                    targets[item.field] = static_cast<PhraseId>(*target);
                }
            }
        }
    }

    const Syntax& syntax_;
    const SyntaxTree& tree_;
    const SourceFile* source_;
    std::string file_;
    HostGraph graph_;
    Diagnostics problems_{most_text_errors};
    std::unordered_map<Key, NodeIndex, boost::hash<Key>> declared_;
    std::unordered_set<std::string> given_names_;
    std::vector<unsigned> repeats_;  ///< Per phrase: it and those around it that have its text and place.
    std::map<std::string, std::vector<PhraseId>> nearest_scopes_;
    std::map<const Item*, std::vector<std::string>> candidates_;
};

}  // namespace

std::string excerpt(std::string_view text) {
    constexpr std::size_t tail = longest_excerpt / 4;
    if (text.size() <= 2 * longest_excerpt) {
        if (std::string line = on_one_line(text); line.size() <= longest_excerpt) {
            return line;
        }
    }
    std::size_t cut = longest_excerpt - tail - 5;
    std::size_t resume = text.size() - tail;
    for (; cut != 0 && !starts_character(text[cut]); --cut) {
    }
    for (; resume != text.size() && !starts_character(text[resume]); ++resume) {
    }
    return on_one_line(std::string(text.substr(0, cut)) + " ... " + std::string(text.substr(resume)));
}

HostGraph program_graph(const Syntax& syntax, const SyntaxTree& tree, const SourceFile* source) {
    HostGraph graph;
    showing_lines(source != nullptr ? std::vector{*source} : std::vector<SourceFile>{},
                  [&] { graph = GraphBuilder(syntax, tree, source).run(); });
    return graph;
}

}  // namespace graft::declared
