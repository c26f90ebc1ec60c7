#include "base/subprocess.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>

namespace graft {
namespace {

constexpr int not_started = 127;

class ScratchFile {
public:
    explicit ScratchFile(const std::string& text = "") {
        if (!file_ || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
            std::fflush(file_.get()) != 0) {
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

void restrict_this_process(const ProcessLimits& limits) {
    for (const auto& [resource, most] :
         {std::pair{RLIMIT_FSIZE, limits.output_bytes}, std::pair{RLIMIT_AS, limits.memory_bytes},
          std::pair{RLIMIT_CPU, limits.cpu_seconds}, std::pair{RLIMIT_CORE, std::size_t{0}}}) {
        const rlimit limit{most, most};
        setrlimit(resource, &limit);
    }
}

}  // namespace

ProcessResult run_program(std::vector<std::string> command, const std::string& input,
                          const std::optional<ProcessLimits>& limits) {
    const std::array<ScratchFile, 3> streams{ScratchFile(input), ScratchFile(), ScratchFile()};
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    const pid_t child = fork();
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    }
    if (child == 0) {
        if (limits) {
            restrict_this_process(*limits);
        }
        for (std::size_t stream = 0; stream < streams.size(); ++stream) {
            dup2(streams[stream].descriptor(), static_cast<int>(stream));
        }
        std::signal(SIGXFSZ, SIG_DFL);  // It would inherit that the signal is ignored.
        execvp(arguments.front(), arguments.data());
        _exit(not_started);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return {!WIFEXITED(status) || WEXITSTATUS(status) != not_started, status == 0, streams[1].text(),
            streams[2].text()};
}

}  // namespace graft
