#include "cli/groove/formula.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/source.hpp"
#include "cli/options/values.hpp"

namespace graft::cli {
namespace {

using temporal::Formula;

constexpr int deepest_formula = 1000;

class FormulaParser {
public:
    FormulaParser(std::string_view text, const Grammar& grammar) : text_(text), rest_(text), grammar_(grammar) {}

    Formula whole() {
        Formula result = formula(0);
        if (!rest_.empty()) {
            expected("an operator");
        }
        return result;
    }

private:
    using Kind = Formula::Kind;

    Formula formula(int depth) {
        if (depth > deepest_formula) {
            refuse_usage(fmt::format("a formula has at most {} nested operators", deepest_formula));
        }
        if (take("!")) {
            return Formula::of(Kind::negation, formula(depth + 1));
        }
        Formula left = operand(depth);
        for (const auto& [symbol, kind] : {std::pair{"&&", Kind::conjunction},
                                           {"&", Kind::conjunction},
                                           {"||", Kind::disjunction},
                                           {"|", Kind::disjunction},
                                           {"->", Kind::implication}}) {
            if (take(symbol)) {
                return Formula::of(kind, std::move(left), formula(depth + 1));
            }
        }
        return left;
    }

    Formula operand(int depth) {
        if (take("(")) {
            Formula inner = formula(depth + 1);
            if (!take(")")) {
                expected("')'");
            }
            return inner;
        }
        const std::string name(rest_.substr(0, std::min(rest_.find_first_of("()|&! "), rest_.find("->"))));
        if (name.empty()) {
            expected("a rule's name");
        }
        require_rule(name, grammar_);
        rest_.remove_prefix(name.size());
        return Formula::of_atom(name);
    }

    bool take(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    [[noreturn]] void expected(std::string_view what) const {
        refuse_usage(fmt::format("expected {} at character {} of '{}'", what, text_.size() - rest_.size() + 1, text_));
    }

    std::string_view text_;
    std::string_view rest_;
    const Grammar& grammar_;
};

}  // namespace

bool holds(const Formula& formula, const std::function<bool(std::string_view)>& matches) {
    const auto operand = [&](std::size_t index) { return holds(formula.operands[index], matches); };
    switch (formula.kind) {
        case Formula::Kind::negation:
            return !operand(0);
        case Formula::Kind::conjunction:
            return operand(0) && operand(1);
        case Formula::Kind::disjunction:
            return operand(0) || operand(1);
        case Formula::Kind::implication:
            return !operand(0) || operand(1);
        default:
            return matches(formula.atom);
    }
}

Formula parse_formula(std::string_view text, const Grammar& grammar) {
    return FormulaParser(text, grammar).whole();
}

void require_rule(const std::string& name, const Grammar& grammar) {
    std::vector<std::string> names;
    for (const Rule& rule : grammar.rules) {
        if (rule.name == name) {
            return;
        }
        names.push_back(rule.name);
    }
    refuse_usage(fmt::format("'{}' is not an enabled rule of the grammar{}", name, did_you_mean(name, names)));
}

}  // namespace graft::cli
