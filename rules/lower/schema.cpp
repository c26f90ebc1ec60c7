#include "rules/lower/schema.hpp"

#include <algorithm>

#include "rules/operators.hpp"

namespace graft::lower {
namespace {

std::string node_description(const KnownTypes& types) {
    return types.empty() ? "a node without a type" : in_quotes(types.back());
}

std::string field_description(const EdgeType& field) {
    if (const auto* type = std::get_if<std::string>(&field.target)) {
        return "an edge to " + in_quotes(*type);
    }
    const auto* sort = std::get_if<Sort>(&field.target);
    return sort != nullptr ? "an attribute of sort " + std::string(name_of(*sort)) : "a flag";
}

std::string end_description(const EdgeEnd& end) {
    if (const auto* types = std::get_if<KnownTypes>(&end)) {
        return types->empty() ? "an edge" : "an edge to " + in_quotes(types->back());
    }
    const auto* sort = std::get_if<Sort>(&end);
    return sort != nullptr ? "of sort " + std::string(name_of(*sort)) : "a flag";
}

}  // namespace

Schema::Schema(const TypeGraph& types, const Definitions& definitions, Reporter& reporter)
    : hierarchy_(types), reporter_(reporter) {
    for (const Declaration* attribute : definitions.all(Declaration::Kind::attribute)) {
        const text::TypeSyntax& type = attribute->fields.front().target;
        const EdgeType declared{.label = attribute->name, .target = type.sort};
        if (hierarchy_.is_typed()) {
            reporter.error(attribute->place, "in a grammar with types, an attribute is declared in its type");
        } else if (type.kind != text::TypeSyntax::Kind::value) {
            reporter.error(type.place, "expected bool, int, real or string");
        } else if (attributes_.emplace(attribute->name, declared).first->second.target != declared.target) {
            reporter.error(attribute->place, in_quotes(attribute->name) + " is already declared with another sort");
        }
    }
}

void Schema::check_type(const std::string& name, const Place& place) {
    if (hierarchy_.is_typed() && !name.empty() && hierarchy_.find(name) == nullptr) {
        reporter_.unknown(place, "unknown type " + in_quotes(name), name, [&] { return hierarchy_.type_names(); });
    }
}

void Schema::check_label(LabelKind kind, const std::string& name, const Place& place) {
    if (kind == LabelKind::type) {
        return check_type(name, place);
    }
    const auto has_kind = [&](const EdgeType* field) {
        return std::holds_alternative<Flag>(field->target) == (kind == LabelKind::flag);
    };
    if (hierarchy_.is_typed() && std::ranges::none_of(hierarchy_.fields(name), has_kind)) {
        const std::string what = kind == LabelKind::flag ? "no type has a flag " : "no type has an edge or attribute ";
        reporter_.unknown(place, what + in_quotes(name), name, [&] { return hierarchy_.field_names(""); });
    }
}

bool Schema::fits(const KnownTypes& known, const std::string& type, bool certainly) const {
    if (certainly && !known.empty()) {
        return std::ranges::any_of(known, [&](const std::string& own) { return hierarchy_.is_subtype(own, type); });
    }
    return std::ranges::all_of(known, [&](const std::string& own) { return hierarchy_.overlap(own, type); });
}

void Schema::check_edge(const KnownTypes& source, const std::string& label, const EdgeEnd& target, bool is_created,
                        const Place& place) {
    if (!hierarchy_.is_typed()) {
        return;
    }
    const auto reaches_target = [&](const EdgeType* field) {
        if (field->target.index() != target.index()) {
            return false;
        }
        const auto* type = std::get_if<std::string>(&field->target);
        const auto* sort = std::get_if<Sort>(&field->target);
        return type != nullptr ? fits(std::get<KnownTypes>(target), *type, is_created)
                               : sort == nullptr || *sort == std::get<Sort>(target);
    };
    if (const EdgeType* own = find_field(source, label); own != nullptr && reaches_target(own)) {
        return;
    }
    const EdgeType* candidate = nullptr;
    for (const EdgeType* field : hierarchy_.fields(label)) {
        if (fits(source, field->source, is_created)) {
            if (reaches_target(field)) {
                return;
            }
            candidate = field;
        }
    }
    if (candidate == nullptr) {
        no_field(source, label, place);
    }
    reporter_.fail(place, in_quotes(label) + " of " + in_quotes(candidate->source) + " is " +
                              field_description(*candidate) + ", not " + end_description(target));
}

const EdgeType* Schema::find_field(const KnownTypes& source, const std::string& label) const {
    if (!hierarchy_.is_typed()) {
        const auto attribute = attributes_.find(label);
        return attribute == attributes_.end() ? &untyped_flag_ : &attribute->second;
    }
    for (std::size_t index = source.size(); index-- > 0;) {
        if (const EdgeType* found = hierarchy_.field(source[index], label)) {
            return found;
        }
    }
    return nullptr;
}

const EdgeType& Schema::field(const KnownTypes& source, const std::string& label, const Place& place) {
    if (const EdgeType* found = find_field(source, label)) {
        return *found;
    }
    if (std::ranges::any_of(source, [&](const std::string& type) { return !hierarchy_.fields(type, label).empty(); })) {
        reporter_.fail(place, node_description(source) + " has several fields " + in_quotes(label) +
                                  "; write an arrow, whose target tells which is meant");
    }
    no_field(source, label, place);
}

void Schema::no_field(const KnownTypes& source, const std::string& label, const Place& place) {
    const std::string message = node_description(source) + " has no field " + in_quotes(label);
    for (const EdgeType* field : hierarchy_.fields(label)) {
        if (fits(source, field->source, false)) {
            reporter_.fail(place, message + "; declare the node as " + in_quotes(field->source) + ", which has one");
        }
    }
    reporter_.unknown(place, message, label,
                      [&] { return hierarchy_.field_names(source.empty() ? "" : source.back()); });
}

}  // namespace graft::lower
