#include <algorithm>
#include <array>

#include "analysis/lts/glob.hpp"
#include "analysis/temporal/names.hpp"

namespace graft::temporal {
namespace {

std::string trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

std::string_view unquoted(std::string_view text) {
    const bool is_quoted = text.size() > 1 && (text.front() == '"' || text.front() == '\'');
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// A number is the same however it is spelt. Two reals are if they round to one double.
bool is_same_value(std::string_view wanted, std::string_view given) {
    const Sort sort = parse_number(given, Sort::integer) ? Sort::integer : Sort::real;
    const std::optional<Value> left = parse_number(wanted, sort);
    const std::optional<Value> right = parse_number(given, sort);
    if (!left || !right) {
        return unquoted(wanted) == unquoted(given);
    }
    if (std::holds_alternative<double>(*right)) {
        return in_algebra(*left, Algebra::checked) == *right;
    }
    return evaluate(Operator::equal, std::array{*left, *right}, Algebra::big) == Value(true);
}

std::optional<std::string> instance_of(const Call& wanted, const Call& given) {
    if (wanted.head != given.head) {
        return {};
    }
    if (!wanted.arguments) {
        return "";
    }
    const std::vector<std::string> values = given.arguments.value_or(std::vector<std::string>{});
    const bool takes_all = *wanted.arguments == std::vector<std::string>{"*"};
    if (!takes_all && wanted.arguments->size() != values.size()) {
        return {};
    }
    std::string instance;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::string& argument = (*wanted.arguments)[takes_all ? 0 : index];
        if (argument == "*") {
            instance += values[index] + ',';
        } else if (argument != "_" && !is_same_value(argument, values[index])) {
            return {};
        }
    }
    return instance;
}

}  // namespace

Call::Call(std::string_view text) : head(text) {
    const std::size_t open = text.find('(');
    if (open == std::string_view::npos || !text.ends_with(')')) {
        return;
    }
    head = text.substr(0, open);
    arguments.emplace();
    std::size_t start = open + 1;
    int depth = 0;
    char quote = 0;
    for (std::size_t next = start; next < text.size(); ++next) {
        const char character = text[next];
        if (quote != 0) {
            quote = character == quote ? '\0' : quote;
            next += character == '\\' ? 1 : 0;
        } else if (character == '"' || (character == '\'' && trimmed(text.substr(start, next - start)).empty())) {
            quote = character;
        } else if (next + 1 == text.size() || (character == ',' && depth == 0)) {
            arguments->push_back(trimmed(text.substr(start, next - start)));
            start = next + 1;
        } else {
            depth += static_cast<int>(character == '(') - static_cast<int>(character == ')');
        }
    }
    if (*arguments == std::vector<std::string>{""}) {
        arguments->clear();
    }
}

std::vector<std::string> Pattern::instances(const StepKind& kind, const std::vector<std::string>& further_names) const {
    std::vector<std::string> found;
    if (kind.role != (reads == Reads::matches ? StepKind::Role::match : StepKind::Role::step)) {
        return found;
    }
    if (reads != Reads::label) {
        if (std::optional<std::string> instance = instance_of(call, {kind.action, kind.arguments})) {
            found.push_back(std::move(*instance));
        }
        return found;
    }
    const auto consider = [&](const std::string& name) {
        if (std::optional<std::string> instance = instance_of(call, Call(name))) {
            found.push_back(std::move(*instance));
        } else if (fits_pattern(text, name)) {
            found.push_back(name);
        }
    };
    consider(kind.label);
    std::ranges::for_each(further_names, consider);
    return found;
}

}  // namespace graft::temporal
