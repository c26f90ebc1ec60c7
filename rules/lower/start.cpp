#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "rules/lower/lower.hpp"

namespace graft::lower {
namespace {

class StartBuilder {
public:
    explicit StartBuilder(Context& context) : context_(context), reporter_(context.reporter) {}

    HostGraph build(const std::vector<Term>& clauses) && {
        for_each_clause(clauses, [&](const Term& clause) { declare_all(clause); });
        for_each_clause(clauses, [&](const Term& clause) { reporter_.attempt([&] { add(clause); }); });
        return std::move(graph_);
    }

private:
    using Target = decltype(HostEdge::target);
    /// A declaration, and the visit of the clause that it stands in.
    using Occurrence = std::pair<const Term*, std::size_t>;

    std::int64_t integer(const Term& term) {
        const Value value = context_.values.constant(term, counters_);
        if (!std::holds_alternative<std::int64_t>(value)) {
            reporter_.fail(term.place, "expected an integer of at most 64 bits");
        }
        return std::get<std::int64_t>(value);
    }

    /// Unrolls the repetitions. Each visit has a number of its own, the same in both passes.
    void for_each_clause(std::span<const Term> clauses, const std::function<void(const Term&)>& visit) {
        constexpr std::size_t most_clauses = 5'000'000;
        visits_ = counters_.empty() ? 0 : visits_;
        for (const Term& clause : clauses) {
            ++visits_;
            if (clause.kind != Term::Kind::repetition) {
                visit(clause);
                continue;
            }
            reporter_.attempt([&] {
                const std::int64_t last = integer(clause.parts[1]);
                const std::int64_t first = integer(clause.parts[0]);
                if (counters_.contains(clause.text)) {
                    reporter_.fail(clause.place, in_quotes(clause.text) + " is already declared");
                }
                for (std::int64_t counter = first; counter <= last; ++counter) {
                    if (++visits_ > most_clauses || counter == INT64_MAX) {
                        throw InputError(clause.place, "this start graph repeats more than " +
                                                           std::to_string(most_clauses) + " clauses");
                    }
                    counters_[clause.text] = counter;
                    for_each_clause(std::span(clause.parts).subspan(2), visit);
                }
                counters_.erase(clause.text);
            });
        }
    }

    /// `fork[2]`
    std::string name_of_node(const Term& term) {
        std::string indices;
        for (const Term& index : term.indices) {
            indices += (indices.empty() ? "[" : ",") + to_text(context_.values.constant(index, counters_));
        }
        return term.text + indices + (indices.empty() ? "" : "]");
    }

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
        const std::string name = name_of_node(declaration);
        if (!name.empty() && !named_.emplace(name, Occurrence{&declaration, visits_}).second) {
            reporter_.fail(declaration.place, in_quotes(name) + " is already declared" +
                                                  (counters_.empty() ? "" : "; give it an index, as in 'x[i]'"));
        }
        if (type.kind != text::TypeSyntax::Kind::node) {
            reporter_.fail(type.place, "a start graph declares only nodes");
        }
        context_.schema.check_type(type.name, type.place);
        const TypeHierarchy& hierarchy = context_.schema.hierarchy();
        if (hierarchy.is_typed() && (type.name.empty() || hierarchy.find(type.name)->is_abstract)) {
            reporter_.fail(type.place, "a node needs a type that is not abstract");
        }
        nodes_.emplace(Occurrence{&declaration, visits_}, graph_.add_node(type.name, name));
    }

    NodeIndex declared(const Occurrence& declaration) {
        const auto found = nodes_.find(declaration);
        if (found == nodes_.end()) {
            reporter_.abandon();
        }
        return found->second;
    }

    Target end(const Term& term) {
        if (term.kind == Term::Kind::declaration) {
            const NodeIndex index = declared({&term, visits_});
            for (const Term& field : term.parts) {
                reporter_.attempt([&] { link(index, field, field.parts.empty() ? Flag{} : end(field.parts.front())); });
            }
            return index;
        }
        if (term.kind != Term::Kind::name || (term.indices.empty() && counters_.contains(term.text))) {
            return context_.values.constant(term, counters_);
        }
        const Term named{.text = name_of_node(term), .place = term.place};
        if (const auto found = named_.find(named.text); found != named_.end()) {
            return declared(found->second);
        }
        const auto node_names = [&] {
            std::vector<std::string> names;
            for (const auto& [name, declaration] : named_) {
                names.push_back(name);
            }
            return names;
        };
        return context_.values.named_constant(named, node_names).expression.constant;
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
        if (const auto* value = std::get_if<Value>(&target);
            value != nullptr && !context_.values.enumeration_fields.empty()) {
            context_.values.check_member(context_.schema.find_field(types_of(*from), label.text),
                                         Operand::of_constant(*value), label.place);
        }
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
    std::unordered_map<std::string, Occurrence> named_;
    std::unordered_map<Occurrence, NodeIndex, boost::hash<Occurrence>> nodes_;
    std::map<std::string, Value> counters_;
    std::size_t visits_ = 0;
};

}  // namespace

HostGraph lower_start(const Declaration& declaration, Context& context) {
    return StartBuilder(context).build(declaration.terms);
}

}  // namespace graft::lower
