// A node or a value as bits that mean the same to every thread.
#pragma once

#include <cstring>
#include <string>

#include "engine/canon/bit_stream.hpp"
#include "engine/canon/small_sort.hpp"
#include "engine/graph/value_table.hpp"

namespace graft::engine {

enum class WordKind : std::uint8_t { node, integer, constant, rare };
enum class RareWord : std::uint8_t { falsehood, truth, special, spelt_out };
constexpr unsigned word_kind_bits = 2;

/// The bits for the number of a node, and for that of one of the grammar's constants.
struct WordWidths {
    unsigned node = 0;
    unsigned constant = 0;
};

/// Puts them in the same order on every thread.
[[gnu::noinline]] inline void sort_targets(std::vector<Word>& targets, const ValueTable& values) {
    small_sort(targets.data(), targets.data() + targets.size(), [&](Word left, Word right) {
        const bool by_content = tag_of(left) == tag_of(right) && values.is_local(left) && values.is_local(right);
        return by_content ? values.bytes(left) < values.bytes(right) : left < right;
    });
}

inline void write_word(BitWriter& out, Word word, const ValueTable& values, WordWidths widths) {
    const auto write_kind = [&](WordKind kind, std::uint64_t detail, unsigned width) {
        out.put(detail << word_kind_bits | static_cast<unsigned>(kind), word_kind_bits + width);
    };
    if (is_node(word)) {
        write_kind(WordKind::node, word, widths.node);
    } else if (tag_of(word) == Tag::small_integer) {
        write_kind(WordKind::integer, 0, 0);
        out.put_number(fold_sign(integer_of(word)));
    } else if (tag_of(word) == Tag::boolean) {
        write_kind(WordKind::rare, payload_of(word), word_kind_bits);
    } else if (tag_of(word) == Tag::special) {
        write_kind(WordKind::rare, static_cast<unsigned>(RareWord::special), word_kind_bits);
        out.put_number(payload_of(word));
    } else if (!values.is_local(word)) {
        write_kind(WordKind::constant, payload_of(word), widths.constant);
    } else {
        const std::string_view bytes = values.bytes(word);
        write_kind(WordKind::rare, static_cast<unsigned>(RareWord::spelt_out), word_kind_bits);
        out.put_number(bytes.size());
        for (std::size_t at = 0; at < bytes.size(); at += 8) {
            const std::size_t count = std::min<std::size_t>(8, bytes.size() - at);
            std::uint64_t chunk = 0;
            count == 8 ? std::memcpy(&chunk, &bytes[at], 8) : std::memcpy(&chunk, &bytes[at], count);
            out.put(chunk, static_cast<unsigned>(8 * count));
        }
    }
}

inline Word read_word(BitReader& in, ValueTable& values, WordWidths widths) {
    switch (static_cast<WordKind>(in.get(word_kind_bits))) {
        case WordKind::node:
            return in.get(widths.node);
        case WordKind::integer:
            return integer_word(unfold_sign(in.get_number()));
        case WordKind::constant:
            return values.constant(in.get(widths.constant));
        default:
            break;
    }
    const auto rare = static_cast<RareWord>(in.get(word_kind_bits));
    if (rare != RareWord::spelt_out) {
        return rare == RareWord::special ? make_word(Tag::special, in.get_number())
                                         : boolean_word(rare == RareWord::truth);
    }
    std::string bytes(in.get_number(), '\0');
    for (char& byte : bytes) {
        byte = static_cast<char>(in.get(8));
    }
    return values.intern_bytes(bytes);
}

}  // namespace graft::engine
