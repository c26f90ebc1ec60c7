#include "engine/graph/value_table.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "base/hash.hpp"

namespace graft::engine {
namespace {

template <typename Number>
std::string number_bytes(char kind, Number number) {
    const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
    return kind + std::string(bytes.begin(), bytes.end());
}

template <typename Number>
Number number_from(std::string_view bytes) {
    Number number{};
    std::memcpy(&number, bytes.data(), sizeof number);
    return number;
}

std::string bytes_of(const Value& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
        return number_bytes('i', *integer);
    }
    if (const auto* real = std::get_if<double>(&value)) {
        return number_bytes('r', *real);
    }
    if (const auto* big = std::get_if<BigNumber>(&value)) {
        return (big->sort == Sort::integer ? 'I' : 'R') + big->digits;
    }
    return 's' + std::get<std::string>(value);
}

Value value_from(std::string_view bytes) {
    const std::string_view rest = bytes.substr(1);
    switch (bytes.front()) {
        case 'i':
            return number_from<std::int64_t>(rest);
        case 'r':
            return number_from<double>(rest);
        case 's':
            return std::string(rest);
        default:
            return BigNumber{bytes.front() == 'I' ? Sort::integer : Sort::real, std::string(rest)};
    }
}

Tag table_tag(Sort sort) {
    if (sort == Sort::integer) {
        return Tag::large_integer;
    }
    return sort == Sort::real ? Tag::real : Tag::string;
}

}  // namespace

Word ValueTable::intern(const Value& value) {
    if (const auto* truth = std::get_if<bool>(&value)) {
        return boolean_word(*truth);
    }
    if (const auto* integer = std::get_if<std::int64_t>(&value); integer != nullptr && fits_small_integer(*integer)) {
        return integer_word(*integer);
    }
    std::string bytes = bytes_of(value);
    if (constants_ != nullptr) {
        if (const auto known = constants_->words_.find(bytes); known != constants_->words_.end()) {
            return known->second;
        }
    }
    const auto [place, is_new] = words_.try_emplace(bytes, make_word(table_tag(sort_of(value)), size()));
    if (is_new) {
        const std::uint64_t hash = hash_bytes(bytes);
        entries_.push_back({value, std::move(bytes), hash, place->second});
    }
    return place->second;
}

[[gnu::noinline]] Word ValueTable::intern_bytes(std::string_view bytes) {
    return intern(value_from(bytes));
}

Word ValueTable::intern_from(const ValueTable& other, Word local) {
    const Entry& source = other.entry(local);
    const auto [place, is_new] = words_.try_emplace(source.bytes, make_word(tag_of(local), size()));
    if (is_new) {
        entries_.push_back({source.value, source.bytes, source.hash, place->second});
    }
    return place->second;
}

void ValueTable::clear() {
    if (!entries_.empty()) {
        entries_.clear();
        words_.clear();
    }
}

Value ValueTable::value(Word word) const {
    switch (tag_of(word)) {
        case Tag::boolean:
            return word == boolean_word(true);
        case Tag::small_integer:
            return integer_of(word);
        default:
            return entry(word).value;
    }
}

TagSet tags_of(Sort sort) {
    if (sort == Sort::boolean) {
        return tag_bit(Tag::boolean);
    }
    return tag_bit(table_tag(sort)) | (sort == Sort::integer ? tag_bit(Tag::small_integer) : 0);
}

}  // namespace graft::engine
