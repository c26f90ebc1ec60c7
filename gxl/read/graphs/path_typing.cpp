#include <algorithm>

#include "gxl/read/graphs/typing.hpp"

namespace graft::groove {

namespace {

Ends follow_edge(const Typing& typing, const EdgeType& type, LabelKind kind, const Ends& from, bool backwards) {
    if (std::holds_alternative<Flag>(type.target) != (kind == LabelKind::flag)) {
        return {};
    }
    if (kind == LabelKind::flag) {
        return passing(typing, from, LabelPattern::named(LabelKind::type, type.source));
    }
    const EdgeEnd source = type.source;
    const bool applies = ends_meet(ends_below(typing, backwards ? type.target : source), from);
    return applies ? ends_below(typing, backwards ? source : type.target) : Ends();
}

Ends follow_label(const Typing& typing, const LabelPattern& label, const Ends& from, bool backwards) {
    if (label.kind == LabelKind::type) {
        return passing(typing, from, label);
    }
    Ends reached;
    if (label.negated) {
        for (const EdgeType& type : typing.graph().edges) {
            if (std::ranges::count(label.names, type.label) == 0) {
                reached.merge(follow_edge(typing, type, label.kind, from, backwards));
            }
        }
        return reached;
    }
    for (const std::string& name : label.names) {
        for (const EdgeType* type : typing.fields(name)) {
            reached.merge(follow_edge(typing, *type, label.kind, from, backwards));
        }
    }
    return reached;
}

Ends all_ends(const Typing& typing) {
    Ends all{Sort::boolean, Sort::integer, Sort::real, Sort::string};
    for (const NodeType& type : typing.graph().nodes) {
        all.insert(type.name);
    }
    return all;
}

Ends follow_path(const Typing& typing, const Path& path, Ends from, bool backwards) {
    Ends reached;
    switch (path.kind) {
        case Path::Kind::empty:
            return from;
        case Path::Kind::label:
            return follow_label(typing, path.label, from, backwards);
        case Path::Kind::inverse:
            return follow_path(typing, path.operands.front(), std::move(from), !backwards);
        case Path::Kind::sequence:
            for (std::size_t i = 0; i < path.operands.size(); ++i) {
                from =
                    follow_path(typing, path.operands[backwards ? path.operands.size() - 1 - i : i], from, backwards);
            }
            return from;
        case Path::Kind::choice:
            for (const Path& operand : path.operands) {
                reached.merge(follow_path(typing, operand, from, backwards));
            }
            return reached;
        default:
            // The last round of a repetition may start anywhere. That needs no fixpoint, and only misses some errors.
            reached = follow_path(typing, path.operands.front(), all_ends(typing), backwards);
            if (path.kind == Path::Kind::star) {
                reached.merge(from);
            }
            return reached;
    }
}

}  // namespace

Ends ends_below(const Typing& typing, const EdgeEnd& end) {
    const auto* type = std::get_if<std::string>(&end);
    return type == nullptr ? Ends{end} : Ends(typing.subtypes(*type).begin(), typing.subtypes(*type).end());
}

Ends passing(const Typing& typing, Ends ends, const LabelPattern& test) {
    std::erase_if(ends, [&](const EdgeEnd& end) {
        const auto* type = std::get_if<std::string>(&end);
        const auto is_above = [&](const std::string& name) { return typing.is_subtype(*type, name); };
        return type == nullptr || std::ranges::any_of(test.names, is_above) == test.negated;
    });
    return ends;
}

bool ends_meet(const Ends& one, const Ends& other) {
    return std::ranges::any_of(one, [&](const EdgeEnd& end) { return other.contains(end); });
}

bool may_connect(const Typing& typing, const Ends& sources, const Path& path, const Ends& targets) {
    return ends_meet(follow_path(typing, path, sources, false), targets);
}

}  // namespace graft::groove
