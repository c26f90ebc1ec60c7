#include "base/parsing/token.hpp"

#include <charconv>

namespace graft {

std::int64_t Token::number() const {
    std::int64_t value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) {
        throw InputError(place, "this number does not fit 64 bits");
    }
    return value;
}

}  // namespace graft
