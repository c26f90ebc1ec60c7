#include "base/utf8.hpp"

#include <boost/locale/utf.hpp>
#include <iterator>

namespace graft {
namespace {

template <class IsAllowed>
std::string recoded(std::string_view text, const IsAllowed& is_allowed) {
    namespace utf = boost::locale::utf;
    constexpr utf::code_point replacement = 0xFFFD;
    std::string result;
    result.reserve(text.size());
    for (const char *next = text.data(), *const end = next + text.size(); next != end;) {
        const char* const start = next;
        utf::code_point character = utf::utf_traits<char>::decode(next, end);
        if (character == utf::illegal || character == utf::incomplete) {
            character = static_cast<unsigned char>(*start);
            next = start + 1;
        }
        utf::utf_traits<char>::encode(is_allowed(character) ? character : replacement, std::back_inserter(result));
    }
    return result;
}

}  // namespace

std::string as_utf8(std::string_view text) {
    return recoded(text, [](char32_t /*character*/) { return true; });
}

std::string as_xml_characters(std::string_view text) {
    return recoded(text, [](char32_t character) {
        return character < ' ' ? character == '\t' || character == '\n' || character == '\r'
                               : character != 0xFFFE && character != 0xFFFF;
    });
}

}  // namespace graft
