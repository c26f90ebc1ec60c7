#pragma once

// What the readers of XML formats share. Whoever includes this links pugixml.

#include <iconv.h>

#include <algorithm>
#include <fstream>
#include <initializer_list>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace graft::xml {

using Names = std::initializer_list<std::string_view>;

/// Of an element or attribute, without a namespace prefix.
std::string_view name_of(const auto& part) {
    const std::string_view full = part.name();
    return full.substr(full.find(':') + 1);
}

inline bool is_among(std::string_view name, Names names) {
    return std::ranges::find(names, name) != names.end();
}

inline bool is_named(const pugi::xml_node& element, Names names) {
    return is_among(name_of(element), names);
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

/// The encoding that a document's first bytes or its declaration give it, as iconv names it.
inline std::string encoding_of(std::string_view bytes) {
    constexpr std::size_t longest_declaration = 256;
    pugi::xml_document head;
    switch (head.load_buffer(bytes.data(), std::min(bytes.size(), longest_declaration), pugi::parse_full).encoding) {
        case pugi::encoding_utf16_le:
            return "UTF-16LE";
        case pugi::encoding_utf16_be:
            return "UTF-16BE";
        default:
            return head.child("xml").attribute("encoding").as_string("UTF-8");
    }
}

/// Appends the bytes as UTF-8. False if it stopped at one that the encoding does not have, or that is unknown.
inline bool append_as_utf8(std::string_view bytes, const std::string& encoding, std::string& text) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return false;
    }
    char* in = const_cast<char*>(bytes.data());
    std::size_t left = bytes.size();
    std::string chunk(std::size_t{1} << 14U, '\0');
    for (bool has_progress = true; left > 0 && has_progress;) {
        char* out = chunk.data();
        std::size_t room = chunk.size();
        iconv(converter, &in, &left, &out, &room);
        text.append(chunk.data(), out);
        has_progress = out != chunk.data();
    }
    iconv_close(converter);
    return left == 0;
}

/// A document's text. What is valid UTF-8 is taken as that, since editors save it under any declaration.
inline SourceFile decode(const std::string& name, std::string_view bytes) {
    std::string text;
    const bool is_ascii = std::ranges::count_if(bytes, [](char byte) { return (byte & 0x80) != 0; }) == 0;
    if (bytes.find('\0') == std::string_view::npos && (is_ascii || append_as_utf8(bytes, "UTF-8", text))) {
        return {name, bytes};
    }
    text.clear();
    const std::string encoding = encoding_of(bytes);
    const bool is_whole = append_as_utf8(bytes, encoding, text);
    SourceFile file(name, text);
    if (!is_whole) {
        throw InputError(file.place_at(file.text().size()),
                         "cannot read this as " + encoding + "; save the file as UTF-8, or declare its encoding");
    }
    return file;
}

/// Throws `InputError` if the file cannot be read or is too large.
inline SourceFile read(const std::filesystem::path& path) {
    std::error_code is_no_plain_file;
    const std::uintmax_t size = std::filesystem::file_size(path, is_no_plain_file);
    std::ifstream stream;
    if (!is_no_plain_file && size <= most_file_bytes) {
        stream.open(path, std::ios::binary);
    }
    if (!stream.is_open()) {
        return SourceFile::read(path);  // It reads a pipe, or says what is wrong.
    }
    std::string bytes(size, '\0');
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
        throw InputError({std::make_shared<const std::string>(path.string())}, "cannot read the file to its end");
    }
    return decode(path.string(), bytes);
}

/// Throws `InputError`, whose message starts with `prefix`. No entity is expanded and no other file is read, and
/// pugixml does not recurse, so nesting needs no limit.
inline pugi::xml_document parse(const SourceFile& file, const std::string& prefix = {}) {
    const auto refuse = [&](std::size_t offset, const std::string& message) {
        showing_lines({file}, [&] { throw InputError(file.place_at(offset), prefix + message); });
    };
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(
        file.text().data(), file.text().size(),
        pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_doctype, pugi::encoding_utf8);
    if (!parsed) {
        refuse(static_cast<std::size_t>(parsed.offset), std::string("malformed XML: ") + parsed.description());
    }
    const pugi::xml_node root = document.document_element();
    for (const pugi::xml_node& part : document.children()) {
        if (const std::size_t entity = std::string_view(part.value()).find("<!ENTITY");
            entity != std::string_view::npos) {
            refuse(offset_of(part) + 1 + entity, "entity declarations are not supported; write their text out");
        }
        if (part.type() == pugi::node_element && part != root) {
            refuse(offset_of(part), "malformed XML: a second root element");
        }
    }
    return document;
}

}  // namespace graft::xml
