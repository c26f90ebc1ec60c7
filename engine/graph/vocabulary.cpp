#include "engine/graph/vocabulary.hpp"

#include <algorithm>

#include "base/containers.hpp"

namespace graft::engine {
namespace {

template <typename HostOrTypeEdge>
LabelKind kind_of(const HostOrTypeEdge& edge) {
    return std::holds_alternative<Flag>(edge.target) ? LabelKind::flag : LabelKind::edge;
}

}  // namespace

Vocabulary::Vocabulary(const Grammar& grammar) : labels_(1) {
    add(LabelKind::type, "");
    for (const NodeType& type : grammar.types.nodes) {
        add(LabelKind::type, type.name);
    }
    for (const Rule& rule : grammar.rules) {
        add(rule);
    }
    for (const Rule& function : grammar.functions) {
        add(function);
    }
    for (const EdgeType& edge : grammar.types.edges) {
        add(kind_of(edge), edge.label);
    }
    for (const HostNode& node : grammar.start.nodes) {
        add(LabelKind::type, node.type);
    }
    for (const HostEdge& edge : grammar.start.edges) {
        add(kind_of(edge), edge.label);
    }
    if (labels_.size() >= max_labels) {
        throw InputError({}, "the grammar has more than " + std::to_string(max_labels - 2) + " different labels");
    }
    close_subtypes(grammar.types);
}

void Vocabulary::add(LabelKind kind, const std::string& name) {
    if (kind == LabelKind::type) {
        if (types_.try_emplace(name, type_names_.size()).second) {
            type_names_.push_back(name);
        }
    } else if ((kind == LabelKind::flag ? flags_ : edges_).try_emplace(name, labels_.size()).second) {
        labels_.push_back({name, kind});
    }
}

void Vocabulary::add(const LabelPattern& pattern) {
    for (const std::string& name : pattern.names) {
        add(pattern.kind, name);
    }
}

void Vocabulary::add(const Path& path) {
    add(path.label);
    for (const Path& operand : path.operands) {
        add(operand);
    }
}

void Vocabulary::add(const Rule& rule) {
    for (const Variable& variable : rule.variables) {
        add(LabelKind::type, variable.type);
    }
    for_each_level(rule.top, [&](const Level& level) {
        for (const auto* edges : {&level.edges, &level.created_edges}) {
            for (const Edge& edge : *edges) {
                add(edge.label);
            }
        }
        for (const PathEdge& edge : level.paths) {
            add(edge.path);
        }
    });
}

void Vocabulary::close_subtypes(const TypeGraph& types) {
    std::vector<std::vector<TypeId>> parents(type_count());
    for (const NodeType& declared : types.nodes) {
        for (const std::string& parent : declared.supertypes) {
            parents[type(declared.name)].push_back(type(parent));
        }
    }
    subtypes_.assign(type_count(), TypeSet(type_count()));
    subtypes_[0].set();
    for (TypeId descendant = 1; descendant < type_count(); ++descendant) {
        for (std::vector<TypeId> pending{descendant}; !pending.empty();) {
            const TypeId ancestor = pending.back();
            pending.pop_back();
            if (!subtypes_[ancestor].test_set(descendant)) {
                pending.insert(pending.end(), parents[ancestor].begin(), parents[ancestor].end());
            }
        }
    }
}

LabelId Vocabulary::label(const HostEdge& edge) const {
    return label(kind_of(edge), edge.label);
}

TypeSet Vocabulary::types_of(const Variable& variable) const {
    const TypeId declared = type(variable.type);
    return variable.exact_type ? TypeSet(type_count()).set(declared) : subtypes_[declared];
}

TypeSet Vocabulary::types_of(const LabelPattern& pattern) const {
    TypeSet named(type_count());
    for (const std::string& name : pattern.names) {
        named |= subtypes_[type(name)];
    }
    return pattern.negated ? ~named : named;
}

std::vector<Word> Vocabulary::words_of(const LabelPattern& pattern) const {
    std::vector<Word> words;
    if (pattern.kind == LabelKind::type) {
        for_each_member(types_of(pattern), [&](TypeId type) { words.push_back(type_word(type)); });
    } else if (pattern.negated) {
        for (LabelId label = identity_label + 1; label < labels_.size(); ++label) {
            if (labels_[label].kind == pattern.kind && std::ranges::count(pattern.names, labels_[label].name) == 0) {
                words.push_back(label_word(label));
            }
        }
    } else {
        for (const std::string& name : pattern.names) {
            words.push_back(label_word(label(pattern.kind, name)));
        }
        sort_distinct(words);
    }
    return words;
}

}  // namespace graft::engine
