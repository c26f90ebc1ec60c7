#pragma once

#include <bit>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace graft::engine {

static_assert(std::endian::native == std::endian::little);

/// The bits that the numbers below `count` need.
constexpr unsigned bits_for(std::uint64_t count) {
    return count <= 1 ? 0 : static_cast<unsigned>(std::bit_width(count - 1));
}

/// Numbers the integers 0, 1, -1, 2, -2, ...
constexpr std::uint64_t fold_sign(std::int64_t number) {
    return static_cast<std::uint64_t>(number > 0 ? 2 * number - 1 : -2 * number);
}
constexpr std::int64_t unfold_sign(std::uint64_t folded) {
    const auto half = static_cast<std::int64_t>(folded / 2);
    return folded % 2 == 1 ? half + 1 : -half;
}

inline std::string_view as_bytes(const std::uint64_t* words, std::size_t bytes) {
    return {static_cast<const char*>(static_cast<const void*>(words)), bytes};
}

/// So many bits fit a word, wherever they start in its first byte.
constexpr unsigned widest_in_one_access = 56;

/// Appends to a buffer that it grows as needed. It is small enough to live in registers, so keep it local.
class BitWriter {
public:
    explicit BitWriter(std::vector<std::uint64_t>& buffer) : buffer_(&buffer) { point_at(0); }

    /// Up to 64 bits.
    void put(std::uint64_t value, unsigned width) {
        assert(width == 64 || value >> width == 0);
        if (width > widest_in_one_access) [[unlikely]] {
            put_narrow(value & 0xffffffffU, 32);
            put_narrow(value >> 32U, width - 32);
        } else {
            put_narrow(value, width);
        }
    }

    /// A number below 2^56, in fewer bits the smaller it is (Elias gamma).
    void put_number(std::uint64_t number) {
        assert(number >> 56U == 0);
        const auto width = static_cast<unsigned>(std::bit_width(++number)) - 1;
        if (2 * width < widest_in_one_access) [[likely]] {
            put_narrow((2 * (number ^ std::uint64_t{1} << width) + 1) << width, 2 * width + 1);
        } else {
            put(std::uint64_t{1} << width, width + 1);
            put(number ^ std::uint64_t{1} << width, width);
        }
    }

    std::string_view finish() {
        put_narrow(0, 0);
        return as_bytes(buffer_->data(), offset() + (used_ + 7) / 8);
    }

private:
    [[gnu::noinline]] static void grow(std::vector<std::uint64_t>& buffer) { buffer.resize(2 * buffer.size() + 8); }

    [[nodiscard]] char* first() const { return static_cast<char*>(static_cast<void*>(buffer_->data())); }
    [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(next_ - first()); }
    void point_at(std::size_t byte) {
        if (byte / 8 + 2 > buffer_->size()) [[unlikely]] {
            grow(*buffer_);
        }
        next_ = first() + byte;
        last_ = first() + 8 * (buffer_->size() - 1);
    }

    /// It stores a whole word each time. Asking whether one is full would often be predicted wrongly.
    void put_narrow(std::uint64_t value, unsigned width) {
        if (next_ > last_) [[unlikely]] {
            point_at(offset());
        }
        pending_ |= value << used_;
        used_ += width;
        std::memcpy(next_, &pending_, sizeof pending_);
        next_ += used_ / 8;
        pending_ >>= used_ & ~7U;
        used_ %= 8;
    }

    std::vector<std::uint64_t>* buffer_;
    char* next_ = nullptr;
    char* last_ = nullptr;  ///< Where the last word fits.
    std::uint64_t pending_ = 0;
    unsigned used_ = 0;
};

class BitReader {
public:
    /// Works on a copy in `buffer`, padded so that whole words can be read.
    BitReader(std::string_view bytes, std::vector<std::uint64_t>& buffer) {
        buffer.assign(bytes.size() / 8 + 2, 0);
        std::memcpy(buffer.data(), bytes.data(), bytes.size());
        bytes_ = as_bytes(buffer.data(), bytes.size()).data();
    }

    std::uint64_t get(unsigned width) {
        if (width > widest_in_one_access) [[unlikely]] {
            const std::uint64_t low = get_narrow(32);
            return get_narrow(width - 32) << 32U | low;
        }
        return get_narrow(width);
    }

    std::uint64_t get_number() {
        const auto width = static_cast<unsigned>(std::countr_zero(peek()));
        position_ += width + 1;
        return (std::uint64_t{1} << width | get(width)) - 1;
    }

    [[nodiscard]] std::size_t bytes_read() const { return (position_ + 7) / 8; }

private:
    /// At least 57 bits.
    [[nodiscard]] std::uint64_t peek() const {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes_ + position_ / 8, sizeof bits);
        return bits >> position_ % 8;
    }
    std::uint64_t get_narrow(unsigned width) {
        const std::uint64_t bits = peek() & ((std::uint64_t{1} << width) - 1);
        position_ += width;
        return bits;
    }

    const char* bytes_ = nullptr;
    std::size_t position_ = 0;
};

}  // namespace graft::engine
