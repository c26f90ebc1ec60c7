#include <set>
#include <tuple>

#include "rules/check/checks.hpp"

namespace graft::checks {
namespace {

void check_node_type(const NodeType& type, const TypeHierarchy& hierarchy, Errors& errors) {
    const auto complain = [&](const std::string& message) {
        errors.push_back(diagnostic_at(type.place, "the type '" + type.name + "' " + message));
    };
    if (hierarchy.find(type.name) != &type) {
        complain("is declared twice");
    }
    for (const std::string& supertype : type.supertypes) {
        if (hierarchy.find(supertype) == nullptr) {
            complain("has the unknown supertype '" + supertype + "'");
        } else if (hierarchy.is_subtype(supertype, type.name)) {
            complain("is its own supertype, through '" + supertype + "'");
        }
    }
}

void check_edge_type(const EdgeType& field, bool is_repeated, const TypeHierarchy& hierarchy, Errors& errors) {
    const auto complain = [&](const std::string& message) {
        errors.push_back(
            diagnostic_at(field.place, "the field '" + field.label + "' of '" + field.source + "' " + message));
    };
    const auto* target = std::get_if<std::string>(&field.target);
    if (hierarchy.find(field.source) == nullptr || (target != nullptr && hierarchy.find(*target) == nullptr)) {
        complain("names an unknown type");
    }
    if (is_repeated) {
        complain("is declared twice");
    }
    for (const Multiplicity& bounds : {field.outgoing, field.incoming}) {
        if (bounds.lower > bounds.upper.value_or(bounds.lower)) {
            complain("has a multiplicity whose lower bound exceeds the upper");
        }
    }
    if (field.range && field.target != decltype(field.target)(Sort::integer)) {
        complain("has a range, but is not an integer");
    } else if (field.range && field.range->lower > field.range->upper) {
        complain("has an empty range");
    }
    if (field.is_containment && target == nullptr) {
        complain("is a part, but not a node");
    }
}

}  // namespace

void check_types(const TypeGraph& types, const TypeHierarchy& hierarchy, Errors& errors) {
    for (const NodeType& type : types.nodes) {
        check_node_type(type, hierarchy, errors);
    }
    std::set<std::tuple<std::string_view, std::string_view, decltype(EdgeType::target)>> seen;
    for (const EdgeType& field : types.edges) {
        check_edge_type(field, !seen.emplace(field.source, field.label, field.target).second, hierarchy, errors);
    }
}

}  // namespace graft::checks
