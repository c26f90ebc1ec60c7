#include "rules/print/expressions.hpp"

#include <algorithm>
#include <cctype>

#include "rules/operators.hpp"
#include "rules/print/layout.hpp"
#include "rules/text/names.hpp"

namespace graft::print {
namespace {

using text::Precedence;

std::string parenthesised(const std::string& text, bool is_needed) {
    return is_needed ? "(" + text + ")" : text;
}

std::string term_text(const Expression& expression, const VariableText& variable, Precedence context, bool is_certain) {
    if (expression.kind != Expression::Kind::operation) {
        const bool is_constant = expression.kind == Expression::Kind::constant;
        const std::string text =
            is_constant ? to_literal(expression.constant) : variable(expression.variable, is_certain);
        return parenthesised(text, text.starts_with('-') && context > Precedence::unary);
    }
    const Operator op = expression.op;
    const std::string name =
        expression.is_call() ? text::spell(expression.function(), text::NameUse::variable) : std::string(name_of(op));
    is_certain = is_certain && op != Operator::logical_not && op != Operator::logical_and &&
                 op != Operator::logical_or && op != Operator::if_then_else;
    const auto operand = [&](std::size_t index, Precedence needed) {
        return term_text(expression.operands[index], variable, needed, is_certain);
    };
    if (const auto* infix = std::ranges::find(text::infix_operators, op, &text::Infix::op);
        infix != text::infix_operators.end()) {
        const Precedence own = infix->precedence;
        const std::string left = operand(0, own == Precedence::comparison ? tighter(own) : own);
        const std::string right = operand(1, own < Precedence::negation ? own : tighter(own));
        return parenthesised(left + " " + name + " " + right, own < context);
    }
    if (op == Operator::within) {
        const Precedence ends = tighter(Precedence::comparison);
        return parenthesised(operand(0, ends) + " in " + operand(1, ends) + ".." + operand(2, ends),
                             Precedence::comparison < context);
    }
    if (op == Operator::logical_not) {
        return parenthesised("not " + operand(0, tighter(Precedence::comparison)), Precedence::negation < context);
    }
    if (op == Operator::negate || op == Operator::bit_not) {
        return parenthesised(name + operand(0, Precedence::primary), Precedence::unary < context);
    }
    Items operands;
    for (std::size_t index = 0; index < expression.operands.size(); ++index) {
        operands.push_back(operand(index, Precedence::conditional));
    }
    if (op == Operator::if_then_else) {
        return parenthesised("if " + operands[0] + " then " + operands[1] + " else " + operands[2],
                             Precedence::conditional < context);
    }
    return name + "(" + joined(operands, ", ") + ")";
}

/// How tightly a path binds, loosest first.
enum class PathBinding : std::uint8_t { choice, sequence, prefix, postfix };

std::string subpath_text(const Path& path, const VariableText& variable, PathBinding context) {
    switch (path.kind) {
        case Path::Kind::empty:
            return "()";
        case Path::Kind::label:
            return (path.label.kind == LabelKind::edge ? "" : (path.label.kind == LabelKind::flag ? "?" : ":")) +
                   label_text(path.label, variable);
        case Path::Kind::inverse:
            return parenthesised("~" + subpath_text(path.operands.front(), variable, PathBinding::prefix),
                                 PathBinding::prefix < context);
        case Path::Kind::star:
        case Path::Kind::plus:
            return subpath_text(path.operands.front(), variable, PathBinding::postfix) +
                   (path.kind == Path::Kind::star ? "*" : "+");
        default:
            break;
    }
    const bool is_choice = path.kind == Path::Kind::choice;
    if (path.operands.size() < 2) {
        return path.operands.empty() ? (is_choice ? "[]" : "()")
                                     : subpath_text(path.operands.front(), variable, context);
    }
    if (is_choice && path.operands.size() == 2 && path.operands.back().kind == Path::Kind::empty) {
        return subpath_text(path.operands.front(), variable, PathBinding::postfix) + "?";
    }
    const PathBinding own = is_choice ? PathBinding::choice : PathBinding::sequence;
    Items parts;
    for (const Path& operand : path.operands) {
        parts.push_back(subpath_text(operand, variable, own));
    }
    return parenthesised(joined(parts, is_choice ? " | " : " . "), own < context);
}

/// Whether an arrow with this path would read as an edge.
bool looks_like_edge(const Path& path) {
    if (path.kind == Path::Kind::label) {
        return path.label.kind == LabelKind::edge;
    }
    return path.kind != Path::Kind::star && path.kind != Path::Kind::plus && path.operands.size() == 1 &&
           looks_like_edge(path.operands.front());
}

}  // namespace

std::string expression_text(const Expression& expression, const VariableText& variable, Precedence context) {
    return term_text(expression, variable, context, true);
}

std::string template_text(const Template& parts, const VariableText& variable) {
    std::string text;
    for (const Expression& part : parts) {
        if (part.kind != Expression::Kind::constant || sort_of(part.constant) != Sort::string) {
            text += "{" + term_text(part, variable, Precedence::conditional, false) + "}";
            continue;
        }
        for (const char byte : std::get<std::string>(part.constant)) {
            text.append(byte == '{' || byte == '}' ? 2 : 1, byte);
        }
    }
    return to_literal(text);
}

std::string label_text(const LabelPattern& label, const VariableText& variable) {
    Items names;
    for (const std::string& name : label.names) {
        names.push_back(text::spell(name));
    }
    if (label.is_plain()) {
        return names.front();
    }
    const std::string holder = label.variable ? variable(*label.variable, true) : "";
    if (label.negated && names.empty()) {
        return holder.empty() ? "_" : holder;
    }
    return holder + (label.negated ? "![" : "[") + joined(names, ", ") + "]";
}

std::string path_text(const Path& path, const VariableText& variable) {
    return parenthesised(subpath_text(path, variable, PathBinding::prefix), looks_like_edge(path));
}

std::string type_text(const Variable& variable) {
    if (variable.kind == Variable::Kind::value) {
        return std::string(name_of(variable.sort));
    }
    return (variable.exact_type ? "exact " : "") +
           (variable.type.empty() ? "node" : text::spell(variable.type, text::NameUse::type));
}

std::string Names::after(const std::string& hint) {
    // The last word of a qualified hint, with `CamelCase` made `camel_case`.
    std::string stem;
    bool follows_small_letter = false;
    for (const char byte : hint.substr(hint.find_last_of(".:") + 1)) {
        const auto code = static_cast<unsigned char>(byte);
        if (std::isalpha(code) != 0 || (!stem.empty() && (std::isdigit(code) != 0 || byte == '_'))) {
            stem += follows_small_letter && std::isupper(code) != 0 ? "_" : "";
            stem += static_cast<char>(std::tolower(code));
        }
        follows_small_letter = std::islower(code) != 0;
    }
    if (stem.empty() || text::is_reserved(stem, text::NameUse::variable)) {
        stem = "n";
    }
    const std::string prefix = stem + (std::isdigit(static_cast<unsigned char>(stem.back())) != 0 ? "_" : "");
    std::string name = stem;
    for (int& suffix = last_suffixes_.try_emplace(stem, 1).first->second; !claim(name);) {
        name = prefix + std::to_string(++suffix);
    }
    return name;
}

}  // namespace graft::print
