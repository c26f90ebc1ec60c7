#include "graft/gxl/write/notation.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "graft/gxl/read/text.hpp"
#include "graft/rules/operators.hpp"

namespace graft::gps_writer {
namespace {

std::string string_literal(const std::string& text) {
    if (text.ends_with('\\')) {
        throw Inexpressible("the string " + to_literal(text) + ", which ends in a backslash");
    }
    if (!fits_xml(text)) {
        throw Inexpressible("the string " + to_literal(text) + ", which holds a control character");
    }
    return '"' + boost::replace_all_copy(text, "\"", "\\\"") + '"';
}

/// GROOVE's expressions have no exponents.
std::string real_literal(double real) {
    if (!std::isfinite(real)) {
        throw Inexpressible("the real " + to_text(real));
    }
    std::array<char, 400> digits{};
    std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), real, std::chars_format::fixed).ptr);
    return text.find('.') == std::string::npos ? text + ".0" : text;
}

std::string kind_prefix(LabelKind kind) {
    return kind == LabelKind::edge ? "" : kind == LabelKind::flag ? "flag:" : "type:";
}

}  // namespace

InputError refusal(const Place& place, const std::string& owner, const std::string& construct) {
    return {place, (owner.empty() ? "" : "in '" + owner + "': ") + "GROOVE cannot express " + construct};
}

std::string sort_keyword(Sort sort) {
    return std::string(name_of(sort));
}

std::string literal_text(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return string_literal(*text);
    }
    const auto* real = std::get_if<double>(&value);
    return real != nullptr ? real_literal(*real) : to_text(value);
}

std::string value_label(const Value& value) {
    return sort_keyword(sort_of(value)) + ':' + literal_text(value);
}

std::string operator_name(Operator op) {
    switch (op) {
            // clang-format off
        case Operator::add: return "add";
        case Operator::subtract: return "sub";
        case Operator::multiply: return "mul";
        case Operator::divide: return "div";
        case Operator::modulo: return "mod";
        case Operator::negate: return "neg";
        case Operator::absolute: return "abs";
        case Operator::minimum: return "min";
        case Operator::maximum: return "max";
        case Operator::equal: return "eq";
        case Operator::not_equal: return "neq";
        case Operator::less: return "lt";
        case Operator::less_equal: return "le";
        case Operator::greater: return "gt";
        case Operator::greater_equal: return "ge";
        case Operator::logical_not: return "not";
        case Operator::logical_and: return "and";
        case Operator::logical_or: return "or";
        case Operator::if_then_else: return "ite";
        case Operator::concatenate: return "concat";
        case Operator::length: return "length";
        case Operator::substring: return "substring";
        case Operator::suffix: return "suffix";
        case Operator::index_of: return "lookup";
        case Operator::is_bool: return "isBool";
        case Operator::is_int: return "isInt";
        case Operator::is_real: return "isReal";
        case Operator::to_bool: return "toBool";
        case Operator::to_int: return "toInt";
        case Operator::to_real: return "toReal";
        case Operator::to_string: return "toString";
        default: throw Inexpressible("the bit operator '" + std::string(name_of(op)) + "'");
            // clang-format on
    }
}

std::string plain_label(LabelKind kind, const std::string& name) {
    if (kind == LabelKind::edge) {
        return groove::is_hyphenated_name(name) ? name : ':' + name;
    }
    return name.starts_with(type_prefix) ? name : kind_prefix(kind) + name;
}

std::string wildcard_label(const LabelPattern& pattern, const std::string& variable) {
    std::string text = kind_prefix(pattern.kind) + '?' + variable;
    if (!pattern.names.empty()) {
        text += (pattern.negated ? "[^" : "[") + boost::join(pattern.names, ",") + ']';
    }
    return text;
}

bool fits_xml(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' || c == '\n' || c == '\t'; });
}

}  // namespace graft::gps_writer
