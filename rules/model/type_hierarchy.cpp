#include "rules/model/type_hierarchy.hpp"

#include <algorithm>
#include <set>

namespace graft {

TypeHierarchy::TypeHierarchy(const TypeGraph& types) {
    constexpr std::size_t most_supertypes = 1000;
    for (const NodeType& type : types.nodes) {
        types_.emplace(type.name, Entry{&type, {}, {}});
    }
    for (const NodeType& type : types.nodes) {
        std::vector<std::string>& above = types_.at(type.name).supertypes;
        if (!above.empty()) {
            continue;
        }
        above.push_back(type.name);
        std::set<std::string_view> seen{type.name};
        for (std::size_t next = 0; next < above.size(); ++next) {
            Entry& entry = types_.at(above[next]);
            entry.subtypes.push_back(type.name);
            for (const std::string& supertype : entry.type->supertypes) {
                if (types_.contains(supertype) && seen.insert(supertype).second) {
                    above.push_back(supertype);
                }
            }
            if (above.size() - 1 > most_supertypes) {
                throw InputError(type.place, "the type '" + type.name + "' has more than " +
                                                 std::to_string(most_supertypes) + " supertypes, direct or not");
            }
        }
    }
    for (const EdgeType& edge : types.edges) {
        Label& label = labels_[edge.label];
        label.all.push_back(&edge);
        label.by_source.emplace(edge.source, &edge);
    }
}

const NodeType* TypeHierarchy::find(std::string_view type) const {
    const auto entry = types_.find(type);
    return entry == types_.end() ? nullptr : entry->second.type;
}

std::vector<std::string> TypeHierarchy::type_names() const {
    std::vector<std::string> names;
    names.reserve(types_.size());
    for (const auto& [name, entry] : types_) {
        names.emplace_back(name);
    }
    return names;
}

std::span<const std::string> TypeHierarchy::supertypes(std::string_view type) const {
    const auto entry = types_.find(type);
    return entry == types_.end() ? std::span<const std::string>{} : entry->second.supertypes;
}

std::span<const std::string> TypeHierarchy::subtypes(std::string_view type) const {
    const auto entry = types_.find(type);
    return entry == types_.end() ? std::span<const std::string>{} : entry->second.subtypes;
}

bool TypeHierarchy::is_subtype(std::string_view type, std::string_view supertype) const {
    return supertype.empty() || type == supertype || std::ranges::count(supertypes(type), supertype) > 0;
}

bool TypeHierarchy::overlap(std::string_view left, std::string_view right) const {
    return is_subtype(left, right) || is_subtype(right, left) ||
           std::ranges::any_of(subtypes(left), [&](const std::string& type) { return is_subtype(type, right); });
}

std::span<const EdgeType* const> TypeHierarchy::fields(std::string_view label) const {
    const auto found = labels_.find(label);
    return found == labels_.end() ? std::span<const EdgeType* const>{} : found->second.all;
}

std::vector<const EdgeType*> TypeHierarchy::fields(std::string_view type, std::string_view label) const {
    std::vector<const EdgeType*> result;
    if (const auto found = labels_.find(label); found != labels_.end()) {
        for (const std::string& supertype : supertypes(type)) {
            for (auto [next, end] = found->second.by_source.equal_range(supertype); next != end; ++next) {
                result.push_back(next->second);
            }
        }
    }
    return result;
}

const EdgeType* TypeHierarchy::field(std::string_view type, std::string_view label) const {
    const std::vector<const EdgeType*> found = fields(type, label);
    if (found.empty()) {
        return nullptr;
    }
    const EdgeType& nearest = *found.front();
    const auto is_refined = [&](const EdgeType* other) {
        const auto* own_target = std::get_if<std::string>(&nearest.target);
        const auto* other_target = std::get_if<std::string>(&other->target);
        return nearest.target == other->target ||
               (own_target != nullptr && other_target != nullptr && nearest.source != other->source &&
                is_subtype(*own_target, *other_target));
    };
    return std::ranges::all_of(found, is_refined) ? &nearest : nullptr;
}

std::vector<std::string> TypeHierarchy::field_names(std::string_view type) const {
    std::vector<std::string> names;
    for (const auto& [name, label] : labels_) {
        if (std::ranges::any_of(label.all, [&](const EdgeType* edge) { return overlap(type, edge->source); })) {
            names.emplace_back(name);
        }
    }
    return names;
}

}  // namespace graft
