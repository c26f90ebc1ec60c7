#include "cli/groove/formula.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/source.hpp"
#include "cli/options/values.hpp"

namespace graft::cli {
namespace {

constexpr int deepest_formula = 1000;

class FormulaParser {
public:
    FormulaParser(std::string_view text, const Grammar& grammar) : text_(text), rest_(text), grammar_(grammar) {}

    RuleFormula whole() {
        RuleFormula result = formula(0);
        if (!rest_.empty()) {
            expected("an operator");
        }
        return result;
    }

private:
    using Kind = RuleFormula::Kind;

    static RuleFormula combined(Kind kind, RuleFormula first) {
        RuleFormula result{kind};
        result.operands.push_back(std::move(first));
        return result;
    }

    RuleFormula formula(int depth) {
        if (depth > deepest_formula) {
            refuse_usage(fmt::format("a formula has at most {} nested operators", deepest_formula));
        }
        if (take("!")) {
            return combined(Kind::negation, formula(depth + 1));
        }
        RuleFormula left = operand(depth);
        if (take("&&") || take("&")) {
            left = combined(Kind::conjunction, std::move(left));
        } else if (take("||") || take("|")) {
            left = combined(Kind::disjunction, std::move(left));
        } else if (take("->")) {
            left = combined(Kind::disjunction, combined(Kind::negation, std::move(left)));
        } else {
            return left;
        }
        left.operands.push_back(formula(depth + 1));
        return left;
    }

    RuleFormula operand(int depth) {
        if (take("(")) {
            RuleFormula inner = formula(depth + 1);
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
        return {Kind::rule, name};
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

bool RuleFormula::holds(const std::function<bool(std::string_view)>& matches) const {
    switch (kind) {
        case Kind::negation:
            return !operands[0].holds(matches);
        case Kind::conjunction:
            return operands[0].holds(matches) && operands[1].holds(matches);
        case Kind::disjunction:
            return operands[0].holds(matches) || operands[1].holds(matches);
        case Kind::rule:
            break;
    }
    return matches(rule);
}

RuleFormula parse_formula(std::string_view text, const Grammar& grammar) {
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
