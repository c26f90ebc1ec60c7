#include <fmt/core.h>

#include <algorithm>

#include "semantics/promela/text/parser.hpp"

namespace graft::promela {
namespace {

constexpr int deepest_record = 32;

const std::map<std::string, Scalar>& basic_types() {
    static const std::map<std::string, Scalar> types{
        {"bit", {1}},           {"bool", {1}},       {"byte", {8}},     {"pid", {8}},
        {"short", {16, true}},  {"int", {32, true}}, {"unsigned", {0}}, {"chan", {.is_channel = true}},
        {"mtype", {.mtype = 0}}};
    return types;
}

}  // namespace

bool Parser::at_declaration() const {
    const std::string& word = in_.peek().text;
    return basic_types().contains(word) || records_.contains(word) || word == "show" || word == "local" ||
           word == "hidden";
}

void Parser::declaration(Sequence* steps) {
    const std::size_t after_type = in_.at(":", 1) ? 3 : 1;
    if (in_.at("mtype") && (in_.at("=", after_type) || in_.at("{", after_type))) {
        return mtype_values();
    }
    const std::size_t type_start = in_.position();
    const Shape common = type();
    const std::string type_text = in_.text_since(type_start);
    do {
        const std::size_t start = in_.position();
        Shape shape = declarator(common);
        if (in_claim_) {
            throw InputError(shape.place, "graft does not support variables that are declared in a never claim");
        }
        if (steps == nullptr || shape.channel) {
            declare(std::move(shape));
        } else {
            steps->push_back(late_declaration(std::move(shape)));
            steps->back().text = type_text + " " + in_.text_since(start);
        }
    } while (in_.at(",") && in_.at(Token::Kind::word, 1) && !records_.contains(in_.peek(1).text) && in_.accept(","));
}

std::size_t Parser::mtype_named(const std::string& name) {
    const auto found = std::ranges::find(program_.mtypes, name, &Mtype::name);
    if (found != program_.mtypes.end()) {
        return static_cast<std::size_t>(found - program_.mtypes.begin());
    }
    program_.mtypes.push_back({name, {}});
    return program_.mtypes.size() - 1;
}

void Parser::mtype_values() {
    const std::size_t mtype = type().type.mtype.value();
    in_.accept("=");
    in_.expect("{");
    Tokens names;
    while (!in_.accept("}")) {
        names.push_back(expect_name());
        in_.accept(",");
    }
    std::vector<std::string>& values = program_.mtypes[mtype].values;
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
        require_new(name->text, name->place);
        values.push_back(name->text);
        constants_[name->text] = static_cast<std::int64_t>(values.size());
        if (std::cmp_greater(values.size(), Scalar().highest())) {
            throw InputError(name->place, "an mtype has at most 255 values");
        }
    }
}

void Parser::record_type() {
    const Token name = expect_name();
    require_new(name.text, name.place);
    Shape record{.cells = 0};
    std::set<std::string> names;
    in_.expect("{");
    do {
        const Shape common = type();
        do {
            Shape member = declarator(common);
            if (!names.insert(member.name).second) {
                throw InputError(member.place, fmt::format("'{}' is declared twice", member.name));
            }
            record.cells += member.cells * std::max<std::int64_t>(member.size, 1);
            record.weight += member.weight;
            record.depth = std::max(record.depth, member.depth + 1);
            require_few_cells(record.cells, member.place);
            record.members.push_back(std::move(member));
        } while (in_.accept(","));
        while (in_.accept(";")) {
        }
    } while (!in_.accept("}"));
    if (record.depth > deepest_record) {
        throw InputError(name.place, fmt::format("records are nested more than {} deep", deepest_record));
    }
    records_.emplace(name.text, std::move(record));
}

Parser::Shape Parser::type() {
    const bool is_hidden = in_.at("hidden");
    static_cast<void>(in_.accept("hidden") || in_.accept("show") || in_.accept("local"));
    const std::string word = in_.peek().text;
    if (!basic_types().contains(word) && !records_.contains(word)) {
        in_.expected("a type");
    }
    in_.take();
    spend(records_.contains(word) ? records_.at(word).weight : 0);
    Shape shape = records_.contains(word) ? records_.at(word) : Shape{.type = basic_types().at(word)};
    shape.is_hidden = is_hidden;
    if (shape.type.mtype && in_.accept(":")) {
        shape.type.mtype = mtype_named(expect_name().text);
    }
    return shape;
}

/// Each use of a record copies it, and records that use each other twice double in size at each step.
void Parser::spend(std::int64_t parts) {
    constexpr std::int64_t most_parts = 1'000'000;
    declared_parts_ += parts;
    if (declared_parts_ > most_parts) {
        throw InputError(in_.previous().place,
                         fmt::format("the records and initialisers expand to more than {} parts", most_parts));
    }
}

