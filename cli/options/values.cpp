#include "cli/options/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

namespace graft::cli {
namespace {

[[noreturn]] void refuse_value(std::string_view option, std::string_view text, std::string_view wanted) {
    refuse_usage(fmt::format("{} takes {}, not '{}'", option, wanted, text));
}

/// Reads a number from the start of `text`, which keeps the rest.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return error == std::errc{} ? std::optional(number) : std::nullopt;
}

std::optional<double> bytes_in(std::string unit) {
    std::erase(unit, ' ');
    std::transform(unit.begin(), unit.end(), unit.begin(), [](unsigned char letter) { return std::toupper(letter); });
    double bytes = 1;
    for (const std::string prefix : {"", "K", "M", "G", "T"}) {
        if (unit == prefix || unit == prefix + "B" || unit == prefix + "IB") {
            return bytes;
        }
        bytes *= 1024;
    }
    return std::nullopt;
}

}  // namespace

std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least, std::uint64_t most) {
    std::string_view rest = text;
    const auto count = take_number<std::uint64_t>(rest);
    if (!count || !rest.empty() || *count < least || *count > most) {
        refuse_value(
            option, text,
            fmt::format("a whole number from {}{}", least, most == UINT64_MAX ? " up" : fmt::format(" to {}", most)));
    }
    return *count;
}

double parse_seconds(std::string_view option, std::string_view text) {
    std::string_view rest = text;
    const auto seconds = take_number<double>(rest);
    if (!seconds || !(rest.empty() || rest == "s") || !(*seconds > 0 && *seconds <= 1e9)) {
        refuse_value(option, text, "a positive number of seconds");
    }
    return *seconds;
}

std::uint64_t parse_size(std::string_view option, std::string_view text) {
    std::string_view unit = text;
    const double amount = take_number<double>(unit).value_or(0);
    const double bytes = amount * bytes_in(std::string(unit)).value_or(0);
    if (!(bytes >= 1 && bytes < 1e19)) {
        refuse_value(option, text, "a size such as 500M or 8G");
    }
    return static_cast<std::uint64_t>(bytes);
}

Assignment parse_assignment(std::string_view option, const std::string& text) {
    const std::size_t equals = text.find('=');
    Assignment assignment{text.substr(0, equals)};
    if (assignment.name.ends_with('+')) {
        assignment.appends = true;
        assignment.name.pop_back();
    }
    if (equals == std::string::npos || assignment.name.empty()) {
        refuse_value(option, text, "NAME=VALUE");
    }
    assignment.value = text.substr(equals + 1);
    return assignment;
}

Equivalence parse_equivalence(std::string_view option, std::string_view text) {
    const auto* found = std::find(equivalence_names.begin(), equivalence_names.end(), text);
    if (found == equivalence_names.end()) {
        refuse_usage(fmt::format("{} takes one of {}; not '{}'", option, fmt::join(equivalence_names, ", "), text));
    }
    return static_cast<Equivalence>(found - equivalence_names.begin());
}

void require_inclusion(std::optional<Equivalence> under, std::string_view option) {
    if (under && is_bisimilarity(*under)) {
        refuse_usage(fmt::format("with {}, --under takes trace, weak-trace or failures; '{}' has no inclusion", option,
                                 name_of(*under)));
    }
}

std::vector<std::string> parse_labels(std::string_view option, std::string_view text) {
    std::vector<std::string> labels(1);
    int depth = 0;
    for (const char byte : text) {
        depth += (byte == '(' ? 1 : 0) - (byte == ')' ? 1 : 0);
        if (byte == ',' && depth <= 0) {
            labels.emplace_back();
        } else if (byte != ' ' || !labels.back().empty()) {
            labels.back() += byte;
        }
    }
    if (std::find(labels.begin(), labels.end(), "") != labels.end()) {
        refuse_usage(fmt::format("{} has an empty name in its list", option));
    }
    return labels;
}

void parse_renaming(std::string_view option, std::string_view text, LabelFilter& filter) {
    for (const std::string& item : parse_labels(option, text)) {
        const std::size_t bracket = item.find('(');
        const std::size_t sign = item.find('=') < bracket ? item.find('=') : item.find('=', item.find(')'));
        if (sign == std::string::npos || sign == 0 || sign + 1 == item.size()) {
            refuse_usage(fmt::format("{} takes OLD=NEW, not '{}'", option, item));
        }
        if (!filter.renamed.emplace(item.substr(0, sign), item.substr(sign + 1)).second) {
            refuse_usage(fmt::format("{} names '{}' twice", option, item.substr(0, sign)));
        }
    }
}

void switch_off(Optimisations& optimisations, std::string_view name) {
    std::string known;
    bool found = false;
    for (const OptimisationSwitch& candidate : optimisation_switches) {
        if (name == candidate.name || name == "all") {
            optimisations.*candidate.enabled = false;
            found = true;
        }
        known += fmt::format("{}, ", candidate.name);
    }
    if (!found) {
        refuse_value("--without", name, known + "or all");
    }
}

}  // namespace graft::cli
