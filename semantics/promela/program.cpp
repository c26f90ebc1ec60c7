#include "semantics/promela/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <utility>

namespace graft::promela {
namespace {

/// A rule may need two brackets for each of these levels.
constexpr int deepest_expression = 90;

}  // namespace

void require_few_cells(std::int64_t cells, const Place& place) {
    if (cells > most_cells) {
        throw InputError(place, fmt::format("a state may hold at most {} values", most_cells));
    }
}

Expr Expr::of(Kind kind, std::vector<Expr> operands, const Place& place) {
    Expr expr{.kind = kind, .operands = std::move(operands), .place = place};
    for (const Expr& operand : expr.operands) {
        expr.depth = std::max(expr.depth, operand.depth + 1);
    }
    if (expr.depth > deepest_expression) {
        throw InputError(place, fmt::format("this expression is nested more than {} deep", deepest_expression));
    }
    return expr;
}

Expr Expr::of_operation(Operator op, std::vector<Expr> operands, const Place& place) {
    std::vector<std::int64_t> numbers;
    for (const Expr& operand : operands) {
        if (operand.kind == Kind::number) {
            numbers.push_back(operand.number);
        }
    }
    if (const auto result = numbers.size() == operands.size() ? compute(op, numbers) : std::nullopt) {
        return of_number(*result, place);
    }
    Expr expr = of(Kind::operation, std::move(operands), place);
    expr.op = op;
    return expr;
}

bool Expr::has(const std::function<bool(const Expr&)>& test) const {
    return test(*this) || std::ranges::any_of(operands, [&](const Expr& operand) { return operand.has(test); });
}

bool Expr::has(Kind wanted) const {
    return has([&](const Expr& part) { return part.kind == wanted; });
}

bool Expr::reads(VariableId wanted) const {
    return has([&](const Expr& part) { return part.kind == Kind::variable && part.variable == wanted; });
}

void Expr::for_each_part(const std::function<void(const Expr&)>& visit) const {
    visit(*this);
    for (const Expr& operand : operands) {
        operand.for_each_part(visit);
    }
}

std::optional<std::int64_t> compute(Operator op, const std::vector<std::int64_t>& operands) {
    switch (op) {
        case Operator::logical_not:
            return operands[0] == 0;
        case Operator::logical_and:
            return operands[0] != 0 && operands[1] != 0;
        case Operator::logical_or:
            return operands[0] != 0 || operands[1] != 0;
        case Operator::if_then_else:
            return operands[operands[0] != 0 ? 1 : 2];
        default:
            break;
    }
    const std::optional<Value> result =
        evaluate(op, std::vector<Value>(operands.begin(), operands.end()), Algebra::int32);
    if (!result) {
        return {};
    }
    const bool* truth = std::get_if<bool>(&*result);
    return truth != nullptr ? std::int64_t{*truth} : std::get<std::int64_t>(*result);
}

std::optional<Operator> opposite_comparison(Operator op) {
    constexpr std::array pairs{std::pair{Operator::equal, Operator::not_equal},
                               std::pair{Operator::less, Operator::greater_equal},
                               std::pair{Operator::greater, Operator::less_equal}};
    for (const auto& [one, other] : pairs) {
        if (op == one || op == other) {
            return op == one ? other : one;
        }
    }
    return {};
}

std::vector<const Expr*> Statement::written() const {
    std::vector<const Expr*> variables;
    for (const Expr& target : kind == Kind::receive ? values : targets) {
        if (target.kind == Expr::Kind::variable) {
            variables.push_back(&target);
        }
    }
    return variables;
}

bool Statement::reads(VariableId variable) const {
    const auto in_value = [&](const Expr& value) { return value.reads(variable); };
    const auto in_operand = [&](const Expr& target) { return std::ranges::any_of(target.operands, in_value); };
    return channel.reads(variable) || std::ranges::any_of(targets, in_operand) ||
           (kind == Kind::receive ? std::ranges::any_of(values, in_operand) : std::ranges::any_of(values, in_value));
}

std::int64_t Variable::cells() const {
    return std::accumulate(sizes.begin(), sizes.end(), std::int64_t{1}, std::multiplies<>());
}

std::string Variable::name_of_cell(std::int64_t cell) const {
    std::string text = name;
    for (auto size = sizes.rbegin(); size != sizes.rend(); cell /= *size++) {
        text.insert(text.rfind("[]") + 1, std::to_string(cell % *size));
    }
    return text;
}

void for_each_statement(const std::vector<Statement>& sequence, const std::function<void(const Statement&)>& visit) {
    for (const Statement& statement : sequence) {
        visit(statement);
        for (const std::vector<Statement>& inner : statement.sequences) {
            for_each_statement(inner, visit);
        }
    }
}

std::string as_written(const std::string& name) {
    return name.substr(0, name.find('\''));
}

std::string short_place(const Place& place) {
    return fmt::format("{}:{}", place.file ? std::filesystem::path(*place.file).filename().string() : "", place.line);
}

}  // namespace graft::promela
