#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "rules/model/rule.hpp"
#include "rules/model/type_graph.hpp"
#include "rules/operators.hpp"

namespace graft::groove {

enum class GraphKind : std::uint8_t { host, rule, type };

/// What a rule does with a node or edge: `use:`, `del:`, `new:`, `cnew:` and `not:`.
enum class Use : std::uint8_t { reader, eraser, creator, adder, embargo };

inline bool is_matched(Use use) {
    return use == Use::reader || use == Use::eraser;
}
inline bool is_created(Use use) {
    return use == Use::creator || use == Use::adder;
}
std::string_view prefix_of(Use use);

/// The prefix that ends a label's prefixes and says how to read the rest.
enum class Aspect : std::uint8_t {
    // clang-format off
    none, literal, path, remark, sort, id, colour, let, test, product, argument, connect, nested,
    parameter, parameter_in, parameter_out, parameter_ask, abstract, subtype, import, nodified_edge,
    // clang-format on
};

/// A label taken apart into its prefixes and the rest. It refers to the label's text.
struct AspectLabel {
    std::optional<Use> use;
    std::optional<Quantifier> quantifier;
    std::string_view level;  ///< The `q` of `del=q:` or `forall=q:`.
    Multiplicity incoming;
    Multiplicity outgoing;
    bool is_containment = false;

    Aspect aspect = Aspect::none;
    Sort sort = Sort::integer;  ///< Of `Aspect::sort`.
    std::string_view text;
};

/// Throws `Malformed`, also for a prefix that has no place in that kind of graph.
AspectLabel parse_aspects(std::string_view label, GraphKind kind);

/// An edge's label, or what follows `flag:` or `type:`.
struct PlainLabel {
    LabelKind kind = LabelKind::edge;
    std::string_view name;
};

/// Throws `Malformed` if a flag's or type's name is not valid.
PlainLabel parse_plain_label(std::string_view text);
/// Throws `Malformed` if a flag or type is put on an edge between two nodes.
void require_loop(LabelKind kind, bool is_loop);

}  // namespace graft::groove
