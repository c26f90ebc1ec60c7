#include "rules/text/parser.hpp"

namespace graft::text {
namespace {

Term path_at(Path::Kind kind, const Place& place) {
    return {.kind = Term::Kind::path, .path_kind = kind, .place = place};
}

Term parse_path_atom(Cursor& in) {
    const Place place = in.place();
    if (!in.accept("(")) {
        return parse_label(in, LabelKind::edge);
    }
    if (in.accept(")")) {
        return path_at(Path::Kind::empty, place);
    }
    // Parentheses make a path even of one label, which then is not an edge of the match.
    Term inner = parse_path(in);
    in.expect(")");
    return compose(in, path_at(Path::Kind::sequence, place), std::move(inner));
}

Term parse_path_factor(Cursor& in) {
    const Nesting nesting = in.nest();
    const Place place = in.place();
    if (in.accept("~")) {
        return compose(in, path_at(Path::Kind::inverse, place), parse_path_factor(in));
    }
    Term term = parse_path_atom(in);
    while (true) {
        if (in.accept_on_line("*")) {
            term = compose(in, path_at(Path::Kind::star, place), std::move(term));
        } else if (in.accept_on_line("+")) {
            term = compose(in, path_at(Path::Kind::plus, place), std::move(term));
        } else if (in.accept_on_line("?")) {
            term = compose(in, path_at(Path::Kind::choice, place), std::move(term), path_at(Path::Kind::empty, place));
        } else {
            return term;
        }
    }
}

Term parse_path_series(Cursor& in, Path::Kind kind) {
    const bool is_choice = kind == Path::Kind::choice;
    Term series = path_at(kind, in.place());
    do {
        attach(in, series, is_choice ? parse_path_series(in, Path::Kind::sequence) : parse_path_factor(in));
    } while (in.accept(is_choice ? "|" : "."));
    if (series.parts.size() == 1) {
        return std::move(series.parts.front());
    }
    return series;
}

}  // namespace

Term parse_path(Cursor& in) {
    return parse_path_series(in, Path::Kind::choice);
}

Term parse_label(Cursor& in, LabelKind otherwise) {
    Term label{.kind = Term::Kind::label, .label_kind = otherwise, .place = in.place()};
    if (in.accept("?")) {
        label.label_kind = LabelKind::flag;
    } else if (in.accept(":")) {
        label.label_kind = LabelKind::type;
    }
    const auto name = [&] {
        attach(in, label, parse_name(in, label.label_kind == LabelKind::type ? "a type" : "a label", NameUse::label));
    };
    if (in.accept("$")) {
        label.text = "$" + in.name("a label variable");
    }
    if (in.at("!") || in.at("[")) {
        label.negated = in.accept("!");
        in.expect("[");
        in.list(name, "]");
    } else if (!label.text.empty() || in.accept("_")) {
        label.negated = true;
    } else {
        name();
    }
    return label;
}

}  // namespace graft::text
