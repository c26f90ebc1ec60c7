#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace graft {

/// A place in an input. Lines and columns count from 1; 0 means that only the file is known.
struct Place {
    std::shared_ptr<const std::string> file;
    int line = 0;
    int column = 0;
};

struct Diagnostic {
    std::string file;
    int line = 0;
    int column = 0;
    std::string message;
    std::string source_line;  ///< The offending line, for a caret; empty if there is none to show.
};

/// The user's input is at fault. Carries every problem found, not only the first.
class InputError : public std::runtime_error {
public:
    explicit InputError(std::vector<Diagnostic> diagnostics);
    InputError(const Place& place, const std::string& message);

    [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    std::vector<Diagnostic> diagnostics_;
};

Diagnostic diagnostic_at(const Place& place, std::string message);

/// `file:line:column: error: message`, then the source line and a caret where they are known.
std::string to_string(const Diagnostic& diagnostic);

}  // namespace graft
