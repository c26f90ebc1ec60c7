#include "cli/process/terminal.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>

#include "cli/process/limits.hpp"
#include "report/text.hpp"

namespace graft::cli {
namespace {

constexpr double seconds_between_updates = 0.25;
constexpr const char* erase_line = "\r\x1b[K";

[[noreturn]] void refuse_standard_output() {
    throw OutputLost("cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
        refuse_standard_output();
    }
}

void flush_printed() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        refuse_standard_output();
    }
}

bool is_input_a_terminal() {
    return isatty(STDIN_FILENO) != 0;
}

std::optional<std::string> read_line() {
    flush_printed();
    std::string line;
    bool has_line = false;
    wait_interruptibly([&] { has_line = !std::getline(std::cin, line).fail(); });
    return has_line ? std::optional(line) : std::nullopt;
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        std::fputs(fmt::format("warning: {}\n", warning).c_str(), stderr);
    }
}

std::uint64_t peak_memory() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

ProgressLine::ProgressLine(ExploreOptions how, std::string title) : options(std::move(how)), title_(std::move(title)) {
    if (isatty(STDERR_FILENO) != 0) {
        options.on_progress = [this](const Progress& progress) { show(progress); };
    }
}

ProgressLine::~ProgressLine() {
    if (shown_at_ > 0) {
        std::fputs(erase_line, stderr);
    }
}

void ProgressLine::show(const Progress& progress) {
    if (progress.seconds < shown_at_ + seconds_between_updates) {
        return;
    }
    shown_at_ = progress.seconds;
    const std::string line =
        fmt::format("{}{}{} states, {} transitions, depth {}, {}, {:.0f} s", title_, title_.empty() ? "" : ": ",
                    progress.states, progress.transitions, progress.depth, size_text(peak_memory()), progress.seconds);
    // Wrapping is off while it is written, as a line that wraps cannot be erased.
    std::fputs(fmt::format("{}\x1b[?7l{}\x1b[?7h", erase_line, line).c_str(), stderr);
}

}  // namespace graft::cli
