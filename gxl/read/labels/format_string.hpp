#pragma once

#include <string_view>

#include "rules/model/rule.hpp"

namespace graft::groove {

struct FormatString {
    Template parts;
    bool has_layout = false;  ///< It asks for a width, a precision or a conversion, and `parts` does without.
};

/// A format string of Java's, filled with a rule's parameters. Throws `Malformed`.
FormatString parse_format_string(std::string_view format, const std::vector<Parameter>& parameters);

}  // namespace graft::groove
