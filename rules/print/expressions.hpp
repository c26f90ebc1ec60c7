#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "rules/model/rule.hpp"
#include "rules/text/precedence.hpp"

namespace graft::print {

/// The text for a variable. `is_certain` tells that the expression always needs its value.
using VariableText = std::function<std::string(VariableId, bool is_certain)>;

/// With no more parentheses than it needs where phrases must bind at least as tightly as `context`.
std::string expression_text(const Expression& expression, const VariableText& variable,
                            text::Precedence context = text::Precedence::conditional);
std::string template_text(const Template& parts, const VariableText& variable);
/// Without the `?` or `:` of a flag or type.
std::string label_text(const LabelPattern& label, const VariableText& variable);
/// As it stands in an arrow.
std::string path_text(const Path& path, const VariableText& variable);
std::string type_text(const Variable& variable);

/// Hands out different names, as close as possible to those that are wished for.
class Names {
public:
    /// Whether the name was still free.
    bool claim(const std::string& name) { return taken_.insert(name).second; }
    /// A name after a type or label: `phil`, `phil2` and so on.
    std::string after(const std::string& hint);

private:
    std::set<std::string> taken_;
    std::map<std::string, int> last_suffixes_;
};

}  // namespace graft::print
