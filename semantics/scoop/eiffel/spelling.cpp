#include "semantics/scoop/eiffel/spelling.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>

namespace graft::eiffel {

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return result;
}

std::string upper_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return result;
}

std::string glyph(unsigned code) {
    const bool is_control = code < ' ' && code != '\t' && code != '\n';
    return boost::locale::conv::utf_to_utf<char>(std::u32string(1, is_control ? U'\u2400' + code : code));
}

void refuse(const Place& place, const std::string& construct) {
    throw InputError(place, "unsupported Eiffel construct: " + construct);
}

}  // namespace graft::eiffel
