#pragma once

#include <boost/dynamic_bitset.hpp>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/graph/word.hpp"
#include "rules/grammar.hpp"
#include "rules/model/traversal.hpp"

namespace graft::engine {

using TypeSet = boost::dynamic_bitset<>;

template <typename Visit>
void for_each_member(const TypeSet& types, const Visit& visit) {
    for (std::size_t type = types.find_first(); type != TypeSet::npos; type = types.find_next(type)) {
        visit(static_cast<TypeId>(type));
    }
}

/// Numbers the node types and labels that a grammar mentions.
class Vocabulary {
public:
    /// Type 0 is that of untyped nodes. Label 0 is no user's: it gives start nodes an identity if symmetry is off.
    static constexpr LabelId identity_label = 0;

    explicit Vocabulary(const Grammar& grammar);

    [[nodiscard]] std::size_t type_count() const { return type_names_.size(); }
    [[nodiscard]] std::size_t label_count() const { return labels_.size(); }
    [[nodiscard]] TypeId type(const std::string& name) const { return types_.at(name); }
    [[nodiscard]] LabelId label(LabelKind kind, const std::string& name) const {
        return (kind == LabelKind::flag ? flags_ : edges_).at(name);
    }
    [[nodiscard]] LabelId label(const HostEdge& edge) const;
    [[nodiscard]] const std::string& type_name(TypeId type) const { return type_names_[type]; }
    [[nodiscard]] const std::string& label_name(LabelId label) const { return labels_[label].name; }
    [[nodiscard]] bool is_flag(LabelId label) const { return labels_[label].kind == LabelKind::flag; }

    /// The type and its subtypes; for type 0, all types.
    [[nodiscard]] const TypeSet& subtypes(TypeId type) const { return subtypes_[type]; }
    /// The types that a node variable matches.
    [[nodiscard]] TypeSet types_of(const Variable& variable) const;
    [[nodiscard]] TypeSet types_of(const LabelPattern& pattern) const;
    /// The sorted label or type words that the pattern matches.
    [[nodiscard]] std::vector<Word> words_of(const LabelPattern& pattern) const;

private:
    struct Label {
        std::string name;
        LabelKind kind = LabelKind::edge;
    };

    void add(LabelKind kind, const std::string& name);
    void add(const LabelPattern& pattern);
    void add(const Path& path);
    void add(const Rule& rule);
    void close_subtypes(const TypeGraph& types);

    std::vector<std::string> type_names_;
    std::vector<Label> labels_;
    std::unordered_map<std::string, TypeId> types_;
    std::unordered_map<std::string, LabelId> edges_;
    std::unordered_map<std::string, LabelId> flags_;
    std::vector<TypeSet> subtypes_;
};

}  // namespace graft::engine
