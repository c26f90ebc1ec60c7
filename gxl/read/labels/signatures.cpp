#include "gxl/read/labels/signatures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/problems.hpp"

namespace graft::groove {

namespace {

class SignatureTable {
public:
    SignatureTable() {
        for (const Sort sort : {boolean, integer, real, string}) {
            add({sort, "eq", Operator::equal, {sort, sort}, boolean});
            add({sort, "neq", Operator::not_equal, {sort, sort}, boolean});
        }
        for (const Sort sort : {integer, real, string}) {
            add({sort, "lt", Operator::less, {sort, sort}, boolean});
            add({sort, "le", Operator::less_equal, {sort, sort}, boolean});
            add({sort, "gt", Operator::greater, {sort, sort}, boolean});
            add({sort, "ge", Operator::greater_equal, {sort, sort}, boolean});
            add({sort, "ite", Operator::if_then_else, {boolean, sort, sort}, sort});
        }
        add({boolean, "not", Operator::logical_not, {boolean}, boolean});
        add_binary(boolean, Operator::logical_and, "and", "bigand");
        add_binary(boolean, Operator::logical_or, "or", "bigor");
        add_arithmetic(integer);
        add_arithmetic(real);
        add_binary(integer, Operator::modulo, "mod");
        add({integer, "toReal", Operator::to_real, {integer}, real});
        add({real, "toInt", Operator::to_int, {real}, integer});
        add_strings();
    }

    [[nodiscard]] std::span<const Signature> named(std::string_view name) const {
        const auto found = by_name_.find(name);
        return found == by_name_.end() ? std::span<const Signature>() : found->second;
    }

    [[nodiscard]] std::string_view name_of(Operator op, bool is_fold) const {
        const auto found = names_.find({op, is_fold});
        return found == names_.end() ? std::string_view() : found->second;
    }

private:
    using enum Sort;

    void add(const Signature& signature) {
        by_name_[signature.name].push_back(signature);
        names_.emplace(std::pair(signature.op, signature.is_fold), signature.name);
    }

    void add_binary(Sort sort, Operator op, std::string_view name, std::string_view fold = {}) {
        add({sort, name, op, {sort, sort}, sort});
        if (!fold.empty()) {
            add({sort, fold, op, {sort}, sort, true});
        }
    }

    void add_arithmetic(Sort sort) {
        add_binary(sort, Operator::add, "add", "sum");
        add_binary(sort, Operator::add, "+");
        add_binary(sort, Operator::subtract, "sub");
        add_binary(sort, Operator::multiply, "mul", "prod");
        add_binary(sort, Operator::divide, "div");
        add_binary(sort, Operator::minimum, "min", "bigmin");
        add_binary(sort, Operator::maximum, "max", "bigmax");
        add({sort, "neg", Operator::negate, {sort}, sort});
        add({sort, "abs", Operator::absolute, {sort}, sort});
        add({sort, "toString", Operator::to_string, {sort}, string});
    }

    void add_strings() {
        add_binary(string, Operator::concatenate, "concat");
        add_binary(string, Operator::concatenate, "+");
        add({string, "isBool", Operator::is_bool, {string}, boolean});
        add({string, "isInt", Operator::is_int, {string}, boolean});
        add({string, "isReal", Operator::is_real, {string}, boolean});
        add({string, "toBool", Operator::to_bool, {string}, boolean});
        add({string, "toInt", Operator::to_int, {string}, integer});
        add({string, "toReal", Operator::to_real, {string}, real});
        add({string, "length", Operator::length, {string}, integer});
        add({string, "substring", Operator::substring, {string, integer, integer}, string});
        add({string, "suffix", Operator::suffix, {string, integer}, string});
        add({string, "lookup", Operator::index_of, {string, string}, integer});
    }

    std::map<std::string_view, std::vector<Signature>> by_name_;
    std::map<std::pair<Operator, bool>, std::string_view> names_;
};

const SignatureTable& signature_table() {
    static const SignatureTable table;
    return table;
}

/// First finds, from the leaves up, the sorts that each term can have; the choice at the root then decides the rest.
class TermTranslator {
public:
    /// For each possible sort, the operator that yields it if the term is a call.
    using Readings = std::map<Sort, const Signature*>;

    explicit TermTranslator(const TermScope& scope) : scope_(scope) {}

    const Readings& infer(const Term& term) {
        return readings_[&term] = term.kind == Term::Kind::call ? infer_call(term) : infer_leaf(term);
    }

