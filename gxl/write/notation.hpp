#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "rules/model/rule.hpp"

namespace graft::gps_writer {

/// Names a construct that GROOVE cannot express.
struct Inexpressible : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The error for such a construct in the rule or procedure `owner`, which may be empty.
InputError refusal(const Place& place, const std::string& owner, const std::string& construct);

/// An untyped grammar keeps the `type:` labels that its rules change as flags with this prefix.
inline constexpr std::string_view type_prefix = "type:";

std::string sort_keyword(Sort sort);
/// The value as GROOVE's expressions spell it.
std::string literal_text(const Value& value);
/// The label of the node that stands for the value.
std::string value_label(const Value& value);
/// The name of the operator, or of its fold over a quantifier's matches, in GROOVE's signatures.
std::string operator_name(Operator op, bool is_fold = false);

/// One label, escaped where it would otherwise be read as an aspect or a regular expression.
std::string plain_label(LabelKind kind, const std::string& name);
/// `?x[a,b]` and the like; `variable` may be empty.
std::string wildcard_label(const LabelPattern& pattern, const std::string& variable);

/// Whether XML keeps every character of the text.
bool fits_xml(std::string_view text);

}  // namespace graft::gps_writer
