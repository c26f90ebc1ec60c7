#pragma once

// Everything that a variable can hold or an edge can point at fits the low 48 bits of a word: a tag and a payload.
// An edge is its label above its far end, so a sorted list of edges is grouped by label.

#include <cstdint>

namespace graft::engine {

using Word = std::uint64_t;
using NodeId = std::uint32_t;
using LabelId = std::uint32_t;
using TypeId = std::uint32_t;

enum class Tag : std::uint8_t { node, small_integer, boolean, large_integer, real, string, label, special };

/// A set of tags, one bit each.
using TagSet = std::uint8_t;

constexpr unsigned tag_shift = 45;
constexpr unsigned label_shift = 48;
constexpr LabelId max_labels = 1U << (64 - label_shift);
constexpr std::int64_t small_integer_bias = std::int64_t{1} << (tag_shift - 1);

constexpr Word make_word(Tag tag, std::uint64_t payload) {
    return static_cast<Word>(tag) << tag_shift | payload;
}
constexpr Tag tag_of(Word word) {
    return static_cast<Tag>(word >> tag_shift);
}
constexpr std::uint64_t payload_of(Word word) {
    return word & ((Word{1} << tag_shift) - 1);
}
constexpr TagSet tag_bit(Tag tag) {
    return static_cast<TagSet>(1U << static_cast<unsigned>(tag));
}

/// No value: an unbound variable, a deleted node, an undefined operation.
constexpr Word nothing = make_word(Tag::special, 0);
/// Where a flag leads.
constexpr Word nowhere = make_word(Tag::special, 1);
/// What a grammar that is not strict stores as the result of an undefined operation. It is of every sort.
constexpr Word undefined = make_word(Tag::special, 2);

constexpr bool is_node(Word word) {
    return tag_of(word) == Tag::node;
}
constexpr NodeId node_of(Word word) {
    return static_cast<NodeId>(word);
}
constexpr bool is_in_table(Word word) {
    return tag_of(word) >= Tag::large_integer && tag_of(word) <= Tag::string;
}

constexpr bool fits_small_integer(std::int64_t number) {
    return number >= -small_integer_bias && number < small_integer_bias;
}
constexpr Word integer_word(std::int64_t number) {
    return make_word(Tag::small_integer, static_cast<std::uint64_t>(number + small_integer_bias));
}
constexpr std::int64_t integer_of(Word word) {
    return static_cast<std::int64_t>(payload_of(word)) - small_integer_bias;
}
constexpr Word boolean_word(bool truth) {
    return make_word(Tag::boolean, truth ? 1 : 0);
}

// A label variable holds an edge or flag label, or a node type.
constexpr Word label_word(LabelId label) {
    return make_word(Tag::label, label);
}
constexpr Word type_word(TypeId type) {
    return make_word(Tag::label, max_labels + type);
}
constexpr LabelId label_in(Word word) {
    return static_cast<LabelId>(payload_of(word));
}
constexpr TypeId type_in(Word word) {
    return static_cast<TypeId>(payload_of(word) - max_labels);
}

constexpr Word edge_word(LabelId label, Word end) {
    return Word{label} << label_shift | end;
}
constexpr LabelId label_of(Word edge) {
    return static_cast<LabelId>(edge >> label_shift);
}
constexpr Word end_of(Word edge) {
    return edge & ((Word{1} << label_shift) - 1);
}

/// Scatters the bits of a number, so that sums of results tell multisets apart.
constexpr std::uint64_t scatter(std::uint64_t number) {
    const auto product = static_cast<__uint128_t>(number ^ 0x2d358dccaa6c78a5U) * (number ^ 0x8bb84b93962eacc9U);
    const auto folded = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
    return (folded ^ folded >> 31U) * 0x9e3779b97f4a7c15U;
}

}  // namespace graft::engine
