#pragma once

#include <string>
#include <string_view>

/// Labels and file names are bytes, but JSON, XML and DOT hold characters.
namespace graft {

/// Valid UTF-8. A byte that is no part of a UTF-8 character is read as Latin-1, as older tools write it.
std::string as_utf8(std::string_view text);

/// Like `as_utf8`, with U+FFFD in place of each character that XML cannot hold, even as a reference.
std::string as_xml_characters(std::string_view text);

}  // namespace graft
