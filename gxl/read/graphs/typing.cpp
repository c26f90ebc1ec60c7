#include "gxl/read/graphs/typing.hpp"

#include <fmt/core.h>

#include <set>

#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/problems.hpp"
#include "gxl/read/labels/regular_label.hpp"

namespace graft::groove {

namespace {

std::string describe_edge(const std::string& label, const EdgeEnd& target) {
    if (const auto* type = std::get_if<std::string>(&target)) {
        return fmt::format("edge '{}' to {}", label, *type);
    }
    if (const auto* sort = std::get_if<Sort>(&target)) {
        return fmt::format("attribute '{}' of sort {}", label, name_of(*sort));
    }
    return fmt::format("flag '{}'", label);
}

}  // namespace

const NodeType& Typing::require_type(const std::string& name) const {
    const NodeType* type = find(name);
    if (type == nullptr) {
        throw Malformed(fmt::format("unknown type '{}'{}", name, did_you_mean(name, type_names())));
    }
    return *type;
}

bool Typing::admits(const EdgeType& type, const EdgeEnd& target) const {
    const auto* declared = std::get_if<std::string>(&type.target);
    const auto* actual = std::get_if<std::string>(&target);
    return declared != nullptr && actual != nullptr ? is_subtype(*actual, *declared) : type.target == target;
}

void Typing::require_edge(const std::string& source, const std::string& label, const EdgeEnd& target,
                          bool to_create) const {
    const std::vector<const EdgeType*> candidates = fields(source, label);
    bool is_abstract = false;
    for (const EdgeType* type : candidates) {
        if (admits(*type, target)) {
            if (!to_create || !type->is_abstract) {
                return;
            }
            is_abstract = true;
        }
    }
    if (is_abstract) {
        throw Malformed(fmt::format("the {} is abstract for type {}", describe_edge(label, target), source));
    }
    throw Malformed(fmt::format("type {} has no {}{}", source, describe_edge(label, target),
                                candidates.empty() ? did_you_mean(label, field_names(source)) : ""));
}

std::optional<Sort> Typing::field_sort(const std::string& type, const std::string& field) const {
    std::set<Sort> sorts;
    for (const EdgeType* edge : fields(type, field)) {
        if (const auto* sort = std::get_if<Sort>(&edge->target)) {
            sorts.insert(*sort);
        }
    }
    return sorts.size() == 1 ? std::optional(*sorts.begin()) : std::nullopt;
}

Path Typing::exact_type_test(const std::string& type) const {
    Path test = path_of(LabelPattern::named(LabelKind::type, type));
    LabelPattern below{LabelKind::type, {}, true, {}};
    for (const std::string& subtype : subtypes(type)) {
        if (subtype != type) {
            below.names.push_back(subtype);
        }
    }
    return below.names.empty() ? test : Path{Path::Kind::sequence, {}, {test, path_of(below)}};
}

}  // namespace graft::groove
