#pragma once

// What the readers of XML formats share. Whoever includes this links pugixml.

#include <algorithm>
#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace graft::xml {

/// Without a namespace prefix.
inline std::string_view name_of(const pugi::xml_node& element) {
    const std::string_view full = element.name();
    return full.substr(full.find(':') + 1);
}

inline pugi::xml_node child(const pugi::xml_node& parent, std::string_view name) {
    return parent.find_child([&](const pugi::xml_node& child) { return name_of(child) == name; });
}

/// Of the element's `<` in the text.
inline std::size_t offset_of(const pugi::xml_node& element) {
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(element.offset_debug() - 1, 0));
}

/// Comments and CDATA sections may cut an element's text into pieces.
inline std::string text_of(const pugi::xml_node& element) {
    std::string text;
    for (const pugi::xml_node& piece : element.children()) {
        text += piece.value();
    }
    return text;
}

}  // namespace graft::xml
