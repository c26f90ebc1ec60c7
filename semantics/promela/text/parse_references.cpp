// Variables and their parts, alone and as the arguments of messages and of `run`.

#include <fmt/core.h>

#include <algorithm>

#include "semantics/promela/text/parser.hpp"

namespace graft::promela {

const Parser::Shape* Parser::find(const std::string& name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto found = scope->find(name); found != scope->end()) {
            return &found->second;
        }
    }
    return nullptr;
}

void Parser::refuse_name(const Token& name) const {
    std::vector<std::string> known;
    const auto add_names = [&](const auto& table) {
        std::ranges::transform(table, std::back_inserter(known), [](const auto& entry) { return entry.first; });
    };
    std::ranges::for_each(scopes_, add_names);
    add_names(constants_);
    add_names(inlines_);
    add_names(proctype_ids_);
    const bool is_known = std::ranges::count(known, name.text) != 0;
    throw InputError(name.place,
                     is_known ? fmt::format("'{}' is no variable", name.text)
                              : fmt::format("'{}' is not declared{}", name.text, did_you_mean(name.text, known)));
}

Parser::Reference Parser::reference(const Shape* shape) {
    const Token name = expect_name();
    Reference found{.shape = shape != nullptr ? shape : find(name.text), .place = name.place};
    if (found.shape == nullptr) {
        refuse_name(name);
    }
    while (true) {
        if (in_.at("[") && !in_.at("]", 1)) {
            const Place place = in_.take().place;
            ++brackets_;
            Expr index = expression();
            --brackets_;
            if (found.shape->size > 0) {
                found.indices.push_back(std::move(index));
            } else if (index.kind != Expr::Kind::number || index.number != 0) {  // Spin lets `scalar[0]` through.
                throw InputError(place, fmt::format("'{}' is no array", found.shape->name));
            }
            in_.expect("]");
        } else if (found.shape->size > 0) {
            found.is_whole_array = true;
            return found;
        }
        if (!in_.accept(".")) {
            return found;
        }
        const Token field = expect_name();
        const std::vector<Shape>& members = found.shape->members;
        const auto member = std::ranges::find(members, field.text, &Shape::name);
        if (member == members.end()) {
            std::vector<std::string> names;
            std::ranges::transform(members, std::back_inserter(names), &Shape::name);
            throw InputError(field.place, fmt::format("'{}' has no field '{}'{}", found.shape->name, field.text,
                                                      did_you_mean(field.text, names)));
        }
        found.shape = &*member;
    }
}

Expr Parser::scalar(const Reference& reference) {
    if (reference.is_whole_array || !reference.shape->members.empty()) {
        throw InputError(reference.place, fmt::format("'{}' needs {}", reference.shape->name,
                                                      reference.is_whole_array ? "an index" : "one of its fields"));
    }
    Expr expr = Expr::of(Expr::Kind::variable, reference.indices, reference.place);
    expr.variable = reference.shape->variable;
    return expr;
}

void Parser::require_channel(const Expr& expr) const {
    if (const Variable& variable = program_.variables[expr.variable]; !variable.type.is_channel) {
        throw InputError(expr.place, fmt::format("'{}' is no channel", variable.name));
    }
}

void Parser::spread(const Reference& reference, std::vector<Expr>& into) {
    constexpr std::size_t most_values = 1000;
    if (into.size() >= most_values) {
        throw InputError(reference.place, fmt::format("one statement may move at most {} values", most_values));
    }
    if (reference.is_whole_array) {
        Reference element{reference.shape, reference.indices, false, reference.place};
        element.indices.push_back(Expr::of_number(0, reference.place));
        for (std::int64_t& index = element.indices.back().number; index < reference.shape->size; ++index) {
            spread(element, into);
        }
    } else if (reference.shape->members.empty()) {
        into.push_back(scalar(reference));
    } else {
        for (const Shape& member : reference.shape->members) {
            spread({&member, reference.indices, member.size > 0, reference.place}, into);
        }
    }
}

void Parser::argument(std::vector<Expr>& into) {
    if (const Shape* shape = find(in_.peek().text); shape != nullptr && !shape->members.empty()) {
        const std::size_t start = in_.position();
        if (const Reference record = reference(); !record.shape->members.empty()) {
            return spread(record, into);
        }
        in_.move_to(start);
    }
    into.push_back(expression());
}

void Parser::received_argument(std::vector<Expr>& into) {
    const Place place = in_.place();
    if (in_.accept("_")) {
        into.push_back(Expr::of(Expr::Kind::discard, {}, place));
    } else if (find(in_.peek().text) != nullptr) {
        const Reference target = reference();
        target.shape->members.empty() ? into.push_back(scalar(target)) : spread(target, into);
    } else if (in_.accept("(")) {
        std::ranges::move(message(true), std::back_inserter(into));
        in_.expect(")");
    } else if (in_.accept("eval")) {
        std::vector<Expr> values;
        in_.expect("(");
        ++brackets_;
        argument(values);
        --brackets_;
        in_.expect(")");
        for (Expr& value : values) {
            into.push_back(Expr::of(Expr::Kind::match, {std::move(value)}, place));
        }
    } else {
        into.push_back(Expr::of(Expr::Kind::match, {unary()}, place));
        if (into.back().operands.front().kind != Expr::Kind::number) {
            throw InputError(place, "a receive takes variables, constants, '_' and 'eval(...)'");
        }
    }
}

std::vector<Expr> Parser::message(bool is_received) {
    const Nesting nesting = in_.nest();
    std::vector<Expr> fields;
    do {
        is_received ? received_argument(fields) : argument(fields);
    } while (in_.accept(","));
    if (in_.at("(") && goes_on()) {
        in_.take();
        ++brackets_;
        std::ranges::move(message(is_received), std::back_inserter(fields));
        --brackets_;
        in_.expect(")");
    }
    return fields;
}

}  // namespace graft::promela