    Expression translate(const Term& term, Sort sort) {
        if (term.kind == Term::Kind::constant) {
            return Expression::of_constant(term.constant);
        }
        if (term.kind == Term::Kind::name) {
            return scope_.read(term, sort);
        }
        const Signature& signature = *readings_.at(&term).at(sort);
        std::vector<Expression> operands;
        operands.reserve(term.operands.size());
        for (const Term& operand : term.operands) {
            operands.push_back(translate(operand, operand_sort(signature, operands.size())));
        }
        return scope_.call(signature, std::move(operands));
    }

private:
    static Sort operand_sort(const Signature& signature, std::size_t position) {
        return signature.operands[signature.is_fold ? 0 : position];
    }

    Readings infer_leaf(const Term& term) {
        const std::optional<Sort> known = term.kind == Term::Kind::name ? scope_.sort_of(term) : sort_of(term.constant);
        if (known && term.prefix && known != term.prefix) {
            throw Malformed(fmt::format("the prefix '{}:' stands before a {}", name_of(*term.prefix), name_of(*known)));
        }
        if (const std::optional<Sort> sort = known ? known : term.prefix) {
            return {{*sort, nullptr}};
        }
        return {{Sort::boolean, nullptr}, {Sort::integer, nullptr}, {Sort::real, nullptr}, {Sort::string, nullptr}};
    }

    Readings infer_call(const Term& call) {
        const auto candidates = signature_table().named(call.name);
        if (candidates.empty()) {
            throw Malformed(fmt::format("unknown operator '{}'", call.name));
        }
        for (const Term& operand : call.operands) {
            infer(operand);
        }
        Readings readings;
        for (const Signature& signature : candidates) {
            if (fits(signature, call) && !readings.emplace(signature.result, &signature).second) {
                throw Malformed(fmt::format(
                    "the sort of the operands of '{}' is ambiguous; add a prefix such as 'int:'", call.name));
            }
        }
        if (readings.empty()) {
            throw Malformed(fmt::format("the operator '{}' does not take such operands", call.name));
        }
        return readings;
    }

    [[nodiscard]] bool fits(const Signature& signature, const Term& call) const {
        if (call.prefix.value_or(signature.declared_by) != signature.declared_by ||
            (!signature.is_fold && signature.operands.size() != call.operands.size())) {
            return false;
        }
        std::size_t position = 0;
        return std::ranges::all_of(call.operands, [&](const Term& operand) {
            return readings_.at(&operand).contains(operand_sort(signature, position++));
        });
    }

    const TermScope& scope_;
    std::unordered_map<const Term*, Readings> readings_;
};

bool is_nonzero_constant(const Expression& expression) {
    const Value value = in_algebra(expression.constant, Algebra::int32);
    return expression.kind == Expression::Kind::constant && value != Value(std::int64_t{0}) && value != Value(0.0);
}

}  // namespace

const Signature* find_signature(Sort declared_by, std::string_view name) {
    for (const Signature& signature : signature_table().named(name)) {
        if (signature.declared_by == declared_by) {
            return &signature;
        }
    }
    return nullptr;
}

std::string_view signature_name(Operator op, bool is_fold) {
    return signature_table().name_of(op, is_fold);
}

SortedExpression translate_term(const Term& term, std::optional<Sort> required, const TermScope& scope) {
    TermTranslator translator(scope);
    const TermTranslator::Readings& readings = translator.infer(term);
    if (required && !readings.contains(*required)) {
        throw Malformed(fmt::format("expected an expression of sort {}, not {}", name_of(*required),
                                    name_of(readings.begin()->first)));
    }
    if (!required && readings.size() > 1) {
        throw Malformed("the sort of the expression is ambiguous; add a prefix such as 'int:'");
    }
    const Sort sort = required.value_or(readings.begin()->first);
    return {translator.translate(term, sort), sort};
}

Expression apply_signature(const Signature& signature, std::vector<Expression> operands) {
    if (!signature.is_fold) {
        return Expression::of_operation(signature.op, std::move(operands));
    }
    Expression folded = std::move(operands.front());
    for (std::size_t i = 1; i < operands.size(); ++i) {
        folded = Expression::of_operation(signature.op, {folded, operands[i]});
    }
    return folded;
}

bool is_partial(const Expression& expression) {
    if (expression.kind != Expression::Kind::operation) {
        return false;
    }
    switch (expression.op) {
        case Operator::divide:
        case Operator::modulo:
            return !is_nonzero_constant(expression.operands[1]) || is_partial(expression.operands[0]);
        case Operator::substring:
        case Operator::suffix:
        case Operator::to_bool:
        case Operator::to_int:
        case Operator::to_real:
            return true;
        default:
            return std::ranges::any_of(expression.operands, is_partial);
    }
}

}  // namespace graft::groove
