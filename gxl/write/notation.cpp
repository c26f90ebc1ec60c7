#include "gxl/write/notation.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "gxl/read/labels/signatures.hpp"
#include "gxl/read/labels/text.hpp"
#include "rules/operators.hpp"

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

std::string operator_name(Operator op, bool is_fold) {
    const std::string_view name = groove::signature_name(op, is_fold);
    if (name.empty()) {
        throw Inexpressible("the bit operator '" + std::string(name_of(op)) + "'");
    }
    return std::string(name);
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
