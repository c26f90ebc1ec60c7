#include "graft/semantics/promela/text/preprocessor.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <sstream>
#include <system_error>

#include "graft/rules/source.hpp"

namespace graft::promela {
namespace {

// Macros can expand without bound.
constexpr rlim_t most_output_bytes = 16U << 20U;
constexpr rlim_t most_cpp_memory = 512U << 20U;
constexpr rlim_t most_cpp_seconds = 5;
constexpr int not_started = 127;

class ScratchFile {
public:
    explicit ScratchFile(const std::string& text = "") {
        if (!file_ || std::fputs(text.c_str(), file_.get()) < 0) {
            throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
        }
        std::rewind(file_.get());
    }

    [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
    [[nodiscard]] std::string text() const {
        std::string all(static_cast<std::size_t>(lseek(descriptor(), 0, SEEK_END)), '\0');
        all.resize(static_cast<std::size_t>(std::max<ssize_t>(0, pread(descriptor(), all.data(), all.size(), 0))));
        return all;
    }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

/// Returns the wait status.
int run_limited(std::vector<std::string> command, const std::array<int, 3>& streams) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    const pid_t child = fork();
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start cpp");
    }
    if (child == 0) {
        for (const auto& [resource, most] :
             {std::pair{RLIMIT_FSIZE, most_output_bytes}, std::pair{RLIMIT_AS, most_cpp_memory},
              std::pair{RLIMIT_CPU, most_cpp_seconds}, std::pair{RLIMIT_CORE, rlim_t{0}}}) {
            const rlimit limit{most, most};
            setrlimit(resource, &limit);
        }
        for (std::size_t stream = 0; stream < streams.size(); ++stream) {
            dup2(streams[stream], static_cast<int>(stream));
        }
        execvp(arguments.front(), arguments.data());
        _exit(not_started);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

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

}  // namespace

Preprocessed preprocess(const std::filesystem::path& file, const std::vector<Assignment>& macros,
                        const std::string& appendix) {
    SourceFile::read(file);  // It refuses what is not text.
    std::vector<std::string> command{"env",
                                     "LC_ALL=C",
                                     "cpp",
                                     "-std=gnu99",
                                     "-xc",
                                     "-undef",
                                     "-nostdinc",
                                     "-fno-extended-identifiers",
                                     "-fdiagnostics-plain-output",
                                     "-fmax-errors=20",
                                     "-ftrack-macro-expansion=0"};
    for (const Assignment& macro : macros) {
        command.push_back(fmt::format("-D{}={}", macro.name, macro.value));
    }
    command.insert(command.end(), {"-include", (std::filesystem::path(".") / file).string(), "-"});

    const ScratchFile in(appendix);
    const ScratchFile out;
    const ScratchFile messages;
    const int status = run_limited(std::move(command), {in.descriptor(), out.descriptor(), messages.descriptor()});
    const std::string said = messages.text();
    if (WIFEXITED(status) && WEXITSTATUS(status) == not_started) {
        refuse_file(file, "Promela needs the C preprocessor, but there is no program 'cpp'; install it");
    }
    if (status != 0) {
        if (std::vector<Diagnostic> errors = errors_in(said); !errors.empty()) {
            throw InputError(std::move(errors));
        }
        refuse_file(file, fmt::format("the preprocessor failed; it may write {} MB, and use {} MB and {} seconds",
                                      most_output_bytes >> 20U, most_cpp_memory >> 20U, most_cpp_seconds));
    }
    Preprocessed result{out.text(), {}};
    for (const Assignment& macro : macros) {
        if (said.find(fmt::format("\"{}\" redefined", macro.name)) != std::string::npos) {
            result.warnings.push_back(fmt::format(
                "the model's own #define replaces --set {0}; put it between #ifndef {0} and #endif", macro.name));
        }
    }
    return result;
}

}  // namespace graft::promela
