#pragma once

// States as they travel between processes and lie in checkpoints: for each, the distance of its parent from the one
// before, the size of its key, and the key.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/diagnostics.hpp"
#include "engine/canon/bit_stream.hpp"

namespace graft::engine {

/// Names a state among those of all processes.
using StateId = std::uint64_t;
constexpr StateId no_parent = 0;

constexpr std::size_t longest_number = 10;

/// Seven bits to a byte; the last byte has its high bit clear. Returns the end.
inline char* write_number(std::uint64_t number, char* out) {
    for (; number >= 0x80; number >>= 7U) {
        *out++ = static_cast<char>(number | 0x80U);
    }
    *out++ = static_cast<char>(number);
    return out;
}

/// `next_byte()` gives the bytes one by one.
std::uint64_t read_number(const auto& next_byte) {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const auto byte = static_cast<unsigned char>(next_byte());
        number |= std::uint64_t{byte & 0x7fU} << shift % 64;
        if (byte < 0x80) {
            return number;
        }
    }
}

[[noreturn]] inline void refuse_saved_search() {
    throw InputError({}, "the saved states do not fit this model");
}

class RecordWriter {
public:
    void put_number(std::uint64_t number) {
        std::array<char, longest_number> digits;
        bytes_.append(digits.data(), write_number(number, digits.data()));
    }
    void put_bytes(std::string_view bytes) {
        put_number(bytes.size());
        bytes_.append(bytes);
    }
    void put_state(StateId parent, std::string_view key) {
        put_number(fold_sign(static_cast<std::int64_t>(parent - std::exchange(parent_, parent))));
        put_bytes(key);
    }
    void clear() {
        bytes_.clear();
        parent_ = no_parent;
    }

    [[nodiscard]] std::string& bytes() { return bytes_; }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
    StateId parent_ = no_parent;
};

/// Throws `InputError` if the bytes end too soon.
class RecordReader {
public:
    struct State {
        StateId parent = no_parent;
        std::string_view key;
    };

    explicit RecordReader(std::string_view bytes = {}) : rest_(bytes) {}

    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    std::uint64_t number() {
        return read_number([this] { return take(1).front(); });
    }
    std::string_view bytes() { return take(number()); }
    State state() {
        parent_ += static_cast<StateId>(unfold_sign(number()));
        return {parent_, bytes()};
    }

private:
    std::string_view take(std::uint64_t size) {
        if (size > rest_.size()) [[unlikely]] {
            refuse_saved_search();
        }
        return std::exchange(rest_, rest_.substr(size)).substr(0, size);
    }

    std::string_view rest_;
    StateId parent_ = no_parent;
};

}  // namespace graft::engine
