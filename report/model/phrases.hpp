#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace graft::phrases {

/// `1 state`, `2 states`
inline std::string counted(std::uint64_t count, std::string_view noun) {
    return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

/// `a`, `a and b`, `a, b and c`
inline std::string listed(const std::vector<std::string>& names, const std::string& conjunction = "and") {
    std::string text = names.empty() ? "" : names.front();
    for (std::size_t i = 1; i < names.size(); ++i) {
        text += (i + 1 < names.size() ? ", " : ' ' + conjunction + ' ') + names[i];
    }
    return text;
}

/// A count, with `+` unless the search that gave it was complete.
inline std::string at_least(std::uint64_t count, bool is_complete) {
    return std::to_string(count) + (is_complete ? "" : "+");
}

}  // namespace graft::phrases
