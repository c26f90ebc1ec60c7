#include <unordered_map>

#include "rules/lower/schema.hpp"

namespace graft::lower {
namespace {

class TypeLowering {
public:
    TypeLowering(Values& values, Reporter& reporter, TypeGraph& types)
        : values_(values), reporter_(reporter), types_(types) {
        for (std::size_t index = 0; index < types.nodes.size(); ++index) {
            positions_.emplace(types.nodes[index].name, index);
        }
    }

    void declare(const Declaration& type) {
        if (values_.enumeration_of({.kind = text::TypeSyntax::Kind::node, .name = type.name}) != nullptr) {
            reporter_.error(type.place, in_quotes(type.name) + " is the name of an enumeration too");
        }
        if (!positions_.emplace(type.name, types_.nodes.size()).second) {
            reporter_.error(type.place, "the type " + in_quotes(type.name) +
                                            " is already declared; write 'extend type' to add to it");
            return;
        }
        types_.nodes.push_back({type.name, {}, type.is_abstract, type.place});
    }

    void add_members(const Declaration& type) {
        NodeType& node = named(type.name, type.place);
        for (const Term& supertype : type.terms) {
            reporter_.attempt([&] { node.supertypes.push_back(named(supertype.text, supertype.place).name); });
        }
        for (const text::FieldSyntax& field : type.fields) {
            if (!reporter_.attempt([&] { types_.edges.push_back(edge_type(type.name, field)); })) {
                reporter_.excuse({&field.edge.label, 1});
            }
        }
    }

private:
    NodeType& named(const std::string& name, const Place& place) {
        if (!positions_.contains(name)) {
            reporter_.unknown(place, "unknown type " + in_quotes(name), name, [&] {
                std::vector<std::string> names{"bool", "int", "real", "string", "flag"};
                for (const NodeType& type : types_.nodes) {
                    names.push_back(type.name);
                }
                return names;
            });
        }
        return types_.nodes[positions_.at(name)];
    }

    std::int64_t bound(const Term& term) {
        const Value value = values_.constant(term);
        if (!std::holds_alternative<std::int64_t>(value)) {
            reporter_.fail(term.place, "the end of a range is an integer of at most 64 bits");
        }
        return std::get<std::int64_t>(value);
    }

    EdgeType edge_type(const std::string& source, const text::FieldSyntax& field) {
        EdgeType edge = field.edge;
        edge.source = source;
        const text::TypeSyntax target = values_.plain_type(field.target);
        if (const Declaration* enumeration = values_.enumeration_of(field.target)) {
            values_.enumeration_fields[{source, edge.label}] = enumeration;
        }
        if (target.kind == text::TypeSyntax::Kind::value) {
            edge.target = target.sort;
        } else if (target.kind == text::TypeSyntax::Kind::node && !target.name.empty() && !target.exact) {
            edge.target = named(target.name, target.place).name;
        } else if (target.kind != text::TypeSyntax::Kind::flag) {
            reporter_.fail(target.place, "a field is a flag, a value or an edge to a declared type");
        }
        if (!field.range.empty()) {
            edge.range = {bound(field.range.front()), bound(field.range.back())};
        }
        return edge;
    }

    Values& values_;
    Reporter& reporter_;
    TypeGraph& types_;
    std::unordered_map<std::string, std::size_t> positions_;
};

}  // namespace

void lower_types(const Definitions& definitions, Values& values, Reporter& reporter, TypeGraph& types) {
    TypeLowering lowering(values, reporter, types);
    for (const Declaration* type : definitions.all(Declaration::Kind::type)) {
        lowering.declare(*type);
    }
    for (const Declaration::Kind kind : {Declaration::Kind::type, Declaration::Kind::extension}) {
        for (const Declaration* type : definitions.all(kind)) {
            reporter.attempt([&] { lowering.add_members(*type); });
        }
    }
}

}  // namespace graft::lower
