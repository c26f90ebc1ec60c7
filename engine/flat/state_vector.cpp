#include "engine/flat/state_vector.hpp"

#include "engine/canon/bit_stream.hpp"

namespace graft::engine {
namespace {

constexpr unsigned widest_narrow_field = 7;
/// Bit 0 is always set, and the position follows.
constexpr unsigned position_place = 1;

/// Writes a byte that says which of the word's bytes are not zero, and then those. It may scribble on one more.
[[gnu::always_inline]] inline char* pack_word(std::uint64_t word, char* out) {
    constexpr std::uint64_t low_bits = 0x7f7f7f7f7f7f7f7fU;
    const std::uint64_t marks = ((((word & low_bits) + low_bits) | word) & ~low_bits) >> 7U;
    *out++ = static_cast<char>(marks * 0x0102040810204080U >> 56U);
    if (word == 0) {
        return out;
    }
    const std::uint64_t before = marks * 0x0101010101010100U;
#pragma GCC unroll 8
    for (unsigned shift = 0; shift < 64; shift += 8) {
        out[before >> shift & 0xffU] = static_cast<char>(word >> shift);
    }
    return out + (marks * 0x0101010101010101U >> 56U);
}

std::uint64_t unpack_word(const char*& in) {
    std::uint64_t word = 0;
    for (unsigned marks = static_cast<unsigned char>(*in++); marks != 0; marks &= marks - 1) {
        word |= std::uint64_t{static_cast<unsigned char>(*in++)} << 8 * std::countr_zero(marks);
    }
    return word;
}

}  // namespace

inline std::uint64_t VectorFormat::CellField::code_of(Word value) const {
    const auto distance = static_cast<std::int64_t>(value - origin);
    const std::uint64_t code = is_signed ? fold_sign(distance) : distance;
    return value == nothing ? 0 : code + (is_optional ? 1 : 0);
}

inline Word VectorFormat::CellField::value_of(std::uint64_t code) const {
    if (is_optional && code-- == 0) {
        return nothing;
    }
    return origin + (is_signed ? unfold_sign(code) : code);
}

VectorFormat::VectorFormat(const Layout& layout, unsigned bits_of_position)
    : position_bits(bits_of_position), flags(layout.permanent), narrow_owners(position_place + position_bits) {
    const auto add_narrow = [&](Owner::Kind kind, std::uint32_t index, unsigned lowest_bit, unsigned end_bit) {
        const auto first = static_cast<std::uint32_t>(narrow_owners.size());
        for (unsigned bit = lowest_bit; bit < end_bit; ++bit) {
            narrow_owners.push_back({index, static_cast<std::uint8_t>(bit), kind});
        }
        return first;
    };
    for (const NodeId node : layout.changing_nodes) {
        const TypeId type = layout.start_types[node];
        if (const std::uint64_t bits = layout.changing_bits[type] & layout.possible_bits[type]; bits != 0) {
            const auto shift = static_cast<std::uint8_t>(std::countr_zero(bits));
            flags[node] = {add_narrow(Owner::Kind::node, node, shift, std::bit_width(bits)), shift};
        }
    }
    unsigned planes = 0;
    for (CellId id = 0; id < layout.cells.all().size(); ++id) {
        const WordRange values = layout.cells[id].values;
        const bool is_signed = values.contains(integer_word(-1)) && values.contains(integer_word(0));
        CellField& field = cells.emplace_back(CellField{.origin = is_signed ? integer_word(0) : values.lowest,
                                                        .is_signed = is_signed,
                                                        .is_optional = layout.cells[id].is_optional});
        const auto width =
            static_cast<unsigned>(std::bit_width(field.code_of(values.lowest) | field.code_of(values.highest())));
        if (width <= widest_narrow_field) {
            field.first = add_narrow(Owner::Kind::cell, id, 0, width);
        } else {
            planes = std::max(planes, width);
            wide_cells.push_back(id);
        }
    }
    for (std::size_t index = 0; index < wide_cells.size(); ++index) {
        cells[wide_cells[index]].first = static_cast<std::uint32_t>(narrow_owners.size() + index);
        cells[wide_cells[index]].stride = static_cast<std::uint32_t>(wide_cells.size());
    }
    words = (narrow_owners.size() + planes * wide_cells.size() + 63) / 64;
}

inline VectorFormat::Owner VectorFormat::owner_of(std::uint32_t place) const {
    if (place < narrow_owners.size()) {
        return narrow_owners[place];
    }
    place -= static_cast<std::uint32_t>(narrow_owners.size());
    const auto stride = static_cast<std::uint32_t>(wide_cells.size());
    return {wide_cells[place % stride], static_cast<std::uint8_t>(place / stride), Owner::Kind::cell};
}

StateVector::StateVector(const VectorFormat& format, WorkGraph& graph)
    : format_(format),
      graph_(graph),
      base_(format.words),
      codes_(format.cells.size()),
      flags_(graph.layout().permanent_flags),
      changes_(format.words + 1) {
    base_[0] = 1;
    for (const VectorFormat::Owner owner : format.narrow_owners) {
        if (owner.kind == VectorFormat::Owner::Kind::node) {
            flags_[owner.index] &= ~(std::uint64_t{1} << owner.bit);
        }
    }
}

[[gnu::always_inline]] inline void StateVector::note_cell(CellId cell) {
    const VectorFormat::CellField& field = format_.cells[cell];
    for (std::uint64_t rest = field.code_of(graph_.cell(cell)) ^ codes_[cell]; rest != 0; rest &= rest - 1) {
        const std::size_t place = field.first + field.stride * static_cast<unsigned>(std::countr_zero(rest));
        changes_[place / 64] |= std::uint64_t{1} << place % 64;
        used_words_ = std::max(used_words_, place / 64 + 1);
    }
}

[[gnu::always_inline]] inline void StateVector::note_flags(NodeId node) {
    const auto [first, shift] = format_.flags[node];
    const std::uint64_t changed = (graph_.bits(node) ^ flags_[node]) >> shift;
    changes_[first / 64] |= changed << first % 64;
    changes_[first / 64 + 1] |= changed >> 1U >> (63 - first % 64);
}

/// Applies and clears `changes_`.
[[gnu::always_inline]] inline std::string_view StateVector::pack(std::vector<std::uint64_t>& buffer,
                                                                 std::size_t offset) {
    std::uint64_t* const changes = changes_.data();
    const std::uint64_t* const base = base_.data();
    const std::size_t words = used_words_;
    if (const std::size_t room = offset / 8 + 2 * words + 2; buffer.size() < room) [[unlikely]] {
        buffer.resize(room);
    }
    char* const first = static_cast<char*>(static_cast<void*>(buffer.data()));
    char* end = first + offset;
    char* next = end;
    for (std::size_t index = 0; index < words; ++index) {
        const std::uint64_t word = base[index] ^ std::exchange(changes[index], 0);
        next = pack_word(word, next);
        end = word != 0 ? next : end;
    }
    return {first, end};
}

std::string_view StateVector::write(PositionId position, std::vector<std::uint64_t>& buffer, std::size_t offset) {
    used_words_ = std::max(base_words_, (format_.narrow_owners.size() + 63) / 64);
    if (epoch_ == graph_.epoch() && graph_.mark() <= 2 * (codes_.size() + flags_.size())) {
        graph_.for_each_edit([&](NodeId node) { note_flags(node); }, [&](CellId cell) { note_cell(cell); });
    } else {
        std::ranges::for_each(graph_.layout().changing_nodes, [&](NodeId node) { note_flags(node); });
        for (CellId cell = 0; cell < codes_.size(); ++cell) {
            note_cell(cell);
        }
    }
    changes_[0] |= (base_[0] ^ std::uint64_t{position} << position_place) &
                   ((std::uint64_t{1} << format_.position_bits) - 1) << position_place;
    return pack(buffer, offset);
}

std::string_view StateVector::write_changed(std::span<const Change> changes, std::vector<std::uint64_t>& buffer) {
    used_words_ = base_words_;
    for (const auto [word, bits] : changes) {
        changes_[word] = bits;
        used_words_ = std::max<std::size_t>(base_words_, word + 1);
    }
    return pack(buffer, 0);
}

void StateVector::append_changes(std::string_view bytes, std::vector<Change>& changes) const {
    const char* next = bytes.data();
    const char* const end = next + bytes.size();
    for (std::size_t index = 0; next != end || index < base_words_; ++index) {
        if (const std::uint64_t bits = (next != end ? unpack_word(next) : 0) ^ base_[index]; bits != 0) {
            changes.push_back({index, bits});
        }
    }
}

[[gnu::always_inline]] inline void StateVector::flip(std::uint32_t place) {
    const auto [index, bit, kind] = format_.owner_of(place);
    if (kind == VectorFormat::Owner::Kind::cell) {
        codes_[index] ^= std::uint64_t{1} << bit;
        loaded_cells_.push_back(index);
    } else if (kind == VectorFormat::Owner::Kind::node) {
        graph_.set_bits(index, flags_[index] ^= std::uint64_t{1} << bit);
    }
}

Word StateVector::loaded_value(CellId cell) const {
    return format_.cells[cell].value_of(codes_[cell]);
}

void StateVector::rewind() {
    const bool is_at_base = epoch_ == graph_.epoch() && graph_.mark() == 0 && graph_.is_regular();
    graph_.clear();
    epoch_ = graph_.epoch();
    loaded_cells_.clear();
    if (!is_at_base) {
        for (const NodeId node : graph_.layout().changing_nodes) {
            graph_.set_bits(node, flags_[node]);
        }
        for (CellId cell = 0; cell < codes_.size(); ++cell) {
            loaded_cells_.push_back(cell);
        }
    }
}

PositionId StateVector::read(std::string_view bytes) {
    const char* next = bytes.data();
    const char* const end = next + bytes.size();
    const std::size_t old_words = base_words_;
    for (std::uint32_t index = 0; next != end || index < old_words; ++index) {
        base_words_ = next != end ? index + 1 : base_words_;
        const std::uint64_t word = next != end ? unpack_word(next) : 0;
        for (std::uint64_t rest = std::exchange(base_[index], word) ^ word; rest != 0; rest &= rest - 1) {
            flip(64 * index + static_cast<unsigned>(std::countr_zero(rest)));
        }
    }
    for (const CellId cell : loaded_cells_) {
        graph_.load_cell(cell, format_.cells[cell].value_of(codes_[cell]));
    }
    return static_cast<PositionId>(base_[0] >> position_place & ((std::uint64_t{1} << format_.position_bits) - 1));
}

}  // namespace graft::engine
