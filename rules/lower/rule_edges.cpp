#include "rules/lower/rule_builder.hpp"

namespace graft::lower {

void RuleBuilder::chain(const Term& term, Action action, Site site) {
    site.creating = action == Action::create;
    std::optional<Operand> previous;
    for (std::size_t index = 0; index < term.parts.size(); index += 2) {
        std::optional<Operand> next;
        reporter_.attempt([&] {
            next = chain_end(term, index, previous ? &*previous : nullptr, site);
            if (previous) {
                arrow(*previous, term.parts[index - 1], *next, action, site);
            }
        });
        previous = std::move(next);
    }
}

/// `_` is a value where the arrow before it is an attribute's, and otherwise a node.
Operand RuleBuilder::chain_end(const Term& chain, std::size_t index, const Operand* previous, Site site) {
    const Term& end = chain.parts[index];
    if (end.kind != Term::Kind::anything) {
        return value(end, site);
    }
    if (site.creating) {
        reporter_.fail(end.place, "a new edge needs a definite end; write ':T' for a new node");
    }
    const EdgeType* field = nullptr;
    if (previous != nullptr && previous->is_node() && chain.parts[index - 1].is_plain_label()) {
        field = context_.schema.find_field(types_of(previous->expression.variable, *site.frame),
                                           chain.parts[index - 1].parts.front().text);
    }
    return any_value(field, end.place, site);
}

void RuleBuilder::arrow(const Operand& from, const Term& shape, const Operand& to, Action action, Site site) {
    const bool is_reversed = shape.kind == Term::Kind::path && shape.path_kind == Path::Kind::inverse;
    const Term& label = is_reversed ? shape.parts.front() : shape;
    if (label.kind == Term::Kind::label && label.label_kind == LabelKind::edge && named_path(label) == nullptr) {
        const Operand& source = is_reversed ? to : from;
        if (!source.is_node()) {
            reporter_.fail(label.place, "an edge starts at a node, not at " + source.description());
        }
        return link(source.expression.variable, label_pattern(label, site), is_reversed ? from : to, action,
                    label.place, site);
    }
    if (action != Action::match) {
        reporter_.fail(shape.place, "a path can only be matched; an edge to create or delete has one label");
    }
    require_matched(from.expression, shape.place);
    require_matched(to.expression, shape.place);
    site.frame->level.paths.push_back(
        {as_variable(from, shape.place, site), path(shape, site), as_variable(to, shape.place, site)});
}

void RuleBuilder::label_test(const Term& term, Action action, Site site) {
    site.creating = action == Action::create;
    const VariableId source = node(term.parts[0], site);
    link(source, label_pattern(term.parts[1], site), std::nullopt, action, term.parts[1].place, site);
}

void RuleBuilder::link(VariableId source, const LabelPattern& label, const std::optional<Operand>& target,
                       Action action, const Place& place, Site site) {
    Frame& frame = *site.frame;
    if (rule_.variables[source].kind != Variable::Kind::node || (target && target->kind == Variable::Kind::label)) {
        reporter_.fail(place, "an edge leads from a node to a node or a value");
    }
    const KnownTypes source_types = types_of(source, frame);
    if (label.is_plain() && label.kind != LabelKind::type) {
        EdgeEnd end;
        if (target) {
            end = target->is_node() ? EdgeEnd(types_of(target->expression.variable, frame)) : EdgeEnd(target->sort);
        }
        context_.schema.check_edge(source_types, label.names.front(), end, action == Action::create, place);
        if (target && target->has_sort(Sort::string)) {
            context_.values.check_member(context_.schema.find_field(source_types, label.names.front()), *target, place);
        }
    }
    Edge edge{source, label, target ? std::optional(target->expression) : std::nullopt, action == Action::erase};
    if (action != Action::match) {
        require_effects(place, site);
    }
    if (action == Action::create) {
        if (!label.is_plain() && !label.variable) {
            reporter_.fail(place, "what is created needs one definite label");
        }
        return frame.level.created_edges.push_back(std::move(edge));
    }
    require_matched(Expression::of_variable(source), place);
    if (target) {
        require_matched(target->expression, place);
    }
    frame.level.edges.push_back(std::move(edge));
    if (!label.is_plain()) {
        return;
    }
    const std::string& name = label.names.front();
    if (label.kind == LabelKind::type) {
        frame.tested_types.emplace(source, name);
    } else if (const EdgeType* field = context_.schema.find_field(source_types, name);
               target && field != nullptr && field->outgoing.upper == 1U) {
        frame.reads.insert({{source, name}, {*target, frame.level.edges.size() - 1, {}}}).first->second.lazily.reset();
    }
}

LabelPattern RuleBuilder::label_pattern(const Term& label, Site site) {
    LabelPattern pattern{label.label_kind, {}, label.negated, {}};
    for (const Term& name : label.parts) {
        // `link` has more to say about the one label of an edge.
        if (!label.is_plain_label() || label.label_kind == LabelKind::type) {
            context_.schema.check_label(label.label_kind, name.text, name.place);
        }
        pattern.names.push_back(name.text);
    }
    if (!label.text.empty()) {
        pattern.variable = resolve(label.text, label.place, site).expression.variable;
    }
    return pattern;
}

const Declaration* RuleBuilder::named_path(const Term& label) const {
    return label.is_plain_label() && label.label_kind == LabelKind::edge
               ? context_.definitions.find(Declaration::Kind::path, label.parts.front().text)
               : nullptr;
}

Path RuleBuilder::path(const Term& term, Site site) {
    const RecursionGuard guard(depth_, term.place, reporter_);
    count_expansion(term.place);
    if (const Declaration* named = named_path(term)) {
        if (!named->has_body) {
            reporter_.abandon();
        }
        return path(named->terms.front(), site);
    }
    if (term.kind == Term::Kind::label) {
        if (term.is_plain_label()) {
            context_.schema.check_label(term.label_kind, term.parts.front().text, term.parts.front().place);
        }
        return {Path::Kind::label, label_pattern(term, site), {}};
    }
    if (term.path_kind == Path::Kind::sequence && term.parts.size() == 1) {
        return path(term.parts.front(), site);
    }
    Path result{.kind = term.path_kind};
    for (const Term& part : term.parts) {
        result.operands.push_back(path(part, site));
    }
    return result;
}

}  // namespace graft::lower
