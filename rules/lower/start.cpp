#include <unordered_map>

#include "rules/lower/lower.hpp"

namespace graft::lower {
namespace {

class StartBuilder {
public:
    explicit StartBuilder(Context& context) : context_(context), reporter_(context.reporter) {}

    HostGraph build(const std::vector<Term>& clauses) && {
        for (const Term& clause : clauses) {
            declare_all(clause);
        }
        for (const Term& clause : clauses) {
            reporter_.attempt([&] { add(clause); });
        }
        return std::move(graph_);
    }

private:
    using Target = decltype(HostEdge::target);

    void declare_all(const Term& term) {
        if (term.kind == Term::Kind::declaration) {
            reporter_.attempt([&] { declare(term); });
        }
        for (const Term& part : term.parts) {
            declare_all(part);
        }
    }

    void declare(const Term& declaration) {
        const text::TypeSyntax& type = *declaration.type;
        if (!declaration.text.empty() && !named_.emplace(declaration.text, &declaration).second) {
            reporter_.fail(declaration.place, in_quotes(declaration.text) + " is already declared");
        }
        if (type.kind != text::TypeSyntax::Kind::node) {
            reporter_.fail(type.place, "a start graph declares only nodes");
        }
        context_.schema.check_type(type.name, type.place);
        const TypeHierarchy& hierarchy = context_.schema.hierarchy();
        if (hierarchy.is_typed() && (type.name.empty() || hierarchy.find(type.name)->is_abstract)) {
            reporter_.fail(type.place, "a node needs a type that is not abstract");
        }
        nodes_.emplace(&declaration, graph_.add_node(type.name, declaration.text));
    }

    NodeIndex declared(const Term& declaration) {
        if (!nodes_.contains(&declaration)) {
            reporter_.abandon();
        }
        return nodes_.at(&declaration);
    }

    Target end(const Term& term) {
        if (term.kind == Term::Kind::declaration) {
            const NodeIndex index = declared(term);
            for (const Term& field : term.parts) {
                reporter_.attempt([&] { link(index, field, field.parts.empty() ? Flag{} : end(field.parts.front())); });
            }
            return index;
        }
        if (term.kind != Term::Kind::name) {
            return context_.values.constant(term);
        }
        if (const auto found = named_.find(term.text); found != named_.end()) {
            return declared(*found->second);
        }
        const auto node_names = [&] {
            std::vector<std::string> names;
            for (const auto& [name, declaration] : named_) {
                names.push_back(name);
            }
            return names;
        };
        return context_.values.named_constant(term, node_names).expression.constant;
    }

    [[nodiscard]] KnownTypes types_of(NodeIndex index) const { return {graph_.node(index).type}; }

    void link(const Target& source, const Term& label, Target target) {
        const auto* from = std::get_if<NodeIndex>(&source);
        if (from == nullptr) {
            reporter_.fail(label.place, "an edge starts at a node");
        }
        EdgeEnd far_end;
        if (const auto* to = std::get_if<NodeIndex>(&target)) {
            far_end = types_of(*to);
        } else if (const auto* value = std::get_if<Value>(&target)) {
            far_end = sort_of(*value);
        }
        context_.schema.check_edge(types_of(*from), label.text, far_end, true, label.place);
        graph_.edges.push_back({*from, label.text, std::move(target)});
    }

    void add_chain(const Term& chain) {
        Target previous = end(chain.parts.front());
        for (std::size_t index = 1; index < chain.parts.size(); index += 2) {
            const Term& shape = chain.parts[index];
            const bool is_reversed = shape.kind == Term::Kind::path && shape.path_kind == Path::Kind::inverse;
            const Term& label = is_reversed ? shape.parts.front() : shape;
            if (!label.is_plain_label() || label.label_kind != LabelKind::edge) {
                reporter_.fail(shape.place, "an edge of a start graph has one label");
            }
            Target next = end(chain.parts[index + 1]);
            link(is_reversed ? next : previous, label.parts.front(), is_reversed ? previous : next);
            previous = std::move(next);
        }
    }

    void add(const Term& clause) {
        const bool sets_field = (clause.kind == Term::Kind::assign || clause.is_operation(Operator::equal)) &&
                                clause.parts.front().kind == Term::Kind::field;
        if (sets_field) {
            const Term& field = clause.parts.front();
            link(end(field.parts.front()), field, end(clause.parts.back()));
        } else if (clause.kind == Term::Kind::field) {
            link(end(clause.parts.front()), clause, Flag{});
        } else if (clause.kind == Term::Kind::chain) {
            add_chain(clause);
        } else if (clause.kind == Term::Kind::declaration) {
            end(clause);
        } else {
            reporter_.fail(clause.place, "a start graph has only nodes, edges, flags and attributes");
        }
    }

    Context& context_;
    Reporter& reporter_;
    HostGraph graph_;
    std::unordered_map<std::string, const Term*> named_;
    std::unordered_map<const Term*, NodeIndex> nodes_;
};

}  // namespace

HostGraph lower_start(const Declaration& declaration, Context& context) {
    return StartBuilder(context).build(declaration.terms);
}

}  // namespace graft::lower
