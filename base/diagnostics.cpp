#include "base/diagnostics.hpp"

#include <utility>

namespace graft {
namespace {

std::string joined(const std::vector<Diagnostic>& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) {
        text += (text.empty() ? "" : "\n") + to_string(diagnostic);
    }
    return text;
}

/// Blank space as wide as the first `count` characters of `line`.
std::string indentation(const std::string& line, int count) {
    std::string blanks;
    for (const char byte : line) {
        const bool continues_character = (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
        if (!continues_character && std::ssize(blanks) < count) {
            blanks += byte == '\t' ? '\t' : ' ';
        }
    }
    return blanks;
}

}  // namespace

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(joined(diagnostics)), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(const Place& place, const std::string& message)
    : InputError(std::vector{diagnostic_at(place, message)}) {}

Diagnostic diagnostic_at(const Place& place, std::string message) {
    return {place.file ? *place.file : "", place.line, place.column, std::move(message), ""};
}

std::string to_string(const Diagnostic& diagnostic) {
    std::string text = diagnostic.file;
    if (diagnostic.line > 0) {
        text += ":" + std::to_string(diagnostic.line) + ":" + std::to_string(diagnostic.column);
    }
    text += (text.empty() ? "error: " : ": error: ") + diagnostic.message;
    if (!diagnostic.source_line.empty()) {
        text += "\n    " + diagnostic.source_line;
        text += "\n    " + indentation(diagnostic.source_line, diagnostic.column - 1) + "^";
    }
    return text;
}

}  // namespace graft
