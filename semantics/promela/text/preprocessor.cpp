#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/parsing/scanner.hpp"
#include "base/subprocess.hpp"
#include "semantics/promela/text/lexer.hpp"
#include "semantics/promela/text/reader.hpp"

namespace graft::promela {
namespace {

/// Macros can expand without bound.
constexpr ProcessLimits cpp_limits{.output_bytes = 16U << 20U, .memory_bytes = 512U << 20U, .cpu_seconds = 5};

/// `file:line:column`, where the numbers may be missing.
Diagnostic diagnostic_of(std::string place, std::string message) {
    Diagnostic diagnostic{.message = std::move(message)};
    for (int numbers = 0; numbers < 2; ++numbers) {
        const std::size_t colon = place.find_last_not_of("0123456789");
        if (colon != std::string::npos && colon + 1 < place.size() && place[colon] == ':') {
            diagnostic.column = std::exchange(diagnostic.line, std::stoi(place.substr(colon + 1, 9)));
            place.resize(colon);
        }
    }
    // The others are <command-line> and the like.
    return diagnostic.line > 0 && !place.starts_with('<') ? (diagnostic.file = place, diagnostic)
                                                          : Diagnostic{.message = diagnostic.message};
}

std::vector<Diagnostic> errors_in(const std::string& messages) {
    std::vector<Diagnostic> errors;
    std::istringstream lines(messages);
    for (std::string line; std::getline(lines, line);) {
        for (const std::string_view mark : {": fatal error: ", ": error: "}) {
            if (const std::size_t at = line.find(mark); at != std::string::npos) {
                errors.push_back(diagnostic_of(line.substr(0, at), line.substr(at + mark.size())));
                break;
            }
        }
    }
    return errors;
}

/// The verdict would be on another model than the one asked for.
void require_not_redefined(const std::string& macro, const std::string& messages) {
    if (const std::size_t at = messages.find(fmt::format(": warning: \"{}\" redefined", macro));
        at != std::string::npos) {
        const std::size_t line = messages.rfind('\n', at) + 1;
        throw InputError({diagnostic_of(
            messages.substr(line, at - line),
            fmt::format("this #define would replace --set {0}; put it between #ifndef {0} and #endif", macro))});
    }
}

/// The line that an unfinished output has come to, or else the file.
Place last_place(std::string_view output, const std::filesystem::path& file) {
    const std::string_view tail = output.substr(std::min(output.rfind("\n# "), output.size()));
    std::string outline(tail.substr(0, tail.find('\n', 1)));
    outline.append(static_cast<std::size_t>(std::ranges::count(tail.substr(outline.size()), '\n')), '\n');
    outline += ';';
    Sources sources;
    const Tokens tokens = tokenise(outline, sources);
    return tokens.empty() || sources.empty() ? Place{std::make_shared<const std::string>(file.string())}
                                             : Place{tokens.back().place.file, tokens.back().place.line, 1};
}

}  // namespace

std::string preprocess(const std::filesystem::path& file, const std::vector<Assignment>& macros,
                       const std::string& appendix) {
    SourceFile::read(file);  // It refuses what is not text.
    std::vector<std::string> command{"env",
                                     "LC_ALL=C",
                                     "cpp",
                                     "-std=gnu99",
                                     "-xc",
                                     "-nostdinc",
                                     "-fno-extended-identifiers",
                                     "-fdiagnostics-plain-output",
                                     "-fmax-errors=20",
                                     "-ftrack-macro-expansion=0"};
    for (const Assignment& macro : macros) {
        // The compiler would take the words of a file that `@name` names for options.
        if (macro.name.empty() || !std::ranges::all_of(macro.name, is_word_byte)) {
            refuse_file(file, fmt::format("--set: '{}' is not the name of a macro", macro.name));
        }
        command.push_back(fmt::format("-D{}={}", macro.name, macro.value));
    }
    command.insert(command.end(), {"-include", (std::filesystem::path(".") / file).string(), "-"});

    ProcessResult cpp = run_program(std::move(command), appendix, cpp_limits);
    if (!cpp.was_started) {
        refuse_file(file, "Promela needs the C preprocessor, but there is no program 'cpp'; install it");
    }
    if (!cpp.succeeded) {
        if (std::vector<Diagnostic> errors = errors_in(cpp.messages); !errors.empty()) {
            throw InputError(std::move(errors));
        }
        throw InputError(
            last_place(cpp.output, file),
            fmt::format("the preprocessor failed; it may write {} MB, and use {} MB and {} seconds",
                        cpp_limits.output_bytes >> 20U, cpp_limits.memory_bytes >> 20U, cpp_limits.cpu_seconds));
    }
    for (const Assignment& macro : macros) {
        require_not_redefined(macro.name, cpp.messages);
    }
    return std::move(cpp.output);
}

}  // namespace graft::promela