Parser::Shape Parser::declarator(Shape shape) {
    spend(shape.weight);
    const Token name = expect_name();
    shape.name = name.text;
    shape.place = name.place;
    if (shape.type.bits == 0) {
        in_.expect(":");
        shape.type.bits = static_cast<int>(constant(1, 32, "the number of bits"));
        shape.type.is_signed = shape.type.bits == 32;  // That is how expressions would read it.
    } else if (in_.accept("[")) {
        shape.size = constant(1, most_cells, "the size of an array");
        shape.type.bits = std::max(shape.type.bits, Scalar().bits);  // Spin has no arrays of single bits.
        in_.expect("]");
    }
    if (!in_.accept("=")) {
        return shape;
    }
    if (!shape.members.empty()) {
        expression();  // Spin ignores the initialiser of a record.
        return shape;
    }
    const auto initial_value = [&] {
        shape.initial.emplace_back(expression()).for_each_part([&](const Expr&) { ++shape.weight; });
    };
    if (shape.type.is_channel && in_.at("[")) {
        shape.channel = channel_type();
        shape.weight += std::ssize(shape.channel->fields);
        spend(shape.weight);
    } else if (shape.size > 0 && in_.accept("{")) {
        do {
            initial_value();
        } while (in_.accept(","));
        in_.expect("}");
        if (std::cmp_greater(shape.initial.size(), shape.size)) {
            throw InputError(name.place, fmt::format("'{}' has more initial values than elements", name.text));
        }
        const std::int64_t missing = shape.size - std::ssize(shape.initial);
        shape.initial.back().for_each_part([&](const Expr&) { shape.weight += missing; });
        spend(shape.weight);
        shape.initial.resize(static_cast<std::size_t>(shape.size), Expr(shape.initial.back()));
    } else {
        initial_value();
    }
    return shape;
}

Channel Parser::channel_type() {
    in_.expect("[");
    Channel channel{.capacity = constant(0, most_cells, "the capacity of a channel")};
    in_.expect("]");
    in_.expect("of");
    in_.expect("{");
    const std::function<void(const Shape&)> add_fields = [&](const Shape& shape) {
        for (std::int64_t element = 0; element < std::max<std::int64_t>(shape.size, 1); ++element) {
            if (shape.members.empty()) {
                channel.fields.push_back(shape.type);
            }
            std::ranges::for_each(shape.members, add_fields);
        }
    };
    do {
        const Place place = in_.place();
        const Shape field = type();
        if (field.type.bits == 0) {
            throw InputError(place, "a field of a message cannot be 'unsigned'");
        }
        add_fields(field);
        require_few_cells(std::ssize(channel.fields), place);
    } while (in_.accept(","));
    in_.expect("}");
    return channel;
}

void Parser::require_new(const std::string& name, const Place& place) const {
    if (scopes_.back().contains(name) || constants_.contains(name) || records_.contains(name) ||
        inlines_.contains(name)) {
        throw InputError(place, fmt::format("'{}' is declared twice", name));
    }
}

const Parser::Shape& Parser::declare(Shape shape) {
    require_new(shape.name, shape.place);
    declared_cells_ += shape.cells * std::max<std::int64_t>(shape.size, 1);
    require_few_cells(declared_cells_, shape.place);
    add_variables(shape, "", {});
    const std::string name = shape.name;
    return scopes_.back().emplace(name, std::move(shape)).first->second;
}

void Parser::add_variables(Shape& shape, std::string name, std::vector<std::int64_t> sizes, bool is_hidden) {
    name += shape.name;
    is_hidden |= shape.is_hidden;
    if (shape.size > 0) {
        name += "[]";
        sizes.push_back(shape.size);
    }
    for (Shape& member : shape.members) {
        add_variables(member, name + ".", sizes, is_hidden);
    }
    if (!shape.members.empty()) {
        return;
    }
    shape.variable = program_.variables.size();
    Variable variable{name, shape.type, std::move(sizes), owner_, shape.initial, {}, shape.place, is_hidden};
    if (shape.channel) {
        variable.channel = program_.channels.size();
        program_.channels.push_back(*shape.channel);
        program_.channels.back().variable = shape.variable;
    }
    program_.variables.push_back(std::move(variable));
    (owner_ ? program_.proctypes[*owner_].locals : program_.globals).push_back(shape.variable);
}

/// Like Spin, it leaves a record as it is, and of an array without initialiser it clears the first element only.
Statement Parser::late_declaration(Shape shape) {
    Statement assignment{.values = std::exchange(shape.initial, {}), .place = shape.place};
    const Shape& declared = declare(std::move(shape));
    const Expr zero = Expr::of_number(0, declared.place);
    if (!assignment.values.empty()) {
        spread({&declared, {}, declared.size > 0, declared.place}, assignment.targets);
        assignment.values.resize(assignment.targets.size(), Expr(assignment.values.back()));
    } else if (declared.members.empty()) {
        assignment.targets = {scalar({&declared, std::vector(declared.size > 0 ? 1 : 0, zero), false, declared.place})};
        assignment.values = {zero};
    }
    return assignment;
}

std::int64_t Parser::constant(std::int64_t lowest, std::int64_t highest, std::string_view what) {
    const Place place = in_.place();
    ++brackets_;
    Expr expr = expression();
    --brackets_;
    // Spin takes the initial value of a variable.
    if (expr.kind == Expr::Kind::variable && program_.variables[expr.variable].initial.size() == 1) {
        expr = Expr(program_.variables[expr.variable].initial.front());
    }
    if (expr.kind != Expr::Kind::number || expr.number < lowest || expr.number > highest) {
        throw InputError(place, fmt::format("{} must be a constant from {} to {}", what, lowest, highest));
    }
    return expr.number;
}

}  // namespace graft::promela
