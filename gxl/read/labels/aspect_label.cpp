#include "gxl/read/labels/aspect_label.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "gxl/read/labels/problems.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

constexpr std::array<std::string_view, 5> use_prefixes{"use", "del", "new", "cnew", "not"};
constexpr std::array<std::string_view, 4> quantifier_prefixes{"exists", "existsx", "forall", "forallx"};

/// For tables in the order of an enumeration.
template <typename Enum, std::size_t size>
std::optional<Enum> enumerator_named(const std::array<std::string_view, size>& names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

struct FinalPrefix {
    std::string_view name;
    Aspect aspect;
    std::string_view graphs;  ///< The initials of the kinds of graph that allow it.
};

// clang-format off
constexpr std::array<FinalPrefix, 19> final_prefixes{{
    {"let", Aspect::let, "hr"},           {"", Aspect::literal, "hrt"},          {"rem", Aspect::remark, "hrt"},
    {"id", Aspect::id, "hr"},             {"color", Aspect::colour, "hrt"},      {"path", Aspect::path, "r"},
    {"test", Aspect::test, "r"},          {"prod", Aspect::product, "r"},        {"arg", Aspect::argument, "r"},
    {"or", Aspect::connect, "r"},         {"nested", Aspect::nested, "r"},       {"par", Aspect::parameter, "r"},
    {"parin", Aspect::parameter_in, "r"}, {"parout", Aspect::parameter_out, "r"}, {"ask", Aspect::parameter_ask, "r"},
    {"abs", Aspect::abstract, "t"},       {"sub", Aspect::subtype, "t"},         {"import", Aspect::import, "t"},
    {"edge", Aspect::nodified_edge, "t"},
}};
// clang-format on

/// `name=setting:`
struct Prefix {
    std::string_view name;
    std::optional<std::string_view> setting;
};

/// Takes the prefix that `text` starts with, if it does.
std::optional<Prefix> take_prefix(std::string_view& text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos || (colon > 0 && !is_letter(text.front()))) {
        return std::nullopt;
    }
    const std::string_view whole = text.substr(0, colon);
    if (whole == "flag" || whole == "type") {
        return std::nullopt;
    }
    text.remove_prefix(colon + 1);
    const std::size_t equals = whole.find('=');
    return equals == std::string_view::npos ? Prefix{whole, {}}
                                            : Prefix{whole.substr(0, equals), whole.substr(equals + 1)};
}

void require_graph(const Prefix& prefix, std::string_view graphs, GraphKind kind) {
    constexpr std::array<std::string_view, 3> kinds{"host graph", "rule", "type graph"};
    const std::string_view name = kinds.at(static_cast<std::size_t>(kind));
    if (graphs.find(name.front()) == std::string_view::npos) {
        throw Malformed(fmt::format("the prefix '{}:' is not allowed in a {}", prefix.name, name));
    }
}

Multiplicity parse_multiplicity(std::string_view text) {
    if (text == "*") {
        return {};
    }
    const std::size_t dots = text.find("..");
    const std::string_view last = dots == std::string_view::npos ? text : text.substr(dots + 2);
    const auto lower = to_number<std::uint32_t>(text.substr(0, dots));
    const auto upper = to_number<std::uint32_t>(last);
    if (!lower || (upper ? *upper < *lower : last != "*")) {
        throw Malformed(fmt::format("'{}' is not a multiplicity such as 1, 0..2 or 1..*", text));
    }
    return {*lower, upper};
}

/// Whether it is a prefix that others may follow.
bool read_modifier(const Prefix& prefix, GraphKind kind, AspectLabel& label) {
    const auto use = enumerator_named<Use>(use_prefixes, prefix.name);
    const auto quantifier = enumerator_named<Quantifier>(quantifier_prefixes, prefix.name);
    if (use || quantifier) {
        require_graph(prefix, "r", kind);
        if (use && label.use && use != label.use) {
            throw Malformed(fmt::format("'{}:' conflicts with '{}:'", prefix.name, prefix_of(*label.use)));
        }
        if (prefix.setting && (!is_identifier(*prefix.setting) || !label.level.empty())) {
            throw Malformed(fmt::format("'{}' cannot name the label's quantifier level", *prefix.setting));
        }
        label.use = use ? use : label.use;
        label.quantifier = quantifier ? quantifier : label.quantifier;
        label.level = prefix.setting.value_or(label.level);
    } else if (prefix.name == "in" || prefix.name == "out") {
        require_graph(prefix, "t", kind);
        (prefix.name == "in" ? label.incoming : label.outgoing) = parse_multiplicity(prefix.setting.value_or(""));
    } else if (prefix.name == "part") {
        require_graph(prefix, "t", kind);
        label.is_containment = true;
    } else {
        return false;
    }
    return true;
}

void read_final(const Prefix& prefix, GraphKind kind, AspectLabel& label) {
    const auto* const known = std::ranges::find(final_prefixes, prefix.name, &FinalPrefix::name);
    if (const auto sort = sort_named(prefix.name)) {
        label.aspect = Aspect::sort;
        label.sort = *sort;
    } else if (known != final_prefixes.end()) {
        require_graph(prefix, known->graphs, kind);
        label.aspect = known->aspect;
    } else if (prefix.name == "user") {
        throw Malformed("user types and operations are Java code, which is not supported");
    } else {
        throw Malformed(fmt::format("unknown prefix '{}:'; start the label with ':' if it is plain text", prefix.name));
    }
    if (prefix.setting) {
        // The old spelling of a parameter, `par=$1:`.
        if (!prefix.name.starts_with("par") || !prefix.setting->starts_with('$') || !label.text.empty()) {
            throw Malformed(fmt::format("the prefix '{}:' takes no '='", prefix.name));
        }
        label.text = *prefix.setting;
    }
}

}  // namespace

std::string_view prefix_of(Use use) {
    return use_prefixes.at(static_cast<std::size_t>(use));
}

AspectLabel parse_aspects(std::string_view label, GraphKind kind) {
    AspectLabel result;
    result.text = label;
    while (const std::optional<Prefix> prefix = take_prefix(result.text)) {
        if (!read_modifier(*prefix, kind, result)) {
            read_final(*prefix, kind, result);
            return result;
        }
    }
    if (const auto sort = result.text.starts_with("type:") ? sort_named(result.text.substr(5)) : std::nullopt) {
        result.aspect = Aspect::sort;
        result.sort = *sort;
        result.text = {};
    }
    return result;
}

PlainLabel parse_plain_label(std::string_view text) {
    const bool is_type = text.starts_with("type:");
    if (!is_type && !text.starts_with("flag:")) {
        return {LabelKind::edge, text};
    }
    const std::string_view name = text.substr(5);
    if (!is_hyphenated_name(name)) {
        throw Malformed(fmt::format("'{}' is not a valid name for a {}", name, text.substr(0, 4)));
    }
    return {is_type ? LabelKind::type : LabelKind::flag, name};
}

void require_loop(LabelKind kind, bool is_loop) {
    if (kind != LabelKind::edge && !is_loop) {
        throw Malformed("a flag or type belongs on one node, not on an edge between two");
    }
}

}  // namespace graft::groove
